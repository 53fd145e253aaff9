"""The page that lists every key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from simulator.ui.kit.commands import Command
from simulator.ui.kit.overlays import dialog, keycap
from simulator.ui.kit.scroll import scrolling
from simulator.ui.kit.theme import GAP, SMALL, WIDE
from simulator.ui.kit.ui import Ui
from simulator.ui.kit.widgets import caption

LINE = 25
MOUSE = "On a map, the wheel zooms and a drag pans (the middle button, where a tool is in hand)."


@dataclass(eq=False)
class Help:
    groups: Mapping[str, Sequence[Command]]

    def draw(self, ui: Ui) -> None:
        lines: list[str | Command] = []
        for heading, commands in self.groups.items():
            lines += [heading, *(command for command in commands if command.keys), ""]
        length = -(-len(lines) // 3)
        inside = dialog(ui, self, "Keys", 1020, length * LINE + 104)
        ui.text(MOUSE, inside.cut_bottom(20, GAP), SMALL, ui.theme.muted)
        with scrolling(ui, inside, "help", length * LINE) as content:
            for index, column in enumerate(content.columns(3, WIDE)):
                for line in lines[index * length : (index + 1) * length]:
                    place = column.cut_top(LINE)
                    if isinstance(line, str):
                        caption(ui, place, line)
                    else:
                        keycap(ui, place, line.shortcut)
                        ui.text(line.title, place, SMALL)

    def press(self, ui: Ui, key: str) -> None:
        if key in ("escape", "return", "?", "f1"):
            ui.close(self)
