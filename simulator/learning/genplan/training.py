"""Fitting the denoiser to demonstrations, under a floor on the entropy of its actions."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from simulator.learning.descent import descend, seeded
from simulator.learning.genplan.flow import Corruption, Flow
from simulator.learning.genplan.mazes import Difficulty, Maze, demonstration, solvable_mazes
from simulator.learning.genplan.network import Denoiser
from simulator.learning.genplan.tokens import ACTION, DONE, SIDE, VOCABULARY, turned
from simulator.learning.progress import Progress, quiet
from simulator.learning.weights import save_weights

DEMONSTRATIONS = 20_000
STEPS = 6000
ENTROPY_FLOOR = 0.3  # nats
BATCH = 48
RATE = 0.008
MULTIPLIER_RATE = 0.02


@dataclass(frozen=True)
class Examples:
    """Each state along some demonstrations, with the rest of its plan."""

    mazes: Tensor
    plans: Tensor
    weights: Tensor  # how often to draw each

    @classmethod
    def of(cls, mazes: Iterable[Maze]) -> "Examples":
        """Starts are drawn a little more often than all later states, and long plans than short."""
        planes, plans = zip(*map(demonstration, mazes), strict=True)
        shares = np.concatenate([[1] + [0.7 / len(each)] * (len(each) - 1) for each in plans])
        rests = torch.from_numpy(np.concatenate(plans))
        weights = torch.from_numpy(shares) * (rests[..., ACTION] != DONE).sum(1)
        return cls(torch.from_numpy(np.concatenate(planes)), rests, weights)

    def batch(self, size: int, random: torch.Generator) -> tuple[Tensor, Tensor]:
        chosen = torch.multinomial(self.weights, size, replacement=True, generator=random)
        return turned(self.mazes[chosen], self.plans[chosen].long(), random)


def demonstrate(count: int, seed: int, progress: Progress = quiet) -> Examples:
    def mazes() -> Iterable[Maze]:
        made = solvable_mazes(Difficulty(side=(3, SIDE)), f"training {seed}")
        for done, maze in enumerate(islice(made, count), 1):
            yield maze
            progress("Solving mazes", done, count)

    return Examples.of(mazes())


@dataclass
class EntropyFloor:
    """The constraint entropy >= floor, as a Lagrange term whose multiplier is learned by ascent."""

    floor: float
    multiplier: float = 0.0

    def penalty(self, entropy: Tensor) -> Tensor:
        shortfall = self.floor - entropy
        self.multiplier = max(0.0, self.multiplier + MULTIPLIER_RATE * shortfall.item())
        return self.multiplier * shortfall


def losses(network: Denoiser, flow: Flow, mazes: Tensor, plans: Tensor) -> tuple[Tensor, Tensor]:
    """Cross-entropy summed over the three streams, and the actions' entropy, per token in doubt."""
    time = torch.rand(len(plans), generator=flow.random)
    noisy = flow.corrupt(plans, time)
    logits = network(network.read(mazes), noisy, time)
    doubt = flow.in_doubt(noisy)
    share = doubt / doubt.sum((0, 1)).clamp(min=1)
    surprise = [
        functional.cross_entropy(each.flatten(0, 1), plans[..., stream].flatten(), reduction="none")
        for stream, each in enumerate(logits)
    ]
    log_chances = logits[ACTION].log_softmax(-1)
    entropy = -(log_chances.exp() * log_chances).sum(-1)
    cross_entropy = (torch.stack(surprise, -1) * share.flatten(0, 1)).sum()
    return cross_entropy, (entropy * share[..., ACTION]).sum()


def fit(
    examples: Examples,
    corruption: Corruption,
    entropy_floor: float,
    steps: int,
    seed: int,
    progress: Progress = quiet,
) -> Denoiser:
    with seeded(seed):
        network = Denoiser(corruption)
    flow = Flow(corruption, VOCABULARY, torch.Generator().manual_seed(seed))
    floor = EntropyFloor(entropy_floor)

    def loss_at(_: float) -> Tensor:
        cross_entropy, entropy = losses(network, flow, *examples.batch(BATCH, flow.random))
        return cross_entropy + floor.penalty(entropy)

    descend(network, loss_at, steps, RATE, "Learning to denoise plans", progress)
    return network


def train(
    path: Path,
    corruption: str = Corruption.MASK,
    entropy_floor: float = ENTROPY_FLOOR,
    demonstrations: int = DEMONSTRATIONS,
    steps: int = STEPS,
    seed: int = 0,
    progress: Progress = quiet,
) -> dict[str, int]:
    """Make demonstrations, learn from them and save the model. Returns the sizes involved."""
    examples = demonstrate(demonstrations, seed, progress)
    network = fit(examples, Corruption(corruption), entropy_floor, steps, seed, progress)
    save_weights(path, "genplan", network, corruption=corruption)
    parameters = sum(each.numel() for each in network.parameters())
    return {"demonstrations": demonstrations, "steps": steps, "parameters": parameters}
