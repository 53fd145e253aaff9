"""GenPlan's plan, forming out of noise."""

from collections.abc import Sequence
from itertools import pairwise
from typing import cast

from simulator.planning.planner import Result
from simulator.planning.task import Plan
from simulator.session.search import Question, imagine
from simulator.session.sketch import WAYS
from simulator.session.story import counted, route
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import (
    BODY,
    CONTROL,
    GAP,
    GOLD,
    INK,
    PAD,
    PAPER,
    SMALL,
    TIGHT,
    TITLE,
    VIOLET,
)
from simulator.ui.kit.widgets import caption, panel
from simulator.ui.panes import BAR, message, scrubber, text_height, tool, waiting
from simulator.ui.search.page import Page, Subject
from simulator.ui.timeline import playback_commands
from simulator.world.scene import Scene
from simulator.world.spec import Cell

Slot = tuple[str | None, Cell | None, Cell | None]  # action, cell, goal cell; None while masked
Frames = Sequence[Sequence[Slot]]
SPRITES = {"pick": "log", "craft": "plank"}
ABOUT_PAGE = (
    "GenPlan writes a whole plan at once. It starts from noise and cleans it up round by round, "
    "and this page shows each round. It takes maps up to 8×8 with a plank goal and no home, such "
    "as Meadow. Train a model, which takes some minutes, then open it or drop it on the window:"
)
LEGEND = "Each row is one round, and each column one step of the plan. A dot is still noise."


class GenPlanPage(Page):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.seed = 0

    def questions(self) -> list[Question]:
        planner = self.subject.models.planners.get("genplan")
        return [Question(imagine, planner, self.subject.state, self.seed)] if planner else []

    def commands(self) -> list[Command]:
        again = Command("again", "Start from other noise", "r", self._again, "dice")
        return [*playback_commands(self.clock), again] if self.questions() else []

    def _again(self) -> None:
        self.seed += 1

    @property
    def frames(self) -> Frames:
        results = (each for each in self.answers if isinstance(each, Result))
        return cast(Frames, next((each.details.get("frames", ()) for each in results), ()))

    def length(self) -> int:
        return len(self.frames)  # the last step shows the simulator's verdict

    def draw(self, box: Box) -> None:
        ui, answer, scene = self.ui, next(iter(self.answers), ""), self.subject.scene
        if isinstance(answer, str):
            lines = ['pip install ".[neural]"', "hedgecraft train genplan -o genplan.safetensors"]
            self.lacking(box, "A plan out of noise", ABOUT_PAGE, lines)
            return
        frames = self.frames
        if not isinstance(answer, Result) or scene is None:
            waiting(ui, panel(ui, box), "Drawing plans")
            return
        if not frames:
            message(ui, panel(ui, box), answer.note or "The goal holds already.")
            return
        index, ended = min(self.clock.index, len(frames) - 1), self.clock.index == len(frames)
        scrubber(
            ui,
            panel(ui, box.cut_bottom(BAR, GAP)),
            self.clock,
            f"round {index} of {len(frames) - 1}",
        )
        picture = panel(
            ui, box.cut_left(min(box.w * 0.46, box.h * scene.columns / scene.rows), GAP)
        )
        with self.board.showing(ui, picture, scene):
            if ended and answer.plan is not None:
                self._plans(scene, answer)
            else:
                self._noise(scene, frames[index][: len(answer.plan or frames[0])])
        inside = panel(ui, box)
        head = inside.cut_top(CONTROL, TIGHT)
        tool(ui, head, self.commands()[-1], "Again")
        verdict = (
            "No valid plan"
            if answer.plan is None
            else f"A plan of {counted(len(answer.plan), 'step')}"
        )
        ui.text(verdict if ended else "Denoising" if index else "Pure noise", head, TITLE)
        height = max(text_height(ui, each, inside.w) for each in (answer.note, LEGEND))
        ui.paragraph(
            answer.note if ended else LEGEND, inside.cut_top(height, PAD), BODY, ui.theme.muted
        )
        self._rounds(inside, frames, index, len(answer.plan or ()) * ended)

    def _plans(self, scene: Scene, result: Result) -> None:
        board = self.board
        for plan in cast(Sequence[Plan], result.details.get("alternatives", ())):
            board.path(route(scene.agent, plan), VIOLET, "dotted")
        board.path(route(scene.agent, result.plan or ()), GOLD)
        board.things(scene)
        board.agent(scene.agent)

    def _noise(self, scene: Scene, slots: Sequence[Slot]) -> None:
        """Noise can name a cell that lies off a small map."""
        ui, board = self.ui, self.board

        def on_map(cell: Cell | None) -> Cell | None:
            return cell if cell and cell[0] < scene.rows and cell[1] < scene.columns else None

        cells = [on_map(cell) for _, cell, _ in slots]
        board.fog(set(filter(None, cells)))
        for here, there in pairwise(cells):
            if here and there:
                near = abs(here[0] - there[0]) + abs(here[1] - there[1]) == 1
                board.path([here, there], GOLD if near else VIOLET, "solid" if near else "dotted")
        board.things(scene)
        board.agent(scene.agent)
        for goal in filter(None, {on_map(goal) for _, _, goal in slots}):
            board.frame(goal, PAPER)
        for (action, _, _), cell in zip(slots, cells, strict=True):
            if cell:
                spot = board.box(cell).inset(board.size * 0.27)
                ui.circle(spot.center, spot.w / 2 + 1.5, INK)
                ui.circle(spot.center, spot.w / 2, GOLD if action else VIOLET)
                self._token(spot, action, INK)

    def _rounds(self, box: Box, frames: Frames, index: int, accepted: int) -> None:
        ui, theme = self.ui, self.ui.theme
        caption(ui, box.cut_top(20, TIGHT), "Actions, round by round")
        for number, (frame, line) in enumerate(zip(frames, box.rows(len(frames)), strict=True)):
            label = line.cut_left(22, GAP)
            if line.h >= 15:
                ink = theme.accent if number == index else theme.muted
                ui.text(str(number), label, SMALL, ink, "right")
            for at, ((action, _, _), spot) in enumerate(
                zip(frame, line.columns(len(frame)), strict=True)
            ):
                spot, fresh = spot.inset(1), number > 0 and frames[number - 1][at][0] != action
                lit = number == index and (at < accepted or (fresh and not accepted))
                ui.fill(
                    spot,
                    GOLD if lit else theme.raised if number <= index else theme.wash(theme.line),
                    3,
                )
                if number <= index:
                    self._token(
                        spot, action, INK if lit else theme.text if action in WAYS else theme.faint
                    )

    def _token(self, box: Box, action: str | None, ink: tuple[int, int, int]) -> None:
        size = min(box.size)
        if action in SPRITES:
            self.ui.sprite(SPRITES[action], box.center, size)
        else:
            icon = action if action in WAYS else "check" if action else "dot"
            self.ui.icon(icon, box.center, ink, size * (1 if action else 0.6), 3)
