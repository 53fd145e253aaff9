"""The decision process that agents reason in: a state is what the agent knows.

A kind of world may know more about itself than its task says, such as which moves are dominated.
It then offers a subclass of `Model` from a method `model()`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import NamedTuple, Protocol, runtime_checkable

from simulator.errors import LimitError
from simulator.execution.evaluation import Progress, unwatched
from simulator.planning.task import Action, Plan, State
from simulator.uncertainty.belief import Belief, outcomes, useful_actions
from simulator.uncertainty.prior import BARE, Evidence
from simulator.uncertainty.world import EVERYTHING, Case, World

Cases = tuple[tuple[Case, float], ...]  # a belief without its clock
Successors = Sequence[tuple[float, Cases]]
Outlook = Sequence[tuple[int, float]]  # numbers of steps, each with the chance of winning just then

GOAL: Cases = ()
NEVER = 10**9  # steps
PATIENCE = 1 - 2**-32  # a discount this slight puts success first and fewer steps second
CACHED = 2**16


class Option(NamedTuple):
    """Actions to take in a row, and the chance of success if the agent then goes on well."""

    plan: Plan
    success: float
    about: str = ""
    then: "Policy | None" = None  # what to ask once the plan is done
    sure: bool = True  # the chance is worked out, and is not a mere hope


class Policy(Protocol):
    def options(self, belief: Belief, explain: bool) -> Sequence[Option]:
        """The best option, then its rivals if `explain`. Nothing if it has no hope to offer."""
        ...


@dataclass
class Work:
    """A budget in units of about two microseconds, counted and never timed."""

    total: int
    progress: Progress = unwatched
    spent: int = field(default=0, init=False)

    def spend(self, units: int) -> None:
        before, self.spent = self.spent, self.spent + units
        if self.spent > self.total:
            raise LimitError(f"solving it exactly takes over {self.total:,} units of work.")
        if before >> 14 != self.spent >> 14:
            self.progress(self.spent, self.total)


class Model:
    step_work = 60_000  # worth spending on an exact search in the course of a run

    def __init__(self, world: World) -> None:
        # With no sight, even an idle action can tell something, so nothing may be merged.
        self.world = world.coarse() if world.sighted else world
        self.task = world.task
        self.matters = world.task.relevant if world.sighted else EVERYTHING
        self.successors = lru_cache(CACHED)(self._successors)
        self.choices = lru_cache(CACHED)(lambda cases: self.expand(cases, Work(NEVER)))
        self.gist = lru_cache(CACHED)(self._gist)

    def focus(self, cases: Cases) -> Cases:
        """The same belief, less all that cannot bear on the goal."""
        if not self.world.sighted:
            return cases
        state, hidden, evidence = cases[0][0]
        return ((Case(state & self.matters, hidden, evidence and self.gist(evidence)), 1.0),)

    def actions(self, cases: Cases) -> list[Action]:
        """The actions worth weighing."""
        return useful_actions(self.world, Belief(cases, None))

    def expand(self, cases: Cases, work: Work) -> list[tuple[Action, Successors]]:
        """Each action that can change something, with what may follow it."""
        if self.world.sighted and not cases[0][0].hidden and not self.world.prior.mask:
            state = cases[0][0].state
            choices: list[tuple[Action, Successors]] = [
                (each.action, [(o.chance, self._known(o.apply(state))) for o in each.outcomes])
                for each in self.task.applicable(state)
            ]
            work.spend(3 + 4 * len(choices) + state.bit_count() // 4)
        else:
            choices = [(each, self._successors(cases, each)) for each in self.actions(cases)]
            work.spend(sum(6 * (len(cases) + len(after)) for _, after in choices))
        return [choice for choice in choices if any(after != cases for _, after in choice[1])]

    def least_steps(self, cases: Cases) -> int:
        """A bound that no run from here beats."""
        return 1

    def seems_small(self, belief: Belief, opening: bool) -> bool:
        """Whether to try solving exactly: before the first step, or in the time of one step."""
        return True

    def solve(self, beliefs: Sequence[Belief], work: Work) -> Policy:
        """The best policy from these beliefs, which have the same steps left."""
        from simulator.agents.graph import best_policy

        return best_policy(self, beliefs, work)

    def scout(self, belief: Belief, rest: Plan, seed: int) -> Sequence[Option] | None:
        """Good options, best first, from a search of bounded work that suits this kind of world.

        `rest` is what remains of the option last chosen. None means there is no such search.
        """
        return None

    def surprised(self, before: Cases, action: Action, now: Cases) -> bool:
        """Whether something that the agent knew has changed behind its back."""
        if not self.world.sighted or self.task.stochastic:
            return False
        old, new = before[0][0], now[0][0]
        expected = self.task.step(old.state, action)
        seen = (expected or old.state) | new.state & old.hidden
        expected = self.focus(((old._replace(state=seen), 1.0),))[0][0].state
        return expected != new.state

    def first_looks(self) -> list[tuple[float, Belief, bool]]:
        return outcomes(self.world, Belief(((self.world.start, 1.0),), self.world.max_steps), None)

    def _successors(self, cases: Cases, action: Action) -> Successors:
        merged: dict[Cases, float] = {}
        for chance, belief, done in outcomes(self.world, Belief(cases, None), action):
            after = GOAL if done else self.focus(belief.cases)
            merged[after] = merged.get(after, 0) + chance
        return [(chance, after) for after, chance in merged.items()]

    def _known(self, state: State) -> Cases:
        return GOAL if self.task.goal.holds(state) else ((Case(state & self.matters), 1.0),)

    def _gist(self, evidence: Evidence) -> Evidence:
        """One thing left standing rules out a family's events, and the rest then adds nothing."""
        families = self.world.prior.families
        spared = {family for family, v in evidence if v != BARE and not families[family].deck}
        kept = [sighting for sighting in evidence if sighting[0] not in spared]
        for family in spared:
            chances = enumerate(families[family].chances)
            kept.append((family, next(v for v, chance in chances if chance and v != BARE)))
        return tuple(sorted(kept))


@runtime_checkable
class Foresighted(Protocol):
    def model(self) -> Model: ...


@lru_cache(maxsize=4)
def model_of(world: World) -> Model:
    return world.model() if isinstance(world, Foresighted) else Model(world)


def surely_after(steps: int) -> Outlook:
    return [(steps, 1.0)] if steps < NEVER else []


def later(left: int | None, steps: int = 1) -> int | None:
    return None if left is None else left - steps


def random_for(cases: Cases, *purpose: object) -> Random:
    """A generator that depends on a belief and a purpose, and is the same in every process."""
    facts = [f"{case.state:x} {case.hidden:x} {case.evidence}" for case, _ in cases]
    return Random(repr((facts, purpose)))


def draw(successors: Successors, uniform: float) -> Cases:
    for chance, after in successors:
        if (uniform := uniform - chance) < 0:
            return after
    return after


def ranked(values: Iterable[tuple[Action, float]]) -> tuple[tuple[Action, float], ...]:
    return tuple(sorted(values, key=lambda pair: -pair[1]))
