"""The thesis's method: plan in each sample, run every plan in every sample, and rank them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from random import Random

from simulator.errors import InputError, LimitError
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import Performance, Progress, Runs, Trial, unwatched
from simulator.planning.planner import Result, Status
from simulator.planning.task import Plan, State
from simulator.robust.scores import Weights, scores
from simulator.uncertainty.samples import Samples

MAX_SAMPLES = 100_000
MAX_RUNS = 100_000_000  # plans times samples
EFFICIENCY_ONLY = Weights(0.1, 0.9, 0)  # the thesis's baseline


class Strategy(StrEnum):
    ROBUST = "robust"
    COUNT = "count"  # the most successes
    EFFICIENCY = "efficiency"
    RANDOM = "random"  # the plan of a random sample


@dataclass(frozen=True)
class Candidate:
    number: int  # from 1, in the order found; it stays put when weights change
    plan: Plan
    count: int  # the samples for which the planner made this plan
    own: bool  # the user brought it
    runs: Runs
    performance: Performance
    score: float = 0
    probability: float = 0  # its share of all scores, each counted as often as its plan
    unseen: Estimate | None = None


@dataclass(frozen=True)
class Ranking:
    candidates: Sequence[Candidate]  # best first
    statuses: Sequence[Status]  # the planner's verdict on each sample
    weights: Weights
    ceiling: Estimate | None = None

    def weighted(self, weights: Weights) -> "Ranking":
        """The same runs under other weights."""
        values = scores([each.performance for each in self.candidates], weights)
        masses = [
            v * (each.count + each.own) for v, each in zip(values, self.candidates, strict=True)
        ]
        total = sum(masses)
        scored = [
            replace(each, score=score, probability=mass / total if total else 1 / len(masses))
            for each, score, mass in zip(self.candidates, values, masses, strict=True)
        ]
        scored.sort(key=lambda each: (-each.score, len(each.plan), each.number))
        return replace(self, candidates=scored, weights=weights)

    def with_unseen(self, trial: Trial, seed: int, progress: Progress = unwatched) -> "Ranking":
        """Add each plan's success beyond the samples that it was chosen on."""
        figures = trial.unseen([each.plan for each in self.candidates], seed, progress)
        pairs = zip(self.candidates, figures, strict=True)
        return replace(self, candidates=[replace(each, unseen=figure) for each, figure in pairs])

    def select(self, strategy: str = Strategy.ROBUST, seed: int = 0) -> Candidate | None:
        if strategy not in list(Strategy):
            raise InputError(
                f"the strategy must be one of {', '.join(Strategy)}, not '{strategy}'."
            )
        if not self.candidates or strategy == Strategy.ROBUST:
            return next(iter(self.candidates), None)
        if strategy == Strategy.RANDOM:
            found = sorted(self.candidates, key=lambda each: each.number)
            return Random(seed).choices(found, [each.count + each.own for each in found])[0]
        weights = Weights(1, 0, 0) if strategy == Strategy.COUNT else EFFICIENCY_ONLY
        best = self.weighted(weights).candidates[0]
        return next(each for each in self.candidates if each.number == best.number)


def plan_each(trial: Trial, samples: Samples, progress: Progress = unwatched) -> Iterator[Result]:
    """The planner's answer for each sample. Samples alike in all that matters share one."""
    world = trial.world
    known: dict[State, Result] = {}
    for index in range(samples.count):
        state = samples.state(index)
        if (key := state & world.task.relevant) not in known:
            known[key] = trial.solve(state, world.max_steps)
        progress(index + 1, samples.count)
        yield known[key]


def rank_plans(
    trial: Trial,
    samples: Samples,
    weights: Weights | None = None,
    own: Iterable[Plan] = (),
    progress: Progress = unwatched,
) -> Ranking:
    """The figures on the samples themselves. `with_unseen` and `ceiling` give the rest."""
    if not 1 <= samples.count <= MAX_SAMPLES:
        raise LimitError(f"ranking takes from 1 to {MAX_SAMPLES:,} samples.")
    results = list(plan_each(trial, samples, lambda done, total: progress(done, 2 * total)))
    counts, own = Counter(each.plan for each in results if each.plan is not None), list(own)
    others = [plan for each in results for plan in _alternatives(each)]
    counts.update(plan for plan in dict.fromkeys(others) if plan not in counts)
    plans = list(dict.fromkeys([*counts, *own]))
    if len(plans) * samples.count > MAX_RUNS:
        raise LimitError(
            f"{len(plans):,} plans on {samples.count:,} samples is over {MAX_RUNS:,} runs."
        )
    candidates = []
    for number, plan in enumerate(plans, 1):
        runs = trial.runs(plan, samples)
        candidates.append(
            Candidate(number, plan, counts[plan], plan in own, runs, runs.performance)
        )
        progress(len(plans) + number, 2 * len(plans))
    weights = weights or Weights()
    return Ranking(candidates, [each.status for each in results], weights).weighted(weights)


def _alternatives(result: Result) -> Sequence[Plan]:
    """A planner that samples may offer further valid plans."""
    others = result.details.get("alternatives")
    return [tuple(plan) for plan in others] if isinstance(others, list | tuple) else ()
