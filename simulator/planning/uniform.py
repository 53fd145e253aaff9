"""Uniform-cost search in plain Python: optimal, and quick to start on small tasks."""

import heapq
import time
from collections.abc import Callable, Iterable
from itertools import count

from simulator.planning.planner import Budget, Result, Status
from simulator.planning.task import Operator, Plan, State, Task

NEVER = float("inf")


def uniform_cost(
    task: Task,
    start: State,
    budget: Budget,
    operators: Callable[[State], Iterable[Operator]] | None = None,
    bound: Callable[[State], float] = lambda state: 0,
) -> Result:
    """The cheapest plan within the step limit.

    `operators` may leave out dominated ones. An admissible `bound` on the cost makes this A*.
    """
    operators = operators or task.applicable
    deadline, order = budget.deadline(), count()
    queue: list[tuple[float, float, int, float, State, Plan]] = []
    if bound(start) < NEVER:
        queue.append((0, 0, next(order), 0, start, ()))
    expanded: dict[State, tuple[float, int]] = {}

    def dominated(state: State, cost: float, steps: int) -> bool:
        """A dearer way to a state matters only if it saves steps under a limit."""
        if (known := expanded.get(state)) is None or known[0] > cost:
            return False
        return budget.max_steps is None or known[1] <= steps

    while queue:
        *_, cost, state, plan = heapq.heappop(queue)
        if task.goal.holds(state):
            return Result(Status.SOLVED, plan, optimal=True, expanded=len(expanded))
        if dominated(state, cost, len(plan)) or not budget.allows(len(plan) + 1):
            continue
        if budget.work is not None and len(expanded) >= budget.work:
            return Result(Status.GAVE_UP, expanded=len(expanded))
        if time.monotonic() > deadline:
            return Result(Status.TIMEOUT, expanded=len(expanded))
        expanded[state] = cost, len(plan)
        for operator in operators(state):
            after, total = operator.outcomes[0].apply(state), cost + operator.cost
            if not dominated(after, total, len(plan) + 1) and (rest := bound(after)) < NEVER:
                entry = (total + rest, rest, next(order), total, after, (*plan, operator.action))
                heapq.heappush(queue, entry)
    return Result(Status.UNSOLVABLE, expanded=len(expanded))
