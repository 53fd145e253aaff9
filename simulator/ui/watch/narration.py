"""A run in words: the headline, the inventory and goal, the steps and the log."""

import math
from collections.abc import Sequence
from functools import partial

from simulator.session.playback import Playback
from simulator.session.run import Run
from simulator.session.story import Beat, in_words
from simulator.ui.kit import art
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.scroll import scrolled, scrolling
from simulator.ui.kit.theme import BODY, GAP, LABEL, SMALL, STRONG, TIGHT, TITLE, Color
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import button, panel, row
from simulator.ui.timeline import Mark
from simulator.world.scene import GoalPart, Scene

LINE = 26


def sign(ui: Ui, beat: Beat) -> tuple[str, Color | None]:
    """A beat's icon and colour, or with no colour, its sprite."""
    theme = ui.theme
    signs: dict[str, tuple[str, Color | None]] = {
        "start": ("info", theme.muted),
        "gain": (art.item_sprite(beat.item), None),
        "miss": ("cross", theme.muted),
        "replan": ("alert", theme.bad),
        "sabotage": ("hammer", theme.hedge),
        "success": ("check", theme.good),
        "failure": ("cross", theme.bad),
    }
    return signs[beat.kind]


def marks(ui: Ui, beats: Sequence[Beat]) -> list[Mark]:
    return [Mark(each.moment, *sign(ui, each), each.text) for each in beats if each.kind != "start"]


def _draw_sign(ui: Ui, box: Box, beat: Beat, size: float) -> None:
    picture, color = sign(ui, beat)
    if color:
        ui.badge(picture, box.center, color, ui.theme.panel, size)
    else:
        ui.sprite(picture, box.center, size + 4)


def headline(ui: Ui, box: Box, beat: Beat, offers: Sequence[Command] = ()) -> None:
    """The latest beat, large enough for the back of a room, beside the offers that apply."""
    for command in offers:
        if command.enabled():
            button(ui, box.cut_right(box.h, TIGHT), command)
    color = sign(ui, beat)[1]
    loud = color is not None and beat.kind not in ("start", "miss")
    ui.fill(box, ui.theme.wash(color, 0.2) if loud and color else ui.theme.raised)
    inside = box.inset(GAP, 0)
    _draw_sign(ui, inside.cut_left(28, GAP), beat, 24)
    if fitting := [each for each in (TITLE, STRONG) if ui.width(beat.text, each) <= inside.w]:
        ui.text(beat.text, inside, fitting[0])
    else:
        ui.paragraph(beat.text, inside.middle(inside.w, 2 * LABEL.leading), LABEL)


def goal_chips(ui: Ui, box: Box, goals: Sequence[GoalPart], alone: bool = False) -> None:
    """What the goal asks for, cut off the right of the box. Unless `alone`, the bag keeps room."""
    theme = ui.theme
    labels = [f"{label} {have}/{need}" if need > 1 else label for label, have, need in goals]
    met = [part.have >= part.need for part in goals]
    if sum(ui.width(label, STRONG) + 40 for label in labels) > box.w - (46 if alone else 170):
        labels, met = [f"{sum(met)} of {len(met)} parts"], [all(met)]
    for label, done in reversed(list(zip(labels, met, strict=True))):
        chip = box.cut_right(ui.width(label, STRONG) + 36, TIGHT)
        ui.fill(chip, theme.wash(theme.good, 0.2) if done else theme.raised)
        center = chip.cut_left(28).move(2, 0).center
        if done:
            ui.badge("check", center, theme.good, theme.panel, 16)
        else:
            ui.circle(center, 7, theme.muted, ring=1.5)
        ui.text(label, chip, STRONG)
    ui.text("GOAL", box if alone else box.cut_right(46), LABEL, theme.muted)


def bag(ui: Ui, box: Box, scene: Scene) -> None:
    theme = ui.theme
    ui.text("BAG", box.cut_left(38), LABEL, theme.muted)
    held = [(item, str(count), item) for item, count in scene.inventory.items()]
    held += [(scene.equipped, "held", f"{scene.equipped}, equipped")] if scene.equipped else []
    if not held:
        ui.text("empty", box, BODY, theme.faint)
    for item, count, tip in held:
        if box.w >= (width := ui.width(count, STRONG) + 40):
            slot = box.cut_left(width, TIGHT)
            ui.add(Region(f"item:{tip}", Box(slot), tip))
            ui.fill(slot, theme.raised)
            ui.sprite(art.item_sprite(item), slot.cut_left(32).center, 28)
            ui.text(count, slot, STRONG)


def steps_width(ui: Ui, run: Run | None) -> float:
    """What the list of steps needs to show its longest action whole."""
    longest = (
        max(map(in_words, set(run.episode.actions)), key=len, default="")
        if run and run.episode
        else ""
    )
    return ui.width(longest, SMALL) + 90


def step_list(ui: Ui, box: Box, run: Run | None, clock: Playback) -> None:
    """Every action of the run. Those of a plan that was cut short follow, greyed."""
    inside, theme = panel(ui, box, "Steps"), ui.theme
    if not run or not run.episode:
        return
    steps = run.episode.steps
    actions = [*run.episode.actions, *(run.beats[-1].dropped if run.beats else ())]
    if not actions:
        ui.text("None to take", inside.cut_top(LINE), BODY, theme.muted)
    current = math.ceil(clock.position) - 1
    for index, line in scrolled(
        ui, inside, "steps", len(actions), LINE, follow=max(0, current), margin=LINE
    ):
        click = partial(clock.seek, index + 1)
        step = steps[index] if index < len(steps) else None
        tip = (step.failure or step.action) if step else "Never reached"
        row(ui, Region(f"step:{index + 1}", Box(line), tip, click=click), chosen=index == current)
        ui.text(str(index + 1), line.cut_left(30, GAP), SMALL, theme.muted, "right")
        if step and (step.failure or step.decision.replanned):
            icon = "cross" if step.failure else "alert"
            ui.badge(icon, line.cut_right(24).center, theme.bad, theme.panel, 15)
        ink = theme.faint if not step else theme.text if index <= current else theme.muted
        words = in_words(actions[index])
        ui.text(words, line, BODY if ui.width(words) <= line.w else SMALL, ink)


def log(ui: Ui, box: Box, run: Run | None, clock: Playback) -> None:
    """What has happened so far, newest first."""
    inside = panel(ui, box, "Log")
    beats = [beat for beat in reversed(run.beats if run else ()) if beat.moment <= clock.index][:60]
    style = BODY if inside.w > 330 else SMALL
    heights = [len(ui.wrap(beat.text, inside.w - 56, style)) * style.leading + 6 for beat in beats]
    with scrolling(ui, inside, "log", sum(heights)) as content:
        for index, (beat, height) in enumerate(zip(beats, heights, strict=True)):
            line = content.cut_top(height)
            if line.top > inside.bottom:
                break
            row(ui, Region(f"beat:{index}", Box(line), click=partial(clock.seek, beat.moment)))
            line = line.inset(0, 3)
            first = line.cut_left(56).cut_top(style.leading)
            ui.text(str(beat.moment), first.cut_left(24, TIGHT), SMALL, ui.theme.muted, "right")
            _draw_sign(ui, first.inset(TIGHT, 0), beat, 16)
            ui.paragraph(beat.text, line, style, ui.theme.muted if index else None)
