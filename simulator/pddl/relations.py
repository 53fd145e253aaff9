"""Sets of atoms as arrays of object numbers, and the joins that bind variables to them."""

from collections.abc import Iterable, Sequence

import numpy as np

from simulator.errors import LimitError
from simulator.planning.lifted import Atom, Literals, Parameters, Problem
from simulator.planning.tables import Array, spans

MAX_BINDINGS = 4_000_000
ORIGIN = ""  # the one column that is no variable: which row of the first table a row extends

Bindings = dict[str, Array]  # variable -> its object in each row


def select(table: Bindings, rows: Array) -> Bindings:
    return {variable: column[rows] for variable, column in table.items()}


def height(table: Bindings) -> int:
    return len(table[ORIGIN])


class Relations:
    """For each predicate, the atoms known so far, sorted by a code that packs their objects."""

    def __init__(self, problem: Problem, atoms: Iterable[Atom]) -> None:
        self.names = sorted(problem.objects)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.rows: dict[str, Array] = {}
        self._codes: dict[str, Array] = {}
        self._members = problem.members
        self._kinds: dict[str, Array] = {}
        self.add_atoms(atoms)

    def add_atoms(self, atoms: Iterable[Atom]) -> None:
        grouped: dict[str, list[list[int]]] = {}
        for atom in atoms:
            grouped.setdefault(atom[0], []).append([self.numbers[name] for name in atom[1:]])
        for predicate, rows in grouped.items():
            self.add(predicate, np.array(rows, np.int64))

    def add(self, predicate: str, rows: Array) -> None:
        if predicate in self.rows:
            fresh = rows[self.find(predicate, rows) < 0]
            rows = np.concatenate([self.rows[predicate], fresh]) if len(fresh) else fresh
        if len(rows):
            self._codes[predicate], first = np.unique(self._pack(rows), return_index=True)
            self.rows[predicate] = rows[first]

    def size(self, predicate: str) -> int:
        return len(self.rows.get(predicate, ()))

    def atoms(self, predicate: str) -> list[Atom]:
        rows = self.rows[predicate].tolist() if predicate in self.rows else []
        return [(predicate, *map(self.names.__getitem__, row)) for row in rows]

    def find(self, predicate: str, rows: Array) -> Array:
        """Each row's place among the predicate's atoms, or -1."""
        if predicate not in self.rows:
            return np.full(len(rows), -1)
        known, codes = self._codes[predicate], self._pack(rows)
        places = known.searchsorted(codes)
        places[known.take(places, mode="clip") != codes] = -1
        return places

    def arguments(self, terms: Sequence[str], table: Bindings) -> Array:
        """The objects that these variables and constants stand for, a row for each binding."""
        rows = np.empty((height(table), len(terms)), np.int64)
        for place, term in enumerate(terms):
            rows[:, place] = table[term] if term in table else self.numbers[term]
        return rows

    def extend(self, table: Bindings, parameters: Parameters, condition: Literals) -> Bindings:
        """Bind more parameters in every way that makes the condition hold of the known atoms."""
        kinds = dict(parameters)
        table = {variable: column for variable, column in table.items() if variable not in kinds}
        tests = [(atom, True) for atom in condition.true]
        tests += [(atom, False) for atom in condition.false]
        while True:
            for atom, wanted in tests:
                if height(table) and not _free(atom, table):
                    table = select(table, self._holds(atom, table) == wanted)
            tests = [test for test in tests if _free(test[0], table)]
            unbound = [variable for variable in kinds if variable not in table]
            if not unbound or not height(table):
                return table | dict.fromkeys(unbound, table[ORIGIN])
            patterns = [atom for atom, wanted in tests if wanted and atom[0] != "="]
            if patterns:
                pattern = min(patterns, key=lambda atom: self._fan_out(atom, table))
                tests.remove((pattern, True))
                table = self._join(table, self._matches(pattern, table, kinds))
            else:
                members = np.flatnonzero(self._kind(kinds[unbound[0]]))
                table = self._join(table, {unbound[0]: members})

    def _holds(self, atom: Atom, table: Bindings) -> Array:
        rows = self.arguments(atom[1:], table)
        holds: Array = rows[:, 0] == rows[:, 1] if atom[0] == "=" else self.find(atom[0], rows) >= 0
        return holds

    def _fan_out(self, atom: Atom, table: Bindings) -> tuple[bool, float]:
        """A guess at how much a join multiplies the table. Joins that share a variable go first."""
        share = len(_free(atom, table)) / len(set(atom[1:]))
        return not any(term in table for term in atom[1:]), self.size(atom[0]) ** share

    def _matches(self, atom: Atom, table: Bindings, kinds: dict[str, str]) -> Bindings:
        """The bindings of a pattern's own variables."""
        rows = self.rows.get(atom[0], np.empty((0, len(atom) - 1), np.int64))
        columns: Bindings = {}
        fits = np.ones(len(rows), np.bool_)
        for term, column in zip(atom[1:], rows.T, strict=True):
            if term in columns or term[0] != "?":
                fits &= column == (columns[term] if term in columns else self.numbers[term])
            else:
                columns[term] = column
                fits &= term in table or self._kind(kinds[term])[column]
        return select(columns, fits)

    def _join(self, table: Bindings, other: Bindings) -> Bindings:
        shared = [variable for variable in other if variable in table]
        other[ORIGIN] = next(iter(other.values()))
        ours, theirs = (self._pack(self.arguments(shared, side)) for side in (table, other))
        order = theirs.argsort(kind="stable")
        theirs = theirs[order]
        first = theirs.searchsorted(ours)
        counts = theirs.searchsorted(ours, "right") - first
        if counts.sum() > MAX_BINDINGS:
            raise LimitError(
                f"an action has more than {MAX_BINDINGS:,} ways to bind its variables."
            )
        repeated = {variable: column.repeat(counts) for variable, column in table.items()}
        return select(other, order[spans(first, counts)]) | repeated

    def _kind(self, kind: str) -> Array:
        """Which objects are of a type."""
        if kind not in self._kinds:
            self._kinds[kind] = np.zeros(len(self.names), np.bool_)
            self._kinds[kind][[self.numbers[name] for name in self._members.get(kind, ())]] = True
        return self._kinds[kind]

    def _pack(self, rows: Array) -> Array:
        base, arity = len(self.names), rows.shape[1]
        weights = [base**power for power in reversed(range(arity))]
        codes: Array = rows @ np.array(weights, np.int64 if base**arity < 2**63 else object)
        return codes


def _free(atom: Atom, table: Bindings) -> set[str]:
    return {term for term in atom[1:] if term[0] == "?" and term not in table}
