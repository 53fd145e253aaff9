"""pyperplan, in process: greedy search with hFF, or A* with hmax for an optimal plan."""

import time
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any

from pyperplan.heuristics.relaxation import hFFHeuristic, hMaxHeuristic
from pyperplan.search import astar_search, greedy_best_first_search
from pyperplan.task import Operator as StripsOperator
from pyperplan.task import Task as StripsTask

from simulator.errors import InputError, LimitError
from simulator.planners.solving import checked, respelled
from simulator.planning.ground import GroundTask
from simulator.planning.planner import Budget, Result, Status
from simulator.planning.task import ALWAYS, Condition, Operator, State, Task, facts_of, mask_of

DEFAULT_WORK = 3_000_000  # heuristic calls times operators, when no timeout is given
MAX_CONDITIONS = 10  # facts that one operator's conditional effects may read


class _SpentError(Exception):
    """Raised through pyperplan's search, which has no limits of its own."""


class Pyperplan:
    def plan(self, task: Task, state: State, budget: Budget) -> Result:
        deadline = budget.deadline()
        ground, start = task.grounded(state)
        if budget.optimal and any(operator.cost != 1 for operator in ground.operators):
            raise InputError("pyperplan ignores action costs, so it cannot promise least cost.")
        strips = _strips(ground, start)
        heuristic = (hMaxHeuristic if budget.optimal else hFFHeuristic)(strips)
        unbounded = budget.seconds is not None or budget.optimal
        work = budget.work or (None if unbounded else DEFAULT_WORK // (len(strips.operators) + 30))
        calls = 0

        def watched(node: Any) -> Any:
            nonlocal calls
            if (calls := calls + 1) == work or time.monotonic() > deadline:
                raise _SpentError
            return heuristic(node)

        try:
            found = (astar_search if budget.optimal else greedy_best_first_search)(strips, watched)
        except _SpentError:
            return Result(Status.GAVE_UP if calls == work else Status.TIMEOUT, expanded=calls)
        if found is None or (budget.optimal and not budget.allows(len(found))):
            return Result(Status.UNSOLVABLE, expanded=calls)
        result = Result(Status.SOLVED, tuple(each.name for each in found), budget.optimal, calls)
        result = result if ground is task else respelled(result, task)
        return checked(result, task, state, budget, "pyperplan")


def _strips(task: GroundTask, state: State) -> Any:
    """Facts are numbers, so nothing depends on string hashes. `~fact` says that it is false."""
    negated = list(facts_of(task.two_sided))
    facts = {*range(len(task.atoms)), *(~fact for fact in negated)}
    start = frozenset([*facts_of(state), *(~fact for fact in negated if not state >> fact & 1)])
    return StripsTask("task", facts, start, frozenset(_literals(task.goal)), _operators(task))


@lru_cache(maxsize=4)
def _operators(task: GroundTask) -> list[Any]:
    return [each for operator in task.operators for each in _plain(operator, task.two_sided)]


def _plain(operator: Operator, negated: int) -> Iterator[Any]:
    """One plain operator for each way in which the effects' conditions can stand."""
    effects, needs = operator.outcomes[0].effects, _literals(operator.precondition)
    asked = sorted({fact for effect in effects for fact in effect.when.true + effect.when.false})
    if len(asked) > MAX_CONDITIONS:
        raise LimitError(f"{operator.name} has too many conditional effects for pyperplan.")
    for setting in product(*((fact, ~fact) for fact in asked)):
        state = mask_of(fact for fact in setting if fact >= 0)
        fired = [effect for effect in effects if effect.when is ALWAYS or effect.when.holds(state)]
        add = {fact for effect in fired for fact in effect.add}
        delete = {fact for effect in fired for fact in effect.delete} - add
        made = [*add, *(~fact for fact in delete if negated >> fact & 1)]
        yield StripsOperator(
            operator.action, [*needs, *setting], made, [*delete, *(~f for f in add)]
        )


def _literals(condition: Condition) -> list[int]:
    return [*condition.true, *(~fact for fact in condition.false)]
