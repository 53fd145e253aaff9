"""Drawing in points, on a surface of any pixel density."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Literal, NamedTuple

import pygame

from simulator.ui.kit import art, fonts
from simulator.ui.kit.layout import Box, Point
from simulator.ui.kit.theme import BODY, DARK, RADIUS, Color, Theme, Type

Align = Literal["left", "center", "right"]


class Written(NamedTuple):
    """A line of text that this frame shows."""

    text: str
    box: Box
    shortened: bool


class Canvas:
    def __init__(self, surface: pygame.Surface, theme: Theme = DARK, scale: float = 1) -> None:
        self.surface, self.theme, self.scale = surface, theme, scale
        self.now = 0.0  # seconds, for whatever moves
        self.written: list[Written] = []

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.surface.width / self.scale, self.surface.height / self.scale)

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def rect(self, box: pygame.FRect) -> pygame.Rect:
        left, top = self.px(box.x), self.px(box.y)
        return pygame.Rect(left, top, self.px(box.right) - left, self.px(box.bottom) - top)

    def visible(self, box: Box) -> Box:
        """The part of a box inside the present clip."""
        return Box(box.clip([side / self.scale for side in self.surface.get_clip()]))

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(self.rect(box).clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def fill(self, box: Box, color: Color, radius: float = RADIUS) -> None:
        rect = self.rect(box)
        corner = self._corners(rect, color, radius)
        pygame.draw.rect(self.surface, color, rect.inflate(0, -2 * corner))
        for top in (rect.top, rect.bottom - corner):
            strip = (rect.x + corner, top, rect.w - 2 * corner, corner)
            pygame.draw.rect(self.surface, color, strip)

    def outline(self, box: Box, color: Color, radius: float = RADIUS, width: float = 1) -> None:
        rect, thick = self.rect(box), max(1, self.px(width))
        corner = self._corners(rect, color, radius, thick)
        across, down = rect.w - 2 * corner, rect.h - 2 * corner
        for top in (rect.top, rect.bottom - thick):
            pygame.draw.rect(self.surface, color, (rect.x + corner, top, across, thick))
        for left in (rect.left, rect.right - thick):
            pygame.draw.rect(self.surface, color, (left, rect.y + corner, thick, down))

    def _corners(self, rect: pygame.Rect, color: Color, radius: float, ring: int = 0) -> int:
        corner = max(0, min(self.px(radius), rect.w // 2, rect.h // 2))
        if corner:
            circle = art.disc(2 * corner, color, ring)
            for left, from_left in ((rect.left, 0), (rect.right - corner, corner)):
                for top, from_top in ((rect.top, 0), (rect.bottom - corner, corner)):
                    self.surface.blit(circle, (left, top), (from_left, from_top, corner, corner))
        return corner

    def shade(self, box: Box, color: Color, opacity: float) -> None:
        """Lay a see-through colour over a box."""
        rect = self.rect(box).clip(self.surface.get_clip())
        veil = pygame.Surface(rect.size)
        veil.fill(color)
        veil.set_alpha(round(255 * opacity))
        self.surface.blit(veil, rect)

    def stamp(self, image: pygame.Surface, center: Point) -> None:
        left, top = self.px(center[0]) - image.width // 2, self.px(center[1]) - image.height // 2
        self.surface.blit(image, (left, top))

    def circle(self, center: Point, radius: float, color: Color, ring: float = 0) -> None:
        thick = max(1, self.px(ring)) if ring else 0
        self.stamp(art.disc(max(1, self.px(2 * radius)), color, thick), center)

    def line(self, points: Sequence[Point], color: Color, width: float = 1) -> None:
        scaled = [(x * self.scale, y * self.scale) for x, y in points]
        for start, end in pairwise(scaled):
            pygame.draw.aaline(self.surface, color, start, end, max(1, self.px(width)))

    def bar(self, start: Point, end: Point, color: Color, width: float) -> None:
        """A thick line, as wide at any slant."""
        ends = [pygame.Vector2(point) * self.scale for point in (start, end)]
        side = (ends[1] - ends[0]).rotate(90).normalize() * (width * self.scale - 1) / 2
        corners = [ends[0] + side, ends[1] + side, ends[1] - side, ends[0] - side]
        pygame.draw.polygon(self.surface, color, corners)
        pygame.draw.aalines(self.surface, color, True, corners)

    def icon(
        self, name: str, center: Point, color: Color, size: float = 18, weight: float = 2.1
    ) -> None:
        self.stamp(art.icon(name, max(1, self.px(size)), color, weight), center)

    def sprite(
        self, name: str, center: Point, size: float, opacity: float = 1, flipped: bool = False
    ) -> None:
        alpha = round(opacity * 15) * 17  # few levels, so that they stay cached
        self.stamp(art.sprite(name, max(1, self.px(size)), alpha, flipped), center)

    def badge(self, icon: str, center: Point, color: Color, ink: Color, size: float = 18) -> None:
        """An icon on a disc: the sign that goes with a colour."""
        self.circle(center, size / 2, color)
        self.icon(icon, center, ink, size * 0.76, weight=3.4)

    def width(self, text: str, style: Type = BODY) -> float:
        return (fonts.width(text, self._size(style), style.bold) + 1) / self.scale

    def text(
        self,
        text: str,
        box: Box,
        style: Type = BODY,
        color: Color | None = None,
        align: Align = "left",
    ) -> float:
        """One line, centred vertically and shortened to fit. Returns its width."""
        rect, size = self.rect(box), self._size(style)
        shown = fonts.shorten(text, size, style.bold, rect.w)
        image = fonts.render(shown, size, style.bold, color or self.theme.text)
        left = rect.x + (rect.w - image.width) * {"left": 0, "center": 1, "right": 2}[align] // 2
        self.surface.blit(image, (left, round(rect.centery - image.height / 2 - size / 24)))
        width = image.width / self.scale
        ink = self.visible(Box(left / self.scale, box.centery - style.size / 2, width, style.size))
        if ink:
            self.written.append(Written(text, ink, shown != text))
        return width

    def cover(self, box: Box) -> None:
        """Note that something opaque hides the text drawn here so far."""
        self.written = [each for each in self.written if not each.box.colliderect(box)]

    def wrap(self, text: str, width: float, style: Type = BODY) -> tuple[str, ...]:
        return fonts.wrap(text, self._size(style), style.bold, self.px(width) - 1)

    def paragraph(
        self,
        text: str,
        box: Box,
        style: Type = BODY,
        color: Color | None = None,
        align: Align = "left",
    ) -> None:
        """Wrapped text, cut off the top of the box. What does not fit ends in an ellipsis."""
        lines = self.wrap(text, box.w, style)
        room = max(1, int((box.h + 1) // style.leading))
        if len(lines) > room:
            lines = (*lines[: room - 1], " ".join(lines[room - 1 :]))
        for line in lines:
            self.text(line, box.cut_top(style.leading), style, color, align)

    def _size(self, style: Type) -> int:
        return max(4, self.px(style.size))
