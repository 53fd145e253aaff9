"""The whole state space of a small task, with each state's true distance from the goal."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from simulator.learning.control.model import BAD, GOOD, UNSOLVABLE
from simulator.planning.ground import GroundTask
from simulator.planning.kernel.best_first import (
    Heuristics,
    Strategy,
    admit,
    enqueue,
    next_successor,
)
from simulator.planning.kernel.jit import entry
from simulator.planning.kernel.space import OUT_OF_WORK, RUNNING, Space, may_go_on
from simulator.planning.kernel.transitions import Transitions
from simulator.planning.planner import Budget, Status
from simulator.planning.search import GREEDY, run
from simulator.planning.tables import Array, Rows
from simulator.planning.task import State

MAX_STATES = 200_000
_MAX_TRANSITIONS = 2_000_000
_MAX_EFFORT = 3 * 10**8


@dataclass(frozen=True, eq=False)
class Graph:
    """State 0 is the start. Goals, and states where hFF proves a dead end, have no successors."""

    task: GroundTask
    states: Array  # packed
    estimates: Array  # hFF
    successors: Rows

    @cached_property
    def distances(self) -> Array:
        """In steps; -1 in a dead end."""
        predecessors = self.successors.inverse(len(self.states))
        distances = np.full(len(self.states), -1)
        layer, distance = np.flatnonzero(self.estimates == 0), 0
        while len(layer):
            distances[layer] = distance
            reached = predecessors.take(layer).items
            layer, distance = np.unique(reached[distances[reached] < 0]), distance + 1
        return distances

    def transitions(self) -> tuple[Array, Array, Array]:
        """The sources, targets and labels of all transitions out of solvable states."""
        sources, targets = self.successors.owners(), self.successors.items
        alive = self.distances[sources] > 0
        sources, targets = sources[alive], targets[alive]
        before, after = self.distances[sources], self.distances[targets]
        return sources, targets, np.select([after < 0, after < before], [UNSOLVABLE, GOOD], BAD)


def expand_fully(task: GroundTask, state: State) -> Graph | None:
    """None where the task is too large."""
    edges = np.empty((_MAX_TRANSITIONS, 2), np.int32)
    edges[0] = 0
    space, stop = run(task, state, Budget(), GREEDY, partial(_explore, edges=edges), _MAX_EFFORT)
    if stop.status == Status.GAVE_UP:
        return None
    count, (sources, targets) = space.read("nodes"), edges[1 : edges[0, 0] + 1].T
    estimates = space.nodes["estimate"][:count].copy()
    return Graph(
        task, space.states[:count].copy(), estimates, Rows.grouped(sources, targets, count)
    )


@entry
def _explore(
    transitions: Transitions, heuristics: Heuristics, strategy: Strategy, space: Space, edges: Array
) -> None:
    """Search on past every goal, and list each transition. Row 0 of `edges` counts them."""
    now = space.progress[0]
    while may_go_on(space):
        if next_successor(transitions, heuristics, strategy, space):
            node = admit(transitions, heuristics, strategy, space)
            if node >= 0:
                enqueue(strategy, space, node, np.float64(0), np.float64(0), np.bool_(False))
            edges[0, 0] += 1
            edges[edges[0, 0], 0], edges[edges[0, 0], 1] = now.current, now.twin
            full = now.nodes > MAX_STATES or edges[0, 0] + 1 == len(edges)
            now.status = OUT_OF_WORK if full else RUNNING
