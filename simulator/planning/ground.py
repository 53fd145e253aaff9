"""A task whose operators are all listed: a grounded PDDL problem."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from simulator.errors import InputError, nearest
from simulator.planning.lifted import Atom, Literals, Problem, Schema, bind, text_of
from simulator.planning.operators import Operators
from simulator.planning.tables import Array, Rows, Tables
from simulator.planning.task import Action, Condition, Operator, State, Task, facts_of, mask_of


@dataclass(eq=False)
class GroundTask(Task):
    problem: Problem
    atoms: Sequence[Atom]  # one for each fact
    operators: Sequence[Operator]
    goal: Condition
    labels: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # see `ground`

    def __post_init__(self) -> None:
        self.stochastic = any(schema.random for schema in self.problem.domain.schemas)

    @cached_property
    def facts(self) -> Mapping[Atom, int]:
        return {atom: fact for fact, atom in enumerate(self.atoms)}

    @cached_property
    def tables(self) -> Tables:
        operators = self.operators
        return operators.tables if isinstance(operators, Operators) else Tables.of(operators)

    @cached_property
    def watchers(self) -> Rows:
        return self.tables.watchers(len(self.atoms))

    @cached_property
    def statics(self) -> Sequence[Atom]:
        """The atoms that hold in every state."""
        return [atom for atom in self.problem.init if atom not in self.facts]

    @cached_property
    def initial(self) -> State:
        """The facts that surely hold at the start."""
        return mask_of(self.facts[atom] for atom in self.problem.init if atom in self.facts)

    @cached_property
    def actions(self) -> Sequence[Action]:
        return list(dict.fromkeys(action for action, _ in self._names))

    @cached_property
    def relevant(self) -> int:
        return mask_of(np.flatnonzero(self.bearing[0]).tolist())

    @cached_property
    def bearing(self) -> tuple[Array, Array]:
        """Which facts, and which operators, can bear on the goal."""
        tables, owners = self.tables, self.tables.effect_owners()
        changed = tables.changes.items >> 1
        makers = Rows.grouped(changed, owners[tables.changes.owners()], len(self.atoms))
        readers = np.concatenate(
            [tables.preconditions.owners(), owners[tables.conditions.owners()]]
        )
        read = np.concatenate([tables.preconditions.items, tables.conditions.items]) >> 1
        reads = Rows.grouped(readers, read, len(self.operators))
        known, used = np.zeros(len(self.atoms), np.bool_), np.zeros(len(self.operators), np.bool_)
        fresh = np.array(self.goal.true + self.goal.false, np.int64)
        while len(fresh):
            known[fresh] = True
            operators = makers.take(fresh).items
            operators = operators[~used[operators]]
            used[operators] = True
            facts = reads.take(operators).items
            fresh = np.flatnonzero(np.bincount(facts[~known[facts]]))
        return known, used

    @cached_property
    def two_sided(self) -> int:
        needs = self.tables.preconditions.items
        read = _facts_in(needs[needs & 1 == 1]) | _facts_in(self.tables.conditions.items)
        return read | self.goal.forbids

    @cached_property
    def consumable(self) -> int:
        changes = self.tables.changes.items
        return _facts_in(changes[changes & 1 == 1]) & ~_facts_in(changes[changes & 1 == 0])

    def candidates(self, action: Action, maybe: int) -> Sequence[Operator]:
        if action not in self._by_action:
            self._by_action[action] = [self.operators[i] for i in self._named.get(action, ())]
        return [
            operator
            for operator in self._by_action[action]
            if (needs := operator.precondition.needs) & maybe == needs
        ]

    def choices(self, maybe: int) -> Sequence[Operator]:
        return [
            operator
            for fact in (*facts_of(maybe), len(self.atoms))
            for operator in self._watching(fact)
            if (needs := operator.precondition.needs) & maybe == needs
        ]

    def users(self, fact: int) -> Sequence[Operator]:
        return [self.operators[index] for index in dict.fromkeys(self._needers.row(2 * fact))]

    def describe(self, fact: int) -> str:
        return text_of(self.atoms[fact])

    def explain(self, state: State, action: Action) -> str:
        for atom, wanted in self.unmet(state, action):
            return f"{text_of(atom)} {'does not hold' if wanted else 'holds, and must not'}"
        return f"{action} does not apply"

    def unmet(self, state: State, action: Action) -> Iterator[tuple[Atom, bool]]:
        """The action's failed preconditions, each with the truth that it should have had."""
        name, *arguments = action[1:-1].split()
        schema = self._schemas[name]
        variables = self._spellings(schema)[len(arguments)]
        binding = {
            variable: value for (variable, _), value in zip(variables, arguments, strict=True)
        }
        holding = {*self.statics, *(self.atoms[fact] for fact in facts_of(state))}
        for atoms, wanted in zip(schema.precondition, (True, False), strict=True):
            for atom in (bind(atom, binding) for atom in atoms):
                holds = atom[1] == atom[2] if atom[0] == "=" else atom in holding
                if holds != wanted and not any(term.startswith("?") for term in atom):
                    yield atom, wanted

    def spell(self, words: Sequence[str]) -> Action:
        name, *arguments = words
        if name not in self._schemas:
            raise InputError(f"there is no action '{name}'.{nearest(name, self._schemas)}")
        spellings = self._spellings(self._schemas[name])
        if len(arguments) not in spellings:
            counts = " or ".join(map(str, sorted(spellings)))
            raise InputError(f"'{name}' takes {counts} arguments, not {len(arguments)}.")
        for argument, (_, kind) in zip(arguments, spellings[len(arguments)], strict=True):
            if argument not in (members := self.problem.members.get(kind, [])):
                raise InputError(f"there is no {kind} '{argument}'.{nearest(argument, members)}")
        return text_of(tuple(words))

    def to_pddl(self, state: State) -> tuple[str, str]:
        init = (*self.statics, *(self.atoms[fact] for fact in sorted(facts_of(state))))
        domain = self.problem.domain.text
        if not self.stochastic:  # then a sample is classical, and classical planners refuse this
            domain = re.sub(r":probabilistic-effects\b", ":strips", domain, flags=re.IGNORECASE)
        return domain, replace(self.problem, init=init).to_pddl()

    def grounded(self, state: State) -> tuple["GroundTask", State]:
        return self, state

    def toward(self, goal: Condition) -> "GroundTask":
        literals = Literals(
            *(tuple(self.atoms[f] for f in side) for side in (goal.true, goal.false))
        )
        task = replace(self, problem=replace(self.problem, goal=literals), goal=goal)
        shared = ("facts", "tables", "watchers", "_named", "_by_action", "_by_watched")
        vars(task).update({name: getattr(self, name) for name in shared})
        return task

    def _spellings(self, schema: Schema) -> dict[int, Sequence[tuple[str, str]]]:
        """The parameters that each spelling of an action gives, by their number."""
        places = self.labels.get(schema.name, range(len(schema.parameters)))
        short = [schema.parameters[place] for place in places]
        return {len(short): short, len(schema.parameters): schema.parameters}

    @cached_property
    def _schemas(self) -> Mapping[str, Schema]:
        return {schema.name: schema for schema in self.problem.domain.schemas}

    @property
    def _names(self) -> list[tuple[Action, str]]:
        if isinstance(self.operators, Operators):
            return self.operators.spellings()
        return [(operator.action, operator.name) for operator in self.operators]

    @cached_property
    def _named(self) -> Mapping[Action, list[int]]:
        """The operators that each spelling of an action stands for."""
        named: dict[Action, list[int]] = {}
        for index, (action, name) in enumerate(self._names):
            named.setdefault(action, []).append(index)
            named.setdefault(name, [index])
        return named

    @cached_property
    def _needers(self) -> Rows:
        return self.tables.preconditions.inverse(2 * len(self.atoms))

    @cached_property
    def _by_action(self) -> dict[Action, list[Operator]]:
        return {}

    @cached_property
    def _by_watched(self) -> dict[int, list[Operator]]:
        return {}

    def _watching(self, fact: int) -> list[Operator]:
        if fact not in self._by_watched:
            self._by_watched[fact] = [self.operators[index] for index in self.watchers.row(fact)]
        return self._by_watched[fact]


def _facts_in(literals: Array) -> int:
    return mask_of(np.flatnonzero(np.bincount(literals >> 1)).tolist())
