"""hedge: search for the best fixed plan."""

from argparse import Namespace
from pathlib import Path

from simulator.cli import options as shared
from simulator.cli.output import figure, note, print_json, print_table, progress_bar, success_keys


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "hedge", "search for the safest fixed plan", hedge)
    shared.add_world(parser, seen=True)
    shared.add_planner(parser)
    parser.add_argument(
        "--seconds",
        metavar="S",
        type=shared.number(float, 0),
        help="a time limit; results then vary",
    )
    parser.add_argument(
        "--iterations", metavar="N", type=shared.number(int, 0), help="how many proposals to try"
    )
    parser.add_argument(
        "--restarts",
        choices=("random", "stage"),
        default="random",
        help="where each round starts (random)",
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help="also write the plan here"
    )


def hedge(options: Namespace) -> int:
    from simulator import api

    shared.check_output(options)
    world = shared.world_from(options)
    with progress_bar("Hedging") as progress:
        found = api.hedge(
            world,
            seconds=options.seconds,
            iterations=options.iterations,
            restarts=options.restarts,
            progress=progress,
            **shared.search_settings(options),
        )
    shared.save_plan(options, found.plan)
    if options.seconds is not None and not found.iterations and found.success.low < 1:
        note("The time ran out before the search began. Give it more --seconds.")
    if options.json:
        front = [
            {"length": n, **figure(success, "success"), "plan": plan}
            for n, success, plan in found.front
        ]
        print_json(
            {
                "plan": found.plan,
                **success_keys(found.success),
                "front": front,
                "iterations": found.iterations,
            }
        )
    elif found.plan is None:
        print("No plan: the planner solved no sample, not even a hopeful one.")
    else:
        print_table([">Steps", "Safest plan found"], [point[:2] for point in found.front])
        print(f"\nBest: {' '.join(found.plan) or 'the empty plan'}")
        print(f"Success: {found.success}. This plan skips its misses: run it with --on-fail skip.")
    return int(found.plan is None)
