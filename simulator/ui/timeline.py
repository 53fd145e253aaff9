"""Play controls and a timeline to drag, for any view that has a `Playback`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from simulator.session.playback import SPEEDS, Playback
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import CONTROL, GAP, LABEL, PAD, TIGHT, Color
from simulator.ui.kit.ui import Drag, Region, Ui
from simulator.ui.kit.widgets import button, choices, dropdown, meter

MARK = 21  # points from one full mark to the next


class Mark(NamedTuple):
    """An event on the timeline: an icon on a disc, or with no colour, a sprite."""

    position: int
    picture: str
    color: Color | None
    tip: str


def playback_commands(clock: Playback) -> list[Command]:
    return [
        Command("play", "Play or pause", "space", clock.toggle, "play"),
        Command("back", "Step back", "left", clock.back, "left"),
        Command("forward", "Step forward", "right", clock.forward, "right"),
        Command("start", "Go to the start", "home", partial(clock.seek, 0), "first"),
        Command("end", "Go to the end", "end", lambda: clock.seek(clock.length), "last"),
        Command("slower", "Slower", "[", partial(clock.change_speed, -1)),
        Command("faster", "Faster", "]", partial(clock.change_speed, 1)),
    ]


def transport(ui: Ui, box: Box, clock: Playback, marks: Sequence[Mark] = ()) -> None:
    """Buttons, timeline, step count and speed: in one row, or in two if there is height."""
    above = box.cut_top(CONTROL, TIGHT) if box.h > 2 * CONTROL else None
    box = box.middle(box.w, CONTROL)
    commands = {each.id: each for each in playback_commands(clock)}
    play = replace(commands["play"], icon="pause" if clock.running else "play")
    for command in (commands["start"], commands["back"], play, commands["forward"]):
        place = box.cut_left(44 if command is play else 28, TIGHT)
        button(ui, place, command, primary=command is play)
    speeds = {speed: f"{speed:g}×" for speed in sorted({*SPEEDS, clock.speed})}
    menu = partial(choices, "speed", speeds, clock.speed, partial(setattr, clock, "speed"))
    speed = Command("speed", "Speed", "[/]", lambda: None)
    dropdown(
        ui, box.cut_right(ui.width(speeds[clock.speed]) + 36, GAP), speed, speeds[clock.speed], menu
    )
    count = box.cut_right(ui.width(f"{clock.length} / {clock.length}", LABEL) + TIGHT)
    ui.text(f"{clock.index} / {clock.length}", count, LABEL, ui.theme.muted, "right")
    timeline(ui, above or box, clock, marks)


def timeline(ui: Ui, box: Box, clock: Playback, marks: Sequence[Mark] = ()) -> None:
    theme, track = ui.theme, box.inset(PAD + TIGHT, box.h / 2 - 3)
    pitch = track.w / max(1, clock.length)

    def drag(event: Drag) -> None:
        position = (event.at[0] - track.x) / max(pitch, 1e-6)
        clock.seek(round(position) if event.phase == "release" else position)

    ui.add(Region("timeline", box, "Drag to any moment", drag=drag))
    meter(ui, track, clock.position / max(1, clock.length), theme.accent)
    if pitch >= 7:
        for step in range(1, clock.length):
            ui.fill(Box(track.x + step * pitch - 0.5, track.y, 1, track.h), theme.panel, 0)
    large = _with_room(marks, MARK / max(pitch, 1e-6)) if len(marks) < track.w / 8 else marks[-1:]
    for mark in marks:
        center = (track.x + mark.position * pitch, track.centery)
        if mark not in large:
            tick = Box(center[0] - 1, track.y + (-14 if mark.color else 14), 2, 6)
            ui.fill(tick, mark.color or theme.muted, 0)
            continue
        spot = Box(center[0] - 9, box.y, 18, box.h)
        ui.add(Region(f"mark:{mark.position}", spot, mark.tip, drag=drag))
        if mark.color:
            ui.circle(center, 11, theme.panel)
            ui.badge(mark.picture, center, mark.color, theme.panel)
        else:
            ui.sprite(mark.picture, center, 20)
    head = Box(track.x + clock.position * pitch - 2.5, box.y + 2, 5, box.h - 4)
    if any(each.color and each.position == clock.position for each in large):
        ui.circle(head.center, 13, theme.text, ring=2)
    else:
        ui.fill(head.inset(-1.5), theme.panel, 4)
        ui.fill(head, theme.text, 3)


def _with_room(marks: Sequence[Mark], steps: float) -> list[Mark]:
    """The marks to draw in full: the ending, then discs, then sprites. The others are ticks."""
    large = list(marks[-1:])
    for mark in sorted(marks[:-1], key=lambda each: each.color is None):
        if all(abs(mark.position - other.position) >= steps for other in large):
            large.append(mark)
    return large
