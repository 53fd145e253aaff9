"""The one best-first search, in steps that a learned planner can put its own advice between.

A loop over `next_successor`, `admit` and `enqueue` is a whole search: `advance` is the plain one.
"""

from typing import NamedTuple

import numpy as np

from simulator.planning.kernel.heap import pop, push, size
from simulator.planning.kernel.jit import entry, inlined, inner
from simulator.planning.kernel.landmark_cut import Cuts, landmark_cut
from simulator.planning.kernel.relaxation import Relaxation
from simulator.planning.kernel.relaxed_plan import DEAD_END, RelaxedPlan, relaxed_plan_length
from simulator.planning.kernel.space import (
    CLOSED,
    EXHAUSTED,
    FOUND,
    FRESH,
    OUT_OF_WORK,
    PROBED,
    Space,
    bucket_of,
    may_go_on,
    same,
)
from simulator.planning.kernel.transitions import Transitions, apply, holds, list_applicable
from simulator.planning.tables import Array

NO_LIMIT = 2**31 - 2
_BOOST = 1000  # the turns that the favoured queue earns when hFF reaches a new low
_ROUNDING = 1 - 1e-12  # a cost must fall by more than this factor to count as lower


class Strategy(NamedTuple):
    """By default, greedy search that evaluates each successor with hFF."""

    blind: bool = False  # breadth first, with no heuristic
    preferred: bool = False  # favour the relaxed plan's operators, and evaluate only on expansion
    lookahead: bool = False  # probe each node for a successor to follow before expanding it in full
    width: int = 0  # if positive, a beam: breadth first, keeping this many nodes a layer
    optimal: bool = False  # A* with LM-cut
    max_steps: int = NO_LIMIT


class Heuristics(NamedTuple):
    relaxation: Relaxation
    plan: RelaxedPlan
    cuts: Cuts
    costs: Array
    ones: Array  # the costs that count steps


@entry
def advance(
    transitions: Transitions, heuristics: Heuristics, strategy: Strategy, space: Space
) -> None:
    while may_go_on(space):
        if next_successor(transitions, heuristics, strategy, space):
            node = admit(transitions, heuristics, strategy, space)
            if node >= 0:
                enqueue(strategy, space, node, np.float64(0), np.float64(0), np.bool_(False))


@inlined
def next_successor(
    transitions: Transitions, heuristics: Heuristics, strategy: Strategy, space: Space
) -> bool:
    """Put the current node's next successor in `space.child`, or else move on and say False."""
    now = space.progress[0]
    if now.cursor < now.choices:
        now.operator = space.choices[now.cursor]
        now.cursor += 1
        node, has_child = -1, True
    elif now.nodes:
        node, has_child = _pop(space)
    else:  # the child is the start state
        now.current, now.best = -1, NO_LIMIT
        node, has_child = -1, False
    if has_child:
        now.effort += 50 + 4 * len(space.child)
        apply(transitions.tables, now.operator, space.states[now.current], space.child)
        if now.choices:
            return True
    if has_child or not now.nodes:
        node = admit(transitions, heuristics, strategy, space)
    if node >= 0:
        expand(transitions, heuristics, strategy, space, node)
    return False


@inlined
def admit(
    transitions: Transitions, heuristics: Heuristics, strategy: Strategy, space: Space
) -> int:
    """Make the child a node and estimate it; -1 if a known node is as good, or it is hopeless."""
    now, nodes, child = space.progress[0], space.nodes, space.child
    steps, cost = 0, 0.0
    if now.current >= 0:
        steps = nodes[now.current].steps + 1
        cost = nodes[now.current].cost + heuristics.costs[now.operator]
    by_steps, by_cost = strategy.max_steps != NO_LIMIT, strategy.optimal
    bucket = bucket_of(child, space.buckets)
    twin = space.buckets[bucket]
    while twin >= 0:
        known = nodes[twin]
        if same(child, space.states[twin]):
            shorter, cheaper = steps < known.steps, cost < known.cost * _ROUNDING
            if not (by_steps and shorter) and not (by_cost and cheaper):
                now.twin = twin
                return -1
            if (not by_steps or steps <= known.steps) and (not by_cost or cost <= known.cost):
                known.phase = CLOSED
        twin = known.next
    index = now.twin = now.nodes
    now.nodes += 1
    node = nodes[index]
    node.parent, node.operator, node.steps, node.cost = now.current, now.operator, steps, cost
    node.next, node.turn, node.phase = space.buckets[bucket], -1, FRESH
    space.buckets[bucket] = index
    for word in range(len(child)):
        space.states[index, word] = child[word]
    node.estimate = 0
    if not holds(transitions.goal, 0, child):
        node.estimate = _estimate(heuristics, strategy, space, strategy.max_steps - steps)
    elif not strategy.optimal:
        now.status, now.goal = FOUND, index
        return -1
    return int(index) if node.estimate < np.inf else -1


