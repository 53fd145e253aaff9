"""Greedy search with hFF on the easy IPC 2023 tasks, beside pymimir and pyperplan.

Times are CPU seconds from the files to the plan, in a process that has done its imports.
Usage: python -m benchmarks.ipc_search DATA [--seconds 10] [--every 1] [--planners NAME...]
"""

import sys
from argparse import ArgumentParser
from pathlib import Path
from statistics import geometric_mean

import pymimir
from pyperplan.planner import HEURISTICS, SEARCHES, search_plan

from benchmarks import ipc
from simulator.planning.kernel.best_first import Strategy
from simulator.planning.planner import Budget
from simulator.planning.search import GREEDY, PREFERRED, search

SLOW = 0.1  # speeds are compared on the tasks that take the peer longer than this
PAIRS = [
    ("default", "pymimir lazy"),
    ("default", "pymimir eager"),
    ("default", "pyperplan"),
    ("plain", "pymimir eager"),
    ("plain", "pyperplan"),
]


def ours(strategy: Strategy) -> ipc.Solver:
    def solve(domain: Path, problem: Path) -> tuple[str, ...] | None:
        task = ipc.load(domain, problem)
        return search(task, task.initial, Budget(work=2**31), strategy).plan

    return solve


def mimir(algorithm: str) -> ipc.Solver:
    def solve(domain: Path, problem: Path) -> list[str] | None:
        _, task = ipc.read_with_mimir(domain, problem, "grounded")
        found = getattr(pymimir, algorithm)(
            task, task.get_initial_state(), pymimir.FFHeuristic(task)
        )
        return None if found.solution is None else [*map(str, found.solution)]

    return solve


def pyperplan(domain: Path, problem: Path) -> list[str] | None:
    if ":negative-preconditions" in domain.read_text():  # which it cannot read
        return None
    plan = search_plan(str(domain), str(problem), SEARCHES["gbf"], HEURISTICS["hff"])
    return None if plan is None else [operator.name for operator in plan]


SOLVERS = {
    "default": ours(PREFERRED),
    "plain": ours(GREEDY),
    "pymimir lazy": mimir("gbfs_lazy"),
    "pymimir eager": mimir("gbfs_eager"),
    "pyperplan": pyperplan,
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    ipc.add_options(parser, seconds=10)
    parser.add_argument("--planners", nargs="+", choices=SOLVERS, default=list(SOLVERS))
    options = parser.parse_args()
    runs: dict[str, dict[Path, ipc.Run | None]] = {name: {} for name in options.planners}
    for folder in ipc.domains(options):
        domain = folder / "domain.pddl"
        SOLVERS["default"](domain, min(folder.glob("training/*/*.pddl")))  # load the kernels
        for task in ipc.test_tasks(folder, ["easy"], options.every):
            for name in runs:
                runs[name][task] = ipc.run(SOLVERS[name], domain, task, options.seconds)
                print(folder.name, task.stem, name, runs[name][task], file=sys.stderr)
    ipc.print_coverage(runs, list(runs))
    rows: list[list[object]] = [["Ours", "Peer", "Tasks", "Speed", "Plan length"]]
    for name, peer in (pair for pair in PAIRS if set(pair) <= set(runs)):
        pairs = [(runs[name][task], runs[peer][task]) for task in runs[name]]
        both = [(we, they) for we, they in pairs if we and they and they.seconds > SLOW]
        if both:
            speed = geometric_mean(they.seconds / we.seconds for we, they in both)
            length = geometric_mean(we.length / they.length for we, they in both)
            rows.append([name, peer, len(both), f"{speed:.1f}×", f"{length:.2f}×"])
    print(f"Geometric means over the tasks that both solve and that take the peer over {SLOW} s:\n")
    ipc.print_table(rows)


if __name__ == "__main__":
    main()
