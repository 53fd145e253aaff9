"""Which part of the map is in view, and how large."""

import math

import pygame

from simulator.ui.kit.layout import Point, clamp

LARGEST_FIT = 180  # points a cell, so that a tiny map does not turn into a few huge pixels
LARGEST_ZOOM = 220


class Camera:
    """Works in whole pixels, so that tiles never show seams."""

    def __init__(self) -> None:
        self.zoom = 1.0  # 1 fits the whole map
        self.focus: Point | None = None  # the row and column in the middle of the view
        self.view = pygame.Rect(0, 0, 1, 1)
        self.shape = (1, 1)
        self.tile = 1
        self.origin = (0, 0)
        self._scale = 1.0

    def fit(self) -> None:
        self.zoom, self.focus = 1.0, None

    def frame(self, view: pygame.Rect, shape: tuple[int, int], scale: float) -> None:
        if shape != self.shape:
            self.fit()
        self.view, self.shape, self._scale = view, shape, scale
        rows, columns = shape
        fitting = max(1, min(view.w / columns, view.h / rows, LARGEST_FIT * scale))
        self.zoom = clamp(self.zoom, 1, max(1, LARGEST_ZOOM * scale / fitting))
        self.tile = int(fitting * self.zoom)
        row, column = self.focus or (rows / 2, columns / 2)
        row, column = self._within(row, rows, view.h), self._within(column, columns, view.w)
        self.focus = (row, column)
        self.origin = (
            round(view.centerx - column * self.tile),
            round(view.centery - row * self.tile),
        )

    def _within(self, middle: float, cells: int, pixels: int) -> float:
        half = min(cells, pixels / self.tile) / 2
        return clamp(middle, half, cells - half)

    @property
    def shown(self) -> pygame.Rect:
        """The pixels that the map covers."""
        rows, columns = self.shape
        return pygame.Rect(self.origin, (columns * self.tile, rows * self.tile)).clip(self.view)

    def in_view(self) -> tuple[range, range]:
        shown, tile = self.shown.move(-self.origin[0], -self.origin[1]), self.tile
        return (
            range(shown.top // tile, math.ceil(shown.bottom / tile)),
            range(shown.left // tile, math.ceil(shown.right / tile)),
        )

    def place(self, point: Point) -> Point:
        """The row and column, with fractions, under a point of the window."""
        x, y = point[0] * self._scale, point[1] * self._scale
        return (y - self.origin[1]) / self.tile, (x - self.origin[0]) / self.tile

    def pan(self, across: float, down: float) -> None:
        """Move the map by so many points."""
        if self.focus:
            cells = self._scale / self.tile
            self.focus = (self.focus[0] - down * cells, self.focus[1] - across * cells)

    def magnify(self, factor: float, about: Point | None = None) -> None:
        """Zoom, keeping what is under `about` where it is."""
        before = self.place(about) if about else None
        self.zoom *= factor
        self.frame(self.view, self.shape, self._scale)
        if about and before and self.focus:
            row, column = self.place(about)
            self.focus = (self.focus[0] + before[0] - row, self.focus[1] + before[1] - column)
            self.frame(self.view, self.shape, self._scale)

    def follow(self, place: Point) -> None:
        """Move just enough to keep a row and column away from the view's edge."""
        if self.focus:
            down, across = 0.35 * self.view.h / self.tile, 0.35 * self.view.w / self.tile
            self.focus = (
                clamp(self.focus[0], place[0] + 0.5 - down, place[0] + 0.5 + down),
                clamp(self.focus[1], place[1] + 0.5 - across, place[1] + 0.5 + across),
            )
