"""Controls to type in."""

from collections.abc import Callable
from functools import partial

from simulator.errors import InputError
from simulator.ui.kit.canvas import Align
from simulator.ui.kit.commands import Command
from simulator.ui.kit.entry import Entry
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import (
    BODY,
    GAP,
    SMALL,
    mix,
)
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import button


def stepper(
    ui: Ui,
    box: Box,
    name: str,
    value: int,
    change: Callable[[int], object],
    low: int = 0,
    high: int = 1000,
    word: str = "",
) -> None:
    """A whole number to type, between a minus and a plus. `word` stands for the lowest value."""
    shown = word if word and value == low else str(value)

    def typed(text: str) -> None:
        if (text := text.strip().lower()) in (shown, ""):
            return
        if text != word and not (text.isdecimal() and low <= int(text) <= high):
            raise InputError(f"type a whole number from {max(0, low)} to {high:,}.")
        change(low if text == word else int(text))

    box, side = Box(box), min(box.h, 28)
    less = Command(f"{name}-", "", "", partial(change, value - 1), "minus", lambda: value > low)
    more = Command(f"{name}+", "", "", partial(change, value + 1), "plus", lambda: value < high)
    button(ui, box.cut_left(side, 2), less)
    button(ui, box.cut_right(side, 2), more)
    field(ui, box, name, shown, typed, align="center")


def _frame_field(
    ui: Ui, box: Box, name: str, text: str, commit: Callable[[str], object]
) -> Entry | None:
    """Returns what is being typed there, if it has the focus."""
    theme = ui.theme
    entry = ui.entry if ui.entry and ui.entry.name == name else None

    def focus() -> None:
        ui.entry = Entry(name, entry.text if entry else text, commit, selected=not entry)
        ui.entry.caret = len(ui.entry.text)

    hovered = ui.add(Region(name, box, click=focus))
    ui.fill(box, mix(theme.panel, theme.backdrop, 0.6), radius=6)
    ui.outline(box, theme.accent if entry else theme.muted if hovered else theme.line, radius=6)
    return entry


def _caret(ui: Ui, x: float, line: Box) -> None:
    if ui.now % 1 < 0.6:
        ui.fill(Box(x - 1, line.centery - 8, 1.5, 16), ui.theme.text, radius=0)


def field(
    ui: Ui,
    box: Box,
    name: str,
    text: str,
    commit: Callable[[str], object],
    hint: str = "",
    align: Align = "left",
) -> None:
    """A line of text to type in. Enter or a click elsewhere commits it, and Escape does not."""
    theme, entry = ui.theme, _frame_field(ui, box, name, text, commit)
    inside = box.inset(GAP, 0)
    if not entry:
        room = inside if align == "left" else box
        ui.text(text or hint, room, BODY, theme.text if text else theme.faint, align)
        return
    caret = ui.width(entry.text[: entry.caret])
    line = Box(inside.x - max(0, caret - inside.w), box.y, ui.width(entry.text), box.h)
    with ui.clipped(inside.inset(-1, 0)):
        if entry.selected:
            ui.fill(line.inset(0, 5), theme.wash(theme.accent, 0.35), radius=0)
        ui.text(entry.text, line)
        _caret(ui, line.x + caret, line)


def wrapping_field(
    ui: Ui, box: Box, name: str, text: str, commit: Callable[[str], object], hint: str
) -> None:
    """A field that is as tall as its text, cut off the top of the box."""
    typed = ui.entry.text if ui.entry and ui.entry.name == name else text
    lines = ui.wrap(typed, box.w - 2 * GAP, SMALL) or ("",)
    frame = box.cut_top(len(lines) * SMALL.leading + 10, GAP)
    entry, inside = _frame_field(ui, frame, name, text, commit), frame.inset(GAP, 5)
    if not typed:
        ui.text(hint, inside, SMALL, ui.theme.faint)
    end, caret = 0, (inside.x, inside)
    for words in lines:
        line, start = inside.cut_top(SMALL.leading), typed.find(words, end)
        end = start + len(words)
        if entry and entry.selected:
            chosen = Box(line).cut_left(ui.width(words, SMALL))
            ui.fill(chosen, ui.theme.wash(ui.theme.accent, 0.35), radius=0)
        if entry and start <= entry.caret:
            caret = (line.x + ui.width(typed[start : entry.caret], SMALL), line)
        ui.text(words, line, SMALL)
    if entry:
        _caret(ui, *caret)