@inner
def _estimate(heuristics: Heuristics, strategy: Strategy, space: Space, steps_left: int) -> float:
    """The heuristic value of a child short of the goal; infinite where it provably stays so."""
    if steps_left <= 0:
        return np.inf
    if strategy.blind:
        return 0.0
    relaxation, child, now = heuristics.relaxation, space.child, space.progress[0]
    effort = len(relaxation.needs.items) + len(relaxation.triggers.starts)
    estimate = 0.0
    if not strategy.optimal or strategy.max_steps != NO_LIMIT:
        now.effort += effort
        estimate = float(relaxed_plan_length(relaxation, heuristics.plan, child))
        if estimate == DEAD_END:
            return np.inf
    if estimate > steps_left:  # only now can a lower bound on steps rule the child out
        steps, passes = landmark_cut(relaxation, heuristics.cuts, heuristics.ones, child)
        now.effort += 2 * effort * passes
        if steps > steps_left:
            return np.inf
    if strategy.optimal:
        estimate, passes = landmark_cut(relaxation, heuristics.cuts, heuristics.costs, child)
        now.effort += 2 * effort * passes
    return estimate


@inlined
def enqueue(
    strategy: Strategy,
    space: Space,
    index: int,
    penalty: np.float64,
    tie: np.float64,
    favoured: np.bool_,
) -> None:
    """Open a node. In greedy search the penalty adds to its estimate and `tie` breaks ties."""
    node, item = space.nodes[index], index * (len(space.choices) + 1)
    if strategy.optimal:
        push(space.queue, node.cost + node.estimate, node.estimate, item)
    elif strategy.blind or strategy.width:
        push(space.queue, float(node.steps), node.estimate, item)
    else:
        push(space.queue, node.estimate + penalty, float(tie), item)
        if favoured:
            push(space.favoured, node.estimate, float(tie), item)


@inlined
def _pop(space: Space) -> tuple[int, bool]:
    """Take one item from the open lists: a node or -1, and whether it is a step yet to be made."""
    now = space.progress[0]
    now.effort += 100
    now.choices = 0
    if size(space.favoured) and (now.credit >= 0 or not size(space.queue)):
        now.credit -= 1
        item = pop(space.favoured)
    elif size(space.queue):
        now.credit += now.credit < 0
        item = pop(space.queue)
    else:
        now.status = EXHAUSTED
        return -1, False
    node, step = divmod(item, len(space.choices) + 1)
    if not step:
        return node if space.nodes[node].phase != CLOSED else -1, False
    now.current, now.operator = node, step - 1
    return -1, True


@inlined
def expand(
    transitions: Transitions, heuristics: Heuristics, strategy: Strategy, space: Space, index: int
) -> None:
    """Make a node the current one, whose successors come next."""
    now, node, state = space.progress[0], space.nodes[index], space.states[index]
    now.choices = 0
    if strategy.optimal and holds(transitions.goal, 0, state):
        now.status, now.goal = FOUND, index
        return
    if strategy.width:
        now.layer_size = now.layer_size + 1 if now.layer == node.steps else 1
        now.layer = node.steps
        if now.layer_size > strategy.width:
            now.dropped = True
            return
    if node.phase == FRESH:
        if now.expanded >= now.work:
            now.status = OUT_OF_WORK
            return
        node.turn = now.expanded
        now.expanded += 1
    now.probing = strategy.lookahead and node.phase == FRESH
    node.phase = PROBED if now.probing else CLOSED
    if now.probing:  # it stays open, for its full expansion
        enqueue(strategy, space, index, np.float64(0), np.float64(0), np.bool_(False))
    now.current, now.cursor = index, 0
    now.choices = list_applicable(transitions, state, space.choices)
    now.effort += len(space.choices) // 4
    if strategy.preferred:
        _defer_successors(heuristics.plan.includes, space)


@inlined
def _defer_successors(preferred: Array, space: Space) -> None:
    """Open each step from the current node under that node's own estimate."""
    now = space.progress[0]
    estimate, first = space.nodes[now.current].estimate, now.current * (len(space.choices) + 1) + 1
    if estimate < now.best:
        now.best = estimate
        now.credit += _BOOST
    for place in range(now.choices):
        operator = space.choices[place]
        push(space.queue, estimate, 0.0, first + operator)
        if preferred[operator]:
            push(space.favoured, estimate, 0.0, first + operator)
    now.effort += 20 * now.choices
    now.choices = 0
