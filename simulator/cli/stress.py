"""stress: the fewest edits that break a plan."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simulator.cli import options as shared
from simulator.cli.output import figure, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from simulator.robust.likeliest import Likeliest
    from simulator.robust.stress import Stress

SHOWN = 12


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands, "stress", "find the fewest edits that break a plan", stress
    )
    shared.add_world(parser, seen=True)
    parser.add_argument("plan", metavar="PLAN", type=Path, help="a file with one action a line")
    shared.add_on_fail(parser, "skip")
    shared.add_planner(parser)
    parser.add_argument("--obstacles", action="store_true", help="on a map, allow new walls too")


def stress(options: Namespace) -> int:
    from simulator import api

    with progress_bar("Stressing") as progress:
        found = api.stress(
            shared.world_from(options),
            options.plan,
            on_fail=options.on_fail,
            obstacles=options.obstacles,
            progress=progress,
            **shared.search_settings(options),
        )
    if options.json:
        print_json(
            {
                "edits": [{"cell": e.place, "was": e.was, "becomes": e.kind} for e in found.edits],
                "minimal": found.minimal,
                "at_least": found.at_least,
                "sample": _entry(found.sample),
                "likeliest_failure": _entry(found.likeliest_failure),
                "reliance": {
                    site: {
                        "drop": each.drop,
                        "worst": each.worst,
                        **figure(each.success, "success"),
                    }
                    for site, each in found.reliance.items()
                },
            }
        )
    else:
        _show(found, options.on_fail)
    return int(found.sample is None)


def _entry(sample: Likeliest | None) -> dict[str, Any] | None:
    return sample and {
        "cells": sample.kinds,
        "probability": sample.probability,
        "proven": sample.proven,
    }


def _show(found: Stress, on_fail: str) -> None:
    for outcome, sample in (("succeeds", found.sample), ("fails", found.likeliest_failure)):
        if sample is None:
            print(f"No sample was found in which the plan {outcome} under {on_fail}.")
            continue
        held = [f"{kind} at ({site})" for site, kind in sample.kinds.items() if kind != "bare"]
        listed = ", ".join(held[:SHOWN]) + f", and {len(held) - SHOWN} more" * (len(held) > SHOWN)
        which = "The likeliest sample" + " found" * (not sample.proven)
        print(
            f"{which} in which it {outcome} (chance {sample.probability:.3g}): "
            f"{listed or 'every site bare'}."
        )
    if found.edits:
        proof = (
            "proven minimal" if found.minimal else f"a bound: at least {found.at_least} are needed"
        )
        print(f"\nEdits that break it: {len(found.edits)} ({proof}).")
        for place, was, kind, _ in found.edits:
            print(
                f"  put a wall at ({place})" if kind == "wall" else f"  remove {was} at ({place})"
            )
    elif found.sample:
        print(f"\nNo loss {'can break' if found.minimal else 'was found that breaks'} it there.")
    if found.reliance:
        print()
        rows = [
            (site, r.worst, r.success, f"{100 * r.drop:.1f}") for site, r in found.reliance.items()
        ]
        print_table(["Site", "If it is", "Success", ">Points lost"], rows[:SHOWN])
