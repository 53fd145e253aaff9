"""What agents that value each action and take the best have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple

from simulator.agents.determiniser import DISCOUNT, Wish
from simulator.agents.ff_replan import FFReplan
from simulator.agents.model import Cases, later, ranked
from simulator.agents.setting import Setting
from simulator.execution.agent import Decision
from simulator.planning.task import Action
from simulator.uncertainty.belief import Belief


class Trail(NamedTuple):
    """The beliefs passed since chance last had a say."""

    passed: frozenset[Cases] = frozenset()
    way_out: Wish | None = None


class Greedy(ABC):
    """One that goes in a circle, or sees no value, follows FF-Replan until there is news."""

    about: str  # what its values are

    def __init__(self, setting: Setting) -> None:
        self.base = FFReplan(setting)
        self.model, self.world, self.plans = self.base.model, self.base.world, self.base.plans
        self.seed = setting.seed

    @abstractmethod
    def values(self, cases: Cases, left: int | None) -> Mapping[Action, float]:
        """Each action's chance of success, discounted by the steps that it takes."""

    def act(self, belief: Belief, memory: Trail | None) -> Decision:
        cases, (passed, way_out) = self.model.focus(belief.cases), memory or Trail()
        hopeless = not self.plans.estimate(cases, belief.left)
        stuck = hopeless or way_out is not None or cases in passed
        candidates = () if stuck else ranked(self.values(cases, belief.left).items())
        if candidates and candidates[0][1] > 0:
            trail = Trail(passed | {cases})
            decision = Decision(candidates[0][0], trail, reason=self.about, candidates=candidates)
        else:
            decision = self.base.act(belief, way_out)
            if decision.action is None:
                return decision
            assert isinstance(decision.memory, Wish)
            reason = "its values lead nowhere, so it follows a hopeful plan"
            decision = decision._replace(memory=Trail(way_out=decision.memory), reason=reason)
        news = len(self.model.successors(cases, decision.action)) > 1
        return decision._replace(memory=None) if news else decision

    def backup(
        self, cases: Cases, left: int | None, value: Callable[[Cases, int | None], float]
    ) -> dict[Action, float]:
        """Each action's expected `value` one step on."""
        return {
            action: DISCOUNT
            * sum(chance * value(after, later(left)) for chance, after in successors)
            for action, successors in self.model.choices(cases)
        }
