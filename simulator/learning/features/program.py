"""A list of terms, made ready to run in any task of their domain."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from simulator.errors import LimitError
from simulator.learning.features.reader import GOAL, LINE, NOW, Reader, read_all
from simulator.learning.features.terms import KINDS, RELAXED_VIEWS, VIEWS, Term
from simulator.planning.ground import GroundTask
from simulator.planning.search import MAX_BYTES, compiled
from simulator.planning.tables import Array, pack
from simulator.planning.task import mask_of


class Universe(NamedTuple):
    """A task's atoms as features see them: facts, then static atoms, types and constants."""

    members: dict[str, list[int]]
    arguments: Array
    views: Array
    objects: int

    @staticmethod
    def of(task: GroundTask) -> "Universe":
        problem = task.problem
        numbers = {name: number for number, name in enumerate(problem.objects)}
        statics = list(dict.fromkeys(task.statics))
        statics += [(f"-{kind}", name) for kind, names in problem.members.items() for name in names]
        statics += [(f"={name}", name) for name in problem.domain.constants]
        first = 64 * (len(task.atoms) // 64 + 1)
        count = first + len(statics)
        members: dict[str, list[int]] = {}
        arguments = np.zeros((count, max(map(len, [(), *task.atoms, *statics]))), np.int32)
        for index, atom in (*enumerate(task.atoms), *enumerate(statics, first)):
            members.setdefault(atom[0], []).append(index)
            arguments[index, : len(atom) - 1] = [numbers.get(name, 0) for name in atom[1:]]
        views = np.zeros((len(VIEWS), count // 64 + 1), np.int64)
        views[NOW] = pack((1 << count) - (1 << first), count)
        views[GOAL] = pack(task.goal.needs, count)
        return Universe(members, arguments, views, max(len(numbers), 1))


_universes: WeakKeyDictionary[GroundTask, Universe] = WeakKeyDictionary()


def universe(task: GroundTask) -> Universe:
    if task not in _universes:
        _universes[task] = Universe.of(task)
    return _universes[task]


class Program:
    def __init__(self, terms: Sequence[Term]) -> None:
        self._predicates = list(dict.fromkeys(term.predicate for term in terms))
        self._roles = [term.predicate for term in terms if term.is_role]
        self._sees_plan = any(term.view in RELAXED_VIEWS for term in terms)
        self._lines = np.array([self._line(term) for term in terms], LINE)
        self._lines["role"] = np.cumsum([term.is_role for term in terms]) - 1

    def reader(self, task: GroundTask) -> Reader:
        """A reader for one thread."""
        atoms, lines, roles = universe(task), self._lines, len(self._roles)
        members = np.zeros((len(self._predicates), atoms.views.shape[1]), np.int64)
        fluent = np.zeros(len(self._predicates), np.bool_)
        for row, predicate in enumerate(self._predicates):
            if indexes := atoms.members.get(predicate):
                members[row] = pack(mask_of(indexes), len(atoms.arguments))
                fluent[row] = indexes[0] < len(task.atoms)
        pairs = max((len(atoms.members.get(role, ())) for role in self._roles), default=0)
        if (len(lines) + 4 * roles) * atoms.objects + 8 * roles * pairs > MAX_BYTES:
            raise LimitError("the task is too large for this many features.")
        arguments = atoms.arguments
        lacking = max(lines["source"].max(initial=0), lines["target"].max(initial=0)) + 1
        if (lacking := lacking - arguments.shape[1]) > 0:
            arguments = np.pad(arguments, ((0, 0), (0, lacking)))
        return Reader(
            lines,
            members,
            fluent,
            arguments,
            atoms.views.copy(),
            np.zeros((2, atoms.views.shape[1]), np.int64),
            np.zeros(len(lines), np.bool_),
            np.zeros((len(lines), atoms.objects), np.bool_),
            np.zeros(len(lines), np.int32),
            np.empty((roles, atoms.objects), np.int32),
            np.empty((roles, pairs, 2), np.int32),
            np.empty(2 * atoms.objects + 1, np.int32),
            self._sees_plan,
        )

    def values(
        self, task: GroundTask, states: Array, anchors: Array, prints: Array | None = None
    ) -> Array:
        """Every line's value in each packed state, which sees the relaxed plan of its anchor.

        `prints` gathers a hash of what each line denotes.
        """
        values = np.empty((len(states), len(self._lines)), np.int32)
        prints = np.empty(0, np.uint64) if prints is None else prints
        with compiled(task).heuristics() as heuristics:
            read_all(self.reader(task), task.tables, heuristics, states, anchors, values, prints)
        return values

    def _line(self, term: Term) -> tuple[int, ...]:
        parts, places = (*term.parts, -1, -1, -1, -1)[:4], (*term.places, -1, -1)[:2]
        predicate = self._predicates.index(term.predicate)
        return KINDS.index(term.kind), *parts, predicate, VIEWS.index(term.view), *places, 0
