"""From plado's conditions and effects to ours, checking every name on the way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from typing import Any

from plado import pddl

from simulator.errors import InputError, LimitError, nearest
from simulator.planning.lifted import Atom, Change, Literals, Outcome, Parameters, text_of

MAX_OUTCOMES = 4096

Outcomes = list[Outcome]


def number(constant: Any) -> float:
    text = constant.value_str
    try:
        return float(Fraction(text) if "/" in text else text)
    except (ValueError, ZeroDivisionError, OverflowError):
        raise InputError(f"'{text}' is not a number.") from None


@dataclass(frozen=True)
class Scope:
    """The names that a formula may use, and the tokens in which to find a wrong one's line."""

    tokens: Sequence[Any]
    types: Sequence[str]
    predicates: Mapping[str, tuple[str, ...]]
    terms: Mapping[str, str]
    costs: list[float | Atom] = field(default_factory=list)

    def error(self, cause: str, *words: str) -> InputError:
        """An error at the first place where these words stand in a row."""
        found = [token.tok for token in self.tokens]
        places = (at for at in range(len(found)) if tuple(found[at : at + len(words)]) == words)
        place = next(places, None)
        return InputError(cause, line=None if place is None else self.tokens[place].lno)

    def typed(self, definitions: Sequence[Any]) -> Parameters:
        for each in definitions:
            if (kind := each.type_name) not in self.types:
                raise self.error(
                    f"there is no type '{kind}'.{nearest(kind, self.types)}", "-", kind
                )
        return tuple((each.name, each.type_name) for each in definitions)

    def within(self, parameters: Parameters) -> "Scope":
        return replace(self, terms={**self.terms, **dict(parameters)})

    def call(self, node: Any) -> Atom:
        """A predicate or a function, with its arguments."""
        call = (node.name, *[argument.name for argument in node.arguments])
        for term in call[1:]:
            if term not in self.terms:
                raise self.error(f"'{term}' is not declared.{nearest(term, self.terms)}", *call)
        return call

    def atom(self, node: Any) -> Atom:
        name, *terms = atom = self.call(node)
        if name != "=":
            if name not in self.predicates:
                hint = nearest(name, self.predicates)
                raise self.error(f"there is no predicate '{name}'.{hint}", *atom)
            if len(terms) != (arity := len(self.predicates[name])):
                cause = f"'{name}' takes {arity} arguments, but {text_of(atom)} has {len(terms)}."
                raise self.error(cause, *atom, ")")
        return atom

    def condition(self, node: Any) -> Literals:
        match node:
            case None | pddl.Truth():
                return Literals()
            case pddl.Atom():
                return Literals(true=(self.atom(node),))
            case pddl.Negation():
                inner = self.condition(node.sub_formula)
                if len(inner.true + inner.false) == 1:
                    return Literals(inner.false, inner.true)
                cause = "disjunction, (not (and ...)), is not supported."
                raise self.error(cause, "not", "(", "and")
            case pddl.Conjunction():
                parts = [self.condition(part) for part in node.sub_formulas]
                true = dict.fromkeys(atom for part in parts for atom in part.true)
                false = dict.fromkeys(atom for part in parts for atom in part.false)
                return Literals(tuple(true), tuple(false))
            case pddl.Forall():
                raise self.error("a universal condition, (forall ...), is not supported.", "forall")
        raise self.error("a numeric condition, (= ...), is not supported.", "=", "(")

    def effect(self, node: Any, plain: bool = True) -> Outcomes:
        """An effect's outcomes. `plain` says that it is under no condition and no chance."""
        match node:
            case pddl.AtomEffect():
                return [(1, (Change(Literals(true=(self.atom(node),))),))]
            case pddl.NegativeEffect():
                return [(1, (Change(Literals(false=(self.atom(node.atom),))),))]
            case pddl.ConjunctiveEffect():
                return combine([self.effect(part, plain) for part in node.effects])
            case pddl.ConditionalEffect():
                when = self.condition(node.condition)
                return [
                    (chance, tuple(each._replace(when=when.join(each.when)) for each in changes))
                    for chance, changes in self.effect(node.effect, False)
                ]
            case pddl.UniversalEffect():
                return self._for_all(node)
            case pddl.ProbabilisticEffect():
                return self._by_chance(node)
        self._add_cost(node, plain)
        return [(1, ())]

    def _for_all(self, node: Any) -> Outcomes:
        parameters = self.typed(node.parameters)
        outcomes = self.within(parameters).effect(node.effect, False)
        changes = outcomes[0][1] if len(outcomes) == 1 else (Change(draw=tuple(outcomes)),)
        return [(1, tuple(c._replace(parameters=parameters + c.parameters) for c in changes))]

    def _by_chance(self, node: Any) -> Outcomes:
        chances = [number(outcome.probability) for outcome in node.outcomes]
        if not all(chance >= 0 for chance in chances) or sum(chances) > 1 + 1e-9:
            first = node.outcomes[0].probability.value_str
            cause = "probabilities must be from 0 to 1 and sum to 1 or less."
            raise self.error(cause, "probabilistic", first)
        outcomes = [
            (chance * inner, changes)
            for chance, outcome in zip(chances, node.outcomes, strict=True)
            for inner, changes in self.effect(outcome.effect, False)
            if chance > 0
        ]
        return outcomes + ([(1 - sum(chances), ())] if sum(chances) < 1 - 1e-9 else [])

    def _add_cost(self, node: Any, plain: bool) -> None:
        name, amount = node.variable.name, node.expression
        if name != "total-cost" or not isinstance(node, pddl.IncreaseEffect):
            cause = f"a numeric fluent, ({name}), is not supported. Only (total-cost) may increase."
            raise self.error(cause, name)
        if plain and isinstance(amount, pddl.FunctionCall):
            self.costs.append(self.call(amount))
        elif plain and isinstance(amount, pddl.NumericConstant) and number(amount) >= 0:
            self.costs.append(number(amount))
        else:
            cause = "a cost that is conditional, negative or computed is not supported."
            raise self.error(cause, "increase")


def combine(parts: Sequence[Outcomes]) -> Outcomes:
    """The outcomes of independent effects that happen together."""
    sure = tuple(change for part in parts if len(part) == 1 for change in part[0][1])
    outcomes: Outcomes = [(1, sure)]
    for part in (part for part in parts if len(part) > 1):
        if len(outcomes) * len(part) > MAX_OUTCOMES:
            raise LimitError(f"one effect has more than {MAX_OUTCOMES:,} outcomes.")
        outcomes = [(one[0] * two[0], one[1] + two[1]) for one, two in product(outcomes, part)]
    return outcomes
