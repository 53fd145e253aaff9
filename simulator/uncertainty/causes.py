"""Which events happened? Enumeration, importance sampling and Metropolis-Hastings."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Reals = NDArray[np.float64]

CHAINS, KEPT, IMPORTANCE_DRAWS = 256, 200, 50_000
MAX_EXACT_EVENTS = 16  # in one cluster of overlapping events


class Causes(NamedTuple):
    """Independent events, and clues: families in which only bare sites were seen."""

    chances: Reals  # of each event, above 0
    clears: Flags  # event by clue
    unexplained: Reals  # the log-likelihood of each clue if no event cleared it

    def log_prior(self, fired: Flags, chances: Reals | None = None) -> Reals:
        chances = self.chances if chances is None else chances
        with np.errstate(divide="ignore"):
            return np.asarray(np.where(fired, np.log(chances), np.log1p(-chances)).sum(axis=-1))

    def log_likelihood(self, fired: Flags) -> Reals:
        cleared = fired.astype(np.float32) @ self.clears.astype(np.float32) > 0
        return np.asarray(np.where(cleared, 0, self.unexplained).sum(-1))

    def log_joint(self, fired: Flags) -> Reals:
        return self.log_prior(fired) + self.log_likelihood(fired)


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


class Aftermaths(NamedTuple):
    """Each set of families that events can clear. There are often far fewer than settings."""

    fired: Flags  # the fullest setting that clears just that set
    log_chances: Reals  # of all the settings that do

    def given(self, causes: Causes) -> Draws:
        """A posterior that is exact about families, and says nothing true of single events."""
        joint = self.log_chances + causes.log_likelihood(self.fired)
        return Draws(self.fired, _normalised(joint))


@lru_cache(maxsize=256)
def aftermaths(events: tuple[tuple[float, int], ...]) -> Aftermaths | None:
    """An event is its chance and a mask of the families that it clears. None if too many."""
    chances = {0: 1.0}
    for chance, families in events:
        before, chances = chances, {each: mass * (1 - chance) for each, mass in chances.items()}
        for cleared, mass in before.items():
            chances[cleared | families] = chances.get(cleared | families, 0) + mass * chance
        if len(chances) > 2**MAX_EXACT_EVENTS:
            return None
    sets = np.array(list(chances), np.int64 if max(chances) < 2**63 else object)
    fired = np.stack([sets & families == families for _, families in events], axis=1)
    with np.errstate(divide="ignore"):
        return Aftermaths(fired, np.log(list(chances.values())))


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
