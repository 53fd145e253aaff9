"""How often a plan or an agent succeeds: on given samples, on fresh ones, or exactly."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.errors import LimitError
from simulator.execution.agent import Agent, Ending, OnFail
from simulator.execution.course import Course, footprints
from simulator.execution.estimate import Estimate
from simulator.execution.follower import Replanner, follower
from simulator.execution.hope import Hope
from simulator.execution.rows import StartRows, endings, successes
from simulator.execution.simulation import Change, Episode, Simulation
from simulator.execution.walk import Leaf, walk
from simulator.planners.builtin import Builtin
from simulator.planners.solving import solve
from simulator.planning.planner import Budget, Planner, Result
from simulator.planning.task import Plan, State, Task
from simulator.uncertainty.branching import Brancher, Shares, by_odds
from simulator.uncertainty.inference import require_exact_odds
from simulator.uncertainty.samples import Row, Samples, flags_of
from simulator.uncertainty.world import World

FRESH = "fresh"  # the stream of samples that nothing was chosen on
FRESH_SAMPLES, FEWEST_SAMPLES, PILOT_SAMPLES = 10_000, 100, 10
VAST = 10  # past this heft, the size of a state outweighs the searches
EASY_SEARCH = 6  # expansions that cost as much as the rest of a replan
SLOW_PLANNER = 20  # budgets shrink by this where another planner does the replanning
REPLANS = 30_000  # that fresh samples may cost, over all plans
CHEAP_WORK, EXACT_WORK = 10_000, 200_000  # situations visited: by default, and when asked
BATCH = 2**18  # samples held at once

Progress = Callable[[int, int], None]  # so much is done, of so much


def unwatched(done: int, total: int) -> None:
    """Progress that goes nowhere."""


class Performance(NamedTuple):
    """Steps and replans are means over the runs that succeed."""

    success: float
    steps: float
    replans: float


class Runs(NamedTuple):
    """One entry for each sample."""

    success: NDArray[np.bool_]
    steps: NDArray[np.int32]
    replans: NDArray[np.int32]

    @classmethod
    def of(cls, leaves: Iterable[Leaf[Row]], count: int) -> "Runs":
        alike: dict[tuple[bool, int, int], Row] = {}
        for leaf in leaves:
            key = (leaf.ending is Ending.SUCCESS, leaf.steps, leaf.replans)
            alike[key] = alike.get(key, 0) | leaf.mass
        runs = cls(np.zeros(count, bool), np.zeros(count, np.int32), np.zeros(count, np.int32))
        for key, row in alike.items():
            flags = flags_of(row, count)
            runs.success[flags], runs.steps[flags], runs.replans[flags] = key
        return runs

    @property
    def rate(self) -> Estimate:
        return Estimate.counted(int(self.success.sum()), len(self.success))

    @property
    def performance(self) -> Performance:
        wins = int(self.success.sum())
        steps, replans = (int(each[self.success].sum()) for each in (self.steps, self.replans))
        return Performance(wins / len(self.success), steps / (wins or 1), replans / (wins or 1))


def agent_runs(agent: Agent, samples: Samples, world: World | None = None, cap: int = 0) -> Runs:
    """An agent on each sample. `world` may be a coarse form of the samples' own."""
    world = world or samples.world
    leaves = walk(Brancher(world, Shares(samples)), agent, samples.everyone, cap or world.cap)
    return Runs.of(leaves, samples.count)


def agent_exactly(agent: Agent, world: World, work: int = EXACT_WORK, cap: int = 0) -> Performance:
    """An agent over the whole prior. Raises LimitError past `work` situations."""
    require_exact_odds(world.prior)
    leaves = walk(by_odds(world), agent, 1.0, cap or world.cap, work)
    won = [leaf for leaf in leaves if leaf.ending is Ending.SUCCESS]
    success = sum(leaf.mass for leaf in won)
    steps = sum(leaf.mass * leaf.steps for leaf in won) / (success or 1)
    return Performance(
        success, steps, sum(leaf.mass * leaf.replans for leaf in won) / (success or 1)
    )


