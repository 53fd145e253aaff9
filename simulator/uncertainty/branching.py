"""What may happen next in a case. A site is decided only once something depends on it.

Each branch carries a mass. `Odds` makes that a probability, which gives exact answers. `Shares`
makes it a set of samples, so that samples which have looked alike are handled once.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

from simulator.errors import LimitError
from simulator.planning.task import Action, Operator, Outcome
from simulator.uncertainty.samples import Row, Samples, row_of
from simulator.uncertainty.world import Branch, Case, World

MAX_BRANCHES = 20_000  # of one observation


class Additive(Protocol):
    def __add__(self, other: Self, /) -> Self: ...


Mass = TypeVar("Mass", bound=Additive)


class Chance(Protocol[Mass]):
    def of_site(self, mass: Mass, site: int, branch: Branch) -> Mass: ...

    def of_outcome(self, mass: Mass, operator: Operator, place: int, step: int) -> Mass: ...


class Odds:
    def of_site(self, mass: float, site: int, branch: Branch) -> float:
        return mass * branch.chance

    def of_outcome(self, mass: float, operator: Operator, place: int, step: int) -> float:
        return mass * operator.outcomes[place].chance


@dataclass(frozen=True)
class Shares:
    samples: Samples

    def of_site(self, mass: Row, site: int, branch: Branch) -> Row:
        rows = self.samples.rows(site)
        return sum(mass & rows[value] for value in branch.values)

    def of_outcome(self, mass: Row, operator: Operator, place: int, step: int) -> Row:
        chances = [outcome.chance for outcome in operator.outcomes]
        return mass & row_of(self.samples.outcomes(step, chances) == place)


@dataclass(frozen=True)
class Brancher(Generic[Mass]):
    world: World
    chance: Chance[Mass]

    def split(self, case: Case, mass: Mass, site: int) -> list[tuple[Case, Mass]]:
        return [
            (self.world.decide(case, site, branch), share)
            for branch in self.world.branches(site, case.evidence)
            if (share := self.chance.of_site(mass, site, branch))
        ]

    def reveal(self, case: Case, mass: Mass, facts: int) -> list[tuple[Case, Mass]]:
        """Decide every site that holds one of these facts."""
        cases = [(case, mass)]
        if hidden := case.hidden & facts:
            for site in self.world.prior.sites_in(hidden):
                cases = [each for case, mass in cases for each in self.split(case, mass, site)]
                if len(cases) > MAX_BRANCHES and not isinstance(self.chance, Shares):
                    raise LimitError(f"one look can show over {MAX_BRANCHES:,} different things.")
        return cases

    def attempt(
        self, case: Case, mass: Mass, action: Action, step: int = 0
    ) -> list[tuple[Case, Mass, bool]]:
        """The cases after trying an action, each with whether it applied."""
        state, hidden, evidence = case
        for operator in self.world.task.candidates(action, state | hidden):
            if state & operator.precondition.forbids:
                continue
            if hidden & operator.touches:
                site = next(self.world.prior.sites_in(_first(hidden, operator)))
                cases = self.split(case, mass, site)
                return [after for each in cases for after in self.attempt(*each, action, step)]
            return [
                (Case(outcome.apply(state), hidden, evidence), share, True)
                for outcome, share in self._outcomes(operator, mass, step)
            ]
        return [(case, mass, False)]

    def judge(self, case: Case, mass: Mass) -> Iterator[tuple[Case, Mass, bool]]:
        """Decide just enough to tell whether the goal holds."""
        goal, cases = self.world.task.goal, [(case, mass)]
        while cases:
            case, mass = cases.pop()
            if (case.state | case.hidden) & goal.needs != goal.needs or case.state & goal.forbids:
                yield case, mass, False
            elif unsure := case.hidden & (goal.needs | goal.forbids):
                cases += self.split(case, mass, next(self.world.prior.sites_in(unsure)))
            else:
                yield case, mass, True

    def _outcomes(self, operator: Operator, mass: Mass, step: int) -> list[tuple[Outcome, Mass]]:
        if len(operator.outcomes) == 1:
            return [(operator.outcomes[0], mass)]
        return [
            (outcome, share)
            for place, outcome in enumerate(operator.outcomes)
            if (share := self.chance.of_outcome(mass, operator, place, step))
        ]


def _first(hidden: int, operator: Operator) -> int:
    """Settle whether an operator applies before deciding what it merely changes."""
    needed = operator.precondition.needs | operator.precondition.forbids
    return hidden & needed or hidden & operator.touches


def by_odds(world: World) -> Brancher[float]:
    return Brancher(world, Odds())
