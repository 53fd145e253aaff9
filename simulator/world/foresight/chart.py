"""A grid belief, cut down to the few cells that matter, and the trips between them.

Between one sighting or pick and the next, only a shortest walk makes sense. So a trip goes, past
cells that show nothing, to a cell that shows something or to a block.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from simulator.agents.model import Model, Work
from simulator.errors import LimitError
from simulator.planning.task import Plan, facts_of, mask_of
from simulator.uncertainty.branching import MAX_BRANCHES
from simulator.uncertainty.inference import posterior_work
from simulator.uncertainty.prior import Evidence
from simulator.uncertainty.world import Case
from simulator.world.board import OPEN
from simulator.world.distances import FAR
from simulator.world.foresight.stock import Stock
from simulator.world.foresight.survey import Survey, cells_of

MAX_POINTS = 150

# The agent's cell, what it knows, what it holds, and its evidence. What it knows has a plane of
# one bit a point for each of: not seen yet, seen to be open, and holding each kind of block.
Node = tuple[int, int, Stock, Evidence]
Result = tuple[float, int, int, Stock, Evidence]  # a chance, and a node with only the new bits


class Trip(NamedTuple):
    steps: int
    target: int
    gate: int  # the cell from which a blind agent tries a target that may be closed; else -1
    kind: str  # the block to pick there, if any
    spent: int  # the bits that it clears
    results: Sequence[Result]  # none if it ends at the goal


class Chart:
    def __init__(self, model: Model, survey: Survey, cells: Sequence[int], work: Work) -> None:
        """`cells` are the points; `survey` is of any belief before those that will be asked."""
        if len(cells) > MAX_POINTS:
            raise LimitError(f"over {MAX_POINTS} cells are in play.")
        self.model, self.survey, self.cells, self.board = model, survey, cells, survey.board
        self.work, self.inferred = work, set[Evidence]()
        self.width = width = len(cells)
        self.kinds = {kind: (2 + at) * width for at, kind in enumerate(survey.stocks.kinds)}
        self.all_planes = sum(1 << plane * width for plane in range(2 + len(self.kinds)))
        self.points, self.ground = (1 << width) - 1, (1 << 2 * width) - 1
        self.doubtful = self._points_in(survey.doubtful)
        self.linked = self._points_in(survey.linked)
        self.at = {cell: 1 << point for point, cell in enumerate(cells)}
        self.keeps, self.rings = cache(self._keeps), cache(self._rings)
        self.sightings, self.walks = cache(self._sightings), cache(self._walks)
        self.looks, self.shown = cache(self._looks), cache(self._shown)

    def node(self, case: Case) -> Node:
        board, state = self.board, case.state
        known = self._points_in(cells_of(board, case.hidden))
        known |= self._bits(state, self.points & ~known)
        return board.position(state), known, self.survey.stocks.in_state(state), case.evidence

    def trips(self, node: Node) -> list[Trip]:
        cell, known, stock, evidence = node
        layout = known & self.ground
        distances, trips = self.walks(cell, layout)[0], []
        for kind, after in stock.after.items():
            for point in facts_of(known >> self.kinds[kind] & self.points):
                target, block = self.cells[point], 1 << self.kinds[kind] + point
                if target in distances:
                    result = (1.0, target, 0, after, evidence)
                    trips.append(Trip(distances[target] + 1, target, -1, kind, block, [result]))
                    if target == cell and stock.one_way:
                        return trips[-1:]
        home = cell if self.survey.home is None else self.survey.home
        if stock.crafts is not None and home in distances:
            trips.append(Trip(distances[home] + len(stock.crafts), home, -1, "", 0, ()))
        return trips + self.looks(cell, layout, stock, evidence)

    def plan(self, node: Node, trip: Trip) -> Plan:
        cell, known, stock, _ = node
        task, end = self.survey.task, trip.target if trip.gate < 0 else trip.gate
        quiet = self._terrain(known) & ~self._lookouts(known)
        path = task.distances.path(quiet | 1 << end | 1 << cell, cell, end)
        moves = tuple(map(task.move, path if trip.gate < 0 else [*path, trip.target]))
        if trip.kind:
            return (*moves, f"(pick {trip.kind})")
        return moves if trip.results else (*moves, *(stock.crafts or ()))

    def _points_in(self, cells: int) -> int:
        return mask_of(point for point, cell in enumerate(self.cells) if cells >> cell & 1)

    def _bits(self, state: int, points: int) -> int:
        """What a state says about some points."""
        plane = partial(self.board.plane, state)
        bits = (self._points_in(plane(OPEN)) & self.doubtful & points) << self.width
        for kind, first in self.kinds.items():
            bits |= (self._points_in(plane(kind)) & points) << first
        return bits

    def _keeps(self, stock: Stock) -> int:
        """The bits that matter to an agent with this stock."""
        keeps = self.doubtful | self.linked | self.doubtful << self.width
        for kind in stock.wanted:
            keeps |= self._points_in(self.survey.maybe[kind]) | self.points << self.kinds[kind]
        return keeps

    def _rings(self, cell: int) -> list[tuple[int, int]]:
        """Each length of a walk home by way of a point, with the bits of all points within it."""
        field, to_home = self.survey.field(cell), self.survey.to_home
        rings, within = {self.survey.way_home(cell): 0}, 0
        for length, other in sorted((field[each] + to_home[each], each) for each in self.cells):
            within |= self.at[other] * self.all_planes
            rings[max(length, self.survey.way_home(cell))] = within
        return [ring for ring in rings.items() if ring[0] < FAR]

    def _shown(self, cell: int) -> int:
        return self._points_in(self.survey.around(cell))

    def _terrain(self, known: int) -> int:
        opened = facts_of(known >> self.width & self.points)
        return self.survey.firm | sum(1 << self.cells[point] for point in opened)

    def _lookouts(self, known: int) -> int:
        lookouts = 0
        for point in facts_of(known & self.points):
            lookouts |= self.survey.around(self.cells[point])
        return lookouts

    def _walks(self, cell: int, layout: int) -> tuple[dict[int, int], list[tuple[int, int, int]]]:
        """Distances to the points and home, and (steps, target, gate) for each way to look."""
        terrain, lookouts = self._terrain(layout), self._lookouts(layout)
        gambles = 0 if self.survey.sight else lookouts & self.survey.doubtful
        places, distances, looks = self.survey.landmarks, {cell: 0}, []
        layer, free, steps = 1 << cell, terrain & ~(1 << cell), 0
        while layer:
            steps, wider = steps + 1, self.survey.spread(layer)
            for target in facts_of(wider & gambles):
                gates = facts_of(self.survey.spread(1 << target) & layer)
                looks += [(steps, target, gate) for gate in gates]
            wider &= free
            distances.update(dict.fromkeys(facts_of(wider & places), steps))
            looks += [(steps, target, -1) for target in facts_of(wider & lookouts)]
            layer, free = wider & ~lookouts, free ^ wider
        return distances, looks

    def _looks(self, cell: int, layout: int, stock: Stock, evidence: Evidence) -> list[Trip]:
        trips = []
        for steps, target, gate in self.walks(cell, layout)[1]:
            shown = self.shown(target) & layout
            results = self.sightings(shown, stock, evidence, target, gate)
            trips.append(Trip(steps, target, gate, "", shown, results))
        return trips

    def _sightings(
        self, shown: int, stock: Stock, evidence: Evidence, target: int = -1, gate: int = -1
    ) -> list[Result]:
        """What some points may turn out to hold, and where that leaves the agent."""
        seen = {(0, evidence): 1.0}
        for point in facts_of(shown):
            before, seen = seen, {}
            for (bits, clues), mass in before.items():
                for chance, more, after in self._branches(point, clues):
                    key = (bits | more & self.keeps(stock), after)
                    seen[key] = seen.get(key, 0) + mass * chance
            if len(seen) > MAX_BRANCHES:
                raise LimitError(f"one look can show over {MAX_BRANCHES:,} different things.")
        return [
            (chance, target if gate < 0 or bits & self.ground else gate, bits, stock, clues)
            for (bits, clues), chance in sorted(seen.items(), key=lambda pair: -pair[1])
        ]

    def _branches(self, point: int, evidence: Evidence) -> Iterator[tuple[float, int, Evidence]]:
        world, site = self.model.world, self.survey.sites[self.cells[point]]
        if self.linked >> point & 1 and evidence not in self.inferred:
            self.work.spend(posterior_work(world.prior))
            self.inferred.add(evidence)
        for branch in world.branches(site, evidence):
            clues = self.model.gist(world.prior.learn(evidence, site, branch.values[0]))
            yield branch.chance, self._bits(branch.facts, 1 << point), clues
