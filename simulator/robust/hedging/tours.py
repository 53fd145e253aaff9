"""Large changes to a recipe. They look at its length alone, and leave its merit to the judge."""

from dataclasses import dataclass
from itertools import combinations
from math import inf
from random import Random

from simulator.robust.hedging.chain import Recipe
from simulator.robust.hedging.parts import Parts

OFFERS = 30  # a spot that is added is the nearest of so many


@dataclass(frozen=True)
class Tours:
    parts: Parts
    limit: float  # steps
    random: Random

    def rebuilt(self, recipe: Recipe) -> Recipe:
        """Without a stretch of its spots, perhaps with a new one anywhere, and then filled."""
        if not (end := self._end(recipe)):
            return recipe
        first = self.random.randrange(end)
        last = min(first + self.random.randint(1, end // 2 + 1), end)
        rest = self._untangled(recipe[:first] + recipe[last:])
        if self.random.random() < 0.5 and (spare := self.spare(recipe, recipe)):
            rest, _ = self._inserted(rest, [self.random.choice(spare)])
        return self.filled(rest, recipe)

    def filled(self, recipe: Recipe, model: Recipe = ()) -> Recipe:
        """With as many more spots as the limit allows. With no model, each tries all it can."""
        if not model and self._steps(whole := self._whole(recipe)) <= self.limit:
            recipe = whole
        spare = self.spare(recipe, model)
        while spare and not self.parts.ways.late:
            offers = self.random.sample(spare, min(len(spare), OFFERS))
            longer, part = self._inserted(recipe, offers)
            if self._steps(longer) > self.limit:
                longer = self._untangled(longer)
            if self._steps(longer) > self.limit:
                break
            recipe = longer
            spare.remove(part)
        return self._untangled(recipe)

    def spare(self, recipe: Recipe, model: Recipe = ()) -> list[int]:
        """A landmark at each spot not visited. It tries what one of the model's does, or all."""
        parts, takes = self.parts.parts, self.parts.takes
        visited, spare = {parts[number].spot for number in recipe}, []
        habits = [parts[number].actions for number in model if takes(number)] or [()]
        for spot, variants in self.parts.spots.items():
            if spot not in visited and takes(variants[-1]):
                habit = self.random.choice(habits)
                alike = [number for number in variants if parts[number].actions == habit]
                spare.append((alike or variants)[-1])
        return spare

    def _whole(self, recipe: Recipe) -> Recipe:
        parts, spots = self.parts, self.parts.spots
        return tuple(spots[parts.parts[n].spot][-1] if parts.takes(n) else n for n in recipe)

    def _inserted(self, recipe: Recipe, offers: list[int]) -> tuple[Recipe, int]:
        """With the offer that adds the shortest way, and that offer."""
        places, best = self._end(recipe) + 1, (inf, 0, 0)
        for part in offers:
            detours = self.parts.detours(recipe, part)[:places]
            if (way := min(detours) - len(self.parts.parts[part].actions)) < best[0]:
                best = way, detours.index(min(detours)), part
        _, place, part = best
        return (*recipe[:place], part, *recipe[place:]), part

    def _untangled(self, recipe: Recipe) -> Recipe:
        """Reverse stretches of spots while that shortens the plan (2-opt)."""
        parts, way, end, before = self.parts.parts, self.parts.way, self._end(recipe), inf
        if any(parts[number].spot is None for number in recipe[:end]):
            return recipe
        after = next((number for number in recipe[end:] if parts[number].spot), None)
        while (steps := self._steps(recipe)) < before and not self.parts.ways.late:
            before, tour = steps, [-1, *recipe[:end]]
            for first, last in combinations(range(1, end + 1), 2):
                entry, onward = tour[first - 1], tour[last + 1] if last < end else after
                old = way(entry, tour[first]) + way(tour[last], onward)
                if way(entry, tour[last]) + way(tour[first], onward) < old:
                    tour[first : last + 1] = tour[last : first - 1 : -1]
            recipe = min(recipe, (*tour[1:], *recipe[end:]), key=self._steps)
        return recipe

    def _end(self, recipe: Recipe) -> int:
        """Where the spots end. What follows, such as crafting and going home, stays last."""
        return max((at for at, part in enumerate(recipe, 1) if self.parts.takes(part)), default=0)

    def _steps(self, recipe: Recipe) -> int:
        return len(self.parts.plan(recipe))
