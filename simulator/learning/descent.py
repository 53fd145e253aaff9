"""The training loop that the neural methods share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from simulator.learning.progress import Progress

SMALLEST_MATRIX = 32


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed what torch draws by itself, such as first weights, and restore its state after."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield


def descend(
    network: nn.Module,
    loss_at: Callable[[float], Tensor],
    steps: int,
    rate: float,
    stage: str,
    progress: Progress,
) -> None:
    """Minimise a loss, which is told the share of training done.

    Matrices follow Muon, which needs far fewer steps here than Adam; the rest follow Adam.
    """
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for weights in network.parameters():
        large = weights.ndim == 2 and min(weights.shape) >= SMALLEST_MATRIX
        (matrices if large else others).append(weights)
    optimisers = [
        torch.optim.Muon(matrices, rate, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(others, rate, fused=True),
    ]
    network.train()
    for step in range(steps):
        network.zero_grad()
        torch.autograd.backward(loss_at(step / steps))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 20, 1, 2 - 2 * step / steps)
            optimiser.step()
        progress(stage, step + 1, steps)
    network.eval()
