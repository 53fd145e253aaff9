"""GenPlan on unseen and harder mazes, beside its ablations, behaviour cloning and a random walk.

Models that are not yet in the folder are trained and kept there.
"""

import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from simulator.cli.output import note, print_table
from simulator.learning.descent import descend, seeded
from simulator.learning.genplan import training
from simulator.learning.genplan.mazes import (
    Difficulty,
    Maze,
    action_of,
    planes_of,
    solvable_mazes,
)
from simulator.learning.genplan.network import Denoiser
from simulator.learning.genplan.planner import GenPlan, load
from simulator.learning.genplan.tokens import ACTION, DONE, VOCABULARY
from simulator.learning.progress import quiet
from simulator.learning.weights import load_weights, save_weights
from simulator.planning.planner import Budget

SUITES = {
    "unseen 8×8": Difficulty(),
    "more goals": Difficulty(planks=(3, 4)),
    "more walls": Difficulty(planks=(2, 2), kept_walls=(1, 1), stray_walls=0),
}
VARIANTS = {"gp-m": ("mask", 0.3), "gp-u": ("uniform", 0.3), "no-floor": ("mask", 0.0)}
CAPS = (50, 399)
COLD = 0.4

Policy = Callable[[Tensor, torch.Generator], Tensor]  # from mazes to one row of actions for each


def denoising(planner: GenPlan, temperature: float) -> Policy:
    return lambda mazes, random: planner.draw(mazes, 1, temperature, random)[-1, :, :, ACTION]


def next_action_logits(network: Denoiser, mazes: Tensor) -> Tensor:
    """Behaviour cloning is the same network with a single, blank slot."""
    blank = torch.tensor(VOCABULARY).expand(len(mazes), 1, -1)
    return network(network.read(mazes), blank, torch.zeros(len(mazes)))[ACTION][:, 0]


def train_cloning(path: Path, steps: int) -> None:
    """On the same demonstrations for as many steps. Every state is drawn alike, in batches twice
    as large, because each example teaches it one action and not a whole plan."""
    examples = training.demonstrate(training.DEMONSTRATIONS, 0)
    examples = replace(examples, weights=torch.ones_like(examples.weights))
    random = torch.Generator().manual_seed(0)
    with seeded(0):
        network = Denoiser()

    def loss_at(_: float) -> Tensor:
        mazes, plans = examples.batch(2 * training.BATCH, random)
        return functional.cross_entropy(next_action_logits(network, mazes), plans[:, 0, ACTION])

    descend(network, loss_at, steps, training.RATE, "Cloning", quiet)
    save_weights(path, "cloning", network)


def cloning(network: Denoiser, temperature: float) -> Policy:
    def policy(mazes: Tensor, random: torch.Generator) -> Tensor:
        chances = (next_action_logits(network, mazes) / temperature).softmax(-1)
        return torch.multinomial(chances, 1, generator=random)

    return policy


def random_walk(mazes: Tensor, random: torch.Generator) -> Tensor:
    return torch.randint(DONE, (len(mazes), 1), generator=random)


@torch.no_grad()
def closed_loop(policy: Policy, mazes: Sequence[Maze]) -> tuple[np.ndarray, np.ndarray]:
    """Sample, execute until an action fails, observe and sample again. Nothing filters the plans.

    Returns the steps to each goal, and whether the first plan got there with no failure. For a
    policy that gives one action at a time, its run up to the first failure counts as that plan.
    """
    random, states = torch.Generator().manual_seed(0), [maze.start for maze in mazes]
    steps, clean = np.zeros(len(mazes)), np.ones(len(mazes), bool)
    solved = np.zeros(len(mazes), bool)
    while len(active := np.flatnonzero(~solved & (steps < max(CAPS)))):
        planes = np.array([planes_of(mazes[each].task, states[each]) for each in active])
        plans = policy(torch.from_numpy(planes), random).tolist()
        for each, plan in zip(active, plans, strict=True):
            task = mazes[each].task
            for token in plan:
                steps[each] += 1
                action = action_of(task, states[each], token)
                if (after := action and task.step(states[each], action)) is None:
                    clean[each] = False
                    break
                states[each], solved[each] = after, task.goal.holds(after)
                if solved[each]:
                    break
            clean[each] &= solved[each] or len(plan) == 1
    return np.where(solved, steps, np.inf), clean & solved


def best_of_many(planner: GenPlan, mazes: Sequence[Maze]) -> str:
    began = time.process_time()
    plans = [planner.plan(maze.task, maze.start, Budget()).plan for maze in mazes]
    each = (time.process_time() - began) / len(mazes)
    shortest = [len(plan or ()) == len(maze.plan) for plan, maze in zip(plans, mazes, strict=True)]
    solved = np.mean([plan is not None for plan in plans])
    return f"{solved:.1%} ({np.mean(shortest):.1%} optimal, {each:.2f} s)"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder for the models")
    parser.add_argument("--mazes", type=int, default=300, help="in each suite")
    parser.add_argument("--steps", type=int, default=training.STEPS, help="of training")
    options = parser.parse_args()
    options.models.mkdir(exist_ok=True)
    paths = {name: options.models / f"{name}.safetensors" for name in (*VARIANTS, "cloning")}
    for name, path in paths.items():
        if not path.exists():
            began = time.process_time()
            if name in VARIANTS:
                training.train(path, *VARIANTS[name], steps=options.steps)
            else:
                train_cloning(path, options.steps)
            note(f"Trained {name} in {time.process_time() - began:.0f} CPU seconds.")

    planners = {name: load(paths[name]) for name in VARIANTS}
    planners["one-step"] = replace(planners["gp-m"], steps=1)
    cloned = load_weights(paths["cloning"], "cloning", lambda *_: Denoiser())
    policies = {name: denoising(planner, COLD) for name, planner in planners.items()}
    policies |= {
        "cloning": cloning(cloned, COLD),
        "gp-m, temperature 1": denoising(planners["gp-m"], 1),
        "cloning, temperature 1": cloning(cloned, 1),
        "cloning, greedy": cloning(cloned, 1e-4),
        "random walk": random_walk,
    }
    for suite, difficulty in SUITES.items():
        mazes = list(islice(solvable_mazes(difficulty, f"test {suite}"), options.mazes))
        print(f"\n{suite}: optimal plans average {np.mean([len(m.plan) for m in mazes]):.1f} steps")
        rows = []
        for name, policy in policies.items():
            steps, valid = closed_loop(policy, mazes)
            shares = [valid.mean(), *((steps <= cap).mean() for cap in CAPS)]
            filtered = name == "gp-m" or (name in planners and difficulty == Difficulty())
            solve = best_of_many(planners[name], mazes) if filtered else ""
            rows.append([name, *(f"{share:.1%}" for share in shares), solve])
        loops = (f">closed loop, {cap} steps" for cap in CAPS)
        print_table(["method", ">one shot", *loops, "solve"], rows)


if __name__ == "__main__":
    main()
