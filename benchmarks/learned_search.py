"""Learned search control on the IPC 2023 learning track, and on generated worlds.

Each domain's models are trained on its training tasks. Every planner gets the same CPU time for
each test task, counted from the files to the plan, and pymimir checks every plan.
Usage: python -m benchmarks.learned_search DATA [--parts tables spanner worlds] [--seconds 30]
"""

import resource
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from math import ceil
from pathlib import Path
from statistics import geometric_mean

import up_fast_downward

from benchmarks import ipc
from simulator.learning.beam import method as beam
from simulator.learning.classifier import method as classifier
from simulator.learning.control.course import Course
from simulator.learning.heuristic import method as heuristic
from simulator.planning.planner import Budget
from simulator.planning.search import GREEDY, PREFERRED
from simulator.planning.searcher import Searcher
from simulator.uncertainty.samples import Samples
from simulator.world.generators import GENERATORS, generate
from simulator.world.grid import grid_world
from simulator.world.loading import load_world

LAMA, BEST = "lama-first", "classifier-first + uns"
BASELINES = {"hFF": Searcher(strategy=GREEDY), "hFF-pref": Searcher(strategy=PREFERRED)}
VARIANTS = {
    f"{combination}{' + uns' * uns}": (combination, uns)
    for combination in classifier.COMBINATIONS
    for uns in (False, True)
}
MAIN_TABLE = (*BASELINES, BEST, "learned-heuristic", "beam", LAMA)
SPANNER_TASKS, SPANNER_SECONDS = 30, 30
UNLIMITED = Budget(work=2**31)

Runs = dict[str, dict[Path, ipc.Run | None]]


def course_of(folder: Path, count: int | None = None) -> Course:
    paths = sorted(folder.glob("training/*/*.pddl"))[:count]
    tasks = [ipc.load(folder / "domain.pddl", path) for path in paths]
    return Course.of([(task, task.initial) for task in tasks])


def solve(searcher: Searcher, domain: Path, problem: Path) -> Sequence[str] | None:
    task = ipc.load(domain, problem)
    return searcher.search(task, task.initial, UNLIMITED).plan


