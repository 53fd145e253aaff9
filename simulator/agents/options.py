"""What agents that carry out options have in common."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from simulator.agents.model import Cases, Option, model_of
from simulator.agents.opening import Opening
from simulator.agents.setting import Setting
from simulator.execution.agent import Decision, Ending
from simulator.execution.estimate import Estimate
from simulator.planning.task import Action
from simulator.uncertainty.belief import Belief


class Errand(NamedTuple):
    """An agent's memory: the option that it is carrying out, and its last step."""

    option: Option  # with the actions still to take
    cases: Cases
    action: Action


class OptionTaker:
    def __init__(self, setting: Setting, opening: Opening | None) -> None:
        self.model, self.explain, self.opening = model_of(setting.world), setting.explain, opening
        self.world = self.model.world
        self.proven = opening and Estimate.exactly(opening.success)  # its success, if that is known

    def give_up(self) -> Decision:
        return Decision(None, reason="no policy can still succeed", ending=Ending.HOPELESS)

    def take(self, cases: Cases, options: Sequence[Option], surprise: str) -> Decision:
        """Take the first action of the first option."""
        best, values = options[0], dict[Action, float]()
        for option in options:
            values.setdefault(option.plan[0], option.success)
        action, rest = best.plan[0], best.plan[1:]
        memory: Any = Errand(best._replace(plan=rest), cases, action)
        odds = f"{best.success:.0%} to succeed"
        reason = surprise or ": ".join(filter(None, (best.about, odds * best.sure)))
        candidates = tuple(values.items()) if best.sure else ()
        return Decision(action, memory, rest, bool(surprise), reason, candidates)

    def intended(self, cases: Cases, left: int | None, memory: Errand | None) -> Sequence[Option]:
        """What the policy in hand says, if it still fits."""
        if memory is None:
            policy = self.opening and self.opening.policy
        elif self.model.surprised(memory.cases, memory.action, cases):
            return ()
        elif memory.option.plan:
            return [memory.option]
        else:
            policy = memory.option.then
        return policy.options(Belief(cases, left), self.explain) if policy else ()
