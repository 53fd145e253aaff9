"""The peers, each used as its own documentation shows."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pymimir
from pddlgym.core import PDDLEnv, State, check_goal, get_successor_state
from pddlgym.parser import PDDLDomainParser, PDDLProblemParser, parse_plan_step
from pyperplan import planner as pyperplan

from simulator.planners.outside import FastDownward
from simulator.world.loading import pddlgym_folder

Steps = list[str] | None


@contextmanager
def silenced() -> Iterator[None]:
    """pymimir prints from C++."""
    kept, nothing = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nothing, 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)
        os.close(nothing)


def fast_downward(domain: Path, problem: Path) -> Steps:
    plan = problem.with_suffix(".plan")
    command = [sys.executable, FastDownward().driver, "--alias", "lama-first", "--plan-file", plan]
    done = subprocess.run([*command, domain, problem], cwd=problem.parent, capture_output=True)
    assert done.returncode in (0, 10, 11), done.stdout
    return None if done.returncode else plan.read_text().splitlines()[:-1]


def mimir_loaded(domain: Path, problem: Path) -> Callable[[], Steps]:
    """Load and ground now, and search when called."""
    with silenced():
        task = pymimir.Problem(pymimir.Domain(domain), problem, "grounded")
        heuristic, start = pymimir.FFHeuristic(task), task.get_initial_state()

    def search() -> Steps:
        found = pymimir.gbfs_lazy(task, start, heuristic).solution
        return None if found is None else [*map(str, found)]

    return search


def mimir(domain: Path, problem: Path) -> Steps:
    return mimir_loaded(domain, problem)()


def pyperplan_loaded(domain: Path, problem: Path) -> Callable[[], Steps]:
    task = pyperplan._ground(pyperplan._parse(str(domain), str(problem)))
    heuristic = pyperplan.HEURISTICS["hff"](task)

    def search() -> Steps:
        found = pyperplan.SEARCHES["gbf"](task, heuristic)
        return None if found is None else [operator.name for operator in found]

    return search


@cache
def gym_environment() -> PDDLEnv:
    from pddlgym.rendering import minecraft_render

    folder = pddlgym_folder()
    return PDDLEnv(
        str(folder / "minecraft.pddl"), str(folder / "minecraft"), render=minecraft_render
    )


def gym_runs(
    domain: Path, problems: Sequence[Path], plans: Sequence[list[str]]
) -> list[list[bool]]:
    """Each plan in each problem, in PDDLGym's simulator. A run stops when an action fails."""
    rules = PDDLDomainParser(str(domain))
    names = (rules.domain_name, rules.types, rules.predicates, rules.actions)
    parsed = [PDDLProblemParser(str(problem), *names) for problem in problems]
    literals = [rules.predicates[name] for name in rules.actions]

    def succeeds(plan: list[str], problem: PDDLProblemParser) -> bool:
        state = State(frozenset(problem.initial_state), frozenset(problem.objects), problem.goal)
        for step in plan:
            action = parse_plan_step(
                step[1:-1], rules.operators.values(), literals, problem.objects
            )
            before, state = state, get_successor_state(state, action, rules, inference_mode="csp")
            if state == before:
                break
        return bool(check_goal(state, problem.goal))

    return [[succeeds(plan, problem) for problem in parsed] for plan in plans]
