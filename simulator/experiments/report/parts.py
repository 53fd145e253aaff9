"""What a report is made of, and how its numbers are written."""

from collections.abc import Callable, Iterable, Sequence
from math import isnan
from typing import NamedTuple

from matplotlib.figure import Figure

from simulator.experiments.report.summary import Figures, Mean, Series

NOTHING = "–"
SUCCESS, STEPS, REPLANS = "Success", "Steps", "Replans"


class Cell(NamedTuple):
    text: str
    detail: str = ""
    bar: float | None = None


class Table(NamedTuple):
    corner: str
    groups: Sequence[tuple[str, Sequence[str]]]  # a heading, over its columns
    rows: Sequence[tuple[Cell, Sequence[Cell]]]
    caption: str = ""
    folded: str = ""  # the line that opens it, if it starts closed


class Plot(NamedTuple):
    draw: Callable[[], Figure]
    caption: str


class Section(NamedTuple):
    name: str  # of its anchor and its figure's file
    label: str
    title: str
    answer: str = ""
    findings: Sequence[tuple[str, str]] = ()  # a lead, and its sentences
    plot: Plot | None = None
    tables: Sequence[Table] = ()
    remarks: Sequence[tuple[str, str]] = ()


def percent(figures: Figures) -> str:
    mean = Mean.of(figures)
    return f"{mean.value:.1%}" if mean.known else "no figure"


def amount(figures: Figures) -> str:
    mean = Mean.of(figures)
    return f"{mean.value:.1f}" if mean.known else NOTHING


def points(difference: Figures) -> str:
    """A paired difference, in percentage points."""
    mean = Mean.of(difference)
    if not mean.known:
        return "an unknown difference"
    value, low, high = (
        f"{100 * each:+.1f}".replace("-", "−") if abs(each) >= 0.0005 else "0.0" for each in mean
    )
    return f"{value} points ({low} to {high})" if mean.varies and low != high else f"{value} points"


def success_cell(figures: Figures) -> Cell:
    mean = Mean.of(figures)
    if not mean.known:
        return Cell("", "no figure")
    details = [f"± {100 * (mean.high - mean.value):.1f}"] if mean.varies else []
    if missing := sum(map(isnan, figures.flat)):
        details.append(f"({missing:,} of {figures.size:,} rows missing)")
    return Cell(f"{mean.value:.1%}", " ".join(details), mean.value)


def series_cells(series: Series) -> list[Cell]:
    return [success_cell(series.success), Cell(amount(series.steps)), Cell(amount(series.replans))]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last
