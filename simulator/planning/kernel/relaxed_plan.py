"""hFF: the length of a relaxed plan, traced back through additive best supporters.

Every action counts as one, whatever it costs. The estimate is not admissible.
"""

from typing import NamedTuple

import numpy as np

from simulator.planning.kernel.jit import inlined, inner
from simulator.planning.kernel.relaxation import Relaxation, list_given
from simulator.planning.tables import Array, Rows

DEAD_END = -1
_UNREACHED = 2**31 - 1
_WAITING = 2**32 - 1  # the low half of a tally


class RelaxedPlan(NamedTuple):
    """The last relaxed plan found, and room to find the next."""

    steps: Array  # its length, then its operators
    includes: Array  # operator -> whether it is in the plan
    blank: Array  # the tallies before anything is reached
    tallies: Array  # rule -> (1 + the cost of its reached needs) << 32 | needs still unreached
    costs: Array  # literal -> additive cost
    supporters: Array  # literal -> the rule that gave it most cheaply
    buckets: Array  # cost -> the latest entry of that cost, or 0; higher costs share the last
    entries: Array  # (literal, the entry before it in its bucket)
    stack: Array

    @staticmethod
    def of(relaxation: Relaxation) -> "RelaxedPlan":
        literals, operators = relaxation.literal_count(), int(relaxation.operators[-1]) + 1
        blank = relaxation.needs.sizes() + (1 << 32)
        buckets = min(2 * literals + 1024, 2**30 // int((blank & _WAITING).max()))  # no overflow
        return RelaxedPlan(
            np.zeros(operators + 1, np.uint32),
            np.zeros(operators, np.bool_),
            blank,
            np.empty_like(blank),
            np.empty(literals, np.int32),
            np.empty(literals, np.uint32),
            np.zeros(buckets, np.uint32),
            np.empty((literals + len(relaxation.gives.items) + 1, 2), np.uint32),
            np.empty(literals, np.uint32),
        )


@inner
def relaxed_plan_length(relaxation: Relaxation, plan: RelaxedPlan, state: Array) -> int:
    """hFF, or DEAD_END where even the relaxation has no plan."""
    steps, costs, stack, needs = plan.steps, plan.costs, plan.stack, relaxation.needs
    for place in range(steps[0]):
        plan.includes[steps[place + 1]] = False
    steps[0] = 0
    if not _explore(relaxation, plan, state):
        return DEAD_END
    goal_rule = len(relaxation.operators) - 1
    stack[0] = goal_rule
    height, length = 1, 0
    while height:
        height -= 1
        rule = stack[height]
        operator = relaxation.operators[rule]
        if rule != goal_rule and not plan.includes[operator]:
            plan.includes[operator] = True
            length += 1
            steps[length] = operator
        for place in range(needs.starts[rule], needs.starts[rule + 1]):
            literal = needs.items[place]
            if costs[literal]:
                costs[literal] = 0
                stack[height] = plan.supporters[literal]
                height += 1
    steps[0] = length
    return length


@inlined
def _explore(relaxation: Relaxation, plan: RelaxedPlan, state: Array) -> bool:
    """Settle literals, cheapest first, until the goal is reached or nothing is left."""
    triggers, gives = relaxation.triggers, relaxation.gives
    costs, tallies, buckets, entries = plan.costs, plan.tallies, plan.buckets, plan.entries
    for rule in range(len(tallies)):
        tallies[rule] = plan.blank[rule]
    for literal in range(len(costs)):
        costs[literal] = _UNREACHED
    used = list_given(relaxation, state, plan.stack)
    for entry in range(used):
        costs[plan.stack[entry]] = 0
        entries[entry + 1, 0], entries[entry + 1, 1] = plan.stack[entry], entry
    buckets[0] = used
    goal, cost, highest = len(costs) - 1, 0, 0
    while cost <= highest and costs[goal] == _UNREACHED:
        entry = buckets[cost]
        if not entry:
            cost += 1
            continue
        literal, buckets[cost] = entries[entry, 0], entries[entry, 1]
        if costs[literal] < cost:
            continue
        for trigger in range(triggers.starts[literal], triggers.starts[literal + 1]):
            fired = triggers.items[trigger]
            tally = tallies[fired] + (cost << 32) - 1
            tallies[fired] = tally
            if tally & _WAITING:
                continue
            offer = min(tally >> 32, len(buckets) - 1)
            for place in range(gives.starts[fired], gives.starts[fired + 1]):
                given = gives.items[place]
                if offer < costs[given]:
                    costs[given], plan.supporters[given] = offer, fired
                    used += 1
                    entries[used, 0], entries[used, 1] = given, buckets[offer]
                    buckets[offer] = used
                    highest = max(highest, offer)
                elif offer == costs[given] > cost and _gives_more(
                    gives, fired, plan.supporters[given]
                ):
                    plan.supporters[given] = fired
    for bucket in range(cost, highest + 1):
        buckets[bucket] = 0
    return bool(costs[goal] != _UNREACHED)


@inlined
def _gives_more(gives: Rows, rule: int, rival: int) -> bool:
    """Of two equally cheap supporters, the one that gives more makes for a shorter plan."""
    starts = gives.starts
    return bool(starts[rule + 1] - starts[rule] > starts[rival + 1] - starts[rival])
