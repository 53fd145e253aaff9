"""Regress the gap between the true distance and hFF on features of the state and relaxed plan."""

import warnings

import numpy as np

from simulator.errors import import_extra
from simulator.learning.control.course import Course
from simulator.learning.control.model import Ranking
from simulator.learning.features.pool import DEPTH
from simulator.learning.features.program import Program
from simulator.learning.features.reader import FAR
from simulator.learning.features.terms import extract

_STATES = 3000
_SIZES = (1, 2, 4, 8)


def candidate_rankings(course: Course) -> list[Ranking]:
    """Linear corrections to hFF, of several sizes, with features chosen greedily."""
    pursuit = import_extra("sklearn.linear_model", "learn").orthogonal_mp
    pool, random = course.pool(course.graphs, relaxed=True), np.random.default_rng(course.seed)
    program, rows, gaps = Program(pool.terms), [], []
    for done, graph in enumerate(course.graphs):
        course.progress("Reading features", done, len(course.graphs))
        chosen = random.permutation(np.flatnonzero(graph.distances > 0))
        chosen = chosen[: _STATES // len(course.graphs) + 1]
        states = graph.states[chosen]
        values = program.values(graph.task, states, states) % FAR
        gap = graph.distances[chosen] - graph.estimates[chosen]
        # Search compares states of one task, so each task gets its own intercept.
        rows.append(values - values.mean(axis=0))
        gaps.append(gap - gap.mean())
    features, target = np.concatenate(rows), np.concatenate(gaps)
    lengths, depths = np.linalg.norm(features, axis=0), np.array(pool.depths)
    rankings = []
    for depth in range(1, DEPTH + 1):
        usable = np.flatnonzero((lengths > 1e-6) & (depths <= depth))
        if not len(usable) or not target.any():
            continue
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # an exact fit
            path = pursuit(
                features[:, usable] / lengths[usable],
                target,
                n_nonzero_coefs=min(max(_SIZES), len(usable)),
                return_path=True,
            ).reshape(len(usable), -1)
        for size in _SIZES[: path.shape[1]]:
            weights = (path[:, :size][:, -1] / lengths[usable]).round(3)
            terms, lines = extract(pool.terms, usable[weights != 0].tolist())
            placed = dict(zip(lines, weights[weights != 0].tolist(), strict=True))
            spread = tuple(placed.get(line, 0.0) for line in range(len(terms)))
            rankings.append(Ranking(tuple(terms), spread))
    return list(dict.fromkeys(rankings)) or [Ranking()]
