"""FF-Replan: determinise, plan, execute, and plan again on a surprise.

It weighs no risk, so it takes the short way however likely that is to be a dead end.
"""

from simulator.agents.determiniser import Determiniser, Wish
from simulator.agents.model import Cases, model_of
from simulator.agents.setting import Setting
from simulator.execution.agent import Decision, Ending
from simulator.planning.planner import Status
from simulator.uncertainty.belief import Belief


class FFReplan:
    """The all-outcomes form: the planner picks each outcome."""

    determinisations: tuple[bool, ...] = (False,)  # whether each counts on the likeliest only

    def __init__(self, setting: Setting) -> None:
        self.model = model_of(setting.world)
        self.world, self.plans = self.model.world, Determiniser(self.model, setting.planner)

    def act(self, belief: Belief, memory: Wish | None) -> Decision:
        wish = self.intend(self.model.focus(belief.cases), belief.left, memory)
        if wish is Status.UNSOLVABLE:
            return Decision(None, reason="no hope is left", ending=Ending.HOPELESS)
        if not isinstance(wish, Wish):
            return Decision(None, reason="the search for a plan ran out of budget")
        replanned = memory is not None and wish.actions != memory.actions
        reason = "the plan met a surprise" if replanned else "follow the plan"
        return Decision(wish.actions[0], wish.rest, wish.actions[1:], replanned, reason)

    def intend(self, cases: Cases, left: int | None, wish: Wish | None) -> Wish | Status:
        if wish is not None and self.plans.holds(wish, cases):
            return wish
        for likeliest in self.determinisations:
            found: Wish | Status = self.plans.find(cases, left, likeliest)
            if isinstance(found, Wish):
                break
        return found


class Likeliest(FFReplan):
    """The single-outcome form. Where the likeliest outcomes allow no plan, it counts on any."""

    determinisations = (True, False)
