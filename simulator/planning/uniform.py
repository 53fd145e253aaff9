"""Uniform-cost search in plain Python: optimal, and quick to start on small tasks."""

import heapq
import time
from collections.abc import Callable, Iterable
from itertools import count

from simulator.planning.planner import Budget, Result, Status
from simulator.planning.task import Operator, Plan, State, Task


def uniform_cost(
    task: Task,
    start: State,
    budget: Budget,
    operators: Callable[[State], Iterable[Operator]] | None = None,
) -> Result:
    """The cheapest plan within the step limit. `operators` may leave out dominated ones."""
    operators = operators or task.applicable
    deadline, order = budget.deadline(), count()
    queue: list[tuple[float, int, int, State, Plan]] = [(0, 0, next(order), start, ())]
    fewest_steps: dict[State, int] = {}
    while queue:
        cost, steps, _, state, plan = heapq.heappop(queue)
        if task.goal.holds(state):
            return Result(Status.SOLVED, plan, optimal=True, expanded=len(fewest_steps))
        # A dearer way to a state matters only if it saves steps under a limit.
        if state in fewest_steps and (budget.max_steps is None or fewest_steps[state] <= steps):
            continue
        if budget.work is not None and len(fewest_steps) >= budget.work:
            return Result(Status.GAVE_UP, expanded=len(fewest_steps))
        if time.monotonic() > deadline:
            return Result(Status.TIMEOUT, expanded=len(fewest_steps))
        fewest_steps[state] = steps
        if budget.allows(steps + 1):
            for operator in operators(state):
                after = operator.outcomes[0].apply(state)
                if fewest_steps.get(after, steps + 2) > steps + 1:
                    longer = (*plan, operator.action)
                    heapq.heappush(
                        queue, (cost + operator.cost, steps + 1, next(order), after, longer)
                    )
    return Result(Status.UNSOLVABLE, expanded=len(fewest_steps))
