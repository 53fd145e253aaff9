"""Where a grid's facts lie in a state: a plane of bits for each property, then the counters."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from simulator.planning.task import Counter, State
from simulator.world.spec import Cell

OPEN, WATER = "is open", "is water"  # planes that no block can be named like


class Board:
    """Cells are numbered row by row, and a cell's number is its fact in the agent's plane."""

    def __init__(self, size: Cell, kinds: Sequence[str], items: Sequence[str], most: int) -> None:
        self.rows, self.columns = size
        self.area = self.rows * self.columns
        self.everywhere = (1 << self.area) - 1
        self.kinds = kinds
        self.planes = {name: (at + 1) * self.area for at, name in enumerate((OPEN, WATER, *kinds))}
        first = (len(self.planes) + 1) * self.area
        self.counters: Mapping[str, Counter] = {
            item: Counter(first + place * most, most) for place, item in enumerate(items)
        }
        self.own = self.everywhere | ((1 << most * len(items)) - 1) << first  # the agent's facts
        self.view = lru_cache(maxsize=2**26 // self.area)(self._view)

    def number(self, cell: Cell) -> int:
        return cell[0] * self.columns + cell[1]

    def cell(self, number: int) -> Cell:
        return divmod(number, self.columns)

    def position(self, state: State) -> int:
        return (state & self.everywhere).bit_length() - 1

    def plane(self, state: State, name: str) -> int:
        """The cells that have a property, as bits."""
        return state >> self.planes[name] & self.everywhere

    def inventory(self, state: State) -> dict[str, int]:
        return {item: counter.read(state) for item, counter in self.counters.items()}

    def neighbours(self, number: int) -> list[int]:
        row, column = divmod(number, self.columns)
        return [
            number + offset
            for offset, inside in (
                (-self.columns, row > 0),
                (1, column < self.columns - 1),
                (self.columns, row < self.rows - 1),
                (-1, column > 0),
            )
            if inside
        ]

    def holding(self, number: int, kind: str) -> tuple[int, ...]:
        """The facts of a cell that holds a block, a wall, water, or is "bare"."""
        planes = {"wall": (), "water": (WATER,), "bare": (OPEN,)}.get(kind, (OPEN, kind))
        return tuple(self.planes[name] + number for name in planes)

    def _view(self, number: int, distance: int) -> int:
        return self.own | self.around(number, distance)

    def around(self, number: int, distance: int) -> int:
        """Every fact about the cells within a distance of one."""
        row, column = divmod(number, self.columns)
        cells = 0
        for other in range(max(row - distance, 0), min(row + distance + 1, self.rows)):
            reach = distance - abs(other - row)
            left, right = max(column - reach, 0), min(column + reach + 1, self.columns)
            cells |= ((1 << right - left) - 1) << other * self.columns + left
        return sum(cells << first for first in self.planes.values())
