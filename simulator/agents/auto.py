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
from simulator.agents.graph import Graph
from simulator.agents.model import CACHED, Option, Work, model_of
from simulator.agents.opening import openings
from simulator.agents.options import Errand, OptionTaker
from simulator.agents.setting import Setting
from simulator.errors import LimitError
from simulator.execution.agent import Agent, Decision
from simulator.planning.ground import GroundTask
from simulator.planning.task import Plan, Task
from simulator.uncertainty.belief import Belief, prior_belief

OPENING_WORK = 2_000_000


class Delegated(NamedTuple):
    """The memory of the agent that acts when `auto` has no option of its own."""

    memory: Hashable
    hidden: int  # what was unseen then


class Auto(OptionTaker):
    def __init__(
        self, setting: Setting, opening: int = OPENING_WORK, step: int | None = None
    ) -> None:
        model = model_of(setting.world)
        small = model.seems_small(prior_belief(setting.world), True)
        super().__init__(
            setting, openings(model).within(opening, setting.progress) if small else None
        )
        self.seed, self.step_work = setting.seed, model.step_work if step is None else step
        self.seedless = bool(self.opening) or isinstance(model.task, GroundTask)  # scouting draws
        self.search = ForwardSearch(setting, rounds=40, nodes=400)
        self.exactly, self.scout = lru_cache(CACHED)(self._exactly), lru_cache(CACHED)(self._scout)

    def act(self, belief: Belief, memory: Errand | Delegated | None) -> Decision:
        belief = Belief(self.model.focus(belief.cases), belief.left)
        if isinstance(memory, Delegated):
            if self._deputy_knows(belief, memory):
                return self._delegate(belief, memory.memory)
            return self._think(belief, (), memory.memory)
        options = self.intended(*belief, memory)
        if options and (memory is None or memory.option.then or not self._has_news(memory, belief)):
            return self.take(belief.cases, options, "")
        return self._think(belief, memory.option.plan if memory else (), None)

    def _think(self, belief: Belief, rest: Plan, deputy_memory: Hashable) -> Decision:
        if (exact := self.exactly(belief)) == ():
            return self.give_up()
        if options := exact or self.scout(belief, rest):
            changed = any(old != new for old, new in zip(rest, options[0].plan, strict=False))
            return self.take(belief.cases, options, "what it saw calls for another route" * changed)
        return self._delegate(belief, deputy_memory)

    def _has_news(self, errand: Errand, belief: Belief) -> bool:
        """Whether to think again on the way. A route is chosen with bare sites in mind."""
        task, before, now = self.world.task, errand.cases[0][0], belief.case
        if task.stochastic:
            return not reaches(self._unlucky, now.state, errand.option.plan)
        if before.hidden == now.hidden or errand.option.success == 1:
            return False
        state = now.state | now.hidden
        for action in errand.option.plan:
            state = task.step(state, action) or 0
        found = now.state & before.hidden or now.evidence != before.evidence
        return bool(found or not state or self.model.seems_small(belief, False))

    def _exactly(self, belief: Belief) -> Sequence[Option] | None:
        """None if the rest of the run is too large to solve in the time of a step."""
        if not self.model.seems_small(belief, self.opening is not None):
            return None
        try:
            return tuple(
                self.model.solve([belief], Work(self.step_work)).options(belief, self.explain)
            )
        except LimitError:
            return None

    def _scout(self, belief: Belief, rest: Plan) -> Sequence[Option] | None:
        if not self.world.task.stochastic:
            return self.model.scout(belief, rest, self.seed)
        plan = self.search.plans.solve(self._unlucky, belief.state, belief.left).plan
        return [Option(plan, 1.0, "follow a plan made for bad luck", sure=False)] if plan else None

    def _deputy_knows(self, belief: Belief, delegated: Delegated) -> bool:
        if isinstance(delegated.memory, Graph):
            return bool(delegated.memory.options(belief, False))
        return delegated.hidden == belief.case.hidden

    def _delegate(self, belief: Belief, memory: Hashable) -> Decision:
        decision = self._deputy.act(belief, memory)
        return decision._replace(memory=Delegated(decision.memory, belief.case.hidden))

    @cached_property
    def _deputy(self) -> Agent:
        """FF-Replan where a wrong step costs nothing, or where scouting found no route."""
        world = self.world
        hopeful = world.sighted and not world.task.stochastic
        if hopeful and (world.max_steps is None or not isinstance(world.task, GroundTask)):
            return self.search.base
        return self.search

    @cached_property
    def _unlucky(self) -> Task:
        assert isinstance(self.world.task, GroundTask)
        return unlucky(self.world.task)
