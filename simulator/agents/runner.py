"""One agent in a race: timed runs in samples, and then over the prior if that looks cheap."""

import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import partial

from simulator.errors import LimitError
from simulator.execution.agent import Agent, Decision
from simulator.execution.evaluation import Performance, Progress, Runs, agent_exactly
from simulator.execution.walk import Leaf, walk
from simulator.uncertainty.belief import Belief
from simulator.uncertainty.branching import Brancher, Shares
from simulator.uncertainty.samples import Row, Samples
from simulator.uncertainty.world import World

BATCHES = 40
NEARLY_ALL = 1.25  # the situations thought to exist, over those met

Situation = tuple[Belief, Hashable]  # with the agent's memory


class Runner:
    """Stands in for an agent, and spares it a decision that it has made before."""

    def __init__(self, agent: Agent, world: World) -> None:
        self.agent, self.world, self.seconds = agent, world, 0.0
        self.decisions: dict[Situation, Decision] = {}
        self.batches, self.meetings = 0, Counter[Situation]()  # how many batches met each
        self._met: set[Situation] = set()  # in this batch, or in the exact walk
        self._tick: Callable[[], None] = lambda: None

    def act(self, belief: Belief, memory: Hashable) -> Decision:
        self._met.add(situation := (belief, memory))
        if (decision := self.decisions.get(situation)) is None:
            started = time.thread_time()
            decision = self.agent.act(belief, memory)
            self.seconds += time.thread_time() - started
            self.decisions[situation] = decision._replace(candidates=(), ahead=())
            self._tick()
        return decision

    def sampled(self, samples: Samples, progress: Progress) -> Runs:
        """Progress counts episodes that have ended."""
        return Runs.of(self._leaves(samples, progress), samples.count)

    def exactly(self, situations: int, progress: Progress) -> Performance | None:
        """None past so many situations, unless sampling seems to have met most of them."""
        met = len(self.decisions)
        if self.likely_situations() > max(situations, NEARLY_ALL * met):
            return None
        most = max(situations, 4 * met)
        self._met, self._tick = set(), lambda: progress(len(self._met), most)
        try:
            return agent_exactly(self, self.world, most)
        except LimitError:
            return None

    def likely_situations(self) -> float:
        """Chao's estimate of how many there are in all, which errs low.

        Many are still unmet if far more were met by just one batch than by two.
        """
        counts = Counter(self.meetings.values())
        unmet = counts[1] * (counts[1] - 1) / (2 * (counts[2] + 1))
        return len(self.meetings) + unmet * (1 - 1 / max(self.batches, 1))

    def _leaves(self, samples: Samples, progress: Progress) -> Iterator[Leaf[Row]]:
        brancher, count = Brancher(self.world, Shares(samples)), samples.count
        self.batches = min(BATCHES, count)
        for batch in range(self.batches):
            first, end = (count * each // self.batches for each in (batch, batch + 1))
            self._met, self._tick = set(), partial(progress, first, count)
            yield from walk(brancher, self, (1 << end) - (1 << first), self.world.cap)
            self.meetings.update(self._met)
            progress(end, count)
