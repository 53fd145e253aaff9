"""Action elimination (Nakhost and Müller, 2010): take the detours out of a greedy plan."""

from simulator.planning.kernel.jit import entry, inner
from simulator.planning.kernel.transitions import Transitions, apply, holds
from simulator.planning.tables import Array, Tables

MAX_TRIES = 5 * 10**6  # of one operator in one state; about 0.1 s


@entry
def shorten(transitions: Transitions, plan: Array, kept: Array, states: Array) -> int:
    """Drop each step, with the later ones that then fail, wherever the goal is still reached.

    `states` has three rows, the first being the start. The plan shrinks in place to the length
    that is returned.
    """
    tables, before, trial, spare = transitions.tables, states[0], states[1], states[2]
    length, place, tries = len(plan), 0, 0
    while place < length and tries < MAX_TRIES:
        tries += length - place
        for word in range(len(before)):
            trial[word] = before[word]
        count = 0
        for later in range(place + 1, length):
            if _step(tables, plan[later], trial, spare):
                kept[count] = plan[later]
                count += 1
        if holds(transitions.goal, 0, trial):
            length = place + count
            for later in range(count):
                plan[place + later] = kept[later]
        else:
            _step(tables, plan[place], before, spare)
            place += 1
    return length


@inner
def _step(tables: Tables, operator: int, state: Array, spare: Array) -> bool:
    if not holds(tables.preconditions, operator, state):
        return False
    for word in range(len(state)):
        spare[word] = state[word]
    apply(tables, operator, spare, state)
    return True
