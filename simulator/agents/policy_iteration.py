"""Approximate policy iteration: fit a policy to rollout's choices, roll that out, and repeat.

The policy is linear in the mean features of an action's outcomes. Once trained it needs no runs.
"""

import numpy as np

from simulator.agents.determiniser import DISCOUNT, Wish
from simulator.agents.features import RELAXED, Features, Vector
from simulator.agents.model import Cases, later
from simulator.agents.practice import Experience, Learner
from simulator.agents.rollout import Rollout
from simulator.agents.setting import Setting
from simulator.planning.task import Action

LESSONS = 12  # beliefs at which rollout is asked, in each iteration
TRIALS = 300  # weight vectors tried in one fit


class TrainedRollout(Learner):
    about = "the choice of a policy fitted to rollouts"

    def __init__(self, setting: Setting, iterations: int = 4, episodes: int = 25) -> None:
        super().__init__(setting)
        self.features, self.weights = Features(self.plans), RELAXED.copy()
        self.met: dict[tuple[Cases, int | None], int] = {}
        self.lessons: list[tuple[Vector, Vector]] = []  # each action's features, and its regret
        self.chosen: dict[tuple[Cases, int | None], Action | None] = {}
        teacher = Teacher(setting, self)
        for iteration in range(iterations + 1):
            self.progress = lambda done, total, before=iteration: setting.progress(  # type: ignore[misc]
                before * total + done, (iterations + 1) * total
            )
            self.practise(episodes, exploration=0)
            if iteration < iterations:
                self._ask(teacher)
                self._fit()

    def values(self, cases: Cases, left: int | None) -> dict[Action, float]:
        return {
            action: float(row @ self.weights) for action, row in self._rows(cases, left).items()
        }

    def learn(self, step: Experience) -> None:
        self.met[step.before] = self.met.get(step.before, 0) + 1

    def choice(self, cases: Cases, left: int | None) -> Action | None:
        if (cases, left) not in self.chosen:
            values = self.values(cases, left) if self.plans.estimate(cases, left) else {}
            self.chosen[cases, left] = max(values, key=values.__getitem__, default=None)
        return self.chosen[cases, left]

    def _rows(self, cases: Cases, left: int | None) -> dict[Action, Vector]:
        return {
            action: DISCOUNT
            * np.sum([c * self.features.of(after, later(left)) for c, after in successors], 0)
            for action, successors in self.model.choices(cases)
        }

    def _ask(self, teacher: Rollout) -> None:
        """Roll out at the beliefs that the present policy meets most."""
        for cases, left in sorted(self.met, key=lambda belief: -self.met[belief])[:LESSONS]:
            values = np.array(list(teacher.values(cases, left).values()))
            rows = np.array(list(self._rows(cases, left).values()))
            self.lessons.append((rows, values.max() - values))
        self.met.clear()

    def _fit(self) -> None:
        """Cost-sensitive classification: the weights whose choices give up the least value."""
        random = np.random.default_rng(self.random.getrandbits(32))
        trials = np.vstack([self.weights, random.dirichlet(np.full(len(RELAXED), 0.5), TRIALS)])
        trials[1:, 1:] /= trials[1:, 1:].sum(axis=1, keepdims=True)
        trials[:, 0] = 1
        regrets = np.zeros(len(trials))
        for rows, regret in self.lessons:
            regrets += regret[(trials @ rows.T).argmax(axis=1)]
        self.weights = trials[regrets.argmin()]
        self.chosen.clear()


class Teacher(Rollout):
    """Rollout, with the pupil's present policy as its base."""

    def __init__(self, setting: Setting, pupil: TrainedRollout) -> None:
        super().__init__(setting)
        self.pupil = pupil

    def base_action(
        self, cases: Cases, left: int | None, wish: Wish | None
    ) -> tuple[Action | None, Wish | None]:
        return self.pupil.choice(cases, left), None
