"""A planner that searches under a learned model."""

import time
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from simulator.errors import InputError
from simulator.learning.control.guide import MEMORY, Guide, advance_guided, classify
from simulator.learning.control.model import QUESTIONS, VERDICTS, Model, Verdict
from simulator.learning.features.program import Program
from simulator.planning.ground import GroundTask
from simulator.planning.planner import Budget, Result
from simulator.planning.search import BEAM_RAN_DRY, effort_limit, search
from simulator.planning.searcher import Searcher, own_words
from simulator.planning.tables import Array, pack
from simulator.planning.task import Action, State, Task


@dataclass(frozen=True, kw_only=True)
class GuidedPlanner(Searcher):
    """Nothing is pruned on the model's word, so a wrong model costs time and never an answer."""

    model: Model
    breaks_ties: bool = False  # among equal estimates, good before bad before unsolvable
    alternates: bool = False  # take every other node from those that good transitions reached
    dead_ends_last: bool = False

    def search(
        self,
        task: GroundTask,
        state: State,
        budget: Budget,
        record: list[State] | None = None,
        effort: int | None = None,
    ) -> Result:
        """A beam that runs dry starts again at twice the width."""
        self._check_domain(task)
        deadline, strategy, expanded, spent = budget.deadline(), self.strategy, 0, 0
        effort = effort_limit(budget) if effort is None else effort
        while True:
            left = replace(
                budget,
                seconds=None if budget.seconds is None else deadline - time.monotonic(),
                work=None if budget.work is None else budget.work - expanded,
            )
            result = search(
                task,
                state,
                left,
                strategy,
                partial(advance_guided, guide=self._guide(task)),
                record,
                effort - spent,
            )
            expanded, spent = expanded + result.expanded, spent + effort_of(result)
            if result.note != BEAM_RAN_DRY.note:
                return replace(result, expanded=expanded, details={"effort": spent})
            strategy = strategy._replace(width=2 * strategy.width)

    def verdicts(self, task: Task, state: State) -> dict[Action, Verdict]:
        """What the tree says of each action that applies."""
        ground, start = task.grounded(state)
        self._check_domain(ground)
        operators = ground.applicable(start)
        states = [start, *(operator.outcomes[0].apply(start) for operator in operators)]
        packed = np.array([pack(each, len(ground.atoms)) for each in states])
        before, *afters = self._policy.values(ground, packed, packed[[0] * len(states)])
        return {
            own_words(task, ground, operator.action): self.verdict(before, after)
            for operator, after in zip(operators, afters, strict=True)
        }

    def verdict(self, before: Array, after: Array) -> Verdict:
        """The tree's answer, given its features' values on each side of a transition."""
        return VERDICTS[classify(self._forks, before, after)] if len(self._forks) else "bad"

    def _check_domain(self, task: GroundTask) -> None:
        if (name := task.problem.domain.name) != self.model.domain:
            raise InputError(
                f"the model was trained on the domain '{self.model.domain}', and this task is in "
                f"'{name}'. Train one for it with: hedgecraft train {self.model.method}"
            )

    def _guide(self, task: GroundTask) -> Guide:
        policy, ranking = self._policy.reader(task), self.model.ranking
        return Guide(
            policy,
            self._forks,
            policy.values.copy(),
            self._ranking.reader(task),
            np.array([*ranking.weights, ranking.relaxed_plan], np.float64),
            np.full(1, -1, MEMORY),
            self.breaks_ties,
            self.alternates,
            self.dead_ends_last,
        )

    @cached_property
    def _policy(self) -> Program:
        return Program(self.model.tree.terms)

    @cached_property
    def _ranking(self) -> Program:
        return Program(self.model.ranking.terms)

    @cached_property
    def _forks(self) -> Array:
        def code(branch: int | Verdict) -> int:
            return branch if isinstance(branch, int) else ~VERDICTS.index(branch)

        rows = [
            (fork.line, QUESTIONS.index(fork.question), code(fork.no), code(fork.yes))
            for fork in self.model.tree.forks
        ]
        return np.array(rows, np.int64).reshape(-1, 4)


def effort_of(result: Result) -> int:
    effort = result.details["effort"]
    assert isinstance(effort, int)
    return effort
