"""Small pictures of a grid world: the map, and below it a slot for each thing that can be held.

A state is first laid out as tiles, one number for each cell or slot, and then painted.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from simulator.errors import InputError, LimitError
from simulator.planning.task import State, Task, facts_of
from simulator.world.board import OPEN, WATER
from simulator.world.rules import GridTask

MAX_SIDE = 6
TILE = 5  # pixels
GROUND, WALL, POND, EMPTY_SLOT, FIRST_ITEM = range(0, 10, 2)  # one more where the agent stands

_BACKGROUNDS = ((70, 130, 70), (60, 60, 70), (50, 110, 220), (15, 15, 20))
_ITEMS = {
    "wood": (190, 90, 20),
    "stone": (175, 175, 190),
    "dirt": (90, 30, 20),
    "plank": (250, 215, 110),
}

Tiles = tuple[int, ...]


def small_task(task: Task) -> GridTask:
    """The task, if LatPlan can draw it."""
    if not isinstance(task, GridTask):
        raise InputError("LatPlan takes grid worlds from .toml files, not PDDL problems.")
    rows, columns = task.board.rows, task.board.columns
    if max(rows, columns) > MAX_SIDE:
        limit = f"{MAX_SIDE}×{MAX_SIDE}"
        raise LimitError(f"LatPlan takes maps up to {limit}, and this is {rows}×{columns}.")
    return task


@dataclass(frozen=True)
class Camera:
    task: GridTask
    slots: Sequence[str]  # the item that each one shows

    def tiles(self, state: State) -> Tiles:
        board, held = self.task.board, self.task.board.inventory(state)
        tiles = [WALL] * board.area
        planes = {OPEN: GROUND, WATER: POND} | {kind: self._items[kind] for kind in board.kinds}
        for plane, tile in planes.items():
            for number in facts_of(board.plane(state, plane)):
                tiles[number] = tile
        tiles[board.position(state)] += 1
        for place, item in enumerate(self.slots):
            filled = held.get(item, 0) > self.slots[:place].count(item)
            tiles.append(self._items[item] if filled else EMPTY_SLOT)
        return (*tiles, *[EMPTY_SLOT] * (-len(tiles) % board.columns))

    def shows_goal(self, tiles: Tiles) -> bool:
        (items, home, _), inventory = self.task.aim, tiles[self.task.board.area :]
        enough = all(inventory.count(self._items[item]) >= need for item, need in items.items())
        return enough and (home is None or tiles[home] % 2 == 1)

    def paint(self, layouts: Sequence[Tiles]) -> Tensor:
        """Pictures of shape (count, height, width, 3), with values from 0 to 1."""
        grids = torch.tensor(layouts).view(len(layouts), -1, self.task.board.columns)
        return self._sprites[grids].transpose(2, 3).flatten(3, 4).flatten(1, 2)

    def recognise(self, pictures: Tensor) -> list[Tiles]:
        """The nearest sprite to each tile of each picture."""
        patches = pictures.unfold(1, TILE, TILE).unfold(2, TILE, TILE).movedim(3, -1)
        nearest = torch.cdist(patches.flatten(3).flatten(1, 2), self._sprites.flatten(1)).argmin(-1)
        return [tuple(row) for row in nearest.tolist()]

    @cached_property
    def _items(self) -> Mapping[str, int]:
        """The same number for an item whatever else the world file names, and in whatever order."""
        names = dict.fromkeys([*_ITEMS, *self.slots, *sorted(self.task.board.counters)])
        return {name: FIRST_ITEM + 2 * place for place, name in enumerate(names)}

    @cached_property
    def _sprites(self) -> Tensor:
        colours = [_ITEMS.get(name) or _invented_colour(name) for name in self._items]
        plain = np.ones((TILE, TILE, 1)) * np.array([*_BACKGROUNDS, *colours])[:, None, None] / 255
        plain[:, -1] *= 0.8
        plain[:, :-1, -1] *= 0.8
        with_agent = plain.copy()
        with_agent[:, 1:-1, 1:-1] = 1
        return torch.from_numpy(np.stack([plain, with_agent], 1)).flatten(0, 1).float()


def _invented_colour(name: str) -> tuple[int, ...]:
    return tuple(128 + byte // 2 for byte in zlib.crc32(name.encode()).to_bytes(4)[:3])
