"""How a route fares in thousands of samples at once, one bit a sample.

The agent keeps to the route, steps aside for each wanted block that it sees, goes round what turns
out to be closed, and makes for home once it has enough.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from simulator.planning.task import facts_of
from simulator.uncertainty.samples import Row, Samples
from simulator.uncertainty.world import Case, World
from simulator.world.board import OPEN
from simulator.world.distances import FAR
from simulator.world.foresight.routes import Route
from simulator.world.foresight.stock import Stock
from simulator.world.foresight.survey import Survey

SAMPLES = 8192
STEP_COST = 1e-4  # in chance of success

Runs = dict[tuple[Stock, int], Row]  # by stock, and by the steps spent off the route


class Outcome(NamedTuple):
    value: float
    success: float
    failures: Runs


class Rehearsal:
    def __init__(self, survey: Survey, seed: int) -> None:
        self.survey, self.left = survey, FAR - 1 if survey.left is None else survey.left
        world, planes = survey.atlas.world, survey.board.planes.values()
        linked = survey.case.hidden & sum(survey.linked << first for first in planes)
        self.samples = _samples(world, seed, Case(0, linked, survey.case.evidence))
        self.holding, self.way_open = cache(self._holding), cache(self._way_open)

    def run(self, route: Route) -> Outcome:
        survey, won, late = self.survey, 0, 0
        runs: Runs = {(survey.stock, 0): self.samples.everyone}
        for step, aside, cell in sorted(self._stops(route)):
            before, runs = runs, {}
            for (stock, extra), row in before.items():
                if aside < 0:
                    closed, detour = row & ~self.holding(cell, OPEN), self._detour(route, step)
                    _file(runs, stock, extra + detour, closed if detour < FAR else 0)
                    _file(runs, stock, extra, row ^ closed)
                    continue
                for kind, after in stock.after.items():
                    spare = self.left - (step + extra + aside + 1 + after.overhead)
                    if survey.to_home[cell] <= spare and (found := row & self.holding(cell, kind)):
                        row ^= found
                        if after.crafts is None:
                            _file(runs, after, extra + 2 * aside + 1, found)
                        else:
                            count = (found & self._gets_home(cell, spare)).bit_count()
                            won += count
                            late += count * (step + extra + aside + survey.to_home[cell])
                _file(runs, stock, extra, row)
        return Outcome((won - min(STEP_COST * late, won / 2)) / SAMPLES, won / SAMPLES, runs)

    def _stops(self, route: Route) -> Iterator[tuple[int, int, int]]:
        """(step, steps aside, cell) for each site or block; -1 aside for doubtful ground."""
        survey, nearest = self.survey, dict[int, tuple[int, int]]()
        blocks, prospects = sum(survey.blocks.values()), 0
        for cells in survey.prospects.values():
            prospects |= cells
        for step, cell in enumerate(route):
            if survey.doubtful >> cell & 1 and route.index(cell) == step:
                yield step, -1, cell
            for site in facts_of(survey.around(cell) & prospects | blocks & 1 << cell):
                stop = (survey.field(site)[cell] if site != cell else 0, step)
                nearest[site] = min(nearest.get(site, stop), stop)
        yield from ((step, aside, site) for site, (aside, step) in nearest.items())

    def _holding(self, cell: int, plane: str) -> Row:
        survey = self.survey
        fact = survey.board.planes[plane] + cell
        if not survey.case.hidden >> fact & 1:
            return self.samples.everyone * (survey.case.state >> fact & 1)
        site = survey.sites[cell]
        values = zip(
            self.samples.rows(site), survey.atlas.world.prior.sites[site].values, strict=True
        )
        return sum(row for row, facts in values if fact in facts)

    def _detour(self, route: Route, step: int) -> int:
        """The extra steps to rejoin a route whose next cell is closed."""
        survey, last = self.survey, min(step + 3, len(route) - 1)
        terrain = (survey.firm | survey.doubtful) ^ 1 << route[step]
        way = survey.task.distances.field(terrain, route[step - 1])[route[last]]
        return FAR if way == FAR else max(way - (last - step + 1), 0)

    def _gets_home(self, cell: int, spare: int) -> Row:
        survey = self.survey
        if survey.home is None or not survey.doubtful:
            return self.samples.everyone
        sure = survey.task.distances.field(survey.firm | 1 << cell, survey.home)[cell] <= spare
        return self.samples.everyone if sure else self.way_open(cell)

    def _way_open(self, cell: int) -> Row:
        """The samples in which the shortest way home is open."""
        survey, row = self.survey, self.samples.everyone
        assert survey.home is not None
        for other in survey.task.distances.path(survey.firm | survey.doubtful, survey.home, cell):
            row &= self.holding(other, OPEN) if survey.doubtful >> other & 1 else row
        return row


@lru_cache(maxsize=32)
def _samples(world: World, seed: int, known: Case) -> Samples:
    return Samples(world, SAMPLES, seed, stream="rehearsal", given=known)


def _file(runs: Runs, stock: Stock, extra: int, row: Row) -> None:
    if row:
        runs[stock, extra] = runs.get((stock, extra), 0) | row
