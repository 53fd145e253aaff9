"""A plan as a list of parts. The unchanged planner joins each landmark to the one before."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby
from random import Random
from typing import NamedTuple

from simulator.planning.task import (
    ALWAYS,
    Action,
    Condition,
    Operator,
    Plan,
    State,
    facts_of,
    mask_of,
)
from simulator.robust.hedging.chain import Recipe
from simulator.robust.hedging.judge import overrun_price
from simulator.robust.hedging.ways import Ways

SHARES = {"landmark": 0.75, "waypoint": 0.1, "step": 0.05, "any action": 0.1}  # of all draws
SEARCH_WORK, LINK_WORK = 40, 4  # a search and a link take as long as scoring so many steps
GRACE = 2  # steps past the limit that are always worth scoring
MANY_SPOTS, NEAR = 120, 40  # past the first number, draws favour about the second
MAX_LANDMARKS = 500  # past this, only those of the seed plans are used
MAX_ACTIONS = 200  # past this, only the actions of the seed plans are drawn


class Part(NamedTuple):
    """Reach a spot, then try the actions. With no spot, they are tried where the agent is."""

    spot: Condition | None
    actions: Plan
    wish: Condition = ALWAYS  # what the first action needs
    bold: bool = False  # the way there may count on uncertain facts


class _Links(dict[tuple[int, int], Plan]):
    """The actions of a part, by the landmark before it (-1 at the start), made on first use."""

    def __init__(self, make: Callable[[int, int], Plan]) -> None:
        self.make = make

    def __missing__(self, pair: tuple[int, int]) -> Plan:
        link = self[pair] = self.make(*pair)
        return link


class Parts:
    """The parts that a world offers, and the plans that they make."""

    def __init__(
        self, ways: Ways, seeds: Sequence[tuple[State, Plan]], longer: Sequence[Plan]
    ) -> None:
        """Each seed plan works in its state. `longer` are further plans to start from."""
        world = ways.world
        self.world, self.task, self.ways = world, world.task, ways
        self.parts: list[Part] = []
        self._numbers: dict[Part, int] = {}
        self._roles: dict[str, dict[int, None]] = {role: {} for role in SHARES}
        self._links, self.way = _Links(self._link), cache(self._way)
        self.seeds = [self._spelt_out(plan) for _, plan in seeds]
        self.outlines = list(self.seeds)
        if not self.task.stochastic:
            outlines = (self._joined(self._outline(*seed)) for seed in seeds)
            self.outlines = list(dict.fromkeys(outlines))
            worth = world.start.hidden | world.start.state & self.task.consumable
            worth &= self.task.relevant
            for fact in facts_of(worth) if worth.bit_count() <= MAX_LANDMARKS else ():
                for operator in self.task.users(fact):
                    self._landmark(operator)
        self.spots = self._variants()
        for action in self.task.actions if len(self.task.actions) <= MAX_ACTIONS else ():
            self._number(Part(None, (action,)), "any action")
        self.seeds = list(
            dict.fromkeys([*self.outlines, *self.seeds, *map(self._spelt_out, longer)])
        )
        self.landmarks = list(self._roles["landmark"])
        shares = [
            (number, SHARES[role] * share)
            for role, numbers in self._roles.items()
            for number, share in zip(numbers, self._appeal(role), strict=True)
        ]
        self._drawn = [number for number, _ in shares]
        self._bounds = list(accumulate(share for _, share in shares))

    @property
    def work(self) -> int:
        return SEARCH_WORK * self.ways.searches + LINK_WORK * len(self._links)

    def draw(self, random: Random) -> int:
        return self._drawn[bisect(self._bounds, random.random() * self._bounds[-1])]

    def plan(self, recipe: Recipe) -> Plan:
        actions: list[Action] = []
        before = -1
        for number in recipe:
            actions += self._links[before, number]
            if self.parts[number].spot is not None:
                before = number
        return tuple(actions)

    def detours(self, recipe: Recipe, part: int) -> list[int]:
        if self.parts[part].spot is None:
            return [1] * (len(recipe) + 1)
        links, detours, before, places = self._links, list[int](), -1, 1
        for number in recipe:
            if self.parts[number].spot is not None:
                through = len(links[before, part]) + len(links[part, number])
                detours += [through - len(links[before, number])] * places
                before, places = number, 0
            places += 1
        return detours + [len(links[before, part])] * places

    def reversed(self, recipe: Recipe, first: int, last: int) -> Recipe:
        """The landmarks of a stretch in the other order. Steps taken on the spot stay put."""
        marks = [number for number in recipe[first:last] if self.parts[number].spot]
        middle = [marks.pop() if self.parts[each].spot else each for each in recipe[first:last]]
        return (*recipe[:first], *middle, *recipe[last:])

    def variant(self, part: int, random: Random) -> int:
        """A landmark at the same spot."""
        spot = self.parts[part].spot
        return random.choice(self.spots[spot]) if part in self._roles["landmark"] else part

    def takes(self, part: int) -> bool:
        """Whether a part goes somewhere in order to do something there."""
        return self.parts[part].wish is not ALWAYS

    def _way(self, before: int, number: int | None) -> int:
        """The steps from one landmark to the next."""
        if number is None:
            return 0
        return len(self._links[before, number]) - len(self.parts[number].actions)

    def excess(self, recipe: Recipe) -> float:
        return overrun_price(len(self.plan(recipe)) - GRACE, self.world.max_steps)

    def _variants(self) -> dict[Condition | None, list[int]]:
        """The landmarks at each spot. The last tries all that can be tried there."""
        spots: dict[Condition | None, list[int]] = {}
        for number in list(self._roles["landmark"]):
            spots.setdefault(self.parts[number].spot, []).append(number)
        for numbers in spots.values():
            parts = [self.parts[number] for number in numbers]
            actions = tuple(dict.fromkeys(action for part in parts for action in part.actions))
            if len(actions) > 1:
                wholes = {part.bold: part._replace(actions=actions) for part in parts}
                numbers += [self._number(whole, "landmark") for whole in wholes.values()]
        return spots

    def _appeal(self, role: str) -> list[float]:
        """How a role's draws are shared. Of many spots, those near a seed plan get most."""
        numbers = list(self._roles[role])
        if role != "landmark":
            return [1 / len(numbers) for _ in numbers]
        weights = dict.fromkeys(self.spots, 1.0)
        if len(weights) > MANY_SPOTS:
            shortest = min(self.outlines, key=lambda outline: len(self.plan(outline)))
            order = sorted(weights, key=lambda at: min(self.detours(shortest, self.spots[at][0])))
            weights = {spot: 1 / (NEAR + rank) ** 3 for rank, spot in enumerate(order)}
        spots, total = [self.parts[number].spot for number in numbers], sum(weights.values())
        return [weights[spot] / total / len(self.spots[spot]) for spot in spots]

    def _spelt_out(self, plan: Plan) -> Recipe:
        return tuple(self._number(Part(None, (action,)), "any action") for action in plan)

    def _number(self, part: Part, role: str) -> int:
        if part not in self._numbers:
            self._numbers[part] = len(self.parts)
            self.parts.append(part)
        self._roles[role][self._numbers[part]] = None
        return self._numbers[part]

    def _landmark(self, operator: Operator, role: str = "landmark") -> int:
        """An operator that uses something up is worth taking; any other, for where it leads."""
        effects, wish = operator.outcomes[0].effects, operator.precondition
        if (used := self._uses_up(operator)) or not any(effect.add for effect in effects):
            spot = Condition(tuple(fact for fact in wish.true if not used >> fact & 1), wish.false)
            part = Part(spot, (operator.action,), wish)
        else:
            part = Part(Condition(tuple(fact for each in effects for fact in each.add)), ())
        if self.world.may_be_blocked:
            self._number(part, role)
        return self._number(part._replace(bold=self.world.may_be_blocked), role)

    def _outline(self, state: State, plan: Plan) -> Iterator[int]:
        """A plan's parts, without the steps that merely lead from one to the next."""
        for place, action in enumerate(plan, 1):
            operator = self.task.operator(state, action)
            assert operator is not None
            state = operator.outcomes[0].apply(state)
            if self._uses_up(operator):
                yield self._landmark(operator)
            elif operator.outcomes[0].counts:
                yield self._number(Part(None, (action,)), "step")
            elif place == len(plan) or operator.reads & self.world.start.hidden:
                yield self._landmark(operator)
            elif self.world.may_be_blocked:
                self._landmark(operator, "waypoint")

    def _joined(self, numbers: Iterable[int]) -> Recipe:
        """Steps that follow each other become one part, so that they stay together."""
        recipe: list[int] = []
        for in_place, run in groupby(numbers, lambda number: self.parts[number].spot is None):
            if in_place:
                actions = tuple(action for number in run for action in self.parts[number].actions)
                recipe.append(self._number(Part(None, actions), "step"))
            else:
                recipe += run
        return tuple(recipe)

    def _uses_up(self, operator: Operator) -> int:
        deleted = (fact for each in operator.outcomes[0].effects for fact in each.delete)
        return mask_of(deleted) & self.task.consumable

    def _link(self, before: int, number: int) -> Plan:
        spot, actions, wish, bold = self.parts[number]
        if spot is None:
            return actions
        past = self._links[-1, before] if before >= 0 else ()
        return self.ways.find(past, spot, wish if actions else spot, bold) + actions
