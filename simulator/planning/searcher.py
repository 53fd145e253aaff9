"""The compiled search as a planner for any task, which can also show the states that it expands."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from simulator.planning.ground import GroundTask
from simulator.planning.kernel.best_first import Strategy
from simulator.planning.planner import Budget, Result
from simulator.planning.search import PREFERRED, search
from simulator.planning.task import Action, State, Task, mask_of


class Trace(NamedTuple):
    result: Result  # its plan is in the words of the task that was asked about
    task: GroundTask
    expanded: list[State]  # in order, as states of the ground task

    def objects(self, *predicates: str) -> list[str]:
        """For each state expanded, the one object of which one of these predicates holds."""
        atoms = self.task.atoms
        mask = mask_of(fact for fact, atom in enumerate(atoms) if atom[0] in predicates)
        return [atoms[(state & mask).bit_length() - 1][1] for state in self.expanded]


@dataclass(frozen=True, kw_only=True)
class Searcher:
    strategy: Strategy = PREFERRED

    def plan(self, task: Task, state: State, budget: Budget) -> Result:
        return self._traced(task, state, budget, None).result

    def trace(self, task: Task, state: State, budget: Budget) -> Trace:
        return self._traced(task, state, budget, [])

    def search(
        self, task: GroundTask, state: State, budget: Budget, record: list[State] | None = None
    ) -> Result:
        return search(task, state, budget, self.strategy, record=record)

    def _traced(
        self, task: Task, state: State, budget: Budget, record: list[State] | None
    ) -> Trace:
        ground, start = task.grounded(state)
        result = self.search(ground, start, budget, record)
        if result.plan is not None:
            result = replace(result, plan=tuple(own_words(task, ground, a) for a in result.plan))
        return Trace(result, ground, record or [])


def own_words(task: Task, ground: GroundTask, action: Action) -> Action:
    """An action of `task.grounded(...)` as the task itself spells it."""
    return action if ground is task else task.spell(action[1:-1].split())
