"""A probability, with how well it is known."""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from simulator.errors import LimitError

Z95 = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    exact: bool
    samples: int = 0

    @classmethod
    def exactly(cls, value: float) -> "Estimate":
        value = min(max(round(float(value), 12), 0.0), 1.0)
        return cls(value, value, value, True)

    @classmethod
    def counted(cls, hits: int, samples: int, undecided: int = 0) -> "Estimate":
        """A share with Wilson's 95% interval. Undecided samples may fall either way."""
        low, high = _wilson(hits, samples)[0], _wilson(hits + undecided, samples)[1]
        return cls((hits + undecided / 2) / samples, low, high, False, samples)

    def at_least(self, floor: float) -> "Estimate":
        """The same figure, given that the truth is known to be no lower than `floor`."""
        value, low, high = (max(each, floor) for each in (self.value, self.low, self.high))
        return self if self.exact else self._replace(value=value, low=low, high=high)

    def __str__(self) -> str:
        if self.exact:
            return f"{self.value:.1%} (exact)"
        low, high = min(self.low, 0.999), max(self.high, 0.001)  # or rounding would claim certainty
        return f"{self.value:.1%} ({low:.1%} to {high:.1%})"


def too_many_ways(work: int) -> LimitError:
    return LimitError(
        f"the run can unfold in too many ways to score exactly: over {work:,} situations. "
        "It can still be scored on samples."
    )


def _wilson(hits: int, samples: int) -> tuple[float, float]:
    centre = hits + Z95**2 / 2
    spread = Z95 * sqrt(hits * (samples - hits) / samples + Z95**2 / 4)
    low, high = ((centre + side * spread) / (samples + Z95**2) for side in (-1, 1))
    return (low if hits else 0.0), (high if hits < samples else 1.0)
