"""A world as the engine sees it: a task, a prior over its start, and what an agent can see."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from simulator.errors import InputError
from simulator.planning.task import Action, Facts, State, Task
from simulator.uncertainty.inference import posterior
from simulator.uncertainty.prior import BARE, Evidence, Prior, Sighting

EVERYTHING = -1
EPISODE_CAP = 1000  # steps, where the world sets no limit


class Case(NamedTuple):
    """A state in which some sites are not yet decided."""

    state: State  # without the hidden facts
    hidden: int = 0  # the facts of the undecided sites
    evidence: Evidence = ()


class Branch(NamedTuple):
    """One thing that a site may turn out to hold."""

    chance: float
    values: tuple[int, ...]  # that nothing in `World.detail` tells apart, likeliest first
    facts: int


class Loss(NamedTuple):
    """A place that `was` one kind and becomes another, with its facts before and after."""

    place: str
    was: str
    kind: str
    before: Facts
    after: Facts


@dataclass(frozen=True, eq=False, kw_only=True)
class World:
    name: str
    about: str = ""
    task: Task
    certain: State  # the part of the start that no site decides
    prior: Prior = field(default_factory=Prior)
    max_steps: int | None = None
    seen: tuple[Sighting, ...] = ()  # known before the start
    detail: int = EVERYTHING  # values that agree on these facts count as one

    @property
    def sighted(self) -> bool:
        """Whether an agent sees all that its actions read, and so holds just one case."""
        return self.task.stochastic or not self.prior.mask

    @property
    def heft(self) -> int:
        """How many times dearer a step is here than in a small world. Budgets shrink by it."""
        return max(1, (self.start.state | self.start.hidden).bit_length() // 4000)

    @property
    def cap(self) -> int:
        """The most steps that an episode takes."""
        return EPISODE_CAP if self.max_steps is None else self.max_steps

    def view(self, state: State, failed: Action | None = None) -> int:
        """The facts that an agent sees in this state, perhaps after an action failed."""
        return EVERYTHING if self.task.stochastic else 0

    def losses(self, state: State, obstacles: bool = False) -> list[Loss]:
        """What a sample could lose: here, the content of each site that can be empty."""
        return [
            Loss(site.name, self.prior.families[site.family].kinds[value], "bare", facts, ())
            for site in self.prior.sites
            for value, facts in enumerate(site.values)
            if facts and site.masks[value] == state & site.mask and () in site.values
        ]

    def gathered(self, case: Case) -> Case | None:
        """A plainer case that is just as solvable when steps are free, if this world knows one."""
        return None

    @cached_property
    def may_be_blocked(self) -> bool:
        """Whether more is uncertain than the things that get used up."""
        return bool(self.start.hidden & self.task.relevant & ~self.task.consumable)

    @cached_property
    def start(self) -> Case:
        case = Case(self.certain | self.prior.common, self.prior.mask)
        for index, value in self.seen:
            site = self.prior.sites[index]
            evidence = self.prior.learn(case.evidence, index, value)
            case = Case(case.state | site.masks[value], case.hidden & ~site.mask, evidence)
        return case

    def odds(self, site: int, evidence: Evidence = ()) -> tuple[float, ...]:
        """The chance of each value of a site that has not been seen."""
        family = self.prior.family(site)
        if not family.linked:
            return family.chances
        return posterior(self.prior, evidence).odds[self.prior.sites[site].family]

    def branches(self, site: int, evidence: Evidence) -> list[Branch]:
        """What a site may hold, likeliest first."""
        family = self.prior.family(site)
        key = (site, evidence if family.linked else ())
        if (branches := self._branches.get(key)) is None:
            odds, masks = self.odds(site, evidence), self.prior.sites[site].masks
            alike: dict[object, list[int]] = {}
            possible = (value for value, chance in enumerate(odds) if chance > 0)
            for value in sorted(possible, key=lambda value: -odds[value]):
                clue = value if family.deck else family.linked and value == BARE
                alike.setdefault((masks[value] & self.detail, clue), []).append(value)
            branches = [
                Branch(sum(odds[value] for value in values), tuple(values), masks[values[0]])
                for values in alike.values()
            ]
            branches.sort(key=lambda branch: -branch.chance)
            self._branches[key] = branches
        return branches

    def decide(self, case: Case, site: int, branch: Branch) -> Case:
        hidden = case.hidden ^ case.hidden & self.prior.sites[site].mask
        evidence = self.prior.learn(case.evidence, site, branch.values[0])
        return Case(case.state | branch.facts, hidden, evidence)

    def coarse(self, also: int = 0) -> Self:
        """The same world, with values merged that differ neither for the goal nor in `also`."""
        detail = (self.task.relevant | also) & self.prior.mask
        if detail not in self._coarse:
            self._coarse[detail] = replace(self, detail=detail)
        coarse: Self = self._coarse[detail]
        return coarse

    def given(self, seen: dict[int, int]) -> Self:
        """The same world, once these sites are known to hold these values."""
        world = replace(self, seen=tuple(sorted((dict(self.seen) | seen).items())))
        for site, value in seen.items():
            family = self.prior.family(site)
            if not family.linked and family.chances[value] == 0:
                name, kind = self.prior.sites[site].name, family.kinds[value]
                raise InputError(f"what was seen is impossible: ({name}) is never {kind}.")
        if not posterior(self.prior, world.start.evidence).possible:
            raise InputError(
                "what was seen is impossible: no sample holds all of it at once, "
                "given this world's events and displaced blocks."
            )
        return world

    def _pickled(self, build: Callable[..., Self], *source: object) -> tuple[Any, ...]:
        """A world crosses to another process as its source, and the settings changed since."""
        names = ("seen", "max_steps", "sight")
        return build, source, {name: vars(self)[name] for name in names if name in vars(self)}

    @cached_property
    def _branches(self) -> dict[tuple[int, Evidence], list[Branch]]:
        return {}

    @cached_property
    def _coarse(self) -> dict[int, Any]:
        return {}
