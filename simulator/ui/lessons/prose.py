"""A step's text, as large as fits, with its live figures picked out."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from simulator.session.lessons.figures import Value
from simulator.session.lessons.lesson import FIGURE
from simulator.ui.kit.layout import Box
from simulator.ui.kit.scroll import scrolling
from simulator.ui.kit.theme import Type
from simulator.ui.kit.ui import Ui

SIZES = (27, 25, 23, 21, 19, 17, 15)
NARROWEST = 14  # the width of a line, in type sizes
_FENCE = "\0"  # on each side of a figure, while lines are broken


class Line(NamedTuple):
    top: float
    text: str


def prose(ui: Ui, box: Box, text: str, values: Mapping[str, Value]) -> None:
    def quoted(match: re.Match[str]) -> str:
        shown = values[match[1]].text if match[1] in values else "…"
        return " ".join(f"{_FENCE}{word}{_FENCE}" for word in shown.split())

    filled = FIGURE.sub(quoted, text.replace(_FENCE, ""))
    for size in SIZES:
        lines = list(_lines(ui, filled, box.w, size))
        if (height := lines[-1].top + Type(size).leading) <= box.h and size <= box.w / NARROWEST:
            break
    with scrolling(ui, box, "lesson-text", height) as content:
        for line in lines:
            strip = Box(content.x, content.y + line.top, content.w + 8, Type(size).leading)
            for part, style in _parts(line.text, size):
                used = ui.text(part, strip, style, ui.theme.accent if style.bold else None)
                strip.cut_left(used)


def _parts(text: str, size: float) -> Iterator[tuple[str, Type]]:
    pieces = enumerate(text.split(_FENCE))
    return ((part, Type(size, bold=index % 2 == 1)) for index, part in pieces if part)


def _lines(ui: Ui, text: str, width: float, size: float) -> Iterator[Line]:
    """A blank line parts paragraphs. Figures are bold, so they are measured on their own."""
    top, leading = 0.0, Type(size).leading
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        line = ""
        for word in paragraph.split():
            for piece in (word,) if _FENCE in word else ui.wrap(word, width, Type(size)):
                longer = f"{line} {piece}" if line else piece
                if line and sum(ui.width(*part) for part in _parts(longer, size)) > width:
                    yield Line(top, line)
                    top, longer = top + leading, piece
                line = longer
        yield Line(top, line)
        top += 1.5 * leading
