"""A domain and a problem as PDDL states them, before objects replace variables."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

Atom = tuple[str, ...]  # ("on", "?top", "b2")
Parameters = tuple[tuple[str, str], ...]  # (variable, type) pairs
Choice = tuple[tuple[float, tuple[Atom, ...]], ...]  # atoms that hold together, with their chance


def text_of(atom: Atom) -> str:
    return f"({' '.join(atom)})"


def bind(atom: Atom, binding: Mapping[str, str]) -> Atom:
    return (atom[0], *[binding.get(term, term) for term in atom[1:]])


class Literals(NamedTuple):
    true: tuple[Atom, ...] = ()
    false: tuple[Atom, ...] = ()

    def join(self, other: "Literals") -> "Literals":
        return Literals(self.true + other.true, self.false + other.false)


class Change(NamedTuple):
    """For all `parameters`, when `when` holds, `literals` come to hold."""

    literals: Literals = Literals()
    when: Literals = Literals()
    parameters: Parameters = ()
    draw: tuple[tuple[float, tuple["Change", ...]], ...] = ()  # or one of these outcomes happens


Outcome = tuple[float, tuple[Change, ...]]


class Schema(NamedTuple):
    name: str
    parameters: Parameters
    precondition: Literals
    outcomes: tuple[Outcome, ...]
    costs: tuple[float | Atom, ...]  # numbers and function calls, to be summed

    @property
    def random(self) -> bool:
        return len(self.outcomes) > 1 or any(change.draw for change in self.outcomes[0][1])


@dataclass(frozen=True)
class Domain:
    name: str
    parents: Mapping[str, str]  # of each type
    constants: Mapping[str, str]  # and their types
    predicates: Mapping[str, tuple[str, ...]]  # and the types of their arguments
    schemas: tuple[Schema, ...]
    text: str

    def ancestry(self, kind: str) -> list[str]:
        """A type and every type above it."""
        line = [kind]
        while (parent := self.parents.get(line[-1], "object")) not in line:
            line.append(parent)
        return line if "object" in line else [*line, "object"]


@dataclass(frozen=True)
class Problem:
    name: str
    domain: Domain
    objects: Mapping[str, str]  # and their types; the domain's constants are among them
    init: tuple[Atom, ...]  # what surely holds
    goal: Literals
    choices: tuple[Choice, ...] = ()  # what may hold
    values: Mapping[Atom, float] = field(default_factory=dict)  # of the cost functions
    has_costs: bool = False  # without a metric, every action costs 1

    @cached_property
    def members(self) -> Mapping[str, list[str]]:
        """The objects of each type, those of its subtypes included."""
        members: dict[str, list[str]] = {}
        for name, kind in self.objects.items():
            for ancestor in self.domain.ancestry(kind):
                members.setdefault(ancestor, []).append(name)
        return members

    def to_pddl(self) -> str:
        """The problem as text, with what surely holds as its whole initial state."""
        objects = [
            name if kind == "object" else f"{name} - {kind}"
            for name, kind in sorted(self.objects.items(), key=lambda pair: pair[1] == "object")
            if name not in self.domain.constants
        ]
        init = [text_of(atom) for atom in self.init]
        init += [f"(= {text_of(call)} {value:.15g})" for call, value in self.values.items()]
        goal = [text_of(atom) for atom in self.goal.true]
        goal += [f"(not {text_of(atom)})" for atom in self.goal.false]
        lines = [f"(define (problem {self.name})", f"  (:domain {self.domain.name})"]
        for opening, entries, closing in (
            ("(:objects", objects, ")"),
            ("(:init", init, ")"),
            ("(:goal (and", goal, "))"),
        ):
            lines += [f"  {opening}", *(f"    {entry}" for entry in entries), f"  {closing}"]
        if self.has_costs:
            lines.append("  (:metric minimize (total-cost))")
        return "\n".join([*lines, ")", ""])
