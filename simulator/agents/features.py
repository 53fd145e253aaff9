"""A few numbers that describe a belief in any world, for agents that learn weights."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from simulator.agents.determiniser import DISCOUNT, Determiniser, Wish
from simulator.agents.model import CACHED, Cases

Vector = NDArray[np.float64]

NAMES = ("goal", "hope", "hope by its odds", "likely plan", "sure plan", "steps to spare")
RELAXED = np.array([1.0, 1, 0, 0, 0, 0])  # the weights that give the relaxed heuristic


class Features:
    """All are 0 at a dead end, and only the first is 1 at the goal."""

    def __init__(self, plans: Determiniser) -> None:
        self.plans = plans
        self.of = lru_cache(CACHED)(self._of)

    def _of(self, cases: Cases, left: int | None) -> Vector:
        plans, features = self.plans, np.zeros(len(NAMES))
        features[0] = not cases
        if cases and (hope := plans.estimate(cases, left)):
            wish, likely = plans.find(cases, left, False), plans.find(cases, left, True)
            odds = self._odds(cases, wish) if isinstance(wish, Wish) else 0
            sure = odds == 1 or (
                not plans.world.task.stochastic
                and plans.solve(plans.world.task, cases[0][0].state, left).plan is not None
            )
            likely_worth = DISCOUNT ** len(likely.steps) if isinstance(likely, Wish) else 0
            spare = 0 if left is None else 1 - 0.8 ** (left - plans.distance(cases, left))
            features[1:] = hope, hope * odds, likely_worth, hope * sure, spare
        return features

    def _odds(self, cases: Cases, wish: Wish) -> float:
        """The chance that a plan meets no surprise."""
        plans, odds = self.plans, 1.0
        task, case = plans.task(False), cases[0][0]
        state, wanted = plans.state(case, False), 0
        for step, action in zip(wish.steps, wish.actions, strict=True):
            real, operator = plans.world.task.operator(state, action), task.operator(state, step)
            if real is None or operator is None:
                return 0
            after = operator.outcomes[0].apply(state)
            odds *= sum(each.chance for each in real.outcomes if each.apply(state) & after == after)
            state, wanted = after, wanted | operator.precondition.needs & case.hidden
        for site in plans.world.prior.sites_in(wanted):
            needs = wanted & plans.world.prior.sites[site].mask
            branches = plans.world.branches(site, case.evidence)
            odds *= sum(each.chance for each in branches if each.facts & needs == needs)
        return odds
