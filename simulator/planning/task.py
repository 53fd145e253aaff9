"""A planning task. Facts are numbered, and a state is an integer with one bit a fact."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from simulator.planning.ground import GroundTask
    from simulator.planning.planner import Budget, Result

State = int
Facts = tuple[int, ...]
Action = str  # a label such as "(move loc-2-3)" over operators of which at most one applies
Plan = tuple[Action, ...]


def mask_of(facts: Iterable[int]) -> int:
    mask, listed = 0, tuple(facts)
    if len(listed) <= 64:
        for fact in listed:
            mask |= 1 << fact
        return mask
    packed = bytearray(max(listed) // 8 + 1)  # setting each bit of an integer would copy it all
    for fact in listed:
        packed[fact >> 3] |= 1 << (fact & 7)
    return int.from_bytes(packed, "little")


def facts_of(mask: int) -> Iterator[int]:
    """The facts in a mask, highest first."""
    if mask.bit_length() > 2048 and mask.bit_count() > 32:  # clearing each bit would copy it all
        digits, place = f"{mask:b}", -1
        while (place := digits.find("1", place + 1)) >= 0:
            yield len(digits) - 1 - place
        return
    while mask:
        fact = mask.bit_length() - 1
        yield fact
        mask ^= 1 << fact


@dataclass(frozen=True)
class Condition:
    true: Facts = ()
    false: Facts = ()

    @cached_property
    def needs(self) -> int:
        return mask_of(self.true)

    @cached_property
    def forbids(self) -> int:
        return mask_of(self.false)

    def holds(self, state: State) -> bool:
        return state & self.needs == self.needs and not state & self.forbids


ALWAYS = Condition()


@dataclass(frozen=True)
class Effect:
    add: Facts = ()
    delete: Facts = ()
    when: Condition = ALWAYS

    @cached_property
    def adds(self) -> int:
        return mask_of(self.add)

    @cached_property
    def deletes(self) -> int:
        return mask_of(self.delete)


class Counter(NamedTuple):
    """A count held in a run of facts: at least 1, at least 2, and so on up to `size`."""

    first: int
    size: int

    @property
    def mask(self) -> int:
        return ((1 << self.size) - 1) << self.first

    def at_least(self, amount: int) -> int:
        return self.first + amount - 1

    def read(self, state: State) -> int:
        return (state >> self.first & (1 << self.size) - 1).bit_length()

    def change(self, state: State, by: int) -> State:
        old = self.read(state)
        return state ^ ((1 << old) - 1 ^ (1 << min(old + by, self.size)) - 1) << self.first


class Outcome(NamedTuple):
    effects: tuple[Effect, ...]
    chance: float = 1.0
    counts: tuple[tuple[Counter, int], ...] = ()

    def apply(self, state: State) -> State:
        """The next state. Where a fact is both added and deleted, the add wins."""
        adds = deletes = 0
        for effect in self.effects:
            if effect.when is ALWAYS or effect.when.holds(state):
                adds |= effect.adds
                deletes |= effect.deletes
        state = state ^ state & deletes | adds
        for counter, by in self.counts:
            state = counter.change(state, by)
        return state


@dataclass(frozen=True, eq=False)
class Operator:
    action: Action
    precondition: Condition
    outcomes: tuple[Outcome, ...]  # usually one
    cost: float = 1
    name: str = ""  # its full PDDL spelling

    @cached_property
    def reads(self) -> int:
        """The facts that decide whether it applies and what it does."""
        conditions = [self.precondition, *(e.when for o in self.outcomes for e in o.effects)]
        return mask_of(fact for each in conditions for fact in each.true + each.false)

    @cached_property
    def touches(self) -> int:
        """The facts that it reads or may change."""
        mask = self.reads
        for outcome in self.outcomes:
            for effect in outcome.effects:
                mask |= effect.adds | effect.deletes
            for counter, _ in outcome.counts:
                mask |= counter.mask
        return mask


class Task(ABC):
    """The rules and the goal that all samples of a world share."""

    goal: Condition
    stochastic = False  # some operator has several outcomes

    @property
    @abstractmethod
    def relevant(self) -> int:
        """The facts that can bear on the goal."""

    @property
    @abstractmethod
    def two_sided(self) -> int:
        """The facts whose truth can hinder as well as help."""

    @property
    @abstractmethod
    def consumable(self) -> int:
        """The facts that some operator deletes and none adds."""

    @property
    @abstractmethod
    def actions(self) -> Sequence[Action]:
        """Every action, in a fixed order."""

    @abstractmethod
    def candidates(self, action: Action, maybe: int) -> Sequence[Operator]:
        """The action's operators that need no true fact outside `maybe`."""

    @abstractmethod
    def choices(self, maybe: int) -> Sequence[Operator]:
        """The operators of any action that need no true fact outside `maybe`."""

    @abstractmethod
    def users(self, fact: int) -> Sequence[Operator]:
        """The operators that need a fact which none of them adds."""

    @abstractmethod
    def describe(self, fact: int) -> str:
        """A fact as users would write it."""

    @abstractmethod
    def explain(self, state: State, action: Action) -> str:
        """Why the action does not apply, in the user's words."""

    @abstractmethod
    def spell(self, words: Sequence[str]) -> Action:
        """The action that these words name, in any accepted spelling; else InputError."""

    @abstractmethod
    def to_pddl(self, state: State) -> tuple[str, str]:
        """Domain and problem text for an outside planner. `spell` reads its plans."""

    @abstractmethod
    def grounded(self, state: State) -> tuple[GroundTask, State]:
        """An equal task with listed operators and no counters. `spell` reads its actions."""

    @abstractmethod
    def toward(self, goal: Condition) -> Task:
        """The same rules with another goal."""

    def guided_search(self, state: State, budget: Budget) -> Result | None:
        """A search that exploits this kind of task, where there is one."""
        return None

    def operator(self, state: State, action: Action) -> Operator | None:
        """The operator that carries out the action, or None where it does not apply."""
        for operator in self.candidates(action, state):
            if not state & operator.precondition.forbids:
                return operator
        return None

    def applicable(self, state: State) -> list[Operator]:
        return [each for each in self.choices(state) if not state & each.precondition.forbids]

    def step(self, state: State, action: Action) -> State | None:
        """The next state in a deterministic task, or None where the action does not apply."""
        operator = self.operator(state, action)
        return None if operator is None else operator.outcomes[0].apply(state)
