"""LatPlan's imagined pictures beside the real ones, with the bits that it plans in."""

import math
from functools import partial
from typing import Any, cast

import numpy as np
import pygame
from numpy.typing import NDArray

from simulator.planning.planner import Result
from simulator.session.search import Question, imagine
from simulator.session.story import in_words
from simulator.ui.kit import art
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import BODY, CONTROL, GAP, GOLD, PAD, SMALL, TIGHT, TITLE
from simulator.ui.kit.ui import Region
from simulator.ui.kit.widgets import panel
from simulator.ui.panes import BAR, message, scrubber, waiting
from simulator.ui.search.page import Page
from simulator.ui.timeline import playback_commands

ABOUT_PAGE = (
    "LatPlan is told no rules. It learns to turn pictures of one small world into bits, plans in "
    "those bits, and draws what it imagines. This page sets that beside what really happens. Train "
    "a model for Glade, which takes some minutes, then open it or drop it on the window:"
)
FILM = 10  # pictures in the strip


class LatPlanPage(Page):
    def questions(self) -> list[Question]:
        planner = self.subject.models.planners.get("latplan")
        return [Question(imagine, planner, self.subject.state)] if planner else []

    def commands(self) -> list[Command]:
        return playback_commands(self.clock) if self.questions() else []

    def _array(self, name: str) -> NDArray[Any]:
        results = (each for each in self.answers if isinstance(each, Result))
        return cast(NDArray[Any], next((each.details.get(name, ()) for each in results), ()))

    def length(self) -> int:
        return max(0, len(self._array("decoded")) - 1)

    def draw(self, box: Box) -> None:
        ui, answer = self.ui, next(iter(self.answers), "")
        if isinstance(answer, str):
            lines = [
                'pip install ".[neural]"',
                "hedgecraft train latplan glade -o glade.safetensors",
            ]
            self.lacking(box, "Planning in pictures", ABOUT_PAGE, lines)
            return
        if not isinstance(answer, Result):
            waiting(ui, panel(ui, box), "Imagining a way")
            return
        if not len(decoded := self._array("decoded")):
            self.sample(panel(ui, box.cut_left(box.w / 2, GAP)))
            message(ui, panel(ui, box), f"{answer.note} Try another sample.")
            return
        index, real = min(self.clock.index, len(decoded) - 1), self._array("real")
        label = f"step {index} of {len(decoded) - 1}"
        scrubber(ui, panel(ui, box.cut_bottom(BAR, GAP)), self.clock, label)
        film = panel(ui, box.cut_bottom(box.h * 0.38, GAP))
        head = film.cut_top(CONTROL - TIGHT, TIGHT)
        deed = in_words(answer.plan[index - 1]) if answer.plan and index else ""
        head.cut_left(
            ui.text(f"Step {index}: {deed}" if deed else f"Step {index}", head, TITLE), PAD
        )
        style = BODY if ui.width(answer.note) <= head.w else SMALL
        ui.text(answer.note, head, style, ui.theme.muted, "right")
        self._film(film, {"imagined": decoded, "real": real}, index)
        bits, imagined, truth = box.columns(3, GAP)
        self._bits(panel(ui, bits, "Latent bits", "ringed: just flipped"), index)
        self._picture(panel(ui, imagined, "Imagined", "decoded from the bits"), decoded, index)
        self._picture(panel(ui, truth, "Real", "from the simulator"), real, index)

    def _picture(self, box: Box, pictures: NDArray[np.uint8], index: int) -> None:
        ui = self.ui
        if index >= len(pictures):
            ui.fill(box, ui.theme.wash(ui.theme.bad, 0.2), TIGHT)
            ui.icon("cross", box.center, ui.theme.bad, min(64, *box.size) * 0.7)
            return
        image = pygame.surfarray.make_surface(pictures[index].swapaxes(0, 1))
        size = image.get_rect().fit(ui.rect(box)).size
        if min(size) > 0:
            ui.stamp(art.resized(image, size), box.center)

    def _bits(self, box: Box, index: int) -> None:
        ui, bits = self.ui, self._array("bits")
        side = math.ceil(math.sqrt(len(bits[index])))
        square = box.middle(min(box.size), min(box.size))
        spots = (spot for line in square.rows(side) for spot in line.columns(side))
        for spot, bit, before in zip(spots, bits[index], bits[max(0, index - 1)], strict=False):
            ui.fill(spot.inset(4), GOLD if bit else ui.theme.raised, 5)
            if bit != before:
                ui.outline(spot.inset(0.5), ui.theme.text, 8, 2)

    def _film(self, box: Box, strips: dict[str, NDArray[np.uint8]], index: int) -> None:
        ui, count = self.ui, len(strips["imagined"])
        shown = min(count, FILM)
        first = max(0, min(index - shown // 2, count - shown))
        for name, line in zip(strips, box.cut_left(68).rows(len(strips)), strict=True):
            ui.text(name, line, SMALL, ui.theme.muted)
        for at, column in enumerate(box.columns(shown), first):
            lit = ui.add(Region(f"picture:{at}", Box(column), click=partial(self.clock.seek, at)))
            if lit or at == index:
                ui.outline(column, ui.theme.accent if at == index else ui.theme.line, width=2)
            for pictures, spot in zip(
                strips.values(), column.inset(3).rows(len(strips), TIGHT), strict=True
            ):
                self._picture(spot.inset(1), pictures, at)
