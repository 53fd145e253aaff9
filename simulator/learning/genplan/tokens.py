"""How a maze and a plan are written for the network."""

import numpy as np
import torch
from torch import Tensor

SIDE = 8  # smaller mazes are padded with walls
CELLS = SIDE * SIDE
HORIZON = 24  # slots in a plan

PLANES = BLOCKED, LOGS, AGENT, WOOD_HELD, PLANKS_WANTED = range(5)
ACTION_NAMES = ("up", "down", "left", "right", "pick", "craft", "done")
STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))  # of the first four actions
PICK, CRAFT, DONE = 4, 5, 6

# A plan has shape (HORIZON, 3): each slot's action, the cell it is taken in, and the log aimed at.
ACTION, CELL, GOAL = range(3)
VOCABULARY = (len(ACTION_NAMES), CELLS, CELLS)


def _symmetries() -> tuple[Tensor, Tensor]:
    """Where each of the square's eight symmetries sends each cell, and each action."""
    grid = np.arange(CELLS).reshape(SIDE, SIDE)
    images = [np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4)]
    cells = np.array([image.ravel().argsort() for image in images])
    offsets, inner = [row * SIDE + column for row, column in STEPS], SIDE + 1
    actions = [
        [offsets.index(sent[inner + offset] - sent[inner]) for offset in offsets]
        + [PICK, CRAFT, DONE]
        for sent in cells
    ]
    return torch.from_numpy(cells), torch.tensor(actions)


_CELL_IMAGES, _ACTION_IMAGES = _symmetries()


def turned(mazes: Tensor, plans: Tensor, random: torch.Generator) -> tuple[Tensor, Tensor]:
    """Each maze and its plan under a random rotation or reflection."""
    chosen = torch.randint(len(_CELL_IMAGES), (len(mazes),), generator=random)
    cells, actions = _CELL_IMAGES[chosen], _ACTION_IMAGES[chosen]
    flat = mazes.flatten(2)
    moved = torch.empty_like(flat).scatter(2, cells[:, None].expand_as(flat), flat)
    streams = [
        images.gather(1, plans[..., stream])
        for stream, images in enumerate((actions, cells, cells))
    ]
    return moved.view_as(mazes), torch.stack(streams, -1)
