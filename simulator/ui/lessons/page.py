"""An open lesson: its words on the left, and what they speak of on the right."""

from collections.abc import Callable
from functools import partial

from simulator.session.lessons.course import Course
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.theme import (
    BODY,
    CONTROL,
    FIGURE,
    GAP,
    GOLD,
    INK,
    LABEL,
    PAD,
    SMALL,
    STRONG,
    TIGHT,
    TITLE,
    Type,
)
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import button, panel, row
from simulator.ui.lessons.bars import ROW, STACKED_ROW, bars
from simulator.ui.lessons.controls import control_bar, reset_command
from simulator.ui.lessons.exhibits import Exhibits
from simulator.ui.lessons.prose import prose
from simulator.ui.panes import BAR, text_height

LETTERS = "abcd"
AROUND_A_MAP = 80  # the height of its legend and its goal
ICONS = {"predict": "help", "run": "play", "try": "sliders", "explain": "eye"}


class Page:
    def __init__(self, ui: Ui, course: Course, leave: Callable[[bool], object]) -> None:
        """`leave` is told whether the lesson was finished."""
        self.ui, self.course, self.leave, self.exhibits = ui, course, leave, Exhibits(ui, course)

    @property
    def last(self) -> bool:
        return self.course.index == len(self.course.lesson.steps) - 1

    def commands(self) -> list[Command]:
        course = self.course
        guesses = [
            Command(
                f"guess:{number}",
                f"Choose answer {key.upper()}",
                key,
                partial(course.guess, number),
            )
            for number, key in enumerate(LETTERS[: len(course.step.choices)], 1)
        ]
        return [
            Command("next", "Next step", "right pagedown down return", partial(self._turn, 1)),
            Command("previous", "Previous step", "left pageup up", partial(self._turn, -1)),
            *guesses,
            Command("play", "Play or pause", "space", course.clock.toggle, "play"),
            reset_command(course),
            Command("shelf", "All lessons", "escape", partial(self.leave, False), "left"),
        ]

    def _turn(self, by: int) -> None:
        if 0 <= self.course.index + by < len(self.course.lesson.steps):
            self.course.go(self.course.index + by)
        else:
            self.leave(by > 0)

    def draw(self, box: Box) -> None:
        ui, course, step = self.ui, self.course, self.course.step
        words = panel(ui, box.cut_left(clamp(box.w * 0.33, 320, 460), GAP)).inset(TIGHT, 0)
        if step.controls:
            control_bar(ui, panel(ui, box.cut_top(BAR, GAP)), course)
        self._frame(words)
        rows, columns = course.lesson.spec.size
        unused = box.h - AROUND_A_MAP - box.w * rows / columns if step.show == "map" else 0
        beneath, beside = len(step.bars) * ROW + 20, len(step.bars) * STACKED_ROW
        crowded = words.h - beside < text_height(ui, step.text, words.w, Type(18)) + 30
        if step.bars and (crowded or unused > beneath):
            bars(ui, panel(ui, box.cut_bottom(beneath, GAP)), course)
        elif step.bars:
            bars(ui, words.cut_bottom(beside, GAP), course, stacked=True)
        prose(ui, words, step.text, course.exhibit.values if course.exhibit else {})
        self.exhibits.draw(box)

    def _frame(self, box: Box) -> None:
        """All that surrounds the text, cut off the box."""
        ui, course, commands = self.ui, self.course, {each.id: each for each in self.commands()}
        title = course.lesson.title
        style = TITLE if ui.width(title, TITLE) <= box.w - CONTROL - GAP else STRONG
        height = text_height(ui, title, box.w - CONTROL - GAP, style)
        head = box.cut_top(max(CONTROL, height), GAP)
        button(ui, head.cut_left(CONTROL, GAP).cut_top(CONTROL), commands["shelf"])
        ui.paragraph(title, head.middle(head.w, height), style)
        self._trail(box.cut_top(28, PAD))
        foot = box.cut_bottom(36, PAD)
        button(ui, foot.cut_left(96, GAP), commands["previous"], "Back")
        button(ui, foot, commands["next"], "Finish" if self.last else "Next", primary=True)
        for claim in course.broken_claims[:1]:
            self._note(box, "alert", f"The lesson claims that {claim}, and that does not hold.")
        self._verdict(box)
        self._choices(box)

    def _trail(self, line: Box) -> None:
        """A stop for each step. The present one is named."""
        ui, theme, course = self.ui, self.ui.theme, self.course
        steps = course.lesson.steps
        small = (line.w - 104) / max(1, len(steps) - 1)
        for index, step in enumerate(steps):
            present = index == course.index
            box = line.cut_left(104 if present else small).inset(min(2, small / 8), 0)
            tip = f"Step {index + 1} of {len(steps)}: {step.kind}"
            lit = ui.add(
                Region(f"stop:{index + 1}", Box(box), tip, click=partial(course.go, index))
            )
            ui.fill(box, GOLD if present else theme.line if lit else theme.raised)
            if present:
                words = step.kind.upper()
                content = box.middle(ui.width(words, LABEL) + 22, box.h)
                ui.icon(ICONS[step.kind], content.cut_left(18, TIGHT).center, INK, 16)
                ui.text(words, content, LABEL, INK)
            elif box.w > 16:
                ink = theme.accent if index < course.index else theme.muted
                ui.icon(ICONS[step.kind], box.center, ink, 16)

    def _choices(self, box: Box) -> None:
        ui, theme, course = self.ui, self.ui.theme, self.course
        style = FIGURE._replace(bold=False) if box.h > 420 else BODY
        for number, words in reversed(list(enumerate(course.step.choices, 1))):
            height = min(3 * style.leading, text_height(ui, words, box.w - 56, style))
            line = box.cut_bottom(height + (20 if box.h > 260 else 12), 6)
            chosen, letter = course.guesses.get(course.index) == number, LETTERS[number - 1].upper()
            ui.outline(line, theme.line)
            row(
                ui,
                Region(f"guess:{number}", Box(line), click=partial(course.guess, number)),
                chosen,
            )
            spot = line.cut_left(46)
            ui.circle(spot.center, 12, GOLD if chosen else theme.line)
            ui.text(letter, spot, LABEL, INK if chosen else None, "center")
            line.cut_right(10)
            ui.paragraph(words, line.middle(line.w, height), style)

    def _verdict(self, box: Box) -> None:
        course = self.course
        if (asked := course.question) is None:
            return
        question, guess = course.lesson.steps[asked], course.guesses.get(asked)
        answer = question.choices[question.answer - 1]
        if course.step.kind != "explain":
            if guess and box.h > 360:
                self._note(box, "help", f"You predicted: {question.choices[guess - 1]}")
        elif guess == question.answer:
            self._note(box, "check", f"You were right: {answer}")
        elif guess:
            self._note(box, "cross", f"Not {LETTERS[guess - 1].upper()}. The answer: {answer}")
        else:
            self._note(box, "star", f"The answer: {answer}")

    def _note(self, box: Box, icon: str, words: str) -> None:
        ui, theme, style = self.ui, self.ui.theme, STRONG if box.h > 360 else SMALL
        color = {"check": theme.good, "star": theme.accent, "help": theme.muted}.get(
            icon, theme.bad
        )
        height = min(4 * style.leading, text_height(ui, words, box.w - 50, style))
        note = box.cut_bottom(height + 2 * GAP, GAP)
        ui.fill(note, theme.wash(color, 0.2))
        ui.badge(icon, note.cut_left(42).center, color, theme.panel, 22)
        note.cut_right(GAP)
        ui.paragraph(words, note.middle(note.w, height), style)
