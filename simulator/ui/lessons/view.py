"""The shelf of lessons, or the one that is open."""

from functools import lru_cache, partial
from pathlib import Path

import pygame

from simulator.errors import InputError
from simulator.session.lessons.course import Course
from simulator.session.lessons.file import lesson_files, load_lesson
from simulator.session.lessons.lesson import Lesson
from simulator.ui.board.picture import thumbnail
from simulator.ui.kit.commands import Command
from simulator.ui.kit.dialogs import FileDialog
from simulator.ui.kit.layout import Box
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import BODY, FIGURE, GAP, GOLD, INK, LABEL, PAD, SMALL, STRONG, TITLE
from simulator.ui.kit.ui import Region
from simulator.ui.kit.widgets import panel
from simulator.ui.lessons.page import Page
from simulator.ui.panes import BAR, text_height, tool
from simulator.ui.view import Shell
from simulator.world.grid import grid_world

ACROSS = 4


class LessonsView:
    def __init__(self, shell: Shell) -> None:
        self.ui, self.session = shell.ui, shell.session
        self.page: Page | None = None
        self.cursor, self.finished, self.shelf = 0, set[Path](), dict[Path, Lesson]()
        self._folder = Path.home()
        own = self.session.storage.folder
        for path in lesson_files(own and own / "lessons"):
            try:
                self.shelf[path.resolve()] = load_lesson(path)
            except InputError as error:
                self.session.notice = f"{path.name} is left off the shelf: {error.cause}"
        self.session.jobs["lesson"].warm()

    def open(self, path: Path) -> None:
        """The file is read afresh, so that its author sees each change."""
        lesson = self.shelf[path.resolve()] = load_lesson(path)
        self.ui.overlays.clear()
        self.cursor = list(self.shelf).index(path.resolve())
        self.page = Page(self.ui, Course(lesson, self.session.jobs["lesson"]), self._leave)

    def _leave(self, finished: bool) -> None:
        self.page = None
        self.session.jobs["lesson"].cancel()
        if finished:
            self.finished.add(list(self.shelf)[self.cursor])
            self._move(1)

    def _move(self, by: int) -> None:
        self.cursor = (self.cursor + by) % len(self.shelf)

    def _browse(self) -> None:
        def chosen(path: Path) -> None:
            self.open(path)
            self._folder = path.parent

        self.ui.open(FileDialog("Open a lesson", self._folder, (".toml",), chosen))

    def subject(self) -> tuple[str, Command] | None:
        if not self.page:
            return None
        shelf = next(each for each in self.commands() if each.id == "shelf")
        return self.page.course.lesson.spec.name, shelf

    def commands(self) -> list[Command]:
        if self.page:
            return self.page.commands()
        start = partial(self.open, list(self.shelf)[self.cursor])
        return [
            Command("begin", "Begin the chosen lesson", "return pagedown space", start, "play"),
            Command("next-lesson", "Next lesson", "right", partial(self._move, 1)),
            Command("last-lesson", "Previous lesson", "left pageup", partial(self._move, -1)),
            Command("lower", "The lesson below", "down", partial(self._move, ACROSS)),
            Command("upper", "The lesson above", "up", partial(self._move, -ACROSS)),
            Command("open-lesson", "Open a lesson file…", "o", self._browse, "folder"),
        ]

    def update(self, seconds: float) -> None:
        if self.page and self.page.course.exhibit:
            self.page.course.clock.advance(seconds)

    def draw(self, box: Box) -> None:
        if self.page:
            self.page.draw(box)
            return
        ui, commands = self.ui, {each.id: each for each in self.commands()}
        head = panel(ui, box.cut_top(BAR, GAP))
        tool(ui, head, commands["begin"], "Begin", primary=True)
        tool(ui, head, commands["open-lesson"], "Open a file")
        head.cut_left(ui.text("Lessons", head, TITLE), PAD)
        ui.text("Predict, watch it run, try it, and see why.", head, BODY, ui.theme.muted)
        lessons = list(self.shelf.items())
        height = (box.h - GAP) / 2 - 24 * (len(lessons) > 2 * ACROSS) - 0.01
        for index, card in scrolled(
            ui, box, "shelf", len(lessons), height, columns=ACROSS, gap=GAP, follow=self.cursor
        ):
            self._card(card, index, *lessons[index])

    def _card(self, box: Box, index: int, path: Path, lesson: Lesson) -> None:
        ui, theme = self.ui, self.ui.theme
        lit = ui.add(Region(f"lesson:{path.stem}", Box(box), click=partial(self.open, path)))
        inside = panel(ui, box)
        if lit or index == self.cursor:
            ui.outline(box, theme.accent if index == self.cursor else theme.muted, PAD, 2)
        heading, style = (FIGURE, BODY) if inside.w > 270 else (STRONG, SMALL)
        words = inside.cut_bottom(
            heading.leading + (2 if inside.w > 270 else 3) * style.leading + 4, GAP
        )
        ui.fill(inside, theme.raised)
        ui.stamp(_cover(lesson, ui.rect(inside.inset(4)).size), inside.center)
        number = words.cut_left(24, GAP).cut_top(heading.leading)
        if path in self.finished:
            ui.badge("check", number.center, theme.good, theme.panel, 22)
        else:
            ui.circle(number.center, 11, GOLD)
            ui.text(str(index + 1), number, LABEL, INK, "center")
        height = min(2 * heading.leading, text_height(ui, lesson.title, words.w, heading))
        ui.paragraph(lesson.title, words.cut_top(height, 2), heading)
        ui.paragraph(lesson.about, words, style, theme.muted)


@lru_cache(maxsize=32)
def _cover(lesson: Lesson, size: tuple[int, int]) -> pygame.Surface:
    world = grid_world(lesson.spec)
    scene = world.scene(world.start.state, world.start.hidden)
    return thumbnail(scene, (max(1, size[0]), max(1, size[1])), world.hidden_odds(world.start))
