"""The way from one landmark to the next, found by the unchanged planner."""

import time
from functools import cache

from simulator.execution.evaluation import Trial
from simulator.planning.task import Action, Condition, Plan, State


class Ways:
    """A careful way counts on no uncertain fact, and a bold one on any."""

    def __init__(self, trial: Trial, deadline: float) -> None:
        self.deadline = deadline  # after it, no new way is found
        self.trial, self.world, self.task = trial, trial.world, trial.world.task
        self._bare = self.world.start.state
        self._hopeful = self._bare | self.world.start.hidden & ~self.task.two_sided
        self._toward, self._search = cache(self.task.toward), cache(self._solve)
        self._after, self._granting = cache(self._run), cache(self._grant)

    @property
    def late(self) -> bool:
        return time.monotonic() > self.deadline

    @property
    def searches(self) -> int:
        return self._search.cache_info().currsize

    def find(self, past: Plan, spot: Condition, wish: Condition, bold: bool) -> Plan:
        """From where `past` ends to a spot, in a sample that fits the wish. Empty if none is."""
        for careful in (not bold, False):
            state = self._after(past, careful) | (self._granting(wish) if careful else 0)
            if (way := self._search(state & self._toward(spot).relevant, spot)) is not None:
                return way
        return ()

    def _solve(self, state: State, spot: Condition) -> Plan | None:
        return None if self.late else self.trial.solve(state, None, self._toward(spot)).plan

    def _run(self, past: Plan, careful: bool) -> State:
        state = self._bare if careful else self._hopeful
        for action in past:
            after = self.task.step(state | self._crossed(state, action), action)
            state = state if after is None else after
        return state

    def _grant(self, wish: Condition) -> int:
        """The facts of the sites that a wish names."""
        facts, prior = 0, self.world.prior
        for index in prior.sites_in(wish.needs & self.world.start.hidden):
            needs = wish.needs & prior.sites[index].mask
            facts |= next((m for m in prior.sites[index].masks if m & needs == needs), needs)
        return facts

    def _crossed(self, state: State, action: Action) -> int:
        """The uncertain facts that an earlier step needed only to pass."""
        operator = self.task.operator(state | self._hopeful & self.world.start.hidden, action)
        return operator.precondition.needs & ~self.task.consumable if operator else 0
