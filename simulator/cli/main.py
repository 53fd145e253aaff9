"""The `hedgecraft` command."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from simulator import __version__
from simulator.errors import InputError, nearest

# Each module has `register(commands)`, and imports the engine only when one of them runs.
MODULES = (
    *("window", "plans", "rank", "run", "hedge", "infer", "stress"),
    *("compare", "experiment", "record", "train"),
)
BAD_INPUT, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    parser = argparse.ArgumentParser(
        prog="hedgecraft",
        usage="hedgecraft [WORLD] | hedgecraft COMMAND ...",
        description="Robust planning in Minecraft grid worlds. With no command, opens the window.",
        epilog="WORLD is a bundled name such as two-groves, a .toml or .pddl file, or "
        "pddlgym:minecraft/problem5. Each command has its own --help.",
    )
    parser.add_argument("--version", action="version", version=f"Hedgecraft {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="hedgecraft")
    for module in MODULES:
        importlib.import_module(f"simulator.cli.{module}").register(commands)
    first = arguments[0] if arguments else ""
    if first not in (*commands.choices, "-h", "--help", "--version"):
        if len(arguments) > 1 and not any(word.startswith("-") for word in arguments[:2]):
            parser.error(f"there is no command '{first}'.{nearest(first, commands.choices)}")
        arguments.insert(0, "window")
    options, others = parser.parse_known_args(arguments)
    if others:
        hint = ". The order is PROBLEM --domain DOMAIN" * others[0].lower().endswith(".pddl")
        parser.error(f"unrecognized arguments: {' '.join(others)}{hint}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names come in any script
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"hedgecraft: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("hedgecraft: stopped.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status
