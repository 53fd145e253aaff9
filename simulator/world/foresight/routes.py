"""Walks that pass as many promising sites as the steps allow, found by beam search.

The beam keeps the best walk into each cell from each side, so a far grove is not lost for being
far. Walks are ranked by what they have earned, and by what they have left within reach.
"""

import heapq
from bisect import bisect
from collections.abc import Mapping
from functools import cache
from itertools import accumulate

from simulator.planning.task import facts_of, mask_of
from simulator.world.distances import FAR
from simulator.world.foresight.stock import Stock
from simulator.world.foresight.survey import Survey

Route = tuple[int, ...]  # cells, from where the agent stands
Weights = Mapping[str, Mapping[int, float]]  # for each kind, the worth of each cell
Trail = tuple[int, "Trail"] | None  # cells, last first
Walk = tuple[float, float, int, Trail]  # its rank, its reward, the sites not yet counted, its trail
Layer = dict[tuple[int, Stock, int], Walk]  # by cell, stock and the cell before

DETOUR = 0.03  # the share of a site's worth that is lost for each step aside
PROMISE = 0.3  # the share of a site's worth that counts while it is merely within reach
WIDE = 150  # walks; a narrower beam keeps just one into each cell, so as to cover as much ground
MAX_HORIZON, ROUTES_A_STOCK, MAX_STOCKS = 120, 6, 4


class Sites:
    """The cells that have a weight, with the distances that every beam over them needs."""

    def __init__(self, survey: Survey, weights: Weights) -> None:
        cells = sorted({cell for each in weights.values() for cell in each})
        self.survey, self.fields = survey, {site: survey.field(site) for site in cells}
        self.detours = cache(self._detours)

    def _detours(self, cell: int) -> tuple[list[int], list[int]]:
        """The lengths of the walks home by way of each site, and the sites within each length."""
        to_home = self.survey.to_home
        ways = sorted([(field[cell] + to_home[site], site) for site, field in self.fields.items()])
        return [way[0] for way in ways], [0, *accumulate([1 << way[1] for way in ways])]


class Beam:
    """A site counts once a walk is within `radius` of it, and a block once it is underfoot."""

    def __init__(self, sites: Sites, weights: Weights, terrain: int, radius: int) -> None:
        survey, self.fields, self.detours = sites.survey, sites.fields, sites.detours
        self.survey, self.weights, self.terrain, self.radius = survey, weights, terrain, radius
        self.slack = FAR - 1 if survey.left is None else survey.left - survey.stock.overhead
        self.everything, self.blocks = mask_of(self.fields), sum(survey.blocks.values())
        self.others = sum(survey.stock.wanted.values()) - 1  # picks that come before the last
        worth = sum(each.get(site, 0) for each in weights.values() for site in self.fields)
        self.promise = PROMISE * worth / max(len(self.fields), 1) * (self.slack <= MAX_HORIZON)
        self.exits, self.gain = cache(self._exits), cache(self._gain)
        self.counting = cache(self._counting)
        self.finest: dict[Stock, dict[int, Walk]] = {}  # by length, the way home included

    def routes(self, work: int) -> list[Route]:
        """`work` is the walks to extend."""
        here, horizon = self.survey.here, min(self.slack, MAX_HORIZON)
        underfoot, width = self.blocks & self.everything & 1 << here, work // max(horizon, 1)
        reward, stock = self.gain(here, underfoot, self.survey.stock, self.slack)
        layer: Layer = {
            (here, stock, here): (0.0, reward, self.everything ^ underfoot, (here, None))
        }
        fading = 0.998 if self.slack <= MAX_HORIZON else 0.95
        for step in range(1, horizon + 1):
            if len(layer := self._extend(layer, step, fading**step, width >= WIDE)) > width:
                layer = dict(heapq.nlargest(width, layer.items(), key=lambda pair: pair[1][0]))
        fronts = sorted(map(_front, self.finest.values()), key=lambda front: -front[-1][1])
        return [_route(walk) for front in fronts[:MAX_STOCKS] for walk in front[-ROUTES_A_STOCK:]]

    def _extend(self, layer: Layer, step: int, worth: float, sides: bool) -> Layer:
        following: Layer = {}
        spare, to_home, promise = self.slack - step, self.survey.to_home, self.promise * worth
        ahead: dict[int, tuple[int, int]] = {}
        for (cell, held, _), (_, earned, uncounted, trail) in layer.items():
            for other, in_reach in self.exits(cell):
                if to_home[other] > spare:
                    continue
                stock, total, rest = held, earned, uncounted
                if fresh := in_reach & uncounted:
                    reward, stock = self.gain(other, fresh, held, spare)
                    total, rest = total + worth * reward, rest ^ fresh
                near, far = ahead.get(other) or ahead.setdefault(other, self._ahead(other, spare))
                rank = total + promise * ((rest & near).bit_count() + (rest & far).bit_count())
                key = (other, stock, cell if sides else other)
                if (rival := following.get(key)) is None or rank > rival[0]:
                    following[key] = (rank, total, rest, (other, trail))
                if total > earned:
                    by_length, length = self.finest.setdefault(stock, {}), step + to_home[other]
                    if length not in by_length or total > by_length[length][1]:
                        by_length[length] = (rank, total, rest, (other, trail))
        return following

    def _ahead(self, cell: int, spare: int) -> tuple[int, int]:
        """The sites that half the spare steps can reach, and those that all can."""
        if not self.promise:
            return 0, 0
        lengths, within = self.detours(cell)
        half = (spare + self.survey.to_home[cell]) // 2
        return within[bisect(lengths, half)], within[bisect(lengths, spare)]

    def _exits(self, cell: int) -> list[tuple[int, int]]:
        """Each neighbour, with the sites that count there."""
        beside = self.survey.board.neighbours(cell)
        return [(other, self.counting(other)) for other in beside if self.terrain >> other & 1]

    def _counting(self, cell: int) -> int:
        """A site seen through a wall counts only if it could be the last one needed."""
        seen = self.everything & (self.survey.around(cell, self.radius) & ~self.blocks | 1 << cell)
        return mask_of(
            s for s in facts_of(seen) if not self.others or self.fields[s][cell] <= self.radius
        )

    def _gain(self, cell: int, fresh: int, stock: Stock, spare: int) -> tuple[float, Stock]:
        """A site is worth less where few steps would be left for detours."""
        reward, survey = 0.0, self.survey
        for site in facts_of(fresh):
            aside = self.fields[site][cell]
            if (margin := spare - aside - survey.to_home[site]) >= 0:
                share = min((1 + margin) / (1 + self.others * max(self.radius, 1)), 1)
                share *= 1 - DETOUR * aside * bool(self.others)
                reward += share * sum(self.weights[kind].get(site, 0) for kind in stock.wanted)
        picked = (after for kind, after in stock.after.items() if fresh & survey.blocks[kind])
        return reward, next(picked, stock)


def _front(by_length: Mapping[int, Walk]) -> list[Walk]:
    """The walks that earn more than any shorter one. The shorter leave steps for detours."""
    front: list[Walk] = []
    for length in sorted(by_length):
        if not front or by_length[length][1] > front[-1][1]:
            front.append(by_length[length])
    return front


def _route(walk: Walk) -> Route:
    cells, trail = [], walk[3]
    while trail:
        cell, trail = trail
        cells.append(cell)
    return tuple(reversed(cells))
