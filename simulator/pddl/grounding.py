"""Ground a problem once, for everything that any of its samples could reach."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count

import numpy as np

from simulator.errors import InputError, LimitError
from simulator.pddl.draws import drawn
from simulator.pddl.relations import MAX_BINDINGS, ORIGIN, Bindings, Relations, height, select
from simulator.planning.ground import GroundTask
from simulator.planning.lifted import Atom, Change, Literals, Problem, Schema, text_of
from simulator.planning.operators import Family, Operators
from simulator.planning.tables import Array, Rows, Tables, offsets
from simulator.planning.task import Condition

MAX_OPERATORS = 1_000_000
_EXACT_ROUNDS = 6

Block = tuple[Array, Array]  # how many literals each row has, and all of them end to end


def ground(problem: Problem, labels: Mapping[str, tuple[int, ...]] | None = None) -> GroundTask:
    """`labels` gives, for a schema, the places of the parameters that name its action."""
    return _Grounder(problem).task(labels or {})


class _Grounder:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.schemas = [
            schema._replace(outcomes=tuple(drawn(schema.outcomes, problem.members)))
            for schema in sorted(problem.domain.schemas, key=lambda schema: schema.name)
        ]
        possible = [a for choice in problem.choices for _, atoms in choice for a in atoms]
        self.fluents = {atom[0] for atom in possible} | {
            atom[0]
            for schema in self.schemas
            for _, change in _changes(schema)
            for atom in change.literals.true + change.literals.false
        }
        self.known = Relations(problem, [*problem.init, *possible])
        self.instances: dict[str, Bindings] = {}
        self.first_fact: dict[str, int] = {}

    def task(self, labels: Mapping[str, tuple[int, ...]]) -> GroundTask:
        self._explore()
        goal = self.problem.goal
        self.known.add_atoms(atom for atom in goal.true + goal.false if atom[0] in self.fluents)
        atoms: list[Atom] = []
        for predicate in sorted(self.fluents):
            self.first_fact[predicate] = len(atoms)
            atoms += self.known.atoms(predicate)
        atoms = list(dict.fromkeys([*atoms, *goal.true, *goal.false]))
        facts = {atom: fact for fact, atom in enumerate(atoms)}
        # An equality in the goal is a fact that holds from the start, or never.
        true = [a for a in goal.true if a[0] != "=" or a[1] != a[2]]
        true += [a for a in goal.false if a[0] == "=" and a[1] == a[2]]
        wanted = Condition(*(tuple(facts[a] for a in side) for side in (true, goal.false)))
        return GroundTask(self.problem, atoms, self._operators(labels), wanted, labels)

    def _explore(self) -> None:
        """Relaxed reachability: apply each schema to the known atoms until none is new.

        A long corridor would take a round a cell. So after a few rounds the predicates that still
        grow are taken to hold everywhere, at the price of some operators that can never apply.
        """
        known = self.known
        seen: dict[str, list[int]] = {}
        growing: set[str] = set()
        for round_number in count(1):
            before = {predicate: known.size(predicate) for predicate in self.fluents}
            for schema in self.schemas:
                needs = schema.precondition.true
                needs += tuple(atom for _, change in _changes(schema) for atom in change.when.true)
                sizes = [known.size(atom[0]) for atom in needs]
                if round_number % _EXACT_ROUNDS == 0 and growing & {atom[0] for atom in needs}:
                    with suppress(LimitError):  # too many without them: go on round by round
                        self._apply(schema, growing, MAX_OPERATORS // 10)
                if seen.get(schema.name) != sizes:
                    seen[schema.name] = sizes
                    self.instances[schema.name] = self._apply(schema, set(), MAX_OPERATORS)
            if sum(map(height, self.instances.values())) > MAX_OPERATORS:
                raise _too_many_operators()
            growing = {each for each, size in before.items() if known.size(each) > size}
            if not growing:
                return

    def _apply(self, schema: Schema, granted: set[str], most: int) -> Bindings:
        """The schema's instances, given the known atoms. What they add becomes known."""
        condition = self._relaxed(schema.precondition, granted)
        table = self.known.extend({ORIGIN: np.zeros(1, np.int64)}, schema.parameters, condition)
        if height(table) > most:
            raise _too_many_operators()
        for _, change in _changes(schema):
            inner = self.known.extend(table, change.parameters, self._relaxed(change.when, granted))
            for atom in change.literals.true:
                self.known.add(atom[0], self.known.arguments(atom[1:], inner))
        return table

    def _relaxed(self, condition: Literals, granted: set[str]) -> Literals:
        true = tuple(atom for atom in condition.true if atom[0] not in granted)
        return Literals(true, tuple(a for a in condition.false if a[0] not in self.fluents))

    def _operators(self, labels: Mapping[str, tuple[int, ...]]) -> Operators:
        families, needs, conditions, changes = [], [], [], []
        costs, owners, outcomes = [np.empty(0)], [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        total = effects = 0
        for schema in self.schemas:
            table = self.instances[schema.name]
            variables = [variable for variable, _ in schema.parameters]
            table = select(table, np.lexsort([table[each] for each in (ORIGIN, *variables[::-1])]))
            table[ORIGIN] = total + np.arange(height(table))
            arguments = self.known.arguments(variables, table)
            families.append(Family(schema, total, arguments, labels.get(schema.name)))
            total += height(table)
            needs.append(self._literals(schema.precondition, table))
            costs.append(self._costs(schema, table))
            for outcome, change in _changes(schema):
                when = self._relaxed(change.when, set())
                inner = self.known.extend(table, change.parameters, when)
                if (effects := effects + height(inner)) > MAX_BINDINGS:
                    raise LimitError(f"the problem has more than {MAX_BINDINGS:,} ground effects.")
                owners.append(inner[ORIGIN])
                outcomes.append(np.full(height(inner), outcome))
                conditions.append(self._literals(change.when, inner))
                changes.append(self._literals(change.literals, inner))
        owner = np.concatenate(owners)
        order = owner.argsort(kind="stable")
        tables = Tables(
            _stacked(needs),
            offsets(np.bincount(owner, minlength=total)),
            _stacked(conditions).take(order),
            _stacked(changes).take(order),
            np.concatenate(costs),
        )
        return Operators(tables, np.concatenate(outcomes)[order], families, self.known.names)

    def _literals(self, literals: Literals, table: Bindings) -> Block:
        """Each binding's literals, less those of static atoms and of atoms that never hold."""
        signed = [(a, sign) for sign in (0, 1) for a in literals[sign] if a[0] in self.fluents]
        places = np.empty((height(table), len(signed)), np.int64)
        for column, (atom, _) in enumerate(signed):
            places[:, column] = self.known.find(atom[0], self.known.arguments(atom[1:], table))
        firsts = np.array([2 * self.first_fact[atom[0]] + sign for atom, sign in signed], np.int64)
        found = places >= 0
        return found.sum(axis=1), (2 * places + firsts)[found]

    def _costs(self, schema: Schema, table: Bindings) -> Array:
        if not self.problem.has_costs:
            return np.ones(height(table))
        costs, names = np.zeros(height(table)), self.known.names
        for term in schema.costs:
            if not isinstance(term, tuple):
                costs += term
                continue
            rows = self.known.arguments(term[1:], table).tolist()
            calls = ((term[0], *map(names.__getitem__, row)) for row in rows)
            try:
                costs += [self.problem.values[call] for call in calls]
            except KeyError as error:
                raise InputError(f":init gives no value to {text_of(error.args[0])}.") from None
        return costs


def _changes(schema: Schema) -> Iterator[tuple[int, Change]]:
    """Each change, after the number of its outcome."""
    for outcome, (_, changes) in enumerate(schema.outcomes):
        for change in changes:
            yield outcome, change


def _stacked(blocks: Sequence[Block]) -> Rows:
    nothing = np.empty(0, np.int64)
    sizes, items = (np.concatenate(part) for part in zip((nothing, nothing), *blocks, strict=True))
    return Rows(offsets(sizes), items.astype(np.uint32))


def _too_many_operators() -> LimitError:
    return LimitError(f"the problem has more than {MAX_OPERATORS:,} ground operators.")
