"""Search for the best fixed plan: one with spares, which skips its misses."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import inf
from typing import NamedTuple

from simulator.errors import InputError, LimitError
from simulator.execution.agent import OnFail
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import CHEAP_WORK, Progress, Trial, unwatched
from simulator.planners.builtin import Builtin
from simulator.planning.planner import Budget, Planner
from simulator.planning.task import Plan, State
from simulator.robust.hedging.restarts import RESTARTS
from simulator.robust.hedging.rounds import Search
from simulator.robust.hedging.seeds import seed_plans
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import World

FINALISTS, FRONT_POINTS, CHECK_SAMPLES = 30, 24, 50_000
# The shares of a time limit by which each stage ends. The rest is for the final figures.
SEEDING, UNHURRIED, SEARCHING, SHORTENING = 0.25, 0.35, 0.8, 0.88


class FrontPoint(NamedTuple):
    length: int
    success: Estimate
    plan: Plan


@dataclass(frozen=True)
class Hedged:
    plan: Plan | None  # None if no plan was found for any sample
    success: Estimate  # exact, or from samples that the search never saw
    front: Sequence[FrontPoint] = ()  # shortest first
    trace: Sequence[tuple[int, float, float]] = ()  # (iteration, current, best), in sample
    iterations: int = 0


def hedge(
    world: World,
    seed: int = 0,
    iterations: int | None = None,
    seconds: float | None = None,
    planner: Planner | None = None,
    watch: Callable[[Hedged], None] | None = None,
    progress: Progress = unwatched,
    restarts: str = "random",
    timeout: float | None = None,
) -> Hedged:
    """Search for so many iterations or seconds, or by default for a fixed amount of work.

    `watch` is shown each gain. `timeout` bounds each call to the planner.
    """
    if restarts not in RESTARTS or min(iterations or 0, seconds or 0) < 0:
        raise InputError(f"restarts must be {' or '.join(RESTARTS)}, and limits 0 or more.")
    started = time.monotonic()
    trial = Trial(world, OnFail.SKIP, planner or Builtin(), Budget(seconds=timeout))
    figure = cache(lambda plan: trial.unseen([plan], seed)[0])

    def by(share: float) -> float:
        return inf if seconds is None else started + share * seconds

    if not (seeds := seed_plans(trial, seed, by(SEEDING))):
        return Hedged(None, Estimate.exactly(0))
    shortest = min((plan for _, plan in seeds), key=len)
    if figure(shortest).low == 1 or not world.task.actions:
        return Hedged(shortest, figure(shortest), _front([shortest], figure))
    hints = _unhurried(trial, seed, seeds, iterations, by, progress)
    search, shown = Search(trial, seed, seeds, restarts, by(SEARCHING), hints), 0

    def result(finalists: int) -> Hedged:
        plan = _safest(trial, search.judge.finalists(finalists) or [search.fallback], seed)
        shorter = [each for each in search.judge.front() if len(each) < len(plan)][::-1]
        front = _front([*shorter[:: len(shorter) // FRONT_POINTS + 1], plan], figure)
        return Hedged(plan, figure(plan), front, tuple(search.trace), search.iterations)

    while True:
        shares = [] if iterations is None else [(search.iterations + 1) / (iterations + 1)]
        if seconds is not None:
            shares.append((time.monotonic() - started) / (SEARCHING * seconds + 1e-9))
        spent = min(max(shares, default=search.work / search.budget), 1)
        progress(int(1000 * spent), 1000)
        if spent == 1:
            search.shorten(by(SHORTENING))
            return result(FINALISTS)
        search.advance()
        if watch and search.judge.most > shown:
            shown = search.judge.most
            watch(result(1))


def _unhurried(
    trial: Trial,
    seed: int,
    seeds: list[tuple[State, Plan]],
    iterations: int | None,
    by: Callable[[float], float],
    progress: Progress,
) -> list[Plan]:
    """Plans from a short search with no step limit.

    One that gets round blocked ways is long when first found, and only then shrinks to fit.
    """
    world = trial.world
    if world.max_steps is None or not world.may_be_blocked:
        return []
    free = replace(trial, world=replace(world, max_steps=None))
    search = Search(free, seed, seeds, "random", by(SEEDING))
    most = inf if iterations is None else iterations // 4
    while search.work < search.budget / 3 and search.iterations < most and not search.ways.late:
        progress(0, 1000)
        search.advance()
    search.shorten(by(UNHURRIED))
    return [plan for plan in search.judge.front() if len(plan) < 1.5 * world.max_steps][:FINALISTS]


def _safest(trial: Trial, plans: list[Plan], seed: int) -> Plan:
    """The safest and then the shortest: exactly, or on samples kept for this choice alone."""
    if len(plans) == 1:
        return plans[0]
    try:
        figures = [trial.exactly(plan, CHEAP_WORK) for plan in plans]
    except LimitError:
        figures = trial.sampled(plans, Samples(trial.world, CHECK_SAMPLES, seed, stream="check"))
    best = max(figures, key=lambda figure: figure.value)
    least = best.value * (1 - 1e-9) - (best.high - best.low) / 8  # half a standard error
    pairs = zip(figures, plans, strict=True)
    return min((plan for figure, plan in pairs if figure.value >= least), key=len)


def _front(plans: list[Plan], figure: Callable[[Plan], Estimate]) -> list[FrontPoint]:
    """Of plans that grow longer up to the chosen one, those that also grow safer."""
    front: list[FrontPoint] = []
    for plan in plans:
        floor = front[-1].success.value if front else 0
        if plan is plans[-1] or floor < figure(plan).value < figure(plans[-1]).value:
            front.append(FrontPoint(len(plan), figure(plan), plan))
    return front
