"""The report: one page that needs no other file, and its figures as SVG."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from simulator.errors import InputError
from simulator.experiments.folder import FIGURES, REPORT
from simulator.experiments.report import presence, questions
from simulator.experiments.report.figures import svg_of
from simulator.experiments.report.general import grid_section
from simulator.experiments.report.parts import SUCCESS, Section, counted, listed
from simulator.experiments.report.summary import NotRunError, Panel, panels_of
from simulator.experiments.report.thesis import table_one
from simulator.experiments.rows import Group, Row, Verdict
from simulator.experiments.study import Study
from simulator.files import write_atomically

MAX_MARKED, MAX_PRINTED = 50, 30
QUESTIONS = {  # by the grid that each is about
    "table": questions.selection,
    "replanning": questions.replanning,
    "efficiency": questions.efficiency,
    "samples": questions.unseen,
    "presence": presence.presence,
    "shift": presence.shift,
}


def write_report(
    study: Study, rows: Sequence[Row], versions: Mapping[str, str], folder: Path
) -> None:
    sections = sections_of(study, rows)
    drawn = {each.name: svg_of(each.plot.draw) for each in sections if each.plot}
    try:
        (folder / FIGURES).mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make it: {error.strerror}.", folder / FIGURES) from None
    for name, svg in drawn.items():
        write_atomically(folder / FIGURES / f"{name}.svg", svg)
    templates = Environment(
        loader=PackageLoader(__package__ or "", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    figures = [row.measure for row in rows if row.measure.status is Verdict.OK]
    marked = [row for row in rows if row.measure.status is not Verdict.OK]
    page = templates.get_template("page.html").render(
        study=study,
        scope=[
            counted(len({row.world for row in rows}), "world"),
            counted(len(study.seeds), "seed"),
            counted(len(rows), "row"),
            f"planned by {listed(planner.label for planner in study.planners)}",
        ],
        sections=sections,
        pictures={name: b64encode(svg).decode() for name, svg in drawn.items()},
        exact=sum(bool(each.exact) for each in figures),
        measured=len(figures),
        undecided=sum(bool(each.undecided) for each in figures),
        statuses=Counter(row.measure.status for row in marked),
        marked=marked[:MAX_MARKED],
        versions=versions,
    )
    write_atomically(folder / REPORT, page)


def sections_of(study: Study, rows: Sequence[Row]) -> list[Section]:
    """A grid that the thesis's layout does not find as it expects gets the plain layout."""
    panels = panels_of(rows, study.seeds)
    uncertain = _by_planner([each for each in panels if each.group is not Group.CERTAIN], study)
    certain = _by_planner([each for each in panels if each.group is Group.CERTAIN], study)
    sections, answered = [], set()
    if study.report == "thesis" and uncertain:
        with suppress(NotRunError):
            sections.append(table_one(uncertain, certain))
        for grid, question in QUESTIONS.items():
            with suppress(NotRunError):
                sections.append(question(uncertain))
                answered.add(grid)
    return sections + [grid_section(g, panels) for g in study.grids if g.name not in answered]


def headline(study: Study, rows: Sequence[Row]) -> tuple[list[str], list[list[str]]]:
    """The success columns of the report's first table, as headings and lines of text."""
    table = next((table for each in sections_of(study, rows) for table in each.tables), None)
    if table is None:
        return [], []
    columns = [column for _, own in table.groups for column in own]
    lines = [
        [label.text + f" ({label.detail})" * bool(label.detail and table.corner == "Agent")]
        + [
            f"{c.text} {c.detail}".strip()
            for c, column in zip(cells, columns, strict=True)
            if column == SUCCESS
        ]
        for label, cells in table.rows[:MAX_PRINTED]
    ]
    return [table.corner, *(heading for heading, _ in table.groups)], lines


def _by_planner(panels: Sequence[Panel], study: Study) -> list[Panel]:
    if len(study.planners) == 1:
        return list(panels)
    return [panel.with_planner(planner.label) for panel in panels for planner in study.planners]
