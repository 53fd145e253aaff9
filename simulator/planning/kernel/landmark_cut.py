"""LM-cut (Helmert and Domshlak, 2009): a lower bound on the cost of any plan.

The effects of one operator share its cost. That keeps the bound admissible under conditional
effects, but can leave it below hmax, so the higher of the two is returned.
"""

from typing import NamedTuple

import numpy as np

from simulator.planning.kernel.heap import new_heap, pop, push, size
from simulator.planning.kernel.jit import inlined, inner
from simulator.planning.kernel.relaxation import Relaxation, list_given
from simulator.planning.tables import Array, Rows

_NEITHER, _BEFORE, _GOAL_ZONE = range(3)


class Cuts(NamedTuple):
    """Room to find cuts."""

    achievers: Rows  # literal -> the rules that give it
    rules: Array  # operator o owns the rules from rules[o] up to rules[o + 1]
    left: Array  # operator -> the cost that no landmark has taken yet
    in_cut: Array  # operator -> whether it is in the current cut
    cut: Array
    depths: Array  # literal -> hmax
    zones: Array
    waiting: Array  # rule -> needs still unreached
    deepest: Array  # rule -> its need of the highest hmax, or -1
    stack: Array
    heap: Array

    @staticmethod
    def of(relaxation: Relaxation, rules: Array) -> "Cuts":
        literals, operators = relaxation.literal_count(), len(rules)
        offers = (relaxation.needs.sizes() + 1) @ relaxation.gives.sizes()  # most in one pass
        return Cuts(
            relaxation.gives.inverse(literals),
            rules,
            np.zeros(operators),
            np.zeros(operators, np.bool_),
            np.empty(operators, np.int64),
            np.empty(literals),
            np.empty(literals, np.uint8),
            np.empty(len(relaxation.operators), np.int32),
            np.empty(len(relaxation.operators), np.int32),
            np.empty(literals, np.uint32),
            new_heap(literals + int(offers)),
        )


@inner
def landmark_cut(
    relaxation: Relaxation, cuts: Cuts, costs: Array, state: Array
) -> tuple[float, int]:
    """The bound, infinite in a dead end, and the number of passes that it took."""
    needs, depths, left = relaxation.needs, cuts.depths, cuts.left
    for operator in range(len(costs)):
        left[operator] = costs[operator]
    for rule in range(len(cuts.waiting)):
        cuts.waiting[rule], cuts.deepest[rule] = needs.starts[rule + 1] - needs.starts[rule], -1
    for literal in range(len(depths)):
        depths[literal] = np.inf
    for place in range(list_given(relaxation, state, cuts.stack)):
        depths[cuts.stack[place]] = 0
        push(cuts.heap, 0.0, 0.0, int(np.int64(cuts.stack[place])))
    _propagate(relaxation, cuts)
    hmax, total, passes = depths[-1], 0.0, 1
    while 0 < depths[-1] < np.inf:
        _mark_goal_zone(relaxation, cuts)
        count = _find_cut(relaxation, cuts, state)
        cheapest = np.inf
        for place in range(count):
            cheapest = min(cheapest, left[cuts.cut[place]])
        for place in range(count):
            operator = cuts.cut[place]
            left[operator] -= cheapest
            cuts.in_cut[operator] = False
            for rule in range(np.int64(cuts.rules[operator]), cuts.rules[operator + 1]):
                if not cuts.waiting[rule]:
                    _fire(relaxation, cuts, rule)
        _propagate(relaxation, cuts)
        total += cheapest
        passes += 1
    return max(hmax, total), passes


@inlined
def _fire(relaxation: Relaxation, cuts: Cuts, rule: int) -> None:
    needs, gives, depths = relaxation.needs, relaxation.gives, cuts.depths
    deepest = needs.items[needs.starts[rule]]
    for place in range(needs.starts[rule], needs.starts[rule + 1]):
        if depths[needs.items[place]] >= depths[deepest]:
            deepest = needs.items[place]
    cuts.deepest[rule] = deepest
    offer = depths[deepest] + cuts.left[relaxation.operators[rule]]
    for place in range(gives.starts[rule], gives.starts[rule + 1]):
        given = gives.items[place]
        if offer < depths[given]:
            depths[given] = offer
            push(cuts.heap, offer, 0.0, int(np.int64(given)))


@inner
def _propagate(relaxation: Relaxation, cuts: Cuts) -> None:
    """Bring hmax up to date with the queued literals, newly reached or newly cheaper."""
    triggers = relaxation.triggers
    first_pass = cuts.depths[-1] == np.inf
    while size(cuts.heap):
        depth = cuts.heap[1, 0]
        literal = pop(cuts.heap)
        if cuts.depths[literal] < depth:
            continue
        for place in range(triggers.starts[literal], triggers.starts[literal + 1]):
            rule = triggers.items[place]
            cuts.waiting[rule] -= first_pass
            if cuts.waiting[rule] == 0 if first_pass else cuts.deepest[rule] == literal:
                _fire(relaxation, cuts, int(np.int64(rule)))


@inner
def _mark_goal_zone(relaxation: Relaxation, cuts: Cuts) -> None:
    """Mark the literals from which the goal follows at no cost."""
    zones, stack, achievers = cuts.zones, cuts.stack, cuts.achievers
    for literal in range(len(zones)):
        zones[literal] = _NEITHER
    zones[-1], stack[0], height = _GOAL_ZONE, len(zones) - 1, 1
    while height:
        height -= 1
        marked = stack[height]
        for place in range(achievers.starts[marked], achievers.starts[marked + 1]):
            rule = achievers.items[place]
            need = cuts.deepest[rule]
            if need >= 0 and not cuts.left[relaxation.operators[rule]] and not zones[need]:
                zones[need], stack[height] = _GOAL_ZONE, need
                height += 1


@inner
def _find_cut(relaxation: Relaxation, cuts: Cuts, state: Array) -> int:
    """List the operators that lead into the goal zone from what is reached without it."""
    zones, stack, triggers, gives = cuts.zones, cuts.stack, relaxation.triggers, relaxation.gives
    height, count = list_given(relaxation, state, stack), 0
    for place in range(height):
        zones[stack[place]] = _BEFORE
    while height:
        height -= 1
        literal = stack[height]
        for trigger in range(triggers.starts[literal], triggers.starts[literal + 1]):
            rule = triggers.items[trigger]
            if cuts.deepest[rule] != literal:
                continue
            operator = relaxation.operators[rule]
            for gift in range(gives.starts[rule], gives.starts[rule + 1]):
                given = gives.items[gift]
                if zones[given] == _NEITHER:
                    zones[given], stack[height] = _BEFORE, given
                    height += 1
                elif zones[given] == _GOAL_ZONE and not cuts.in_cut[operator]:
                    cuts.in_cut[operator], cuts.cut[count] = True, operator
                    count += 1
    return count
