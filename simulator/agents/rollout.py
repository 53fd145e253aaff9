"""Rollout: after each action, run a base policy many times, and take the best mean.

With enough runs it is never worse than its base policy, which here is FF-Replan.
"""

from functools import lru_cache
from random import Random

from simulator.agents.determiniser import DISCOUNT, Wish
from simulator.agents.greedy import Greedy
from simulator.agents.model import CACHED, Cases, draw, later
from simulator.agents.setting import Setting
from simulator.planning.determinise import original_action
from simulator.planning.task import Action

HORIZON = 100  # steps of one run, after which the relaxed heuristic speaks


class Rollout(Greedy):
    about = "the best mean over runs of FF-Replan"

    def __init__(self, setting: Setting, runs: int = 16) -> None:
        super().__init__(setting)
        self.runs = runs
        self.luck = lru_cache(CACHED)(self._luck)

    def values(self, cases: Cases, left: int | None) -> dict[Action, float]:
        return {
            action: sum(self.run(cases, left, action, run) for run in range(self.runs)) / self.runs
            for action, _ in self.model.choices(cases)
        }

    def base_action(
        self, cases: Cases, left: int | None, wish: Wish | None
    ) -> tuple[Action | None, Wish | None]:
        """The base policy's action and its memory."""
        found = self.base.intend(cases, left, wish)
        if not isinstance(found, Wish):
            return None, None
        return original_action(found.steps[0]), found.rest

    def run(self, cases: Cases, left: int | None, action: Action | None, run: int) -> float:
        """Runs with one number meet the same luck, so that actions are compared fairly."""
        wish, throws = None, 0
        for step in range(1, HORIZON + 1):
            if action is None:
                return 0
            successors = self.model.successors(cases, action)
            if len(successors) == 1:
                cases = successors[0][1]
            else:
                shown = max(
                    cases[0][0].hidden & ~after[0][0].hidden for _, after in successors if after
                )
                throws += not shown
                cases = draw(successors, self.luck(shown.bit_length() or -throws)[run])
            if not cases or (left := later(left)) == 0:
                return 0 if cases else DISCOUNT**step
            action, wish = self.base_action(cases, left, wish)
        return DISCOUNT**HORIZON * self.plans.estimate(cases, left)

    def _luck(self, occasion: int) -> list[float]:
        """One uniform number for each run, spread evenly."""
        random = Random(f"{self.seed} {occasion}")
        return [
            (slot + random.random()) / self.runs
            for slot in random.sample(range(self.runs), self.runs)
        ]
