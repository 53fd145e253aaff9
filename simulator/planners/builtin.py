"""The default planner: optimal where that is cheap, and greedy beyond."""

import time
from dataclasses import replace

from simulator.planners.solving import respelled
from simulator.planning.planner import Budget, Result, Status
from simulator.planning.task import State, Task
from simulator.planning.uniform import uniform_cost

CHEAP_SEARCH = 400_000  # expansions times operators, before the compiled search takes over


class Builtin:
    def plan(self, task: Task, state: State, budget: Budget) -> Result:
        if (guided := task.guided_search(state, budget)) is not None:
            return guided
        deadline = budget.deadline()
        ground, start = task.grounded(state)
        work = min(CHEAP_SEARCH // (len(ground.operators) + 30), budget.work or CHEAP_SEARCH)
        result = uniform_cost(ground, start, replace(budget, work=work))
        if result.status is Status.GAVE_UP:
            from simulator.planning.search import search  # numba is slow to import

            seconds = None if budget.seconds is None else max(deadline - time.monotonic(), 0)
            result = search(ground, start, replace(budget, seconds=seconds))
        return result if ground is task else respelled(result, task)
