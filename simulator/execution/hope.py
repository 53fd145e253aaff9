"""Planning for a hopeful sample: one that fits what was seen, with likely blocks first.

The planner is shown every undecided site holding all its likely contents at once. Where the plan
then asks more of the sites than one sample can give, one of them is decided and it plans again.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from simulator.planners.solving import solve
from simulator.planning.planner import Budget, Planner, Status
from simulator.planning.task import Plan, State, mask_of
from simulator.uncertainty.prior import Evidence
from simulator.uncertainty.world import Case, World

LIKELIHOODS = (0.9, 0.75, 0.5, 0.25, 0.1, 0.0)  # it counts on a fact with odds above one of these
MAX_TRIES = 400  # partly decided cases, in one replan


class Prospect(NamedTuple):
    status: Status
    plan: Plan = ()
    wanted: int = 0  # the hidden facts that the plan counts on


class Hope:
    def __init__(self, world: World, planner: Planner, budget: Budget | None = None) -> None:
        self.world, self.planner, self.budget = world.coarse(), planner, budget or Budget()
        self._levels: dict[Evidence, Sequence[int]] = {}
        self._plans: dict[tuple[State, int | None], tuple[Status, Plan]] = {}

    def find(self, case: Case, left: int | None) -> Prospect:
        """A plan that works in some sample which fits the case."""
        cases, doubt = [case], False
        for _ in range(MAX_TRIES):
            if not cases:
                return Prospect(Status.GAVE_UP if doubt else Status.UNSOLVABLE)
            case = cases.pop()
            site, wanted = self.two_sided_site(case), 0
            if site is None:
                for level in dict.fromkeys(
                    mask & case.hidden for mask in self.levels(case.evidence)
                ):
                    prospect = self.counting_on(case, level, left)
                    if prospect.status is Status.SOLVED:
                        wanted = prospect.wanted
                        if (site := self._conflict(case, wanted)) is None:
                            return prospect
                if prospect.status is not Status.SOLVED:
                    doubt |= prospect.status is not Status.UNSOLVABLE
                    continue
            assert site is not None
            branches = self.world.branches(site, case.evidence)
            helpful_first = sorted(branches, key=lambda branch: not branch.facts & wanted)
            cases += [self.world.decide(case, site, each) for each in reversed(helpful_first)]
        return Prospect(Status.GAVE_UP)

    def two_sided_site(self, case: Case) -> int | None:
        """An undecided site for which holding more is not always better."""
        task = self.world.task
        return next(self.world.prior.sites_in(case.hidden & task.two_sided & task.relevant), None)

    def levels(self, evidence: Evidence) -> Sequence[int]:
        """The uncertain facts above each likelihood. The last has every possible one."""
        if evidence not in self._levels:
            chances: dict[int, float] = {}
            for index, site in enumerate(self.world.prior.sites):
                for facts, chance in zip(
                    site.values, self.world.odds(index, evidence), strict=True
                ):
                    for fact in facts:
                        chances[fact] = chances.get(fact, 0) + chance
            self._levels[evidence] = [
                mask_of(fact for fact, chance in chances.items() if chance and chance >= least)
                & self.world.detail
                for least in LIKELIHOODS
            ]
        return self._levels[evidence]

    def counting_on(self, case: Case, facts: int, left: int | None) -> Prospect:
        """Plan as if these hidden facts all held."""
        task = self.world.task
        state = (case.state | facts) & ~(self.world.prior.mask ^ self.world.detail)
        if (state, left) not in self._plans:
            result = solve(self.planner, task, state, replace(self.budget, max_steps=left))
            self._plans[state, left] = result.status, result.plan or ()
        status, plan = self._plans[state, left]
        wanted = task.goal.needs & facts
        for action in plan if facts else ():
            operator = task.operator(state, action)
            assert operator is not None
            wanted |= operator.precondition.needs & facts
            state = operator.outcomes[0].apply(state)
        return Prospect(status, plan, wanted)

    def _conflict(self, case: Case, wanted: int) -> int | None:
        """A site to decide, if no one sample holds all the wanted facts."""
        prior, first_linked = self.world.prior, None
        for site in prior.sites_in(wanted):
            needs = wanted & prior.sites[site].mask
            branches = self.world.branches(site, case.evidence)
            branch = next((each for each in branches if each.facts & needs == needs), None)
            if prior.family(site).linked and first_linked is None:
                first_linked = site
            if branch is None:
                return first_linked if prior.family(site).linked else site
            case = self.world.decide(case, site, branch)
        return None
