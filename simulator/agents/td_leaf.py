"""TD-Leaf(λ): temporal-difference learning on the leaves of successive short searches.

A value is linear in a few features. Under chance, a search's principal variation ends in several
leaves, so its gradient is their mean features.
"""

import numpy as np

from simulator.agents.determiniser import DISCOUNT
from simulator.agents.features import RELAXED, Features, Vector
from simulator.agents.model import Cases, later
from simulator.agents.practice import Experience, Learner
from simulator.agents.setting import Setting
from simulator.planning.task import Action


class TDLeaf(Learner):
    about = "the best short search with learned values"

    def __init__(
        self,
        setting: Setting,
        episodes: int = 100,
        depth: int = 2,
        decay: float = 0.8,
        rate: float = 0.3,
    ) -> None:
        super().__init__(setting)
        self.depth, self.decay, self.rate = depth, decay, rate
        self.features, self.weights = Features(self.plans), RELAXED.copy()
        self.practise(episodes, exploration=0.05)

    def values(self, cases: Cases, left: int | None) -> dict[Action, float]:
        leaves = self._leaves(cases, left, self.depth)
        return {action: float(leaf @ self.weights) for action, leaf in leaves.items()}

    def learn(self, step: Experience) -> None:
        """It learns only once an episode is over."""

    def review(self, episode: list[Experience]) -> None:
        if not episode:
            return
        leaves = [self._principal(*step.before, self.depth) for step in episode]
        following, error = float(not episode[-1].after.cases), 0.0
        change = np.zeros_like(self.weights)
        for leaf in reversed(leaves):
            value = float(leaf @ self.weights)
            error = DISCOUNT * (following + self.decay * error) - value
            change, following = change + error * leaf, value
        rate = self.rate / (1 + len(self.curve) / 50)
        self.weights[1:] = np.maximum(self.weights + rate * change / len(episode), 0)[1:]

    def _leaves(self, cases: Cases, left: int | None, depth: int) -> dict[Action, Vector]:
        return {
            action: DISCOUNT
            * np.sum(
                [c * self._principal(after, later(left), depth - 1) for c, after in successors], 0
            )
            for action, successors in self.model.choices(cases)
        }

    def _principal(self, cases: Cases, left: int | None, depth: int) -> Vector:
        own: Vector = self.features.of(cases, left)
        if not depth or not own[1]:
            return own
        leaves = self._leaves(cases, left, depth).values()
        return max(leaves, key=lambda leaf: float(leaf @ self.weights), default=0 * own)
