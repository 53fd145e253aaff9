"""infer: the posterior over sites."""

from argparse import Namespace

from simulator.cli import options as shared
from simulator.cli.output import print_json, print_table, spinner


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands, "infer", "the odds of every site, given what was seen", infer
    )
    shared.add_world(parser, seen=True)
    about = "by default exact, or mh where too many events overlap"
    parser.add_argument("--method", choices=("exact", "importance", "mh"), help=about)


def infer(options: Namespace) -> int:
    from simulator import api

    with spinner("Inferring"):
        found = api.infer(shared.world_from(options), method=options.method, seed=options.seed)
    if options.json:
        print_json(found._asdict())
        return 0
    kinds = list(dict.fromkeys(kind for odds in found.cells.values() for kind in odds))
    if len(kinds) > 8:
        rows = [
            (site, kind, f"{p:.1%}")
            for site, odds in found.cells.items()
            for kind, p in odds.items()
        ]
        print_table(["Site", "Holds", ">Chance"], rows)
    elif kinds:
        cells = found.cells.items()
        table = [
            [site, *(f"{odds[k]:.1%}" if k in odds else "" for k in kinds)] for site, odds in cells
        ]
        print_table(["Site", *(f">{kind}" for kind in kinds)], table)
    for name, chance in found.events.items():
        print(f"The chance that {name} happened: {chance:.1%}")
    if found.exact:
        print("These figures are exact." if kinds else "Nothing about the start is uncertain.")
    else:
        r_hat = "" if found.r_hat is None else f", R-hat {found.r_hat:.3f}"
        print(f"Sampled: effective sample size {found.effective_samples:,.0f}{r_hat}.")
    return 0
