"""A problem that cannot be edited here, as its files have it."""

import textwrap
from functools import lru_cache
from itertools import zip_longest

from simulator.session.document import Document
from simulator.ui.kit.layout import Box
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import BODY, GAP, SMALL
from simulator.ui.kit.ui import Ui
from simulator.ui.kit.widgets import panel

MARGIN = 40  # for line numbers
LETTER = 0.58 * BODY.size  # a little wider than the average in PDDL


def source_text(ui: Ui, box: Box, document: Document) -> None:
    """The problem, and beneath it the domain."""
    columns = max(20, int((box.w - 2 * MARGIN) / LETTER))
    if document.rules:
        height = min(box.h / 2, len(_lines(document.original, columns)) * BODY.leading + 48)
        problem = box.cut_top(height, GAP)
        _listing(ui, panel(ui, box, "The domain"), "domain", _lines(document.rules, columns))
        box = problem
    inside = panel(ui, box, "The problem", "edit it in a text editor, then open it again")
    _listing(ui, inside, "problem", _lines(document.original, columns))


def _listing(ui: Ui, box: Box, name: str, lines: list[tuple[str, str]]) -> None:
    for index, line in scrolled(ui, box, name, len(lines), BODY.leading):
        number, text = lines[index]
        ui.text(number, line.cut_left(MARGIN, GAP), SMALL, ui.theme.faint, "right")
        ui.text(text, line, BODY, ui.theme.muted if text.lstrip().startswith(";") else None)


@lru_cache(maxsize=2)
def _lines(text: str, columns: int) -> list[tuple[str, str]]:
    """Long lines are broken, and only their first part has the number."""
    lines: list[tuple[str, str]] = []
    for number, line in enumerate(text.expandtabs(2).rstrip().splitlines(), 1):
        indent = " " * min(columns // 2, len(line) - len(line.lstrip()) + 6)
        parts = textwrap.wrap(line, columns, subsequent_indent=indent, break_on_hyphens=False)
        lines += zip_longest([str(number)], parts, fillvalue="")
    return lines
