"""Classical plans for a belief, made by pretending that chance is on the agent's side."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from simulator.agents.model import CACHED, NEVER, Cases, Model
from simulator.execution.hope import Hope
from simulator.planners.builtin import Builtin
from simulator.planning.determinise import determinised, original_action
from simulator.planning.ground import GroundTask
from simulator.planning.planner import Budget, Planner, Result, Status
from simulator.planning.task import Plan, State, Task
from simulator.planning.uniform import uniform_cost
from simulator.uncertainty.world import Case

DISCOUNT = 0.99  # a step, for the agents that estimate
SEARCH_WORK, TINY_SEARCH = 20_000, 300


class Wish(NamedTuple):
    """A plan in a determinisation. Under random effects its actions name their outcomes."""

    steps: Plan
    likeliest: bool = False

    @property
    def actions(self) -> Plan:
        return tuple(map(original_action, self.steps))

    @property
    def rest(self) -> "Wish":
        return Wish(self.steps[1:], self.likeliest)


class Hasty:
    """The built-in planner, but quicker to settle for a greedy plan. Agents call it very often."""

    def plan(self, task: Task, state: State, budget: Budget) -> Result:
        if (result := task.guided_search(state, budget)) is not None:
            return result
        result = uniform_cost(task, state, replace(budget, work=TINY_SEARCH))
        if result.status is Status.GAVE_UP and isinstance(task, GroundTask):
            from simulator.planning.search import search  # numba is slow to import

            return search(task, state, budget)
        return result


class Determiniser:
    def __init__(self, model: Model, planner: Planner | None = None) -> None:
        self.model, self.world = model, model.world
        self.planner = Hasty() if planner is None or isinstance(planner, Builtin) else planner
        self.hope = Hope(self.world, self.planner, Budget(work=SEARCH_WORK))
        self.search = lru_cache(CACHED)(self._search)
        self.find, self.holds = lru_cache(CACHED)(self._find), lru_cache(CACHED)(self._holds)

    def distance(self, cases: Cases, left: int | None = None) -> int:
        """The relaxed heuristic: the length of a plan that counts on any outcome it likes."""
        if not cases:
            return 0
        wish = self.find(cases, left, False)
        if isinstance(wish, Wish):
            return len(wish.steps)
        return NEVER if wish is Status.UNSOLVABLE else left or self.world.cap

    def estimate(self, cases: Cases, left: int | None) -> float:
        return DISCOUNT ** self.distance(cases, left) if left != 0 else float(not cases)

    def solve(self, task: Task, state: State, left: int | None) -> Result:
        """A plan found with no step limit serves every limit that it fits."""
        result = self.search(task, state, None)
        if left is None or result.plan is None or len(result.plan) <= left:
            return result
        shortest = result.optimal and not isinstance(task, GroundTask)  # its costs may not be steps
        return Result(Status.UNSOLVABLE) if shortest else self.search(task, state, left)

    def task(self, likeliest: bool) -> Task:
        return self._tasks[likeliest]

    def state(self, case: Case, likeliest: bool) -> State:
        """Each unseen site holds its likeliest content, or all its contents at once."""
        if not likeliest:
            return self.hope.at_best(case)
        for site in self.world.prior.sites_in(case.hidden):
            case = self.world.decide(case, site, self.world.branches(site, case.evidence)[0])
        return case.state

    @cached_property
    def _tasks(self) -> tuple[Task, Task]:
        task = self.world.task
        if task.stochastic and isinstance(task, GroundTask):
            return determinised(task, False), determinised(task, True)
        return task, task

    def _search(self, task: Task, state: State, left: int | None) -> Result:
        if task.goal.holds(state):
            return Result(Status.SOLVED, (), optimal=True)
        return self.planner.plan(task, state, Budget(left, work=SEARCH_WORK))

    def _find(self, cases: Cases, left: int | None, likeliest: bool) -> Wish | Status:
        """A plan for the likeliest case that has one, or else why there is none."""
        status = Status.UNSOLVABLE
        for case, _ in cases:
            if not likeliest and case.hidden and not self.world.sighted:
                found, plan, _ = self.hope.find(case, left)  # holding more may not be better
            else:
                result = self.solve(self.task(likeliest), self.state(case, likeliest), left)
                found, plan = result.status, result.plan or ()
            if plan:
                return Wish(plan, likeliest)
            status = status if found is Status.UNSOLVABLE else Status.GAVE_UP
        return status

    def _holds(self, wish: Wish, cases: Cases) -> bool:
        """Whether a plan still reaches the goal in its determinisation."""
        task = self.task(wish.likeliest)
        return any(reaches(task, self.state(case, wish.likeliest), wish.steps) for case, _ in cases)


def reaches(task: Task, state: State, plan: Plan) -> bool:
    for action in plan:
        if (after := task.step(state, action)) is None:
            return False
        state = after
    return bool(plan) and task.goal.holds(state)
