"""The actions open to someone who plays or plans by hand, as buttons."""

from collections.abc import Callable, Sequence
from functools import partial

from simulator.planning.task import Action
from simulator.session.story import in_words
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.overlays import Menu
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import BODY, CONTROL, GAP, TIGHT
from simulator.ui.kit.ui import Ui
from simulator.ui.kit.widgets import button, button_width, caption

MOST = 500


class Actions:
    def __init__(
        self, ui: Ui, options: Callable[[], Sequence[Action]], take: Callable[[Action], object]
    ) -> None:
        self.ui, self.options, self.take = ui, options, take
        self.menu = Command("actions", "Every action here", "a", self._list, "down", options)
        self._anchor = Box(0, 0, 0, 0)

    def _commands(self) -> list[Command]:
        return [
            Command(f"do:{action}", in_words(action), "", partial(self.take, action))
            for action in self.options()[:MOST]
        ]

    def _list(self) -> None:
        self.ui.open(Menu(self._anchor, self._commands()))

    def row(self, box: Box, otherwise: str) -> None:
        """As many as fit in one line, cut off the bottom of the box."""
        ui, commands, line = self.ui, self._commands(), box.cut_bottom(CONTROL, GAP)
        self._anchor = line.cut_right(CONTROL, TIGHT)
        button(ui, self._anchor, self.menu)
        if not commands:
            ui.text(otherwise, line, BODY, ui.theme.faint)
        for command in commands:
            if (width := button_width(ui, command.title, icon=False)) > line.w:
                break
            button(ui, line.cut_left(width, TIGHT), command, command.title)

    def grid(self, box: Box, height: float) -> None:
        """All of them, cut off the bottom of the box."""
        ui, commands, box = self.ui, self._commands(), box.cut_bottom(height, GAP)
        self._anchor = box.cut_top(20, TIGHT)
        caption(ui, Box(self._anchor), "Actions", "" if commands else "none applies")
        widest = max((button_width(ui, each.title, False) for each in commands), default=box.w)
        across = int(clamp(box.w // (widest + TIGHT), 1, max(1, min(4, len(commands)))))
        tall = max(CONTROL, (box.h + TIGHT) / max(1, -(-len(commands) // across)) - TIGHT - 0.01)
        for at, spot in scrolled(ui, box, "deeds", len(commands), tall, columns=across, gap=TIGHT):
            button(ui, spot, commands[at], commands[at].title)
