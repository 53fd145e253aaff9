"""The merit of a plan during the search, and the record of the best ones met."""

from collections.abc import Iterable
from math import log

from simulator.errors import LimitError
from simulator.execution.course import Course
from simulator.execution.rows import StartRows, endings, successes
from simulator.planning.task import Plan
from simulator.uncertainty.samples import Samples

LENGTH = 0.01  # what each step costs, in log-odds
RARE_WORK, TINY = 20_000, 1e-300
RARE_STEP = 12  # a step scored exactly costs about so many on the samples
MAX_REMEMBERED = 200_000


def overrun_price(steps: int, limit: int | None) -> float:
    """Low at first, so that the search can pass through plans that are a little too long."""
    over = 0 if limit is None else max(steps - limit, 0)
    return 0.06 * over + 0.01 * over**2


class Judge:
    """Plans run under `skip` on one fixed set of samples."""

    def __init__(self, samples: Samples) -> None:
        self.start, self.count, self.world = StartRows(samples), samples.count, samples.world
        self.shortest: dict[int, Plan] = {}  # for each number of successes
        self.most = 0
        self.work = 0  # steps scored
        self._hits: dict[int, int] = {}

    def hits(self, plan: Plan) -> int:
        """The plan's successes with no step limit."""
        if (hits := self._hits.get(key := hash(plan))) is None:
            if len(self._hits) > MAX_REMEMBERED:
                self._hits.clear()
            hits = self._hits[key] = self._record(plan)
        return hits

    def merit(self, plan: Plan) -> float:
        """The log-odds of success, less the price of the plan's steps."""
        hits = self.hits(plan)
        return log((hits + 0.1) / (self.count - hits + 1)) - self._price(plan)

    def rare_merit(self, plan: Plan) -> float:
        """For plans that succeed too seldom to show it on the samples."""
        self.hits(plan)
        self.work += RARE_STEP * len(plan)
        try:
            chance = Course(self.world, plan, self.world.start).chance(True, RARE_WORK)
        except LimitError:
            chance = 0
        return log(chance + TINY) - 3 * self._price(plan)

    def share(self, plan: Plan) -> float:
        return successes(self.start, plan, skip=True).bit_count() / self.count

    def finalists(self, count: int) -> list[Plan]:
        return [self.shortest[hits] for hits in sorted(self.shortest, reverse=True)[:count]]

    def front(self) -> Iterable[Plan]:
        """The plans that no shorter one matches on the samples."""
        length = float("inf")
        for plan in self.finalists(len(self.shortest)):
            if len(plan) < length:
                length = len(plan)
                yield plan

    def _price(self, plan: Plan) -> float:
        return LENGTH * len(plan) + overrun_price(len(plan), self.world.max_steps)

    def _record(self, plan: Plan) -> int:
        """Keep the plan as far as it is of use within the limit. Returns its hits with no limit."""
        limit = len(plan) if self.world.max_steps is None else self.world.max_steps
        hits = in_time = used = 0
        self.work += len(plan)
        for steps, won, _ in endings(self.start, plan, skip=True):
            if won:
                hits += won.bit_count()
                in_time, used = (hits, steps) if steps <= limit else (in_time, used)
        if in_time and (in_time not in self.shortest or used < len(self.shortest[in_time])):
            self.shortest[in_time], self.most = plan[:used], max(self.most, in_time)
        return hits
