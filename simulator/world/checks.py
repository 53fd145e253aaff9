"""What makes a world well formed. The file reader and the editor share these checks."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from simulator.errors import InputError, LimitError, nearest
from simulator.world import spec as limits
from simulator.world.spec import BLOCKS, BUILT_IN, GROUND, HOME, START, TERRAIN, WorldSpec

FORBIDDEN_IN_NAMES = set("()[];#:,?\"'")


class SpecError(InputError):
    """A fault in a world. `keys` lead to it in the file; for the map, ("map", row)."""

    keys: tuple[str | int, ...] = ()

    def at(self, *keys: str | int) -> "SpecError":
        self.keys = keys
        return self


def check(spec: WorldSpec) -> None:
    """Raise InputError unless the world can be built."""
    _check_letters(spec)
    _check_map(spec)
    _check_odds(spec)
    _check_items(spec)
    if spec.sight != "all" and not spec.sight >= 0:
        raise SpecError('sight must be 0 or more, or "all".').at("sight")
    if spec.max_steps is not None and not 0 <= spec.max_steps <= limits.MAX_STEPS:
        raise SpecError(f"max_steps must be from 0 to {limits.MAX_STEPS:,}.").at("max_steps")


def check_yield(spec: WorldSpec) -> None:
    """A world in the making may lack its goal's blocks. A finished one may not."""
    for item, amount in spec.goal.items():
        if amount and item not in spec.all_recipes and item not in spec.kinds_on_map():
            cause = f"the goal needs {item}, which no cell of the map and no recipe yields."
            raise SpecError(cause).at("goal", item)


def _check_letters(spec: WorldSpec) -> None:
    for table, letters in (("sites", spec.sites), ("displaced", spec.displaced)):
        for letter in letters:
            if len(letter) != 1 or letter.isspace():
                raise SpecError(f"a site is named by one letter, not '{letter}'.").at(table, letter)
            if letter in BUILT_IN or (table == "displaced" and letter in spec.sites):
                raise SpecError(f"the letter '{letter}' is already taken.").at(table, letter)
    if len(spec.events) > limits.MAX_EVENTS:
        raise LimitError(f"a world may have {limits.MAX_EVENTS} events at most.")
    clearable = {*BUILT_IN, *spec.sites, *spec.displaced} - {GROUND, START, HOME}
    for name, event in spec.events.items():
        if not 0 <= event.chance <= 1:
            raise SpecError(f"the chance of '{name}' must be from 0 to 1.").at("events", name)
        for letter in event.clears:
            if letter not in clearable:
                cause = f"'{name}' clears '{letter}', which is not a site's letter."
                raise SpecError(cause).at("events", name)


def _check_map(spec: WorldSpec) -> None:
    if not spec.rows or not spec.rows[0]:
        raise SpecError("the map is empty.").at("map")
    if max(len(spec.rows), *map(len, spec.rows)) > limits.MAX_SIDE:
        raise LimitError(f"the map is over the limit of {limits.MAX_SIDE} cells a side.")
    known = {*BUILT_IN, *spec.sites, *spec.displaced}
    widths = [len(row) for row in spec.rows]
    width = max(widths, key=widths.count)
    seen: set[str] = set()
    for row, letters in enumerate(spec.rows):
        for letter in sorted(set(letters) - known, key=letters.index):
            hint = " Map letters are case-sensitive." if letter.swapcase() in known else ""
            cause = f"unknown letter '{letter}' in map row {row}, column {letters.index(letter)}."
            raise SpecError(f"{cause}{hint or ' Define it under [sites].'}").at("map", row)
        if len(letters) != width:
            cause = f"the map is ragged: row {row} has {len(letters)} cells, and others {width}."
            raise SpecError(cause).at("map", row)
        for letter, what in ((START, "start"), (HOME, "home")):
            if letters.count(letter) + (letter in seen) > 1:
                cause = f"the map has two {what}s ('{letter}'); the second is in row {row}."
                raise SpecError(cause).at("map", row)
        seen.update(letters)
    if START not in seen:
        raise SpecError(f"the map has no start. Put an '{START}' on it.").at("map")
    if sum([spec.count(letter) for letter in spec.site_letters & seen]) > limits.MAX_SITES:
        raise LimitError(f"the map is over the limit of {limits.MAX_SITES:,} sites.")


def _check_odds(spec: WorldSpec) -> None:
    for letter, odds in spec.sites.items():
        for kind, chance in odds.items():
            if not 0 <= chance <= 1:
                cause = f"the odds of {kind} at '{letter}' must be from 0 to 1, not {chance}."
                raise SpecError(cause).at("sites", letter)
        if (total := sum(odds.values())) > 1 + 1e-9:
            cause = f"the odds at '{letter}' sum to {total:.10g}, which is past 1."
            raise SpecError(cause).at("sites", letter)
    for letter, counts in spec.displaced.items():
        total, sites = sum(counts.values()), spec.count(letter)
        if min(counts.values(), default=0) < 0 or total > sites > 0:
            cause = f"{total} blocks cannot lie on the {sites} '{letter}' sites of the map."
            raise SpecError(cause).at("displaced", letter)


def _check_items(spec: WorldSpec) -> None:
    items = list(dict.fromkeys([*spec.block_kinds, *spec.all_recipes]))
    if len(items) > limits.MAX_ITEMS:
        raise LimitError(f"a world may have {limits.MAX_ITEMS} kinds of item at most.")
    if "bare" in items:
        raise SpecError("leave 'bare' out: it has whatever chance is left over.").at("bare")
    for item in items:
        if len(item.split()) != 1 or FORBIDDEN_IN_NAMES & set(item) or item in TERRAIN:
            cause = f"'{item}' cannot name an item. Use letters, digits and hyphens."
            raise SpecError(cause).at(item)
    uses: dict[tuple[str, ...], Mapping[str, int]] = {("goal",): spec.goal}
    uses.update((("recipes", item), parts) for item, parts in spec.recipes.items())
    for keys, amounts in uses.items():
        for item, amount in amounts.items():
            if item not in items:
                cause = f"nothing yields '{item}': no site holds it and no recipe makes it."
                raise SpecError(cause + nearest(item, items)).at(*keys, item)
            if not 0 <= amount <= limits.MAX_COUNT:
                cause = f"the count of {item} must be from 0 to {limits.MAX_COUNT:,}."
                raise SpecError(cause).at(*keys, item)
        if keys != ("goal",) and not any(amounts.values()):
            raise SpecError(f"the recipe for {keys[-1]} has no parts.").at(*keys)
    used = {item for amounts in uses.values() for item in amounts}
    for kind in spec.block_kinds:
        if kind not in (*BLOCKS, *used) and (hint := _misspelt(kind)):
            raise SpecError(f"unknown kind '{kind}', which nothing uses.{hint}").at(kind)
    try:
        TopologicalSorter(spec.all_recipes).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        cause = f"the recipes are circular: {' needs '.join(cycle)}."
        raise SpecError(cause).at("recipes", next(i for i in cycle if i in spec.recipes)) from None


def _misspelt(kind: str) -> str:
    synonyms = {"log": "wood", "logs": "wood", "tree": "wood", "grass": "dirt", "rock": "stone"}
    return nearest(synonyms.get(kind, kind), (*BLOCKS, *TERRAIN), cutoff=0.7)
