"""The explored part of a decision process, solved by value iteration. It may have cycles."""

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from simulator.agents.model import (
    GOAL,
    NEVER,
    PATIENCE,
    Cases,
    Model,
    Option,
    Successors,
    Work,
    later,
    ranked,
)
from simulator.planning.task import Action
from simulator.uncertainty.belief import Belief

SETTLED = 1e-14  # a change in value, or a chance, that is too small to count


class Graph:
    """A tip is a node with no actions yet. It counts as a success after `distance` steps."""

    def __init__(self, model: Model, discount: float, distance: Callable[[Cases], int]) -> None:
        self.model, self.discount, self.distance = model, discount, distance
        self.nodes: dict[Cases, int] = {GOAL: 0}
        self.cases = [GOAL]
        self.distances = array("q", [0])  # NEVER once a node is expanded
        self.choices: list[list[int]] = [[]]  # of each node
        self.actions: list[Action] = []  # of each choice
        self.owners, self.ends = array("q"), array("q", [0])  # its node, and its run of edges
        self.targets, self.chances = array("q"), array("d")  # of each edge
        self.values: list[NDArray[np.float64]] = []  # by steps left; the last holds for any more

    def node(self, cases: Cases) -> int:
        node = self.nodes.setdefault(cases, len(self.cases))
        if node == len(self.cases):
            self.cases.append(cases)
            self.distances.append(self.distance(cases))
            self.choices.append([])
        return node

    def is_tip(self, node: int) -> bool:
        return 0 < self.distances[node] < NEVER

    def add(self, node: int, choices: Iterable[tuple[Action, Successors]]) -> None:
        self.distances[node] = NEVER
        known = [self.actions[choice] for choice in self.choices[node]]
        for action, successors in choices:
            if action not in known:
                self.choices[node].append(len(self.actions))
                self.actions.append(action)
                self.owners.append(node)
                for chance, after in successors:
                    self.targets.append(self.node(after))
                    self.chances.append(chance)
                self.ends.append(len(self.targets))

    def solve(self, left: int | None, work: Work) -> None:
        """Values rise from zero, so a cycle that never reaches the goal is worth nothing."""
        owners, targets, chances = map(np.array, (self.owners, self.targets, self.chances))
        choices = np.repeat(np.arange(len(owners)), np.diff(self.ends))
        distances = np.array(self.distances)
        guesses = np.where(distances < NEVER, self.discount**distances, 0)
        farthest = 0 if left is None else distances[distances < NEVER].max()
        self.values, steps = [1.0 * (distances == 0)], 0
        while steps != left:
            steps, before = steps + 1, self.values[-1]
            work.spend(10 + len(targets) // (250 if left is None else 25))
            values = guesses.copy() if left is None else guesses * (distances <= steps)
            worth = np.bincount(choices, chances * before[targets], len(owners))
            np.maximum.at(values, owners, self.discount * worth)
            self.values[0 if left is None else steps :] = [values]
            if steps >= farthest and (values - before).max() < SETTLED:
                break

    def value(self, node: int, left: int | None) -> float:
        return float(self._table(left)[node])

    def edges(self, choice: int) -> list[tuple[float, int]]:
        span = slice(self.ends[choice], self.ends[choice + 1])
        return list(zip(self.chances[span], self.targets[span], strict=True))

    def worth(self, choice: int, left: int | None) -> float:
        values = self._table(later(left))
        return self.discount * float(sum(c * values[node] for c, node in self.edges(choice)))

    def best(self, node: int, left: int | None) -> int:
        return max(self.choices[node], key=lambda choice: self.worth(choice, left))

    def candidates(self, node: int, left: int | None) -> tuple[tuple[Action, float], ...]:
        return ranked((self.actions[each], self.worth(each, left)) for each in self.choices[node])

    def reached(self, roots: Iterable[int], left: int | None) -> dict[int, float]:
        """The nodes with hope that the greedy policy meets, with roughly their chances."""
        layer, reached = dict.fromkeys(roots, 1.0), dict[int, float]()
        while layer:
            following: dict[int, float] = {}
            for node, mass in layer.items():
                again = node in reached and (left is None or mass < SETTLED)
                if node and not again and self.value(node, left):
                    reached[node] = reached.get(node, 0) + mass
                    edges = self.edges(self.best(node, left)) if self.choices[node] else []
                    for chance, after in edges:
                        following[after] = following.get(after, 0) + mass * chance
            layer, left = following, later(left)
        return reached

    def options(self, belief: Belief, explain: bool) -> Sequence[Option]:
        node = self.nodes.get(self.model.focus(belief.cases), 0)
        weighed = self.candidates(node, belief.left)
        options = [Option((action,), value, then=self) for action, value in weighed]
        return options if options and options[0].success else ()

    def _table(self, left: int | None) -> NDArray[np.float64]:
        return self.values[-1 if left is None else min(left, len(self.values) - 1)]


def best_policy(model: Model, beliefs: Sequence[Belief], work: Work) -> Graph:
    """Tips are valued hopefully, so a greedy policy that meets none of them is optimal.

    To keep the rounds few, each explores well past the tips that were met, and then others.
    """
    graph, left = Graph(model, PATIENCE, model.least_steps), beliefs[0].left
    roots = [graph.node(model.focus(belief.cases)) for belief in beliefs]
    tips, oldest = deque(roots), 0
    while True:
        quota = len(tips) + len(graph.cases) // 2
        while quota and (tips or oldest < len(graph.cases)):
            node, oldest = (tips.popleft(), oldest) if tips else (oldest, oldest + 1)
            if graph.is_tip(node):
                first, quota = len(graph.targets), quota - 1
                graph.add(node, model.expand(graph.cases[node], work))
                tips.extend(graph.targets[first:])
        graph.solve(left, work)
        reached = graph.reached(roots, left)
        work.spend(10 * len(reached))
        if not (tips := deque(filter(graph.is_tip, reached))):
            return graph
