"""A grounded problem's operators, kept as arrays and made into objects only when asked for."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple, overload

from simulator.planning.lifted import Schema, text_of
from simulator.planning.tables import Array, Rows, Tables
from simulator.planning.task import ALWAYS, Action, Condition, Effect, Facts, Operator, Outcome


class Family(NamedTuple):
    """The operators of one schema."""

    schema: Schema
    first: int
    arguments: Array  # a row of object numbers for each
    label: tuple[int, ...] | None  # the places of the arguments that name the action, if not all

    def spellings(self, objects: Sequence[str], rows: slice) -> tuple[list[Action], list[str]]:
        """The actions, and the full names, of some of them."""

        def spelled(arguments: Array) -> list[str]:
            name, name_of = self.schema.name, objects.__getitem__
            return [text_of((name, *map(name_of, row))) for row in arguments.tolist()]

        names = spelled(self.arguments[rows])
        return names if self.label is None else spelled(self.arguments[rows, self.label]), names


class Operators(Sequence[Operator]):
    def __init__(
        self, tables: Tables, outcomes: Array, families: Sequence[Family], objects: Sequence[str]
    ) -> None:
        self.tables = tables
        self._outcomes = outcomes  # effect -> which of its operator's outcomes it is part of
        self._families, self._objects = families, objects
        self._firsts = [family.first for family in families]
        self._made: dict[int, Operator] = {}

    def __len__(self) -> int:
        return len(self.tables.costs)

    @overload
    def __getitem__(self, index: int) -> Operator: ...
    @overload
    def __getitem__(self, index: slice) -> list[Operator]: ...
    def __getitem__(self, index: int | slice) -> Operator | list[Operator]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[each] for each in chosen]
        return self._made.get(chosen) or self._made.setdefault(chosen, self._make(chosen))

    def spellings(self) -> list[tuple[Action, str]]:
        """Every operator's action and full name."""
        parts = (family.spellings(self._objects, slice(None)) for family in self._families)
        return [pair for part in parts for pair in zip(*part, strict=True)]

    def _make(self, index: int) -> Operator:
        tables, family = self.tables, self._families[bisect_right(self._firsts, index) - 1]
        row = index - family.first
        (action,), (name,) = family.spellings(self._objects, slice(row, row + 1))
        groups: list[list[Effect]] = [[] for _ in family.schema.outcomes]
        for effect in range(tables.effects.item(index), tables.effects.item(index + 1)):
            made = Effect(*_sides(tables.changes, effect), _condition(tables.conditions, effect))
            groups[self._outcomes.item(effect)].append(made)
        pairs = zip(groups, family.schema.outcomes, strict=True)
        outcomes = tuple(Outcome(tuple(effects), chance) for effects, (chance, _) in pairs)
        cost = tables.costs.item(index)
        precondition = _condition(tables.preconditions, index)
        return Operator(action, precondition, outcomes, int(cost) if cost % 1 == 0 else cost, name)


def _sides(rows: Rows, index: int) -> tuple[Facts, Facts]:
    """The facts of a row's positive literals, and of its negative ones."""
    sides: tuple[list[int], list[int]] = ([], [])
    for literal in dict.fromkeys(rows.row(index)):
        sides[literal & 1].append(literal >> 1)
    return tuple(sides[0]), tuple(sides[1])


def _condition(rows: Rows, index: int) -> Condition:
    true, false = _sides(rows, index)
    return Condition(true, false) if true or false else ALWAYS
