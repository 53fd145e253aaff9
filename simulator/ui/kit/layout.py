"""Layout by cutting: take a strip off a box, and the box keeps the rest."""

from __future__ import annotations

from collections.abc import Iterator

import pygame

Point = tuple[float, float]


class Box(pygame.FRect):
    def cut_top(self, height: float, gap: float = 0) -> Box:
        strip = Box(self.x, self.y, self.w, height)
        self.y += height + gap
        self.h = max(0, self.h - height - gap)
        return strip

    def cut_bottom(self, height: float, gap: float = 0) -> Box:
        strip = Box(self.x, self.bottom - height, self.w, height)
        self.h = max(0, self.h - height - gap)
        return strip

    def cut_left(self, width: float, gap: float = 0) -> Box:
        strip = Box(self.x, self.y, width, self.h)
        self.x += width + gap
        self.w = max(0, self.w - width - gap)
        return strip

    def cut_right(self, width: float, gap: float = 0) -> Box:
        strip = Box(self.right - width, self.y, width, self.h)
        self.w = max(0, self.w - width - gap)
        return strip

    def inset(self, sides: float, ends: float | None = None) -> Box:
        ends = sides if ends is None else ends
        width, height = max(0, self.w - 2 * sides), max(0, self.h - 2 * ends)
        return Box(self.x + sides, self.y + ends, width, height)

    def middle(self, width: float, height: float) -> Box:
        return Box(self.centerx - width / 2, self.centery - height / 2, width, height)

    def columns(self, count: int, gap: float = 0) -> Iterator[Box]:
        width = (self.w - gap * (count - 1)) / max(1, count)
        return (Box(self.x + at * (width + gap), self.y, width, self.h) for at in range(count))

    def rows(self, count: int, gap: float = 0) -> Iterator[Box]:
        height = (self.h - gap * (count - 1)) / max(1, count)
        return (Box(self.x, self.y + at * (height + gap), self.w, height) for at in range(count))


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


def ease(share: float) -> float:
    """Start and end gently."""
    share = clamp(share, 0, 1)
    return share * share * (3 - 2 * share)
