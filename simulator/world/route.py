"""The shortest walk that collects so many blocks of each kind, by branch and bound."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

from simulator.planning.planner import Budget, Status

Stop = tuple[int, str]  # a cell, and the kind of block to pick there

FIRST_WORK, WORK = 4_000, 300_000  # stops looked at: before tables are built, and after
FEW_PICKS = 3  # up to here, the tables gain nothing
LONGEST_DIVE = 8  # a first walk of up to so many picks is finished whatever it costs
MAX_TABLE = 400  # stops
MAX_REMEMBERED = 2_000_000


class Node(NamedTuple):
    walked: int
    cell: int
    used: int  # a bit for each cell picked from
    needs: Mapping[str, int]
    stops: tuple[Stop, ...]
    bound: int  # on the whole walk


class Route:
    """`best` is the shortest walk found; `longest` is the most that a better one may take."""

    def __init__(
        self,
        field: Callable[[int], Sequence[int]],
        start: int,
        home: int | None,
        lying: Mapping[str, Sequence[int]],
        needs: Mapping[str, int],
        longest: int,
    ) -> None:
        self.field, self.start, self.needs, self.longest = field, start, needs, longest
        near = field(start)
        self.to_home = [0] * len(near) if home is None or not needs else field(home)
        self.direct = 0 if home is None else near[home]
        self.lying = {kind: list(lying[kind]) for kind in needs}
        self.best: list[Stop] | None = None
        self.expanded = 0
        self.new_field = min(len(near) // 16, 500)  # the work of finding one more cell's distances
        self.floors: Sequence[Mapping[int, int]] = ()  # see `route_tables`

    def search(self, budget: Budget, deadline: float) -> Status | None:
        """Returns why the search was cut short, or None if `best` is proven."""
        if not self.needs:
            self._offer(self.direct, ())
            return None
        work = budget.work or (inf if budget.optimal else WORK)
        polish = work if budget.optimal or budget.polish is None else budget.polish
        if sum(self.needs.values()) > FEW_PICKS:
            if (cut := self._branch(FIRST_WORK, polish, deadline)) is not Status.GAVE_UP:
                return cut
            stops = min(sum(map(len, self.lying.values())), MAX_TABLE)
            if self.best is not None and polish < stops * self.new_field:
                return cut
            self._tabulate(deadline)
        return self._branch(work, polish, deadline)

    def _tabulate(self, deadline: float) -> None:
        from simulator.world.route_tables import Tables

        near, most = self.field(self.start), MAX_TABLE // len(self.needs)
        stops, whole = [], True
        for kind, cells in self.lying.items():
            cells[:] = [cell for cell in cells if near[cell] + self.to_home[cell] <= self.longest]
            keep = max(most, 2 * self.needs[kind])
            stops += [(cell, kind) for cell in sorted(cells, key=near.__getitem__)[:keep]]
            whole &= len(cells) <= keep
        tables = Tables(self.field, self.start, self.to_home, stops)
        if found := tables.good_walk(self.needs, deadline):
            self._offer(*found)
        if whole:
            self.floors = tables.floors(sum(self.needs.values()))

    def _offer(self, length: int, stops: Sequence[Stop]) -> None:
        if length <= self.longest:
            self.best, self.longest = list(stops), length - 1

    def _branch(self, work: float, polish: float, deadline: float) -> Status | None:
        stack: list[Iterator[Node]] = [iter([Node(0, self.start, 0, self.needs, (), self.direct)])]
        shortest: dict[tuple[object, ...], int] = {}
        cost, spent, sources = sum(map(len, self.lying.values())) + 10, 0, set[int]()
        dive = min(max(sum(self.needs.values()), FEW_PICKS), LONGEST_DIVE)
        while stack:
            if (node := next(stack[-1], None)) is None or node.bound > self.longest:
                stack.pop()
                continue
            key = (node.cell, node.used, *node.needs.values())
            if shortest.get(key, node.walked + 1) <= node.walked:
                continue
            if len(shortest) > MAX_REMEMBERED:
                shortest.clear()
            shortest[key] = node.walked
            self.expanded += 1
            spent += cost + (0 if self.floors or node.cell in sources else self.new_field)
            sources.add(node.cell)
            if spent > (work if self.best is None else min(work, polish)) and len(sources) > dive:
                return Status.GAVE_UP
            if time.monotonic() > deadline:
                return Status.TIMEOUT
            stack.append(self._children(node))
        return None

    def _children(self, node: Node) -> Iterator[Node]:
        """The next stops worth trying, best first."""
        walked, here, used, needs, stops, bound = node
        field, to_home = self.field(here), self.to_home
        after = sum(needs.values()) - 1
        floor = self.floors[after] if self.floors else None
        options = []
        for kind, need in needs.items():
            if need:
                free = [cell for cell in self.lying[kind] if not used >> cell & 1]
                detours = sorted([field[cell] + to_home[cell] for cell in free])
                if len(detours) < need:
                    return
                bound = max(bound, walked + detours[need - 1])
                for cell in free:
                    rest = floor[cell] if floor else max(to_home[cell], after)
                    if (total := walked + field[cell] + rest) <= self.longest:
                        options.append((total, field[cell], cell, kind))
        if not options or bound > self.longest:
            return
        if not after:
            total, _, cell, kind = min(options)
            self._offer(total, (*stops, (cell, kind)))
            return
        rests = {kind: {**needs, kind: need - 1} for kind, need in needs.items()}
        for total, leg, cell, kind in sorted(options):
            further = (*stops, (cell, kind))
            yield Node(
                walked + leg, cell, used | 1 << cell, rests[kind], further, max(total, bound)
            )
