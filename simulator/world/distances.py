"""Walking distances, remembered for each terrain."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.world.board import Board

FAR = 10**6  # cannot be reached
CACHED_CELLS = 2**23
LARGE, WORTH_COMPILING = 2_000, 2_000_000  # cells: of the map, and searched so far


class Distances:
    """`terrain` has a bit for each cell that can be walked on."""

    def __init__(self, board: Board) -> None:
        self.board, self._searched = board, 0
        self.field = lru_cache(maxsize=CACHED_CELLS // max(board.area, 1024))(self._field)
        self._walkable = lru_cache(maxsize=64)(self._flags)

    def path(self, terrain: int, source: int, target: int) -> list[int]:
        """A shortest walk with few turns, without its source."""
        field, around = self.field(terrain, source), self._around
        cells, heading = [target], 0
        for distance in range(field[target] - 1, 0, -1):
            cell = cells[-1]
            if cell + heading not in around[cell] or field[cell + heading] != distance:
                heading = next(other for other in around[cell] if field[other] == distance) - cell
            cells.append(cell + heading)
        return cells[::-1] if source != target else []

    def _field(self, terrain: int, source: int) -> Sequence[int]:
        """The distance from a cell to each other."""
        area = self.board.area
        self._searched += area
        if area < LARGE or self._searched < WORTH_COMPILING:
            field = [FAR] * area
            _spread(self._around, bytearray(self._walkable(terrain)), field, source)
            return field
        array, fresh = (
            np.full(area, FAR, np.int32),
            np.frombuffer(self._walkable(terrain), np.uint8),
        )
        _compiled()(self._padded, fresh.copy(), array, source)
        return array.data

    def _flags(self, terrain: int) -> bytes:
        digits = f"{terrain:0{self.board.area}b}"[::-1].encode()
        return digits.translate(bytes.maketrans(b"01", b"\0\1"))

    @cached_property
    def _around(self) -> list[list[int]]:
        return [self.board.neighbours(cell) for cell in range(self.board.area)]

    @cached_property
    def _padded(self) -> NDArray[np.int64]:
        return np.array([(around + [cell] * 4)[:4] for cell, around in enumerate(self._around)])


def _spread(around: Any, fresh: Any, field: Any, source: int) -> None:
    """Breadth-first search, over lists or, when compiled, arrays."""
    fresh[source], field[source], frontier, distance = 0, 0, [source], 0
    while frontier:
        distance += 1
        reached, frontier = frontier, frontier[:0]
        for cell in reached:
            for other in around[cell]:
                if fresh[other]:
                    fresh[other], field[other] = 0, distance
                    frontier.append(other)


@cache
def _compiled() -> Callable[..., None]:
    import numba  # takes half a second, so only long jobs on large maps do it

    return numba.njit(cache=True)(_spread)
