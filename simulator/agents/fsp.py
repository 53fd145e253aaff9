"""FSP*: expand the tips that the greedy policy reaches, and solve again, until it reaches none.

Tips are valued by the relaxed heuristic. Given room it ends with the best discounted policy.
"""

from simulator.agents.envelope import Envelope
from simulator.agents.graph import Graph
from simulator.agents.setting import Setting


class ForwardSearch(Envelope):
    def __init__(self, setting: Setting, rounds: int = 120, nodes: int = 1000) -> None:
        super().__init__(setting, rounds, nodes)

    def grow(self, graph: Graph, reached: dict[int, float], left: int | None) -> bool:
        tips = [node for node in reached if graph.is_tip(node)]
        for node in tips:
            graph.add(node, self.model.choices(graph.cases[node]))
        return bool(tips)
