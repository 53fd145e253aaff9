"""What surrounds any planner: random effects going in, and checking what comes out."""

from dataclasses import dataclass, replace

from simulator.errors import InputError, PlannerError
from simulator.planning.determinise import determinised, original_action
from simulator.planning.planner import Budget, Planner, Result, Status
from simulator.planning.task import State, Task


def solve(planner: Planner, task: Task, state: State, budget: Budget) -> Result:
    """Plan from a state. Under random effects, count on the likeliest outcomes, then on any."""
    if task.goal.holds(state):
        return Result(Status.SOLVED, (), optimal=True)
    if not task.stochastic:
        return planner.plan(task, state, budget)
    ground, start = task.grounded(state)
    for likeliest in (False,) if budget.optimal else (True, False):
        result = planner.plan(determinised(ground, likeliest), start, budget)
        if result.plan is not None:
            plan = tuple(original_action(action) for action in result.plan)
            return replace(result, plan=plan, note="The plan counts on lucky outcomes.")
    return result


def respelled(result: Result, task: Task) -> Result:
    """A result for `task.grounded(...)`, in the task's own actions."""
    if result.plan is None:
        return result
    return replace(result, plan=tuple(task.spell(action[1:-1].split()) for action in result.plan))


def checked(result: Result, task: Task, state: State, budget: Budget, planner: str) -> Result:
    """Trust another planner's plan only once it runs here, within the step limit."""
    if result.plan is None:
        return result
    plan = []
    for number, action in enumerate(result.plan, 1):
        if (operator := task.operator(state, action)) is None:
            cause = task.explain(state, action)
            raise PlannerError(f"{planner} gave a plan that fails at step {number}: {cause}.")
        plan.append(operator.action)
        state = operator.outcomes[0].apply(state)
    if not task.goal.holds(state):
        raise PlannerError(f"{planner} gave a plan that does not reach the goal.")
    if budget.allows(len(plan)):
        return replace(result, plan=tuple(plan))
    note = f"{planner}'s plan takes {len(plan)} steps, over the limit of {budget.max_steps}."
    return Result(Status.GAVE_UP, expanded=result.expanded, note=note)


@dataclass(frozen=True)
class Checked:
    """A user's planner, whose every plan is checked."""

    planner: Planner
    name: str

    def plan(self, task: Task, state: State, budget: Budget) -> Result:
        return checked(self.planner.plan(task, state, budget), task, state, budget, self.name)


def refuse_optimal(budget: Budget, planner: str) -> None:
    if budget.optimal:
        raise InputError(f"{planner} cannot promise an optimal plan.")
