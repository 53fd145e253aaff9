"""Planning for bad luck: a plan that works when every random effect turns out badly."""

from dataclasses import replace

from simulator.planning.determinise import Determinised
from simulator.planning.ground import GroundTask
from simulator.planning.task import Outcome


def unlucky(task: GroundTask) -> GroundTask:
    """Each action has only the outcome that gives least and takes most."""
    operators = [
        replace(each, outcomes=(min(each.outcomes, key=_gain)._replace(chance=1.0),))
        for each in task.operators
    ]
    return Determinised(task.problem, task.atoms, operators, task.goal, task.labels)


def _gain(outcome: Outcome) -> int:
    return sum(len(effect.add) - len(effect.delete) for effect in outcome.effects)
