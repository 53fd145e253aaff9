"""What a state looks like, for anything that draws it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from simulator.execution.simulation import Change
from simulator.planning.task import State
from simulator.uncertainty.world import Case, World
from simulator.world.spec import Cell


class GoalPart(NamedTuple):
    label: str  # "plank", "be home"
    have: int
    need: int


class Scene(NamedTuple):
    rows: int
    columns: int
    terrain: Mapping[Cell, str]  # "wall" or "water"
    blocks: Mapping[Cell, tuple[str, ...]]  # kinds; only PDDLGym puts several in a cell
    agent: Cell
    home: Cell | None
    inventory: Mapping[str, int]  # by kind
    equipped: str | None
    goals: Sequence[GoalPart]


def cell_name(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def location(cell: Cell) -> str:
    return f"loc-{cell[0]}-{cell[1]}"


def cell_of(name: str) -> Cell:
    """The cell in a name such as "loc-2-3" or "2,3"."""
    row, column = name.partition(":")[0].removeprefix("loc-").replace(",", "-").split("-")
    return int(row), int(column)


@dataclass(frozen=True, eq=False, kw_only=True)
class MapWorld(World, ABC):
    """A world that has a map."""

    sight: int | None  # None sees everything

    @property
    def sighted(self) -> bool:
        return True

    @cached_property
    def site_cells(self) -> Sequence[Cell]:
        return [cell_of(site.name) for site in self.prior.sites]

    def hidden_odds(self, case: Case) -> dict[Cell, dict[str, float]]:
        """The odds of each kind at each cell that has not been seen."""
        return {
            self.site_cells[site]: dict(
                zip(self.prior.family(site).kinds, self.odds(site, case.evidence), strict=True)
            )
            for site in self.prior.sites_in(case.hidden)
        }

    @abstractmethod
    def agent_cell(self, state: State) -> Cell: ...

    @abstractmethod
    def scene(self, state: State, hidden: int = 0) -> Scene:
        """`hidden` is that of a belief's case. Sites that were not seen are drawn bare."""

    @abstractmethod
    def change(self, step: int, cell: Cell, kind: str) -> Change:
        """Sabotage that leaves a cell holding this kind, "bare", "wall" or "water"."""

    @abstractmethod
    def lack(self, state: State) -> str:
        """Why an unsolvable state is so, in the user's words."""
