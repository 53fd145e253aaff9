"""train classifier, learned-heuristic and beam."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from simulator.cli.options import Commands, add_command, check_output, number
from simulator.cli.output import note, print_json, spinner
from simulator.cli.stages import stages
from simulator.errors import InputError
from simulator.registry import learning_module

METHODS = {
    "classifier": ("classifier", "a decision tree that calls transitions good, bad or unsolvable"),
    "learned-heuristic": ("heuristic", "a correction to hFF, and a policy for lookahead"),
    "beam": ("beam", "a ranking for beam search"),
}


def register(methods: Commands) -> None:
    for name, (_, about) in METHODS.items():
        parser = add_command(methods, name, about, partial(train, name))
        about = "small PDDL problems, or worlds to make training samples from"
        parser.add_argument("tasks", metavar="TASK", nargs="+", help=about)
        parser.add_argument("--domain", metavar="FILE", type=Path, help="if not Minecraft")
        about = "the chance that a block of a Minecraft problem is there (0.7)"
        parser.add_argument("--presence", metavar="P", type=number(float, 0, 1), help=about)
        about = "do not redraw the kinds of PDDLGym's blocks"
        parser.add_argument("--keep-types", action="store_true", help=about)
        about = "the file to write"
        parser.add_argument("-o", "--output", metavar="MODEL", type=Path, required=True, help=about)


def train(name: str, options: Namespace) -> int:
    from simulator.world.loading import load_world

    tasks = [task for task in options.tasks if Path(task) != options.domain] or options.tasks
    for task in tasks:
        check_output(Namespace(output=options.output, world=task, domain=options.domain))
    if options.output.is_dir() or options.output.suffix.lower() == ".pddl":
        raise InputError("-o names the model file to write, such as model.json.", options.output)
    settings = {key: getattr(options, key) for key in ("domain", "presence", "keep_types")}
    with spinner("Training"), stages() as progress:
        worlds = [load_world(task, **settings) for task in tasks]
        trained = learning_module(f"{METHODS[name][0]}.method").train(
            worlds, options.seed, progress
        )
    trained.model.save(options.output)
    for line in trained.notes:
        note(line)
    if options.json:
        facts = {"method": name, "model": str(options.output), "domain": trained.model.domain}
        print_json({**facts, "report": trained.report, "notes": trained.notes})
    else:
        print("\n".join(trained.report))
    note(f"Use it with: hedgecraft solve WORLD --planner {name} --model {options.output}")
    return 0
