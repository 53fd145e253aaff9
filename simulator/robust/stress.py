"""The fewest edits that break a plan, and how much its success rests on each site."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from simulator.errors import InputError, LimitError
from simulator.execution.agent import OnFail
from simulator.execution.course import Course, footprints
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import CHEAP_WORK, FRESH, Progress, Trial, unwatched
from simulator.execution.simulation import Change
from simulator.planning.task import Plan, State, facts_of, mask_of
from simulator.robust.likeliest import Likeliest, likeliest
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import Loss

MAX_RUNS = 4096  # sets of edits tried, so every answer among 12 blocks is proven minimal
RELIANCE_SAMPLES = {OnFail.STOP: 20_000, OnFail.SKIP: 20_000, OnFail.REPLAN: 2_000}


class Edit(NamedTuple):
    place: str  # "R,C", as sites are named
    was: str
    kind: str  # "bare" or "wall"
    change: Change


class Reliance(NamedTuple):
    worst: str  # the kind that does the plan most harm
    success: Estimate  # given that the site holds it
    drop: float


@dataclass(frozen=True)
class Stress:
    sample: Likeliest | None  # the likeliest in which the plan succeeds
    likeliest_failure: Likeliest | None
    edits: Sequence[Edit] = ()  # empty if none were found that break it
    minimal: bool = True  # with no edits: it is proven that none can break it
    at_least: int = 0  # no smaller set of edits breaks it
    reliance: Mapping[str, Reliance] = field(default_factory=dict)  # by site, greatest drop first


def stress(
    trial: Trial, plan: Plan, obstacles: bool = False, seed: int = 0, progress: Progress = unwatched
) -> Stress:
    if trial.world.task.stochastic:
        raise InputError("stress takes blocks from a sample, and this domain has random effects.")
    ends = likeliest(trial, plan, seed)
    if True not in ends:
        return Stress(None, ends.get(False))
    breaker = _Breaker(trial, plan, ends[True].state, obstacles)
    chosen, minimal, at_least = breaker.fewest(progress)
    edits = [Edit(*loss[:3], _change(loss)) for loss in chosen]
    return Stress(
        ends[True], ends.get(False), edits, minimal, at_least, reliance(trial, plan, seed)
    )


class _Breaker:
    """An edit can change a run only through something that the run depended on."""

    def __init__(self, trial: Trial, plan: Plan, start: State, obstacles: bool) -> None:
        self.trial, self.plan, self.start, world = trial, plan, start, trial.world
        families = world.prior.families
        linked = mask_of(f for s in world.prior.sites if families[s.family].linked for f in s.facts)
        self.matters = world.task.relevant | footprints(world.task, plan, world.start)[0] | linked
        self.losses = world.losses(start, obstacles)
        self.flipping: dict[int, list[int]] = {}  # the edits that change each fact
        for at, loss in enumerate(self.losses):
            for fact in {*loss.before} ^ {*loss.after}:
                self.flipping.setdefault(fact, []).append(at)
        self.matters &= mask_of(self.flipping)

    def fewest(self, progress: Progress) -> tuple[list[Loss], bool, int]:
        """Breadth first while the budget lasts, and then greedily."""
        level, runs, size = [frozenset[int]()], 0, 0
        while level and (runs + len(level) <= MAX_RUNS or size <= 1):
            wider: dict[frozenset[int], None] = {}
            for chosen in level:
                if (options := self._options(chosen)) is None:
                    return [self.losses[each] for each in sorted(chosen)], True, size
                wider.update((chosen | {option}, None) for option in options)
                progress(min(runs := runs + 1, MAX_RUNS), MAX_RUNS)
            level, size = list(wider), size + 1
        found = self._greedy() if level else []
        return [self.losses[each] for each in found], not level or len(found) == size, size

    def _greedy(self) -> list[int]:
        chosen = frozenset[int]()
        while (options := self._options(chosen)) is not None:
            if not options:
                return []
            chosen |= {options[0]}
        for each in sorted(chosen):
            if self._options(chosen - {each}) is None:
                chosen -= {each}
        return sorted(chosen)

    def _options(self, chosen: frozenset[int]) -> list[int] | None:
        """The further edits that could matter, or None if these break the plan."""
        world, state, felt = self.trial.world, self.start, 0
        for each in sorted(chosen):
            state = _change(self.losses[each]).apply(state)
        episode = self.trial.episode(self.plan, start=state)
        if not episode.success:
            return None
        used = world.task.goal.needs | world.task.two_sided
        for moment, step in zip(episode.moments, episode.steps, strict=False):
            operator = world.task.operator(moment.state, step.action)
            used |= operator.reads if operator else 0
            felt |= world.view(moment.state) if self.trial.on_fail is OnFail.REPLAN else 0
        facts = (*facts_of(used & self.matters), *facts_of(felt & self.matters))
        options = dict.fromkeys(at for fact in facts for at in self.flipping[fact])
        return [at for at in options if at not in chosen]


def _change(loss: Loss) -> Change:
    return Change(0, mask_of(loss.before), mask_of(loss.after))


def reliance(trial: Trial, plan: Plan, seed: int = 0) -> dict[str, Reliance]:
    """For each site that matters: how far success falls on the worst news about it."""
    try:
        overall, given = _exact_news(trial, plan)
    except LimitError:
        overall, given = _sampled_news(trial, plan, seed)
    found = {}
    for site, figures in given.items():
        value = min(figures, key=lambda value: figures[value].value)
        if (drop := overall - figures[value].value) > 1e-9:
            worst = trial.world.prior.family(site).kinds[value]
            found[trial.world.prior.sites[site].name] = Reliance(worst, figures[value], drop)
    return dict(sorted(found.items(), key=lambda pair: (-round(pair[1].drop, 9), pair[0])))


News = tuple[float, dict[int, dict[int, Estimate]]]  # success, and success by site and value


def _exact_news(trial: Trial, plan: Plan) -> News:
    if trial.on_fail is OnFail.REPLAN:
        raise LimitError("an agent that replans would act on the news.")
    world, plan = trial.coarse(plan), plan[: trial.world.max_steps]
    skip, start = trial.on_fail is OnFail.SKIP, world.start
    course = Course(world, plan, start)
    overall = course.chance(skip, CHEAP_WORK)
    return overall, {
        site: {
            branch.values[0]: Estimate.exactly(
                Course(world, plan, world.decide(start, site, branch)).chance(skip, CHEAP_WORK)
            )
            for branch in world.branches(site, start.evidence)
        }
        for site in world.prior.sites_in(start.hidden & course.footprints[0])
    }


def _sampled_news(trial: Trial, plan: Plan, seed: int) -> News:
    """Among many sites some fall by chance, so a fall must be twice its interval's reach."""
    world = trial.coarse(plan)
    count = trial.affordable(RELIANCE_SAMPLES[trial.on_fail])
    samples = Samples(trial.world, count, seed, stream=FRESH)
    won = trial.runs(plan, samples).success
    overall, given = float(won.mean()), dict[int, dict[int, Estimate]]()
    for site in world.prior.sites_in(world.start.hidden & world.detail):
        column = samples.column(site)
        for branch in world.branches(site, world.start.evidence):
            among = won[np.isin(column, branch.values)]
            figure = Estimate.counted(int(among.sum()), max(len(among), 1))
            if len(among) and overall - figure.value > 2 * (figure.high - figure.value):
                given.setdefault(site, {})[branch.values[0]] = figure
    return overall, given
