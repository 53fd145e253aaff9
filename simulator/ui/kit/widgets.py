"""Controls. Each draws itself in a box and says what a click there does."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import eq
from typing import TypeVar

from simulator.errors import InputError
from simulator.execution.estimate import Estimate
from simulator.ui.kit.canvas import Align
from simulator.ui.kit.commands import Command
from simulator.ui.kit.entry import Entry
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.overlays import Menu
from simulator.ui.kit.theme import (
    BODY,
    GAP,
    GOLD,
    INK,
    LABEL,
    PAD,
    SMALL,
    STRONG,
    TIGHT,
    Color,
    mix,
)
from simulator.ui.kit.ui import Drag, Region, Ui

Choice = TypeVar("Choice")


def panel(ui: Ui, box: Box, heading: str = "", note: str = "") -> Box:
    """A card. Returns the room inside it."""
    ui.fill(box, ui.theme.panel, radius=PAD)
    inside = box.inset(PAD, 10)
    if heading:
        caption(ui, inside.cut_top(20, TIGHT), heading, note)
    return inside


def caption(ui: Ui, box: Box, heading: str, note: str = "") -> None:
    used = ui.text(heading.upper(), box, LABEL, ui.theme.muted)
    box.cut_left(used + GAP)
    ui.text(note, box, SMALL, ui.theme.muted, "right")


def button_width(ui: Ui, label: str, icon: bool = True) -> float:
    return ui.width(label, STRONG) + 2 * 10 + 24 * icon


def button(ui: Ui, box: Box, command: Command, label: str = "", primary: bool = False) -> None:
    """A command's icon, a label, or both."""
    theme, enabled = ui.theme, command.enabled()
    click = command.run if enabled else None
    hovered = ui.add(Region(command.id, box, command.title, command.shortcut, click))
    face, ink = theme.raised, theme.text
    if not enabled:
        face, ink = mix(theme.panel, face, 0.5), theme.faint
    elif primary or command.active():
        face, ink = GOLD, INK
    ui.fill(box, mix(face, ink, 0.12) if hovered and enabled else face)
    width = min(box.w - TIGHT, ui.width(label, STRONG) + 24 * bool(command.icon))
    content = box.middle(width if label else 18, box.h)
    if command.icon:
        ui.icon(command.icon, content.cut_left(18, 6).center, ink)
    if label:
        ui.text(label, content, STRONG, ink)


def segmented(ui: Ui, box: Box, options: Mapping[str, Command]) -> None:
    """Labelled commands side by side, with the active one lit."""
    theme = ui.theme
    ui.fill(box, theme.raised)
    rest = box.inset(2)
    spare = (rest.w - sum(ui.width(label, LABEL) for label in options)) / len(options)
    for label, command in options.items():
        part, active = rest.cut_left(ui.width(label, LABEL) + spare), command.active()
        hovered = ui.add(Region(command.id, part, command.title, command.shortcut, command.run))
        if active:
            ui.fill(part, GOLD, radius=6)
        ink = INK if active else theme.text if hovered else theme.muted
        ui.text(label, part, LABEL, ink, "center")


def choices(
    name: str,
    titles: Mapping[Choice, str],
    chosen: Choice,
    choose: Callable[[Choice], object],
    keys: str = "",
) -> list[Command]:
    """One command for each value of a setting."""
    return [
        Command(f"{name}:{key}", title, keys, partial(choose, key), active=partial(eq, key, chosen))
        for key, title in titles.items()
    ]


def dropdown(
    ui: Ui,
    box: Box,
    command: Command,
    value: str,
    items: Callable[[], list[Command]],
    sprite: str = "",
) -> None:
    """Shows a value, and opens a menu. The command gives the tooltip and the key."""
    region = Region(command.id, box, command.title, command.shortcut)
    region.click = lambda: ui.open(Menu(box, items()))
    ui.fill(box, mix(ui.theme.raised, ui.theme.text, 0.12 * ui.add(region)))
    inside = box.inset(GAP, 0)
    ui.icon("down", inside.cut_right(14).center, ui.theme.muted)
    if sprite:
        ui.sprite(sprite, inside.cut_left(20, 6).center, 20)
    ui.text(value, inside, BODY)


def meter(ui: Ui, box: Box, share: float, color: Color) -> None:
    ui.fill(box, mix(ui.theme.raised, ui.theme.line, 0.5), box.h)
    if share > 0:
        ui.fill(Box(box.x, box.y, max(box.h, box.w * min(1, share)), box.h), color, box.h)


def slider(
    ui: Ui, box: Box, name: str, share: float, change: Callable[[float], object], tip: str = ""
) -> None:
    """A value from 0 to 1, which follows the mouse as it drags."""
    track = box.inset(GAP, box.h / 2 - 2)

    def drag(event: Drag) -> None:
        if event.phase != "release":
            change(clamp((event.at[0] - track.x) / max(1, track.w), 0, 1))

    hovered = ui.add(Region(name, box, tip, drag=drag))
    meter(ui, track, share, ui.theme.accent)
    knob = (track.x + track.w * clamp(share, 0, 1), track.centery)
    ui.circle(knob, 8 if hovered else 7, ui.theme.accent)
    ui.circle(knob, 3, ui.theme.panel)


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
    theme = ui.theme
    entry = ui.entry if ui.entry and ui.entry.name == name else None

    def focus() -> None:
        ui.entry = Entry(name, entry.text if entry else text, commit, selected=not entry)
        ui.entry.caret = len(ui.entry.text)

    hovered = ui.add(Region(name, box, click=focus))
    ui.fill(box, mix(theme.panel, theme.backdrop, 0.6), radius=6)
    ui.outline(box, theme.accent if entry else theme.muted if hovered else theme.line, radius=6)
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
        if ui.now % 1 < 0.6:
            ui.fill(Box(line.x + caret - 1, box.y + 6, 1.5, box.h - 12), theme.text, radius=0)


def row(ui: Ui, region: Region, chosen: bool = False) -> None:
    """The background of a list's clickable row."""
    box = Box(region.box)
    hovered = ui.add(region)
    if chosen:
        ui.fill(box, ui.theme.wash(ui.theme.accent, 0.13))
        ui.outline(box, ui.theme.accent, width=1.5)
    elif hovered:
        ui.fill(box, ui.theme.raised)


def spinner(ui: Ui, box: Box) -> None:
    """Three dots that say that work is going on."""
    for index, part in enumerate(box.middle(24, 8).columns(3)):
        lit = int(ui.now * 5) % 3 == index
        ui.circle(part.center, 2.5, ui.theme.accent if lit else ui.theme.faint)


def percent(share: float) -> str:
    """A probability, which reads 0% or 100% only when it is."""
    if 1e-9 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def estimate(figure: Estimate) -> str:
    """An exact figure to a tenth of a point, and a sampled one as about so much."""
    if not figure.exact:
        return f"≈{figure.value:.0%}"
    return f"{figure.value:.1%}" if 0.0005 <= figure.value < 0.9995 else percent(figure.value)


def labelled_slider(
    ui: Ui,
    box: Box,
    label: str,
    value: str,
    share: float,
    change: Callable[[float], object],
    tip: str = "",
    *,
    width: float = 84,
    name: str = "",
) -> None:
    """A slider with its name and value: above it in a tall box, and beside it in a low one."""
    box = Box(box)
    if box.h >= 40:
        title = figure = box.cut_top(20)
    else:
        title, figure = box.cut_left(width), box.cut_right(40)
    ui.text(label, title, SMALL, ui.theme.muted)
    ui.text(value, figure, LABEL, align="right")
    slider(ui, box, f"slider:{name or label}", share, change, tip)
