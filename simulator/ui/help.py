"""The page that lists every key."""

from collections.abc import Sequence
from dataclasses import dataclass

from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.overlays import dialog, keycap
from simulator.ui.kit.scroll import scrolling
from simulator.ui.kit.theme import GAP, SMALL, WIDE
from simulator.ui.kit.ui import Ui
from simulator.ui.kit.widgets import caption

LINE = 24
SCROLLS = {"up": -2, "down": 2, "pageup": -12, "pagedown": 12}
MOUSE = "On a map, the wheel zooms and a drag pans (the middle button, where a tool is in hand)."


def key_list(ui: Ui, box: Box, heading: str, commands: Sequence[Command]) -> None:
    """Cut off the top of the box."""
    caption(ui, box.cut_top(LINE), heading)
    for command in commands:
        keycap(ui, line := box.cut_top(LINE), command.shortcut)
        ui.text(command.title, line, SMALL)


@dataclass(eq=False)
class Help:
    tab: str
    own: Sequence[Command]  # the view's, in two columns
    general: Sequence[Command]

    def draw(self, ui: Ui) -> None:
        own, general = ([each for each in group if each.keys] for group in (self.own, self.general))
        half = -(-len(own) // 2)
        columns = ((self.tab, own[:half]), ("", own[half:]), ("Anywhere", general))
        height = (1 + max(half, len(general))) * LINE
        inside = dialog(ui, self, "Keys", 1020, height + 104)
        ui.text(MOUSE, inside.cut_bottom(20, GAP), SMALL, ui.theme.muted)
        with scrolling(ui, inside, "help", height) as content:
            for (heading, commands), box in zip(columns, content.columns(3, WIDE), strict=True):
                key_list(ui, box, heading, commands)

    def press(self, ui: Ui, key: str) -> None:
        if key in ("escape", "return", "?", "f1"):
            ui.close(self)
        elif key in SCROLLS:
            ui.scrolls["help"] = ui.scrolls.get("help", 0) + SCROLLS[key] * LINE
