"""A lesson's world under one setup: its plans, its runs and its chances."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import fmean

from simulator import api
from simulator.agents.table import make_agent
from simulator.errors import InputError
from simulator.execution.agent import Agent, OnFail
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import Runs, Trial, agent_runs
from simulator.execution.simulation import Episode, Simulation
from simulator.planners.builtin import Builtin
from simulator.planning.task import Plan, State
from simulator.robust.ranking import Ranking, rank_plans
from simulator.robust.stress import Stress, stress
from simulator.session.lessons.lesson import MADE_PLANS, Lesson, Setup
from simulator.uncertainty.samples import Samples
from simulator.world.grid import GridWorld, grid_world
from simulator.world.scene import cell_of
from simulator.world.sightings import with_sightings

DRAWS = 30  # sets of samples over which the thesis's method is averaged
HEDGING = 2000  # proposals in the search for the hedged plan
remembered = lru_cache(maxsize=64)  # a step shares most of its work with the one before


@dataclass(frozen=True)
class Bench:
    lesson: Lesson
    setup: Setup
    lead: str = ""  # the plan whose likeliest sample the runs may start from

    @property
    def world(self) -> GridWorld:
        return _world(self.lesson, self.setup.max_steps, self.setup.seen)

    @property
    def samples(self) -> Samples:
        return Samples(self.world, self.setup.samples, self.setup.seed)

    @property
    def ranking(self) -> Ranking:
        return _ranking(self.world, self.setup.on_fail, self.setup.samples, self.setup.seed)

    def is_plan(self, who: str) -> bool:
        return who in self.lesson.plans or who in MADE_PLANS

    def plan(self, who: str) -> Plan:
        if who == "thesis":
            return _winner(self.ranking)
        return _hedged(self.world) if who == "hedged" else self.lesson.plans[who]

    def success(self, who: str, on_fail: OnFail) -> Estimate:
        if self.is_plan(who):
            return _plan_success(self.world, self.plan(who), on_fail)
        return _agent_success(self.world, who)

    def runs(self, who: str, on_fail: OnFail) -> Runs:
        if self.is_plan(who):
            return _trial(self.world, on_fail).runs(self.plan(who), self.samples)
        return agent_runs(_agent(self.world, who), self.samples)

    def episode(self, who: str, on_fail: OnFail) -> Episode:
        sample, seed = self.setup.sample, self.setup.seed
        if self.is_plan(who):
            trial = _trial(self.world, on_fail)
            return trial.episode(self.plan(who), sample, seed, start=self.start)
        return Simulation(self.world, sample, seed, start=self.start).run(_agent(self.world, who))

    def stress(self, who: str, on_fail: OnFail) -> Stress:
        return _stress(self.world, self.plan(who), on_fail)

    @property
    def removed(self) -> Sequence[str]:
        broken = self.setup.start == "broken"
        found = self.stress(self.lead, self.setup.on_fail).edits if broken else ()
        return [*self.setup.removed, *(edit.place for edit in found)]

    @cached_property
    def start(self) -> State:
        """The sample that is run, less what was removed from it."""
        if self.setup.start == "sample":
            state = Samples(self.world, 1, self.setup.seed, self.setup.sample).state(0)
        elif likeliest := self.stress(self.lead, self.setup.on_fail).sample:
            state = likeliest.state
        else:
            raise InputError(f"the plan '{self.lead}' succeeds in no sample.")
        for cell in self.removed:
            state = self.world.change(0, cell_of(cell), "bare").apply(state)
        return state

    def winners(self) -> tuple[float, float]:
        """The mean success of the thesis's choice: on the samples that chose it, and in truth."""
        return _winners(self.world, self.setup.on_fail, self.setup.samples)


@remembered
def _world(lesson: Lesson, limit: int | None, seen: tuple[tuple[str, str], ...]) -> GridWorld:
    spec = lesson.spec
    world = with_sightings(grid_world(replace(spec, max_steps=limit or spec.max_steps)), seen)
    assert isinstance(world, GridWorld)
    return world


@remembered
def _trial(world: GridWorld, on_fail: OnFail) -> Trial:
    return Trial(world, on_fail, Builtin())


@remembered
def _ranking(world: GridWorld, on_fail: OnFail, samples: int, seed: int) -> Ranking:
    return rank_plans(_trial(world, on_fail), Samples(world, samples, seed))


def _winner(ranking: Ranking) -> Plan:
    return ranking.candidates[0].plan if ranking.candidates else ()


@remembered
def _winners(world: GridWorld, on_fail: OnFail, samples: int) -> tuple[float, float]:
    rankings = [_ranking(world, on_fail, samples, seed) for seed in range(DRAWS)]
    promised = (each.candidates[0].runs.rate.value if each.candidates else 0 for each in rankings)
    delivered = (_plan_success(world, _winner(each), on_fail).value for each in rankings)
    return fmean(promised), fmean(delivered)


@remembered
def _hedged(world: GridWorld) -> Plan:
    return api.hedge(world, iterations=HEDGING).plan or ()


@remembered
def _agent(world: GridWorld, name: str) -> Agent:
    return make_agent(name, world)


@remembered
def _plan_success(world: GridWorld, plan: Plan, on_fail: OnFail) -> Estimate:
    return _trial(world, on_fail).unseen([plan])[0]


@remembered
def _agent_success(world: GridWorld, name: str) -> Estimate:
    return api.compare(world, [name]).entrants[0].success


@remembered
def _stress(world: GridWorld, plan: Plan, on_fail: OnFail) -> Stress:
    return stress(_trial(world, on_fail), plan)
