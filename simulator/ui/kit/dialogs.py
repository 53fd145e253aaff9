"""Questions, messages and the file browser."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from simulator.ui.kit.commands import Command
from simulator.ui.kit.entry import Entry
from simulator.ui.kit.fields import field
from simulator.ui.kit.layout import Box
from simulator.ui.kit.overlays import dialog
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import BODY, CONTROL, GAP, PAD, SMALL, WIDE
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import button, button_width, row

Answers = Mapping[str, Callable[[], object] | None]


def answer_row(ui: Ui, box: Box, answers: Answers, close: Callable[[], object]) -> None:
    """Buttons from the right. The first is the one that Enter takes."""

    def answer(then: Callable[[], object] | None) -> None:
        close()
        if then:
            then()

    for index, (label, then) in enumerate(answers.items()):
        place = box.cut_right(max(88, button_width(ui, label, icon=False)), GAP)
        command = Command(f"answer:{label}", "", "", partial(answer, then))
        button(ui, place, command, label, primary=index == 0)


@dataclass(eq=False)
class Question:
    title: str
    message: str
    answers: Answers

    def draw(self, ui: Ui) -> None:
        lines = len(ui.wrap(self.message, 520 - 2 * WIDE))
        inside = dialog(ui, self, self.title, 520, 124 + lines * BODY.leading, dismiss=False)
        answer_row(ui, inside.cut_bottom(CONTROL, PAD), self.answers, partial(ui.close, self))
        ui.paragraph(self.message, inside)

    def press(self, ui: Ui, key: str) -> None:
        if key in ("return", "escape"):
            ui.close(self)
        if key == "return" and (then := next(iter(self.answers.values()))):
            then()


def tell(ui: Ui, title: str, message: str) -> None:
    shown = (each for each in ui.overlays if isinstance(each, Question))
    if not any(each.message == message for each in shown):
        ui.open(Question(title, message, {"OK": None}))


class FileDialog:
    """Choose a file to open, or, given a name to start from, one to write."""

    def __init__(
        self,
        title: str,
        folder: Path,
        suffixes: tuple[str, ...],
        choose: Callable[[Path], object],
        name: str = "",
    ) -> None:
        self.title, self.suffixes, self.choose = title, suffixes, choose
        self.name, self.saving, self.fresh = name, bool(name), True
        self._enter(folder)

    def _enter(self, folder: Path) -> None:
        self.folder, self.problem = folder.resolve(), ""
        try:
            with os.scandir(folder) as listing:
                found = [(not each.is_dir(), each.name) for each in listing if each.name[0] != "."]
        except OSError as error:
            found, self.problem = [], f"Cannot list this folder: {error.strerror}."
        self.entries = [
            (is_file, name)
            for is_file, name in sorted(found, key=lambda each: (each[0], each[1].casefold()))
            if not is_file or name.lower().endswith(self.suffixes)
        ]

    def draw(self, ui: Ui) -> None:
        theme = ui.theme
        inside = dialog(ui, self, self.title, 640, 500, dismiss=False)
        if self.fresh:
            ui.entry, self.fresh = (
                Entry("file-name", self.name, self._rename, len(self.name)),
                False,
            )
        head = inside.cut_top(CONTROL, GAP)
        parent = Command(
            "parent", "Parent folder", "", lambda: self._enter(self.folder.parent), "up"
        )
        home = Command("home", "Home folder", "", lambda: self._enter(Path.home()))
        button(ui, head.cut_left(CONTROL, GAP), parent)
        button(ui, head.cut_left(68, PAD), home, "Home")
        ui.text(str(self.folder), head, BODY, theme.muted)
        foot = inside.cut_bottom(CONTROL, GAP)
        verb = "Save" if self.saving else "Open"
        answers = {verb: partial(self._accept, ui), "Cancel": partial(ui.close, self)}
        answer_row(ui, foot, answers, lambda: None)
        field(ui, foot, "file-name", self.name, self._rename, "A name or a path")
        note = self.problem or f"Folders and {', '.join(self.suffixes)} files"
        ui.text(note, inside.cut_bottom(20, GAP), SMALL, theme.bad if self.problem else theme.muted)
        ui.outline(inside, theme.line)
        if not self.entries:
            ui.text("Nothing of that kind here yet", inside, BODY, theme.muted, "center")
        listing = inside.inset(PAD, 6)
        for index, line in scrolled(ui, listing, f"in:{self.folder}", len(self.entries), 30):
            is_file, name = self.entries[index]
            click = partial(self._click, ui, is_file, name)
            row(ui, Region(f"file:{name}", line, click=click), chosen=name == self.name)
            ui.icon("file" if is_file else "folder", line.cut_left(34).center, theme.muted)
            ui.text(name, line)

    def press(self, ui: Ui, key: str) -> None:
        if key == "escape":
            ui.close(self)
        elif key == "return":
            self._accept(ui)

    def _rename(self, name: str) -> None:
        self.name = name.strip()

    def _click(self, ui: Ui, is_file: bool, name: str) -> None:
        if not is_file:
            self._enter(self.folder / name)
            return
        self.name = name
        if not self.saving:
            self._accept(ui)

    def _accept(self, ui: Ui) -> None:
        path = self.folder / os.path.expanduser(self.name)  # noqa: PTH111 (Path's can raise)
        if os.path.isdir(path):  # noqa: PTH112
            self._enter(path)
            self.name, self.fresh = "", True
            return
        if self.saving and path.suffix.lower() not in self.suffixes:
            path = path.with_name(path.name + self.suffixes[0])

        def finish() -> None:
            ui.close(self)
            self.choose(path)

        if self.saving and os.path.exists(path):  # noqa: PTH110
            message = f"{path.name} is already there. Its contents will be replaced."
            ui.open(Question("Replace this file?", message, {"Replace": finish, "Cancel": None}))
        else:
            finish()
