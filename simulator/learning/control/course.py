"""The training tasks: small ones to learn from, and larger ones to choose among models on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from simulator.errors import InputError
from simulator.learning.control.graphs import MAX_STATES, Graph, expand_fully
from simulator.learning.control.model import FORMAT, VERSION, Method, Model, Ranking, Tree
from simulator.learning.control.planner import GuidedPlanner, effort_of
from simulator.learning.features.pool import Pool
from simulator.learning.progress import Progress, quiet
from simulator.planning.ground import GroundTask
from simulator.planning.planner import Budget, Result
from simulator.planning.tables import unpack
from simulator.planning.task import State

Start = tuple[GroundTask, State]

_MISSES = 8  # after this many tasks in a row are too large, larger ones are not tried
_POOL_STATES = 240
_TRIALS = 12
_TRIAL_EFFORT = 5 * 10**7
_FAILURE = 3 * 10**4 * _TRIAL_EFFORT  # the effort times the expansions that a failure counts as


class Trained(NamedTuple):
    model: Model
    report: list[str]  # the model in words, and how well it does
    notes: list[str]  # on tasks that were skipped


@dataclass(frozen=True)
class Course:
    graphs: list[Graph]
    trials: list[Start]
    has_hard_trials: bool  # on tiny tasks, good and bad models search equally well
    notes: list[str]
    seed: int
    progress: Progress

    @staticmethod
    def of(
        starts: Sequence[Start],
        seed: int = 0,
        progress: Progress = quiet,
        trials: Sequence[Start] = (),
    ) -> "Course":
        """Without `trials`, the tasks that are too large to expand serve as those."""
        if len(names := sorted({task.problem.domain.name for task, _ in starts})) > 1:
            raise InputError(f"the tasks must share one domain, not {' and '.join(names)}.")
        if any(task.stochastic for task, _ in starts):
            raise InputError("search control is learned from tasks without random effects.")
        graphs: list[Graph] = []
        large, useless, misses = [], [], 0
        for done, start in enumerate(sorted(starts, key=lambda start: len(start[0].operators))):
            progress("Expanding tasks", done, len(starts))
            graph = expand_fully(*start) if misses < _MISSES else None
            misses = 0 if graph else misses + 1
            if graph is None:
                large.append(start)
            elif graph.distances[0] > 0:
                graphs.append(graph)
            else:
                useless.append(start)
        notes = _skipped(large, f"too large to expand (the limit is {MAX_STATES:,} states)")
        notes += _skipped(useless, "unsolvable, or solved from the start")
        if not graphs:
            raise InputError(" ".join(["there is no task to learn from.", *notes]))
        hard = trials or large
        small = [(graph.task, unpack(graph.states[0])) for graph in graphs]
        ladder = hard if len(hard) >= _TRIALS else [*small, *hard][-_TRIALS:]
        rungs = np.unique(np.linspace(0, len(ladder) - 1, _TRIALS).astype(int))
        chosen = [ladder[rung] for rung in rungs]
        return Course(graphs, chosen, len(hard) >= _TRIALS // 3, notes, seed, progress)

    def model(self, method: Method, tree: Tree, ranking: Ranking) -> Model:
        domain = self.graphs[0].task.problem.domain.name
        return Model(FORMAT, VERSION, method, domain, tree, ranking)

    def pool(self, graphs: Sequence[Graph], relaxed: bool) -> Pool:
        """Features that tell some states of these graphs apart."""
        random = np.random.default_rng(self.seed)
        graphs = sorted(graphs, key=lambda graph: len(graph.states))[-12:]
        samples = []
        for graph in graphs:
            sources, targets, _ = graph.transitions()
            chosen = random.choice(np.union1d(sources, targets), _POOL_STATES // len(graphs))
            samples.append((graph.task, graph.states[chosen]))
        return Pool(samples, relaxed, partial(self.progress, "Generating features"))

    def best(self, planners: Sequence[GuidedPlanner]) -> Model:
        """The model with the least effort times expansions on the trials, by geometric mean."""
        lowest, best = math.inf, planners[0]
        floors = [0.0] * len(self.trials)
        for done, planner in enumerate(planners):
            self.progress("Trying models", done, len(planners))
            scores: list[float] = []
            for task, state in self.trials:
                result = planner.search(task, state, Budget(), effort=_TRIAL_EFFORT)
                scores.append(_score(result))
                if sum(scores) + sum(floors[len(scores) :]) >= lowest:
                    break
            else:
                # A rival is dropped once even a quarter of the leader's product cannot save it.
                lowest, best = sum(scores), planner
                floors = [score - math.log(4) for score in scores]
        return best.model


def _score(result: Result) -> float:
    if result.plan is None:
        return math.log(_FAILURE)
    return math.log(effort_of(result)) + math.log(result.expanded + 1)


def _skipped(starts: Sequence[Start], reason: str) -> list[str]:
    names = sorted({task.problem.name for task, _ in starts})
    listed = ", ".join(names[:4]) + (", …" if len(names) > 4 else "")
    return [f"Skipped {len(starts)} as {reason}: {listed}."] if starts else []
