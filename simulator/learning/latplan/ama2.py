"""AMA2: learned action labels, their effects, and filters for what is possible."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from simulator.learning.descent import descend
from simulator.learning.latplan.autoencoder import BITS, StateAutoencoder
from simulator.learning.latplan.layers import perceptron, some, temperature, without
from simulator.learning.progress import Progress

LABELS = 64
BATCH = 256
RATE = 0.004
RANDOM_STATES = 4000


class ActionAutoencoder(nn.Module):
    """Squeezes a transition into a label, from which the first state gives back the second."""

    used: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("used", torch.ones(LABELS, dtype=torch.bool))
        self.encoder = perceptron(3 * BITS, LABELS)
        self.decoder = perceptron(BITS + LABELS, BITS)

    def label_logits(self, pairs: Tensor) -> Tensor:
        return torch.as_tensor(self.encoder(_with_change(pairs)))

    def flip_logits(self, before: Tensor, labels: Tensor) -> Tensor:
        return torch.as_tensor(self.decoder(torch.cat([before - 0.5, 4 * labels], 1)))

    def proposals(self, states: Tensor) -> Tensor:
        """The pair of each state and its successor under each label in use, legal or not."""
        labels = torch.eye(LABELS)[self.used]
        before = states.repeat_interleave(len(labels), 0)
        flips = self.flip_logits(before.float(), labels.repeat(len(states), 1)) > 0
        return torch.stack([before, before ^ flips], 1)

    def fit(self, pairs: Tensor, steps: int, progress: Progress) -> None:
        def loss_at(done: float) -> Tensor:
            batch = some(pairs, BATCH)
            before, after = batch.unbind(1)
            labels = functional.gumbel_softmax(self.label_logits(batch), temperature(done))
            flips = self.flip_logits(before.float(), labels)
            return BITS * functional.binary_cross_entropy_with_logits(
                flips, (before ^ after).float()
            )

        descend(self, loss_at, steps, RATE, "Learning action labels", progress)
        self.used.copy_(self.label_logits(pairs).argmax(1).bincount(minlength=LABELS) > 0)


def _with_change(pairs: Tensor) -> Tensor:
    before, after = pairs.float().unbind(1)
    return torch.cat([before - 0.5, after - 0.5, (after - before).abs()], 1)


class Discriminator(nn.Module):
    """A classifier learned from positive and unlabelled examples (Elkan and Noto, 2008).

    It learns whether an example is labelled. Divided by its mean on positives that were held
    back, that is the chance that the example is positive.
    """

    labelled: Tensor

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.register_buffer("labelled", torch.ones(()))
        self.classifier = perceptron(inputs, 1)

    def chance(self, examples: Tensor) -> Tensor:
        logits: Tensor = self.classifier(examples)
        return logits[:, 0].sigmoid() / self.labelled

    def fit(
        self, positive: Tensor, unlabelled: Tensor, steps: int, stage: str, progress: Progress
    ) -> None:
        if not len(unlabelled):  # nothing doubtful was ever proposed, so noise stands in
            unlabelled = torch.rand_like(positive).round() - 0.5
        # Drawn with replacement, as observations are, so that a rare one can be on both sides.
        observed = some(positive, 10 * len(positive))
        held_back = some(positive, len(positive))
        half = BATCH // 2
        is_labelled = (torch.arange(BATCH) < half).float()

        def loss_at(_: float) -> Tensor:
            logits = self.classifier(torch.cat([some(observed, half), some(unlabelled, half)]))
            return functional.binary_cross_entropy_with_logits(logits[:, 0], is_labelled)

        descend(self, loss_at, steps, RATE, stage, progress)
        self.labelled.mul_(self.chance(held_back).mean().detach())


class ActionModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.actions = ActionAutoencoder()
        self.legal = Discriminator(3 * BITS)
        self.real = Discriminator(BITS)

    def successors(self, state: Tensor, autoencoder: StateAutoencoder) -> Tensor:
        """What each label leads to, less what a discriminator or the autoencoder rejects."""
        pairs = self.actions.proposals(state[None])
        after = pairs[self.legal.chance(_with_change(pairs)) >= 0.5, 1]
        after = after[self.real.chance(after.float() - 0.5) >= 0.5]
        return after[(autoencoder.settle(after, 1) == after).all(1)]

    def fit(
        self, pairs: Tensor, autoencoder: StateAutoencoder, steps: int, progress: Progress
    ) -> None:
        """Learn from pairs of bit vectors, of shape (transitions, 2, BITS)."""
        self.actions.fit(pairs, 2 * steps, progress)
        states = torch.unique(pairs.flatten(0, 1), dim=0)
        with torch.no_grad():
            proposed = without(self.actions.proposals(states), pairs)
            dreamt = without(autoencoder.settle(torch.rand(RANDOM_STATES, BITS) < 0.5), states)
        stage = "Learning which moves are legal"
        self.legal.fit(_with_change(pairs), _with_change(proposed), steps, stage, progress)
        stage = "Learning which states are real"
        self.real.fit(states.float() - 0.5, dreamt.float() - 0.5, steps // 3 + 1, stage, progress)
