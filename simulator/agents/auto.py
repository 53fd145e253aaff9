"""The default agent: exact where that is affordable, and a search of bounded work beyond.

It turns exact as soon as what is left of a run is small enough. Until then it scouts, where the
world offers that; plans for bad luck, where such a plan exists; and else grows a partial policy.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from simulator.agents.cautious import unlucky
from simulator.agents.determiniser import reaches
from simulator.agents.fsp import ForwardSearch
from simulator.agents.model import CACHED, Cases, Option, Work
from simulator.agents.optimal import Errand, Opening, Optimal, openings
from simulator.agents.setting import Setting
from simulator.errors import LimitError
from simulator.execution.agent import Agent, Decision
from simulator.execution.evaluation import Progress
from simulator.planning.ground import GroundTask
from simulator.planning.task import Plan, Task
from simulator.uncertainty.belief import Belief, prior_belief

OPENING_WORK, STEP_WORK = 2_000_000, 30_000


class Delegated(NamedTuple):
    """The memory of the agent that acts when `auto` has no option of its own."""

    memory: Hashable
    hidden: int  # what was unseen then


class Auto(Optimal):
    def __init__(self, setting: Setting, opening: int = OPENING_WORK, step: int = STEP_WORK) -> None:
        super().__init__(setting, opening)
        self.seed, self.step_work, self.quick = setting.seed, step, self.opening is not None
        self.seedless = self.quick or isinstance(self.world.task, GroundTask)  # only scouting draws
        self.search = ForwardSearch(setting, rounds=40, nodes=400)
        self.scout = lru_cache(CACHED)(self._scout)

    def act(self, belief: Belief, memory: Errand | Delegated | None) -> Decision:  # type: ignore[override]
        cases = self.model.focus(belief.cases)
        errand = memory if isinstance(memory, Errand) else None
        focused, rest = Belief(cases, belief.left), errand.option.plan if errand else ()
        if isinstance(memory, Delegated):
            if memory.hidden == cases[0][0].hidden and self.world.task.stochastic is False:
                return self._delegate(belief, memory.memory)
        elif (options := self._intended(cases, belief.left, errand)) and (
            errand is None or errand.option.then or not self._has_news(errand, cases)
        ):
            return self.take(cases, options, "")
        exact = self.afresh(focused)
        if exact == ():
            return self.give_up()
        if options := exact or self.scout(focused, rest):
            shared = min(len(rest), len(options[0].plan))
            changed = options[0].plan[:shared] != rest[:shared]
            return self.take(cases, options, "what it saw calls for another route" * changed)
        return self._delegate(belief, memory.memory if isinstance(memory, Delegated) else None)

    def _has_news(self, errand: Errand, cases: Cases) -> bool:
        """Whether to think again on the way. A route is chosen with bare sites in mind."""
        (before, _), (now, _) = errand.cases[0], cases[0]
        if self.world.task.stochastic:
            return not reaches(self._unlucky, now.state, errand.option.plan)
        if before.hidden == now.hidden or errand.option.success == 1:
            return False
        state = now.state | now.hidden
        for action in errand.option.plan:
            state = self.world.task.step(state, action) or 0
        found = now.state & before.hidden or now.evidence != before.evidence
        return bool(found or not state or self.model.seems_small(Belief(cases, None), False))

    def _open(self, progress: Progress) -> Opening | None:
        small = self.model.seems_small(prior_belief(self.world), True)
        return openings(self.model).within(self.work, progress) if small else None

    def _afresh(self, belief: Belief) -> Sequence[Option] | None:  # type: ignore[override]
        """None if the rest of the run is too large to solve in the time of a step."""
        if not self.model.seems_small(belief, self.opening is not None):
            return None
        work = Work(max(self.step_work, self.opening.cost // 4 if self.opening else 0))
        try:
            return tuple(self.model.solve([belief], work).options(belief, self.explain))
        except LimitError:
            return None

    def _scout(self, belief: Belief, rest: Plan) -> Sequence[Option] | None:
        if not self.world.task.stochastic:
            return self.model.scout(belief, rest, self.seed)
        plan = self.search.plans.solve(self._unlucky, belief.state, belief.left).plan
        return [Option(plan, 1.0, "follow a plan made for bad luck", sure=False)] if plan else None

    def _delegate(self, belief: Belief, memory: Hashable) -> Decision:
        decision = self._deputy.act(belief, memory)
        hidden = self.model.focus(belief.cases)[0][0].hidden
        return decision._replace(memory=Delegated(decision.memory, hidden))

    @cached_property
    def _deputy(self) -> Agent:
        """On a map no step is fatal but for the time that it takes, so hope is enough."""
        world = self.world
        hopeful = world.sighted and not world.task.stochastic
        if hopeful and (world.max_steps is None or not isinstance(world.task, GroundTask)):
            return self.search.base
        return self.search

    @cached_property
    def _unlucky(self) -> Task:
        assert isinstance(self.world.task, GroundTask)
        return unlucky(self.world.task)
