"""What a step shows: the map, runs side by side, or the samples; and its figures as bars."""

import math
from functools import lru_cache

import pygame

from simulator.planning.task import State
from simulator.session.lessons.course import Course, Exhibit
from simulator.session.story import counted, route, sentence
from simulator.ui.board.board import Board
from simulator.ui.board.picture import thumbnail
from simulator.ui.compare.pane import Panes, turning_points
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.theme import (
    AQUA,
    BODY,
    CONTROL,
    GAP,
    PAD,
    PAPER,
    TIGHT,
    TITLE,
    WIDE,
)
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import panel
from simulator.ui.panes import BAR, COLORS, arrange, message, on_panel, scrubber, waiting
from simulator.ui.watch.narration import bag, goal_chips, headline
from simulator.world.grid import GridWorld
from simulator.world.scene import cell_of

NEW_THUMBNAILS = 20  # a frame


class Exhibits:
    def __init__(self, ui: Ui, course: Course) -> None:
        self.ui, self.course, self.board, self.panes = ui, course, Board(), Panes(ui)
        self._thumbnail = lru_cache(maxsize=512)(self._draw_thumbnail)
        self._drawn = 0

    def draw(self, box: Box) -> None:
        ui, course, step = self.ui, self.course, self.course.step
        if course.trouble:
            message(ui, panel(ui, box), sentence(course.trouble))
        elif not course.exhibit:
            waiting(ui, panel(ui, box), "Working out the figures")
        else:
            draw = {"map": self._map, "run": self._runs, "samples": self._samples}[step.show]
            draw(box, course.exhibit)

    def _map(self, box: Box, exhibit: Exhibit) -> None:
        ui, board, course, world = self.ui, self.board, self.course, exhibit.world
        box = panel(ui, box)
        scene, odds = (
            world.scene(world.start.state, world.start.hidden),
            world.hidden_odds(world.start),
        )
        foot = box.cut_bottom(CONTROL, GAP)
        self._legend(box.cut_top(CONTROL, GAP), exhibit)
        goal_chips(ui, foot, scene.goals)
        limit = (
            f"{counted(world.max_steps, 'step')} at most" if world.max_steps else "No step limit"
        )
        ui.text(limit, foot, BODY, ui.theme.muted)
        with board.showing(ui, box, scene):
            seen = {cell_of(name): kind for name, kind in course.setup.seen}
            for cell in (
                each for each, kind in seen.items() if kind == "bare" and each not in odds
            ):
                board.remains(cell, world.spec.odds(world.spec.rows[cell[0]][cell[1]]))
            for index, (plan, color) in enumerate(
                zip(exhibit.plans.values(), COLORS, strict=False)
            ):
                lane = 0.16 * (index - (len(exhibit.plans) - 1) / 2)
                board.path([(r + lane, c + lane) for r, c in route(scene.agent, plan)], color)
            board.prior(scene, odds)
            board.odds(odds)
            board.agent(scene.agent)
            for cell in seen:
                board.mark(cell, "eye", AQUA)
            looking = "look" in course.step.controls
            tap = (lambda cell, _: course.look(cell)) if looking else None
            if (
                (hovered := board.accept(ui, "map", tap))
                and looking
                and hovered in world.site_cells
            ):
                board.frame(hovered, PAPER)

    def _legend(self, line: Box, exhibit: Exhibit) -> None:
        ui = self.ui
        if not exhibit.plans:
            line.cut_left(ui.text(exhibit.world.name, line, TITLE), PAD)
            ui.text("Each figure is a site's odds.", line, BODY, ui.theme.muted, "right")
        for (name, plan), color in zip(exhibit.plans.items(), COLORS, strict=False):
            ui.fill(line.cut_left(22, GAP).middle(22, 6), on_panel(ui, color))
            line.cut_left(ui.text(name, line, TITLE), GAP)
            line.cut_left(ui.text(counted(len(plan), "step"), line, BODY, ui.theme.muted), WIDE)

    def _runs(self, box: Box, exhibit: Exhibit) -> None:
        ui, course, clock, attempts = self.ui, self.course, self.course.clock, exhibit.attempts
        label, marks = f"step {clock.index} of {clock.length}", turning_points(ui, attempts)
        scrubber(ui, panel(ui, box.cut_bottom(BAR, GAP)), clock, label, marks)
        tap = course.remove if "remove" in course.step.controls else None
        colors = dict(zip(course.step.who, COLORS, strict=False))
        panes = [self.panes.of(exhibit.world, n, each, colors[n]) for n, each in attempts.items()]
        if len(panes) == 1 and (replay := panes[0].replay):
            inside = panel(ui, box)
            if inside.h > 330:
                foot, scene = inside.cut_bottom(CONTROL, GAP), replay.scene(clock.index)
                goal_chips(ui, foot, scene.goals)
                bag(ui, foot, scene)
            told = [beat for beat in replay.beats if beat.moment <= clock.index]
            headline(ui, inside.cut_bottom(42, GAP), told[-1])
            panes[0].picture(inside, clock, course.setup.belief, tap)
            return
        slots = arrange(box, len(panes), exhibit.world.spec.size, 170, 44)
        for pane, slot in zip(panes, slots, strict=True):
            panel(ui, slot.card)
            ui.circle(slot.head.cut_left(14, 6).center, 6, on_panel(ui, pane.color))
            ui.text(pane.name, slot.head, TITLE)
            pane.picture(slot.picture, clock, course.setup.belief, tap)
            pane.notes(slot.notes, clock)

    def _samples(self, box: Box, exhibit: Exhibit) -> None:
        """The samples, turned over one by one and counted."""
        ui, theme, clock, count = self.ui, self.ui.theme, self.course.clock, len(exhibit.samples)
        turned = math.ceil(count * clock.position / max(1, clock.length))
        if self.course.step.kind == "run":
            scrubber(ui, panel(ui, box.cut_bottom(BAR, GAP)), clock, f"{turned} of {count}")
        box, wins = panel(ui, box), sum(won for _, won in exhibit.samples[:turned])
        head = box.cut_top(CONTROL, GAP)
        for icon, color, number in (
            ("cross", theme.bad, turned - wins),
            ("check", theme.good, wins),
        ):
            ui.text(str(number), head.cut_right(42), TITLE)
            ui.badge(icon, head.cut_right(30).center, color, theme.panel, 22)
        ui.text(f"“{self.course.who[0]}” in {counted(count, 'sample')}", head, TITLE)
        rows, columns = exhibit.world.spec.size

        def tile(across: int) -> float:
            return min((box.w / across - GAP) / columns, (box.h / -(-count // across) - GAP) / rows)

        across = max(range(1, count + 1), key=tile)
        width, height = max(2, tile(across) * columns), max(2, tile(across) * rows)
        down = -(-count // across)
        grid = box.middle(across * (width + GAP), min(box.h, down * (height + WIDE)))
        spots = (spot for line in grid.rows(down) for spot in line.columns(across))
        self._drawn = 0
        for index, (spot, (state, won)) in enumerate(zip(spots, exhibit.samples, strict=False)):
            spot = spot.middle(width, height)
            ui.fill(spot, theme.raised, TIGHT)
            if index >= turned:
                continue
            if self._drawn < NEW_THUMBNAILS:
                ui.stamp(self._thumbnail(exhibit.world, state, ui.rect(spot).size), spot.center)
            color, size = theme.good if won else theme.bad, clamp(height * 0.5, 12, 26)
            ui.add(Region(f"sample:{index}", spot, f"Sample {index}"))
            ui.outline(spot.inset(-2), color, TIGHT, 2)
            corner = spot.inset(size / 2 + 1).bottomright
            ui.circle(corner, size / 2 + 1.5, theme.panel)
            ui.badge("check" if won else "cross", corner, color, theme.panel, size)

    def _draw_thumbnail(
        self, world: GridWorld, state: State, size: tuple[int, int]
    ) -> pygame.Surface:
        self._drawn += 1
        return thumbnail(world.scene(state), size)
