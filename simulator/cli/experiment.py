"""experiment: a whole study, from a file to a report."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.cli import options as shared
from simulator.cli.output import note, print_json, print_table, progress_bar
from simulator.errors import InputError

if TYPE_CHECKING:
    from simulator.experiments.study import Study

ALL_PROBLEMS = ("pddlgym:minecraft/*", "pddlgym:minecraft_test/*")


def register(commands: shared.Commands) -> None:
    about = "run a study, and write its results and a report"
    parser = shared.add_command(commands, "experiment", about, experiment)
    parser.epilog = (
        "After Ctrl-C or a kill, the same command resumes. --seed is added to each seed."
    )
    parser.add_argument("study", metavar="NAME_OR_FILE", help="thesis, or a study file")
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="the folder"
    )
    place = parser.add_mutually_exclusive_group()
    place.add_argument(
        "--jobs", metavar="N", type=shared.number(int, 1, 1024), help="processes (one a core)"
    )
    place.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler, as tcp://HOST:PORT")
    parser.add_argument(
        "--retry", action="store_true", help="redo the rows that timed out or crashed"
    )
    parser.add_argument(
        "--allow-plugins", action="store_true", help="let the file name module:Class, which runs"
    )

    group = parser.add_argument_group("changes to the study")
    group.add_argument(
        "--seeds", metavar="N", type=shared.number(int, 1, 100_000), help="how many seeds"
    )
    group.add_argument(
        "--all-problems", action="store_true", help="add all 430 of PDDLGym's Minecraft problems"
    )
    group.add_argument(
        "--only", metavar="GRID", action="append", help="run just this grid; may be repeated"
    )
    choice = group.add_mutually_exclusive_group()
    choice.add_argument("--planner", metavar="P", help="such as fast-downward, or module:Class")
    choice.add_argument(
        "--planner-command",
        metavar="CMD",
        help="an outside planner: 'CMD {domain} {problem} {plan}'",
    )
    group.add_argument("--model", metavar="FILE", help="for a learned planner")
    group.add_argument(
        "--timeout",
        metavar="S",
        type=shared.number(float, 0, 10**6),
        help="seconds for each search",
    )


def experiment(options: Namespace) -> int:
    import logging

    from simulator.experiments.folder import RESULTS
    from simulator.experiments.report.page import headline
    from simulator.experiments.rows import Verdict
    from simulator.experiments.running import run_study

    study = _study(options)
    if options.cluster:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for what we report in one line
    try:
        with progress_bar("Running the study") as progress:
            rows, resumed, report = run_study(
                study,
                options.output,
                jobs=options.jobs,
                cluster=options.cluster,
                retry=options.retry,
                progress=progress,
            )
    except KeyboardInterrupt:
        note("Finished jobs are kept. The same command resumes.")
        raise
    statuses, results = Counter(row.measure.status for row in rows), options.output / RESULTS
    if marked := [f"{n:,} {status}" for status, n in statuses.items() if status is not Verdict.OK]:
        note(f"Rows with no figure: {', '.join(marked)}. The report says why.")
    if options.json:
        counts = {"rows": len(rows), "resumed": resumed, "statuses": statuses}
        print_json({"results": str(results), "report": str(report), **counts})
        return 0
    print_table(*headline(study, rows))
    earlier = f" ({resumed:,} from an earlier run)" if resumed else ""
    print(f"\nWrote {len(rows):,} rows{earlier} to {results}, and {report}.")
    return 0


def _study(options: Namespace) -> Study:
    from simulator.experiments.file import load_study
    from simulator.experiments.running import only
    from simulator.experiments.study import PlannerChoice, Source

    study = load_study(options.study, options.allow_plugins)
    seeds = range(options.seeds) if options.seeds else study.seeds
    study = replace(study, seeds=[options.seed + seed for seed in seeds])
    if options.all_problems:
        study = replace(study, worlds=[*study.worlds, *map(Source, ALL_PROBLEMS)])
    if options.model and not options.planner:
        raise InputError("--model goes with --planner.")
    if options.planner or options.planner_command is not None:
        choice = PlannerChoice(options.planner or "builtin", options.model, options.planner_command)
        study = replace(study, planners=[choice])
    if options.timeout is not None:
        study = replace(study, timeout=options.timeout)
    return only(study, options.only) if options.only else study
