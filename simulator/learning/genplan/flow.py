"""The discrete flow: corrupting tokens, and the reverse chain that restores them.

Tokens have shape (batch, slots, streams). Time runs from 0, all noise, to 1, clean. A stream of
`size` tokens uses the number `size` for its mask.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import torch
from torch import Tensor

# From noisy tokens and their times to each stream's logits for the clean tokens.
Denoise = Callable[[Tensor, Tensor], Sequence[Tensor]]


class Corruption(StrEnum):
    MASK = "mask"  # GP-M
    UNIFORM = "uniform"  # GP-U


@dataclass(frozen=True)
class Flow:
    corruption: Corruption
    sizes: tuple[int, ...]
    random: torch.Generator

    def noise(self, batch: int, slots: int) -> Tensor:
        sizes = torch.tensor(self.sizes).expand(batch, slots, -1)
        if self.corruption is Corruption.MASK:
            return sizes.clone()
        return (self._uniform(sizes) * sizes).long()

    def corrupt(self, clean: Tensor, time: Tensor) -> Tensor:
        """Replace each token by noise with probability 1 - time."""
        kept = self._uniform(clean) < time[:, None, None]
        return clean.where(kept, self.noise(*clean.shape[:2]))

    def in_doubt(self, noisy: Tensor) -> Tensor:
        """The tokens that a denoiser cannot tell to be clean."""
        if self.corruption is Corruption.MASK:
            return noisy == torch.tensor(self.sizes)
        return torch.ones_like(noisy, dtype=torch.bool)

    def sample(
        self,
        denoise: Denoise,
        batch: int,
        slots: int,
        steps: int,
        temperature: float = 1.0,
        stir: float = 0.0,
    ) -> Tensor:
        """Euler steps of the reverse chain. Returns every frame, from noise to clean tokens.

        A token jumps to a draw from the denoiser at rate 1 / (1 - time), which makes the jump
        certain in the last step. A share `stir` of them is instead corrupted afresh from that
        draw. This leaves the flow's marginals as they are, and lets early mistakes be undone.
        """
        frames = [self.noise(batch, slots)]
        for step in range(steps):
            tokens = frames[-1]
            logits = denoise(tokens, torch.full((batch,), step / steps))
            drawn = torch.stack([self.draw(each / temperature) for each in logits], -1)
            guess = drawn.where(self.in_doubt(tokens), tokens)
            jumped = guess.where(self._uniform(tokens) < 1 / (steps - step), tokens)
            stirred = self.corrupt(guess, torch.full((batch,), (step + 1) / steps))
            frames.append(stirred.where(self._uniform(tokens) < stir, jumped))
        return torch.stack(frames)

    def draw(self, logits: Tensor) -> Tensor:
        """One token from each distribution along the last axis."""
        below = logits.softmax(-1).cumsum(-1)[..., :-1] <= self._uniform(logits[..., :1])
        return below.sum(-1)

    def _uniform(self, like: Tensor) -> Tensor:
        return torch.rand(like.shape, generator=self.random)
