"""The command that draws the window's picture into a file."""

from argparse import Namespace
from pathlib import Path

from simulator.cli import options as shared
from simulator.cli.output import note, print_json, progress_bar, spinner
from simulator.cli.window import add_options, session_from

SIZE = (1280, 720)


def register(commands: shared.Commands) -> None:
    about = "write the window's picture as .png, .gif or .mp4, with no display"
    parser = shared.add_command(commands, "record", about, record)
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, required=True, help="the file to write"
    )
    add_options(parser, optional=False)
    parser.add_argument(
        "--speed",
        metavar="X",
        type=shared.number(float, 0.25, 16),
        default=1.0,
        help="of a film (1)",
    )
    about = "the moment that a .png shows (the first replan, or the end)"
    parser.add_argument("--step", metavar="N", type=shared.number(int, 0), help=about)


def record(options: Namespace) -> int:
    from simulator.ui import recording
    from simulator.ui.film import frame_rate

    shared.check_output(options)
    frame_rate(options.output)
    shared.world_from(options)  # the editor opens unfinished worlds, but a recording does not
    session = session_from(options, live=False)
    session.clock.speed = options.speed
    with spinner("Planning"):
        session.settle()
    with progress_bar("Recording") as progress:
        size = options.size or SIZE
        recording.record(session, options.output, size, options.present, options.step, progress)
    if options.json:
        print_json({"file": str(options.output), "sample": session.sample})
    else:
        note(f"Wrote {options.output}, of sample {session.sample}.")
    return 0
