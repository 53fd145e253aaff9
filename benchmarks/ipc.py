"""What the benchmarks on the IPC 2023 learning track share: tasks, CPU limits and validation."""

import multiprocessing
import os
import re
import signal
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import pymimir

from benchmarks.measure import print_head, print_row
from simulator.files import read_text
from simulator.pddl.grounding import ground
from simulator.pddl.reading import read_domain, read_problem
from simulator.planning.ground import GroundTask

Solver = Callable[[Path, Path], Sequence[str] | None]  # domain, problem -> plan


class Run(NamedTuple):
    seconds: float
    length: int


def add_options(parser: ArgumentParser, seconds: float) -> None:
    parser.add_argument("data", type=Path, help="a folder of the track's domains")
    parser.add_argument("--seconds", type=float, default=seconds, help="CPU limit for each run")
    parser.add_argument("--every", type=int, default=1, help="take every Nth test task")
    parser.add_argument("--domains", nargs="+", help="default: all")


def domains(options: Namespace) -> list[Path]:
    folders = sorted(path.parent for path in options.data.glob("*/domain.pddl"))
    return [each for each in folders if not options.domains or each.name in options.domains]


def test_tasks(folder: Path, levels: Sequence[str], every: int) -> list[Path]:
    listed = (sorted((folder / "testing" / level).glob("*.pddl")) for level in levels)
    return [path for paths in listed for path in paths[every // 2 :: every]]


def load(domain: Path, problem: Path) -> GroundTask:
    rules = read_domain(read_text(domain), str(domain))
    return ground(read_problem(read_text(problem), rules, str(problem)))


def read_with_mimir(
    domain: Path, problem: Path, mode: str
) -> tuple[pymimir.Domain, pymimir.Problem]:
    text = re.sub(";.*", "", domain.read_text()).strip()
    if ":typing" not in text:  # Blocksworld's problems use types that its domain does not ask for
        text = text.replace("(:requirements", "(:requirements :typing")
    rules = pymimir.Domain(text)
    return rules, pymimir.Problem(rules, problem, mode)


def is_valid(domain: Path, problem: Path, plan: Sequence[str]) -> bool:
    """Check a plan with pymimir, which shares no code with Hedgecraft."""
    rules, task = read_with_mimir(domain, problem, "lifted")
    state = task.get_initial_state()
    named = {each.get_name(): each for each in (*rules.get_constants(), *task.get_objects())}
    for step in plan:
        name, *objects = step.strip("()").split()
        action = task.new_ground_action(rules.get_action(name), [*map(named.get, objects)])
        if not action.get_precondition().holds(state):
            return False
        state = action.apply(state)
    return task.get_goal_condition().holds(state)


def checked(domain: Path, problem: Path, plan: Sequence[str] | None, seconds: float) -> Run | None:
    if plan is None:
        return None
    if not is_valid(domain, problem, plan):
        raise AssertionError(f"an invalid plan for {problem}")
    return Run(seconds, len(plan))


def run(solver: Solver, domain: Path, problem: Path, limit: float) -> Run | None:
    """Solve from the files in a forked process, which is ended at the CPU limit."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def job() -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # pymimir prints every atom
        signal.setitimer(signal.ITIMER_PROF, limit)
        start = time.process_time()
        plan = solver(domain, problem)
        seconds = time.process_time() - start
        signal.setitimer(signal.ITIMER_PROF, 0)
        sender.send((plan, seconds))

    process = context.Process(target=job)
    process.start()
    sender.close()
    try:
        plan, seconds = receiver.recv()
    except EOFError:
        plan, seconds = None, limit
    process.join()
    if process.exitcode not in (0, -signal.SIGPROF):
        raise RuntimeError(f"a planner crashed on {problem}")
    return checked(domain, problem, plan, seconds)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """Markdown, with the first row as its head."""
    print_head(rows[0])
    for row in rows[1:]:
        print_row(*row)
    print(flush=True)


def print_coverage(runs: dict[str, dict[Path, Run | None]], planners: Sequence[str]) -> None:
    """Tasks solved, by domain and planner."""
    tasks = list(runs[planners[0]])
    groups = {task.parents[2].name: [] for task in tasks} | {"Sum": tasks}
    for task in tasks:
        groups[task.parents[2].name].append(task)
    rows = [
        [f"{name} ({len(group)})"]
        + [sum(runs[planner][task] is not None for task in group) for planner in planners]
        for name, group in groups.items()
    ]
    print_table([["Domain", *planners], *rows])
