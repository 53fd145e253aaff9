"""What agents that grow a partial policy have in common."""

from abc import ABC, abstractmethod
from functools import lru_cache

from simulator.agents.determiniser import DISCOUNT
from simulator.agents.ff_replan import FFReplan
from simulator.agents.graph import Graph
from simulator.agents.model import NEVER, Cases, Work, model_of, surely_after
from simulator.agents.setting import Setting
from simulator.execution.agent import Decision
from simulator.uncertainty.belief import Belief


class Envelope(ABC):
    """It follows its policy, and grows a new one whenever a run leaves that."""

    def __init__(self, setting: Setting, rounds: int, nodes: int) -> None:
        self.model, self.base = model_of(setting.world), FFReplan(setting)
        self.world, self.plans = self.model.world, self.base.plans
        self.rounds, self.nodes = rounds, nodes
        self.policy = lru_cache(256)(self._policy)

    @abstractmethod
    def grow(self, graph: Graph, reached: dict[int, float], left: int | None) -> bool:
        """Extend the graph, given what its greedy policy reaches. False if there is no need."""

    def act(self, belief: Belief, memory: Graph | None) -> Decision:
        cases, left, graph = self.model.focus(belief.cases), belief.left, memory
        if graph is None or not graph.options(belief, False):
            graph = self.policy(cases, left)
        if not graph.options(belief, False):
            return self.base.act(belief, None)._replace(memory=None)
        candidates = graph.candidates(graph.nodes[cases], left)
        replanned = memory is not None and graph is not memory
        reason = "the run left the policy" if replanned else "follow the policy"
        return Decision(candidates[0][0], graph, (), replanned, reason, candidates)

    def _policy(self, cases: Cases, left: int | None) -> Graph:
        graph = Graph(self.model, DISCOUNT, lambda tip: surely_after(self.plans.distance(tip)))
        root, work = graph.node(cases), Work(NEVER)
        graph.solve(left, work)
        for _ in range(self.rounds):
            if len(graph.cases) > self.nodes or not self.grow(
                graph, graph.reached([root], left), left
            ):
                break
            graph.solve(left, work)
        return graph
