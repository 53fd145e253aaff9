"""Compiled search in any deterministic ground task. Importing this module imports numba."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from simulator.planning.ground import GroundTask
from simulator.planning.kernel.best_first import NO_LIMIT, Heuristics, Strategy, advance
from simulator.planning.kernel.landmark_cut import Cuts
from simulator.planning.kernel.relaxation import Relaxation
from simulator.planning.kernel.relaxed_plan import RelaxedPlan
from simulator.planning.kernel.shortening import shorten
from simulator.planning.kernel.space import EXHAUSTED, FOUND, OUT_OF_WORK, Space
from simulator.planning.kernel.transitions import Transitions
from simulator.planning.planner import Budget, Result, Status
from simulator.planning.tables import Rows, literals, pack, unpack
from simulator.planning.task import Plan, State

BLIND = Strategy(blind=True)
GREEDY = Strategy()
PREFERRED = Strategy(preferred=True)

DEFAULT_EFFORT = 3 * 10**10  # about a minute; applies when the budget names neither work nor time
MAX_BYTES = 2**31
_SLICE = 10**7  # the effort between looks at the clock and at Ctrl-C
BEAM_RAN_DRY = Result(Status.GAVE_UP, note="The beam ran dry.")

Advance = Callable[[Transitions, Heuristics, Strategy, Space], None]


class Compiled:
    """The arrays that all searches in one task share, less operators that cannot help the goal."""

    def __init__(self, task: GroundTask) -> None:
        goal = literals(task.goal.true, task.goal.false)
        _, useful = task.bearing
        watchers = task.watchers.where(useful[task.watchers.items])
        self.transitions = Transitions(task.tables, watchers, Rows.of([goal]))
        self.relaxation = Relaxation.of(task.tables, goal, len(task.atoms), useful)
        self._spare: list[Heuristics] = []

    @contextmanager
    def heuristics(self) -> Iterator[Heuristics]:
        """Lend working room to one search. Searches in other threads get their own."""
        try:
            lent = self._spare.pop()
        except IndexError:
            tables, relaxation = self.transitions.tables, self.relaxation
            plan, cuts = RelaxedPlan.of(relaxation), Cuts.of(relaxation, tables.effects)
            lent = Heuristics(relaxation, plan, cuts, tables.costs, np.ones_like(tables.costs))
        yield lent
        self._spare.append(lent)


_compiled: WeakKeyDictionary[GroundTask, Compiled] = WeakKeyDictionary()


def compiled(task: GroundTask) -> Compiled:
    if task not in _compiled:
        _compiled[task] = Compiled(task)
    return _compiled[task]


def search(
    task: GroundTask,
    state: State,
    budget: Budget,
    strategy: Strategy = PREFERRED,
    kernel: Advance = advance,
    record: list[State] | None = None,
    effort: int | None = None,
) -> Result:
    """Search from a state. The states expanded are added to `record`, in order.

    A budget that asks for an optimal plan gets A* with LM-cut, whatever the strategy and kernel.
    `effort` bounds the array cells visited, which unlike expansions is nearly a measure of time.
    """
    if budget.optimal:
        strategy, kernel = Strategy(optimal=True), advance
    if budget.max_steps is not None:
        strategy = strategy._replace(max_steps=int(min(budget.max_steps, NO_LIMIT)))
    space, stop = run(task, state, budget, strategy, kernel, effort)
    if record is not None:
        record += _expanded_states(space)
    plan = _plan(task, space) if stop.status == Status.SOLVED else None
    return replace(
        stop,
        plan=plan,
        optimal=budget.optimal and plan is not None,
        expanded=space.read("expanded"),
        details={"effort": space.read("effort")},
    )


def run(
    task: GroundTask,
    state: State,
    budget: Budget,
    strategy: Strategy,
    kernel: Advance,
    effort: int | None,
) -> tuple[Space, Result]:
    """Call the kernel a slice at a time. Give the final space, and why the search ended."""
    arrays = compiled(task)
    space = Space.of(pack(state, len(task.atoms)), len(task.operators))
    space.progress["work"] = NO_LIMIT if budget.work is None else min(budget.work, NO_LIMIT)
    effort = effort_limit(budget) if effort is None else effort
    with arrays.heuristics() as heuristics:
        kernel(arrays.transitions, heuristics, strategy, space)  # does nothing but load or compile
        deadline = budget.deadline()
        while True:
            space.progress["pause_at"] = space.read("effort") + _SLICE
            kernel(arrays.transitions, heuristics, strategy, space)
            if stop := _reason_to_stop(space, effort, deadline):
                return space, stop
            space = space.with_room()


def effort_limit(budget: Budget) -> int:
    return DEFAULT_EFFORT if budget.work is None and budget.seconds is None else 2**62


def _reason_to_stop(space: Space, effort: int, deadline: float) -> Result | None:
    status = space.read("status")
    if status == FOUND:
        return Result(Status.SOLVED)
    if status == EXHAUSTED:
        return BEAM_RAN_DRY if space.read("dropped") else Result(Status.UNSOLVABLE)
    if status == OUT_OF_WORK or space.read("effort") > effort:
        return Result(Status.GAVE_UP, note="The search used up its work budget.")
    if space.bytes_used() > MAX_BYTES:
        note = f"The search reached its memory limit of {MAX_BYTES / 2**30:g} GB."
        return Result(Status.GAVE_UP, note=note)
    return Result(Status.TIMEOUT) if time.monotonic() >= deadline else None


def _plan(task: GroundTask, space: Space) -> Plan:
    parents, operators = space.nodes["parent"], space.nodes["operator"]
    node, backwards = space.read("goal"), []
    while parents[node] >= 0:
        backwards.append(operators[node])
        node = parents[node]
    plan, states = np.array(backwards[::-1], np.int64), space.states[[0, 0, 0]]
    length = shorten(compiled(task).transitions, plan, np.empty_like(plan), states)
    return tuple(task.operators[operator].action for operator in plan[:length].tolist())


def _expanded_states(space: Space) -> list[State]:
    turns = space.nodes["turn"][: space.read("nodes")]
    expanded = np.flatnonzero(turns >= 0)
    return [unpack(space.states[node]) for node in expanded[np.argsort(turns[expanded])]]
