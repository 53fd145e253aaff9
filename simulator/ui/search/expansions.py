"""Three searches side by side: each cell glows with the states expanded there."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import groupby

import numpy as np
import pygame
from numpy.typing import NDArray

from simulator.planning.planner import Budget, Status
from simulator.planning.task import Plan
from simulator.session.search import Explored, Question, explore
from simulator.session.search_models import ABOUT
from simulator.session.story import counted, destination, in_words, route, sentence
from simulator.ui.board.board import Board
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.scroll import scrolling
from simulator.ui.kit.theme import (
    BODY,
    GAP,
    HEADLINE,
    LABEL,
    PAPER,
    SMALL,
    STRONG,
    TIGHT,
    Type,
)
from simulator.ui.kit.widgets import caption, choices, dropdown, meter, panel
from simulator.ui.panes import BAR, Slot, arrange, message, scrubber, text_height, waiting
from simulator.ui.search.page import COMPILING, Page, Subject
from simulator.ui.timeline import Mark, playback_commands

STEPS = 24  # of playback
FIRST_END = 0.35  # the share of it that the quickest search gets at least; then it speeds up
COUNTED = 44  # points a cell, from which each shows its count
NIGHT, COOL, HOT = (22, 28, 48, 130), (255, 214, 90, 170), (235, 60, 50, 230)
ENDINGS = {
    Status.UNSOLVABLE: "No plan exists",
    Status.GAVE_UP: "Stopped at the limit, with no plan",
}


class Expansions(Page):
    def __init__(self, subject: Subject, names: list[str]) -> None:
        """`names` is the view's list, so that a choice outlives the sample."""
        super().__init__(subject)
        self.names, self.boards = names, [Board() for _ in names]
        self.shape = (subject.scene.rows, subject.scene.columns) if subject.scene else (1, 1)

    def questions(self) -> list[Question]:
        planners = self.subject.models.planners
        choice = (planners.get(name, planners["hFF preferred"]) for name in self.names)
        return [Question(explore, each, self.subject.state) for each in choice]

    def commands(self) -> list[Command]:
        return playback_commands(self.clock)

    def length(self) -> int:
        return STEPS

    def draw(self, box: Box) -> None:
        ui, answers = self.ui, self.answers
        names = [each.planner.name for each in self.questions()]
        found = {
            n: each for n, each in zip(names, answers, strict=True) if isinstance(each, Explored)
        }
        most = max([2, *(each.result.expanded for each in found.values())])
        least = min([most, *(max(1, each.result.expanded) for each in found.values())])
        power = max(1, math.log(least / most, FIRST_END))
        count = math.ceil(most * (self.clock.position / STEPS) ** power)
        marks = [
            Mark(
                math.ceil(STEPS * (each.result.expanded / most) ** (1 / power)),
                *(
                    ("check", ui.theme.good)
                    if each.result.plan is not None
                    else ("cross", ui.theme.bad)
                ),
                f"{name} ends after {counted(each.result.expanded, 'state')}",
            )
            for name, each in found.items()
            if self.clock.length
        ]
        scrubber(
            ui, panel(ui, box.cut_bottom(BAR, GAP)), self.clock, counted(count, "state"), marks
        )
        hottest = max([2, *(self._visits(each.cells).max() for each in found.values())])
        slots = arrange(box, len(names), self.shape, 250, 96)
        for index, (slot, answer) in enumerate(zip(slots, answers, strict=True)):
            panel(ui, slot.card)
            self._menu(slot.head, index, names[index])
            if isinstance(answer, Explored):
                self._picture(slot, index, answer, count, most, hottest)
                self._notes(slot.notes, names[index], answer, count, most)
            elif isinstance(answer, str):
                message(ui, Box(slot.notes.union(slot.picture)), sentence(answer))
            else:
                self.sample(slot.picture)
                waiting(ui, slot.notes, COMPILING)

    def _menu(self, box: Box, index: int, name: str) -> None:
        titles = {each: f"{each}: {ABOUT[each]}" for each in self.subject.models.searchers}
        menu = partial(choices, "searcher", titles, name, partial(self.names.__setitem__, index))
        command = Command(f"searcher-{index}", sentence(ABOUT[name]), "", lambda: None)
        dropdown(self.ui, box, command, name, menu)

    def _visits(self, cells: NDArray[np.int16]) -> NDArray[np.int64]:
        rows, columns = self.shape
        numbers = cells[:, 0].astype(np.int64) * columns + cells[:, 1]
        return np.bincount(numbers, minlength=rows * columns).reshape(rows, columns)

    def _picture(
        self, slot: Slot, index: int, answer: Explored, count: int, most: int, hottest: int
    ) -> None:
        ui, board, scene = self.ui, self.boards[index], self.subject.scene
        if scene is None:
            self._dots(slot.picture, min(count, answer.result.expanded), most)
            return
        with board.showing(ui, slot.picture, scene):
            rows, columns = board.camera.in_view()
            visits = self._visits(answer.cells[:count])[
                rows.start : rows.stop, columns.start : columns.stop
            ]
            heat = (np.log(np.maximum(visits, 1)) / math.log(hottest))[..., None]
            colors = np.where(visits[..., None] > 0, (1 - heat) * COOL + heat * HOT, NIGHT)
            small = pygame.image.frombytes(
                colors.astype(np.uint8).tobytes(), visits.shape[::-1], "RGBA"
            )
            corner = ui.rect(board.box((rows.start, columns.start))).topleft
            ui.surface.blit(pygame.transform.scale_by(small, board.camera.tile), corner)
            if count < answer.result.expanded:
                row, column = answer.cells[max(0, count - 1)]
                board.frame((int(row), int(column)), PAPER)
            elif answer.result.plan:
                board.path(route(scene.agent, answer.result.plan), PAPER)
            board.things(scene)
            board.agent(scene.agent)
            for row, column in np.argwhere(visits).tolist() if board.size >= COUNTED else ():
                board.tag((rows.start + row, columns.start + column), str(visits[row, column]))
            under, tip = board.cell_at(ui.mouse), ""
            if under:
                here = visits[under[0] - rows.start, under[1] - columns.start]
                tip = f"{counted(int(here), 'state')} expanded with the agent here"
            board.accept(ui, f"map:{index}", tip=tip)

    def _dots(self, box: Box, count: int, most: int) -> None:
        """With no map, a square that the largest search fills."""
        side = int(clamp(math.ceil(math.sqrt(most)), 4, 16))
        lit = math.ceil(count * min(1, side * side / most))
        square = box.middle(min(box.size), min(box.size))
        for at, spot in enumerate(
            spot for line in square.rows(side) for spot in line.columns(side)
        ):
            self.ui.fill(
                spot.inset(1), self.ui.theme.hedge if at < lit else self.ui.theme.raised, 3
            )

    def _notes(self, box: Box, name: str, answer: Explored, count: int, most: int) -> None:
        ui, theme, result = self.ui, self.ui.theme, answer.result
        shown, ended = min(count, result.expanded), count >= result.expanded
        style = Type(44, bold=True) if box.h > 118 and box.w > 280 else HEADLINE
        line = box.cut_top(style.size + 10, TIGHT)
        line.cut_left(ui.text(f"{shown:,}", line, style), GAP)
        ui.text(
            "state" + "s" * (shown != 1) + " expanded",
            line.move(0, style.size / 7),
            BODY,
            theme.muted,
        )
        meter(ui, box.cut_top(8, GAP), shown / most, theme.hedge)
        line = box.cut_top(24, TIGHT)
        if not ended:
            ui.text("Still searching…", line, BODY, theme.muted)
        else:
            solved = result.plan is not None
            icon, color = ("check", theme.good) if solved else ("cross", theme.bad)
            ui.badge(icon, line.cut_left(20, GAP).center, color, theme.panel, 20)
            words = f"A plan of {counted(len(result.plan or ()), 'step')}"
            words = words if solved else ENDINGS.get(result.status, "No plan")
            ui.text(words, line, STRONG if ui.width(words, STRONG) <= line.w else LABEL)
        about = sentence(ABOUT[name])
        if ended and not Budget(limit := self.world.max_steps).allows(len(result.plan or ())):
            about = f"Over the limit of {limit}, which is ignored here."
        if (height := text_height(ui, about, box.w, SMALL)) <= box.h:
            ui.paragraph(about, box.cut_top(height, GAP), SMALL, theme.muted)
        if box.h > 80:
            self._plan(box, answer, ended)

    def _plan(self, box: Box, answer: Explored, ended: bool) -> None:
        ui, plan = self.ui, (answer.result.plan or ()) if ended else ()
        caption(ui, box.cut_top(20, TIGHT), "Plan")
        if plan and len(steps := list(legs(plan))) * BODY.leading <= box.h:
            for number, leg in enumerate(steps, 1):
                line = box.cut_top(BODY.leading)
                ui.text(str(number), line.cut_left(20, GAP), SMALL, ui.theme.muted, "right")
                ui.text(leg, line)
            return
        words = ", ".join(legs(plan)) or ("None" if ended else "Not found yet")
        fits = text_height(ui, words, box.w) <= box.h
        with scrolling(
            ui, box, f"plan:{box.x}", text_height(ui, words, box.w, BODY if fits else SMALL)
        ) as room:
            ui.paragraph(words, room, BODY if fits else SMALL, None if plan else ui.theme.muted)


def legs(plan: Plan) -> Iterator[str]:
    """A plan in words, with each walk as one."""
    for walking, actions in groupby(plan, lambda action: destination(action) is not None):
        words = list(map(in_words, actions))
        yield from words[-1:] if walking else words
