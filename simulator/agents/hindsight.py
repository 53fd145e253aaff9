"""Hindsight optimisation: solve sampled futures after each action, and take the best mean.

Each future is solved as if it were known, so the method is optimistic and never pays to look.
"""

import heapq
from functools import lru_cache
from itertools import count

from simulator.agents.determiniser import DISCOUNT
from simulator.agents.greedy import Greedy
from simulator.agents.model import CACHED, NEVER, Cases, draw, later, random_for
from simulator.agents.setting import Setting
from simulator.planning.task import Action, State
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import Case

FUTURE_WORK = 60  # expansions for one future under random effects


class Hindsight(Greedy):
    about = "the best mean over solved futures"

    def __init__(self, setting: Setting, futures: int = 20) -> None:
        super().__init__(setting)
        self.futures = futures
        self.starts = lru_cache(CACHED)(self._starts)

    def values(self, cases: Cases, left: int | None) -> dict[Action, float]:
        actions = [action for action, _ in self.model.choices(cases)]
        random, task = random_for(cases, self.seed), self.world.task
        values = dict.fromkeys(actions, 0.0)
        for future in range(self.futures):
            if task.stochastic:
                luck = [random.random() for _ in range(FUTURE_WORK + 1)]
                steps = [self._with_luck(cases, left, action, luck) for action in actions]
            else:
                [(case, _)] = random.choices(cases, [mass for _, mass in cases])
                state = case.state | self.starts(case._replace(state=0))[future]
                steps = [self._in_sample(state, left, action) for action in actions]
            for action, length in zip(actions, steps, strict=True):
                values[action] += DISCOUNT**length / self.futures
        return values

    def _starts(self, case: Case) -> list[State]:
        """What the unseen sites hold in each future. These stay put while there is no news."""
        samples = Samples(self.world, self.futures, self.seed, stream="hindsight", given=case)
        states = (samples.state(index) for index in range(self.futures))
        return [state & self.world.detail for state in states]

    def _in_sample(self, state: State, left: int | None, action: Action) -> int:
        after = self.world.task.step(state, action)
        plan = self.plans.solve(
            self.world.task, state if after is None else after, later(left)
        ).plan
        return NEVER if plan is None else 1 + len(plan)

    def _with_luck(self, cases: Cases, left: int | None, action: Action, luck: list[float]) -> int:
        """Greedy search in a future that fixes the luck of each step."""
        order, seen = count(), set()
        queue = [(0, next(order), 1, draw(self.model.successors(cases, action), luck[0]))]
        for _ in range(FUTURE_WORK):
            if not queue:
                return NEVER
            distance, _, steps, cases = heapq.heappop(queue)
            if not cases:
                return steps
            for _, successors in self.model.choices(cases) if steps != left else ():
                after = draw(successors, luck[steps])
                rest = self.plans.distance(after, later(left, steps + 1))
                if rest < NEVER and (after, steps) not in seen:
                    seen.add((after, steps))
                    heapq.heappush(queue, (rest, next(order), steps + 1, after))
        return steps + distance
