"""The search itself: rounds of a tempered chain, each from a new start."""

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
from simulator.robust.hedging.tours import Tours
from simulator.robust.hedging.ways import Ways
from simulator.uncertainty.samples import Samples

BETAS = (60.0, 40.0, 26.0, 16.0)
SEARCH_SAMPLES = 8192
SWEEPS, REBUILDS = 50, 3  # for each replica, in one call of `advance`
SHORTENING = 500  # proposals in a row that gain nothing
RARE = 0.01  # below this success, samples show too little to climb by
WORK = 700_000  # the default budget, in steps scored
PROPOSAL_WORK, REBUILD_WORK = 12, 20  # the second is for each part of the recipe


class Search:
    _visited: list[Recipe]  # by the coldest replica in this round
    _reached: float  # its best merit

    def __init__(
        self,
        trial: Trial,
        seed: int,
        seeds: list[tuple[State, Plan]],
        restarts: str,
        deadline: float,
        hints: Sequence[Plan] = (),
    ) -> None:
        self.random, self.limit = Random(seed), trial.world.max_steps or inf
        self.judge = Judge(Samples(trial.world, SEARCH_SAMPLES, seed, stream="search"))
        self.fallback = max((plan for _, plan in seeds), key=self.judge.merit)
        longer = repaired(trial, self.judge.start, self.fallback, deadline)
        self.ways = Ways(trial, deadline)
        self.parts = parts = Parts(self.ways, seeds, [longer, *hints])
        self.longest = 2 * max(map(len, parts.seeds)) + 2 * len(parts.landmarks) + 20
        self.round = 2000 + 8 * len(parts.landmarks) ** 2  # iterations
        count = len(parts.landmarks)
        self.budget = min(WORK // 20 + WORK * count**2 // 100, WORK * (1 if count <= 60 else 2))
        self.budget //= 1 + trial.world.heft // 20  # on a vast map each step is dear
        self.iterations = self._rebuilt = 0
        self.trace: list[tuple[int, float, float]] = []
        self._safest: tuple[int, int, Recipe] = (0, 0, ())  # its hits, minus its length, itself
        best = max(parts.seeds, key=lambda recipe: (self.merit(recipe), -len(recipe)))
        outlines = sorted(parts.outlines, key=self.merit, reverse=True) * len(BETAS)
        self.tours = self._long_enough(outlines[0])
        self.restarts = RESTARTS[restarts](self.tours, self.merit)
        starts = [best, *map(self.tours.filled, outlines[: len(BETAS) - 1])]
        self._begin(sorted(starts, key=self.merit, reverse=True))

    @property
    def work(self) -> int:
        proposing = PROPOSAL_WORK * self.iterations + REBUILD_WORK * self._rebuilt
        return self.judge.work + self.parts.work + proposing

    def merit(self, recipe: Recipe) -> float:
        if len(plan := self.parts.plan(recipe)) <= self.limit:
            self._safest = max(self._safest, (self.judge.hits(plan), -len(plan), recipe))
        return self.judge.merit(plan)

    def advance(self) -> None:
        for _ in range(SWEEPS):
            self.chain.sweep()
            self.iterations += len(self.chain.replicas)
            if self.ways.late:
                break
        self._rebuild()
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

    def shorten(self, deadline: float) -> None:
        """Take steps out of the safest recipe, for as long as that loses no sample."""
        self.ways.deadline = deadline
        misses, allowed = 0, self.work + self.budget // 3
        while misses < SHORTENING and self.work < allowed and not self.ways.late:
            before = self._safest
            other, _ = self.chain.propose(before[-1])
            if len(self.parts.plan(other)) < -before[1]:
                self.merit(other)
            misses = misses + 1 if self._safest is before else 0

    def _rebuild(self) -> None:
        """At the step limit a chain moves slowly, since a part can come in only as another goes."""
        for replica in self.chain.replicas * REBUILDS if self.tours.limit == self.limit else ():
            if self.ways.late:
                return
            self._rebuilt += len(replica.recipe)
            recipe = self.tours.rebuilt(replica.recipe)
            if (merit := self.chain.merit(recipe)) >= replica.merit:
                replica.recipe, replica.merit = recipe, merit

    def _long_enough(self, recipe: Recipe) -> Tours:
        """Tours as long as the step limit, or as it takes for more spares to stop helping."""
        steps, hits = len(self.parts.plan(recipe)), -1
        while True:
            tours = Tours(self.parts, min(steps := 2 * steps + 1, self.limit), self.random)
            before, plan = hits, self.parts.plan(recipe := tours.filled(recipe))
            hits, sated = self.judge.hits(plan), self.ways.late or not tours.spare(recipe)
            if steps >= self.limit or sated or hits == SEARCH_SAMPLES or 0 < hits == before:
                return tours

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
