"""AMA1: each transition that was seen becomes a PDDL action, for an ordinary planner."""

from collections.abc import Collection, Iterable, Sequence

from pyperplan import grounding
from pyperplan.pddl.parser import Parser
from pyperplan.search import breadth_first_search
from pyperplan.task import Operator, Task

from simulator.learning.latplan.search import Code


def _atom(bit: int, value: bool) -> str:
    """Plain STRIPS has no negation, so a bit is two propositions."""
    return f"(b{bit}-{'on' if value else 'off'})"


def _atoms(code: Code) -> list[str]:
    return [_atom(bit, value) for bit, value in enumerate(code)]


def domain_text(transitions: Sequence[tuple[Code, Code]]) -> str:
    bits = range(len(transitions[0][0]))
    predicates = " ".join(_atom(bit, value) for bit in bits for value in (False, True))
    lines = ["(define (domain latent)", "(:requirements :strips)", f"(:predicates {predicates})"]
    for number, (before, after) in enumerate(transitions):
        effects = (
            f"{_atom(bit, after[bit])} (not {_atom(bit, before[bit])})"
            for bit in bits
            if before[bit] != after[bit]
        )
        lines += [
            f"(:action a{number} :parameters ()",
            f"  :precondition {_all(_atoms(before))}",
            f"  :effect {_all(effects)})",
        ]
    return "\n".join([*lines, ")\n"])


def problem_text(start: Code, goal: Code) -> str:
    return (
        f"(define (problem pictures) (:domain latent) (:objects)\n"
        f"(:init {' '.join(_atoms(start))})\n(:goal {_all(_atoms(goal))}))\n"
    )


def _all(parts: Iterable[str]) -> str:
    return f"(and {' '.join(parts)})"


class SeenTransitions:
    """The PDDL domain as pyperplan reads it. It is parsed once and searched many times."""

    def __init__(self, transitions: Sequence[tuple[Code, Code]]) -> None:
        parser = Parser(None)
        parser.domInput, parser.probInput = domain_text(transitions), problem_text(*transitions[0])
        problem = parser.parse_problem(parser.parse_domain(False), False)
        task = grounding.ground(problem, False, False)  # keep everything: start and goal change
        self.operators = sorted(task.operators, key=lambda operator: operator.name)
        self.outcomes = {f"(a{number})": after for number, (_, after) in enumerate(transitions)}
        # The grounder drops what it takes for constant, which would let a wrong start through.
        for operator in self.operators:
            operator.preconditions = frozenset(_atoms(transitions[int(operator.name[2:-1])][0]))

    def path(self, start: Code, goals: Collection[Code]) -> list[Code] | None:
        """A shortest path to any of the goals, by pyperplan's breadth-first search."""
        arrivals = [Operator("(arrive)", _atoms(goal), ["(there)"], []) for goal in goals]
        initial, there = frozenset(_atoms(start)), frozenset(["(there)"])
        plan = breadth_first_search(Task("latent", (), initial, there, arrivals + self.operators))
        return None if plan is None else [start, *(self.outcomes[each.name] for each in plan[:-1])]
