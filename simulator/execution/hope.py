"""Planning for a hopeful sample: one that fits what was seen, with likely blocks first.

The planner is shown every undecided site at its likely best, all at once. Where the plan then asks
more of the sites than one sample can give, one of them is decided and it plans again.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple
from weakref import WeakValueDictionary

from simulator.execution.thread import Thread
from simulator.planners.solving import solve
from simulator.planning.planner import Budget, Planner, Status
from simulator.planning.task import Plan, State, mask_of
from simulator.uncertainty.prior import Evidence
from simulator.uncertainty.world import Case, World

LIKELIHOODS = (0.9, 0.75, 0.5, 0.25, 0.1, 1e-300)  # it counts on luck with at least these odds
POLISH, REMEMBERED = 3_000, 50_000
MAX_TRIES = 400  # partly decided cases, in one replan


class Prospect(NamedTuple):
    status: Status
    plan: Plan = ()
    start: State = 0  # from which the plan works


class Hope:
    def __init__(self, world: World, planner: Planner, budget: Budget | None = None) -> None:
        self.world, self.planner, self.budget = world.coarse(), planner, budget or Budget()
        self.searches = self.expanded = 0
        self._levels: dict[Evidence, Sequence[int]] = {}
        remembered = lru_cache(maxsize=REMEMBERED // world.heft)
        self._solve, self.thread = remembered(self._search), remembered(self._trace)
        self.conflict, self._within = remembered(self._conflict), remembered(self._budget)
        self._threads = WeakValueDictionary[Plan, Thread]()
        self._needless = self.world.prior.mask ^ self.world.detail

    def find(self, case: Case, left: int | None) -> Prospect:
        """A plan that works in some sample which fits the case."""
        cases, doubt = [case], False
        for _ in range(MAX_TRIES):
            if not cases:
                return Prospect(Status.GAVE_UP if doubt else Status.UNSOLVABLE)
            case = cases.pop()
            site, wishes = self.two_sided_site(case), 0
            if site is None:
                for level in self.levels(case.evidence):
                    prospect = self.plan_from(case.state | level & case.hidden, left)
                    if prospect.status is Status.SOLVED:
                        wishes = self.wishes(prospect, case.hidden)
                        if (site := self.conflict(wishes, case.evidence)) is None:
                            return prospect
                if prospect.status is not Status.SOLVED:
                    doubt |= prospect.status is not Status.UNSOLVABLE
                    continue
            assert site is not None
            branches, wishes = self.world.branches(site, case.evidence), wishes & self._mask(site)
            helpful_first = sorted(
                branches, key=lambda branch: not self.granted(branch.facts, wishes)
            )
            cases += [self.world.decide(case, site, each) for each in reversed(helpful_first)]
        return Prospect(Status.GAVE_UP)

    def two_sided_site(self, case: Case) -> int | None:
        """An undecided site with a fact that may help or hinder, so that it has no best."""
        task = self.world.task
        facts = case.hidden & task.two_sided & task.relevant
        return next(self.world.prior.sites_in(facts & ~self.obstacles), None) if facts else None

    @cached_property
    def obstacles(self) -> int:
        """The uncertain facts that can only hinder."""
        task = self.world.task
        if not (facts := self.world.prior.mask & task.two_sided):
            return 0
        helpful = set(task.goal.true)
        for operator in task.grounded(self.world.start.state)[0].operators:
            whens = (effect.when for outcome in operator.outcomes for effect in outcome.effects)
            helpful.update(operator.precondition.true, *(each.true + each.false for each in whens))
        return facts & ~mask_of(helpful)

    def levels(self, evidence: Evidence) -> Sequence[int]:
        """The uncertain facts to plan with at each likelihood. The last is the most hopeful."""
        if evidence not in self._levels:
            luck: dict[int, float] = {}
            for index, site in enumerate(self.world.prior.sites):
                odds = list(zip(site.values, self.world.odds(index, evidence), strict=True))
                for fact in site.facts:
                    hinders = bool(self.obstacles >> fact & 1)
                    luck[fact] = sum(chance for facts, chance in odds if (fact in facts) != hinders)
            levels = (
                (mask_of(fact for fact, chance in luck.items() if chance >= least) ^ self.obstacles)
                & self.world.detail
                for least in LIKELIHOODS
            )
            self._levels[evidence] = list(dict.fromkeys(levels))
        return self._levels[evidence]

    def at_best(self, case: Case) -> State:
        """The case with every undecided site at its most hopeful."""
        return case.state | case.hidden & self.levels(case.evidence)[-1]

    def plan_from(self, state: State, left: int | None) -> Prospect:
        return self._solve(state ^ state & self._needless, left)

    def wishes(self, prospect: Prospect, hidden: int) -> int:
        """The hidden facts that a plan counts on: to be absent if obstacles, and else to hold."""
        return hidden and self.granted(prospect.start, self.thread(prospect).reads & hidden)

    def granted(self, facts: int, wishes: int) -> int:
        return (facts ^ self.obstacles) & wishes

    def _conflict(self, wishes: int, evidence: Evidence) -> int | None:
        """A site to decide, if no one sample grants all the wishes."""
        prior, first_linked = self.world.prior, None
        for site in prior.sites_in(wishes):
            own, branches = wishes & self._mask(site), self.world.branches(site, evidence)
            branch = next((each for each in branches if self.granted(each.facts, own) == own), None)
            if prior.family(site).linked and first_linked is None:
                first_linked = site
            if branch is None:
                return first_linked if prior.family(site).linked else site
            evidence = prior.learn(evidence, site, branch.values[0])
        return None

    def _budget(self, left: int | None) -> Budget:
        polish = POLISH if self.budget.polish is None else self.budget.polish
        return replace(self.budget, max_steps=left, polish=polish)

    def _search(self, state: State, left: int | None) -> Prospect:
        result = solve(self.planner, self.world.task, state, self._within(left))
        self.searches, self.expanded = self.searches + 1, self.expanded + result.expanded
        return Prospect(result.status, result.plan or (), state)

    def _trace(self, prospect: Prospect) -> Thread:
        _, plan, start = prospect
        thread = self._threads.get(plan)
        if thread is None or not thread.runs_alike_from(start):
            thread = self._threads[plan] = Thread(self.world, plan, start)
        return thread

    def _mask(self, site: int) -> int:
        return self.world.prior.sites[site].mask
