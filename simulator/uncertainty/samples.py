"""Draws from a world's prior.

Each random number is a hash of the seed, the sample's number and what is being drawn. So sample K
is the same however many are taken, in any process, and editing one site leaves the others alone.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from simulator.errors import InputError
from simulator.planning.task import State, mask_of
from simulator.uncertainty.inference import posterior
from simulator.uncertainty.prior import BARE
from simulator.uncertainty.world import Case, World

Row = int  # one bit for each sample
Values = NDArray[np.uint16]


def row_of(flags: NDArray[np.bool_]) -> Row:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def flags_of(row: Row, count: int) -> NDArray[np.bool_]:
    packed = np.frombuffer(row.to_bytes((count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.bool_)


@dataclass(frozen=True, eq=False)
class Samples:
    """Samples `first` to `first + count - 1`. Another `stream` gives unrelated, fresh ones."""

    world: World
    count: int
    seed: int = 0
    first: int = 0
    stream: str = ""
    given: Case | None = None  # what is known already; the world's start unless given

    def __post_init__(self) -> None:
        if not all(isinstance(each, Integral) and each >= 0 for each in (self.count, self.first)):
            raise InputError("samples are counted and numbered in whole numbers, from 0.")

    @property
    def everyone(self) -> Row:
        return (1 << self.count) - 1

    @cached_property
    def start(self) -> Case:
        return self.world.start if self.given is None else self.given

    @cached_property
    def values(self) -> Values:
        """Sample by site."""
        columns = [self.column(site) for site in range(len(self.world.prior.sites))]
        return np.array(columns, np.uint16).reshape(len(columns), self.count).T

    def state(self, index: int) -> State:
        """The start of the sample at this place in the set."""
        drawn = zip(self.world.prior.sites, self.values[index].tolist(), strict=True)
        facts = mask_of(fact for site, value in drawn for fact in site.values[value])
        return self.start.state | facts & self.start.hidden

    def kinds(self, index: int) -> dict[str, str]:
        """What each site holds, by name."""
        prior = self.world.prior
        drawn = zip(prior.sites, self.values[index].tolist(), strict=True)
        return {site.name: prior.families[site.family].kinds[value] for site, value in drawn}

    def rows(self, site: int) -> Sequence[Row]:
        """For each value of a site, the samples that have it."""
        if site not in self._rows:
            column, values = self.column(site), self.world.prior.sites[site].values
            self._rows[site] = [row_of(column == value) for value in range(len(values))]
        return self._rows[site]

    def outcomes(self, step: int, chances: Sequence[float]) -> Values:
        """Which outcome of a random effect each sample meets at this step."""
        return self._choose(f"step {step}", chances)

    def column(self, index: int) -> Values:
        """One site's value in every sample."""
        site, family = self.world.prior.sites[index], self.world.prior.family(index)
        if index in self._seen:
            return np.full(self.count, self._seen[index], np.uint16)
        if family.deck:
            drawn = self._dealt(site.family)[index]
        else:
            drawn = self._choose(f"site {site.name}", family.chances)
        for event in family.events:
            drawn = np.where(self._fired[event], np.uint16(BARE), drawn)
        return drawn

    def _uniform(self, purpose: str) -> NDArray[np.float64]:
        """SplitMix64, started from a hash of the purpose and read at each sample's number."""
        digest = hashlib.blake2b(f"{self.seed} {self.stream} {purpose}".encode(), digest_size=8)
        mixed = self._strides + np.uint64(int.from_bytes(digest.digest()))
        mixed ^= mixed >> np.uint64(30)
        mixed *= np.uint64(0xBF58476D1CE4E5B9)
        mixed ^= mixed >> np.uint64(27)
        mixed *= np.uint64(0x94D049BB133111EB)
        mixed ^= mixed >> np.uint64(31)
        return np.asarray((mixed >> np.uint64(11)).view(np.int64) * 2.0**-53)

    def _choose(self, purpose: str, chances: Sequence[float]) -> Values:
        uniform, chosen = self._uniform(purpose), np.zeros(self.count, np.uint16)
        bounds = np.cumsum(chances)
        for bound in bounds[:-1] / bounds[-1]:
            chosen += uniform >= bound
        return chosen

    def _dealt(self, family: int) -> dict[int, Values]:
        """Deal what is left of a family's deck to its undecided sites."""
        if family not in self._decks:
            prior, rows = self.world.prior, np.arange(self.count)
            seen = posterior(prior, self.start.evidence).seen[family]
            deck = [max(n - seen.count(v), 0) for v, n in enumerate(prior.families[family].deck)]
            left = np.tile(deck, (self.count, 1))
            self._decks[family] = dealt = {}
            for index, site in enumerate(prior.sites):
                if site.family == family:
                    bounds = left.cumsum(axis=1)
                    card = self._uniform(f"site {site.name}") * bounds[:, -1]
                    dealt[index] = (card[:, None] < bounds).argmax(axis=1).astype(np.uint16)
                    left[rows, dealt[index]] -= bool(site.mask & self.start.hidden)
        return self._decks[family]

    @cached_property
    def _fired(self) -> Sequence[NDArray[np.bool_]]:
        known = posterior(self.world.prior, self.start.evidence)
        events = zip(self.world.prior.events, known.chances, strict=True)
        fired = [self._uniform(f"event {event.name}") < chance for event, chance in events]
        for members, draws in known.clusters:
            bounds = draws.weights.cumsum()
            picks = bounds.searchsorted(self._uniform(f"causes {members}") * bounds[-1], "right")
            for place, event in enumerate(members):
                fired[event] = draws.fired[picks, place]
        return fired

    @cached_property
    def _strides(self) -> NDArray[np.uint64]:
        numbers = np.arange(self.first, self.first + self.count, dtype=np.uint64)
        return numbers * np.uint64(0x9E3779B97F4A7C15)

    @cached_property
    def _seen(self) -> dict[int, int]:
        return dict(self.world.seen)

    @cached_property
    def _rows(self) -> dict[int, list[Row]]:
        return {}

    @cached_property
    def _decks(self) -> dict[int, dict[int, Values]]:
        return {}
