"""Edits to a grid world. Each returns a new spec."""

import string
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from simulator.errors import InputError
from simulator.world.spec import BUILT_IN, GROUND, HOME, START, Cell, EventSpec, WorldSpec

Entry = TypeVar("Entry")


def blank(rows: int = 8, columns: int = 12) -> WorldSpec:
    empty = WorldSpec(rows=(GROUND * columns,) * rows, goal={"plank": 1})
    return paint(empty, [(rows // 2, columns // 4)], START)


def letter_at(spec: WorldSpec, cell: Cell) -> str:
    return spec.rows[cell[0]][cell[1]]


def paint(spec: WorldSpec, cells: Iterable[Cell], letter: str) -> WorldSpec:
    """The start and home move, as there is one of each. Nothing paints over the start."""
    targets = [cell for cell in cells if letter_at(spec, cell) != START]
    changes = dict.fromkeys(targets, letter)
    if letter in (START, HOME) and targets:
        old = spec.find(letter)
        changes = ({old: GROUND} if old else {}) | {targets[-1]: letter}
    return _with_letters(spec, changes)


def drag(spec: WorldSpec, source: Cell, target: Cell) -> WorldSpec:
    """Swap two cells, so that nothing is lost."""
    return _with_letters(spec, {source: letter_at(spec, target), target: letter_at(spec, source)})


def resize(spec: WorldSpec, rows: int, columns: int) -> WorldSpec:
    """Add or cut at the bottom and the right. A start that is cut off moves to the edge."""
    rows, columns = max(1, rows), max(1, columns)
    lines = [*spec.rows, *[""] * rows][:rows]
    resized = replace(spec, rows=tuple(line.ljust(columns, GROUND)[:columns] for line in lines))
    row, column = spec.find(START) or (0, 0)
    return _with_letters(resized, {(min(row, rows - 1), min(column, columns - 1)): START})


def add_site(spec: WorldSpec, displaced: bool = False) -> tuple[WorldSpec, str]:
    """A new kind of site, and its letter."""
    taken = {*BUILT_IN, *spec.sites, *spec.displaced}
    letter = next((each for each in string.ascii_letters if each not in taken), None)
    if letter is None:
        raise InputError("every letter already names a kind of site.")
    if displaced:
        return replace(spec, displaced={**spec.displaced, letter: {"wood": 1}}), letter
    return replace(spec, sites={**spec.sites, letter: {"wood": 0.7}}), letter


def remove_site(spec: WorldSpec, letter: str) -> WorldSpec:
    return replace(
        spec,
        rows=tuple(row.replace(letter, GROUND) for row in spec.rows),
        sites=_with(spec.sites, letter, None),
        displaced=_with(spec.displaced, letter, None),
        events={
            name: event._replace(clears=event.clears.replace(letter, ""))
            for name, event in spec.events.items()
        },
    )


def set_odds(spec: WorldSpec, letter: str, kind: str, chance: float) -> WorldSpec:
    """Other kinds give way in proportion where the odds would sum past 1."""
    odds = spec.sites[letter]
    others = sum(each for name, each in odds.items() if name != kind)
    if others + chance > 1 + 1e-9:
        odds = {
            name: int(each * (1 - chance) / others * 100 + 1e-6) / 100
            for name, each in odds.items()
        }
    odds = {name: each for name, each in {**odds, kind: chance}.items() if each}
    return replace(spec, sites={**spec.sites, letter: odds})


def set_displaced(spec: WorldSpec, letter: str, kind: str, count: int) -> WorldSpec:
    """Exactly `count` of the sites with this letter hold that kind."""
    counts = _with(spec.displaced[letter], kind, max(0, count) or None)
    return replace(spec, displaced={**spec.displaced, letter: counts})


def set_event(spec: WorldSpec, name: str, event: EventSpec | None) -> WorldSpec:
    return replace(spec, events=_with(spec.events, name, event))


def set_goal(spec: WorldSpec, item: str, count: int) -> WorldSpec:
    return replace(spec, goal=_with(spec.goal, item, max(0, count) or None))


def set_part(spec: WorldSpec, item: str, part: str, count: int) -> WorldSpec:
    """Change a recipe. One that loses its last part is gone, from the goal too."""
    parts = _with(spec.all_recipes.get(item, {}), part, max(0, count) or None)
    spec = replace(spec, recipes=_with(spec.recipes, item, parts or None))
    return spec if item in (*spec.all_recipes, *spec.block_kinds) else set_goal(spec, item, 0)


def _with(table: Mapping[str, Entry], key: str, value: Entry | None) -> dict[str, Entry]:
    """The table with a key set, or for None, left out."""
    return {name: each for name, each in {**table, key: value}.items() if each is not None}


def _with_letters(spec: WorldSpec, changes: Mapping[Cell, str]) -> WorldSpec:
    rows = list(spec.rows)
    for (row, column), letter in changes.items():
        rows[row] = rows[row][:column] + letter + rows[row][column + 1 :]
    spec = replace(spec, rows=tuple(rows))
    for letter, counts in spec.displaced.items():  # fewer sites hold fewer blocks
        room = spec.count(letter) or sum(counts.values())
        for kind, count in counts.items():
            if count > room:
                spec = set_displaced(spec, letter, kind, room)
            room -= min(count, room)
    return spec
