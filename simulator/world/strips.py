"""A grid world in plain typed STRIPS, for outside planners.

Counts are objects, and go only as high as the goal can call for. That changes no shortest plan.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from simulator.errors import LimitError
from simulator.planning.lifted import Atom, Domain, Literals, Problem
from simulator.planning.task import State, facts_of
from simulator.world.board import OPEN, Board
from simulator.world.crafting import Amounts, Recipes
from simulator.world.scene import location

MAX_COUNT = 10_000

_DOMAIN = """\
(define (domain hedgecraft)
  (:requirements :strips :typing)
  (:types cell item amount)
  (:constants {items} - item)
  (:predicates
    (agent-at ?cell - cell)
    (adjacent ?from - cell ?to - cell)
    (walkable ?cell - cell)
    (lies ?kind - item ?cell - cell)
    (has ?item - item ?count - amount)
{gaps})

  (:action move
    :parameters (?to - cell ?from - cell)
    :precondition (and (agent-at ?from) (adjacent ?from ?to) (walkable ?to))
    :effect (and (not (agent-at ?from)) (agent-at ?to)))

  (:action pick
    :parameters (?kind - item ?cell - cell ?old - amount ?new - amount)
    :precondition (and (agent-at ?cell) (lies ?kind ?cell) (has ?kind ?old)
                       (plus-1 ?kind ?old ?new))
    :effect (and (not (lies ?kind ?cell)) (not (has ?kind ?old)) (has ?kind ?new)))
{crafts})
"""
_CRAFT = """
  (:action craft-{item}
    :parameters ({parameters} - amount)
    :precondition (and {needs})
    :effect (and {effects}))
"""
_RESERVED = re.compile(
    r"(loc|item|plus|craft)-.*|n\d+|cell|item|amount|object|move|pick|has|lies|adjacent|walkable"
    r"|agent-at|and|or|not|when|either|imply|exists|forall|define|probabilistic|oneof|number"
)


class Strips:
    def __init__(self, board: Board, recipes: Recipes) -> None:
        self.board, self.recipes = board, recipes
        self.gaps = sorted({1, *(n for parts in recipes.parts.values() for n in parts.values())})
        self.names = {  # PDDL names are ASCII
            item: item
            if re.fullmatch(r"[a-z][a-z0-9_-]*", item) and not _RESERVED.fullmatch(item)
            else f"item-{place}"
            for place, item in enumerate(board.counters)
        }

    def short(self, words: Sequence[str]) -> Sequence[str]:
        """An exported operator's words as the world's own; other words as they are."""
        items = {name: item for item, name in self.names.items()}
        verb, *nouns = words
        if verb.startswith("craft-") and (name := verb.removeprefix("craft-")) in items:
            return "craft", items[name]
        if (verb, len(nouns)) in (("move", 2), ("pick", 4)):
            return verb, items.get(nouns[0], nouns[0])
        return words

    @cached_property
    def domain(self) -> Domain:
        from simulator.pddl.reading import read_domain

        gaps = (f"    (plus-{gap} ?item - item ?low - amount ?high - amount)" for gap in self.gaps)
        crafts = "".join(map(self._craft, self.recipes.parts))
        items = " ".join(self.names.values())
        return read_domain(_DOMAIN.format(items=items, gaps="\n".join(gaps), crafts=crafts))

    def problem(self, state: State, goal: Amounts, place: int | None, kept: int) -> Problem:
        board, names, held = self.board, self.names, self.board.inventory(state)
        cells = [location(board.cell(number)) for number in range(board.area)]
        most = self.recipes.demand(goal, held)  # so a goal's count is met exactly
        if (highest := max(most.values(), default=0)) > MAX_COUNT:
            raise LimitError(f"the goal takes over {MAX_COUNT:,} of one item: too many for PDDL.")
        init: list[Atom] = [("agent-at", cells[board.position(state)]), *self._map(state, cells)]
        init += [("has", names[item], f"n{min(n, most.get(item, 0))}") for item, n in held.items()]
        init += [
            (f"plus-{gap}", names[item], f"n{low}", f"n{low + gap}")
            for gap in self.gaps
            for item, amount in most.items()
            for low in range(amount - gap + 1)
        ]
        init += [
            ("adjacent", cells[number], cells[other])
            for number in range(board.area)
            for other in board.neighbours(number)
        ]
        wanted: list[Atom] = [("has", names[item], f"n{amount}") for item, amount in goal.items()]
        wanted += [
            *self._map(kept, cells),
            *([] if place is None else [("agent-at", cells[place])]),
        ]
        objects = {**self.domain.constants, **dict.fromkeys(cells, "cell")}
        objects |= {f"n{count}": "amount" for count in range(highest + 1)}
        return Problem("sample", self.domain, objects, tuple(init), Literals(tuple(wanted)))

    def _map(self, state: State, cells: Sequence[str]) -> Iterator[Atom]:
        for kind in self.board.kinds:
            for number in sorted(facts_of(self.board.plane(state, kind))):
                yield "lies", self.names[kind], cells[number]
        for number in sorted(facts_of(self.board.plane(state, OPEN))):
            yield "walkable", cells[number]

    def _craft(self, item: str) -> str:
        changes = [(item, 1), *((part, -n) for part, n in self.recipes.parts[item].items())]
        parameters, needs, effects = [], [], []
        for each, by in changes:
            name = self.names[each]
            old, new = f"?old-{name}", f"?new-{name}"
            low, high = (old, new) if by > 0 else (new, old)
            parameters += [old, new]
            needs += [f"(has {name} {old})", f"(plus-{abs(by)} {name} {low} {high})"]
            effects += [f"(not (has {name} {old}))", f"(has {name} {new})"]
        joined = {"parameters": parameters, "needs": needs, "effects": effects}
        return _CRAFT.format(item=self.names[item], **{k: " ".join(v) for k, v in joined.items()})
