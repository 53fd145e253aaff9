"""The run on screen: one plan in one sample, and what the user has done to that sample."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from simulator.errors import InputError
from simulator.execution.simulation import Episode
from simulator.planning.task import Plan, State
from simulator.robust.stress import Edit
from simulator.session.jobs import Lane
from simulator.session.playback import Playback
from simulator.session.settings import Settings
from simulator.session.story import Beat, Sabotage, edit_in_words
from simulator.session.work import Played, play_job
from simulator.uncertainty.world import World
from simulator.world.scene import MapWorld, cell_of
from simulator.world.spec import TERRAIN, Cell


@dataclass
class Run:
    world: World
    settings: Settings
    plan: Plan
    sample: int
    start: State | None = None  # in place of the sample, for a stress test
    edits: Sequence[Beat] = ()  # what that test took from the start
    sabotage: tuple[Sabotage, ...] = ()
    episode: Episode | None = None  # None until it has been worked out
    beats: Sequence[Beat] = ()
    misses: dict[Cell, float] = field(default_factory=dict)

    def request(self, lane: Lane, clock: Playback) -> None:
        def receive(played: Played) -> None:
            self.episode, self.misses = played.episode, played.misses
            self.beats = [played.beats[0], *self.edits, *played.beats[1:]]
            holds = {beat.moment for beat in self.beats if beat.kind == "replan"}
            holds |= {0} if self.edits else set()
            clock.load(len(played.episode.steps), holds)

        what = (self.world, self.settings, self.plan, self.sample, self.start, self.sabotage)
        lane.submit(partial(play_job, *what), receive)

    def from_state(self, start: State, edits: Sequence[Edit]) -> "Run":
        beats = []
        for edit in edits:
            start = edit.change.apply(start)
            cell = cell_of(edit.place) if isinstance(self.world, MapWorld) else None
            beats.append(Beat(0, "sabotage", f"Stress test: {edit_in_words(edit)}.", cell))
        return Run(self.world, self.settings, self.plan, self.sample, start, beats)

    def forked(self, position: float, cell: Cell, kind: str) -> "Run":
        """The same past, and a cell changed from now on. Later changes are dropped."""
        assert self.episode and isinstance(self.world, MapWorld)
        step = min(math.ceil(position), len(self.episode.steps))
        if kind in TERRAIN and cell == self.world.agent_cell(self.episode.moments[step].state):
            raise InputError("the agent is standing there.")
        self.world.change(step, cell, kind)  # raises if the cell cannot hold that
        past = [each for each in self.sabotage if each.step <= step and each[:2] != (step, cell)]
        return replace(self, sabotage=(*past, Sabotage(step, cell, kind)))
