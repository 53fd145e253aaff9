"""Robust FF: merge plans into a policy, until the chance of having to replan is small.

Plans start from the likely beliefs that the policy does not cover. Where the policy can lead to a
dead end, other actions are tried too, and value iteration chooses among them.
"""

from simulator.agents.determiniser import Wish
from simulator.agents.envelope import Envelope
from simulator.agents.graph import Graph
from simulator.agents.setting import Setting

TIPS_A_ROUND = 8


class RobustFF(Envelope):
    def __init__(
        self, setting: Setting, threshold: float = 0.05, rounds: int = 40, nodes: int = 1000
    ) -> None:
        super().__init__(setting, rounds, nodes)
        self.threshold = threshold

    def grow(self, graph: Graph, reached: dict[int, float], left: int | None) -> bool:
        size = len(graph.actions)
        tips = sorted(filter(graph.is_tip, reached), key=lambda node: -reached[node])
        if sum(reached[node] for node in tips) > self.threshold:
            for node in tips[:TIPS_A_ROUND]:
                self._merge_plan(graph, node)
        if len(graph.actions) == size and self._risks_dead_end(graph, reached, left):
            for node in [node for node, choices in enumerate(graph.choices) if choices]:
                graph.add(node, self.model.choices(graph.cases[node]))
        return len(graph.actions) > size

    def _merge_plan(self, graph: Graph, node: int) -> None:
        """Follow a plan through the likeliest outcomes that leave it intact."""
        cases = graph.cases[node]
        wish = self.plans.find(cases, None, False)
        while isinstance(wish, Wish) and cases and graph.is_tip(graph.nodes[cases]):
            action, wish = wish.actions[0], wish.rest
            successors = self.model.successors(cases, action)
            graph.add(graph.nodes[cases], [(action, successors)])
            intact = [each for each in successors if self.plans.holds(wish, each[1])]
            cases = max(intact, key=lambda each: each[0])[1] if intact else ()

    def _risks_dead_end(self, graph: Graph, reached: dict[int, float], left: int | None) -> bool:
        return any(
            after != 0 and after not in reached
            for node in reached
            if graph.choices[node] and graph.value(node, left)
            for _, after in graph.edges(graph.best(node, left))
        )