@dataclass
class Trial:
    """Runs plans in one world under one on-failure mode."""

    world: World
    on_fail: OnFail
    planner: Planner
    budget: Budget | None = None  # for each search

    def __post_init__(self) -> None:
        self.hope = Hope(self.world, self.planner, self.budget)
        self._start: StartRows | None = None

    @cached_property
    def heft(self) -> int:
        """How many times dearer a run is than in a small, easy world. Budgets shrink by it."""
        world = self.world
        if self.on_fail is OnFail.REPLAN and not isinstance(self.planner, Builtin):
            return world.heft * SLOW_PLANNER
        if self.on_fail is not OnFail.REPLAN or world.heft > VAST:
            return world.heft
        hope, pilot = Hope(world, self.planner, self.budget), Samples(world, 3, stream="pilot")
        agent_runs(Replanner(hope.world, None, hope), pilot, hope.world)
        return world.heft + hope.expanded // (EASY_SEARCH * max(hope.searches, 1))

    def solve(self, state: State, left: int | None, task: Task | None = None) -> Result:
        """Ask the planner, about the world's own task unless another is given."""
        budget = replace(self.budget or Budget(), max_steps=left)
        return solve(self.planner, task or self.world.task, state, budget)

    def episode(
        self,
        plan: Plan,
        sample: int = 0,
        seed: int = 0,
        changes: Iterable[Change] = (),
        start: State | None = None,
    ) -> Episode:
        agent = follower(self.world, plan, self.on_fail, self.hope)
        return Simulation(self.world, sample, seed, tuple(changes), start=start).run(
            agent, self.cap(plan)
        )

    def runs(self, plan: Plan, samples: Samples) -> Runs:
        if self.on_fail is OnFail.REPLAN:
            world = self.coarse(plan)
            return agent_runs(Replanner(world, plan, self.hope), samples, world, self.cap(plan))
        ends = endings(
            self._rows(samples), plan[: self.world.max_steps], self.on_fail is OnFail.SKIP
        )
        leaves = (
            Leaf(row, ending, steps, 0, 0)
            for steps, won, lost in ends
            for row, ending in ((won, Ending.SUCCESS), (lost, Ending.FAILED))
            if row
        )
        return Runs.of(leaves, samples.count)

    def sampled(
        self, plans: list[Plan], samples: Samples, progress: Progress = unwatched
    ) -> list[Estimate]:
        """Each plan's success, a batch of samples at a time."""
        hits = [0] * len(plans)
        size = 1 + FRESH_SAMPLES // self.world.heft**2 if self.on_fail is OnFail.REPLAN else BATCH
        for done in range(0, samples.count, size):
            count = min(size, samples.count - done)
            batch = samples
            if count < samples.count:
                batch = replace(samples, first=samples.first + done, count=count)
            for place, plan in enumerate(plans):
                if self.on_fail is OnFail.REPLAN:
                    hits[place] += int(self.runs(plan, batch).success.sum())
                else:
                    won = successes(self._rows(batch), plan, self.on_fail is OnFail.SKIP)
                    hits[place] += won.bit_count()
                progress(done * len(plans) + (place + 1) * count, samples.count * len(plans))
        return [Estimate.counted(each, samples.count) for each in hits]

    def exactly(self, plan: Plan, work: int | None = None) -> Estimate:
        """Raises LimitError past `work` situations."""
        if work is None:
            work = EXACT_WORK // self.heft // (4 if self.on_fail is OnFail.REPLAN else 1)
        if self.on_fail is OnFail.REPLAN:
            world = self.coarse(plan)
            agent = Replanner(world, plan, self.hope)
            return Estimate.exactly(agent_exactly(agent, world, work, self.cap(plan)).success)
        course = Course(self.world, plan[: self.world.max_steps], self.world.start)
        return Estimate.exactly(course.chance(self.on_fail is OnFail.SKIP, work))

    def unseen(
        self, plans: list[Plan], seed: int = 0, progress: Progress = unwatched
    ) -> list[Estimate]:
        """Each plan's true success: exact while that is cheap, and then from fresh samples."""
        figures = []
        for plan in plans:
            try:
                figures.append(self.exactly(plan, CHEAP_WORK // self.heft))
            except LimitError:
                break
            progress(len(figures), len(plans))
        rest, count = plans[len(figures) :], FRESH_SAMPLES
        if rest and self.on_fail is OnFail.REPLAN:
            pilot = self.runs(rest[0], Samples(self.world, PILOT_SAMPLES, seed, stream="pilot"))
            cost = (pilot.replans.mean() + 1) * self.heft * len(rest)
            count = min(max(int(round(REPLANS / cost, -2)), FEWEST_SAMPLES), FRESH_SAMPLES)
        return figures + self.sampled(
            rest, Samples(self.world, count, seed, stream=FRESH), progress
        )

    def affordable(self, samples: int) -> int:
        """Fewer samples where runs that replan are dear."""
        dear = self.on_fail is OnFail.REPLAN
        return max(samples // self.heft, FEWEST_SAMPLES) if dear else samples

    def cap(self, plan: Plan) -> int:
        return self.world.cap + (len(plan) if self.world.max_steps is None else 0)

    def coarse(self, plan: Plan) -> World:
        """The world, without the differences that neither the goal nor this plan can feel."""
        task = self.world.task
        return self.world.coarse(footprints(task, plan, self.world.start)[0])

    def _rows(self, samples: Samples) -> StartRows:
        if self._start is None or self._start.samples is not samples:
            self._start = StartRows(samples)
        return self._start
