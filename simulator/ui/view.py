"""What a top-level view is, and what the window lends it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from simulator.session.session import Session
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.ui import Ui


@dataclass
class Shell:
    ui: Ui
    session: Session
    show: Callable[[str], None]  # switch to the tab of that title
    presenting: bool = False  # large type: leave out what an audience does not need


class View(Protocol):
    """Made from a `Shell` when its tab is first shown."""

    def commands(self) -> Sequence[Command]:
        """What its keys do just now. These come before the window's own, and fill the help."""

    def update(self, seconds: float) -> None:
        """Let time pass. Called once a frame while the view is shown."""

    def draw(self, box: Box) -> None: ...


@runtime_checkable
class Guest(Protocol):
    """A view that may show a world other than the open one."""

    def subject(self) -> tuple[str, Command] | None:
        """What the top bar names in place of the open world, and what a click there does."""
