"""The ceiling: the chance that a sample can be solved by an agent who sees all of it."""

import heapq
from contextlib import suppress
from itertools import count

from simulator.errors import LimitError
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import FRESH, Progress, unwatched
from simulator.execution.hope import Hope, Prospect
from simulator.execution.rows import StartRows, successes
from simulator.planners.builtin import Builtin
from simulator.planning.planner import Budget, Status
from simulator.uncertainty.branching import by_odds
from simulator.uncertainty.inference import require_exact_odds
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import Case, World

FEW_SITES = 16
SEARCHES_IF_FEW, SEARCHES_IF_MANY = 6_000, 150  # before sampling takes over
GATHERED_CASES = 30_000
USUAL_SAMPLES, MOST_SAMPLES, MAX_UNDECIDED = 2_000, 20_000, 20
CROWDED = 250  # sites, past which more than the usual samples take too much memory
# What sampling may spend up to the usual samples, and beyond them. A plan found costs the most.
USUAL_WORK, FURTHER_WORK, PLAN_WORK = 40_000, 4_000, 4
ANY_PLAN = Budget(polish=0)
ROUNDING = 1e-10
TOO_MANY = "this world has too many cases for an exact ceiling."


def ceiling(world: World, seed: int = 0, progress: Progress = unwatched) -> Estimate | None:
    """Exact where that is cheap, and from fresh samples otherwise. None under random effects."""
    if world.task.stochastic:
        return None
    sites = len(list(world.prior.sites_in(world.start.hidden & world.task.relevant)))
    if world.max_steps is None and world.gathered(world.start) is not None:
        with suppress(LimitError):
            return gathered_ceiling(world, GATHERED_CASES // world.heft)
    with suppress(LimitError):
        searches = SEARCHES_IF_FEW if sites <= FEW_SITES else SEARCHES_IF_MANY // world.heft
        return exact_ceiling(world, searches)
    count = USUAL_SAMPLES if len(world.prior.sites) > CROWDED else MOST_SAMPLES
    return sampled_ceiling(Samples(world, count, seed, stream=FRESH), progress)


def gathered_ceiling(world: World, work: int = GATHERED_CASES) -> Estimate:
    """With no step limit: decide one site after another, and merge cases that yield the same."""
    require_exact_odds(world.prior)
    hope, task = Hope(world, Builtin(), ANY_PLAN), world.task
    brancher, cases = by_odds(hope.world), {world.start: 1.0}
    hidden = world.start.hidden & task.relevant
    ways_first = (*world.prior.sites_in(hidden & ~task.consumable), *world.prior.sites_in(hidden))
    for site in dict.fromkeys(ways_first):
        if (work := work - len(cases)) < 0:
            raise LimitError(TOO_MANY)
        before, cases = cases, {}
        for case, mass in (each for pair in before.items() for each in brancher.split(*pair, site)):
            case = world.gathered(case) or case
            cases[case] = cases.get(case, 0) + mass
    verdicts = [(hope.plan_from(case.state, None).status, mass) for case, mass in cases.items()]
    if any(status is Status.GAVE_UP for status, _ in verdicts):
        raise LimitError(TOO_MANY)
    return Estimate.exactly(sum(mass for status, mass in verdicts if status is Status.SOLVED))


def exact_ceiling(world: World, searches: int = SEARCHES_IF_FEW) -> Estimate:
    """Plan for the most hopeful case, count the samples where that plan works, and go on."""
    require_exact_odds(world.prior)
    hope = Hope(world, Builtin(), ANY_PLAN)
    brancher, prior, order = by_odds(hope.world), world.prior, count()
    queue = [(-1.0, next(order), world.start)]
    solved, unsettled = 0.0, 1.0
    while queue and unsettled > ROUNDING:
        weight, _, case = heapq.heappop(queue)
        prospect = _most_hopeful(hope, case)
        if (searches := searches - 1) < 0 or prospect.status in (Status.GAVE_UP, Status.TIMEOUT):
            raise LimitError(TOO_MANY)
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
                raise LimitError(TOO_MANY)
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
    """Each plan found settles every sample in which it works. It takes as many as it can afford."""
    world, start = samples.world, StartRows(samples)
    hope, waiting, solved = Hope(world, Builtin(), ANY_PLAN), samples.everyone, 0
    undecided = work = count = 0
    while count < samples.count and undecided < MAX_UNDECIDED:
        if work * world.heft > (USUAL_WORK if count < USUAL_SAMPLES else FURTHER_WORK):
            break
        status, plan, _ = hope.plan_from(samples.state(count), world.max_steps)
        if status is Status.SOLVED:
            solved |= successes(start, plan, skip=False)
        undecided += status not in (Status.SOLVED, Status.UNSOLVABLE)
        work += PLAN_WORK if plan else 1
        waiting &= ~(solved | 1 << count)
        count = (waiting & -waiting).bit_length() - 1 if waiting else samples.count
        progress(min(count, USUAL_SAMPLES), USUAL_SAMPLES)
    return Estimate.counted((solved & (1 << count) - 1).bit_count(), count, undecided)
