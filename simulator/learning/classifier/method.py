"""Train a transition classifier, and plan with one."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from simulator.errors import InputError, nearest
from simulator.learning.classifier.tree import Examples, candidate_trees
from simulator.learning.control.course import Course, Trained
from simulator.learning.control.model import VERDICTS, Model, Ranking
from simulator.learning.control.planner import GuidedPlanner
from simulator.learning.control.practice import course_for
from simulator.learning.features.program import Program
from simulator.learning.progress import Progress, quiet
from simulator.planning.kernel.best_first import Strategy
from simulator.uncertainty.world import World

COMBINATIONS = ("heuristic-first", "alternating", "classifier-first")
_HELD_OUT = 5  # every fifth task


def planner(
    model: Model, combination: str = "classifier-first", dead_ends_last: bool = True
) -> GuidedPlanner:
    if combination not in COMBINATIONS:
        hint = nearest(combination, COMBINATIONS)
        raise InputError(f"there is no combination '{combination}'.{hint}")
    return GuidedPlanner(
        model=model,
        breaks_ties=combination == "heuristic-first",
        alternates=combination == "alternating",
        strategy=Strategy(lookahead=combination == "classifier-first"),
        dead_ends_last=dead_ends_last,
    )


def load(
    path: Path, combination: str = "classifier-first", dead_ends_last: bool = True
) -> GuidedPlanner:
    return planner(Model.load(path, "classifier"), combination, dead_ends_last)


def ready_made() -> GuidedPlanner:
    """A planner for world files, from `hedgecraft train classifier meadow two-groves workshop`."""
    return load(Path(__file__).with_name("worlds.json"))


def train(worlds: Sequence[World], seed: int = 0, progress: Progress = quiet) -> Trained:
    return fit(course_for(worlds, seed, progress))


def fit(course: Course) -> Trained:
    graphs = course.graphs
    held_out = graphs[min(_HELD_OUT, len(graphs)) // 2 :: _HELD_OUT] if len(graphs) > 1 else []
    fitted = [graph for graph in graphs if graph not in held_out]
    trees = candidate_trees(course, fitted)
    planners = [planner(course.model("classifier", tree, Ranking())) for tree in trees]
    model = course.best(planners) if course.has_hard_trials else planners[0].model
    examples = Examples.of(held_out or fitted, Program(model.tree.terms), course.seed)
    said = np.array(list(map(planner(model).verdict, examples.before, examples.after)))
    tested = f"{len(held_out)} held out" if held_out else "that one, as none could be held out"
    report = [*model.tree.rules(), "", f"Tasks fitted: {len(fitted)}. Recall on {tested}:"]
    for label, verdict in enumerate(VERDICTS):
        hits = said[examples.labels == label] == verdict
        recall = f"{hits.mean():.0%} of {len(hits):,} transitions" if len(hits) else "none seen"
        report.append(f"  {verdict}: {recall}")
    return Trained(model, report, course.notes)
