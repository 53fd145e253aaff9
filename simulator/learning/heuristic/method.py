"""Train a correction to hFF and a policy, and plan with them."""

from collections.abc import Sequence
from pathlib import Path

from simulator.learning.classifier import method as classifier
from simulator.learning.control.course import Course, Trained
from simulator.learning.control.model import Model, Tree
from simulator.learning.control.planner import GuidedPlanner
from simulator.learning.control.practice import course_for
from simulator.learning.control.regression import candidate_rankings
from simulator.learning.progress import Progress, quiet
from simulator.planning.kernel.best_first import Strategy
from simulator.uncertainty.world import World


def planner(model: Model) -> GuidedPlanner:
    return GuidedPlanner(model=model, strategy=Strategy(lookahead=True))


def load(path: Path) -> GuidedPlanner:
    return planner(Model.load(path, "learned-heuristic"))


def train(worlds: Sequence[World], seed: int = 0, progress: Progress = quiet) -> Trained:
    return fit(course_for(worlds, seed, progress))


def fit(course: Course, policy: Tree | None = None) -> Trained:
    """The policy takes the first action that a transition classifier calls good."""
    policy = policy or classifier.fit(course).model.tree
    models = [course.model("learned-heuristic", policy, r) for r in candidate_rankings(course)]
    model = course.best([planner(each) for each in models])
    report = ["Heuristic:", *model.ranking.rules(), "", "Policy:", *policy.rules()]
    return Trained(model, report, course.notes)
