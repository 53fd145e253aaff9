"""Domain and problem files. plado parses them; this module checks and simplifies the result."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

from plado import pddl
from plado.parser import parser

from simulator.errors import InputError
from simulator.pddl.formulas import Scope, number
from simulator.pddl.tokens import closing, parse, token, tokenize
from simulator.planning.lifted import (
    Atom,
    Change,
    Choice,
    Domain,
    Literals,
    Problem,
    Schema,
    text_of,
)


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Put the file's name on any error raised inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(error.cause, error.source or source, error.line) from None


@lru_cache(maxsize=8)
def read_domain(text: str, source: object = None) -> Domain:
    with reading(source):
        tokens = _tokens_of(text, "domain")
        for place in reversed(range(len(tokens) - 2)):  # plado cannot read ":effect ()"
            if [each.tok for each in tokens[place : place + 3]] == [":effect", "(", ")"]:
                tokens.insert(place + 2, token("and"))
        parsed = parse(parser.parse_domain, tokens)
        parents = {kind.name: kind.parent_type_name or "object" for kind in parsed.types}
        scope = Scope(tokens, ["object", *parents, *parents.values()], {}, {})
        predicates = {
            predicate.name: tuple(kind for _, kind in scope.typed(predicate.parameters))
            for predicate in parsed.predicates
        }
        constants = dict(scope.typed(parsed.constants))
        scope = replace(scope, predicates=predicates, terms=constants)
        schemas: dict[str, Schema] = {}
        for action in parsed.actions:
            if action.name in schemas:
                raise scope.error(f"two actions are named '{action.name}'.", ":action", action.name)
            schemas[action.name] = _schema(action, scope)
        return Domain(parsed.name, parents, constants, predicates, tuple(schemas.values()), text)


def domain_named_by(problem_text: str, source: object = None) -> str:
    """The name in a problem's (:domain ...)."""
    with reading(source):
        words = [each.tok for each in _tokens_of(problem_text, "problem")]
        return words[words.index(":domain") + 1] if ":domain" in words else ""


def read_problem(text: str, domain: Domain, source: object = None) -> Problem:
    with reading(source):
        all_tokens = _tokens_of(text, "problem")
        tokens, has_costs = _without_metric(all_tokens)
        tokens, special = _without_special_init(tokens)
        parsed = parse(parser.parse_problem, tokens)
        types = ["object", *domain.parents, *domain.parents.values()]
        scope = Scope(all_tokens, types, domain.predicates, {})
        if parsed.domain_name != domain.name:
            cause = f"this problem is for the domain '{parsed.domain_name}', not '{domain.name}'."
            raise scope.error(cause, ":domain")
        objects = dict(domain.constants)
        for name, kind in scope.typed(parsed.objects):
            if objects.setdefault(name, kind) != kind:
                raise scope.error(f"'{name}' is both a {objects[name]} and a {kind}.", name)
        scope = replace(scope, terms=objects)
        init = dict.fromkeys(scope.atom(e) for e in parsed.initial if isinstance(e, pddl.Atom))
        values = {
            scope.call(e.variable): number(e.expression)
            for e in parsed.initial
            if not isinstance(e, pddl.Atom)
        }
        if any(value < 0 for value in values.values()):
            raise scope.error("a cost may not be negative.", "=")
        choices = [_choice(form, scope, init) for form in special]
        init.update((atom, None) for each in choices if len(each) == 1 for atom in each[0][1])
        uncertain = tuple(choice for choice in choices if len(choice) > 1)
        goal = scope.condition(parsed.goal)
        return Problem(
            parsed.name, domain, objects, tuple(init), goal, uncertain, values, has_costs
        )


def _tokens_of(text: str, expected: str) -> list[Any]:
    tokens = tokenize(text)
    found = tokens[3].tok if len(tokens) > 3 else ""
    if found != expected and found in ("domain", "problem"):
        raise InputError(
            f"this is a {found} file, where a {expected} file belongs. Are the two swapped? "
            "The order is PROBLEM --domain DOMAIN."
        )
    return tokens


def _schema(action: Any, scope: Scope) -> Schema:
    parameters = scope.typed(action.parameters)
    scope = replace(scope.within(parameters), costs=[])
    precondition = scope.condition(action.precondition)
    outcomes = tuple((chance, _merged(changes)) for chance, changes in scope.effect(action.effect))
    return Schema(action.name, parameters, precondition, outcomes, tuple(scope.costs))


def _merged(changes: tuple[Change, ...]) -> tuple[Change, ...]:
    """One change for each condition."""
    merged: dict[Change, Literals] = {}
    for change in changes:
        key = change._replace(literals=Literals())
        merged[key] = merged.get(key, Literals()).join(change.literals)
    return tuple(key._replace(literals=literals) for key, literals in merged.items())


def _without_metric(tokens: list[Any]) -> tuple[list[Any], bool]:
    """The other tokens, and whether the metric asks for action costs."""
    words = [each.tok for each in tokens]
    if ":metric" not in words:
        return tokens, False
    start = words.index(":metric") - 1
    end = closing(tokens, start)
    metric = [word for word in words[start + 2 : end] if word not in "()"]
    if metric not in (["minimize", "total-cost"], ["minimize", "total-time"]):
        cause = f"the metric '{' '.join(metric)}' is not supported, only 'minimize total-cost'."
        raise InputError(cause, line=tokens[start].lno)
    return tokens[:start] + tokens[end + 1 :], metric[1] == "total-cost"


def _without_special_init(tokens: list[Any]) -> tuple[list[Any], list[list[Any]]]:
    """The other tokens, and the forms in :init that plado reads only as effects."""
    words = [each.tok for each in tokens]
    if ":init" not in words:
        return tokens, []
    place = words.index(":init") + 1
    kept, special = tokens[:place], []
    while words[place] == "(":
        end = closing(tokens, place) + 1
        if words[place + 1] in ("not", "probabilistic", "and"):
            special.append(tokens[place:end])
        else:
            kept += tokens[place:end]
        place = end
    return kept + tokens[place:], special


def _choice(form: list[Any], scope: Scope, init: dict[Atom, None]) -> Choice:
    action = parse(parser.parse_action, [token("init"), token(":effect"), *form, token(")")])
    outcomes = scope.effect(action.effect, plain=False)
    for change in (change for _, changes in outcomes for change in changes):
        if change.when != Literals() or change.parameters:
            raise InputError(
                "(when ...) and (forall ...) do not belong in :init.", line=form[0].lno
            )
        for atom in change.literals.false:
            if atom in init:
                raise InputError(f"{text_of(atom)} is both true and false.", line=form[0].lno)
    return tuple(
        (chance, tuple(atom for change in changes for atom in change.literals.true))
        for chance, changes in outcomes
    )
