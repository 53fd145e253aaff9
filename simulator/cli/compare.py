"""compare: agents on the same samples, beside the optimum and the ceiling."""

from __future__ import annotations

import argparse
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from simulator.agents.table import AGENTS
from simulator.cli import options as shared
from simulator.cli.output import figure, note, print_json, print_table, progress_bar, success_keys

if TYPE_CHECKING:
    from simulator.agents.comparison import Comparison, Entrant, Mean

DEFAULT_AGENTS = "auto,thesis,ff-replan"
CURVE_POINTS = 5


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "compare", "race agents on the same samples", compare)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "\n".join(["agents:", *(f"  {n:22}{e.about}" for n, e in AGENTS.items())])
    shared.add_world(parser)
    parser.add_argument(
        "--agents",
        metavar="A,B",
        default=DEFAULT_AGENTS,
        help=f"names from the list below, or module:Class ({DEFAULT_AGENTS})",
    )
    parser.add_argument(
        "--episodes",
        metavar="N",
        type=shared.number(int, 1),
        help="how many samples, for figures that cannot be exact (200)",
    )
    shared.add_on_fail(parser, "replan")
    shared.add_planner(parser)


def compare(options: Namespace) -> int:
    from simulator.agents import comparison

    world, planner = shared.world_from(options), shared.planner_from(options)
    race = comparison.compare(
        world,
        [name.strip() for name in options.agents.split(",") if name.strip()],
        episodes=options.episodes,
        seed=options.seed,
        planner=planner,
        on_fail=options.on_fail,
        stage=progress_bar,
    )
    for name, reason in race.refusals.items():
        note(f"{name} is left out: {reason}")
    if options.json:
        print_json(
            {
                **figure(race.ceiling, "ceiling"),
                **figure(race.optimum, "optimum"),
                "episodes": race.episodes,
                "first_sample": race.first,
                "agents": {each.name: _keys(each) for each in race.entrants},
                "left_out": race.refusals,
            }
        )
    else:
        _show(race)
    return 0


def _keys(entrant: Entrant) -> dict[str, Any]:
    keys = success_keys(entrant.success)
    for name in ("steps", "replans", "difference"):
        mean = getattr(entrant, name)
        keys |= {name: mean and mean.value, f"{name}_interval": mean and [mean.low, mean.high]}
    return keys | {"learning_curve": list(entrant.curve) or None, **_times(entrant)}


def _times(entrant: Entrant) -> dict[str, float]:
    return {"seconds_per_step": entrant.seconds, "seconds_preparing": entrant.preparation}


def _show(race: Comparison) -> None:
    print_table(
        [
            "Agent",
            ">Success",
            f">Points over {race.entrants[0].name}",
            ">Steps",
            ">Replans",
            ">ms a step",
            ">s before",
        ],
        [
            (
                each.name,
                each.success,
                _text(each.difference, "+.1f", 100) if each.difference else "",
                _text(each.steps, ".1f") if each.success.value else "",
                _text(each.replans, ".1f") if each.success.value else "",
                f"{1000 * each.seconds:.2f}",
                f"{each.preparation:.2f}",
            )
            for each in race.entrants
        ],
    )
    print(f"Optimum: {race.optimum or 'too large to solve'}.", end=" ")
    print(f"Ceiling: {race.ceiling or 'none'}.")
    print("Steps and replans are means over the runs that succeed.", end=" ")
    print(f"Ranges are 95% intervals over {race.episodes:,} shared samples.")
    for each in (each for each in race.entrants if each.curve):
        size = -(-len(each.curve) // CURVE_POINTS)
        parts = [each.curve[at : at + size] for at in range(0, len(each.curve), size)]
        curve = " ".join(f"{sum(part) / len(part):.0%}" for part in parts)
        print(f"{each.name} in practice, by {size} episodes: {curve}")


def _text(mean: Mean, style: str, scale: int = 1) -> str:
    value, low, high = (format(round(scale * each, 6) + 0.0, style) for each in mean)
    return value if low == high else f"{value} ({low} to {high})"
