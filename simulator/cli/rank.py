"""rank: the thesis's method."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simulator.cli import options as shared
from simulator.cli.output import figure, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from simulator.robust.ranking import Candidate, Ranking
    from simulator.uncertainty.world import World

SHOWN = 20
HINT = (
    "Each of these plans was made for one sample. `hedgecraft hedge` searches for one with spares."
)


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands, "rank", "plan in each sample, and rank the plans across all", rank
    )
    shared.add_world(parser, seen=True)
    shared.add_samples(parser)
    shared.add_on_fail(parser, "stop")
    shared.add_planner(parser)
    parser.add_argument("--optimal", action="store_true", help="plan each sample optimally")
    parser.add_argument(
        "--plan",
        metavar="PLAN",
        type=Path,
        action="append",
        default=[],
        help="a plan of your own; may be repeated",
    )
    parser.add_argument(
        "--weights",
        metavar=("SUCCESS", "EFFICIENCY", "REPLANS"),
        nargs=3,
        type=shared.number(float, 0),
        default=(),
        help="of the score (0.9 0.05 0.05)",
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help="write the best plan here"
    )


def rank(options: Namespace) -> int:
    from simulator import api
    from simulator.robust.scores import Weights

    shared.check_output(options)
    world = shared.world_from(options)
    with progress_bar("Ranking") as progress:
        ranking = api.rank(
            world,
            samples=options.samples,
            on_fail=options.on_fail,
            plans=options.plan,
            weights=Weights(*options.weights),
            optimal=options.optimal,
            progress=progress,
            **shared.search_settings(options),
        )
    shared.save_plan(options, ranking.candidates[0].plan if ranking.candidates else None)
    show_ranking(world, ranking, options.on_fail, options.seed, options.json)
    return int(not ranking.candidates)


def show_ranking(world: World, ranking: Ranking, on_fail: str, seed: int, as_json: bool) -> None:
    from simulator.robust.ranking import Strategy

    chosen = {each.value: pick for each in Strategy if (pick := ranking.select(each, seed))}
    verdicts = Counter(ranking.statuses)
    if as_json:
        places = {each.number: place for place, each in enumerate(ranking.candidates)}
        print_json(
            {
                "plans": [_entry(each) for each in ranking.candidates],
                "selected": {strategy: places[pick.number] for strategy, pick in chosen.items()},
                **figure(ranking.ceiling, "ceiling"),
                "samples": len(ranking.statuses),
                "statuses": verdicts,
                "on_fail": on_fail,
                "hint": HINT,
            }
        )
        return
    counts = ", ".join(f"{count:,} {status}" for status, count in verdicts.most_common())
    print(f"{world.name}: {len(ranking.statuses):,} samples ({counts}); on failure, {on_fail}.\n")
    rows = [
        (
            f"{each.number}{' (yours)' * each.own}",
            f"{each.score:.3f}",
            each.runs.rate,
            each.unseen,
            len(each.plan),
            f"{each.performance.replans:.1f}",
            each.count,
            ", ".join(strategy for strategy, pick in chosen.items() if pick is each),
        )
        for place, each in enumerate(ranking.candidates)
        if place < SHOWN or each.own or any(pick is each for pick in chosen.values())
    ]
    if rows:
        headings = ["Plan", ">Score", "On these samples", "Unseen", ">Steps", ">Replans", ">Made"]
        print_table([*headings, "Chosen by"], rows)
        if hidden := len(ranking.candidates) - len(rows):
            print(f"... and {hidden:,} more, which --json lists.")
        print(f"\nBest: {' '.join(ranking.candidates[0].plan) or 'the empty plan'}")
    else:
        print("No sample gave a plan.")
    if ranking.ceiling:
        print(f"Ceiling: {ranking.ceiling}, for an agent who sees the whole sample.")
    if rows and world.start.hidden:
        print(HINT)


def _entry(candidate: Candidate) -> dict[str, Any]:
    rate = candidate.runs.rate
    return {
        "plan": candidate.plan,
        "score": candidate.score,
        "probability": candidate.probability,
        "success": rate.value,
        "interval": [rate.low, rate.high],
        **figure(candidate.unseen, "unseen_success"),
        "steps": candidate.performance.steps,
        "replans": candidate.performance.replans,
        "count": candidate.count,
        "own": candidate.own,
    }
