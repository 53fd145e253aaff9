"""The explored part of a decision process, solved by value iteration. It may have cycles."""

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from simulator.agents.clairvoyant import Clairvoyant
from simulator.agents.model import (
    GOAL,
    PATIENCE,
    Cases,
    Model,
    Option,
    Outlook,
    Successors,
    Work,
    later,
    ranked,
    surely_after,
)
from simulator.errors import LimitError
from simulator.planning.task import Action
from simulator.uncertainty.belief import Belief

SETTLED = 1e-14  # a change in value, or a chance, that is too small to count
BLIND_SHARE, INFORMED_SHARE = 2, 256  # a round explores one more node for so many in the graph


class Graph:
    """A tip is a node with no actions yet. It is valued by its `outlook`."""

    def __init__(self, model: Model, discount: float, outlook: Callable[[Cases], Outlook]) -> None:
        self.model, self.discount, self.outlook = model, discount, outlook
        self.nodes: dict[Cases, int] = {GOAL: 0}
        self.cases = [GOAL]
        self.tips = array("b", [False])  # whether each node is a tip with any hope
        self.hopers, self.distances, self.hopes = array("q"), array("q"), array("d")  # outlooks
        self.choices: list[list[int]] = [[]]  # of each node
        self.actions: list[Action] = []  # of each choice
        self.owners, self.ends = array("q"), array("q", [0])  # its node, and its run of edges
        self.targets, self.chances = array("q"), array("d")  # of each edge
        self.values: list[NDArray[np.float64]] = []  # by steps left; the last holds for any more
        self.paid = 0  # work, for the memory that those take

    def node(self, cases: Cases) -> int:
        node = self.nodes.setdefault(cases, len(self.cases))
        if node == len(self.cases):
            self.cases.append(cases)
            self.choices.append([])
            self.tips.append(bool(outlook := self.outlook(cases)))
            for distance, chance in outlook:
                self.hopers.append(node)
                self.distances.append(distance)
                self.hopes.append(chance)
        return node

    def is_tip(self, node: int) -> bool:
        return bool(self.tips[node])

    def add(self, node: int, choices: Iterable[tuple[Action, Successors]]) -> None:
        self.tips[node] = False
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
        live = np.array(self.tips, np.bool_)[self.hopers]
        hopers, distances = np.array(self.hopers)[live], np.array(self.distances)[live]
        hopes = np.array(self.hopes)[live] * self.discount**distances
        due = np.ones_like(distances) if left is None else distances  # when each starts to count
        guesses, farthest = 1.0 * (np.arange(len(self.cases)) == 0), due.max(initial=0)
        self.values, steps = [guesses], 0
        while steps != left:
            steps, before = steps + 1, self.values[-1]
            work.spend(10 + len(targets) // 250)
            if (unpaid := len(self.values) * len(targets) // 25 - self.paid) > 0:
                work.spend(unpaid)
                self.paid += unpaid
            if steps <= farthest:
                now = due == steps
                guesses = guesses + np.bincount(hopers[now], hopes[now], len(guesses))
            values = guesses.copy()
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

    To keep the rounds few, each explores past the tips that were met, and then others: many if
    all tips look alike, and few if the clairvoyant tells them apart.
    """
    informed, left = _clairvoyance(model, beliefs, work), beliefs[0].left
    graph = Graph(model, PATIENCE, informed or (lambda tip: surely_after(model.least_steps(tip))))
    roots = [graph.node(model.focus(belief.cases)) for belief in beliefs]
    tips, oldest = deque(roots), 0
    while True:
        quota = len(tips) + len(graph.cases) // (INFORMED_SHARE if informed else BLIND_SHARE)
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


def _clairvoyance(
    model: Model, beliefs: Sequence[Belief], work: Work
) -> Callable[[Cases], Outlook] | None:
    """Under a hidden :init, if a quarter of the work pays for it."""
    if model.world.sighted:
        return None
    starts, share = [case for each in beliefs for case, _ in each.cases], Work(work.total // 4)
    try:
        return partial(Clairvoyant(model.world, starts, share).outlook, work=work)
    except LimitError:
        return None
    finally:
        work.spend(share.spent)
