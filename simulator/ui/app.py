"""The whole interface on any surface: the top bar, one view, and what floats above them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pygame

from simulator.errors import InputError
from simulator.session.session import Session
from simulator.session.story import sentence
from simulator.ui.files import Files
from simulator.ui.help import Help
from simulator.ui.kit.commands import Command
from simulator.ui.kit.dialogs import tell
from simulator.ui.kit.layout import Box
from simulator.ui.kit.overlays import Menu, card, tooltip
from simulator.ui.kit.theme import CONTROL, GAP, PAD, STRONG, THEMES, TIGHT, TITLE
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import button
from simulator.ui.panel.side import WIDTH
from simulator.ui.panes import text_height
from simulator.ui.recorder import Recorder
from simulator.ui.tabs import TABS, Opener, tab_for
from simulator.ui.view import Guest, Shell, View

# Sizes in points. Below the least, and above the roomy, everything is scaled to fit.
LEAST, ROOMY, PRESENTING = (1024, 660), (1440, 810), (900, 540)
NOTICE_SECONDS = 4.0


class App:
    def __init__(self, session: Session, surface: pygame.Surface) -> None:
        self.session = session
        self.ui = Ui(surface, THEMES[session.storage.preferences.theme])
        self.shell = Shell(self.ui, session, self.show)
        self.files = Files(self.shell, self._reveal)
        self.recorder = Recorder(self.shell, self.files)
        self.closed = self.fullscreen = False
        self.tab = next(iter(TABS))
        self._views: dict[str, View] = {}
        self._notice = ("", 0.0)
        self._menu_at = Box(0, 0, 0, 0)
        self.commands = {command.id: command for command in self._commands()}

    @property
    def view(self) -> View:
        if self.tab not in self._views:
            self._views[self.tab] = TABS[self.tab](self.shell)
        return self._views[self.tab]

    @property
    def title(self) -> str:
        document = self.session.document
        return f"{'• ' * document.dirty}{document.name} - Hedgecraft".replace("\0", "")

    def show(self, tab: str) -> None:
        self.tab, self.ui.regions = tab, []

    def _reveal(self) -> None:
        """Leave a view that does not show the open world."""
        if isinstance(self.view, Guest):
            self.show("Watch")

    def handle(self, event: pygame.Event) -> None:
        with self._reporting():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self._quit()
            elif event.type == pygame.DROPFILE:
                self._take(Path(event.file))
            elif key := self.ui.handle(event):
                for command in (*self.view.commands(), *self.commands.values()):
                    if key in command.keys.split() and command.enabled():
                        command.run()
                        break

    def _take(self, path: Path) -> None:
        """A dropped file goes to the view that reads its kind, or else is a world or a plan."""
        self.ui.let_go()
        self.ui.finish_typing()
        self.ui.regions = []
        if tab := tab_for(path):
            self.show(tab)
            assert isinstance(self.view, Opener)
            self.view.open(path)
        else:
            self.files.open_path(path)

    def frame(self, surface: pygame.Surface, seconds: float) -> None:
        ui = self.ui
        ui.surface, ui.scale = surface, self._scale(surface.size)
        ui.now += seconds
        with self._reporting():
            self.session.update(seconds)
        with self._reporting():
            self.view.update(0 if ui.overlays else seconds)
        ui.begin()
        box = ui.bounds.inset(GAP)
        self._top_bar(box.cut_top(CONTROL + TIGHT, GAP))
        self.view.draw(box)
        with self._reporting():
            self.recorder.capture()
        self._show_notice()
        for overlay in list(ui.overlays):
            overlay.draw(ui)
        tooltip(ui)

    def _scale(self, size: tuple[int, int]) -> float:
        def fitting(points: tuple[int, int]) -> float:
            return min(size[0] / points[0], size[1] / points[1])

        if self.shell.presenting:
            return fitting(PRESENTING)
        return min(fitting(LEAST), max(self.ui.density, fitting(ROOMY)))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            message = str(error)
            tell(self.ui, "That did not work", message if error.source else sentence(message))

    def _commands(self) -> list[Command]:
        shell = self.shell
        tabs = [
            Command(f"tab:{tab}", f"{tab} view", str(number), partial(self.show, tab))
            for number, tab in enumerate(TABS, 1)
        ]
        return [
            *self.files.commands(),
            Command("record", "Record this run…", "ctrl+r", self.recorder.choose, "camera"),
            *tabs,
            Command("menu", "Files and recent worlds", "f10", self._open_menu, "menu"),
            Command("theme", "Dark or light", "t", self._switch_theme, "theme"),
            Command(
                "present",
                "Presentation mode",
                "p f5",
                lambda: setattr(shell, "presenting", not shell.presenting),
                "present",
                active=lambda: shell.presenting,
            ),
            Command(
                "full",
                "Full screen",
                "f11",
                lambda: setattr(self, "fullscreen", not self.fullscreen),
            ),
            Command("help", "All the keys", "? f1", self._open_help, "help"),
            Command("quit", "Quit", "ctrl+q", self._quit, "cross"),
        ]

    def _switch_theme(self) -> None:
        storage = self.session.storage
        storage.preferences.theme = "light" if self.ui.theme.name == "dark" else "dark"
        self.ui.theme = THEMES[storage.preferences.theme]
        storage.save_preferences()

    def _open_help(self) -> None:
        self.ui.open(Help(self.tab, self.view.commands(), list(self.commands.values())))

    def _open_menu(self) -> None:
        items = [*self.files.commands(), self.commands["record"], *self.files.recent()]
        self.ui.open(Menu(self._menu_at, [*items, self.commands["quit"]]))

    def _quit(self) -> None:
        self.ui.finish_typing()
        self.ui.overlays.clear()
        self.files.leaving(partial(setattr, self, "closed", True))

    def _top_bar(self, box: Box) -> None:
        ui, theme, document = self.ui, self.ui.theme, self.session.document
        widths = {tab: ui.width(tab, STRONG) + 2 * PAD + GAP for tab in TABS}
        tabs = box.middle(sum(widths.values()), box.h)
        self._menu_at = box.cut_left(box.h, GAP)
        button(ui, self._menu_at, self.commands["menu"])
        for name in ("help", "present", "theme", "record"):
            button(ui, box.cut_right(box.h, TIGHT), self.commands[name])
        tabs.x = min(max(tabs.x, box.x + 270), box.right - tabs.w - GAP)

        subject = self.view.subject() if isinstance(self.view, Guest) else None
        name, worlds = subject or (document.name + " •" * document.dirty, self.commands["worlds"])
        place = box.cut_left(min(ui.width(name, TITLE) + 76, tabs.x - box.x - GAP))
        if ui.add(Region("worlds", place, worlds.title, worlds.shortcut, worlds.run)):
            ui.fill(place, theme.raised)
        ui.sprite("agent-0", place.cut_left(42, TIGHT).center, 32)
        ui.icon("down", place.cut_right(28).center, theme.muted, 22)
        ui.text(name, place, TITLE)

        ui.fill(tabs, theme.panel)
        for tab, width in widths.items():
            place, command = tabs.cut_left(width), self.commands[f"tab:{tab}"]
            lit = ui.add(Region(command.id, place, command.title, command.shortcut, command.run))
            if tab == self.tab:
                ui.fill(place.inset(3), theme.wash(theme.accent), radius=6)
            ink = theme.accent if tab == self.tab else theme.text if lit else theme.muted
            ui.text(tab, place, STRONG, ink, "center")

    def _show_notice(self) -> None:
        ui = self.ui
        if self.session.notice:
            self._notice, self.session.notice = (self.session.notice, ui.now), ""
        text, since = self._notice
        if text and ui.now - since < NOTICE_SECONDS:
            height = text_height(ui, text, WIDTH - 2 * PAD, STRONG) + 2 * PAD
            box = ui.bounds.inset(GAP).cut_right(WIDTH).cut_bottom(height)  # clear of the run
            card(ui, box)
            ui.outline(box, ui.theme.accent, PAD, 1.5)
            ui.paragraph(text, box.inset(PAD), STRONG, align="center")
