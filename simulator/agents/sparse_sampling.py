"""Sparse sampling: expectimax to a fixed depth, over a few sampled outcomes of each action.

Its cost does not depend on the size of the world. Past its depth it is only as wise as the relaxed
heuristic at its leaves.
"""

from functools import lru_cache

from simulator.agents.determiniser import DISCOUNT
from simulator.agents.greedy import Greedy
from simulator.agents.model import CACHED, Cases, Successors, draw, later, random_for
from simulator.agents.setting import Setting
from simulator.planning.task import Action


class Sparse(Greedy):
    about = "the best mean over sampled outcomes"

    def __init__(self, setting: Setting, depth: int = 3, width: int = 8) -> None:
        super().__init__(setting)
        self.depth, self.width = depth, width
        self.value = lru_cache(CACHED)(self._value)

    def values(self, cases: Cases, left: int | None, depth: int = 0) -> dict[Action, float]:
        values = {}
        for action, successors in self.model.choices(cases):
            drawn = self._sample(cases, action, successors)
            worth = sum(self.value(after, later(left), depth + 1) for after in drawn)
            values[action] = DISCOUNT * worth / len(drawn)
        return values

    def _value(self, cases: Cases, left: int | None, depth: int) -> float:
        estimate = self.plans.estimate(cases, left)
        if depth == self.depth or not cases or not estimate:
            return estimate
        return max(self.values(cases, left, depth).values(), default=0)

    def _sample(self, cases: Cases, action: Action, successors: Successors) -> list[Cases]:
        if len(successors) == 1:
            return [successors[0][1]]
        random = random_for(cases, action, self.seed)
        return [draw(successors, random.random()) for _ in range(self.width)]
