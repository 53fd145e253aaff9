"""Brushes and forms on the left, the map in the middle, and live scores on the right."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import eq

import pygame

from simulator.planning.lifted import Problem
from simulator.session.story import Beat, route
from simulator.ui.board.board import Board, Odds
from simulator.ui.edit.editor import Editor
from simulator.ui.edit.grid import GridEditor
from simulator.ui.edit.minecraft import MinecraftEditor
from simulator.ui.edit.source import source_text
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.scroll import scrolled, scrolling
from simulator.ui.kit.theme import (
    BODY,
    CONTROL,
    EMBER,
    GAP,
    GOLD,
    INK,
    LABEL,
    PAD,
    PAPER,
    SMALL,
    TIGHT,
    VIOLET,
)
from simulator.ui.kit.ui import Drag, Region
from simulator.ui.kit.widgets import (
    button,
    button_row,
    button_width,
    choices,
    estimate,
    panel,
    percent,
    segmented,
)
from simulator.ui.panel.side import WIDTH, SidePanel
from simulator.ui.view import Shell
from simulator.ui.watch.gallery import Gallery
from simulator.ui.watch.narration import headline
from simulator.uncertainty.world import World
from simulator.world.minecraft import MinecraftWorld
from simulator.world.minecraft_edits import written_blocks
from simulator.world.scene import MapWorld, Scene, cell_name
from simulator.world.spec import PRESENCE, Cell, WorldSpec

LEFT, SWATCH, TRIMMINGS = 264, 44, 140
TOOLS = {
    "Paint": ("Paint with the brush; the right button erases", "b", "pencil"),
    "Erase": ("Erase", "e", "eraser"),
    "Drag": ("Drag what is in a cell to another", "v", "move"),
}


class EditView:
    def __init__(self, shell: Shell) -> None:
        self.shell, self.ui, self.session = shell, shell.ui, shell.session
        self.board, self.side = Board(), SidePanel(shell, watch=partial(shell.show, "Watch"))
        self.gallery = Gallery(self.ui, self.session)
        self.tool, self._brush = "Paint", ""
        self._grid, self._minecraft = GridEditor(shell, self._choose), MinecraftEditor(shell)
        self._last: Cell | None = None  # of the stroke
        self._drop: Callable[[Cell], None] | None = None
        self._form_height = 0.0
        self._prior: tuple[World, Scene, Mapping[Cell, Odds]] | None = None

    @property
    def editor(self) -> Editor | None:
        source = self.session.document.source
        if isinstance(source, WorldSpec):
            return self._grid
        return self._minecraft if isinstance(source, Problem) else None

    @property
    def brush(self) -> str:
        keys = [each.key for each in self.editor.brushes()] if self.editor else [""]
        return self._brush if self._brush in keys else keys[0]

    def commands(self) -> list[Command]:
        session, history = self.session, self.session.document.history
        if not self.editor:
            return self.side.commands()
        return [
            *(
                Command(
                    f"tool:{tool}",
                    tip,
                    key,
                    partial(setattr, self, "tool", tool),
                    icon,
                    active=partial(eq, tool, self.tool),
                )
                for tool, (tip, key, icon) in TOOLS.items()
            ),
            Command("next-brush", "Next brush", "] right", partial(self._turn_brush, 1)),
            Command("last-brush", "Previous brush", "[ left", partial(self._turn_brush, -1)),
            *self.editor.commands(),
            Command("form", "Next form", "f", self._next_form),
            Command("undo", "Undo", "ctrl+z", session.undo, "undo", lambda: history.past),
            Command(
                "redo", "Redo", "ctrl+shift+z ctrl+y", session.redo, "redo", lambda: history.future
            ),
            Command(
                "try", "Watch this plan run", "space", partial(self.shell.show, "Watch"), "play"
            ),
            *self.side.commands(),
            *self.board.commands(),
        ]

    def update(self, seconds: float) -> None:
        """Nothing moves here but the water."""

    def _choose(self, brush: str) -> None:
        self._brush, self.tool = brush, "Paint"
        if self.editor:
            self.editor.chosen(brush)

    def _turn_brush(self, by: int) -> None:
        if self.editor:
            keys = [each.key for each in self.editor.brushes()]
            self._choose(keys[(keys.index(self.brush) + by) % len(keys)])

    def _next_form(self) -> None:
        if editor := self.editor:
            pages = list(editor.pages)
            editor.page = pages[(pages.index(editor.page) + 1) % len(pages)]

    def _stroke(self, event: Drag) -> None:
        editor, cell = self.editor, self.board.cell_at(event.at)
        if event.phase != "move":
            self._last = self._drop = None
        if editor is None or cell is None or cell == self._last or event.phase == "release":
            self._last = cell and self._last
            return
        erasing = self.tool == "Erase" or event.button == pygame.BUTTON_RIGHT
        if erasing or self.tool == "Paint":
            editor.paint(_between(self._last, cell), None if erasing else self.brush)
        elif event.phase == "press":
            self._drop = editor.grab(cell)
        elif self._drop:
            self._drop(cell)
        self._last = cell

    def draw(self, box: Box) -> None:
        ui, editor, world = self.ui, self.editor, self.session.world
        self.side.draw(box.cut_right(WIDTH, GAP))
        if editor is None or not isinstance(world, MapWorld):
            source_text(ui, box, self.session.document)
            return
        if not self._prior or self._prior[0] is not world:
            start = world.start
            self._prior = (world, world.scene(start.state, start.hidden), world.hidden_odds(start))
            if isinstance(world, MinecraftWorld):  # whose prior would draw every block alike
                self._prior = (
                    world,
                    self._prior[1]._replace(blocks=written_blocks(world.problem)),
                    {},
                )
        _, scene, odds = self._prior
        left = box.cut_left(SWATCH + 2 * PAD if self.shell.presenting else LEFT, GAP)
        self._brushes(left, editor)
        if not self.shell.presenting:
            self._inspector(panel(ui, left), editor)
        spare = box.h - TRIMMINGS - (box.w - 2 * PAD) * scene.rows / scene.columns - GAP
        if spare > 130:
            self.gallery.grid(panel(ui, box.cut_bottom(spare, GAP), "Samples"), beside=False)
        inside = panel(ui, box)
        self._toolbar(inside.cut_top(CONTROL, GAP))
        headline(ui, inside.cut_bottom(42, GAP), self._verdict(), [self.board.fitting])
        status = inside.cut_bottom(22, TIGHT)
        cell = self._map(inside, scene, odds)
        ui.text(
            self._status(editor, cell), status, SMALL if status.w < 520 else BODY, ui.theme.muted
        )

    def _status(self, editor: Editor, cell: Cell | None) -> str:
        run, presence = self.session.run, self.session.settings.presence
        if cell:
            misses = run and run.misses.get(cell)
            failing = f"; first miss in {percent(misses)} of samples" if misses else ""
            return f"({cell_name(cell)})  {editor.describe(cell)}{failing}"
        if presence != PRESENCE:
            return f"The odds shown are scaled to a presence of {presence:.0%}"
        return TOOLS[self.tool][0]

    def _map(self, box: Box, scene: Scene, odds: Mapping[Cell, Odds]) -> Cell | None:
        board, session = self.board, self.session
        with board.showing(self.ui, box, scene):
            if row := session.row:
                board.path(route(scene.agent, row.plan), VIOLET if row.hedged else GOLD)
            board.prior(scene, odds)
            board.agent(scene.agent)
            board.odds(odds)
            if session.run and (worst := next(iter(session.run.misses), None)):
                board.mark(worst, "alert", EMBER)
            if cell := board.accept(self.ui, "map", stroke=self._stroke):
                board.frame(cell, PAPER)
        return cell

    def _verdict(self) -> Beat:
        """How the plan on show fares, and how that has moved since it was pinned."""
        session, row = self.session, self.session.row
        if session.analysis.lack:
            return Beat(0, "failure", f"No solution: {session.analysis.lack}.")
        truth = row and session.analysis.truth(row)
        if not row or not truth:
            return Beat(0, "start", "Scoring…" if session.busy else "No plan was found.")
        pin = None if row.hedged else session.analysis.pins.get(row.plan)
        was = pin.success if pin and pin.success is not None else truth.value
        text = f"{row.title} succeeds {estimate(truth)}"
        if abs(truth.value - was) < 0.0005:
            return Beat(0, "start", f"{text} of the time.")
        if truth.value < was:
            return Beat(0, "failure", f"{text}, down from {was:.1%}.")
        return Beat(0, "success", f"{text}, up from {was:.1%}.")

    def _toolbar(self, box: Box) -> None:
        ui, commands = self.ui, {each.id: each for each in self.commands()}
        button(ui, box.cut_right(button_width(ui, "Run"), GAP), commands["try"], "Run")
        for name in ("redo", "undo"):
            button(ui, box.cut_right(CONTROL, TIGHT), commands[name])
        button_row(ui, box, {tool: commands[f"tool:{tool}"] for tool in TOOLS})

    def _brushes(self, box: Box, editor: Editor) -> None:
        ui, brushes, chosen = self.ui, editor.brushes(), self.brush
        columns = 1 if self.shell.presenting else 5
        height = min(3, -(-len(brushes) // columns)) * (SWATCH + TIGHT) + 40
        inside = panel(ui, box) if columns == 1 else panel(ui, box.cut_top(height, GAP), "Brushes")
        follow = [each.key for each in brushes].index(chosen)
        for index, place in scrolled(
            ui, inside, "brushes", len(brushes), SWATCH, columns=columns, gap=TIGHT, follow=follow
        ):
            brush = brushes[index]
            hovered = ui.add(
                Region(
                    f"brush:{brush.key}",
                    Box(place),
                    brush.title,
                    "[ ]",
                    partial(self._choose, brush.key),
                )
            )
            lit = brush.key == chosen and self.tool == "Paint"
            ui.fill(place, GOLD if lit else ui.theme.line if hovered else ui.theme.raised)
            ui.sprite(brush.sprite, place.center, 32)
            if brush.letter:
                corner = Box(place.right - 19, place.bottom - 20, 17, 18)
                ui.fill(corner, INK, radius=5)
                ui.text(brush.letter, corner, LABEL, PAPER, "center")

    def _inspector(self, box: Box, editor: Editor) -> None:
        ui, pages = self.ui, editor.pages
        tabs = choices(
            "form",
            {page: f"{page} settings" for page in pages},
            editor.page,
            partial(setattr, editor, "page"),
            "f",
        )
        segmented(ui, box.cut_top(28, GAP), dict(zip(pages, tabs, strict=True)))
        with scrolling(ui, box, f"form:{editor.page}", self._form_height) as content:
            top, content.h = content.y, 10**6
            pages[editor.page](content)
            self._form_height = content.y - top


def _between(last: Cell | None, cell: Cell) -> list[Cell]:
    """The cells after the last one up to this, so that a quick stroke leaves no gaps."""
    if last is None:
        return [cell]
    down, across = cell[0] - last[0], cell[1] - last[1]
    count = max(abs(down), abs(across))
    shares = (step / count for step in range(1, count + 1))
    return [(last[0] + round(down * share), last[1] + round(across * share)) for share in shares]
