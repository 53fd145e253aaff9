"""Controls. Each draws itself in a box and says what a click there does."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from operator import eq
from typing import TypeVar

from simulator.execution.estimate import Estimate
from simulator.ui.kit.canvas import Align
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.overlays import Menu
from simulator.ui.kit.theme import (
    BODY,
    CONTROL,
    GAP,
    GOLD,
    INK,
    LABEL,
    PAD,
    SMALL,
    STRONG,
    TIGHT,
    WIDE,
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


def button_row(ui: Ui, box: Box, commands: Mapping[str, Command], align: Align = "left") -> None:
    """Labelled buttons, cut off the box. Short of room they lose their icons, and then labels."""
    words = sum(ui.width(label, STRONG) for label in commands)
    spare = (box.w - words + TIGHT) / len(commands) - TIGHT  # for each button, around its label
    cut, order = (box.cut_left, 1) if align == "left" else (box.cut_right, -1)
    for label, command in list(commands.items())[::order]:
        if spare >= button_width(ui, ""):
            button(ui, cut(button_width(ui, label), TIGHT), command, label)
        elif spare >= PAD:
            width = ui.width(label, STRONG) + min(spare, WIDE)
            button(ui, cut(width, TIGHT), replace(command, icon=""), label)
        else:
            button(ui, cut(CONTROL, TIGHT), command)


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
