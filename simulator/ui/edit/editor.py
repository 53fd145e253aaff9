"""What the Edit view needs from each kind of world that it can change."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from simulator.errors import InputError
from simulator.session.document import Source
from simulator.session.story import sentence
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import BODY, GAP, SMALL, TIGHT
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.view import Shell
from simulator.world.spec import Cell

LINE = 28


class Brush(NamedTuple):
    key: str
    sprite: str
    title: str
    letter: str = ""  # shown on a site's brush


class Editor(Protocol):
    page: str

    @property
    def pages(self) -> Mapping[str, Callable[[Box], None]]:
        """The inspector's forms by title. Each cuts what it uses off the top of its box."""

    def brushes(self) -> Sequence[Brush]: ...

    def commands(self) -> Sequence[Command]: ...

    def chosen(self, brush: str) -> None: ...

    def paint(self, cells: Sequence[Cell], brush: str | None) -> None:
        """No brush erases."""

    def grab(self, source: Cell) -> Callable[[Cell], None]:
        """Returns what moves this cell's content to another, afresh on each call."""

    def describe(self, cell: Cell) -> str: ...


def apply(shell: Shell, edit: Callable[[], Source]) -> None:
    """Make an edit, or say why not. All edits during one press of the mouse undo together."""
    try:
        shell.session.edit(edit(), shell.ui.presses if shell.ui.held else None)
    except InputError as error:
        shell.session.notice = sentence(error.cause)


def form_line(ui: Ui, box: Box, label: str, sprite: str = "", tip: str = "") -> Box:
    """Cut a labelled line off a form. Returns the room for its control."""
    line = box.cut_top(LINE, TIGHT)
    control = line.cut_right(112, TIGHT)
    ui.add(Region(f"label:{label}:{line.y}", Box(line), tip))
    if sprite:
        ui.sprite(sprite, line.cut_left(24, 6).center, 24)
    ui.text(label, line, BODY)
    return control


def form_note(ui: Ui, box: Box, text: str) -> None:
    height = len(ui.wrap(text, box.w, SMALL)) * SMALL.leading
    ui.paragraph(text, box.cut_top(height, GAP), SMALL, ui.theme.muted)
