"""LatPlan on 4×4 worlds with two logs, and on 3×3 LightsOut.

A plan is valid if its decoded pictures show true states, from the start to the goal, each one
transition from the last. Models that are not yet in the folder are trained and kept there.
"""

import time
from argparse import ArgumentParser
from collections import Counter
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from simulator.cli.output import note, print_table
from simulator.learning.latplan.model import STEPS, LatentModel, Method, learn
from simulator.learning.latplan.training import album_of
from simulator.learning.weights import load_weights, save_weights
from simulator.planning.planner import Budget
from simulator.world.grid import grid_world
from simulator.world.spec import WorldSpec

MAPS = {
    "corners": ("A..w", "....", "....", "w..."),
    "glade": ("A..w", ".#..", "....", "w..."),
}
HIDDEN_SHARE = 0.2


class Domain(NamedTuple):
    pictures: Tensor
    pairs: Tensor


def grid_domain(rows: tuple[str, ...]) -> Domain:
    spec = WorldSpec(rows, goal={"plank": 1}, sites={"w": {"wood": 0.9}})
    camera, states, pairs = album_of(grid_world(spec))
    return Domain(camera.paint([camera.tiles(state) for state in states]), pairs)


def lights_out() -> Domain:
    """Pressing a light toggles it and its four neighbours. A lit one is drawn as a plus."""
    cells = [divmod(number, 3) for number in range(9)]
    presses = [
        sum(1 << at for at, (r, c) in enumerate(cells) if abs(r - row) + abs(c - column) <= 1)
        for row, column in cells
    ]
    plus = torch.zeros(5, 5, 1)
    plus[2] = plus[:, 2] = 1
    lit = (torch.arange(512)[:, None] >> torch.arange(9) & 1).view(512, 3, 3, 1)
    pairs = [(state, state ^ press) for state in range(512) for press in presses]
    return Domain(torch.kron(lit, plus[None]), torch.tensor(pairs))


def pairs_apart(domain: Domain, distance: int) -> list[tuple[int, int]]:
    """Every start and goal whose shortest path has exactly this length."""
    count = len(domain.pictures)
    step = torch.zeros(count, count)
    step[domain.pairs[:, 0], domain.pairs[:, 1]] = 1
    reached = fresh = torch.eye(count, dtype=torch.bool)
    for _ in range(distance):
        fresh = (fresh.float() @ step > 0) & ~reached
        reached = reached | fresh
    return [(start, goal) for start, goal in fresh.nonzero().tolist()]


def spoiled(pictures: Tensor, noise: str, random: torch.Generator) -> Tensor:
    if noise == "Gaussian 0.3":
        return (pictures + 0.3 * torch.randn(pictures.shape, generator=random)).clamp(0, 1)
    if noise == "salt and pepper 0.06":
        draw = torch.rand(*pictures.shape[:-1], 1, generator=random)
        return pictures.where(draw >= 0.06, (draw < 0.03).float())
    return pictures


def trial(
    model: LatentModel, domain: Domain, method: Method, distance: int, noise: str, count: int
) -> Counter[str]:
    tasks, random = pairs_apart(domain, distance), torch.Generator().manual_seed(0)
    legal, tally = set(map(tuple, domain.pairs.tolist())), Counter()
    for ends in Random(0).sample(tasks, min(count, len(tasks))):
        start, goal = spoiled(domain.pictures[list(ends)], noise, random)
        tally["tasks"] += 1
        if (imagined := model.imagine(start, goal[None], method, Budget())) is None:
            continue
        path = torch.cdist(imagined.pictures.flatten(1), domain.pictures.flatten(1)).argmin(1)
        clear = bool((imagined.pictures - domain.pictures[path]).abs().max() < 0.25)
        states = path.tolist()
        valid = clear and (states[0], states[-1]) == ends and legal.issuperset(pairwise(states))
        tally.update(found=1, valid=int(valid), optimal=int(valid and len(path) == distance + 1))
    return tally


def model_of(path: Path, domain: Domain, steps: int, hidden: float = 0) -> LatentModel:
    """`hidden` is the share of transitions that the learner is not shown."""
    if not path.exists():
        began, random = time.process_time(), torch.Generator().manual_seed(0)
        shown = domain.pairs[torch.rand(len(domain.pairs), generator=random) >= hidden]
        save_weights(path, "latplan", learn(domain.pictures, shown, 0, steps))
        note(f"Trained {path.stem} in {time.process_time() - began:.0f} CPU seconds.")
    return load_weights(path, "latplan", lambda weights, _: LatentModel.shaped_like(weights))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder for the models")
    parser.add_argument("--tasks", type=int, default=100, help="for each world and row")
    parser.add_argument("--steps", type=int, default=STEPS, help="of training")
    options = parser.parse_args()
    options.models.mkdir(exist_ok=True)
    grids = {name: grid_domain(rows) for name, rows in MAPS.items()}
    lights, first = {"lights-out": lights_out()}, dict([next(iter(grids.items()))])
    noisy = [(7, "Gaussian 0.3"), (7, "salt and pepper 0.06")]
    groups = [
        ("4×4 worlds", grids, 0, [(7, "none"), (14, "none"), *noisy]),
        ("LightsOut", lights, 0, [(7, "none"), *noisy]),
        ("one 4×4 world", first, HIDDEN_SHARE, [(7, "none")]),
        ("LightsOut", lights, HIDDEN_SHARE, [(7, "none")]),
    ]
    rows = []
    for title, domains, hidden, conditions in groups:
        paths = [options.models / f"{name}-{hidden:g}.safetensors" for name in domains]
        learned = [
            (model_of(path, domain, options.steps, hidden), domain)
            for path, domain in zip(paths, domains.values(), strict=True)
        ]
        for distance, noise in conditions:
            for method in Method:
                tallies = (trial(*each, method, distance, noise, options.tasks) for each in learned)
                tally = sum(tallies, Counter())
                counts = (tally[key] for key in ("tasks", "found", "valid", "optimal"))
                rows.append([title, f"{1 - hidden:.0%}", distance, noise, method, *counts])
    headings = ["domain", ">transitions shown", ">steps", "noise", "method"]
    print_table([*headings, ">tasks", ">found", ">valid", ">optimal"], rows)


if __name__ == "__main__":
    main()
