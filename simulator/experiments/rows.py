"""A study's results: one row for each world, planner, seed and setting."""

import csv
import io
from collections.abc import Iterable, Sequence
from enum import StrEnum

from msgspec import Struct, structs

FORMULA_SIGNS = ("=", "+", "-", "@")


class Setting(Struct, frozen=True, omit_defaults=True):
    """One point of a grid. None means the default, or that it does not apply to the agent."""

    grid: str
    agent: str
    on_fail: str | None = None
    samples: int | None = None
    efficiency_weight: float | None = None
    iterations: int | None = None
    presence: float | None = None
    run_presence: float | None = None  # where the truth differs from what was planned for
    keep_types: bool | None = None
    max_steps: int | None = None
    sight: int | None = None


class Verdict(StrEnum):
    OK = "ok"
    TIMEOUT = "timeout"
    CRASHED = "crashed"
    REFUSED = "refused"  # the method does not take this world, or one of its size


class Measure(Struct, frozen=True, omit_defaults=True):
    """What a setting gave. Unless the status is ok, it has only a note."""

    status: Verdict
    success: float | None = None  # on unseen samples
    low: float | None = None
    high: float | None = None
    exact: bool | None = None
    known_success: float | None = None  # on the samples that the plan was chosen on
    plan_length: int | None = None
    steps: float | None = None  # this and replans are means over the runs that succeed
    replans: float | None = None
    solved: int | None = None  # the planner's verdicts on the samples
    unsolvable: int | None = None
    undecided: int | None = None
    note: str = ""


class Group(StrEnum):
    """Worlds that the report averages together."""

    MINECRAFT = "minecraft"
    GRID = "grid"
    PDDL = "pddl"
    CERTAIN = "certain"  # nothing uncertain bears on the goal


class Row(Struct, frozen=True):
    world: str  # as the study names it
    name: str
    group: Group
    planner: str
    seed: int
    setting: Setting
    measure: Measure
    seconds: float


def results_csv(rows: Iterable[Row]) -> str:
    head = ("world", "name", "group", "planner", "seed", *Setting.__struct_fields__)
    lines = (
        (*structs.astuple(row)[:5], *structs.astuple(row.setting), *structs.astuple(row.measure))
        for row in rows
    )
    return _csv((*head, *Measure.__struct_fields__), lines)


def timings_csv(rows: Iterable[Row]) -> str:
    """Line for line with the results."""
    lines = (
        (row.world, row.planner, row.seed, *structs.astuple(row.setting), row.seconds)
        for row in rows
    )
    return _csv(("world", "planner", "seed", *Setting.__struct_fields__, "seconds"), lines)


def _csv(head: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(head)
    writer.writerows(map(_cell, line) for line in lines)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".")
    if isinstance(value, str):
        text = value if value.isprintable() else " ".join(value.replace("\0", " ").split())
        return f"'{text}" if text.lstrip().startswith(FORMULA_SIGNS) else text
    return value
