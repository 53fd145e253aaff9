"""Ground a problem once, for everything that any of its samples could reach."""

from collections.abc import Iterator, Mapping
from itertools import product

from simulator.errors import InputError, LimitError
from simulator.planning.ground import GroundTask
from simulator.planning.lifted import (
    Atom,
    Change,
    Literals,
    Parameters,
    Problem,
    Schema,
    bind,
    text_of,
)
from simulator.planning.task import ALWAYS, Condition, Effect, Operator, Outcome

MAX_OPERATORS = 1_000_000

Binding = dict[str, str]


def ground(problem: Problem, labels: Mapping[str, tuple[int, ...]] | None = None) -> GroundTask:
    """`labels` gives, for a schema, the places of the parameters that name its action."""
    return _Grounder(problem, labels or {}).task()


class _Grounder:
    """Relaxed reachability: each new atom is joined with those before it."""

    def __init__(self, problem: Problem, labels: Mapping[str, tuple[int, ...]]) -> None:
        self.problem, self.labels = problem, labels
        self.members = {kind: set(names) for kind, names in problem.members.items()}
        possible = [a for choice in problem.choices for _, atoms in choice for a in atoms]
        self.fluents = {atom[0] for atom in possible} | {
            atom[0]
            for schema in problem.domain.schemas
            for change in _changes(schema)
            for atom in change.literals.true + change.literals.false
        }
        self.init = set(problem.init)
        self.queue = list(dict.fromkeys([*problem.init, *possible]))
        self.reached = set(self.queue)
        self.index: dict[tuple[object, ...], list[Atom]] = {}
        self.instances: dict[Atom, tuple[Schema, Binding]] = {}
        self.facts: dict[Atom, int] = {}

    def task(self) -> GroundTask:
        self._explore()
        goal = self.problem.goal
        atoms = [atom for atom in self.queue if atom[0] in self.fluents]
        atoms = list(dict.fromkeys([*atoms, *goal.true, *goal.false]))
        self.facts = {atom: fact for fact, atom in enumerate(atoms)}
        operators = [self._operator(name, *self.instances[name]) for name in sorted(self.instances)]
        # An equality in the goal is a fact that holds from the start, or never.
        true = [a for a in goal.true if a[0] != "=" or a[1] != a[2]]
        true += [a for a in goal.false if a[0] == "=" and a[1] == a[2]]
        wanted = Condition(*(tuple(self.facts[a] for a in side) for side in (true, goal.false)))
        return GroundTask(self.problem, atoms, operators, wanted, self.labels)

    def _explore(self) -> None:
        triggers: dict[str, list[tuple[Schema, Atom, list[Atom]]]] = {}
        for schema in self.problem.domain.schemas:
            needs = [atom for atom in schema.precondition.true if atom[0] != "="]
            for atom in needs:
                rest = [other for other in needs if other != atom]
                triggers.setdefault(atom[0], []).append((schema, atom, rest))
            if not needs:
                self._instantiate(schema, {})
        for atom in self.queue:
            self.index.setdefault(atom[:1], []).append(atom)
            for place, term in enumerate(atom[1:]):
                self.index.setdefault((atom[0], place, term), []).append(atom)
            for schema, pattern, rest in triggers.get(atom[0], ()):
                if (binding := _match(pattern, atom, {})) is not None:
                    for joined in self._join(rest, binding):
                        self._instantiate(schema, joined)

    def _join(self, patterns: list[Atom], binding: Binding) -> Iterator[Binding]:
        if not patterns:
            yield binding
            return
        options = [self._options(pattern, binding) for pattern in patterns]
        first = min(range(len(patterns)), key=lambda place: len(options[place]))
        rest = patterns[:first] + patterns[first + 1 :]
        for atom in options[first]:
            if (wider := _match(patterns[first], atom, binding)) is not None:
                yield from self._join(rest, wider)

    def _options(self, pattern: Atom, binding: Binding) -> list[Atom]:
        keys = [
            (pattern[0], place, binding.get(term, term))
            for place, term in enumerate(pattern[1:])
            if term in binding or term[0] != "?"
        ]
        return min((self.index.get(key, []) for key in keys or [pattern[:1]]), key=len)

    def _complete(self, parameters: Parameters, binding: Binding) -> Iterator[Binding]:
        """Every way to bind the parameters that are still free."""
        free = [(name, kind) for name, kind in parameters if name not in binding]
        for objects in product(*(self.problem.members.get(kind, ()) for _, kind in free)):
            yield binding | {name: each for (name, _), each in zip(free, objects, strict=True)}

    def _instantiate(self, schema: Schema, partial: Binding) -> None:
        types = ((partial[n], kind) for n, kind in schema.parameters if n in partial)
        if not all(name in self.members.get(kind, ()) for name, kind in types):
            return
        for binding in self._complete(schema.parameters, partial):
            name = (schema.name, *[binding[variable] for variable, _ in schema.parameters])
            if name in self.instances or not self._statics_hold(schema.precondition, binding):
                continue
            self.instances[name] = schema, binding
            if len(self.instances) > MAX_OPERATORS:
                raise LimitError(f"the problem has more than {MAX_OPERATORS:,} ground operators.")
            for change in _changes(schema):
                for inner in self._bindings(change, binding):
                    for atom in (bind(atom, inner) for atom in change.literals.true):
                        if atom not in self.reached:
                            self.reached.add(atom)
                            self.queue.append(atom)

    def _bindings(self, change: Change, binding: Binding) -> Iterator[Binding]:
        outer = {
            name: each for name, each in binding.items() if name not in dict(change.parameters)
        }
        for inner in self._complete(change.parameters, outer):
            if self._statics_hold(change.when, inner):
                yield inner

    def _statics_hold(self, literals: Literals, binding: Binding) -> bool:
        for atoms, wanted in zip(literals, (True, False), strict=True):
            for atom in (bind(atom, binding) for atom in atoms if atom[0] not in self.fluents):
                if (atom[1] == atom[2] if atom[0] == "=" else atom in self.init) != wanted:
                    return False
        return True

    def _facts(self, atoms: tuple[Atom, ...], binding: Binding) -> tuple[int, ...]:
        bound = (bind(atom, binding) for atom in atoms if atom[0] in self.fluents)
        return tuple(dict.fromkeys(self.facts[atom] for atom in bound if atom in self.facts))

    def _condition(self, literals: Literals, binding: Binding) -> Condition:
        true, false = (self._facts(side, binding) for side in literals)
        return Condition(true, false) if true or false else ALWAYS

    def _effects(self, changes: tuple[Change, ...], binding: Binding) -> Iterator[Effect]:
        for change in changes:
            for inner in self._bindings(change, binding):
                needs = (bind(atom, inner) for atom in change.when.true if atom[0] != "=")
                if all(atom in self.reached for atom in needs):
                    add, delete = (self._facts(side, inner) for side in change.literals)
                    yield Effect(add, delete, self._condition(change.when, inner))

    def _cost(self, schema: Schema, binding: Binding) -> float:
        if not self.problem.has_costs:
            return 1
        try:
            return sum(
                self.problem.values[bind(term, binding)] if isinstance(term, tuple) else term
                for term in schema.costs
            )
        except KeyError as error:
            raise InputError(f":init gives no value to {text_of(error.args[0])}.") from None

    def _operator(self, name: Atom, schema: Schema, binding: Binding) -> Operator:
        places = self.labels.get(schema.name)
        label = name if places is None else (name[0], *[name[place + 1] for place in places])
        outcomes = tuple(
            Outcome(tuple(self._effects(changes, binding)), chance)
            for chance, changes in schema.outcomes
        )
        precondition = self._condition(schema.precondition, binding)
        cost = self._cost(schema, binding)
        return Operator(text_of(label), precondition, outcomes, cost, text_of(name))


def _changes(schema: Schema) -> Iterator[Change]:
    return (change for _, changes in schema.outcomes for change in changes)


def _match(pattern: Atom, atom: Atom, binding: Binding) -> Binding | None:
    wider = dict(binding)
    for term, name in zip(pattern[1:], atom[1:], strict=True):
        if (wider.setdefault(term, name) if term[0] == "?" else term) != name:
            return None
    return wider
