"""Prioritized sweeping: update where the change is largest, and then queue what leads there."""

import heapq
from itertools import count

from simulator.agents.practice import Experience
from simulator.agents.setting import Setting
from simulator.agents.tabular import Pair, Tabular
from simulator.uncertainty.belief import Belief

SMALLEST_CHANGE = 1e-4


class Sweeping(Tabular):
    def __init__(self, setting: Setting, episodes: int = 400, replays: int = 10) -> None:
        super().__init__(setting)
        self.replays, self.order = replays, count()
        self.queue: list[tuple[float, int, Pair]] = []
        self.predecessors: dict[Belief, dict[Pair, None]] = {}
        self.practise(episodes, exploration=0.02)

    def learn(self, step: Experience) -> None:
        pair = self.record(step)
        self.predecessors.setdefault(step.after, {})[pair] = None
        self._enqueue(pair)
        for _ in range(1 + self.replays):
            if not self.queue:
                break
            pair = heapq.heappop(self.queue)[2]
            self.update(pair)
            for earlier in self.predecessors.get(pair[0], ()):
                self._enqueue(earlier)

    def _enqueue(self, pair: Pair) -> None:
        change = abs(self.target(pair) - self.table[pair[0]][pair[1]])
        if change > SMALLEST_CHANGE:
            heapq.heappush(self.queue, (-change, next(self.order), pair))
