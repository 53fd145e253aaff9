"""The posterior over sites.

Once it is known which events happened, every family has a closed form, displaced blocks included.
So inference is about events alone, and only those that some sighting leaves in doubt.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log, prod

import numpy as np

from simulator.errors import LimitError
from simulator.planning.task import mask_of
from simulator.uncertainty.causes import (
    MAX_EXACT_EVENTS,
    METHODS,
    Aftermaths,
    Causes,
    Draws,
    aftermaths,
)
from simulator.uncertainty.prior import BARE, Evidence, Prior

SAMPLING_WORK = 100_000  # for one posterior, in units of about two microseconds


@dataclass(frozen=True, eq=False)
class Posterior:
    prior: Prior
    evidence: Evidence
    method: str | None = None  # None is exact where it can be, and "mh" elsewhere
    seed: int = 0

    @cached_property
    def seen(self) -> Sequence[list[int]]:
        """The values seen in each family."""
        seen: list[list[int]] = [[] for _ in self.prior.families]
        for family, value in self.evidence:
            seen[family].append(value)
        return seen

    @cached_property
    def chances(self) -> Sequence[float]:
        """Each event's prior chance, or 0 where something still stands that it would clear."""
        families = self.prior.families
        spared = {e for f, value in self.evidence if value != BARE for e in families[f].events}
        return [0 if e in spared else event.chance for e, event in enumerate(self.prior.events)]

    @cached_property
    def possible(self) -> bool:
        pairs = zip(self.prior.events, self.chances, strict=True)
        return not any(event.chance == 1 and now == 0 for event, now in pairs) and all(
            likelihood > -np.inf or events for events, likelihood in self._clues
        )

    @cached_property
    def clusters(self) -> Sequence[tuple[Sequence[int], Draws]]:
        """Groups of events that are independent of each other, each with its posterior."""
        everything = [[e for e, chance in enumerate(self.chances) if chance > 0]]
        sampled = self.method not in (None, "exact")
        groups = _joined(everything if sampled else [events for events, _ in self._clues])
        return [(members, self._infer(members)) for members in groups]

    @cached_property
    def odds(self) -> Sequence[tuple[float, ...]]:
        """For each family, the chance of each value at a site not yet seen."""
        odds = []
        for family, seen in zip(self.prior.families, self.seen, strict=True):
            spared = self.chance_of_none(family.events)
            bare, *others = (spared * chance for chance in family.next_odds(seen))
            odds.append((bare + (1 - spared), *others))
        return odds

    @cached_property
    def log_probability(self) -> float:
        """Of the evidence: that the linked sites seen hold just those values."""
        if not self.possible:
            return -np.inf
        pairs = zip(self.prior.events, self.chances, strict=True)
        total = sum(log(1 - event.chance) for event, now in pairs if now == 0)
        total += sum(likelihood for events, likelihood in self._clues if not events)
        for members, _ in self.clusters:
            method = "exact" if len(members) <= MAX_EXACT_EVENTS else "importance"
            total += METHODS[method](self._causes(members), self.seed).log_total
        return total

    def chance_of_none(self, events: Sequence[int]) -> float:
        """The chance that none of these events happened."""
        chance, free = 1.0, set(events)
        for members, draws in self.clusters if events else ():
            if columns := [place for place, event in enumerate(members) if event in free]:
                fired = draws.fired[:, columns].any(axis=1)
                chance *= draws.weights[~fired].sum() / draws.weights.sum()
                free.difference_update(members)
        return float(chance * prod(1 - self.chances[event] for event in sorted(free)))

    @cached_property
    def _clues(self) -> Sequence[tuple[list[int], float]]:
        """For each family seen: events that may have cleared it, and its log-likelihood if not."""
        clues = []
        for family, seen in zip(self.prior.families, self.seen, strict=True):
            if seen:
                steps = family.odds_in_turn(seen)
                events = [event for event in family.events if self.chances[event] > 0]
                clues.append((events, sum(map(log, steps)) if all(steps) else -np.inf))
        return clues

    def _infer(self, members: list[int]) -> Draws:
        small = len(members) <= MAX_EXACT_EVENTS
        if self.method == "exact" and not small:
            raise LimitError(
                f"{len(members)} overlapping events are in doubt, and exact inference takes "
                f"{MAX_EXACT_EVENTS}. Use --method mh."
            )
        return METHODS[self.method or ("exact" if small else "mh")](
            self._causes(members), self.seed
        )

    def _causes(self, members: Sequence[int]) -> Causes:
        clues = [clue for clue in self._clues if clue[0] and clue[0][0] in members]
        clears = [[event in events for events, _ in clues] for event in members]
        return Causes(
            np.array([self.chances[event] for event in members]),
            np.array(clears, dtype=bool).reshape(len(members), len(clues)),
            np.array([likelihood for _, likelihood in clues]),
        )


class SitePosterior(Posterior):
    """It is asked only about sites, so it need not tell apart events that clear the same ones."""

    def _infer(self, members: list[int]) -> Draws:
        known = _aftermaths(self.prior, members)
        return super()._infer(members) if known is None else known.given(self._causes(members))


@lru_cache(maxsize=4096)
def posterior(prior: Prior, evidence: Evidence) -> Posterior:
    """The posterior that agents and the window use."""
    return SitePosterior(prior, evidence)


def has_exact_odds(prior: Prior) -> bool:
    """Whether `posterior` is exact, whatever is seen."""
    return None not in _widest(prior)


def require_exact_odds(prior: Prior) -> None:
    """Whatever calls its result exact asks this first."""
    if not has_exact_odds(prior):
        raise LimitError(
            f"overlapping events can clear over {2**MAX_EXACT_EVENTS:,} different sets of sites, "
            "so this world's odds are sampled, and no figure can be exact."
        )


def posterior_work(prior: Prior) -> int:
    """About the most that one `posterior` costs."""
    return sum(
        SAMPLING_WORK if each is None else 50 + 5 * each.fired.shape[1] + len(each.fired) // 2
        for each in _widest(prior)
    )


@lru_cache(maxsize=16)
def _widest(prior: Prior) -> list[Aftermaths | None]:
    """Those of each cluster, if all its events are in doubt."""
    overlaps = ([e for e in family.events if prior.events[e].chance] for family in prior.families)
    return [_aftermaths(prior, members) for members in _joined(overlaps)]


def _aftermaths(prior: Prior, members: Sequence[int]) -> Aftermaths | None:
    events = _events(prior)
    return aftermaths(tuple(events[event] for event in members))


@lru_cache(maxsize=16)
def _events(prior: Prior) -> list[tuple[float, int]]:
    """Each event's chance, and the families that it clears."""
    return [
        (event.chance, mask_of(f for f, family in enumerate(prior.families) if e in family.events))
        for e, event in enumerate(prior.events)
    ]


def _joined(overlaps: Iterable[Sequence[int]]) -> list[list[int]]:
    """The groups that are left when those that share an event are joined."""
    groups: list[set[int]] = []
    for events in overlaps:
        touching = [group for group in groups if group.intersection(events)]
        groups = [group for group in groups if group not in touching]
        groups += [set(events).union(*touching)] if events else []
    return [sorted(group) for group in groups]
