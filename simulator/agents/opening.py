"""Solving a world exactly, before the first look."""

from functools import lru_cache
from typing import NamedTuple

from simulator.agents.model import Model, Policy, Work
from simulator.errors import LimitError
from simulator.execution.evaluation import Progress
from simulator.uncertainty.inference import require_exact_odds


class Opening(NamedTuple):
    """One policy for everything that the first look may show."""

    policy: Policy
    success: float
    cost: int  # in work


class Openings:
    """Remembers how solving a world went, since several agents and the race all ask."""

    def __init__(self, model: Model) -> None:
        self.model, self.too_little = model, -1
        self.found: Opening | None = None

    def within(self, most: int, progress: Progress) -> Opening | None:
        if self.found is None and most > self.too_little:
            try:
                self.found = self._solve(Work(most, progress))
            except LimitError:
                self.too_little = most
        return self.found if self.found and self.found.cost <= most else None

    def _solve(self, work: Work) -> Opening:
        require_exact_odds(self.model.world.prior)
        looks = self.model.first_looks()
        work.spend(50 * len(looks))
        beliefs = [belief for _, belief, _ in looks]
        policy = self.model.solve(beliefs, work)
        success = 0.0
        for chance, belief, done in looks:
            options = () if done or belief.left == 0 else policy.options(belief, False)
            success += chance * (options[0].success if options else done)
        return Opening(policy, round(success, 7), work.spent)


openings = lru_cache(maxsize=4)(Openings)
