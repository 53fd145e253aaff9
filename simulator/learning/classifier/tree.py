"""Fit a decision tree that calls a transition good, bad or unsolvable."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from simulator.errors import import_extra
from simulator.learning.control.course import Course
from simulator.learning.control.graphs import Graph
from simulator.learning.control.model import QUESTIONS, VERDICTS, Fork, Tree, Verdict
from simulator.learning.features.pool import DEPTH, Pool
from simulator.learning.features.program import Program
from simulator.learning.features.terms import extract
from simulator.planning.tables import Array

_EXAMPLES = 2000  # of each class, spread evenly over the tasks
_LEAVES = (4, 8, 16, 32)
_LEANINGS = ((1, 1, 1), (0.2, 1, 1), (1, 1, 0.05))  # even; wary of "good"; wary of "unsolvable"
_HARM = np.array([[0, 0.5, 20], [1, 0, 10], [1, 0.2, 0]])  # of a verdict (row) on a class (column)
_HARM_OF_A_TERM = 0.01


class Examples(NamedTuple):
    """Transitions, as the values of a program's lines on each side."""

    before: Array
    after: Array
    labels: Array

    @staticmethod
    def of(graphs: Sequence[Graph], program: Program, seed: int) -> "Examples":
        random, share, parts = np.random.default_rng(seed), _EXAMPLES // len(graphs) + 1, []
        for graph in graphs:
            sources, targets, labels = graph.transitions()
            classes = (np.flatnonzero(labels == label) for label in range(len(VERDICTS)))
            chosen = np.concatenate([random.permutation(each)[:share] for each in classes])
            before, after = graph.states[sources[chosen]], graph.states[targets[chosen]]
            values = (program.values(graph.task, side, before) for side in (before, after))
            parts.append((*values, labels[chosen]))
        return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def candidate_trees(course: Course, graphs: Sequence[Graph]) -> list[Tree]:
    """Trees of several sizes, over simpler and richer features, the least risky first.

    They ask whether a feature is zero and which way it moves, never for its size: a threshold
    learned on small tasks means nothing on large ones.
    """
    risks: dict[Tree, float] = {}
    for relaxed in (False, True) if course.has_hard_trials else (False,):
        risks.update(_trees(course, graphs, course.pool(graphs, relaxed)))
    return sorted(risks, key=risks.__getitem__)


def _trees(course: Course, graphs: Sequence[Graph], pool: Pool) -> Iterator[tuple[Tree, float]]:
    learner = import_extra("sklearn.tree", "learn").DecisionTreeClassifier
    before, after, labels = Examples.of(graphs, Program(pool.terms), course.seed)
    answers = np.stack([before > 0, after > before, after < before], axis=2).reshape(
        len(labels), -1
    )
    _, columns = np.unique(np.packbits(answers, axis=0), axis=1, return_index=True)
    columns.sort()  # of the questions that always agree, only the simplest is left
    depths = np.array(pool.depths)[columns // len(QUESTIONS)]
    for depth in range(1, DEPTH + 1):
        course.progress("Fitting trees", depth - 1, DEPTH)
        usable = columns[depths <= depth]
        fitted = learner(
            criterion="entropy",
            max_leaf_nodes=max(_LEAVES),
            class_weight="balanced",
            random_state=course.seed % 2**32,
        ).fit(answers[:, usable], labels)
        yield from _prunings(fitted, usable, pool)


def _prunings(fitted: Any, columns: Array, pool: Pool) -> Iterator[tuple[Tree, float]]:
    """Smaller trees within a fitted one, each with the cost of its errors and of its size."""
    nodes = fitted.tree_
    shares = np.zeros((nodes.node_count, len(VERDICTS)))
    shares[:, fitted.classes_] = nodes.value[:, 0]
    for leaves, leaning in product(_LEAVES, _LEANINGS):
        said = (shares * leaning).argmax(axis=1)
        verdicts = [VERDICTS[label] for label in said]
        errors = (shares * _HARM[said]).sum(axis=1) * nodes.weighted_n_node_samples
        errors /= nodes.weighted_n_node_samples[0]
        # The tree was grown best first, so its first 2n - 1 nodes are the best tree of n leaves.
        outcome: list[int | Verdict] = list(verdicts[: 2 * leaves - 1])
        forks: dict[int, tuple[int | Verdict, int | Verdict]] = {}
        for node in reversed(range(len(outcome))):
            no, yes = int(nodes.children_left[node]), int(nodes.children_right[node])
            if 0 < yes < len(outcome):
                errors[node] = errors[yes] + errors[no]
                outcome[node] = outcome[yes] if outcome[yes] == outcome[no] else node
                if outcome[node] == node:
                    forks[node] = outcome[yes], outcome[no]
        order = sorted(forks)
        asked = [divmod(int(columns[nodes.feature[node]]), len(QUESTIONS)) for node in order]
        terms, lines = extract(pool.terms, [line for line, _ in asked])
        tree = Tree(
            tuple(terms),
            tuple(
                Fork(
                    line,
                    QUESTIONS[question],
                    *(order.index(b) if isinstance(b, int) else b for b in forks[node]),
                )
                for node, line, (_, question) in zip(order, lines, asked, strict=True)
            ),
        )
        yield tree, errors[0] + _HARM_OF_A_TERM * len(terms)
