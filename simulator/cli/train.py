"""train: one sub-command for each learned method."""

from simulator.cli import train_neural, train_search
from simulator.cli.options import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser("train", help="train a learned planner")
    methods = parser.add_subparsers(title="methods", metavar="METHOD", required=True)
    train_search.register(methods)
    train_neural.register(methods)
