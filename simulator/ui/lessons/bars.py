"""A step's figures as bars."""

from simulator.session.lessons.course import Course
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import PAD, STRONG, TITLE
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import meter
from simulator.ui.panes import whisker

ROW, STACKED_ROW = 34, 48  # with the label beside the bar, and above it


def bars(ui: Ui, box: Box, course: Course, stacked: bool = False) -> None:
    """Probabilities are drawn out of 1, and counts out of the largest."""
    labels, known = course.step.bars, course.exhibit.values if course.exhibit else {}
    values = [known.get(figure) for figure in labels.values()]
    most = max([1, *(each.number for each in values if each and not each.chance)])
    widest = min(box.w / 2, max(ui.width(label, STRONG) for label in labels))
    for label, value, line in zip(labels, values, box.rows(len(labels)), strict=True):
        words = line.cut_top(26) if stacked else line
        ui.text(value.text if value else "…", words.cut_right(90), TITLE, align="right")
        ui.text(label, words if stacked else line.cut_left(widest + 2, PAD), STRONG)
        chance, track = value and value.chance, line.middle(line.w, 12).move(0, -4 * stacked)
        meter(ui, track, value.number / (1 if chance else most) if value else 0, ui.theme.good)
        if chance and not chance.exact:
            ui.add(Region(f"bar:{label}", line, f"With its 95% interval: {chance}"))
            whisker(ui, track, chance)