def lama_first(domain: Path, problem: Path, limit: float) -> ipc.Run | None:
    """Its driver rounds the time left down, so it gets a second more and is then held to ours."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    driver = Path(up_fast_downward.__file__).parent / "downward" / "fast-downward.py"
    command = [sys.executable, driver, "--overall-time-limit", f"{ceil(limit) + 1}s"]
    command += ["--alias", LAMA, domain.resolve(), problem.resolve()]
    with tempfile.TemporaryDirectory() as folder:
        start = used()
        status = subprocess.run(command, cwd=folder, capture_output=True).returncode
        seconds, plan = used() - start, Path(folder, "sas_plan")
        if not plan.exists() and seconds < limit - 1:
            raise RuntimeError(f"Fast Downward ended early on {problem}, with status {status}")
        if not plan.exists() or seconds > limit:
            return None
        steps = [line for line in plan.read_text().splitlines() if line.startswith("(")]
    return ipc.checked(domain, problem, steps, seconds)


def tables(options: Namespace) -> None:
    runs: Runs = {}
    training: list[list[object]] = [["Domain", "Classifier, CPU s", "All three, CPU s"]]
    for folder in ipc.domains(options):
        start = time.process_time()
        course = course_of(folder)
        trained = classifier.fit(course)
        first = time.process_time() - start
        searchers = {
            **BASELINES,
            **{name: classifier.planner(trained.model, *each) for name, each in VARIANTS.items()},
            "learned-heuristic": heuristic.planner(heuristic.fit(course, trained.model.tree).model),
            "beam": beam.planner(beam.fit(course).model),
        }
        training.append([folder.name, f"{first:.0f}", f"{time.process_time() - start:.0f}"])
        print(*training[-1], *trained.report[-4:], sep="\n", file=sys.stderr)
        domain = folder / "domain.pddl"
        solve(BASELINES["hFF"], domain, min(folder.glob("training/*/*.pddl")))  # load the kernels
        runners = {name: partial(ipc.run, partial(solve, each)) for name, each in searchers.items()}
        runners[LAMA] = lama_first
        for task in ipc.test_tasks(folder, ["easy", "medium"], options.every):
            for name in dict.fromkeys(["hFF", BEST, *options.planners]):
                runs.setdefault(name, {})[task] = run = runners[name](domain, task, options.seconds)
                print(folder.name, task.parent.name, task.stem, name, run, file=sys.stderr)
    for table in (VARIANTS, MAIN_TABLE):
        ipc.print_coverage(runs, [name for name in table if name in runs])
    ipc.print_table(training)
    solved = {name: sum(map(bool, runs[name].values())) for name in runs}
    best = max((name for name in VARIANTS if name in runs), key=solved.__getitem__)
    print(f"{best} solves {solved[best] / max(solved['hFF'], 1):.2f} times as many as hFF.\n")


def spanner(options: Namespace) -> None:
    folder = options.data / "spanner"
    domain, model = folder / "domain.pddl", classifier.fit(course_of(folder, SPANNER_TASKS)).model
    solver = partial(solve, classifier.planner(model))
    solver(domain, min(folder.glob("training/*/*.pddl")))  # load the kernels
    tasks = ipc.test_tasks(folder, ["medium"], 1)
    runs = [run for task in tasks if (run := ipc.run(solver, domain, task, SPANNER_SECONDS))]
    slowest = max((run.seconds for run in runs), default=0)
    print(
        f"Trained on the first {SPANNER_TASKS} Spanner tasks, {BEST} solves {len(runs)} of "
        f"{len(tasks)} medium ones within {SPANNER_SECONDS} s; the slowest in {slowest:.2f} s.\n"
    )


def worlds(options: Namespace) -> None:
    """Each bundled goal on 12 generated maps a size, with 30 of the thesis's sites and a home."""
    rows: list[list[object]] = [
        ["Goal of", "Map", "Solvable", *BASELINES, BEST, "hFF ÷ ours", "Plan length ÷ hFF's"]
    ]
    for name in ("two-groves", "workshop"):
        world = load_world(name)
        searchers = [*BASELINES.values(), classifier.planner(classifier.train([world]).model)]
        for side in (32, 64, 128):
            results = []
            for style, seed in ((style, seed) for style in GENERATORS for seed in range(4)):
                spec = generate(style, side, side, 30, seed, home=True)
                large = grid_world(replace(spec, goal=world.spec.goal, recipes=world.spec.recipes))
                state = Samples(large, 1).state(0)
                if large.task.guided_search(state, Budget()).plan is not None:
                    results.append([each.plan(large.task, state, UNLIMITED) for each in searchers])
                    for result in results[-1]:
                        end = reduce(large.task.step, result.plan, state)
                        assert large.task.goal.holds(end)
            means = [
                geometric_mean(r.expanded for r in each) for each in zip(*results, strict=True)
            ]
            length = geometric_mean(len(ours.plan) / len(plain.plan) for plain, _, ours in results)
            ratios = f"{means[0] / means[-1]:.1f}", f"{length:.2f}"
            rows.append([name, f"{side}×{side}", len(results), *map(round, means), *ratios])
    print("States expanded, by geometric mean:\n")
    ipc.print_table(rows)


def main() -> None:
    parts = {part.__name__: part for part in (tables, spanner, worlds)}
    parser = ArgumentParser(description=__doc__)
    ipc.add_options(parser, seconds=30)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    planners = [*VARIANTS, *(name for name in MAIN_TABLE if name != BEST)]
    about = f"for the tables, beside hFF and {BEST}; default: all"
    parser.add_argument("--planners", nargs="+", choices=planners, default=planners, help=about)
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
