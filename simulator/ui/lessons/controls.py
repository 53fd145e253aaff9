"""What a step lets the learner change."""

from functools import partial

from simulator.session.lessons.course import Course
from simulator.session.lessons.lesson import MAX_NUMBER, Control
from simulator.session.story import counted
from simulator.ui.kit.commands import Command
from simulator.ui.kit.fields import stepper
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import GAP, LABEL, PAD, STRONG, WIDE
from simulator.ui.kit.ui import Ui
from simulator.ui.kit.widgets import button, button_width, choices, segmented, slider
from simulator.ui.panel.side import MODES
from simulator.ui.panes import tool

SAMPLE_COUNTS = (5, 10, 20, 50, 100, 200)


def reset_command(course: Course) -> Command:
    return Command(
        "reset",
        "Put this step back as it was",
        "u",
        partial(course.go, course.index),
        "undo",
        lambda: course.setup != course.step.setup,
    )


def control_bar(ui: Ui, line: Box, course: Course) -> None:
    tool(ui, line, reset_command(course))
    line.cut_right(GAP)
    controls = course.step.controls
    for control, box in zip(controls, line.columns(len(controls), WIDE), strict=True):
        _control(ui, box, course, control)


def _control(ui: Ui, box: Box, course: Course, control: Control) -> None:
    setup = course.setup

    def label(words: str) -> None:
        box.cut_left(ui.text(words, box, LABEL, ui.theme.muted), PAD)

    def change(value: object) -> None:
        course.change(**{control: value})

    if control == "sample":
        label("Sample")
        stepper(ui, box.cut_left(min(box.w, 132)), "sample", setup.sample, change, 0, MAX_NUMBER)
    elif control == "seed":
        again = partial(change, (setup.seed + 1) % MAX_NUMBER)
        command = Command("redraw", f"These are of seed {setup.seed}", "", again, "dice")
        button(
            ui, box.cut_left(min(box.w, button_width(ui, "New samples"))), command, "New samples"
        )
    elif control == "samples":
        label("Samples")
        tips = {count: counted(count, "sample") for count in SAMPLE_COUNTS}
        options = choices("samples", tips, setup.samples, change)
        segmented(ui, box, dict(zip(map(str, tips), options, strict=True)))
    elif control == "on_fail":
        label("On failure")
        options = choices("mode", MODES, setup.on_fail, change)
        segmented(ui, box, dict(zip(MODES, options, strict=True)))
    elif control == "who":
        names = {name: f"Show {name}" for name in course.step.who}
        options = choices("who", names, course.chosen, course.choose)
        segmented(ui, box, dict(zip(names, options, strict=True)))
    elif control == "max_steps":
        usual = course.lesson.spec.max_steps or 1
        limit, low, span = setup.max_steps or usual, max(1, usual // 2), 2 * usual
        label("Step limit")
        ui.text(str(limit), box.cut_left(30), STRONG)
        slider(
            ui, box, "limit", (limit - low) / span, lambda share: change(low + round(share * span))
        )
    else:
        advice = {"look": "Click a site to look at it.", "remove": "Click a block to remove it."}
        ui.icon(
            "eye" if control == "look" else "hammer", box.cut_left(22, GAP).center, ui.theme.accent
        )
        ui.text(advice[control], box, STRONG)
