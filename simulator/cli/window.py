"""The command that opens the window."""

from __future__ import annotations

import argparse
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.cli import options as shared
from simulator.cli.output import note, progress_bar

if TYPE_CHECKING:
    from simulator.session.session import Session

SIDES = (320, 7680)


def register(commands: shared.Commands) -> None:
    add_options(
        shared.add_command(commands, "window", "open the window (the default)", window), True
    )


def add_options(parser: ArgumentParser, optional: bool) -> None:
    """What the window and its recordings share."""
    shared.add_world(parser, optional)
    about = "how many samples, up to 1,000 (20)"
    parser.add_argument(
        "--samples", metavar="N", type=shared.number(int, 1, 1000), default=20, help=about
    )
    about = "which sample runs, from 0 (one in which the plan needs repair)"
    parser.add_argument("--sample", metavar="K", type=shared.number(int, 0), help=about)
    shared.add_on_fail(parser, "replan")
    shared.add_planner(parser)
    parser.add_argument(
        "--plan", metavar="PLAN", type=Path, help="a plan of your own, to pin and run"
    )
    group = parser.add_argument_group("the picture")
    group.add_argument("--size", metavar="WxH", type=_size, help="in pixels, such as 1280x720")
    group.add_argument("--theme", choices=("dark", "light"), help="the colours")
    group.add_argument("--belief", action="store_true", help="show what the agent believes")
    group.add_argument("--present", action="store_true", help="large type, for a room")


def _size(text: str) -> tuple[int, int]:
    width, cross, height = text.lower().replace("×", "x").partition("x")
    if not cross:
        raise argparse.ArgumentTypeError(f"expected a size such as 1280x720, not '{text}'")
    side = shared.number(int, *SIDES)
    return side(width), side(height)


def session_from(options: Namespace, live: bool) -> Session:
    """A session that is not live does its work in this process, and keeps nothing."""
    from simulator.api import load_plan
    from simulator.execution.agent import OnFail
    from simulator.session.document import Document
    from simulator.session.jobs import Jobs
    from simulator.session.session import Session
    from simulator.session.settings import PlannerChoice, Settings
    from simulator.session.storage import Storage, user_folder
    from simulator.world.loading import DEFAULT_WORLD

    document = Document.open(options.world or DEFAULT_WORLD, options.domain)
    shared.planner_from(options)  # a bad name or model is refused before anything opens
    name = "your command" if options.planner_command else options.planner
    settings = Settings(
        samples=options.samples,
        seed=options.seed,
        on_fail=OnFail(options.on_fail),
        planner=PlannerChoice(name, partial(shared.planner_from, options)),
        timeout=options.timeout,
        presence=Settings.presence if options.presence is None else options.presence,
        keep_types=options.keep_types,
        max_steps=options.max_steps,
    )
    storage = Storage(user_folder() if live else None)
    storage.preferences.theme = options.theme or storage.preferences.theme
    session = Session(
        document, settings, sample=options.sample, storage=storage, jobs=Jobs(not live)
    )
    session.lens.belief = options.belief
    if options.plan:
        session.pin(load_plan(session.world, options.plan), options.plan.stem)
    return session


def window(options: Namespace) -> int:
    if options.json:
        return _print_ranking(options)
    from simulator.ui.window import NoDisplay, connect, run_window

    try:
        connect()
    except NoDisplay as why:
        status = _print_ranking(options)
        note(f"There is no window, because {why}. `hedgecraft record` draws it without one.")
        return status
    run_window(session_from(options, live=True), options.size, options.present)
    return 0


def _print_ranking(options: Namespace) -> int:
    from simulator import api
    from simulator.cli.rank import show_ranking

    world = shared.world_from(options)
    with progress_bar("Ranking") as progress:
        ranking = api.rank(
            world,
            samples=options.samples,
            on_fail=options.on_fail,
            plans=[options.plan] if options.plan else [],
            progress=progress,
            **shared.search_settings(options),
        )
    show_ranking(world, ranking, options.on_fail, options.seed, options.json)
    return 0
