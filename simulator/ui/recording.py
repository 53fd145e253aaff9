"""The window's own picture of a run, made with no display."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import pygame

from simulator.session.playback import HOLD, STEPS_A_SECOND
from simulator.session.session import Session
from simulator.ui.app import App
from simulator.ui.film import frame_rate, write_film

OPENING, CLOSING = 0.6, 2.0  # seconds of stillness
LONGEST = 90  # seconds; a longer run is played faster


def record(
    session: Session,
    path: Path,
    size: tuple[int, int],
    presenting: bool = False,
    step: int | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> None:
    """A film of the whole run, or a still of one step: by default the first replan, or the end."""
    rate = frame_rate(path)
    session.settle()
    app = App(session, pygame.Surface(size))
    app.shell.presenting, session.notice = presenting, ""
    app.frame(app.ui.surface, 0)  # the layout depends on the map's shape, which this finds
    write_film(path, _still(app, step) if rate == 1 else _film(app, rate, progress))


def _still(app: App, step: int | None) -> Iterator[pygame.Surface]:
    clock = app.session.clock
    clock.seek(min(clock.holds, default=clock.length) if step is None else step)
    clock.lingered = 0.4
    app.frame(app.ui.surface, 0)
    yield app.ui.surface


def _film(app: App, rate: int, progress: Callable[[int, int], object]) -> Iterator[pygame.Surface]:
    clock = app.session.clock
    clock.seek(0)
    playing = (clock.length + HOLD * len(clock.holds)) / (STEPS_A_SECOND * clock.speed)
    haste = max(1, playing / LONGEST)
    total, done, ended = math.ceil((OPENING + playing / haste + CLOSING) * rate), 0, 0
    while ended < CLOSING * rate:
        clock.playing = done >= OPENING * rate
        app.frame(app.ui.surface, haste / rate)
        yield app.ui.surface
        done, ended = done + 1, ended + clock.ended
        progress(min(done, total), total)
