"""Walking distances, remembered for each terrain."""

from functools import cached_property, lru_cache

from simulator.world.board import Board

FAR = 10**6  # cannot be reached
CACHED_CELLS = 2**23


class Distances:
    """`terrain` has a bit for each cell that can be walked on."""

    def __init__(self, board: Board) -> None:
        self.board = board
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

    def _field(self, terrain: int, source: int) -> list[int]:
        """The distance from a cell to each other."""
        around, fresh, field = self._around, self._walkable(terrain).copy(), [FAR] * self.board.area
        fresh[source], field[source], frontier, distance = 0, 0, [source], 0
        while frontier:
            distance += 1
            reached, frontier = frontier, []
            for cell in reached:
                for other in around[cell]:
                    if fresh[other]:
                        fresh[other], field[other] = 0, distance
                        frontier.append(other)
        return field

    def _flags(self, terrain: int) -> list[int]:
        digits = f"{terrain:0{self.board.area}b}"[::-1].encode()
        return list(digits.translate(bytes.maketrans(b"01", b"\0\1")))

    @cached_property
    def _around(self) -> list[list[int]]:
        return [self.board.neighbours(cell) for cell in range(self.board.area)]
