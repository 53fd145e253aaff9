"""Compiled evaluation of a program of terms in the states of one task."""

from typing import NamedTuple

import numpy as np

from simulator.learning.features.terms import KINDS, VIEWS
from simulator.planning.kernel.best_first import Heuristics
from simulator.planning.kernel.jit import entry, inlined, inner, lowest_bit
from simulator.planning.kernel.relaxed_plan import relaxed_plan_length
from simulator.planning.tables import Array, Tables

FAR = 2**20  # the distance where there is no path
_ATOMS, _AND, _MINUS, _SOME, _REACH, _DISTANCE = range(len(KINDS))
NOW, GOAL, _ACHIEVED, _WRONG, _PENDING, _ADDED, _DELETED = range(len(VIEWS))

LINE = np.dtype(
    [
        (name, "i4")
        for name in (
            *("kind", "first", "second", "third", "fourth"),  # the last four are lines, or -1
            *("predicate", "seen_in", "source", "target"),  # the last two are places, or -1
            "role",  # a role's row of `Reader.heads`
        )
    ]
)


class Reader(NamedTuple):
    """Atoms are numbered as the task's facts, with the static ones in whole words after them."""

    lines: Array
    members: Array  # predicate -> its atoms, packed
    fluent: Array  # predicate -> whether any of its atoms is a fact
    arguments: Array  # atom -> object numbers
    views: Array  # view -> the atoms in it, packed
    planned: Array  # what a relaxed plan adds, and what it deletes, packed
    settled: Array  # line -> whether its value is known and the same in every state
    sets: Array  # line -> object -> whether it is a member
    values: Array  # line -> the set's size, or the distance
    heads: Array  # role -> object -> the latest pair that has it as target, or -1
    pairs: Array  # role -> (source, the pair before it with the same target)
    queue: Array
    sees_plan: bool  # whether any line looks at the relaxed plan


@inner
def read(reader: Reader, state: Array) -> int:
    """Fill `reader.values`, and give the effort that it took."""
    views, sets, settled = reader.views, reader.sets, reader.settled
    for word in range(len(state)):
        now, goal = state[word], views[GOAL, word]
        views[NOW, word], views[_ACHIEVED, word] = now, now & goal
        views[_WRONG, word], views[_PENDING, word] = now & ~goal, goal & ~now
        views[_ADDED, word] = reader.planned[0, word] & ~now
        views[_DELETED, word] = reader.planned[1, word] & now
    effort = 0
    for index in range(len(reader.lines)):
        if settled[index]:
            continue
        line, result, size = reader.lines[index], sets[index], 0
        effort += 20 + len(result)
        if line.kind == _ATOMS:
            settled[index] = line.seen_in == GOAL or not reader.fluent[line.predicate]
            size = _read_atoms(reader, index)
        else:
            fixed = settled[line.first] and settled[line.second]
            settled[index] = fixed and (
                line.third < 0 or (settled[line.third] and settled[line.fourth])
            )
            if line.kind == _AND or line.kind == _MINUS:
                first, second, flip = sets[line.first], sets[line.second], line.kind == _MINUS
                for member in range(len(result)):
                    result[member] = first[member] & (second[member] ^ flip)
                    size += result[member]
            else:
                size = _spread(reader, index)
        reader.values[index] = size
    return effort


@inlined
def _read_atoms(reader: Reader, index: int) -> int:
    line, result, size = reader.lines[index], reader.sets[index], 0
    for member in range(len(result)):
        result[member] = False
        if line.target >= 0:
            reader.heads[line.role, member] = -1
    for word in range(reader.views.shape[1]):
        bits = reader.views[line.seen_in, word] & reader.members[line.predicate, word]
        while bits:
            atom = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            source = reader.arguments[atom, line.source] if line.source >= 0 else 0
            if line.target >= 0:
                target = reader.arguments[atom, line.target]
                reader.pairs[line.role, size, 0] = source
                reader.pairs[line.role, size, 1] = reader.heads[line.role, target]
                reader.heads[line.role, target] = size
                size += 1
            elif not result[source]:
                result[source] = True
                size += 1
    return size


@inlined
def _spread(reader: Reader, index: int) -> int:
    """Walk a role backwards from a set, breadth first: one step, all the way, or to another set."""
    line, result, queue = reader.lines[index], reader.sets[index], reader.queue
    role, start = reader.lines[line.first].role, reader.sets[line.second]
    heads, pairs, waiting = reader.heads[role], reader.pairs[role], 0
    for member in range(len(result)):
        result[member] = False
        queue[waiting] = member
        waiting += start[member]
    starts = layer_end = waiting
    place = distance = 0
    while place < (starts if line.kind == _SOME else waiting):
        if place == layer_end:
            distance, layer_end = distance + 1, waiting
        target = queue[place]
        place += 1
        if line.kind == _DISTANCE:
            if reader.sets[line.third, target]:
                return distance
            if not reader.sets[line.fourth, target]:
                continue
        pair = heads[target]
        while pair >= 0:
            source, pair = pairs[pair, 0], pairs[pair, 1]
            if not result[source]:
                result[source], queue[waiting] = True, source
                waiting += 1
    return FAR if line.kind == _DISTANCE else waiting - starts


@inner
def show_relaxed_plan(reader: Reader, tables: Tables, steps: Array) -> None:
    """Make this the relaxed plan that features see from now on."""
    planned, changes = reader.planned, tables.changes
    for word in range(planned.shape[1]):
        planned[0, word] = planned[1, word] = 0
    for step in range(steps[0]):
        first, last = tables.effects[steps[step + 1]], tables.effects[steps[step + 1] + 1]
        for place in range(changes.starts[first], changes.starts[last]):
            literal = changes.items[place]
            planned[literal & 1, literal >> 7] |= 1 << (literal >> 1 & 63)


@entry
def read_all(
    reader: Reader,
    tables: Tables,
    heuristics: Heuristics,
    states: Array,
    anchors: Array,
    values: Array,
    prints: Array,
) -> None:
    """Fill a row of values for each state, which sees the relaxed plan of its anchor.

    `prints`, unless empty, gathers a hash of each line.
    """
    for row in range(len(states)):
        if reader.sees_plan:
            relaxed_plan_length(heuristics.relaxation, heuristics.plan, anchors[row])
            show_relaxed_plan(reader, tables, heuristics.plan.steps)
        read(reader, states[row])
        for index in range(len(reader.lines)):
            values[row, index] = reader.values[index]
        for index in range(len(prints)):
            mixed = prints[index] * np.uint64(0x9E3779B97F4A7C15) + np.uint64(reader.values[index])
            if reader.lines[index].kind != _DISTANCE:
                for member in range(reader.sets.shape[1]):
                    mixed = mixed * np.uint64(3) + np.uint64(reader.sets[index, member])
            prints[index] = mixed ^ mixed >> np.uint64(29)
