"""The jobs that a session sends to other processes."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from simulator.execution.agent import OnFail
from simulator.execution.ceiling import ceiling
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import Progress
from simulator.execution.simulation import Episode
from simulator.planning.planner import Status
from simulator.planning.task import Plan, State
from simulator.robust.hedge import Hedged, hedge
from simulator.robust.ranking import Candidate, Ranking, rank_plans
from simulator.robust.stress import Stress, stress
from simulator.session.jobs import Report
from simulator.session.settings import Settings
from simulator.session.story import Beat, Sabotage, route, tell
from simulator.uncertainty.world import World
from simulator.world.scene import MapWorld
from simulator.world.spec import Cell

REPORT_EVERY = 0.02  # seconds
FIRST_SCORES = 0.02
UNSEEN_BATCH = 4


class Ranked(NamedTuple):
    ranking: Ranking
    lack: str  # what is missing, if no sample could be solved
    waiting: int = 0  # the plans that are still to be scored


class Played(NamedTuple):
    episode: Episode
    beats: Sequence[Beat]
    misses: dict[Cell, float]  # the share of samples in which the plan first fails at each cell


def paced(report: Report[float]) -> Progress:
    """Progress as a share, now and then. Each report is also a chance to be cancelled."""
    last = time.monotonic()

    def progress(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > REPORT_EVERY:
            report(done / max(1, total))
            last = time.monotonic()

    return progress


def portable(episode: Episode) -> Episode:
    """The episode without the agent's memories, which cannot cross to another process."""
    steps = [step._replace(decision=step.decision._replace(memory=None)) for step in episode.steps]
    return replace(episode, steps=steps)


def rank_job(
    world: World, settings: Settings, own: Sequence[Plan], report: Report[Ranked | float]
) -> None:
    """Scoring under replan is slow, so its results are sent as they come.

    The user's plans are scored first, and then those that do best with no replanning.
    """
    samples, trial, slow = (
        settings.draw(world),
        settings.trial(world),
        settings.on_fail is OnFail.REPLAN,
    )
    due, pause = time.monotonic() + FIRST_SCORES, 2 * FIRST_SCORES
    quick = replace(trial, on_fail=OnFail.STOP) if slow else trial
    ranking = rank_plans(quick, samples, settings.weights, own, paced(report))
    lack = "" if Status.SOLVED in ranking.statuses else _lack(world, ranking, samples.state(0))
    waiting = sorted(ranking.candidates, key=lambda each: not each.own)
    scored: list[Candidate] = []
    progress = paced(report)
    while slow and waiting:
        progress(len(scored), len(scored) + len(waiting))
        runs = trial.runs(waiting[0].plan, samples)
        scored.append(replace(waiting.pop(0), runs=runs, performance=runs.performance))
        if not waiting or time.monotonic() > due:
            ranking = replace(ranking, candidates=list(scored)).weighted(settings.weights)
            if waiting:
                report(Ranked(ranking, lack, len(waiting)))
            due, pause = time.monotonic() + pause, min(1.0, 1.5 * pause)
    report(Ranked(ranking, lack))


def _lack(world: World, ranking: Ranking, state: State) -> str:
    if any(status is not Status.UNSOLVABLE for status in ranking.statuses):
        return "the planner ran out of budget before it found a plan"
    if not isinstance(world, MapWorld):
        return "no sample's goal can be reached"
    return f"in sample 0, {world.lack(state)}" if world.prior.sites else world.lack(state)


def unseen_job(
    world: World,
    settings: Settings,
    plans: list[Plan],
    report: Report[dict[Plan, Estimate] | float],
) -> None:
    trial = settings.trial(world)
    for first in range(0, len(plans), UNSEEN_BATCH):
        batch = plans[first : first + UNSEEN_BATCH]
        report(dict(zip(batch, trial.unseen(batch, settings.seed, paced(report)), strict=True)))


def bounds_job(world: World, settings: Settings, report: Report[Estimate | Hedged | float]) -> None:
    """The ceiling, and then ever better hedged plans."""
    if figure := ceiling(world, settings.seed, paced(report)):
        report(figure)
    if not world.task.stochastic and not (figure and figure.high == 0):
        report(hedge(world, settings.seed, settings.hedging, watch=report, progress=paced(report)))


def play_job(
    world: World,
    settings: Settings,
    plan: Plan,
    sample: int,
    start: State | None,
    sabotage: Sequence[Sabotage],
    report: Report[Played],
) -> None:
    changes = [world.change(*each) for each in sabotage] if isinstance(world, MapWorld) else []
    episode = settings.trial(world).episode(plan, sample, settings.seed, changes, start=start)
    beats = tell(world, episode, plan, sabotage)
    report(Played(portable(episode), beats, _misses(world, settings, plan)))


def _misses(world: World, settings: Settings, plan: Plan) -> dict[Cell, float]:
    """Under skip a miss is part of the plan, so only those of runs that fail are counted."""
    if not isinstance(world, MapWorld):
        return {}
    samples, cells = settings.draw(world), route(world.agent_cell(world.start.state), plan)
    strict = settings.trial(world, OnFail.STOP).runs(plan, samples)
    failed = ~strict.success
    if settings.on_fail is OnFail.SKIP:
        failed &= ~settings.trial(world).runs(plan, samples).success
    counts = Counter(cells[step] for step in strict.steps[failed].tolist())
    return {cell: count / samples.count for cell, count in counts.most_common()}


def stress_job(
    world: World, settings: Settings, plan: Plan, obstacles: bool, report: Report[Stress | float]
) -> None:
    report(stress(settings.trial(world), plan, obstacles, settings.seed, progress=paced(report)))
