"""A task whose operators are all listed: a grounded PDDL problem."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from simulator.errors import InputError, nearest
from simulator.planning.lifted import Atom, Literals, Problem, Schema, bind, text_of
from simulator.planning.tables import Tables
from simulator.planning.task import Action, Condition, Operator, State, Task, facts_of, mask_of


@dataclass(eq=False)
class GroundTask(Task):
    problem: Problem
    atoms: Sequence[Atom]  # one for each fact
    operators: Sequence[Operator]
    goal: Condition
    labels: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # see `ground`

    def __post_init__(self) -> None:
        self.stochastic = any(len(schema.outcomes) > 1 for schema in self.problem.domain.schemas)

    @cached_property
    def facts(self) -> Mapping[Atom, int]:
        return {atom: fact for fact, atom in enumerate(self.atoms)}

    @cached_property
    def tables(self) -> Tables:
        return Tables.of(self.operators)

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
        return list(dict.fromkeys(operator.action for operator in self.operators))

    @cached_property
    def relevant(self) -> int:
        makers: dict[int, list[Operator]] = {}
        for operator in self.operators:
            for fact in _changed(operator):
                makers.setdefault(fact, []).append(operator)
        found = list(self.goal.true + self.goal.false)
        known, used = set(found), set()
        for fact in found:
            for operator in makers.get(fact, ()):
                if operator not in used:
                    used.add(operator)
                    found += (fresh := sorted(set(facts_of(operator.reads)) - known))
                    known.update(fresh)
        return mask_of(known)

    @cached_property
    def two_sided(self) -> int:
        facts = set(self.goal.false)
        for operator in self.operators:
            facts.update(operator.precondition.false)
            for outcome in operator.outcomes:
                for effect in outcome.effects:
                    facts.update(effect.when.true + effect.when.false)
        return mask_of(facts)

    @cached_property
    def scarce(self) -> int:
        outcomes = (outcome for operator in self.operators for outcome in operator.outcomes)
        return ~mask_of({fact for o in outcomes for effect in o.effects for fact in effect.add})

    def candidates(self, action: Action, maybe: int) -> Sequence[Operator]:
        return [
            operator
            for operator in self._named.get(action, ())
            if (needs := operator.precondition.needs) & maybe == needs
        ]

    def choices(self, maybe: int) -> Sequence[Operator]:
        return [
            operator
            for key in (*facts_of(maybe), None)
            for operator in self._keyed.get(key, ())
            if (needs := operator.precondition.needs) & maybe == needs
        ]

    def users(self, fact: int) -> Sequence[Operator]:
        return [operator for operator in self.operators if fact in operator.precondition.true]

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
        return self.problem.domain.text, replace(self.problem, init=init).to_pddl()

    def grounded(self, state: State) -> tuple["GroundTask", State]:
        return self, state

    def toward(self, goal: Condition) -> "GroundTask":
        literals = Literals(
            *(tuple(self.atoms[f] for f in side) for side in (goal.true, goal.false))
        )
        task = replace(self, problem=replace(self.problem, goal=literals), goal=goal)
        vars(task).update(_named=self._named, _keyed=self._keyed, facts=self.facts)
        return task

    def _spellings(self, schema: Schema) -> dict[int, Sequence[tuple[str, str]]]:
        """The parameters that each spelling of an action gives, by their number."""
        places = self.labels.get(schema.name, range(len(schema.parameters)))
        short = [schema.parameters[place] for place in places]
        return {len(short): short, len(schema.parameters): schema.parameters}

    @cached_property
    def _schemas(self) -> Mapping[str, Schema]:
        return {schema.name: schema for schema in self.problem.domain.schemas}

    @cached_property
    def _named(self) -> Mapping[Action, list[Operator]]:
        named: dict[Action, list[Operator]] = {}
        for operator in self.operators:
            named.setdefault(operator.action, []).append(operator)
            named.setdefault(operator.name, [operator])
        return named

    @cached_property
    def _keyed(self) -> Mapping[int | None, list[Operator]]:
        """Each operator under the precondition that fewest others share."""
        uses = Counter(fact for operator in self.operators for fact in operator.precondition.true)
        keyed: dict[int | None, list[Operator]] = {}
        for operator in self.operators:
            key = min(operator.precondition.true, key=uses.__getitem__, default=None)
            keyed.setdefault(key, []).append(operator)
        return keyed


def _changed(operator: Operator) -> set[int]:
    effects = (effect for outcome in operator.outcomes for effect in outcome.effects)
    return {fact for effect in effects for fact in effect.add + effect.delete}
