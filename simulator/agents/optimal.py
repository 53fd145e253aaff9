"""The best policy: success first, and fewer steps second."""

from collections.abc import Sequence
from functools import lru_cache

from simulator.agents.model import CACHED, Option, Work, model_of
from simulator.agents.opening import openings
from simulator.agents.options import Errand, OptionTaker
from simulator.agents.setting import Setting
from simulator.errors import LimitError
from simulator.execution.agent import Decision
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import Progress, unwatched
from simulator.uncertainty.belief import Belief, prior_belief
from simulator.uncertainty.inference import require_exact_odds
from simulator.uncertainty.world import World

MAX_WORK = 3_000_000
FEW_LOOKS = 100
TOO_LARGE = (
    f"this world is too large to solve exactly: that takes over {MAX_WORK:,} units of work. "
    "The agent 'auto' has no such limit."
)


def optimum(world: World, progress: Progress = unwatched) -> Estimate | None:
    """The success of the best policy, or None where that is not affordable."""
    model = model_of(world)
    known = openings(model)
    if model.seems_small(prior_belief(world), True):
        known.within(MAX_WORK, progress)
    return known.found and Estimate.exactly(known.found.success)


class Optimal(OptionTaker):
    """Where the first look can show very many things, each is solved only when it is met."""

    def __init__(self, setting: Setting, work: int = MAX_WORK) -> None:
        require_exact_odds(setting.world.prior)
        model = model_of(setting.world)
        super().__init__(setting, openings(model).within(work, setting.progress))
        self.work, self.afresh = work, lru_cache(CACHED)(self._afresh)
        if self.opening is None and not self._many_looks():
            raise LimitError(TOO_LARGE)

    def act(self, belief: Belief, memory: Errand | None) -> Decision:
        cases = self.model.focus(belief.cases)
        if options := self.intended(cases, belief.left, memory):
            return self.take(cases, options, "")
        if options := self.afresh(Belief(cases, belief.left)):
            return self.take(cases, options, "the world is not as it was" if memory else "")
        return self.give_up()

    def _many_looks(self) -> bool:
        try:
            return len(self.model.first_looks()) > FEW_LOOKS
        except LimitError:
            return True

    def _afresh(self, belief: Belief) -> Sequence[Option]:
        try:
            return self.model.solve([belief], Work(self.work)).options(belief, self.explain)
        except LimitError as error:
            raise LimitError(TOO_LARGE) from error
