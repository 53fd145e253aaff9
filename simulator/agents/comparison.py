"""A race: agents on the same samples, beside the optimum and the ceiling."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from math import sqrt
from typing import Any, NamedTuple

from numpy.typing import NDArray

from simulator.agents.fixed import THESIS_SAMPLES
from simulator.agents.runner import Runner
from simulator.agents.table import AGENTS, check_name, make_agent
from simulator.errors import InputError, LimitError
from simulator.execution.ceiling import ceiling
from simulator.execution.estimate import Z95, Estimate
from simulator.execution.evaluation import Progress, Runs, unwatched
from simulator.planning.planner import Planner
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import EVERYTHING, World

EPISODES, MAX_EPISODES = 200, 100_000
EXACT_SITUATIONS = 3_000  # that scoring exactly may visit, unless sampling met nearly all
QUICK_SITUATIONS = 40_000  # the same for an agent that only looks its decisions up
TICKS = 1000  # of progress, for each agent

Stage = Callable[[str], AbstractContextManager[Progress]]  # by its title


class Mean(NamedTuple):
    """A mean with its 95% interval, which is a point if it is exact."""

    value: float
    low: float
    high: float

    @classmethod
    def exactly(cls, value: float) -> "Mean":
        return cls(value, value, value)

    @classmethod
    def of(cls, values: NDArray[Any]) -> "Mean":
        mean = float(values.mean()) if len(values) else 0.0
        spread = Z95 * float(values.std(ddof=1)) / sqrt(len(values)) if len(values) > 1 else 0
        return cls(mean, mean - spread, mean + spread)


@dataclass(frozen=True)
class Entrant:
    name: str
    success: Estimate
    steps: Mean  # over the runs that succeed
    replans: Mean
    seconds: (
        float  # of thinking, for each step of the episodes; work shared by episodes counts once
    )
    preparation: float  # seconds of planning or training before the first episode
    runs: Runs  # on the shared samples
    curve: Sequence[float] = ()  # a learner's success in each practice episode
    difference: Mean | None = None  # its success less the first agent's


@dataclass(frozen=True)
class Comparison:
    entrants: Sequence[Entrant]
    refusals: dict[str, str]  # why an agent could not take part
    optimum: Estimate | None  # None past the size that can be solved
    ceiling: Estimate | None  # None under random effects
    episodes: int
    first: int  # the number of the first sample


def compare(
    world: World,
    names: Sequence[str],
    *,
    episodes: int | None = None,
    seed: int = 0,
    planner: Planner | None = None,
    on_fail: str = "replan",
    progress: Progress = unwatched,
    stage: Stage = lambda title: nullcontext(unwatched),
) -> Comparison:
    """Each agent runs in the same `episodes` samples, and is then scored exactly if that is cheap.

    The samples start after those on which `thesis` chooses its plan, if it takes part.
    `progress` is of the whole, and only rough: what a stage costs is not known before it runs.
    Each stage reports its own to `stage`, in step with its work.
    """
    from simulator.agents.optimal import optimum

    names, episodes = list(dict.fromkeys(names)), EPISODES if episodes is None else episodes
    if not names:
        raise InputError("name at least one agent.")
    if not 1 <= episodes <= MAX_EPISODES:
        raise LimitError(f"a comparison takes from 1 to {MAX_EPISODES:,} episodes.")
    for name in names:
        check_name(name)
    samples = Samples(world, episodes, seed, first=THESIS_SAMPLES * ("thesis" in names))

    @contextmanager
    def part(title: str, place: float, share: float) -> Iterator[Progress]:
        def report(done: int, total: int) -> None:
            progress(int(TICKS * (place + share * done / max(total, 1))), TICKS * (len(names) + 1))
            own(done, total)

        with stage(title) as own:
            yield report

    entrants, refusals = [], {}
    for place, name in enumerate(names):
        try:
            started = time.thread_time()
            with part(f"Preparing {name}", place, 0.2) as report:
                agent = make_agent(
                    name,
                    world,
                    seed=seed,
                    planner=planner,
                    on_fail=on_fail,
                    progress=report,
                    explain=False,
                )
            preparation = time.thread_time() - started
            runner = Runner(agent, agent.world if name in AGENTS else world)  # type: ignore[attr-defined]
            with part(f"Running {name}", place + 0.2, 0.6) as report:
                runs = runner.sampled(samples, report)
            entrant = _sampled(name, runner, preparation, runs)
            with part(f"Trying to score {name} exactly", place + 0.8, 0.2) as report:
                entrants.append(_sharpened(entrant, runner, report))
        except LimitError as error:
            refusals[name] = str(error)
    if not entrants:
        raise LimitError(refusals[names[0]])
    entrants[1:] = [replace(each, difference=_lead(each, entrants[0])) for each in entrants[1:]]
    with part("Trying for the optimum", len(names), 0.5) as report:
        best, most = optimum(world, report), None
    with part("Finding the ceiling", len(names) + 0.5, 0.5) as report, suppress(LimitError):
        most = ceiling(world, seed, report)
    proven = [each.success.value for each in entrants if each.success.exact]
    most = most and most.at_least(max([*proven, best.value if best else 0]))
    if best is None and world.view(world.certain) == EVERYTHING:
        best = most  # such an agent sees as much as the ceiling's
    return Comparison(entrants, refusals, best, most, episodes, samples.first)


def _sampled(name: str, runner: Runner, preparation: float, runs: Runs) -> Entrant:
    steps, replans = (Mean.of(each[runs.success]) for each in (runs.steps, runs.replans))
    seconds = runner.seconds / max(len(runner.decisions), 1)
    curve = getattr(runner.agent, "curve", ()) if name in AGENTS else ()
    return Entrant(name, runs.rate, steps, replans, seconds, preparation, runs, curve)


def _sharpened(entrant: Entrant, runner: Runner, progress: Progress) -> Entrant:
    """With those exact figures that are affordable."""
    proven = getattr(runner.agent, "proven", None)
    exact = runner.exactly(QUICK_SITUATIONS if proven else EXACT_SITUATIONS, progress)
    if exact is None:
        return replace(entrant, success=proven or entrant.success)
    steps, replans = Mean.exactly(exact.steps), Mean.exactly(exact.replans)
    return replace(entrant, success=Estimate.exactly(exact.success), steps=steps, replans=replans)


def _lead(entrant: Entrant, other: Entrant) -> Mean:
    """The paired difference in success, with Agresti and Min's interval."""
    if entrant.success.exact and other.success.exact:
        return Mean.exactly(entrant.success.value - other.success.value)
    mine, theirs = entrant.runs.success, other.runs.success
    wins, losses, count = int((mine & ~theirs).sum()), int((theirs & ~mine).sum()), len(mine) + 2
    centre = (wins - losses) / count
    spread = Z95 * sqrt(wins + losses + 1 - (wins - losses) ** 2 / count) / count
    return Mean((wins - losses) / len(mine), max(centre - spread, -1), min(centre + spread, 1))
