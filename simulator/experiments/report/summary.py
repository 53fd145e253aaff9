"""Rows gathered into tables of worlds by seeds, and means over those."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from math import isnan, nan, pi, sqrt, tan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.experiments.rows import Group, Row, Setting

Figures = NDArray[np.float64]  # world by seed; NaN where a row has no figure
FIELDS = ("success", "known_success", "steps", "replans")
ROUNDING = 1e-9
TITLES = {
    Group.MINECRAFT: "PDDLGym problems",
    Group.GRID: "Grid worlds",
    Group.PDDL: "PDDL problems",
    Group.CERTAIN: "No uncertain block needed",
}


class Mean(NamedTuple):
    """Worlds weigh alike. The 95% interval is Student's, over seeds; NaN with one seed."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, figures: Figures) -> "Mean":
        """A missing figure counts as its world's mean, so a lost row does not tilt the worlds."""
        present = ~np.isnan(figures)
        figures = figures[present.any(axis=1)][:, present.any(axis=0)]
        if not figures.size:
            return cls(nan, nan, nan)
        filled = np.where(np.isnan(figures), by_world(figures)[:, None], figures)
        seeds = filled.mean(axis=0)
        value, count = float(seeds.mean()), len(seeds)
        spread = student(count - 1) * float(seeds.std(ddof=1)) / sqrt(count) if count > 1 else nan
        return cls(value, value - spread, value + spread)

    @property
    def known(self) -> bool:
        return not isnan(self.value)

    @property
    def varies(self) -> bool:
        return self.high - self.low > ROUNDING

    @property
    def sign(self) -> int:
        """1 or -1 if the interval lies to one side of zero, and otherwise 0."""
        return (self.low > ROUNDING) - (self.high < -ROUNDING)


def by_world(figures: Figures) -> NDArray[np.float64]:
    counts = (~np.isnan(figures)).sum(axis=1)
    return np.asarray(np.nansum(figures, axis=1) / np.where(counts, counts, nan))


@cache
def student(freedom: int) -> float:
    """The 97.5% quantile of Student's t. Its angle arctan(t / √ν) has density cos^(ν - 1)."""
    edges = np.linspace(0, min(pi / 2, 10 / sqrt(freedom)), 20_001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return sqrt(freedom) * tan(float(np.interp(0.95, mass / mass[-1], edges[1:])))


class Series(NamedTuple):
    """One setting with one planner, over a panel's worlds and seeds."""

    planner: str
    setting: Setting
    success: Figures
    known_success: Figures
    steps: Figures
    replans: Figures

    @property
    def missing(self) -> int:
        return int(np.isnan(self.success).sum())


class NotRunError(LookupError):
    """The study has no one series that fits."""


@dataclass(frozen=True)
class Panel:
    """The results on one group of worlds."""

    group: Group
    title: str
    worlds: Sequence[Row]  # one row of each, for its names
    series: Sequence[Series] = field(repr=False)

    @property
    def heading(self) -> str:
        return f"{self.title} ({len(self.worlds):,})"

    def all(self, grid: str, **wanted: Any) -> list[Series]:
        return [
            each
            for each in self.series
            if each.setting.grid == grid
            and all(getattr(each.setting, key) == value for key, value in wanted.items())
        ]

    def one(self, grid: str, **wanted: Any) -> Series:
        if len(found := self.all(grid, **wanted)) != 1:
            raise NotRunError
        return found[0]

    def values(self, grid: str, parameter: str) -> list[Any]:
        """The values that a grid gives to a parameter, in order."""
        found = {getattr(each.setting, parameter) for each in self.all(grid)} - {None}
        if len(found) < 2:
            raise NotRunError
        return sorted(found)

    def with_planner(self, planner: str) -> "Panel":
        own = [each for each in self.series if each.planner in (planner, "")]
        return replace(self, title=f"{self.title} with {planner}", series=own)


def panels_of(rows: Iterable[Row], seeds: Sequence[int]) -> list[Panel]:
    groups: dict[Group, list[Row]] = {group: [] for group in Group}
    for row in rows:
        groups[row.group].append(row)
    return [_panel(group, own, seeds) for group, own in groups.items() if own]


def _panel(group: Group, rows: Sequence[Row], seeds: Sequence[int]) -> Panel:
    """Rows come world by world, and seed by seed within each."""
    worlds = list({row.world: row for row in rows}.values())
    gathered: dict[tuple[str, Setting], list[list[float | None]]] = {}
    for row in rows:
        figures = [getattr(row.measure, name) for name in FIELDS]
        gathered.setdefault((row.planner, row.setting), []).append(figures)
    series = [
        Series(*key, *np.array(figures, float).T.reshape(len(FIELDS), len(worlds), len(seeds)))
        for key, figures in gathered.items()
    ]
    return Panel(group, TITLES[group], worlds, series)
