"""Questions about what goes on inside a planner, answered in the background and remembered."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.errors import InputError
from simulator.planning.determinise import determinised, original_action
from simulator.planning.planner import Budget, Result
from simulator.planning.task import Action, State
from simulator.session.jobs import Lane, Report
from simulator.session.settings import PlannerChoice
from simulator.uncertainty.world import World
from simulator.world.scene import MapWorld, cell_of

MAX_EXPANDED = 50_000
REMEMBERED = 64


class Question(NamedTuple):
    ask: Callable[[Any, World, State, int], object]  # of a planner, a world, a state and a seed
    planner: PlannerChoice
    state: State
    seed: int = 0


class Explored(NamedTuple):
    result: Result
    cells: NDArray[np.int16]  # a row and a column for each state expanded; none without a map


class Judged(NamedTuple):
    verdicts: Mapping[Action, str]
    rules: Sequence[str]


def explore(planner: Any, world: World, state: State, seed: int) -> Explored:
    """The step limit is left out, and a planner picks the outcome of any random effect."""
    task = world.task
    if task.stochastic:
        ground, state = task.grounded(state)
        task = determinised(ground, False)
    trace = planner.trace(task, state, Budget(work=MAX_EXPANDED))
    plan = trace.result.plan and tuple(map(original_action, trace.result.plan))
    names = trace.objects("agent-at", "agentat") if isinstance(world, MapWorld) else []
    cells = np.array([cell_of(name) for name in names], np.int16).reshape(-1, 2)
    return Explored(replace(trace.result, plan=plan), cells)


def judge(planner: Any, world: World, state: State, seed: int) -> Judged:
    return Judged(planner.verdicts(world.task, state), list(planner.model.tree.rules()))


def imagine(planner: Any, world: World, state: State, seed: int) -> Result:
    planner = replace(planner, seed=seed) if hasattr(planner, "seed") else planner
    result: Result = planner.plan(world.task, state, Budget(world.max_steps))
    return result


def answers_job(
    world: World, questions: Sequence[Question], report: Report[tuple[int, object]]
) -> None:
    for index, (ask, planner, state, seed) in enumerate(questions):
        try:
            answer = ask(planner.make(), world, state, seed)
        except InputError as error:
            answer = error.cause
        report((index, answer))


class Inquiry:
    """An answer is None while it is awaited, and a sentence where there can be none.

    A job is never cut short for a newer question: it may be compiling, which would start again.
    """

    def __init__(self, lane: Lane, world: World) -> None:
        self.lane, self.world, self._answers = lane, world, dict[Question, object]()
        self._asked: Sequence[Question] = ()

    def __getitem__(self, question: Question) -> object:
        return self._answers.get(question)

    def ask(self, questions: Sequence[Question]) -> None:
        if self.lane.busy:
            return
        for question in self._asked:
            self._answers.setdefault(question, "the background work stopped.")
        self._asked = asked = [each for each in questions if each not in self._answers]
        for old in [each for each in self._answers if each not in questions][:-REMEMBERED]:
            del self._answers[old]

        def receive(answer: tuple[int, object]) -> None:
            self._answers[asked[answer[0]]] = answer[1]

        if asked:
            self.lane.submit(partial(answers_job, self.world, asked), receive)
