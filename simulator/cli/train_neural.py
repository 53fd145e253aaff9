"""train genplan and train latplan."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from simulator.cli import options as shared
from simulator.cli.output import note, print_json
from simulator.cli.stages import stages
from simulator.registry import learning_module


def register(methods: shared.Commands) -> None:
    about = "learn to denoise plans in generated mazes up to 8×8"
    parser = shared.add_command(methods, "genplan", about, train_genplan)
    shared.add_world(parser, optional=True)
    _add_training(parser, "6,000")
    parser.add_argument(
        "--demonstrations",
        metavar="N",
        type=shared.number(int, 1, 500_000),
        help="how many mazes to solve and learn from (20,000)",
    )
    parser.add_argument(
        "--corruption", choices=("mask", "uniform"), help="what noise looks like (mask)"
    )
    parser.add_argument(
        "--entropy-floor",
        metavar="NATS",
        type=shared.number(float, 0, 1.5),
        help="the least mean entropy of an action; 0 for none (0.3)",
    )

    about = "learn a small world from pairs of pictures"
    parser = shared.add_command(methods, "latplan", about, train_latplan)
    shared.add_world(parser)
    _add_training(parser, "1,000 to 3,000, by the world's size")


def _add_training(parser: ArgumentParser, steps: str) -> None:
    parser.add_argument(
        "-o", "--output", metavar="MODEL", type=Path, required=True, help="the file to write"
    )
    parser.add_argument(
        "--steps", metavar="N", type=shared.number(int, 1), help=f"gradient steps ({steps})"
    )


def train_genplan(options: Namespace) -> int:
    shared.check_output(options)
    if options.world:
        learning_module("genplan.mazes").maze_task(shared.world_from(options).task)
        note(f"GenPlan can plan in {options.world}. It learns from mazes that it generates.")
    names = ("corruption", "entropy_floor", "demonstrations", "steps", "seed")
    settings = {name: value for name in names if (value := getattr(options, name)) is not None}
    training = learning_module("genplan.training")
    with stages() as progress:
        counts = training.train(options.output, progress=progress, **settings)
    summary = "Fitted {parameters:,} parameters to {demonstrations:,} plans in {steps:,} steps."
    return _report(options, "genplan", counts, summary)


def train_latplan(options: Namespace) -> int:
    shared.check_output(options)
    world, training = shared.world_from(options), learning_module("latplan.training")
    with stages() as progress:
        counts = training.train(world, options.output, options.steps, options.seed, progress)
    if counts["codes"] < counts["pictures"]:
        note("Some pictures share their bits, so plans may go wrong. Try more --steps.")
    summary = (
        "{pictures:,} pictures became {codes:,} bit patterns. With {labels} action labels, AMA2 "
        "recalls {recalled:,} of {transitions:,} transitions and invents {invented:,}."
    )
    return _report(options, "latplan", counts, summary)


def _report(options: Namespace, method: str, counts: dict[str, int], summary: str) -> int:
    if options.json:
        print_json({"method": method, "model": str(options.output), **counts})
    else:
        print(summary.format_map(counts))
        print(f"Use it with: --planner {method} --model {options.output}")
    return 0
