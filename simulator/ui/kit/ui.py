"""A canvas that also takes input. Events go to the regions that the last frame drew.

A click or a key may change anything, so it voids those regions until the next frame.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import pygame

from simulator.ui.kit.canvas import Canvas
from simulator.ui.kit.commands import chord
from simulator.ui.kit.entry import Entry
from simulator.ui.kit.layout import Box, Point
from simulator.ui.kit.theme import DARK, Theme


class Drag(NamedTuple):
    phase: Literal["press", "move", "release"]
    at: Point
    button: int


@dataclass
class Region:
    name: str  # the same in every frame
    box: Box
    tip: str = ""
    shortcut: str = ""
    click: Callable[[], object] | None = None
    drag: Callable[[Drag], object] | None = None
    wheel: Callable[[float], object] | None = None


class Overlay(Protocol):
    """A menu or a dialog. While it is on top it gets all input."""

    def draw(self, ui: Ui) -> None: ...

    def press(self, ui: Ui, key: str) -> None: ...


class Ui(Canvas):
    def __init__(self, surface: pygame.Surface, theme: Theme = DARK, scale: float = 1) -> None:
        super().__init__(surface, theme, scale)
        self.density = 1.0  # pixels to one unit of the mouse's position
        self.mouse: Point = (-1, -1)
        self.regions: list[Region] = []
        self.overlays: list[Overlay] = []
        self.scrolls: dict[str, float] = {}
        self.entry: Entry | None = None
        self.hovered: Region | None = None
        self.hovered_since = 0.0
        self.held: tuple[Region, int] | None = None
        self.presses = 0  # of a mouse button, so far

    def begin(self) -> None:
        """Start a frame."""
        under = self._under_mouse() if self.regions else self.hovered
        under = self.held[0] if self.held else under
        if (under and under.name) != (self.hovered and self.hovered.name):
            self.hovered_since = self.now
        self.hovered = under
        self.regions, self.written = [], []
        self.surface.fill(self.theme.backdrop)

    def add(self, region: Region) -> bool:
        """Let a region take input, above those added before. Says if the mouse is on it."""
        region.box = self.visible(region.box)
        if region.box:
            self.regions.append(region)
        return self.hovered is not None and self.hovered.name == region.name

    def open(self, overlay: Overlay) -> None:
        self.overlays.append(overlay)
        self.regions = []

    def close(self, overlay: Overlay) -> None:
        self.overlays = [each for each in self.overlays if each is not overlay]
        self.regions, self.entry = [], None

    def finish_typing(self) -> None:
        entry, self.entry = self.entry, None
        if entry:
            entry.commit(entry.text)

    def handle(self, event: pygame.Event) -> str | None:
        """Pass an event on. Returns a key press that no field or overlay took."""
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            factor = self.density / self.scale
            self.mouse = (event.pos[0] * factor, event.pos[1] * factor)
            self._point(event)
        elif event.type == pygame.MOUSEWHEEL:
            for region in reversed(self.regions):
                if region.wheel and region.box.collidepoint(self.mouse):
                    region.wheel(event.y)
                    break
        elif event.type == pygame.WINDOWLEAVE and not self.held:
            self.mouse = (-1, -1)
        elif event.type == pygame.TEXTINPUT and self.entry:
            self.entry.insert(event.text)
        elif event.type == pygame.KEYDOWN:
            self.let_go()
            self.regions = []
            return self._press(chord(event))
        return None

    def let_go(self) -> None:
        """End a drag."""
        held, self.held = self.held, None
        if held and held[0].drag:
            held[0].drag(Drag("release", self.mouse, held[1]))

    def _press(self, key: str) -> str | None:
        if self.entry and key not in ("return", "tab", "escape", "ctrl+s"):
            self.entry.press(key)
            return None
        typing = self.entry is not None
        if key == "escape":
            self.entry = None
        self.finish_typing()
        if self.overlays:
            self.overlays[-1].press(self, key)
            return None
        return None if typing and key != "ctrl+s" else key

    def _point(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button <= 3 and not self.held:
            region = self._under_mouse()
            if self.entry and not (region and region.name == self.entry.name):
                self.finish_typing()
                if region and region.drag:  # what was typed may have changed what is there
                    return
            if region and self.regions:
                self.held, self.presses = (region, event.button), self.presses + 1
                if region.drag:
                    region.drag(Drag("press", self.mouse, event.button))
        elif self.held:
            region, button = self.held
            if event.type == pygame.MOUSEMOTION and region.drag:
                region.drag(Drag("move", self.mouse, button))
            elif event.type == pygame.MOUSEBUTTONUP and event.button == button:
                self.let_go()
                under = self._under_mouse()
                if under and under.name == region.name and under.click and button == 1:
                    self.hovered_since = self.now + 1  # no tooltip straight after a click
                    self.regions = []
                    under.click()

    def _under_mouse(self) -> Region | None:
        inside = (each for each in reversed(self.regions) if each.box.collidepoint(self.mouse))
        return next(inside, None)
