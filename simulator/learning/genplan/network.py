"""The denoiser: convolutions read the maze once, and a non-causal transformer reads the plan."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from simulator.learning.genplan.flow import Corruption
from simulator.learning.genplan.tokens import (
    ACTION,
    AGENT,
    CELL,
    CELLS,
    GOAL,
    HORIZON,
    PLANES,
    SIDE,
    VOCABULARY,
)

CHANNELS, CONVOLUTIONS, SWEEPS = 32, 4, 4
WIDTH, HEADS, LAYERS = 64, 4, 3


class MazeEncoder(nn.Module):
    """Features for each cell. The same convolutions sweep several times, to see across the maze."""

    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Conv2d(len(PLANES) + 1, CHANNELS, 3, padding=1)
        self.kernels = nn.ParameterList(  # kept as matrices, which Muon needs
            torch.randn(CHANNELS, 9 * CHANNELS) * 0.03 for _ in range(CONVOLUTIONS)
        )
        self.exit = nn.Linear(CHANNELS, WIDTH)
        self.rows = nn.Parameter(torch.randn(SIDE, 1, WIDTH) * 0.5)
        self.columns = nn.Parameter(torch.randn(1, SIDE, WIDTH) * 0.5)

    def forward(self, mazes: Tensor) -> Tensor:
        inside = torch.ones_like(mazes[:, :1])
        planes = torch.cat([mazes, inside], 1).float().contiguous(memory_format=torch.channels_last)
        features = self.entry(planes)
        kernels = [each.view(CHANNELS, 3, 3, CHANNELS).permute(0, 3, 1, 2) for each in self.kernels]
        for kernel in kernels * SWEEPS:
            features = features + functional.conv2d(_level(features).relu(), kernel, padding=1)
        cells: Tensor = self.exit(_level(features).permute(0, 2, 3, 1)) + self.rows + self.columns
        return cells.flatten(1, 2)


def _level(features: Tensor) -> Tensor:
    """Normalise each cell's channels, or repeated sweeps would swamp the rest."""
    return functional.layer_norm(features.permute(0, 2, 3, 1), [CHANNELS]).permute(0, 3, 1, 2)


class Layer(nn.Module):
    """Slots attend to all slots, then to the maze's cells."""

    def __init__(self) -> None:
        super().__init__()
        self.among = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.look = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH))
        self.heard, self.seen = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.think = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH)
        )
        apart = torch.arange(1 - HORIZON, HORIZON)
        favoured = torch.tensor([-1, 1, -2, 2])[:, None]
        self.nearness = nn.Parameter(-(apart - favoured).abs() * 0.5)  # a bias by head and offset

    def forward(self, slots: Tensor, cells: Tensor) -> Tensor:
        place = torch.arange(slots.shape[1])
        bias = self.nearness[:, place - place[:, None] + HORIZON - 1]
        query, key, value = self.among(slots).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        slots = slots + self.heard(_attend(query, key, value, bias).transpose(1, 2).flatten(2))
        slots = slots + self.seen(_attend(self.look(slots), cells, cells))
        return torch.add(slots, self.think(slots))


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | float = 0.0) -> Tensor:
    # At these sizes this trains faster on a CPU than the fused kernel.
    return (query / math.sqrt(query.shape[-1]) @ key.mT + bias).softmax(-1) @ value


class Denoiser(nn.Module):
    def __init__(self, corruption: str = Corruption.MASK) -> None:
        super().__init__()
        self.corruption = Corruption(corruption)  # what it learns to undo
        self.encoder = MazeEncoder()
        self.actions = nn.Embedding(VOCABULARY[ACTION] + 1, WIDTH)
        self.masked_cell = nn.Parameter(torch.zeros(1, 1, WIDTH))
        self.places = nn.Parameter(torch.randn(HORIZON, WIDTH) * 0.5)
        self.time = nn.Linear(1, WIDTH)
        self.start = nn.Linear(WIDTH, WIDTH)
        self.pair = nn.Linear(2 * WIDTH, WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.norm = nn.LayerNorm(WIDTH)
        self.to_action = nn.Linear(WIDTH, VOCABULARY[ACTION])
        self.to_cell, self.to_goal = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)

    def read(self, mazes: Tensor) -> Tensor:
        """What denoising needs of each maze: features of its cells, a masked cell and the start."""
        cells = self.encoder(mazes)
        start = self.start(mazes[:, AGENT].flatten(1)[:, None].float() @ cells)
        return torch.cat([cells, self.masked_cell.expand_as(start), start], 1)

    def forward(self, reading: Tensor, plans: Tensor, time: Tensor) -> list[Tensor]:
        """Logits of each slot's clean action, cell and goal cell."""
        cells, start = reading[:, :CELLS], reading[:, -1:]
        named = plans[..., [CELL, GOAL]].flatten(1)[..., None].expand(-1, -1, WIDTH)
        slots = self.pair(reading.gather(1, named).view(len(plans), -1, 2 * WIDTH))
        slots = slots + self.actions(plans[..., ACTION]) + self.places[: plans.shape[1]]
        slots = slots + (start + self.time(time[:, None, None]))
        for layer in self.layers:
            slots = layer(slots, cells)
        slots = self.norm(slots)
        pointers = [head(slots) @ cells.mT / 4 for head in (self.to_cell, self.to_goal)]
        return [self.to_action(slots), *pointers]
