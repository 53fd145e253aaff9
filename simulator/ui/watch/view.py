"""Samples on the left, the run in the middle, and the plans on the right."""

from functools import partial

from simulator.session.sketch import Sketch
from simulator.ui.board.board import Board
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.theme import BODY, CONTROL, GAP, PAD, SMALL, TIGHT
from simulator.ui.kit.widgets import button_row, choices, panel, segmented
from simulator.ui.panel.details import stress_commands
from simulator.ui.panel.side import WIDTH, SidePanel
from simulator.ui.timeline import playback_commands, transport
from simulator.ui.view import Shell
from simulator.ui.watch.gallery import Gallery
from simulator.ui.watch.narration import log, marks, step_list, steps_width
from simulator.ui.watch.sketchpad import Sketchpad
from simulator.ui.watch.stage import Stage
from simulator.world.scene import MapWorld

GALLERY_WIDTH, LISTS_WIDTH, LISTS_HEIGHT = 184, 208, 122
LENSES = {False: "The sample as it is", True: "What the agent has seen, and its odds for the rest"}
TRIMMINGS = 190  # the height of what the stage draws around its map


class WatchView:
    def __init__(self, shell: Shell) -> None:
        self.shell, self.ui, self.session = shell, shell.ui, shell.session
        self.board = Board()
        self.stage, self.side = Stage(shell, self.board), SidePanel(shell)
        self.gallery = Gallery(self.ui, self.session)
        self._sketchpad: Sketchpad | None = None

    @property
    def sketchpad(self) -> Sketchpad | None:
        sketch, pad = self.session.sketch, self._sketchpad
        if sketch is not (pad and pad.sketch):
            self._sketchpad = Sketchpad(self.shell, self.board, sketch) if sketch else None
        return self._sketchpad

    def commands(self) -> list[Command]:
        if pad := self.sketchpad:
            return [*pad.commands(), *self.board.commands()]
        session, lens = self.session, self.session.lens
        return [
            *playback_commands(session.clock),
            Command(
                "belief", "Truth or belief", "b", lambda: setattr(lens, "belief", not lens.belief)
            ),
            Command(
                "misses",
                "Show where the plan fails",
                "f",
                self._toggle_misses,
                "flame",
                lambda: isinstance(session.world, MapWorld),
                lambda: lens.misses,
            ),
            Command("sketch", "Make a plan by hand", "m", self._sketch, "pencil"),
            *self.stage.commands(),
            *stress_commands(session),
            *self.side.commands(),
            *self.gallery.commands(),
            *self.board.commands(),
        ]

    def _toggle_misses(self) -> None:
        session = self.session
        session.lens.misses = not session.lens.misses
        if session.lens.misses and session.run and session.run.episode:
            where = "Where the plan first fails, as a share of the samples"
            session.notice = where if session.run.misses else "This plan fails in no sample"

    def _sketch(self) -> None:
        self.session.sketch = Sketch(self.session.world)

    def update(self, seconds: float) -> None:
        if not self.sketchpad and not self.session.jobs["run"].busy:
            self.session.clock.advance(seconds)

    def draw(self, box: Box) -> None:
        ui, session, run = self.ui, self.session, self.session.run
        side, presenting = box.cut_right(WIDTH, GAP), self.shell.presenting
        if not presenting:
            self.gallery.draw(box.cut_left(GALLERY_WIDTH, GAP))
        if pad := self.sketchpad:
            self.side.draw(side)
            pad.draw(panel(ui, box))
            return
        belongings = panel(ui, side.cut_bottom(92, GAP)) if presenting else None
        self.side.draw(side)
        controls = self._spare_log(box) if presenting else self._lists(box)
        transport(ui, panel(ui, controls), session.clock, marks(ui, run.beats if run else ()))
        inside = panel(ui, box)
        self._toolbar(inside.cut_top(CONTROL, GAP))
        if (about := session.world.about) and not presenting:
            style = BODY if ui.width(about) <= inside.w else SMALL
            lines = min(3, len(ui.wrap(about, inside.w, style)))
            ui.paragraph(about, inside.cut_top(lines * style.leading, GAP), style, ui.theme.muted)
        self.stage.draw(inside, belongings)

    def _spare_log(self, box: Box) -> Box:
        """Give the log the height that a wide map leaves over. Returns a row for play."""
        rows, columns = self.board.camera.shape
        spare = box.h - 190 - (box.w - 2 * PAD) * rows / columns
        if spare > 110:
            log(self.ui, box.cut_bottom(spare, GAP), self.session.run, self.session.clock)
        return box.cut_bottom(52, GAP)

    def _lists(self, box: Box) -> Box:
        """Put the steps and the log wherever that leaves the map larger. Returns a row for play."""
        mapped = isinstance(self.session.world, MapWorld)
        rows, columns = self.board.camera.shape if mapped else (2, 1)
        wide = clamp(steps_width(self.ui, self.session.run), LISTS_WIDTH, 0.55 * box.w)
        width, height = box.w - 2 * PAD, box.h - 60 - TRIMMINGS
        beside = min((width - wide - GAP) / columns, height / rows)
        beneath = min(width / columns, (height - LISTS_HEIGHT - GAP) / rows)
        if beside > beneath and width - wide > 456:
            controls = box.cut_bottom(52, GAP)
            steps, events = box.cut_right(wide, GAP).rows(2, GAP)
        else:
            spare = height - beneath * rows - GAP if mapped else 200
            second_row = (CONTROL + TIGHT) * (box.w < 600 and spare > LISTS_HEIGHT + CONTROL)
            events = box.cut_bottom(clamp(spare - second_row, LISTS_HEIGHT, 250), GAP)
            steps, controls = events.cut_left(wide, GAP), box.cut_bottom(52 + second_row, GAP)
        step_list(self.ui, steps, self.session.run, self.session.clock)
        log(self.ui, events, self.session.run, self.session.clock)
        return controls

    def _toolbar(self, box: Box) -> None:
        ui, lens = self.ui, self.session.lens
        commands = {each.id: each for each in self.commands()}
        views = choices("lens", LENSES, lens.belief, partial(setattr, lens, "belief"), keys="b")
        segmented(ui, box.cut_left(116, GAP), dict(zip(("Truth", "Belief"), views, strict=True)))
        labels = {"Misses": "misses", "Plan": "sketch", "Stress": "stress"}
        if isinstance(self.session.world, MapWorld):
            self.stage.brush_menu(box.cut_right(126, TIGHT), "Sabotage")
        else:
            del labels["Misses"]
        button_row(ui, box, {label: commands[name] for label, name in labels.items()}, "right")
