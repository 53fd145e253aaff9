"""From a goal to the blocks that must be picked for it."""

from collections.abc import Iterator, Mapping
from graphlib import TopologicalSorter
from typing import NamedTuple

Amounts = Mapping[str, int]


class Errands(NamedTuple):
    """One way to meet a goal. Nothing in it is spare."""

    picks: Amounts
    crafts: Amounts  # parts before what they go into
    needs: Amounts  # of each item in all, held already or not

    @property
    def steps(self) -> int:
        return sum(self.picks.values()) + sum(self.crafts.values())


class Recipes:
    def __init__(self, parts: Mapping[str, Amounts]) -> None:
        self.parts = {item: {p: n for p, n in each.items() if n} for item, each in parts.items()}
        self._products_first = list(TopologicalSorter(self.parts).static_order())[::-1]

    def errands(self, goal: Amounts, held: Amounts, lying: Amounts) -> Iterator[Errands]:
        """Every way to the goal. There is one, unless a craftable item also lies about."""
        order = [*self._products_first, *(i for i in goal if i not in self._products_first)]
        stack = [(0, Errands({}, {}, goal))]
        while stack:
            place, (picks, crafts, needs) = stack.pop()
            while place < len(order) and needs.get(order[place], 0) <= held.get(order[place], 0):
                place += 1
            if place == len(order):
                yield Errands(picks, crafts, needs)
                continue
            item = order[place]
            short = needs[item] - held.get(item, 0)
            options = range(min(short, lying.get(item, 0)) + 1) if item in self.parts else [short]
            for picked in options:
                wider, made = dict(needs), short - picked
                for part, amount in self.parts[item].items() if made else ():
                    wider[part] = wider.get(part, 0) + amount * made
                errands = Errands(
                    {**picks, item: picked} if picked else picks,
                    {item: made, **crafts} if made else crafts,
                    wider,
                )
                stack.append((place + 1, errands))

    def demand(self, goal: Amounts, held: Amounts) -> Amounts:
        """The most of each item that the goal can call for."""
        return next(self.errands(goal, held, {})).needs
