"""Pieces common to LatPlan's networks."""

import torch
from torch import Tensor, nn

HIDDEN = 192
HOT, COLD = 5.0, 0.7


def perceptron(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, HIDDEN),
        nn.LayerNorm(HIDDEN),
        nn.ReLU(),
        nn.Linear(HIDDEN, HIDDEN),
        nn.LayerNorm(HIDDEN),
        nn.ReLU(),
        nn.Linear(HIDDEN, outputs),
    )


def temperature(done: float) -> float:
    """Gumbel-Softmax's temperature: it falls through most of training, then stays cold."""
    return float(max(COLD, HOT * (COLD / HOT) ** (done / 0.7)))


def some(rows: Tensor, count: int) -> Tensor:
    return rows[torch.randint(len(rows), (count,))]


def without(rows: Tensor, known: Tensor) -> Tensor:
    """The distinct rows that are not among the known ones."""
    distinct, places = torch.unique(torch.cat([known, rows]), dim=0, return_inverse=True)
    new = torch.ones(len(distinct), dtype=torch.bool)
    new[places[: len(known)]] = False
    return torch.as_tensor(distinct[new])
