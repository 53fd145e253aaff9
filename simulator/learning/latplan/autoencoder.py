"""The state autoencoder, between pictures and bits."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from simulator.learning.descent import descend
from simulator.learning.latplan.layers import perceptron, some, temperature
from simulator.learning.progress import Progress

BITS = 36
BATCH = 128
RATE = 0.004
TRAINING_NOISE = 0.4  # the largest deviation of the Gaussian noise added to pixels in 0..1
CERTAINTY = 0.3  # the weight of the latent term


class StateAutoencoder(nn.Module):
    average: Tensor

    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__()
        self.shape = shape
        self.register_buffer("average", torch.zeros(shape))
        self.encoder = perceptron(math.prod(shape), 2 * BITS)
        self.decoder = perceptron(BITS, math.prod(shape))

    def logits(self, pictures: Tensor) -> Tensor:
        """Each bit is a choice between two categories, false and true."""
        logits: Tensor = self.encoder((pictures - self.average).flatten(1))
        return logits.view(-1, BITS, 2)

    def encode(self, pictures: Tensor) -> Tensor:
        """Bits by argmax, with no noise, so that one picture is always one state."""
        return self.logits(pictures).argmax(-1).bool()

    def decode(self, bits: Tensor) -> Tensor:
        return self._paint(bits.float()).clamp(0, 1)

    def settle(self, bits: Tensor, rounds: int = 2) -> Tensor:
        """Decode and encode again, which draws bits toward those of a clean picture."""
        for _ in range(rounds):
            bits = self.encode(self.decode(bits))
        return bits

    def fit(self, pictures: Tensor, steps: int, progress: Progress) -> None:
        self.average.copy_(pictures.mean(0))

        def loss_at(done: float) -> Tensor:
            clean = some(pictures, BATCH)
            deviation = TRAINING_NOISE * torch.rand(BATCH, 1, 1, 1)
            logits = self.logits(clean + deviation * torch.randn_like(clean))
            bits = functional.gumbel_softmax(logits, temperature(done))[..., 1]
            error = (self._paint(bits) - clean).square().sum()
            # A textbook VAE rewards this entropy. Symbols need the opposite: bits that are sure.
            entropy = -(logits.softmax(-1) * logits.log_softmax(-1)).sum()
            return (error + CERTAINTY * done * entropy) / BATCH

        descend(self, loss_at, steps, RATE, "Learning bits from pictures", progress)

    def _paint(self, bits: Tensor) -> Tensor:
        change: Tensor = self.decoder(2 * bits - 1)
        return self.average + 0.2 * change.view(-1, *self.shape)
