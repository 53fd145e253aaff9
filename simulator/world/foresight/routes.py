"""Walks that pass as many promising sites as the steps allow, found by beam search.

The beam keeps the best walk to each cell, so a far grove is not lost for being far.
"""

import heapq
from collections.abc import Mapping
from functools import cache

from simulator.planning.task import facts_of
from simulator.world.distances import FAR
from simulator.world.foresight.stock import Stock
from simulator.world.foresight.survey import Survey

Route = tuple[int, ...]  # cells, from where the agent stands
Weights = Mapping[str, Mapping[int, float]]  # for each kind, the worth of each cell
Trail = tuple[int, "Trail"] | None  # cells, last first
Walk = tuple[float, int, Trail]  # its reward, the cells not yet counted, and its trail

WORK = 12_000  # walks extended
MAX_HORIZON, ROUTES_A_STOCK, MAX_STOCKS = 120, 6, 4


def good_routes(survey: Survey, weights: Weights, terrain: int, radius: int) -> list[Route]:
    """A site counts once the walk is within `radius` of it, and a block once it is underfoot."""
    slack = FAR - 1 if survey.left is None else survey.left - survey.stock.overhead
    horizon, fading = min(slack, MAX_HORIZON), 0.998 if slack <= MAX_HORIZON else 0.95
    to_home, width = survey.to_home, WORK // max(horizon, 1)
    sites = sum(1 << cell for cell in {c for each in weights.values() for c in each})
    blocks = sum(survey.blocks.values())

    @cache
    def exits(cell: int) -> list[tuple[int, int]]:
        """Each neighbour, with the cells that count there."""
        return [
            (other, sites & (survey.around(other, radius) & ~blocks | 1 << other))
            for other in survey.board.neighbours(cell)
            if terrain >> other & 1
        ]

    @cache
    def gain(cells: int, stock: Stock) -> tuple[float, Stock]:
        reward = sum(weights[kind].get(c, 0) for c in facts_of(cells) for kind in stock.wanted)
        picked = (after for kind, after in stock.after.items() if cells & survey.blocks[kind])
        return reward, next(picked, stock)

    reward, stock = gain(blocks & 1 << survey.here, survey.stock)
    start: Walk = (reward, sites & ~(1 << survey.here), (survey.here, None))
    layer, finest = {(survey.here, stock): start}, dict[Stock, dict[int, Walk]]()
    for step in range(1, horizon + 1):
        following: dict[tuple[int, Stock], Walk] = {}
        spare, worth = slack - step, fading**step
        for (cell, held), (earned, uncounted, trail) in layer.items():
            for other, counting in exits(cell):
                if to_home[other] > spare:
                    continue
                stock, total = held, earned
                if fresh := counting & uncounted:
                    reward, stock = gain(fresh, held)
                    total += worth * reward
                rival = following.get((other, stock))
                if rival is None or total > rival[0]:
                    walk = following[other, stock] = (total, uncounted ^ fresh, (other, trail))
                    if total > earned:
                        by_length, length = finest.setdefault(stock, {}), step + to_home[other]
                        if length not in by_length or total > by_length[length][0]:
                            by_length[length] = walk
        if len(layer := following) > width:
            layer = dict(heapq.nlargest(width, layer.items(), key=lambda pair: pair[1][0]))
    fronts = sorted(map(_front, finest.values()), key=lambda front: -front[-1][0])[:MAX_STOCKS]
    return [_route(walk[2]) for front in fronts for walk in front[-ROUTES_A_STOCK:]]


def _front(by_length: Mapping[int, Walk]) -> list[Walk]:
    """The walks that earn more than any shorter one. The shorter leave steps for detours."""
    front: list[Walk] = []
    for _, walk in sorted(by_length.items(), key=lambda pair: pair[0]):
        if not front or walk[0] > front[-1][0]:
            front.append(walk)
    return front


def _route(trail: Trail) -> Route:
    cells = []
    while trail:
        cell, trail = trail
        cells.append(cell)
    return tuple(reversed(cells))
