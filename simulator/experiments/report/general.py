"""The section of any grid: a table of its settings, and a plot along what varies."""

from collections.abc import Collection, Sequence

from simulator.experiments.report import figures
from simulator.experiments.report.figures import LIMIT, SLATE, STYLES, TEAL, Bar, Line
from simulator.experiments.report.parts import (
    REPLANS,
    STEPS,
    SUCCESS,
    Cell,
    Plot,
    Section,
    Table,
    series_cells,
    success_cell,
)
from simulator.experiments.report.summary import Panel, Series
from simulator.experiments.study import CEILING, Grid

MAX_BARS, MAX_OPEN_ROWS, MAX_COLUMNS = 40, 30, 10
AXES = {
    "samples": "Samples",
    "efficiency_weight": "Weight on efficiency",
    "iterations": "Iterations of the search",
    "presence": "Block presence",
    "run_presence": "Block presence when run",
    "max_steps": "Step limit",
    "sight": "Sight",
}


def grid_section(grid: Grid, panels: Sequence[Panel]) -> Section:
    varied = [key for key, values in grid.values.items() if len(values) > 1]
    series = panels[0].all(grid.name)
    varied += ["planner"] * (len({each.planner for each in series} - {""}) > 1)
    labels = [Cell(each.setting.agent, _conditions(each, varied)) for each in series]
    lines = zip(labels, *(panel.all(grid.name) for panel in panels), strict=True)
    table = Table(
        "Agent",
        [(panel.heading, (SUCCESS, STEPS, REPLANS)) for panel in panels],
        [(label, [cell for each in row for cell in series_cells(each)]) for label, *row in lines],
        "Success in unseen samples, with its 95% interval over seeds in points, wherever seeds "
        "differ. Steps and replans are means over the runs that succeed.",
        f"All {len(series):,} settings" if len(series) > MAX_OPEN_ROWS else "",
    )
    tables = [table]
    if len(series) <= MAX_COLUMNS:
        columns = [_label(each, varied) for each in series]
        tables.append(world_table(panels, columns, [panel.all(grid.name) for panel in panels]))
    fixed = [f"{key} = {_text(values[0])}" for key, values in grid.values.items() if not values[1:]]
    return Section(
        grid.name,
        "Grid",
        grid.name,
        findings=[("Held fixed", f"{', '.join(fixed)}.")] if fixed else [],
        plot=_plot(grid, panels, varied),
        tables=tables,
    )


def world_table(
    panels: Sequence[Panel], columns: Sequence[str], series: Sequence[Sequence[Series]]
) -> Table:
    rows = [
        (
            Cell(world.name, world.world),
            [success_cell(each.success[place : place + 1])._replace(bar=None) for each in own],
        )
        for panel, own in zip(panels, series, strict=True)
        for place, world in enumerate(panel.worlds)
    ]
    return Table("World", [("", columns)], rows, folded="Success world by world")


def _plot(grid: Grid, panels: Sequence[Panel], varied: Sequence[str]) -> Plot | None:
    def as_bars(panel: Panel) -> list[Bar]:
        return [
            Bar(
                _label(each, varied), SLATE if each.setting.agent == CEILING else TEAL, each.success
            )
            for each in panel.all(grid.name)
        ]

    def as_lines(panel: Panel) -> list[Line]:
        """An agent to which the parameter does not apply is level."""
        along: dict[str, list[Series]] = {}
        for each in panel.all(grid.name):
            along.setdefault(_label(each, set(varied) - {axis}), []).append(each)
        return [
            Line(
                label,
                LIMIT if label == CEILING else STYLES[place % len(STYLES)],
                [next(e.success for e in own if getattr(e.setting, axis) in (x, None)) for x in xs],
            )
            for place, (label, own) in enumerate(along.items())
        ]

    if numeric := [key for key in varied if key in AXES]:
        axis = max(numeric, key=lambda key: len(grid.values[key]))
        xs = sorted(grid.values[axis])
        if len(as_lines(panels[0])) <= len(STYLES):
            caption = "Success in unseen samples. Bands are 95% intervals over seeds."
            return Plot(lambda: figures.lines(panels, AXES[axis], xs, as_lines), caption)
    if len(as_bars(panels[0])) <= MAX_BARS:
        caption = "Success in unseen samples. Whiskers are 95% intervals over seeds."
        return Plot(lambda: figures.bars(panels, as_bars), caption)
    return None


def _label(series: Series, varied: Collection[str]) -> str:
    return ", ".join(filter(None, (series.setting.agent, _conditions(series, varied))))


def _conditions(series: Series, varied: Collection[str]) -> str:
    parts = [series.planner] * ("planner" in varied)
    for key in series.setting.__struct_fields__:
        if key in varied and (value := getattr(series.setting, key)) is not None:
            parts.append(value if key == "on_fail" else f"{key} {_text(value)}")
    return ", ".join(filter(None, parts))


def _text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value).lower()
