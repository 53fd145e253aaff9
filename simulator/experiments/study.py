"""A study as its file states it, and the settings that its grids span."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from msgspec import Struct

from simulator.errors import LimitError
from simulator.experiments.rows import Setting
from simulator.robust.ranking import Strategy

MAX_ROWS = 2_000_000
ROW_TIMEOUT = 1800.0
HEDGED, CEILING = "hedged", "ceiling"

# The agents that select among the plans of samples.
SELECTORS = {"thesis": Strategy.ROBUST, **{each.value: each for each in Strategy}}
OF_THE_WORLD: Mapping[str, Any] = dict.fromkeys(("presence", "keep_types", "max_steps", "sight"))


class Source(Struct, frozen=True, omit_defaults=True):
    """A world, or a pattern with `*` for several."""

    file: str
    domain: str | None = None


class PlannerChoice(Struct, frozen=True, omit_defaults=True):
    name: str = "builtin"
    model: str | None = None
    command: str | None = None  # never from a file

    @property
    def label(self) -> str:
        if self.command is not None:
            return "command"
        return f"{self.name} ({Path(self.model).stem})" if self.model else self.name


@dataclass(frozen=True)
class Grid:
    name: str
    agents: Sequence[str]
    values: Mapping[str, Sequence[Any]]  # by parameter

    def settings(self) -> list[Setting]:
        """Each agent under every combination of the parameters that apply to it."""
        settings = []
        for agent in self.agents:
            axes = {key: self.values.get(key, [usual]) for key, usual in parameters(agent).items()}
            check_size(prod(map(len, axes.values())))
            for point in product(*axes.values()):
                settings.append(Setting(self.name, agent, **dict(zip(axes, point, strict=True))))
        return settings


@dataclass(frozen=True)
class Study:
    name: str
    about: str
    folder: Path  # where relative paths start
    worlds: Sequence[Source]
    planners: Sequence[PlannerChoice]
    seeds: Sequence[int]
    grids: Sequence[Grid]
    report: str = "plain"
    timeout: float | None = None  # seconds for each search
    row_timeout: float = ROW_TIMEOUT


def parameters(agent: str) -> Mapping[str, Any]:
    """The parameters that apply to an agent, with their defaults."""
    if agent == CEILING:
        return {key: usual for key, usual in OF_THE_WORLD.items() if key != "sight"}
    own: dict[str, Any] = {}
    if agent == HEDGED:
        own = {"on_fail": "skip", "iterations": None}
    elif agent in SELECTORS:
        own = {"on_fail": "stop", "samples": 20}
        own |= {"efficiency_weight": None} if SELECTORS[agent] is Strategy.ROBUST else {}
    return {**own, **OF_THE_WORLD, "run_presence": None}


def check_size(rows: int) -> None:
    if rows > MAX_ROWS:
        raise LimitError(f"a study may have {MAX_ROWS:,} rows, and this has {rows:,} or more.")
