"""The plots. Each has one column for each panel, and tells series apart by shape as well as hue."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from simulator.experiments.report.summary import Figures, Mean, Panel, by_world

INK, MUTED, FAINT = "#20242c", "#5c6470", "#e6e3db"
TEAL, EMBER, VIOLET = "#0a7c86", "#d4562b", "#7047c8"
GOLD, BLUE, SLATE = "#b9820a", "#2f6fd0", "#9aa1ab"
WIDTH, MAX_LABEL, MAX_NAMED_WORLDS = 10.0, 44, 30
RC: dict[Any, Any] = {
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 10,
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "hedgecraft",
    "text.parse_math": False,
    "text.color": INK,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 10.5,
    "axes.edgecolor": SLATE,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": FAINT,
    "xtick.color": SLATE,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "ytick.left": False,
    "legend.frameon": False,
}


class Style(NamedTuple):
    color: str
    marker: str
    line: str = "-"


STYLES = [
    Style(color, marker, line)
    for line in ("-", ":")
    for color, marker in zip((TEAL, EMBER, VIOLET, GOLD, BLUE, SLATE), "osD^vP", strict=True)
]
LIMIT = Style(INK, "", "--")  # for the ceiling


class Line(NamedTuple):
    label: str
    style: Style
    figures: Sequence[Figures]  # at each x


class Bar(NamedTuple):
    label: str
    color: str
    figures: Figures
    printed: float | None = None  # a published figure to mark


def svg_of(draw: Callable[[], Figure]) -> bytes:
    drawn = io.BytesIO()
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(RC)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer has its own fonts
        draw().savefig(drawn, format="svg", metadata={"Date": None, "Creator": None})
    return drawn.getvalue()


def lines(
    panels: Sequence[Panel],
    x_label: str,
    xs: Sequence[float],
    success: Callable[[Panel], Sequence[Line]],
    steps: Callable[[Panel], Sequence[Line]] | None = None,
) -> Figure:
    """Success along a parameter, and perhaps steps beneath it. Bands are 95% intervals."""
    figure, grid = _columns(panels, 4.9 if steps else 3.6, [2, 1] if steps else [1])
    for panel, column in zip(panels, grid.T, strict=True):
        for axes, chosen in zip(column, (success, steps), strict=False):
            for label, (color, marker, dashes), figures in chosen(panel) if chosen else ():
                values, lows, highs = zip(*map(Mean.of, figures), strict=True)
                axes.fill_between(xs, lows, highs, color=color, alpha=0.16, linewidth=0)
                style: dict[str, Any] = {"marker": marker, "markersize": 4.5, "linestyle": dashes}
                width = 1.8 if marker else 1.1
                axes.plot(xs, values, color=color, label=_safe(label), linewidth=width, **style)
            axes.grid(axis="y")
        _percent(column[0])
        if min(xs) > 0 and max(xs) / min(xs) >= 20:
            column[-1].set_xscale("log")
            column[-1].minorticks_off()
        if len(xs) <= 12:
            column[-1].set_xticks(xs, [f"{x:g}" for x in xs])
        column[-1].set_xlabel(x_label)
    grid[0, 0].set_ylabel("Success")
    if steps:
        grid[1, 0].set_ylabel("Steps")
        grid[1, 0].set_ylim(0, 1.15 * grid[1, 0].get_ylim()[1])
    return _with_legend(figure)


def bars(
    panels: Sequence[Panel],
    chosen: Callable[[Panel], Sequence[Bar]],
    ceiling: Callable[[Panel], Figures] | None = None,
) -> Figure:
    figure, grid = _columns(panels, 1.3 + 0.36 * len(chosen(panels[0])))
    for panel, axes in zip(panels, grid[0], strict=True):
        for place, (_, color, figures, printed) in enumerate(chosen(panel)):
            if (mean := Mean.of(figures)).known:
                axes.barh(place, mean.value, 0.62, color=color)
            if mean.varies:
                axes.plot([mean.low, mean.high], [place, place], color=INK, linewidth=1.2)
            text = f"{mean.value:.1%}" if mean.known else "no figure"
            axes.text(1.02, place, text, va="center", fontsize=9.5)
            if printed is not None:
                label = "As printed in the thesis"
                axes.plot(printed, place, "D", color=INK, mfc="white", ms=6, label=label)
        if ceiling:
            most = Mean.of(ceiling(panel)).value
            axes.axvline(most, color=INK, linestyle="--", linewidth=1.1, label="Ceiling")
        labels = [_safe(bar.label) for bar in chosen(panel)]
        axes.set_yticks(range(len(labels)), labels)
        axes.tick_params(axis="y", labelcolor=INK)
        axes.set(xlim=(0, 1.01), ylim=(len(labels) - 0.4, -0.6), xlabel="Success in unseen samples")
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.grid(axis="x")
    return _with_legend(figure)


def gains(panels: Sequence[Panel], chosen: Callable[[Panel], Sequence[Line]]) -> Figure:
    """World by world: a first figure, a second, and the ceiling by which they are sorted."""
    figure, grid = _columns(panels, 3.6)
    for panel, axes in zip(panels, grid[0], strict=True):
        before, after, most = values = [by_world(line.figures[0]) for line in chosen(panel)]
        order, places = np.lexsort((before, most)), np.arange(len(most))
        named = len(most) <= MAX_NAMED_WORLDS
        axes.vlines(places, before[order], after[order], color=SLATE if named else FAINT, lw=1)
        for (label, style, _), each in zip(chosen(panel), values, strict=True):
            marker = style.marker or "_"
            size, layer = {"s": (7.5, 3), "o": (5, 4), "_": (12, 5)}[marker]
            size /= 1 if named else 3
            axes.plot(each[order], marker, color=style.color, ms=size, zorder=layer, label=label)
        names = [_safe(panel.worlds[at].name.removeprefix("problem"), 14) for at in order]
        turned = 90 * (sum(map(len, names)) > 120 / len(panels))
        axes.set_xticks(places[: len(names) * named], names * named, fontsize=8.5, rotation=turned)
        axes.set(xlabel="In order of ceiling", xlim=(-0.6, len(names) - 0.4))
        axes.grid(axis="y")
        _percent(axes)
    grid[0, 0].set_ylabel("Success")
    return _with_legend(figure)


def heat_maps(
    panels: Sequence[Panel],
    rows: tuple[str, Sequence[float]],
    columns: tuple[str, Sequence[float]],
    chosen: Callable[[Panel, float, float], Figures],
) -> Figure:
    figure, grid = _columns(panels, 1.1 + 0.42 * len(rows[1]))
    shades = LinearSegmentedColormap.from_list(
        "teal", ["#f6fafa", "#bfe2e3", "#7cc4c8", "#1b868f", "#053f44"]
    )
    for panel, axes in zip(panels, grid[0], strict=True):
        means = np.array(
            [[Mean.of(chosen(panel, r, c)).value for c in columns[1]] for r in rows[1]]
        )
        axes.pcolormesh(means, cmap=shades, vmin=0, vmax=1, edgecolors="white", linewidth=2)
        for (row, column), mean in np.ndenumerate(means):
            weight = "bold" if rows[1][row] == columns[1][column] else "normal"
            look: dict[str, Any] = {"color": "white" if mean > 0.7 else INK, "weight": weight}
            text = "–" if np.isnan(mean) else f"{mean:.1%}"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", **look)
        for axis, (_, values) in ((axes.xaxis, columns), (axes.yaxis, rows)):
            axis.set_ticks(np.arange(len(values)) + 0.5, [f"{each:g}" for each in values])
        axes.set(xlabel=columns[0], ylim=(len(rows[1]), 0))
        axes.spines["bottom"].set_visible(False)
        axes.tick_params(length=0)
    grid[0, 0].set_ylabel(rows[0])
    return figure


def _columns(
    panels: Sequence[Panel], height: float, ratios: Sequence[float] = (1,)
) -> tuple[Figure, Any]:
    figure = Figure((max(WIDTH, 3.3 * len(panels)), height), layout="constrained")
    figure.set_layout_engine("constrained", wspace=0.06)
    shape = (len(ratios), len(panels))
    grid = figure.subplots(*shape, sharex="col", sharey="row", squeeze=False, height_ratios=ratios)
    for panel, axes in zip(panels, grid[0], strict=True):
        axes.set_title(_safe(panel.heading))
    return figure, grid


def _percent(axes: Axes) -> None:
    axes.set_ylim(0, 1.04)
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))


def _with_legend(figure: Figure) -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if named := dict(zip(labels, handles, strict=True)):
        across = max(1, min(len(named), 120 // (max(map(len, named)) + 6)))
        figure.legend(named.values(), named, loc="outside lower center", ncols=across)
    return figure


def _safe(name: str, longest: int = MAX_LABEL) -> str:
    """XML has no place for control characters, and a plot has none for long names."""
    text = "".join(each if each.isprintable() else " " for each in name)
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
