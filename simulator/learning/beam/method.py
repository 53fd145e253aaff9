"""Train a linear ranking with perceptron updates, and plan with a beam under it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from simulator.errors import InputError
from simulator.learning.control.course import Course, Trained
from simulator.learning.control.graphs import Graph
from simulator.learning.control.model import Model, Ranking, Tree
from simulator.learning.control.planner import GuidedPlanner
from simulator.learning.control.practice import course_for
from simulator.learning.control.regression import candidate_rankings
from simulator.learning.features.program import Program
from simulator.learning.features.reader import FAR
from simulator.learning.progress import Progress, quiet
from simulator.planning.kernel.best_first import Strategy
from simulator.planning.tables import Array
from simulator.uncertainty.world import World

WIDTH = 4
_EPOCHS = 12
_SOLUTIONS = 40  # followed in each epoch
_TASKS, _STATES = 10, 30_000  # the largest tasks with at most this many states are used
_RATE = 0.1
_FEATURE_SETS = 4


def planner(model: Model, width: int = WIDTH) -> GuidedPlanner:
    if not 1 <= width <= 10**6:
        raise InputError("a beam's width is from 1 to 1,000,000.")
    return GuidedPlanner(model=model, strategy=Strategy(width=width))


def load(path: Path, width: int = WIDTH) -> GuidedPlanner:
    return planner(Model.load(path, "beam"), width)


def train(worlds: Sequence[World], seed: int = 0, progress: Progress = quiet) -> Trained:
    return fit(course_for(worlds, seed, progress))


def fit(course: Course) -> Trained:
    """Regression only chooses the features. Their weights start at zero, and that of hFF at one."""
    chosen = sorted(candidate_rankings(course), key=lambda each: np.count_nonzero(each.weights))
    mistakes: dict[Ranking, list[int]] = {}
    for done, features in enumerate(chosen[-_FEATURE_SETS:]):
        course.progress("Learning from mistakes", done, _FEATURE_SETS)
        mistakes.update(_perceptron(course, features))
    model = course.best([planner(course.model("beam", Tree(), each)) for each in mistakes])
    counts = ", ".join(map(str, mistakes[model.ranking]))
    report = ["Ranking:", *model.ranking.rules(), "", f"Mistakes by epoch: {counts}"]
    return Trained(model, report, course.notes)


def _perceptron(course: Course, features: Ranking) -> Iterator[tuple[Ranking, list[int]]]:
    """Now and then, the mean of the weights so far, with the mistakes of each epoch."""
    program, random = Program(features.terms), np.random.default_rng(course.seed)
    used = np.array([*features.weights, 1]) != 0
    graphs = sorted(course.graphs, key=lambda graph: len(graph.states))
    graphs = [graph for graph in graphs if len(graph.states) <= _STATES][-_TASKS:] or graphs[:1]
    tables = [
        np.column_stack(
            [program.values(graph.task, graph.states, graph.states) % FAR, graph.estimates]
        )
        for graph in graphs
    ]
    weights = np.zeros(len(used))
    weights[-1] = 1
    history, mistakes = [], []
    for epoch in range(1, _EPOCHS + 1):
        mistakes.append(0)
        for turn in range(_SOLUTIONS):
            graph, table = graphs[turn % len(graphs)], tables[turn % len(graphs)]
            start = random.choice(np.flatnonzero(graph.distances > 0)) if turn >= len(graphs) else 0
            for error in _mistakes(graph, table, int(start), weights):
                weights += _RATE * used * error
                mistakes[-1] += 1
            history.append(weights.copy())
        if epoch in (_EPOCHS // 4, _EPOCHS):
            *mean, relaxed_plan = np.mean(history, axis=0).round(3).tolist()
            yield Ranking(features.terms, tuple(mean), relaxed_plan), mistakes.copy()


def _mistakes(graph: Graph, table: Array, start: int, weights: Array) -> Iterator[Array]:
    """Run a beam. When no state of a shortest plan is left in it, yield how its mean features
    differ from such a state's, and reset it to that state."""
    beam = seen = np.array([start])
    for distance in range(graph.distances[start] - 1, 0, -1):
        layer = np.setdiff1d(graph.successors.take(beam).items, seen)
        layer = layer[np.isfinite(graph.estimates[layer])]
        seen = np.concatenate([seen, layer])
        # A tie counts against the solution, so that the ranking has to earn its place.
        layer = layer[np.lexsort([graph.distances[layer] == distance, table[layer] @ weights])]
        beam, on_course = layer[:WIDTH], layer[graph.distances[layer] == distance]
        if on_course[0] not in beam:
            yield table[beam].mean(axis=0) - table[on_course[0]]
            beam = on_course[:1]
