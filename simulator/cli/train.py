"""train: one sub-command for each learned method."""

import importlib.util

from simulator.cli.options import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser("train", help="train a learned planner")
    methods = parser.add_subparsers(title="methods", metavar="METHOD", required=True)
    for module in ("train_search", "train_neural"):
        if importlib.util.find_spec(f"simulator.cli.{module}"):
            importlib.import_module(f"simulator.cli.{module}").register(methods)
