"""Walking distances, remembered for each terrain."""

from functools import lru_cache

from simulator.world.board import Board

FAR = 10**6  # cannot be reached
CACHED_CELLS = 2**23


class Distances:
    """`terrain` has a bit for each cell that can be walked on."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.field = lru_cache(maxsize=CACHED_CELLS // max(board.area, 1024))(self._field)
        self._exits = lru_cache(maxsize=64)(self._all_exits)
        self._around: list[list[int]] = []

    def path(self, terrain: int, source: int, target: int) -> list[int]:
        """A shortest walk with few turns, without its source."""
        field, exits = self.field(terrain, source), self._exits(terrain)
        cells, heading = [target], 0
        for distance in range(field[target] - 1, 0, -1):
            cell = cells[-1]
            if cell + heading not in exits[cell] or field[cell + heading] != distance:
                heading = next(other for other in exits[cell] if field[other] == distance) - cell
            cells.append(cell + heading)
        return cells[::-1] if source != target else []

    def _field(self, terrain: int, source: int) -> list[int]:
        """The distance from a cell to each other."""
        exits, field = self._exits(terrain), [FAR] * self.board.area
        field[source], frontier, distance = 0, [source], 0
        while frontier:
            distance += 1
            reached, frontier = frontier, []
            for cell in reached:
                for other in exits[cell]:
                    if field[other] > distance:
                        field[other] = distance
                        frontier.append(other)
        return field

    def _all_exits(self, terrain: int) -> list[list[int]]:
        """For each cell, the neighbours that can be entered."""
        board = self.board
        self._around = self._around or [board.neighbours(cell) for cell in range(board.area)]
        exits, bits = self._around.copy(), f"{terrain:0{board.area}b}"[::-1]
        for wall in (cell for cell, bit in enumerate(bits) if bit == "0"):
            for cell in self._around[wall]:
                exits[cell] = [other for other in exits[cell] if other != wall]
        return exits
