"""A clock over the steps of a run."""

import math
from collections.abc import Collection
from dataclasses import dataclass

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
STEPS_A_SECOND = 2.5
HOLD = 3.5  # steps' worth of time for which play lingers on an event


@dataclass
class Playback:
    """Position 3 is the moment after three actions; 3.5 is halfway through the fourth."""

    length: int = 0
    holds: Collection[int] = ()  # the moments to linger on
    position: float = 0.0
    playing: bool = True
    speed: float = 1.0
    lingered: float = 0.0  # steps' worth of time spent at this moment
    _target: int | None = None  # of a single step forward

    @property
    def index(self) -> int:
        return int(self.position)

    @property
    def fraction(self) -> float:
        return self.position - self.index

    @property
    def ended(self) -> bool:
        return self.position >= self.length

    @property
    def running(self) -> bool:
        return self.playing and not self.ended

    def load(self, length: int, holds: Collection[int] = ()) -> None:
        """Take another run, and stay at the same moment if it has one."""
        self.length, self.holds = length, holds
        self.position, self._target = min(self.position, length), None

    def restart(self) -> None:
        self.seek(0)
        self.playing = True

    def toggle(self) -> None:
        if self.ended:
            self.restart()
        else:
            self.playing = not self.playing
            self._target = None if self.playing else math.ceil(self.position)

    def seek(self, position: float) -> None:
        self.position = max(0, min(self.length, position))
        self.playing, self._target, self.lingered = False, None, 0

    def back(self) -> None:
        self.seek(math.ceil(self.position) - 1)

    def forward(self) -> None:
        self.seek(self.index if self._target is None else self._target)
        self._target = min(self.length, self.index + 1)

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + notches))]

    def advance(self, seconds: float) -> None:
        steps = seconds * STEPS_A_SECOND * self.speed
        held = not self.fraction and self.index in self.holds and self.lingered < HOLD
        stop = self.position
        if self._target is not None:
            stop, steps = self._target, max(steps, 2 * seconds * STEPS_A_SECOND)
        elif self.playing and not held:
            stop = min([self.length, *(each for each in self.holds if each > self.position)])
        moved = min(stop, self.position + steps)
        self.lingered = self.lingered + steps if moved == self.position else 0
        self.position = moved
        if moved == self._target:
            self._target = None
