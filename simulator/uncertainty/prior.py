"""A distribution over what each uncertain site holds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from simulator.planning.task import Facts, facts_of, mask_of

BARE = 0  # the value that an event leaves behind

Sighting = tuple[int, int]  # (site, value)
Evidence = tuple[tuple[int, int], ...]  # sorted (family, value) pairs, one for each sighting


class Event(NamedTuple):
    name: str
    chance: float


@dataclass(frozen=True)
class Family:
    """Sites that are drawn alike, such as those that share a map letter."""

    kinds: tuple[str, ...]  # the name of each value
    chances: tuple[float, ...]  # of each value, before events
    events: tuple[int, ...] = ()  # any of these leaves every site bare
    deck: tuple[int, ...] = ()  # if given, exactly this many sites hold each value

    @cached_property
    def linked(self) -> bool:
        """Whether seeing one of these sites can tell about another site."""
        return bool(self.events or self.deck)

    def next_odds(self, seen: Sequence[int]) -> tuple[float, ...]:
        """The odds of one more site, given others' values and that no event cleared them."""
        if not self.deck:
            return self.chances
        left = [max(count - seen.count(value), 0) for value, count in enumerate(self.deck)]
        return tuple(count / max(sum(left), 1) for count in left)

    def odds_in_turn(self, seen: Sequence[int]) -> list[float]:
        """The chance of each value given those before it, and that no event cleared them."""
        if not self.deck:
            return [self.chances[value] for value in seen]
        left, odds = list(self.deck), []
        for value in seen:
            odds.append(max(left[value], 0) / max(sum(left), 1))
            left[value] -= 1
        return odds


@dataclass(frozen=True)
class Site:
    name: str
    family: int
    values: tuple[Facts, ...]  # what holds under each value; no two sites share a fact

    @cached_property
    def masks(self) -> tuple[int, ...]:
        return tuple(mask_of(facts) for facts in self.values)

    @cached_property
    def facts(self) -> Facts:
        """The facts that differ between values."""
        values = [set(facts) for facts in self.values]
        return tuple(sorted(set.union(*values) - set.intersection(*values)))

    @cached_property
    def mask(self) -> int:
        return mask_of(self.facts)


@dataclass(frozen=True, eq=False)
class Prior:
    sites: Sequence[Site] = ()
    families: Sequence[Family] = ()
    events: Sequence[Event] = ()

    @cached_property
    def site_of(self) -> Mapping[int, int]:
        """The site that decides each uncertain fact."""
        return {fact: index for index, site in enumerate(self.sites) for fact in site.facts}

    @cached_property
    def mask(self) -> int:
        """Every uncertain fact."""
        return mask_of(self.site_of)

    @cached_property
    def common(self) -> int:
        """The facts that sites hold whatever their values."""
        return mask_of(fact for site in self.sites for fact in site.values[0]) & ~self.mask

    def family(self, site: int) -> Family:
        return self.families[self.sites[site].family]

    def sites_in(self, mask: int) -> Iterator[int]:
        """The sites of a mask of uncertain facts."""
        if mask.bit_length() > 2**14:  # each site's own mask would be as long
            yield from dict.fromkeys(map(self.site_of.__getitem__, facts_of(mask)))
            return
        while mask:
            site = self.site_of[mask.bit_length() - 1]
            yield site
            mask ^= mask & self.sites[site].mask

    def learn(self, evidence: Evidence, site: int, value: int) -> Evidence:
        """Evidence keeps only the sightings that bear on other sites."""
        family = self.sites[site].family
        if not self.families[family].linked:
            return evidence
        return tuple(sorted((*evidence, (family, value))))
