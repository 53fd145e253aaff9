"""An episode on a board, at any moment: paths, the agent, and what just happened."""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache

from simulator.execution.simulation import Episode
from simulator.session.playback import HOLD
from simulator.session.story import Beat, route
from simulator.ui.board.board import Board, Odds
from simulator.ui.kit import art
from simulator.ui.kit.layout import Point, ease
from simulator.ui.kit.theme import AQUA, EMBER, GOLD, PAPER, VIOLET, Color
from simulator.world.scene import MapWorld, Scene
from simulator.world.spec import Cell

SIGNS = {"replan": "alert", "miss": "cross", "failure": "cross", "sabotage": "hammer"}


class Replay:
    """Make one for each episode, and keep it: it remembers the scenes that it has worked out."""

    def __init__(self, world: MapWorld, episode: Episode, beats: Sequence[Beat]) -> None:
        self.world, self.episode, self.beats = world, episode, beats
        self.cells = [world.agent_cell(moment.state) for moment in episode.moments]
        self.sites = world.hidden_odds(world.start)
        first = world.scene(episode.moments[0].state).blocks
        self.sites |= {cell: {kinds[0]: 1.0} for cell, kinds in first.items()}  # what leaves stumps
        self.scene = lru_cache(maxsize=8)(self._scene)
        self._known = lru_cache(maxsize=2)(self._knowledge)

    def _scene(self, index: int, belief: bool = False) -> Scene:
        moment = self.episode.moments[index]
        if belief:
            return self.world.scene(moment.belief.state, moment.belief.case.hidden)
        return self.world.scene(moment.state)

    def _knowledge(self, index: int) -> tuple[dict[Cell, dict[str, float]], set[Cell] | None]:
        """The odds of the sites not yet seen, and the cells seen so far (None for all)."""
        odds, sight = (
            self.world.hidden_odds(self.episode.moments[index].belief.case),
            self.world.sight,
        )
        scene = self.scene(index, True)
        if sight is None or sight >= scene.rows + scene.columns:
            return odds, None
        seen = front = set(self.cells[: index + 1])
        for _ in range(sight):
            front = {
                (row + down, column + across)
                for row, column in front
                for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0))
                if 0 <= row + down < scene.rows and 0 <= column + across < scene.columns
            } - seen
            seen |= front
        return odds, seen

    def place(self, position: float) -> Point:
        """The agent's row and column. It eases in and out of each straight stretch."""
        index, share = int(position), position % 1
        here, there = self._cell(index), self._cell(index + 1)
        way = _way(here, there)
        starts = _way(self._cell(index - 1), here) != way or self._pauses(index)
        ends = _way(there, self._cell(index + 2)) != way or self._pauses(index + 1)
        # A cubic from 0 to 1 whose slope at each end is 0 if it stops there, and 1 if not.
        share = ease(share) + share * (1 - share) * (
            (not starts) * (1 - share) - (not ends) * share
        )
        return here[0] + way[0] * share, here[1] + way[1] * share

    def draw(
        self,
        board: Board,
        position: float,
        belief: bool = False,
        lingered: float = HOLD,
        color: Color = GOLD,
        untagged: Collection[Cell] = (),
    ) -> None:
        """Call inside `board.showing(..., self.scene(int(position), belief))`."""
        index = int(position)
        scene, place = self.scene(index, belief), self.place(position)
        odds, seen = self._known(index) if belief else ({}, None)
        for cell, prior in self.sites.items():
            bare = cell not in odds and cell not in scene.blocks and cell not in scene.terrain
            if bare and not self._terrain_site(prior):
                board.remains(cell, prior)
        if seen is not None:
            board.fog(seen)
        for cell, chances in odds.items():
            board.ghost(cell, chances)
        self._paths(board, index, place, color)
        board.things(scene)
        board.odds({cell: each for cell, each in odds.items() if cell not in untagged})
        for beat in self.beats:
            if beat.moment <= index and beat.cell and beat.kind in SIGNS:
                board.mark(
                    beat.cell, SIGNS[beat.kind], VIOLET if beat.kind == "sabotage" else EMBER
                )
        self._agent(board, position, place)
        for beat in self.beats:
            if 0 <= (age := position - beat.moment + lingered * (position == beat.moment)) < HOLD:
                self._flourish(board, beat, age, place, position == beat.moment)
            if beat.kind == "replan" and position == beat.moment:
                board.speech(place, "Replan!", EMBER, beat.cell)

    def _paths(self, board: Board, index: int, place: Point, color: Color) -> None:
        for beat in self.beats:
            if beat.dropped and beat.moment <= index:
                dropped = route(self.cells[beat.moment], beat.dropped)
                board.path(dropped, EMBER, "dotted", but=self._ahead(beat.moment))
        board.path(self._ahead(index), PAPER, "dashed")
        board.path([*self.cells[: index + 1], place], color)

    def _ahead(self, index: int) -> list[Cell]:
        """The way that the agent means to go, from a moment on."""
        if index >= len(self.episode.steps):
            return []
        return [
            self.cells[index],
            *route(self.cells[index + 1], self.episode.steps[index].decision.ahead),
        ]

    def _agent(self, board: Board, position: float, place: Point) -> None:
        index, share = int(position), position % 1
        columns = (
            self._cell(at + 1)[1] - self._cell(at)[1]
            for at in range(math.ceil(position) - 1, -1, -1)
        )
        left = next(filter(None, columns), 0) < 0
        walking = bool(share) and self._cell(index) != self._cell(index + 1)
        hop = 0 if walking else 0.14 * math.sin(math.pi * share)
        board.agent((place[0] - hop, place[1]), left, int(share * 4) * walking)

    def _flourish(self, board: Board, beat: Beat, age: float, place: Point, now: bool) -> None:
        """Brief effects, timed in steps so that they scrub and record like the rest."""
        canvas, size = board.canvas, max(board.size, 28)
        x, y = board.center(place)
        if beat.kind == "gain" and age < 1.6:
            lift = min(size * (0.3 + 0.5 * ease(age / 0.6)), y - board.shown.top - size / 4)
            canvas.sprite(
                art.item_sprite(beat.item), (x, y - lift), size * 0.7, 1 - ease((age - 1) / 0.6)
            )
            self._sparks(board, (x, y - lift), age / 0.9, PAPER)
        elif beat.kind == "success":
            self._sparks(board, (x, y), age / 2.2, GOLD, reach=1.5)
            self._sparks(board, (x, y), age / 1.4, AQUA)
        elif beat.kind in SIGNS and beat.cell and (now or age < 1):
            color = VIOLET if beat.kind == "sabotage" else EMBER
            pulse = round(age % (HOLD / 3) / (HOLD / 3) * 12) / 12  # few sizes, which stay cached
            canvas.circle(
                board.center(beat.cell), min(size, 90) * (0.45 + 0.6 * pulse), color, 5 - 4 * pulse
            )

    @staticmethod
    def _sparks(
        board: Board, center: Point, share: float, color: Color, reach: float = 0.8
    ) -> None:
        size = max(board.size, 28)
        for spark in range(8) if share < 1 else ():
            angle, distance = (
                math.tau * (spark + reach) / 8,
                size * reach * (0.3 + 0.7 * share**0.5),
            )
            at = (center[0] + distance * math.cos(angle), center[1] + distance * math.sin(angle))
            board.canvas.circle(at, size * 0.07 * (1 - share) + 0.5, color)

    @staticmethod
    def _terrain_site(odds: Odds) -> bool:
        return odds.keys() <= {"bare", "wall", "water"}

    def _pauses(self, index: int) -> bool:
        return any(beat.moment == index and beat.kind == "replan" for beat in self.beats)

    def _cell(self, index: int) -> Cell:
        return self.cells[max(0, min(len(self.cells) - 1, index))]


def _way(start: Cell, end: Cell) -> Cell:
    return end[0] - start[0], end[1] - start[1]
