"""The middle of the Watch view: the run on its map, where a click sabotages it."""

import math
from dataclasses import replace
from functools import partial

import pygame

from simulator.errors import InputError
from simulator.session.run import Run
from simulator.session.story import Beat, in_words, sentence
from simulator.ui.board.board import LEGIBLE, Board
from simulator.ui.board.replay import Replay
from simulator.ui.kit import art
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import CONTROL, EMBER, GAP, GOLD, PAPER, VIOLET
from simulator.ui.kit.widgets import choices, dropdown, percent
from simulator.ui.view import Shell
from simulator.ui.watch.facts import (
    believed_facts,
    fact_history,
    fact_list,
    goal_progress,
    true_facts,
)
from simulator.ui.watch.narration import bag, goal_chips, headline
from simulator.uncertainty.samples import Samples
from simulator.world.grid import GridWorld
from simulator.world.scene import MapWorld, Scene, cell_name
from simulator.world.spec import BLOCKS, TERRAIN, Cell

FRESH = {"replan": 5, "sabotage": 4}  # steps for which a beat stays the headline


class Stage:
    def __init__(self, shell: Shell, board: Board) -> None:
        self.ui, self.session, self.board = shell.ui, shell.session, board
        self.brush = "wall"  # what a click on bare ground adds
        self._replay: Replay | None = None
        self._waiting: tuple[object, Scene] | None = None

    def commands(self) -> list[Command]:
        session = self.session
        return [
            Command("brush", "Sabotage with the next kind", "s", self._next_brush, "hammer"),
            Command(
                "restore",
                "Undo all sabotage",
                "u",
                session.choose,
                "undo",
                lambda: session.run and (session.run.sabotage or session.run.start is not None),
            ),
        ]

    @property
    def _kinds(self) -> tuple[str, ...]:
        world = self.session.world
        return (*TERRAIN, *world.spec.block_kinds) if isinstance(world, GridWorld) else BLOCKS

    @property
    def _kind(self) -> str:
        return self.brush if self.brush in self._kinds else self._kinds[0]

    def _next_brush(self) -> None:
        self.brush = self._kinds[(self._kinds.index(self._kind) + 1) % len(self._kinds)]

    def brush_menu(self, box: Box, label: str) -> None:
        titles = {kind: f"A click adds {kind}" for kind in self._kinds}
        menu = partial(choices, "brush", titles, self._kind, partial(setattr, self, "brush"))
        tip = "Sabotage: click the map to remove what is there, or to add this to bare ground"
        dropdown(
            self.ui,
            box,
            replace(self.commands()[0], title=tip),
            label,
            menu,
            art.block_sprite(self._kind),
        )

    def draw(self, box: Box, belongings: Box | None = None) -> None:
        """The bag and the goal share the last line, unless they are given a box of their own."""
        ui, session, world = self.ui, self.session, self.session.world
        run, index = session.run, session.clock.index
        carried, foot = (
            belongings.rows(2, GAP) if belongings else [box.cut_bottom(CONTROL, GAP)] * 2
        )
        offers = [self.board.fitting, *(each for each in self.commands() if each.id == "restore")]
        headline(ui, box.cut_bottom(42, GAP), self._news(run), offers)
        if isinstance(world, MapWorld):
            scene = self._map(box, world, run)
            goal_chips(ui, foot, scene.goals, alone=bool(belongings))
            bag(ui, carried, scene)
            return
        moments = run.episode.moments if run and run.episode else ()
        now = moments[index].state if moments else world.start.state
        if moments and session.lens.belief:
            facts = believed_facts(world, moments[index].belief)
        else:
            facts = true_facts(world, moments[max(0, index - 1)].state if moments else now, now)
        if len(moments) > 1 and box.h > 240:
            states = tuple(moment.state for moment in moments)
            fact_history(ui, box, world, states, index)
        fact_list(ui, box, "facts", world, facts)
        goal_chips(ui, foot, goal_progress(world, now), alone=True)

    def _news(self, run: Run | None) -> Beat:
        """The latest beat while it is fresh, and after that the action under way."""
        clock = self.session.clock
        if not run or not run.episode:
            return Beat(0, "start", "Planning…" if self.session.busy else "Nothing to run.")
        told = [beat for beat in run.beats if beat.moment <= clock.index]
        if clock.index - told[-1].moment <= FRESH.get(told[-1].kind, 2):
            return told[-1]
        step = math.ceil(clock.position)
        return Beat(step, "start", f"Step {step}: {in_words(run.episode.steps[step - 1].action)}")

    def _map(self, box: Box, world: MapWorld, run: Run | None) -> Scene:
        ui, board, session, clock = self.ui, self.board, self.session, self.session.clock
        if not run or not run.episode:
            with board.showing(ui, box, scene := self._start_scene(world)):
                board.things(scene)
                board.agent(scene.agent)
            return scene
        if not self._replay or self._replay.episode is not run.episode:
            self._replay = Replay(world, run.episode, run.beats)
        replay, belief = self._replay, session.lens.belief
        if clock.running and not ui.held:
            board.camera.follow(replay.place(clock.position))
        with board.showing(ui, box, scene := replay.scene(clock.index, belief)):
            misses = run.misses if session.lens.misses else {}
            for cell, share in misses.items():
                board.tint(cell, EMBER, 0.3 + 0.55 * share / max(misses.values()))
            color = VIOLET if session.row and session.row.hedged else GOLD
            replay.draw(board, clock.position, belief, clock.lingered, color, untagged=misses)
            for cell, share in misses.items():
                board.frame(cell, EMBER)
                board.tag(cell, f"× {percent(share)}", EMBER)
                if board.size < LEGIBLE:
                    board.mark(cell, "cross", EMBER)
            truth, under = replay.scene(clock.index), board.cell_at(ui.mouse)
            tip = self._tip(truth, under) if under and not clock.running else ""
            if hovered := board.accept(ui, "map", partial(self._tap, truth), tip=tip):
                board.frame(hovered, PAPER)
        return scene

    def _start_scene(self, world: MapWorld) -> Scene:
        key = (world, self.session.settings.seed, self.session.sample or 0)
        if not self._waiting or self._waiting[0] != key:
            self._waiting = (key, world.scene(Samples(world, 1, key[1], key[2]).state(0)))
        return self._waiting[1]

    def _tip(self, truth: Scene, cell: Cell) -> str:
        content = ", ".join(truth.blocks.get(cell, ())) or truth.terrain.get(cell)
        deed = f"remove the {content}" if content else f"add {self._kind}"
        return f"({cell_name(cell)}): click to {deed}"

    def _tap(self, truth: Scene, cell: Cell, button: int) -> None:
        taken = cell in truth.blocks or cell in truth.terrain
        try:
            self.session.sabotage(
                cell, "bare" if taken or button != pygame.BUTTON_LEFT else self._kind
            )
        except InputError as error:
            self.session.notice = sentence(error.cause)
