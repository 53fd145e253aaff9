"""The system's window, and the loop that feeds the app its events."""

import gc
import os
import sys
from collections.abc import Sequence
from itertools import zip_longest

import pygame

from simulator.session.session import Session
from simulator.ui.app import App
from simulator.ui.kit import art

FRAME_RATE = 60
SIZE, SMALLEST = (1360, 800), (800, 540)


class NoDisplay(Exception):
    """There is no screen to open a window on. The message says why."""


def connect() -> None:
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    asked = os.environ.get("SDL_VIDEODRIVER")
    try:
        pygame.display.init()
    except pygame.error as error:
        raise NoDisplay(str(error)) from error
    if not asked and pygame.display.get_driver() in ("dummy", "offscreen"):
        hint = " (DISPLAY is not set, or does not answer)" if sys.platform == "linux" else ""
        raise NoDisplay(f"no display was found{hint}")


def open_window(size: tuple[int, int] | None = None) -> pygame.Window:
    if pygame.display.get_driver() == "x11":  # shared memory is far quicker than software OpenGL
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    across, down = pygame.display.get_desktop_sizes()[0]
    factor = max(1, down / 1200)  # on a dense screen that the system does not scale
    size = size or (
        round(min(SIZE[0] * factor, 0.94 * across)),
        round(min(SIZE[1] * factor, 0.88 * down)),
    )
    window = pygame.Window("Hedgecraft", size, resizable=True, allow_high_dpi=True)
    window.minimum_size = SMALLEST
    window.set_icon(art.sprite("agent-0", 128))
    pygame.key.set_repeat(350, 60)
    gc.freeze()  # or each full collection would walk every imported module, and drop a frame
    return window


def thinned(events: Sequence[pygame.Event]) -> list[pygame.Event]:
    """Only the last of a run of mouse moves, so that slow edits cannot pile up behind a stroke."""
    return [
        event
        for event, after in zip_longest(events, events[1:])
        if not (after and event.type == after.type == pygame.MOUSEMOTION)
    ]


def show_frame(window: pygame.Window, app: App, seconds: float) -> None:
    """Take the waiting events, let time pass, and show the result."""
    was_full = app.fullscreen
    for event in thinned(pygame.event.get()):
        app.handle(event)
    if app.fullscreen and not was_full:
        window.set_fullscreen(desktop=True)
    elif was_full and not app.fullscreen:
        window.set_windowed()
    surface = window.get_surface()
    app.ui.density = surface.width / window.size[0]
    app.frame(surface, seconds)
    if window.title != app.title:
        window.title = app.title
    window.flip()


def run_window(
    session: Session, size: tuple[int, int] | None = None, presenting: bool = False
) -> None:
    window, clock = open_window(size), pygame.Clock()
    app = App(session, window.get_surface())
    app.shell.presenting = presenting
    app.files.offer_recovery()
    try:
        while not app.closed:
            show_frame(window, app, min(0.1, clock.tick(FRAME_RATE) / 1000))
        session.storage.forget()
    except BaseException:
        session.keep_draft()  # to be offered at the next launch
        raise
    finally:
        session.jobs.close()
        pygame.quit()
