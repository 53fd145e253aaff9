"""Which events happened? Enumeration, importance sampling and Metropolis-Hastings."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Reals = NDArray[np.float64]

CHAINS, KEPT, IMPORTANCE_DRAWS = 256, 200, 50_000


class Causes(NamedTuple):
    """Independent events, and clues: families in which only bare sites were seen."""

    chances: Reals  # of each event, above 0
    clears: Flags  # event by clue
    unexplained: Reals  # the log-likelihood of each clue if no event cleared it

    def log_prior(self, fired: Flags, chances: Reals | None = None) -> Reals:
        chances = self.chances if chances is None else chances
        with np.errstate(divide="ignore"):
            return np.asarray(np.where(fired, np.log(chances), np.log1p(-chances)).sum(axis=-1))

    def log_joint(self, fired: Flags) -> Reals:
        cleared = fired.astype(np.float32) @ self.clears.astype(np.float32) > 0
        return np.asarray(self.log_prior(fired) + np.where(cleared, 0, self.unexplained).sum(-1))


class Draws(NamedTuple):
    """Weighted settings of the events, standing for the posterior."""

    fired: Flags
    weights: Reals  # they sum to 1
    effective: float | None = None  # sample size; None when exact
    r_hat: float | None = None
    log_total: float = 0  # the log-probability of the clues, where the method gives it


def enumerate_all(causes: Causes, seed: int) -> Draws:
    count = len(causes.chances)
    fired = np.arange(2**count)[:, None] >> np.arange(count) & 1 == 1
    joint = causes.log_joint(fired)
    return Draws(fired, _normalised(joint), log_total=float(np.logaddexp.reduce(joint)))


def importance_sample(causes: Causes, seed: int) -> Draws:
    """Draw from a proposal refitted to its own weighted draws; weigh by posterior over proposal."""
    random = np.random.default_rng(seed)
    proposal = np.maximum(causes.chances, 0.8)
    for _ in range(4):
        fired = random.random((IMPORTANCE_DRAWS, len(proposal))) < proposal
        ratios = causes.log_joint(fired) - causes.log_prior(fired, proposal)
        weights = _normalised(ratios)
        proposal = np.where(causes.chances == 1, 1, np.clip(weights @ fired, 0.05, 0.95))
    log_total = float(np.logaddexp.reduce(ratios) - np.log(len(ratios)))
    return Draws(fired, weights, float(1 / (weights**2).sum()), log_total=log_total)


def metropolis_hastings(causes: Causes, seed: int) -> Draws:
    """Chains that flip one event or two. Two let one explanation give way to another."""
    random = np.random.default_rng(seed)
    count, chains = len(causes.chances), np.arange(CHAINS)
    fired = random.random((CHAINS, count)) < 0.5
    fired[np.isinf(causes.log_joint(fired))] = True  # everything is explained if all happened
    current, kept = causes.log_joint(fired), []
    for _ in range(KEPT + KEPT // 4):
        for _ in range(max(count // 2, 2)):
            proposed = fired.copy()
            proposed[chains, random.integers(count, size=CHAINS)] ^= True
            proposed[chains, random.integers(count, size=CHAINS)] ^= random.random(CHAINS) < 0.5
            offered = causes.log_joint(proposed)
            accept = -random.exponential(size=CHAINS) < offered - current
            fired = np.where(accept[:, None], proposed, fired)
            current = np.where(accept, offered, current)
        kept.append(fired)
    trace = np.array(kept[-KEPT:])
    draws = CHAINS * KEPT
    return Draws(trace.reshape(draws, count), np.full(draws, 1 / draws), *diagnose(trace))


def diagnose(trace: Flags) -> tuple[float, float]:
    """The worst event's effective sample size and split R-hat. Axes: draw, chain, event."""
    halves = np.concatenate(np.split(trace, 2), axis=1)
    length, chains, _ = halves.shape
    within = halves.var(axis=0, ddof=1).mean(axis=0) + 1e-12
    between = halves.mean(axis=0).var(axis=0, ddof=1) + 1e-12 / length
    pooled = within * (length - 1) / length + between
    effective = chains * min(float((pooled / between).min()), length)
    return effective, float(np.sqrt(pooled / within).max())


def _normalised(log_weights: Reals) -> Reals:
    weights = np.exp(log_weights - log_weights.max())
    return np.asarray(weights / weights.sum())


METHODS: dict[str, Callable[[Causes, int], Draws]] = {
    "exact": enumerate_all,
    "importance": importance_sample,
    "mh": metropolis_hastings,
}
