"""Operators as flat arrays. Literal 2f says that fact f is true, and 2f + 1 false."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.planning.task import Facts, Operator, State

Array = NDArray[Any]


class Rows(NamedTuple):
    """Lists of numbers, end to end: row r is `items[starts[r]:starts[r + 1]]`."""

    starts: Array
    items: Array

    @staticmethod
    def of(rows: Sequence[Sequence[int]]) -> "Rows":
        items = np.fromiter(chain.from_iterable(rows), np.uint32)
        return Rows(offsets(np.fromiter(map(len, rows), np.int64)), items)

    @staticmethod
    def grouped(owners: Array, items: Array, count: int) -> "Rows":
        """`count` rows, with each item in its owner's."""
        order = np.argsort(owners, kind="stable")
        return Rows(offsets(np.bincount(owners, minlength=count)), items[order].astype(np.uint32))

    def sizes(self) -> Array:
        return np.diff(self.starts).astype(np.int64)

    def owners(self) -> Array:
        """The row of each item."""
        return np.repeat(np.arange(len(self.starts) - 1), self.sizes())

    def inverse(self, count: int) -> "Rows":
        """For each number below `count`, the rows that hold it."""
        return Rows.grouped(self.items, self.owners(), count)

    def take(self, chosen: Array) -> "Rows":
        firsts = self.starts[chosen].astype(np.int64)
        sizes = self.starts[1:][chosen] - firsts
        return Rows(offsets(sizes), self.items[spans(firsts, sizes)])

    def where(self, kept: Array) -> "Rows":
        """The same rows with only the marked items."""
        return Rows(offsets(kept)[self.starts], self.items[kept])

    def row(self, index: int) -> list[int]:
        row: list[int] = self.items[self.starts.item(index) : self.starts.item(index + 1)].tolist()
        return row


class Tables(NamedTuple):
    preconditions: Rows  # operator -> literals
    effects: Array  # operator o owns the effects from effects[o] up to effects[o + 1]
    conditions: Rows  # effect -> literals
    changes: Rows  # effect -> the literals that it makes true
    costs: Array

    @staticmethod
    def of(operators: Sequence[Operator]) -> "Tables":
        groups = [[e for each in operator.outcomes for e in each.effects] for operator in operators]
        effects = list(chain.from_iterable(groups))
        needs = [operator.precondition for operator in operators]
        return Tables(
            Rows.of([literals(each.true, each.false) for each in needs]),
            offsets(np.fromiter(map(len, groups), np.int64)),
            Rows.of([literals(each.when.true, each.when.false) for each in effects]),
            Rows.of([literals(each.add, each.delete) for each in effects]),
            np.array([operator.cost for operator in operators], np.float64),
        )

    def effect_owners(self) -> Array:
        return np.repeat(np.arange(len(self.costs)), np.diff(self.effects))

    def watchers(self, facts: int) -> Rows:
        """Each operator under the fact, of those it needs, that the fewest others need.

        One more row, the last, has the operators that need no true fact.
        """
        needs = self.preconditions.where(self.preconditions.items & 1 == 0)
        needed = needs.items.astype(np.int64) >> 1
        rarest = np.full(len(self.costs), 1 << 62 | facts)
        np.minimum.at(rarest, needs.owners(), np.bincount(needed)[needed] << 32 | needed)
        return Rows.grouped(rarest & 0xFFFFFFFF, np.arange(len(rarest)), facts + 1)


def spans(firsts: Array, sizes: Array) -> Array:
    """The ranges that start at `firsts`, end to end."""
    shifts = (firsts - sizes.cumsum() + sizes).repeat(sizes)
    places: Array = shifts + np.arange(len(shifts))
    return places


def offsets(sizes: Array) -> Array:
    starts = np.zeros(len(sizes) + 1, np.uint32)
    np.cumsum(sizes, out=starts[1:], dtype=np.uint32)
    return starts


def literals(true: Facts, false: Facts) -> list[int]:
    return [2 * fact for fact in true] + [2 * fact + 1 for fact in false]


def pack(state: State, facts: int) -> Array:
    """A state as 64-bit words."""
    return np.frombuffer(state.to_bytes(8 * (facts // 64 + 1), "little"), "<i8").astype(np.int64)


def unpack(words: Array) -> State:
    return int.from_bytes(words.astype("<i8").tobytes(), "little")
