"""Options that several commands share, and what they stand for."""

from __future__ import annotations

import argparse
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simulator.errors import InputError
from simulator.registry import PLANNERS, make_planner

if TYPE_CHECKING:
    from simulator.planning.planner import Planner
    from simulator.planning.task import Plan
    from simulator.uncertainty.world import World

    Commands = argparse._SubParsersAction[ArgumentParser]
else:
    Commands = Any

MODES = ("stop", "skip", "replan")
COMBINATIONS = ("classifier-first", "alternating", "heuristic-first")


def number(kind: type, least: float, most: float = 10**15) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        try:
            if least <= (value := kind(text)) <= most:
                return value
        except ValueError:
            pass
        span = (
            f"from {least:g} to {most:,}"
            if most < 10**15 or len(text) > 15
            else f"{least:g} or more"
        )
        noun = "whole number" if kind is int else "number"
        raise argparse.ArgumentTypeError(f"expected a {noun}, {span}, not '{text}'")

    return read


def add_command(
    commands: Commands, name: str, about: str, run: Callable[[Namespace], int]
) -> ArgumentParser:
    """A command with --seed and --json. `run` returns the exit status."""
    parser = commands.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}.")
    parser.set_defaults(run=run)
    parser.add_argument("--seed", type=number(int, 0), default=0, help="for everything random (0)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def add_world(parser: ArgumentParser, optional: bool = False, seen: bool = False) -> None:
    group = parser.add_argument_group("the world")
    about = "a bundled name, a .toml or .pddl file, or pddlgym:minecraft/problem5"
    group.add_argument("world", metavar="WORLD", nargs="?" if optional else None, help=about)
    group.add_argument(
        "--domain", metavar="FILE", type=Path, help="the PDDL domain, if not Minecraft"
    )
    group.add_argument(
        "--presence",
        metavar="P",
        type=number(float, 0, 1),
        help="the chance that a block is there (0.7)",
    )
    group.add_argument(
        "--keep-types", action="store_true", help="do not redraw the kinds of PDDLGym's blocks"
    )
    group.add_argument(
        "--max-steps",
        metavar="N",
        type=number(int, 0, 10**6),
        help="in place of the world's step limit",
    )
    if seen:
        about = "what a site is known to hold, such as 1,2=wood or 0,0=bare; may be repeated"
        group.add_argument("--seen", metavar="R,C=KIND", action="append", default=[], help=about)


def add_planner(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the planner")
    choice = group.add_mutually_exclusive_group()
    choice.add_argument(
        "--planner", metavar="P", default="builtin", help=f"{', '.join(PLANNERS)}, or module:Class"
    )
    choice.add_argument(
        "--planner-command",
        metavar="CMD",
        help="an outside planner: 'CMD {domain} {problem} {plan}'",
    )
    group.add_argument(
        "--timeout", metavar="S", type=number(float, 0), help="seconds for each search"
    )
    group.add_argument(
        "--model", metavar="FILE", type=Path, help="for a learned planner; see train"
    )
    group.add_argument(
        "--combination",
        choices=COMBINATIONS,
        help="how the classifier joins hFF (classifier-first)",
    )
    group.add_argument(
        "--no-dead-ends", action="store_true", help="do not sort the classifier's dead ends last"
    )


def add_sample(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--sample", metavar="K", type=number(int, 0), default=0, help="which sample, from 0 (0)"
    )


def add_samples(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--samples", metavar="N", type=number(int, 1), default=20, help="how many samples (20)"
    )


def add_on_fail(parser: ArgumentParser, default: str) -> None:
    about = f"what follows when an action does not apply ({default})"
    parser.add_argument("--on-fail", choices=MODES, default=default, help=about)


def world_from(options: Namespace, as_written: bool = False) -> World:
    from simulator.world.loading import DEFAULT_WORLD, load_world
    from simulator.world.sightings import with_sightings

    world = load_world(
        DEFAULT_WORLD if options.world is None else options.world,
        domain=options.domain,
        presence=options.presence,
        keep_types=options.keep_types,
        as_written=as_written and options.presence is None,
        max_steps=options.max_steps,
    )
    return with_sightings(world, [_sighting(text) for text in getattr(options, "seen", ())])


def planner_from(options: Namespace) -> Planner:
    settings: dict[str, Any] = {"combination": options.combination} if options.combination else {}
    settings |= {"dead_ends_last": False} if options.no_dead_ends else {}
    if settings and options.planner != "classifier":
        raise InputError("--combination and --no-dead-ends go with --planner classifier.")
    return make_planner(
        options.planner,
        command=options.planner_command,
        model=options.model,
        seed=options.seed,
        **settings,
    )


def search_settings(options: Namespace) -> dict[str, Any]:
    """The keywords that every function of the API takes if it plans."""
    return {"seed": options.seed, "planner": planner_from(options), "timeout": options.timeout}


def check_output(options: Namespace) -> None:
    """Before any work: -o must be in a folder that exists, and must not be an input."""
    if (output := options.output) is None:
        return
    named = [getattr(options, name, None) for name in ("world", "domain", "model", "plan")]
    inputs = [each for one in named for each in (one if isinstance(one, list) else [one]) if each]
    is_input = any(Path(each).resolve() == output.resolve() for each in inputs)
    if output.is_file() and (is_input or output.suffix.lower() in (".toml", ".pddl")):
        raise InputError("writing here would overwrite an input file. Choose another name.", output)
    if not output.parent.is_dir():
        raise InputError("cannot write it: its folder does not exist.", output)


def save_plan(options: Namespace, plan: Plan | None) -> None:
    """Write the plan to -o, if there are both."""
    from simulator.files import write_atomically
    from simulator.pddl.plans import plan_text

    if options.output and plan is not None:
        write_atomically(options.output, plan_text(plan))


def _sighting(text: str) -> tuple[str, str]:
    site, equals, kind = text.partition("=")
    if not equals:
        raise InputError(f"--seen takes R,C=KIND, such as 1,2=wood, not '{text}'.")
    return re.sub(r"[\s()]", "", site), kind.strip()
