"""solve, validate, score and export."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.cli import options as shared
from simulator.cli.output import note, print_json, progress_bar, spinner, success_keys

if TYPE_CHECKING:
    from simulator.uncertainty.world import World


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "solve", "plan for one sample", solve)
    shared.add_world(parser)
    shared.add_sample(parser)
    shared.add_planner(parser)
    parser.add_argument(
        "--optimal", action="store_true", help="a plan of least cost, however long it takes"
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help="also write the plan here"
    )

    parser = shared.add_command(commands, "validate", "check a plan in one sample", validate)
    shared.add_world(parser)
    parser.add_argument("plan", metavar="PLAN", type=Path, help="a file with one action a line")
    shared.add_sample(parser)

    parser = shared.add_command(commands, "score", "rate one plan over the whole prior", score)
    shared.add_world(parser, seen=True)
    parser.add_argument("plan", metavar="PLAN", type=Path, help="a file with one action a line")
    shared.add_on_fail(parser, "stop")
    shared.add_planner(parser)
    method = parser.add_mutually_exclusive_group()
    method.add_argument("--exact", action="store_true", help="refuse rather than estimate")
    method.add_argument(
        "--samples", metavar="N", type=shared.number(int, 1), help="estimate on N samples"
    )

    parser = shared.add_command(commands, "export", "write samples as PDDL", export)
    shared.add_world(parser)
    shared.add_samples(parser)
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="the folder"
    )


def solve(options: Namespace) -> int:
    from simulator import api
    from simulator.pddl.plans import plan_text

    shared.check_output(options)
    world, planner = shared.world_from(options, as_written=True), shared.planner_from(options)
    where = _which_sample(world, options)
    ours = options.planner_command is None and options.planner not in ("pyperplan", "fast-downward")
    with spinner("Searching" + " (the very first time, compiling takes about 10 s)" * ours):
        result = api.solve(
            world,
            sample=options.sample,
            seed=options.seed,
            planner=planner,
            optimal=options.optimal,
            timeout=options.timeout,
        )
    shared.save_plan(options, result.plan)
    if options.json:
        keys = ("status", "plan", "optimal", "cost", "expanded", "note")
        print_json({key: getattr(result, key) for key in keys})
    elif result.plan is not None:
        print(plan_text(result.plan), end="")
        proof = ", which is optimal" if result.optimal else ""
        cost = "" if result.cost in (None, len(result.plan)) else f", cost {result.cost:g}"
        note(f"Solved{where}: length {len(result.plan)}{cost}{proof}. {result.note}".strip())
    else:
        print(f"No plan{where}: {result.status}. {result.note}".strip())
    return int(result.plan is None)


def validate(options: Namespace) -> int:
    from simulator import api

    world = shared.world_from(options, as_written=True)
    where = _which_sample(world, options)
    verdict = api.validate(world, options.plan, sample=options.sample, seed=options.seed)
    if options.json:
        print_json(verdict._asdict())
    else:
        where += f" at step {verdict.failed_step}" if verdict.failed_step else ""
        print(f"{'Valid' if verdict.valid else 'Invalid'}{where}: {verdict.reason}.")
    return int(not verdict.valid)


def _which_sample(world: "World", options: Namespace) -> str:
    if any(each.events or 1 not in each.chances for each in world.prior.families):
        return f" in sample {options.sample}"
    if options.sample and not world.task.stochastic:
        note("Every sample is alike here. --presence puts a prior on a PDDLGym problem.")
    return ""


def score(options: Namespace) -> int:
    from simulator import api

    with progress_bar("Scoring") as progress, spinner("Scoring"):
        estimate = api.score(
            shared.world_from(options),
            options.plan,
            on_fail=options.on_fail,
            exact=options.exact,
            samples=options.samples,
            progress=progress,
            **shared.search_settings(options),
        )
    if options.json:
        print_json(
            {**success_keys(estimate), "samples": estimate.samples, "on_fail": options.on_fail}
        )
    else:
        basis = "" if estimate.exact else f", a 95% interval from {estimate.samples:,} samples"
        print(f"Success under {options.on_fail}: {estimate}{basis}.")
    return 0


def export(options: Namespace) -> int:
    from simulator import api

    world = shared.world_from(options)
    with progress_bar("Exporting") as progress:
        paths = api.export(
            world, options.output, samples=options.samples, seed=options.seed, progress=progress
        )
    if options.json:
        print_json({"files": [str(path) for path in paths]})
    else:
        print(f"Wrote domain.pddl and {options.samples} samples to {options.output}.")
    return 0
