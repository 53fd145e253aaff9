"""Generate features, simplest first, keeping one of each kind that sample states can tell apart."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, permutations, product

import numpy as np

from simulator.learning.features.program import Program, universe
from simulator.learning.features.reader import FAR
from simulator.learning.features.terms import RELAXED_VIEWS, Kind, Term, View
from simulator.planning.ground import GroundTask
from simulator.planning.lifted import Domain
from simulator.planning.tables import Array

DEPTH = 4
_KEPT = 400  # the most terms kept of one sort at one depth
_BATCH, _BATCHES = 4000, 5  # candidates are tried this many at a time, this many times
_GOAL_VIEWS: tuple[View, ...] = ("pending", "achieved", "wrong", "goal")

Samples = Sequence[tuple[GroundTask, Array]]  # tasks, each with some packed states


class Pool:
    """A program of candidate features. Each operator nested in a term adds one to its depth."""

    def __init__(
        self, samples: Samples, relaxed: bool, progress: Callable[[int, int], None]
    ) -> None:
        self.terms: list[Term] = []
        self.depths: list[int] = []
        self._samples = samples
        self._seen: set[int] = set()
        self._single: list[int] = []  # the sets that have exactly one member
        atoms = _primitives([task for task, _ in samples], relaxed)
        self._add(1, (term for term in atoms if not term.is_role))
        self._roles = range(len(self.terms), len(self.terms) + sum(t.is_role for t in atoms))
        self.terms += [term for term in atoms if term.is_role]
        self.depths += [1] * len(self._roles)
        self._ways = list(self._find_ways(samples[0][0].problem.domain))
        for level in range(2, DEPTH + 1):
            progress(level - 1, DEPTH)
            self._add(level, self._distances(level))
            self._add(level, self._restrictions(level))
            self._add(level, self._combinations(level))

    def _sets(self, depth: int) -> list[int]:
        return [
            line
            for line, term in enumerate(self.terms)
            if self.depths[line] == depth
            and (len(term.places) == 1 or term.kind not in ("atoms", "distance"))
        ]

    def _find_ways(self, domain: Domain) -> Iterator[tuple[int, int]]:
        """The roles that can be walked, each with a set that the walk may have to keep to."""

        def kinds(line: int) -> set[str]:
            term = self.terms[line]
            if term.view != "now" or term.predicate[0] == "=":
                return set()
            declared = domain.predicates.get(term.predicate, (term.predicate[1:],))
            return {declared[place] for place in term.places}

        for on, role in product(self._sets(1), self._roles):
            unary = len(domain.predicates.get(self.terms[on].predicate, "-")) == 1
            if unary and len(kinds(role)) == 1 and kinds(role) == kinds(on):
                yield role, on

    def _restrictions(self, depth: int) -> Iterator[Term]:
        kinds: tuple[Kind, ...] = ("some", "reach")
        for line in self._sets(depth - 1):
            yield from (Term(kind, (role, line)) for role in self._roles for kind in kinds)

    def _combinations(self, depth: int) -> Iterator[Term]:
        for smaller in range(1, depth // 2 + 1):
            others = self._sets(smaller)
            for line in self._sets(depth - smaller):
                for other in others:
                    yield Term("and", (other, line))
                    yield Term("minus", (other, line))
                    yield Term("minus", (line, other))

    def _distances(self, depth: int) -> Iterator[Term]:
        for start in [line for line in self._single if self.depths[line] < depth]:
            for line in self._sets(depth - self.depths[start]):
                yield from (Term("distance", (role, line, start, on)) for role, on in self._ways)

    def _add(self, depth: int, candidates: Iterable[Term]) -> None:
        candidates, full = iter(candidates), len(self.terms) + _KEPT
        for _ in range(_BATCHES):
            batch = list(islice(candidates, _BATCH))
            if not batch or len(self.terms) == full:
                return
            program, first = Program(self.terms + batch), len(self.terms)
            prints = np.zeros(first + len(batch), np.uint64)
            values = np.vstack(
                [
                    program.values(task, states, states, prints)[:, first:]
                    for task, states in self._samples
                ]
            )
            most = (values % FAR).max(axis=0)
            for place in np.flatnonzero(most).tolist():
                term, mark = batch[place], int(prints[first + place])
                trivial = term.kind == "distance" and most[place] < 2
                if mark not in self._seen and not trivial and len(self.terms) < full:
                    if most[place] == 1 and values[:, place].all() and term.kind != "distance":
                        self._single.append(len(self.terms))
                    self._seen.add(mark)
                    self.terms.append(term)
                    self.depths.append(depth)


def _primitives(tasks: Sequence[GroundTask], relaxed: bool) -> list[Term]:
    arities = {name: len(kinds) for name, kinds in tasks[0].problem.domain.predicates.items()}
    in_goals = {task.atoms[fact][0] for task in tasks for fact in task.goal.true}
    changing = {atom[0] for task in tasks for atom in task.atoms}
    terms = []
    for predicate in sorted({name for task in tasks for name in universe(task).members}):
        views: list[View] = ["now", *(_GOAL_VIEWS if predicate in in_goals else ())]
        views += RELAXED_VIEWS if relaxed and predicate in changing else ()
        places = range(arities.get(predicate, 1))
        choices = [*permutations(places, 1), *permutations(places, 2)] or [()]
        terms += [Term("atoms", (), predicate, view, each) for view in views for each in choices]
    return terms
