"""LatPlan itself: it learns from pairs of pictures and plans from a picture to a picture.

Nothing here knows what the pictures show.
"""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor, nn

from simulator.learning.descent import seeded
from simulator.learning.latplan.ama1 import SeenTransitions
from simulator.learning.latplan.ama2 import ActionModel
from simulator.learning.latplan.autoencoder import BITS, StateAutoencoder
from simulator.learning.latplan.search import Code, astar, codes_of
from simulator.learning.progress import Progress, quiet
from simulator.planning.planner import Budget

STEPS = 1000


class Method(StrEnum):
    AMA2 = "AMA2"
    AMA1 = "AMA1"


class Imagined(NamedTuple):
    """A plan as the model sees it, which may be wrong. Both have a row for each state."""

    bits: Tensor
    pictures: Tensor


class LatentModel(nn.Module):
    seen: Tensor  # the bits before and after each transition

    def __init__(self, shape: tuple[int, ...], transitions: int) -> None:
        super().__init__()
        self.register_buffer("seen", torch.zeros(transitions, 2, BITS, dtype=torch.bool))
        self.autoencoder = StateAutoencoder(shape)
        self.action_model = ActionModel()
        self._successors: dict[Code, list[Code]] = {}

    @classmethod
    def shaped_like(cls, weights: Mapping[str, Tensor]) -> "LatentModel":
        return cls(tuple(weights["autoencoder.average"].shape), len(weights["seen"]))

    @cached_property
    def transitions(self) -> list[tuple[Code, Code]]:
        pairs = zip(codes_of(self.seen[:, 0]), codes_of(self.seen[:, 1]), strict=True)
        return sorted(set(pairs))

    @cached_property
    def _domain(self) -> SeenTransitions:
        return SeenTransitions(self.transitions)

    @torch.no_grad()
    def successors(self, code: Code) -> list[Code]:
        if code not in self._successors:
            found = self.action_model.successors(torch.tensor(code), self.autoencoder)
            self._successors[code] = sorted(set(codes_of(found)) - {code})
        return self._successors[code]

    @torch.no_grad()
    def imagine(
        self, start: Tensor, goals: Tensor, method: Method, budget: Budget
    ) -> Imagined | None:
        """A sequence of pictures from the start to any of the goal pictures."""
        ends = self.autoencoder.settle(self.autoencoder.encode(torch.cat([start[None], goals])))
        first, *last = codes_of(ends)
        if method is Method.AMA1:
            path = self._domain.path(first, last)
        else:
            path = astar(first, set(last), self.successors, budget)
        if path is None:
            return None
        bits = torch.tensor(path)
        return Imagined(bits, self.autoencoder.decode(bits))


def learn(
    pictures: Tensor, pairs: Tensor, seed: int, steps: int = STEPS, progress: Progress = quiet
) -> LatentModel:
    """Learn from transitions. Each row of `pairs` indexes the pictures before and after one."""
    with seeded(seed):
        model = LatentModel(tuple(pictures.shape[1:]), len(pairs))
        model.autoencoder.fit(pictures, steps, progress)
        model.seen.copy_(model.autoencoder.encode(pictures)[pairs])
        model.action_model.fit(model.seen, model.autoencoder, steps, progress)
    return model
