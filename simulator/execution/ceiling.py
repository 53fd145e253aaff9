"""The ceiling: the chance that a sample can be solved by an agent who sees all of it."""

import heapq
from itertools import count

from simulator.errors import LimitError
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import FRESH, Progress, unwatched
from simulator.execution.hope import Hope, Prospect
from simulator.execution.rows import StartRows, successes
from simulator.planners.builtin import Builtin
from simulator.planning.planner import Budget, Status
from simulator.uncertainty.branching import by_odds
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import Case, World

FEW_SITES = 16
SEARCHES_IF_FEW, SEARCHES_IF_MANY = 6_000, 150  # before sampling takes over
FRESH_SAMPLES, MAX_UNDECIDED = 2_000, 20
ANY_PLAN = Budget(polish=0)
ROUNDING = 1e-10


def ceiling(world: World, seed: int = 0, progress: Progress = unwatched) -> Estimate | None:
    """Exact where that is cheap, and from fresh samples otherwise. None under random effects."""
    if world.task.stochastic:
        return None
    sites = len(list(world.prior.sites_in(world.start.hidden & world.task.relevant)))
    try:
        return exact_ceiling(
            world, SEARCHES_IF_FEW if sites <= FEW_SITES else SEARCHES_IF_MANY // world.heft
        )
    except LimitError:
        return sampled_ceiling(Samples(world, FRESH_SAMPLES, seed, stream=FRESH), progress)


def exact_ceiling(world: World, searches: int = SEARCHES_IF_FEW) -> Estimate:
    """Plan for the most hopeful case, count the samples where that plan works, and go on."""
    hope = Hope(world, Builtin(), ANY_PLAN)
    brancher, prior, order = by_odds(hope.world), world.prior, count()
    queue = [(-1.0, next(order), world.start)]
    solved, unsettled = 0.0, 1.0
    while queue and unsettled > ROUNDING:
        weight, _, case = heapq.heappop(queue)
        prospect = _most_hopeful(hope, case)
        if (searches := searches - 1) < 0 or prospect.status in (Status.GAVE_UP, Status.TIMEOUT):
            raise LimitError("this world has too many cases for an exact ceiling.")
        if prospect.status is Status.UNSOLVABLE:
            unsettled += weight
            continue
        working, others = [(case, -weight)], []
        if (site := hope.two_sided_site(case)) is not None:
            working, others = [], brancher.split(case, -weight, site)
        wishes = hope.wishes(prospect, case.hidden) if working else 0
        for site in prior.sites_in(wishes):
            own = wishes & prior.sites[site].mask
            split = [each for pair in working for each in brancher.split(*pair, site)]
            working = [each for each in split if hope.granted(each[0].state, own) == own]
            others += [each for each in split if hope.granted(each[0].state, own) != own]
            if len(working) > searches:
                raise LimitError("this world has too many cases for an exact ceiling.")
        won = sum(mass for _, mass in working)
        solved, unsettled = solved + won, unsettled - won
        for other, mass in others:
            heapq.heappush(queue, (-mass, next(order), other))
    return Estimate.exactly(solved + max(unsettled, 0) if queue else solved)


def _most_hopeful(hope: Hope, case: Case) -> Prospect:
    if hope.two_sided_site(case) is not None:
        return Prospect(Status.SOLVED)
    return hope.plan_from(hope.at_best(case), hope.world.max_steps)


def sampled_ceiling(samples: Samples, progress: Progress = unwatched) -> Estimate:
    """Each plan found settles every sample in which it works."""
    hope, start = Hope(samples.world, Builtin(), ANY_PLAN), StartRows(samples)
    waiting, solved, undecided = samples.everyone, 0, 0
    while waiting and undecided < MAX_UNDECIDED:
        index = waiting.bit_length() - 1
        status, plan, _ = hope.plan_from(samples.state(index), samples.world.max_steps)
        if status is Status.SOLVED:
            works = successes(start, plan, skip=False) & waiting
            solved, waiting = solved + works.bit_count(), waiting ^ works
        else:
            undecided += status is not Status.UNSOLVABLE
        waiting &= ~(1 << index)
        progress(samples.count - waiting.bit_count(), samples.count)
    return Estimate.counted(solved, samples.count, undecided + waiting.bit_count())
