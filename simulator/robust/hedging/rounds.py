"""The search itself: rounds of a tempered chain, each from a new start."""

import time
from collections.abc import Sequence
from math import inf
from random import Random

from simulator.execution.evaluation import Trial
from simulator.planning.task import Plan, State
from simulator.robust.hedging.chain import Chain, Recipe
from simulator.robust.hedging.judge import Judge
from simulator.robust.hedging.parts import Parts
from simulator.robust.hedging.restarts import RESTARTS
from simulator.robust.hedging.seeds import repaired
from simulator.uncertainty.samples import Samples

BETAS = (60.0, 40.0, 26.0, 16.0)
SEARCH_SAMPLES = 8192
SWEEPS = 50  # in one call of `advance`
RARE = 0.01  # below this success, samples show too little to climb by
WORK, PROPOSAL_WORK = 1_000_000, 12  # the default budget and a proposal's share, in steps scored


class Search:
    _visited: list[Recipe]  # by the coldest replica in this round
    _reached: float  # its best merit

    def __init__(
        self, trial: Trial, seed: int, seeds: list[tuple[State, Plan]], restarts: str
    ) -> None:
        self.random = Random(seed)
        self.judge = Judge(Samples(trial.world, SEARCH_SAMPLES, seed, stream="search"))
        self.fallback = max((plan for _, plan in seeds), key=self.judge.merit)
        longer = repaired(trial, self.judge.start, self.fallback)
        self.parts = parts = Parts(trial, seeds, longer)
        self.restarts = RESTARTS[restarts](parts, self.merit)
        self.longest = 2 * max(map(len, parts.seeds)) + 2 * len(parts.landmarks) + 20
        self.round = 2000 + 8 * len(parts.landmarks) ** 2  # iterations
        count = len(parts.landmarks)
        self.budget = min(WORK // 20 + WORK * count**2 // 100, WORK * (1 if count <= 40 else 2))
        self.budget //= 1 + trial.world.heft // 20  # on a vast map each step is dear
        self.iterations = 0
        self.trace: list[tuple[int, float, float]] = []
        best = max(parts.seeds, key=lambda recipe: (self.merit(recipe), -len(recipe)))
        outlines = sorted(parts.outlines, key=self.merit, reverse=True) * len(BETAS)
        self._begin([outlines[0], best, *outlines[1:]])

    @property
    def work(self) -> int:
        return self.judge.work + self.parts.work + PROPOSAL_WORK * self.iterations

    def merit(self, recipe: Recipe) -> float:
        return self.judge.merit(self.parts.plan(recipe))

    def advance(self, deadline: float = inf) -> None:
        for _ in range(SWEEPS):
            self.chain.sweep()
            self.iterations += len(self.chain.replicas)
            if time.monotonic() > deadline:
                break
        coldest = self.chain.replicas[0]
        self._visited.append(coldest.recipe)
        self._reached = max(self._reached, coldest.merit)
        current = self.judge.share(self.parts.plan(coldest.recipe))
        self.trace.append((self.iterations, current, self.judge.most / SEARCH_SAMPLES))
        if self._rare:
            self._begin([coldest.recipe] * len(BETAS))
        elif len(self._visited) * SWEEPS * len(BETAS) >= self.round:
            self.restarts.learn(self._visited, self._reached)
            self._begin([self.restarts.start(self.chain) for _ in BETAS])

    def _begin(self, recipes: Sequence[Recipe]) -> None:
        """While success is rare, one replica climbs by exact figures."""
        self._rare = self.judge.most < RARE * SEARCH_SAMPLES
        starts = list(zip(BETAS[:1] if self._rare else BETAS, recipes, strict=False))
        merit = self._rare_merit if self._rare else self.merit
        self.chain = Chain(merit, self.parts, starts, self.longest, self.random)
        self._visited = []
        self._reached = -inf

    def _rare_merit(self, recipe: Recipe) -> float:
        return self.judge.rare_merit(self.parts.plan(recipe))
