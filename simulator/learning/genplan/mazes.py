"""Between a grid task and GenPlan's tokens, and the mazes that it learns in."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.errors import InputError, LimitError
from simulator.learning.genplan import tokens
from simulator.learning.genplan.tokens import CRAFT, DONE, HORIZON, PICK, SIDE, STEPS
from simulator.planners.builtin import Builtin
from simulator.planning.planner import Budget
from simulator.planning.task import Action, Condition, Plan, State, Task, facts_of
from simulator.world.board import OPEN
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from simulator.world.rules import GridTask
from simulator.world.spec import BASE_RECIPES

MOST_PLANKS = 2  # in a demonstration
HANDWORK = {PICK: "(pick wood)", CRAFT: "(craft plank)"}


class Difficulty(NamedTuple):
    """Ranges, with both ends included."""

    side: tuple[int, int] = (SIDE, SIDE)
    planks: tuple[int, int] = (1, MOST_PLANKS)
    kept_walls: tuple[float, float] = (0.2, 0.9)  # the share left of a corridor maze's walls
    stray_walls: float = 0.08  # the chance of a wall in a corridor


class Maze(NamedTuple):
    task: GridTask
    start: State
    plan: Plan  # the built-in planner's


def solvable_mazes(difficulty: Difficulty, stream: str) -> Iterator[Maze]:
    """Mazes without end. Each has up to two logs more than its goal takes."""
    random = Random(stream)
    while True:
        rows, columns = (max(random.randint(*difficulty.side) for _ in range(3)) for _ in range(2))
        planks, kept = random.randint(*difficulty.planks), random.uniform(*difficulty.kept_walls)
        logs, seed = planks + random.randint(0, 2), random.getrandbits(64)
        spec = generate("maze", rows, columns, 0, seed, planks=planks)
        chances = {"#": kept, ".": difficulty.stray_walls, "A": 0}
        cells = ["#" if random.random() < chances[each] else "." for each in "".join(spec.rows)]
        ground = [place for place, letter in enumerate(cells) if letter == "."]
        random.shuffle(ground)
        for place, letter in zip(ground, "A" + "W" * logs, strict=False):
            cells[place] = letter
        lines = ("".join(cells[row * columns :][:columns]) for row in range(rows))
        world = grid_world(replace(spec, rows=tuple(lines)))
        if plan := Builtin().plan(world.task, world.certain, Budget(optimal=True)).plan:
            yield Maze(world.task, world.certain, plan)


def maze_task(task: Task) -> GridTask:
    """The task, if GenPlan can take it."""
    if not isinstance(task, GridTask):
        raise InputError("GenPlan takes grid worlds from .toml files, not PDDL problems.")
    rows, columns = task.board.rows, task.board.columns
    if max(rows, columns) > SIDE:
        raise LimitError(f"GenPlan takes maps up to {SIDE}×{SIDE}, and this is {rows}×{columns}.")
    if others := [item for item in task.aim.items if item != "plank"]:
        raise InputError(f"GenPlan only knows how to make planks, not {', '.join(others)}.")
    if task.aim.place is not None:
        raise InputError("GenPlan only knows how to make planks, not how to go home.")
    if task.recipes.parts["plank"] != BASE_RECIPES["plank"]:
        raise InputError("GenPlan only knows the recipe of one wood for one plank.")
    return task


def legs_of(task: GridTask, state: State) -> list[GridTask]:
    """Goals on the way to the task's own, each no further than a demonstration goes."""
    planks = task.board.counters["plank"]
    counts = range(planks.read(state) + MOST_PLANKS, task.aim.items["plank"], MOST_PLANKS)
    return [*(task.toward(Condition((planks.at_least(count),))) for count in counts), task]


def states_along(task: GridTask, state: State, plan: Plan) -> list[State]:
    """The start, and the state after each action of a valid plan."""
    states = [state]
    for action in plan:
        after = task.step(states[-1], action)
        assert after is not None
        states.append(after)
    return states


def planes_of(task: GridTask, state: State) -> NDArray[np.uint8]:
    board, held = task.board, task.board.inventory(state)
    planes = np.zeros((len(tokens.PLANES), SIDE, SIDE), np.uint8)
    planes[tokens.BLOCKED] = 1
    for number in facts_of(board.plane(state, OPEN)):
        planes[tokens.BLOCKED][board.cell(number)] = 0
    for number in facts_of(board.plane(state, "wood")):
        planes[tokens.LOGS][board.cell(number)] = 1
    planes[tokens.AGENT][board.cell(board.position(state))] = 1
    planes[tokens.WOOD_HELD] = min(held["wood"], HORIZON)
    planes[tokens.PLANKS_WANTED] = min(max(task.aim.items["plank"] - held["plank"], 0), HORIZON)
    return planes


def action_of(task: GridTask, state: State, token: int) -> Action | None:
    """What a token means where the agent stands. None for "done", or a step off the map."""
    if token >= len(STEPS):
        return HANDWORK.get(token)
    board = task.board
    (row, column), (down, right) = board.cell(board.position(state)), STEPS[token]
    inside = 0 <= row + down < board.rows and 0 <= column + right < board.columns
    return task.move(board.number((row + down, column + right))) if inside else None


def accepted(task: GridTask, state: State, actions: Iterable[int]) -> Plan | None:
    """The plan that tokens spell, if each action applies until the goal holds."""
    plan = []
    for token in actions:
        action = action_of(task, state, token)
        if action is None or (after := task.step(state, action)) is None:
            return None
        plan.append(action)
        if task.goal.holds(state := after):
            return tuple(plan)
    return None


def demonstration(maze: Maze) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The planes of each state along the maze's plan, and the tokens of the plan from there."""
    task, states = maze.task, states_along(*maze)[:-1]
    planes = [planes_of(task, state) for state in states]
    actions = [
        next(token for token in range(DONE) if action_of(task, state, token) == action)
        for state, action in zip(states, maze.plan, strict=True)
    ]
    cells = [int(each[tokens.AGENT].argmax()) for each in planes]
    goals = cells.copy()
    for place in reversed(range(len(actions) - 1)):
        goals[place] = cells[place] if actions[place] in HANDWORK else goals[place + 1]
    slots = [*zip(actions, cells, goals, strict=True), *[(DONE, cells[-1], cells[-1])] * HORIZON]
    rests = np.arange(len(actions))[:, None] + np.arange(HORIZON)
    return np.array(planes), np.array(slots, np.uint8)[rests]
