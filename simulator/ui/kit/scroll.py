"""Content that is taller than its box."""

from collections.abc import Iterator
from contextlib import contextmanager

from simulator.ui.kit import art
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.ui import Drag, Region, Ui

FADE = 16


@contextmanager
def scrolling(ui: Ui, box: Box, name: str, height: float) -> Iterator[Box]:
    """Gives the whole content's box, moved and clipped. The bar lies just right of `box`."""
    spare = max(0, height - box.h)
    offset = ui.scrolls[name] = clamp(ui.scrolls.get(name, 0), 0, spare)

    def wheel(notches: float) -> None:
        ui.scrolls[name] -= notches * 48

    def drag(event: Drag) -> None:
        ui.scrolls[name] = (event.at[1] - box.y) / max(1, box.h) * height - box.h / 2

    ui.add(Region(name, box, wheel=wheel if spare else None))
    with ui.clipped(box):
        yield Box(box.x, box.y - offset, box.w, max(height, box.h))
    if spare:
        _fade(ui, Box(box).cut_top(min(FADE, offset)), downward=False)
        _fade(ui, Box(box).cut_bottom(min(FADE, spare - offset)), downward=True)
        hovered = ui.add(Region(f"{name}-bar", Box(box.right, box.y, 12, box.h), drag=drag))
        length = max(24, box.h * box.h / height)
        thumb = Box(box.right + 4, box.y + (box.h - length) * offset / spare, 4, length)
        ui.fill(thumb, ui.theme.muted if hovered else ui.theme.line)


def _fade(ui: Ui, edge: Box, downward: bool) -> None:
    """Soften an edge beyond which there is more."""
    if rect := ui.rect(edge):
        ui.surface.blit(art.fade(rect.size, ui.theme.panel, downward), rect)


def scrolled(
    ui: Ui,
    box: Box,
    name: str,
    count: int,
    height: float,
    *,
    columns: int = 1,
    gap: float = 0,
    follow: int | None = None,
    margin: float = 0,
) -> Iterator[tuple[int, Box]]:
    """The items of a list or grid that are in view. It scrolls to `follow` when that changes."""
    pitch = height + gap
    if follow is not None and ui.scrolls.get(f"{name}-followed") != follow:
        ui.scrolls[f"{name}-followed"] = follow
        margin = min(max(margin, FADE), max(0, box.h - height) / 2)
        top = follow // columns * pitch
        ui.scrolls[name] = clamp(
            ui.scrolls.get(name, 0), top + height + margin - box.h, top - margin
        )
    with scrolling(ui, box, name, -(-count // columns) * pitch - gap) as content:
        first = int((box.y - content.y) // pitch)
        for line in range(first, first + int(box.h // pitch) + 2):
            strip = Box(content.x, content.y + line * pitch, content.w, height)
            indices = range(line * columns, count)
            yield from zip(indices, strip.columns(columns, gap), strict=False)
