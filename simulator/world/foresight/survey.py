"""A grid belief, as sets of cells. A set has one bit a cell."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

from simulator.planning.task import facts_of, mask_of
from simulator.uncertainty.world import Case
from simulator.world.board import OPEN, Board
from simulator.world.distances import FAR
from simulator.world.foresight.stock import Stocks
from simulator.world.grid import GridWorld


def cells_of(board: Board, facts: int) -> int:
    """The cells that these facts are about."""
    cells = 0
    for plane in board.planes:
        cells |= board.plane(facts, plane)
    return cells


class Atlas:
    """What all beliefs about a world share."""

    def __init__(self, world: GridWorld) -> None:
        board, prior = world.task.board, world.prior
        self.world, self.stocks = world, Stocks(world.task)
        self.sites = {board.number(cell): site for site, cell in enumerate(world.site_cells)}
        self.linked = mask_of(c for c, site in self.sites.items() if prior.family(site).linked)
        self.western = mask_of(range(0, board.area, board.columns))  # the first column
        possible = mask_of(
            fact
            for index, site in enumerate(prior.sites)
            for facts, chance in zip(site.values, prior.family(index).chances, strict=True)
            for fact in (facts if chance else ())
        )
        self.maybe = {kind: board.plane(possible, kind) for kind in self.stocks.kinds}
        self.around = lru_cache(2**13)(self._around)

    def _around(self, cell: int, distance: int) -> int:
        board = self.world.task.board
        return board.plane(board.around(cell, distance), OPEN)


class Survey:
    def __init__(self, atlas: Atlas, case: Case, left: int | None) -> None:
        self.task, self.board = atlas.world.task, atlas.world.task.board
        self.case, self.left, self.atlas = case, left, atlas
        self.stocks, self.sites, self.maybe = atlas.stocks, atlas.sites, atlas.maybe
        board, sight = self.board, atlas.world.sight
        self.sight = board.rows + board.columns if sight is None else sight
        self.here, self.home = board.position(case.state), self.task.aim.place
        self.stock = self.stocks.in_state(case.state)
        self.hidden = cells_of(board, case.hidden)
        self.linked = self.hidden & atlas.linked
        self.firm = board.plane(case.state, OPEN)  # surely open
        self.doubtful = board.plane(case.hidden, OPEN)
        self.blocks = {kind: board.plane(case.state, kind) for kind in self.stock.wanted}

    def field(self, cell: int) -> Sequence[int]:
        """Distances, if every doubtful cell is open."""
        return self.task.distances.field(self.firm | self.doubtful, cell)

    @cached_property
    def to_home(self) -> Sequence[int]:
        return [0] * self.board.area if self.home is None else self.field(self.home)

    def way_home(self, cell: int) -> int:
        """Right even for an agent that has been walled in where it stands."""
        return 0 if self.home is None else self.field(cell)[self.home]

    def around(self, cell: int, distance: int | None = None) -> int:
        return self.atlas.around(cell, self.sight if distance is None else distance)

    def spread(self, cells: int) -> int:
        """The neighbours of some cells."""
        columns, inland = self.board.columns, ~self.atlas.western
        sideways = cells << 1 & inland | (cells & inland) >> 1
        return (sideways | cells << columns | cells >> columns) & self.board.everywhere

    @cached_property
    def prospects(self) -> Mapping[str, int]:
        """For each wanted kind, the unseen sites that may hold it and are near enough."""
        return {kind: self.near(self.maybe[kind] & self.hidden) for kind in self.stock.wanted}

    @cached_property
    def in_play(self) -> int:
        """The cells whose content can still matter."""
        cells = self.linked | self.near(self.doubtful)
        for kind, blocks in self.blocks.items():
            cells |= self.near(blocks) | self.prospects[kind]
        return cells

    @cached_property
    def landmarks(self) -> int:
        cells = self.hidden | (0 if self.home is None else 1 << self.home)
        for blocks in self.blocks.values():
            cells |= blocks
        return cells

    def near(self, cells: int) -> int:
        """Those of the cells that a run which ends in time can pass."""
        field, to_home = self.field(self.here), self.to_home
        slack = FAR - 1 if self.left is None else min(self.left - self.stock.overhead, FAR - 1)
        return mask_of(
            c for c in facts_of(cells) if c == self.here or field[c] + to_home[c] <= slack
        )
