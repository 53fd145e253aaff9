"""One number for a plan's robustness, from its success, its steps and its replans."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite

from simulator.errors import InputError
from simulator.execution.evaluation import Performance


@dataclass(frozen=True)
class Weights:
    success: float = 0.9
    efficiency: float = 0.05
    replans: float = 0.05

    def __post_init__(self) -> None:
        weights = (self.success, self.efficiency, self.replans)
        if not all(isfinite(weight) and weight >= 0 for weight in weights):
            raise InputError("weights must be numbers, 0 or more.")


def scores(performances: Sequence[Performance], weights: Weights) -> list[float]:
    """From 0 to 1. Only runs that succeed earn anything, so failing early is never efficient."""
    total = weights.success + weights.efficiency + weights.replans
    fewest = min((each.steps for each in performances if each.success), default=0)
    return [
        (
            weights.success * success
            + weights.efficiency * (fewest / steps if steps else 1)
            + weights.replans / (1 + replans)
        )
        / total
        if success and total
        else 0.0
        for success, steps, replans in performances
    ]
