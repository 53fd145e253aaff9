"""A task with random effects, as one in which the planner picks each outcome."""

from dataclasses import replace
from functools import lru_cache

from simulator.errors import InputError
from simulator.planning.ground import GroundTask
from simulator.planning.task import Action, Operator, State

MARK = "#"  # "(move a b)#1" is that action with its second outcome


class Determinised(GroundTask):
    def __post_init__(self) -> None:
        self.stochastic = False

    def to_pddl(self, state: State) -> tuple[str, str]:
        raise InputError("outside planners do not take random effects. Use builtin or pyperplan.")


@lru_cache(maxsize=8)
def determinised(task: GroundTask, likeliest: bool) -> GroundTask:
    """One operator for each outcome, or only for the likeliest."""
    operators = []
    for operator in task.operators:
        numbered = list(enumerate(operator.outcomes))
        if likeliest:
            numbered = [max(numbered, key=lambda pair: pair[1].chance)]
        operators += [_single(operator, place) for place, _ in numbered]
    return Determinised(task.problem, task.atoms, operators, task.goal, task.labels)


def original_action(action: Action) -> Action:
    return action.partition(MARK)[0]


def _single(operator: Operator, place: int) -> Operator:
    name = f"{operator.action}{MARK}{place}"
    outcome = operator.outcomes[place]._replace(chance=1.0)
    return replace(operator, action=name, name=name, outcomes=(outcome,))
