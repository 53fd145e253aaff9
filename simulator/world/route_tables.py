"""For long routes: a table of distances gives a good first walk and a tight lower bound."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import reduce

import numpy as np

from simulator.world.distances import FAR
from simulator.world.route import Stop


class Tables:
    """Stops are numbered from 0. After them come the start and the end."""

    def __init__(
        self,
        field: Callable[[int], Sequence[int]],
        start: int,
        to_home: Sequence[int],
        stops: Sequence[Stop],
    ) -> None:
        self.stops, self.count = stops, len(stops)
        cells = [*(cell for cell, _ in stops), start]
        self.cells = np.array(cells[:-1])
        kinds = np.array([kind for _, kind in stops])
        self.of_kind = {kind: kinds == kind for kind in set(kinds.tolist())}
        self.same = self.cells[:, None] == self.cells
        self.legs = np.zeros((self.count + 2, self.count + 2), np.int64)
        for place, cell in enumerate(cells):
            distances = field(cell)
            self.legs[place] = [*map(distances.__getitem__, cells), to_home[cell]]
        self.legs[-1] = self.legs[:, -1]

    def floors(self, picks: int) -> list[dict[int, int]]:
        """By stops still to make, the least walk from each cell, if only U-turns are barred."""
        if not self.count:
            return []
        same = self.same
        legs, rows = np.where(same, FAR, self.legs[:-2, :-2]), np.arange(self.count)
        best = second = self.legs[:-2, -1]
        heading = np.full(self.count, -1)
        floors = [best]
        for _ in range(picks - 1):
            onward = legs + np.where(heading == self.cells[:, None], second, best)
            nearest = onward.argmin(axis=1)
            best, heading = onward[rows, nearest], self.cells[nearest]
            second = np.where(same[nearest], FAR, onward).min(axis=1)
            floors.append(best)
        return [dict(zip(self.cells.tolist(), each.tolist(), strict=True)) for each in floors]

    def good_walk(self, needs: Mapping[str, int], deadline: float) -> tuple[int, list[Stop]] | None:
        """Insert stops where they cost least, then move, swap and reverse while that helps."""
        walk, left = [self.count, self.count + 1], dict(needs)
        while kinds := [kind for kind, need in left.items() if need]:
            if not (added := self._insert(walk, kinds)):
                return None
            left[added[1]] -= 1
        before = FAR * FAR
        while (length := self._length(walk)) < before and time.monotonic() < deadline:
            before = length
            for stop in walk[1:-1]:
                if stop in walk:
                    walk.remove(stop)
                    self._insert(walk, [self.stops[stop][1]])
            self._untangle(walk)
        return length, [self.stops[stop] for stop in walk[1:-1]]

    def _length(self, walk: list[int]) -> int:
        return int(self.legs[walk[:-1], walk[1:]].sum())

    def _insert(self, walk: list[int], kinds: list[str]) -> Stop | None:
        path = np.array(walk)
        wanted = reduce(np.logical_or, (self.of_kind.get(kind, False) for kind in kinds))
        free = np.flatnonzero(wanted & ~self.same[path[1:-1]].any(axis=0))
        if not len(free):
            return None
        reach = self.legs[path][:, free]
        detours = reach[:-1] + reach[1:] - self.legs[path[:-1], path[1:]][:, None]
        place, choice = divmod(int(detours.argmin()), len(free))
        walk.insert(place + 1, int(free[choice]))
        return self.stops[int(free[choice])]

    def _untangle(self, walk: list[int]) -> None:
        legs = self.legs
        for first in range(1, len(walk) - 2):
            rest, before = np.array(walk[first:]), walk[first - 1]
            ends, nexts = rest[:-1], rest[1:]
            gains = legs[before, walk[first]] + legs[ends, nexts]
            gains -= legs[before, ends] + legs[walk[first], nexts]
            last = first + int(gains.argmax())
            walk[first : last + 1] = walk[first : last + 1][::-1]
