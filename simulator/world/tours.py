"""Planning in a grid world: choose the blocks and their order, and walk between them."""

from __future__ import annotations

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from simulator.planning.planner import Budget, Result, Status
from simulator.planning.task import Plan, State, facts_of
from simulator.world.board import OPEN
from simulator.world.crafting import Errands
from simulator.world.distances import FAR
from simulator.world.route import Route, Stop

if TYPE_CHECKING:
    from simulator.world.rules import GridTask

MAX_ERRANDS = 2000  # ways to split the goal between picking and crafting


def plan_tour(task: GridTask, state: State, budget: Budget) -> Result:
    board, (goal, home, kept) = task.board, task.aim
    start, terrain = board.position(state), board.plane(state, OPEN)
    field = partial(task.distances.field, terrain)
    if home not in (None, start) and not terrain >> (home or 0) & 1:
        return Result(Status.UNSOLVABLE)
    if state & kept != kept or (home is not None and field(start)[home] == FAR):
        return Result(Status.UNSOLVABLE)
    lying = reachable_blocks(task, state & ~kept if kept else state)
    counts = {kind: len(cells) for kind, cells in lying.items()}
    ways = list(islice(task.recipes.errands(goal, board.inventory(state), counts), MAX_ERRANDS))
    best: tuple[Errands, list[Stop]] | None = None
    longest = FAR - 1 if budget.max_steps is None else budget.max_steps
    doubt = Status.GAVE_UP if len(ways) == MAX_ERRANDS else None
    deadline, expanded = budget.deadline(), 0
    for errands in sorted(ways, key=lambda errands: errands.steps):
        if any(counts.get(kind, 0) < amount for kind, amount in errands.picks.items()):
            continue
        route = Route(field, start, home, lying, errands.picks, longest - errands.steps)
        doubt = route.search(budget, deadline) or doubt
        expanded += route.expanded
        if route.best is not None:
            best, longest = (errands, route.best), route.longest + errands.steps
    if best is None or (doubt and budget.optimal):
        return Result(doubt or Status.UNSOLVABLE, expanded=expanded)
    return Result(Status.SOLVED, _actions(task, terrain, start, *best), not doubt, expanded)


def reachable_blocks(task: GridTask, state: State) -> dict[str, list[int]]:
    """The cells of each kind of block that the goal could use and the agent can walk to."""
    board = task.board
    field = task.distances.field(board.plane(state, OPEN), board.position(state))
    useful = state & task.relevant
    return {
        kind: [cell for cell in facts_of(board.plane(useful, kind)) if field[cell] < FAR]
        for kind in board.kinds
    }


def _actions(task: GridTask, terrain: int, here: int, errands: Errands, stops: list[Stop]) -> Plan:
    plan = []
    for cell, kind in stops:
        plan += [*map(task.move, task.distances.path(terrain, here, cell)), f"(pick {kind})"]
        here = cell
    for item, amount in errands.crafts.items():
        plan += [f"(craft {item})"] * amount
    if task.aim.place is not None:
        plan += map(task.move, task.distances.path(terrain, here, task.aim.place))
    return tuple(plan)
