"""What the views that show several things at once have in common."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from simulator.execution.estimate import Estimate
from simulator.session.playback import Playback
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import (
    BODY,
    CONTROL,
    GAP,
    GOLD,
    INK,
    LABEL,
    PAD,
    TIGHT,
    VIOLET,
    Color,
    Type,
    mix,
    rgb,
)
from simulator.ui.kit.ui import Ui
from simulator.ui.kit.widgets import button, button_width, meter, spinner
from simulator.ui.timeline import Mark, playback_commands, timeline
from simulator.uncertainty.world import World
from simulator.world.scene import MapWorld

BAR = 52  # the height of a panel that holds one row of controls
LAST_SAMPLE = 99_999
COLORS = (GOLD, rgb(0x74B9FF), VIOLET, rgb(0xFF9CC8))  # one for each rival, as drawn on a map


class Slot(NamedTuple):
    card: Box
    head: Box
    picture: Box
    notes: Box


def arrange(
    box: Box, count: int, shape: tuple[int, int], beside: float, beneath: float
) -> list[Slot]:
    """Cards in whichever grid leaves their pictures largest.

    Notes take at least `beside` points next to a picture, or `beneath` points under it.
    """
    rows, columns = shape

    def cards(across: int) -> list[Box]:
        return [
            card for line in box.rows(count // across, GAP) for card in line.columns(across, GAP)
        ]

    def tile(way: tuple[int, bool]) -> float:
        room = cards(way[0])[0].inset(PAD, 10)
        if way[1]:
            cramped = room.h < CONTROL + beneath
            return min((room.w - beside - PAD) / columns, room.h / rows) / (1 + 9 * cramped)
        height = room.h - CONTROL - beneath - 2 * GAP
        return min(room.w / columns, height / rows) / (1 + 9 * (room.w < 0.9 * beside))

    grids = [across for across in range(1, count + 1) if count % across == 0]
    way = max(((across, side) for across in grids for side in (False, True)), key=tile)
    size, slots = max(1, tile(way)), []
    for card in cards(way[0]):
        notes = card.inset(PAD, 10)
        picture = notes.cut_right(size * columns, PAD) if way[1] else None
        head = notes.cut_top(CONTROL, GAP)
        slots.append(Slot(card, head, picture or notes.cut_top(size * rows, GAP), notes))
    return slots


def shape_of(world: World) -> tuple[int, int]:
    """Rows and columns. A list of facts is laid out as a wide map."""
    if not isinstance(world, MapWorld):
        return 1, 3
    scene = world.scene(world.start.state, world.start.hidden)
    return scene.rows, scene.columns


def on_panel(ui: Ui, color: Color) -> Color:
    """A map's colour, deepened where the panel is light."""
    return mix(color, INK, 0.3) if ui.theme.name == "light" else color


def waiting(ui: Ui, box: Box, words: str, progress: float = 0) -> None:
    room = box.middle(min(box.w, 360), 0)
    room = box.middle(room.w, text_height(ui, words, room.w) + 20)
    foot = room.cut_bottom(16, TIGHT)
    ui.paragraph(words, room, BODY, ui.theme.muted, "center")
    if 0 < progress < 1:
        meter(ui, foot.middle(min(foot.w, 140), 4), progress, ui.theme.accent)
    else:
        spinner(ui, foot)


def message(ui: Ui, box: Box, words: str, style: Type = BODY) -> None:
    """A quiet paragraph in the middle of a box."""
    width = min(box.w, 520)
    room = box.middle(width, min(box.h, text_height(ui, words, width, style)))
    ui.paragraph(words, room, style, ui.theme.muted, "center")


def text_height(ui: Ui, words: str, width: float, style: Type = BODY) -> float:
    return len(ui.wrap(words, width, style)) * style.leading


def whisker(ui: Ui, track: Box, figure: Estimate) -> None:
    """An estimate's interval, over its bar."""
    low, high = (track.x + track.w * share for share in (figure.low, figure.high))
    ui.fill(Box(low, track.centery - 1, high - low, 2), ui.theme.text, 0)
    for end in (low, high):
        ui.circle((end, track.centery), 3, ui.theme.text)


def tool(ui: Ui, line: Box, command: Command, label: str = "", primary: bool = False) -> None:
    """A button as wide as its label, cut off the right of a line."""
    width = button_width(ui, label, bool(command.icon)) if label else CONTROL
    button(ui, line.cut_right(width, TIGHT), command, label, primary)


def scrubber(ui: Ui, box: Box, clock: Playback, label: str, marks: Sequence[Mark] = ()) -> None:
    """A play button, a timeline, and the moment in words."""
    play = next(each for each in playback_commands(clock) if each.id == "play")
    icon = "pause" if clock.running else "undo" if clock.ended else "play"
    button(ui, box.cut_left(44, TIGHT), replace(play, icon=icon), primary=True)
    ui.text(label, box.cut_right(max(104, ui.width(label, LABEL))), LABEL, ui.theme.muted, "right")
    timeline(ui, box, clock, marks)
