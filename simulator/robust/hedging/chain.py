"""Metropolis-Hastings over recipes, with parallel tempering.

At inverse temperature `beta`, the chain's target is proportional to exp(beta * merit(recipe))
times, for each part, THRIFT and the chance of drawing that part.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import exp, log
from random import Random
from typing import Protocol

Recipe = tuple[int, ...]  # the numbers of its parts

THRIFT = 0.5
SPLICE_SHARE, MOVE_SHARE, REVERSE_SHARE, VARY_SHARE = 0.1, 0.2, 0.15, 0.1
# How many parts to drop and to add. Each pair is as likely as its reverse.
EXCHANGES = ((0, 1), (1, 0), (1, 1), (1, 1), (1, 2), (2, 1), (2, 2), (0, 2), (2, 0))


class Space(Protocol):
    def draw(self, random: Random) -> int: ...

    def detours(self, recipe: Recipe, part: int) -> Sequence[int]:
        """How many steps the part would add at each place."""
        ...

    def variant(self, part: int, random: Random) -> int:
        """Any of the parts that are like this one. All are drawn equally often."""
        ...

    def reversed(self, recipe: Recipe, first: int, last: int) -> Recipe: ...

    def excess(self, recipe: Recipe) -> float:
        """A part of the merit's penalty that is quick to find."""
        ...


@dataclass
class Replica:
    beta: float
    recipe: Recipe
    merit: float


class Chain:
    def __init__(
        self,
        merit: Callable[[Recipe], float],
        space: Space,
        starts: Sequence[tuple[float, Recipe]],
        longest: int,
        random: Random,
    ) -> None:
        self.merit, self.space, self.longest, self.random = merit, space, longest, random
        self.replicas = [Replica(beta, recipe, merit(recipe)) for beta, recipe in starts]

    def sweep(self) -> None:
        """One proposal for each replica. Then two neighbours may trade places, or tails."""
        for replica in self.replicas:
            self._step(replica)
        if len(self.replicas) > 1:
            place = self.random.randrange(len(self.replicas) - 1)
            trade = self._splice if self.random.random() < SPLICE_SHARE else self._swap
            trade(*self.replicas[place : place + 2])

    def propose(self, recipe: Recipe) -> tuple[Recipe, float]:
        """Another recipe, and the log of all in the acceptance ratio but the merits."""
        random, move = self.random, self.random.random()
        if move < REVERSE_SHARE:
            first, last = sorted((random.randint(0, len(recipe)), random.randint(0, len(recipe))))
            return self.space.reversed(recipe, first, last), 0
        if move > 1 - VARY_SHARE:
            if not recipe:
                return recipe, 0
            place = random.randrange(len(recipe))
            part = self.space.variant(recipe[place], random)
            return (*recipe[:place], part, *recipe[place + 1 :]), 0
        moving = move < REVERSE_SHARE + MOVE_SHARE
        drops, adds = (1, 1) if moving else random.choice(EXCHANGES)
        if drops > len(recipe):
            return recipe, 0
        log_ratio, part = (adds - drops) * log(THRIFT), 0
        for _ in range(drops):
            place = random.randrange(len(recipe))
            part, recipe = recipe[place], recipe[:place] + recipe[place + 1 :]
            log_ratio += _log_preference(self._places(recipe, part), place)
        for _ in range(adds):
            part = part if moving else self.space.draw(random)
            weights = self._places(recipe, part)
            place = random.choices(range(len(weights)), weights)[0]
            recipe = (*recipe[:place], part, *recipe[place:])
            log_ratio -= _log_preference(weights, place)
        return recipe, log_ratio

    def _places(self, recipe: Recipe, part: int) -> list[float]:
        """A part goes in where it adds few steps."""
        detours = self.space.detours(recipe, part)
        least = min(detours)
        return [exp(least - detour) + 0.01 for detour in detours]

    def _step(self, replica: Replica) -> None:
        """Delayed acceptance: a recipe that is far too long is refused before it is scored."""
        recipe, log_ratio = self.propose(replica.recipe)
        if recipe == replica.recipe or len(recipe) > self.longest:
            return
        early = replica.beta * (self.space.excess(replica.recipe) - self.space.excess(recipe))
        if self._accepts(early):
            merit = self.merit(recipe)
            if self._accepts(replica.beta * (merit - replica.merit) + log_ratio - early):
                replica.recipe, replica.merit = recipe, merit

    def _swap(self, one: Replica, other: Replica) -> None:
        if self._accepts((one.beta - other.beta) * (other.merit - one.merit)):
            one.recipe, other.recipe = other.recipe, one.recipe
            one.merit, other.merit = other.merit, one.merit

    def _splice(self, one: Replica, other: Replica) -> None:
        old = one.recipe, other.recipe
        cut, join = (self.random.randint(0, len(recipe)) for recipe in old)
        new = old[0][:cut] + old[1][join:], old[1][:join] + old[0][cut:]
        if max(map(len, new)) > self.longest:
            return
        merits = self.merit(new[0]), self.merit(new[1])
        gain = one.beta * (merits[0] - one.merit) + other.beta * (merits[1] - other.merit)
        cuts = [(len(first) + 1) * (len(second) + 1) for first, second in (old, new)]
        if self._accepts(gain + log(cuts[0] / cuts[1])):
            one.recipe, other.recipe = new
            one.merit, other.merit = merits

    def _accepts(self, log_ratio: float) -> bool:
        return log_ratio >= 0 or self.random.expovariate(1) > -log_ratio


def _log_preference(weights: Sequence[float], place: int) -> float:
    """How much likelier a part is put at this place than it is taken from there."""
    return log(weights[place] * len(weights) / sum(weights))
