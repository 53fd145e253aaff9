"""Which operators apply in a packed state, and where they lead."""

from typing import NamedTuple

import numpy as np

from simulator.planning.kernel.jit import inlined, inner, lowest_bit
from simulator.planning.tables import Array, Rows, Tables


class Transitions(NamedTuple):
    tables: Tables
    watchers: Rows  # fact -> the operators to try when it is true; last row: those to try always
    goal: Rows  # one row of literals


@inner
def is_true(state: Array, literal: int) -> bool:
    return bool((state[literal >> 7] >> (literal >> 1 & 63) ^ literal) & 1)


@inlined
def holds(conditions: Rows, row: int, state: Array) -> bool:
    place, end = int(conditions.starts[row]), int(conditions.starts[row + 1])
    while place < end and is_true(state, conditions.items[place]):
        place += 1
    return place == end


@inner
def list_applicable(transitions: Transitions, state: Array, found: Array) -> int:
    """Put the operators that apply at the start of `found`, and count them."""
    watchers, needs = transitions.watchers, transitions.tables.preconditions
    count = _try_watchers(watchers, needs, len(watchers.starts) - 2, state, found, np.int64(0))
    for word in range(len(state)):
        bits = state[word]
        while bits:
            fact = 64 * word + lowest_bit(bits)
            count = _try_watchers(watchers, needs, fact, state, found, count)
            bits &= bits - 1
    return count


@inlined
def _try_watchers(
    watchers: Rows, needs: Rows, fact: int, state: Array, found: Array, count: int | np.int64
) -> int:
    for place in range(watchers.starts[fact], watchers.starts[fact + 1]):
        if holds(needs, int(np.int64(watchers.items[place])), state):
            found[count] = watchers.items[place]
            count += 1
    return int(count)


@inlined
def apply(tables: Tables, operator: int, state: Array, child: Array) -> None:
    """Write the next state into `child`. Deletes go first, so that an add wins."""
    for word in range(len(state)):
        child[word] = state[word]
    changes = tables.changes
    for deleting in (1, 0):
        for effect in range(np.int64(tables.effects[operator]), tables.effects[operator + 1]):
            if holds(tables.conditions, effect, state):
                for place in range(changes.starts[effect], changes.starts[effect + 1]):
                    literal = changes.items[place]
                    if literal & 1 == deleting and not is_true(child, literal):
                        child[literal >> 7] ^= 1 << (literal >> 1 & 63)
