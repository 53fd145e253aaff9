"""A plan as a list of parts. The unchanged planner joins each landmark to the one before."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import NamedTuple

from simulator.execution.evaluation import Trial
from simulator.planning.task import Action, Condition, Operator, Plan, State, Task, facts_of
from simulator.robust.hedging.chain import Recipe
from simulator.robust.hedging.judge import overrun_price

SHARES = {"landmark": 0.75, "waypoint": 0.1, "step": 0.05, "any action": 0.1}  # of all draws
LINK_WORK = 100  # a call to the planner takes about as long as scoring this many steps
GRACE = 2  # steps past the limit that are always worth scoring
MANY_LANDMARKS, NEAR = 120, 40  # past the first number, draws favour about the second
MAX_LANDMARKS = 500  # past this, only those of the seed plans are used
MAX_ACTIONS = 200  # past this, only the actions of the seed plans are drawn


class Part(NamedTuple):
    """Reach `target`, then take `action`. With no target, the action is taken on the spot."""

    target: Condition | None
    action: Action | None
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

    def __init__(self, trial: Trial, seeds: Sequence[tuple[State, Plan]], longer: Plan) -> None:
        """Each seed plan works in its state. `longer` is a further plan to start from."""
        world = trial.world
        self.trial, self.world, self.task = trial, world, world.task
        self.parts: list[Part] = []
        self._numbers: dict[Part, int] = {}
        self._roles: dict[str, dict[int, None]] = {role: {} for role in SHARES}
        self._links = _Links(self._link)
        self._tasks: dict[Condition, Task] = {}
        self._hopeful = world.start.state | world.start.hidden & ~self.task.two_sided
        self._bare = world.start.state
        self.seeds = [self._spelt_out(plan) for _, plan in seeds]
        self.outlines = list(self.seeds)
        if not self.task.stochastic:
            self.outlines = list(dict.fromkeys(tuple(self._outline(*seed)) for seed in seeds))
            worth = world.start.hidden | self._bare & self.task.consumable
            worth &= self.task.relevant
            for fact in facts_of(worth) if worth.bit_count() <= MAX_LANDMARKS else ():
                for operator in self.task.users(fact):
                    self._landmark(operator)
        for action in self.task.actions if len(self.task.actions) <= MAX_ACTIONS else ():
            self._number(Part(None, action), "any action")
        self.seeds = list(dict.fromkeys([*self.outlines, *self.seeds, self._spelt_out(longer)]))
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
        return LINK_WORK * len(self._links)

    def draw(self, random: Random) -> int:
        return self._drawn[bisect(self._bounds, random.random() * self._bounds[-1])]

    def plan(self, recipe: Recipe) -> Plan:
        actions: list[Action] = []
        before = -1
        for number in recipe:
            actions += self._links[before, number]
            if self.parts[number].target is not None:
                before = number
        return tuple(actions)

    def detours(self, recipe: Recipe, part: int) -> Sequence[int]:
        if self.parts[part].target is None:
            return [1] * (len(recipe) + 1)
        links, detours, before, places = self._links, list[int](), -1, 1
        for number in recipe:
            if self.parts[number].target is not None:
                through = len(links[before, part]) + len(links[part, number])
                detours += [through - len(links[before, number])] * places
                before, places = number, 0
            places += 1
        return detours + [len(links[before, part])] * places

    def reversed(self, recipe: Recipe, first: int, last: int) -> Recipe:
        """The landmarks of a stretch in the other order. Steps taken on the spot stay put."""
        marks = [number for number in recipe[first:last] if self.parts[number].target]
        middle = [marks.pop() if self.parts[each].target else each for each in recipe[first:last]]
        return (*recipe[:first], *middle, *recipe[last:])

    def excess(self, recipe: Recipe) -> float:
        return overrun_price(len(self.plan(recipe)) - GRACE, self.world.max_steps)

    def _appeal(self, role: str) -> list[float]:
        """How a role's draws are shared. Of many landmarks, those near a seed plan get most."""
        numbers = list(self._roles[role])
        if role != "landmark" or len(numbers) <= MANY_LANDMARKS:
            return [1 / len(numbers) for _ in numbers]
        shortest = min(self.outlines, key=lambda outline: len(self.plan(outline)))
        detours = {number: min(self.detours(shortest, number)) for number in numbers}
        ranks = {
            number: rank for rank, number in enumerate(sorted(numbers, key=detours.__getitem__))
        }
        weights = [1 / (NEAR + ranks[number]) ** 3 for number in numbers]
        total = sum(weights)
        return [weight / total for weight in weights]

    def _spelt_out(self, plan: Plan) -> Recipe:
        return tuple(self._number(Part(None, action), "any action") for action in plan)

    def _number(self, part: Part, role: str) -> int:
        if part not in self._numbers:
            self._numbers[part] = len(self.parts)
            self.parts.append(part)
        self._roles[role][self._numbers[part]] = None
        return self._numbers[part]

    def _landmark(self, operator: Operator, role: str = "landmark") -> int:
        """An operator that uses something up is worth taking; any other, for where it leads."""
        effects = operator.outcomes[0].effects
        if self._uses_up(operator) or not any(effect.add for effect in effects):
            part = Part(operator.precondition, operator.action)
        else:
            part = Part(Condition(tuple(fact for each in effects for fact in each.add)), None)
        if self._may_be_blocked:
            self._number(part, role)
        return self._number(part._replace(bold=self._may_be_blocked), role)

    def _outline(self, state: State, plan: Plan) -> Iterator[int]:
        """A plan's parts, without the steps that merely lead from one to the next."""
        for place, action in enumerate(plan, 1):
            operator = self.task.operator(state, action)
            assert operator is not None
            state = operator.outcomes[0].apply(state)
            if self._uses_up(operator):
                yield self._landmark(operator)
            elif operator.outcomes[0].counts:
                yield self._number(Part(None, action), "step")
            elif place == len(plan) or operator.reads & self.world.start.hidden:
                yield self._landmark(operator)
            elif self._may_be_blocked:
                self._landmark(operator, "waypoint")

    def _uses_up(self, operator: Operator) -> bool:
        return any(each.deletes & self.task.consumable for each in operator.outcomes[0].effects)

    def _link(self, before: int, number: int) -> Plan:
        """The actions of one part, planned for a sample in which it can succeed."""
        target, action, bold = self.parts[number]
        way = None
        for careful in (not bold, False) if target is not None else ():
            assert target is not None
            state = self._sample(target) if careful else self._hopeful
            for step in self.plan((before,)) if before >= 0 else ():
                after = self.task.step(state | self._crossed(state, step), step)
                state = state if after is None else after
            if target not in self._tasks:
                self._tasks[target] = self.task.toward(target)
            if (way := self.trial.solve(state, None, self._tasks[target]).plan) is not None:
                break
        return (*(way or ()), *([action] if action else []))

    def _sample(self, target: Condition) -> State:
        """What is certain, and the sites that the target itself names."""
        state, prior = self._bare, self.world.prior
        for index in prior.sites_in(target.needs & self.world.start.hidden):
            needs = target.needs & prior.sites[index].mask
            state |= next((m for m in prior.sites[index].masks if m & needs == needs), needs)
        return state

    def _crossed(self, state: State, action: Action) -> int:
        """The uncertain facts that an earlier step needed only to pass."""
        operator = self.task.operator(state | self._hopeful & self.world.start.hidden, action)
        return operator.precondition.needs & ~self.task.consumable if operator else 0

    @cached_property
    def _may_be_blocked(self) -> bool:
        return bool(self.world.start.hidden & self.task.relevant & ~self.task.consumable)
