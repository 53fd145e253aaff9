"""The compiled search, with a tree's verdicts and a learned ranking between its steps."""

from typing import NamedTuple

import numpy as np

from simulator.learning.control.model import BAD, GOOD, UNSOLVABLE
from simulator.learning.features.reader import FAR, Reader, read, show_relaxed_plan
from simulator.planning.kernel.best_first import (
    Heuristics,
    Strategy,
    admit,
    enqueue,
    expand,
    next_successor,
)
from simulator.planning.kernel.jit import entry, inlined
from simulator.planning.kernel.relaxed_plan import relaxed_plan_length
from simulator.planning.kernel.space import Space, may_go_on
from simulator.planning.kernel.transitions import Transitions
from simulator.planning.tables import Array

_LAST = 1e12  # sorts a predicted dead end behind every other node
_PATIENCE = 50  # a lookahead ends after this many steps that bring the estimate no lower
_OBJECTS_A_STEP = 20  # or after one step for this many objects, if that is more: a large map

MEMORY = np.dtype([("parent", "i8"), ("followed", "i8"), ("lowest", "f8"), ("idle", "i8")])


class Guide(NamedTuple):
    policy: Reader
    forks: Array  # (line, question, no, yes); a branch is a fork, or ~verdict
    before: Array  # the policy's values in `memory.parent`
    ranking: Reader
    weights: Array  # one a line, then that of hFF
    memory: Array  # one MEMORY record
    breaks_ties: bool
    alternates: bool
    dead_ends_last: bool


@entry
def advance_guided(
    transitions: Transitions, heuristics: Heuristics, strategy: Strategy, space: Space, guide: Guide
) -> None:
    now = space.progress[0]
    while may_go_on(space):
        if not next_successor(transitions, heuristics, strategy, space):
            continue
        verdict = _verdict(guide, transitions, heuristics, space)
        if now.probing and verdict != GOOD:
            continue
        node = admit(transitions, heuristics, strategy, space)
        if node < 0:
            continue
        if guide.ranking.sees_plan:
            show_relaxed_plan(guide.ranking, transitions.tables, heuristics.plan.steps)
        space.nodes[node].estimate = _rank(guide, space, space.nodes[node].estimate)
        if now.probing and _worth_following(guide, space, node):
            expand(transitions, heuristics, strategy, space, node)
            continue
        doomed = guide.dead_ends_last and verdict == UNSOLVABLE
        # Where the tree condemns every way on, the path that has done most is the best hope.
        tie = np.float64(-space.nodes[node].steps if doomed else verdict * guide.breaks_ties)
        favoured = np.bool_(guide.alternates and verdict == GOOD)
        enqueue(strategy, space, node, np.float64(_LAST * doomed), tie, favoured)


@inlined
def _verdict(guide: Guide, transitions: Transitions, heuristics: Heuristics, space: Space) -> int:
    """What the tree says of the step from the current node to the child."""
    if not len(guide.forks):
        return BAD
    now, memory, before, after = (
        space.progress[0],
        guide.memory[0],
        guide.before,
        guide.policy.values,
    )
    if memory.parent != now.current:
        memory.parent = now.current
        if guide.policy.sees_plan:
            if not now.probing or memory.followed != now.current:  # else it was the last estimated
                now.effort += len(heuristics.relaxation.needs.items)
                state = space.states[now.current]
                relaxed_plan_length(heuristics.relaxation, heuristics.plan, state)
            show_relaxed_plan(guide.policy, transitions.tables, heuristics.plan.steps)
        now.effort += read(guide.policy, space.states[now.current])
        for line in range(len(before)):
            before[line] = after[line]
    now.effort += read(guide.policy, space.child)
    return classify(guide.forks, before, after)


@entry
def classify(forks: Array, before: Array, after: Array) -> int:
    branch = 0
    while branch >= 0:
        old, new = before[forks[branch, 0]], after[forks[branch, 0]]
        branch = forks[branch, 2 + (old > 0, new > old, new < old)[forks[branch, 1]]]
    return ~branch


@inlined
def _rank(guide: Guide, space: Space, relaxed_plan: float) -> float:
    space.progress[0].effort += read(guide.ranking, space.child)
    rank = guide.weights[-1] * relaxed_plan
    for line in range(len(guide.ranking.values)):
        rank += guide.weights[line] * (guide.ranking.values[line] % FAR)
    return float(rank)


@inlined
def _worth_following(guide: Guide, space: Space, index: int) -> bool:
    """Whether the lookahead goes on. It must not wander for ever where the tree is wrong."""
    memory, node = guide.memory[0], space.nodes[index]
    before = space.nodes[node.parent].estimate
    if memory.followed != node.parent:
        memory.lowest, memory.idle = before, 0
    if node.estimate < memory.lowest:
        memory.lowest, memory.idle = node.estimate, 0
    memory.idle += node.estimate >= before
    if memory.idle > max(_PATIENCE, guide.policy.sets.shape[1] // _OBJECTS_A_STEP):
        space.progress[0].choices = 0
        return False
    memory.followed = index
    return True
