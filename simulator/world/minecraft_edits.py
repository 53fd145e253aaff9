"""Edits to a PDDLGym Minecraft problem, and saving it as PDDL that PDDLGym loads."""

import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from simulator.errors import InputError, LimitError
from simulator.pddl.reading import read_problem
from simulator.planning.lifted import Atom, Problem, text_of
from simulator.world.minecraft_rules import KIND_PREDICATES
from simulator.world.scene import cell_of, location
from simulator.world.spec import Cell

MAX_THINGS, MAX_SIDE = 40, 12  # a move has an operator for every pair of cells
_STEMS = {"wood": "log", "dirt": "grass", "stone": "stone"}


def blocks_at(problem: Problem, cell: Cell) -> list[str]:
    return [atom[1] for atom in problem.init if atom[::2] == ("at", location(cell))]


def written_blocks(problem: Problem) -> dict[Cell, tuple[str, ...]]:
    """The kinds in each cell, as the file has them."""
    facts, blocks = set(problem.init), dict[Cell, tuple[str, ...]]()
    for _, name, place in (atom for atom in problem.init if atom[0] == "at"):
        kind = next((k for k, mark in KIND_PREDICATES.items() if (mark, name) in facts), "stone")
        blocks[cell_of(place)] = (*blocks.get(cell_of(place), ()), kind)
    return blocks


def size_of(problem: Problem) -> Cell:
    rows, columns = zip(*map(cell_of, problem.members["static"]), strict=True)
    return max(rows) + 1, max(columns) + 1


def add_block(problem: Problem, cell: Cell, kind: str) -> Problem:
    things = problem.members.get("moveable", [])
    if len(things) >= MAX_THINGS:
        raise LimitError(f"the editor keeps a PDDLGym problem to {MAX_THINGS} things.")
    names = (f"{_STEMS[kind]}-{number}" for number in itertools.count())
    name = next(each for each in names if each not in problem.objects)
    atoms: list[Atom] = [("at", name, _place(problem, cell))]
    atoms += [(KIND_PREDICATES[kind], name)] if kind in KIND_PREDICATES else []
    # PDDLGym lists each possible action as a literal.
    atoms += [(verb, name) for verb in ("recall", "equip", "pick")]
    atoms += [("craftplank", *pair) for other in things for pair in ((name, other), (other, name))]
    objects = {**problem.objects, name: "moveable"}
    return replace(problem, objects=objects, init=(*problem.init, *atoms))


def erase(problem: Problem, cell: Cell) -> Problem:
    """Remove a cell's blocks, and whatever the goal asks of them."""
    return _without(problem, blocks_at(problem, cell))


def place_agent(problem: Problem, cell: Cell) -> Problem:
    here = ("agentat", _place(problem, cell))
    return replace(problem, init=tuple(here if a[0] == "agentat" else a for a in problem.init))


def drag(problem: Problem, source: Cell, target: Cell) -> Problem:
    """Move a cell's blocks, or where it has none, the agent."""
    if not (blocks := blocks_at(problem, source)):
        standing = ("agentat", location(source)) in problem.init
        return place_agent(problem, target) if standing else problem
    place = _place(problem, target)
    init = (("at", a[1], place) if a[0] == "at" and a[1] in blocks else a for a in problem.init)
    return replace(problem, init=tuple(init))


def place_home(problem: Problem, cell: Cell | None) -> Problem:
    """Make the goal include standing on a cell, or on none."""
    wishes = [atom for atom in problem.goal.true if atom[0] != "agentat"]
    return _with_goal(problem, wishes + ([("agentat", _place(problem, cell))] if cell else []))


def toggle_wish(problem: Problem, atom: Atom) -> Problem:
    wishes = [each for each in problem.goal.true if each != atom]
    return _with_goal(problem, wishes if atom in problem.goal.true else [*wishes, atom])


def resize(problem: Problem, rows: int, columns: int) -> Problem:
    if max(rows, columns) > max(MAX_SIDE, *size_of(problem)):
        raise LimitError(f"the editor keeps a PDDLGym problem to {MAX_SIDE} cells a side.")
    rows, columns = max(1, rows), max(1, columns)
    places = [location((row, column)) for row in range(rows) for column in range(columns)]
    added = [place for place in places if place not in problem.objects]
    cut = [place for place in problem.members["static"] if place not in places]
    problem = replace(
        problem,
        objects={**problem.objects, **dict.fromkeys(added, "static")},
        init=(*problem.init, *(("move", place) for place in added)),
    )
    row, column = next(cell_of(atom[1]) for atom in problem.init if atom[0] == "agentat")
    problem = place_agent(problem, (min(row, rows - 1), min(column, columns - 1)))
    return _without(problem, cut + [name for at in cut for name in blocks_at(problem, cell_of(at))])


def problem_text(problem: Problem, original: str) -> str:
    """The original text, with the sections that changed written anew under their comments."""
    before, text = _sections(read_problem(original, problem.domain)), original
    for section, lines in _sections(problem).items():
        if set(lines) == set(before[section]):
            continue
        start, end = _span(text, section)
        lines = [*re.findall(";.*", text[start:end]), *lines]
        text = text[:start] + "".join(f"\n\t{line}" for line in lines) + "\n    " + text[end:]
    return text


def _sections(problem: Problem) -> Mapping[str, list[str]]:
    wishes = [
        *map(text_of, problem.goal.true),
        *(f"(not {text_of(a)})" for a in problem.goal.false),
    ]
    return {
        "objects": [f"{name} - {kind}" for name, kind in problem.objects.items()],
        "init": [text_of(atom) for atom in problem.init],
        "goal": [f"(and {' '.join(wishes)})"],
    }


def _span(text: str, section: str) -> tuple[int, int]:
    """Where a section's content starts and ends."""
    code = re.sub(";.*", lambda comment: " " * len(comment[0]), text)
    opening = re.search(rf"\(\s*:{section}\b", code, re.IGNORECASE)
    assert opening, "a Minecraft problem has all three sections"
    depths = itertools.accumulate((each == "(") - (each == ")") for each in code[opening.end() :])
    return opening.end(), next(at for at, depth in enumerate(depths, opening.end()) if depth < 0)


def _place(problem: Problem, cell: Cell) -> str:
    if location(cell) not in problem.objects:
        raise InputError(f"this problem has no place {location(cell)}.")
    return location(cell)


def _with_goal(problem: Problem, wishes: Iterable[Atom]) -> Problem:
    return replace(problem, goal=problem.goal._replace(true=tuple(wishes)))


def _without(problem: Problem, names: list[str]) -> Problem:
    def kept(atoms: Iterable[Atom]) -> tuple[Atom, ...]:
        return tuple(atom for atom in atoms if set(atom[1:]).isdisjoint(names))

    return replace(
        problem,
        objects={name: kind for name, kind in problem.objects.items() if name not in names},
        init=kept(problem.init),
        goal=problem.goal._replace(true=kept(problem.goal.true), false=kept(problem.goal.false)),
    )
