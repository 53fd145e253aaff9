"""run: one episode, told step by step."""

from argparse import Namespace
from pathlib import Path

from simulator.cli import options as shared
from simulator.cli.output import print_json, print_table, spinner


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "run", "run a plan or an agent in one sample", run)
    shared.add_world(parser)
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--plan", metavar="PLAN", type=Path, help="a file with one action a line")
    who.add_argument(
        "--agent",
        metavar="A",
        default="auto",
        help="an agent that compare --help lists, or module:Class (auto)",
    )
    shared.add_sample(parser)
    shared.add_on_fail(parser, "replan")
    shared.add_planner(parser)


def run(options: Namespace) -> int:
    from simulator import api
    from simulator.uncertainty.samples import Samples

    world = shared.world_from(options)
    with spinner("Running"):
        episode = api.run(
            world,
            options.plan,
            agent=options.agent,
            on_fail=options.on_fail,
            sample=options.sample,
            **shared.search_settings(options),
        )
    events = [
        {
            "step": number,
            "replanned": step.decision.reason if step.decision.replanned else None,
            "failure": step.failure or None,
        }
        for number, step in enumerate(episode.steps, 1)
    ]
    if options.json:
        keys = ("success", "actions", "replans", "ending", "reason")
        print_json(
            {
                **{key: getattr(episode, key) for key in keys},
                "sample": Samples(world, 1, options.seed, options.sample).kinds(0),
                "events": [
                    each for each in events if each["replanned"] is not None or each["failure"]
                ],
            }
        )
        return 0
    rows = []
    for event, action in zip(events, episode.actions, strict=True):
        notes = [f"{key}: {event[key]}" for key in ("replanned", "failure") if event[key]]
        rows.append((event["step"], action, "; ".join(notes)))
    if rows:
        print_table([">Step", "Action", "What happened"], rows)
    verdict = "Success" if episode.success else "Failure"
    print(f"{verdict}: {episode.reason}. Steps: {len(rows)}. Replans: {episode.replans}.")
    return 0
