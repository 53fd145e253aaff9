"""Where the next round of the search starts: at random, or by STAGE (Boyan and Moore)."""

from collections.abc import Callable, Sequence

import numpy as np

from simulator.robust.hedging.chain import Chain, Recipe
from simulator.robust.hedging.tours import Tours

CLIMB = 150  # proposals tried on the prediction


class RandomRestarts:
    """A seed plan, changed a little and filled with spares."""

    def __init__(self, tours: Tours, merit: Callable[[Recipe], float]) -> None:
        self.tours, self.parts, self.merit = tours, tours.parts, merit

    def learn(self, visited: Sequence[Recipe], outcome: float) -> None:
        """A round passed through these recipes, and at best reached this merit."""

    def start(self, chain: Chain) -> Recipe:
        recipe, _ = chain.propose(chain.random.choice(self.parts.outlines))
        return self.tours.filled(recipe)


class Stage(RandomRestarts):
    """Regress each round's outcome on features of where it was, and climb that prediction."""

    def __init__(self, tours: Tours, merit: Callable[[Recipe], float]) -> None:
        super().__init__(tours, merit)
        self.rows: list[list[float]] = []
        self.outcomes: list[float] = []

    def learn(self, visited: Sequence[Recipe], outcome: float) -> None:
        self.rows += map(self._features, visited)
        self.outcomes += [outcome] * len(visited)

    def start(self, chain: Chain) -> Recipe:
        if max(self.outcomes) - min(self.outcomes) < 1e-9:  # nothing to tell rounds apart by
            return super().start(chain)
        rows = np.array(self.rows)
        low, high = rows.min(axis=0), rows.max(axis=0)
        weights = np.linalg.solve(rows.T @ rows + 0.1 * np.eye(len(low)), rows.T @ self._centred())

        def promise(recipe: Recipe) -> float:
            return round(float(np.clip(self._features(recipe), low, high) @ weights), 9)

        recipe = last = chain.replicas[0].recipe
        best = promise(recipe)
        for _ in range(CLIMB):
            other, _ = chain.propose(recipe)
            if len(other) <= chain.longest and (value := promise(other)) > best:
                recipe, best = other, value
        return super().start(chain) if recipe == last else recipe

    def _centred(self) -> list[float]:
        mean = sum(self.outcomes) / len(self.outcomes)
        return [outcome - mean for outcome in self.outcomes]

    def _features(self, recipe: Recipe) -> list[float]:
        visits = set(recipe)
        marks = [float(number in visits) for number in self.parts.landmarks]
        return [1, len(self.parts.plan(recipe)) / 10, self.merit(recipe) / 3, *marks]


RESTARTS = {"random": RandomRestarts, "stage": Stage}
