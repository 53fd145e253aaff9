"""Every plan against every sample. A cell opens that run."""

from functools import lru_cache, partial

import pygame

from simulator.session.session import Session
from simulator.ui.kit.canvas import Canvas
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import BODY, GAP, SMALL, Color, Theme
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import slider
from simulator.ui.panel.verdicts import VERDICTS, verdict, verdict_color

LINE, NARROWEST = 17, 8


@lru_cache(maxsize=32)
def _cell(icon: str, color: Color, size: tuple[int, int], theme: Theme) -> pygame.Surface:
    """Success is a full tile, and the others a sign, so that no colour is needed to read them."""
    canvas = Canvas(pygame.Surface(size), theme)
    canvas.surface.fill(theme.panel)
    tile = Box(0, 0, size[0] - 1, size[1] - 1)
    canvas.fill(tile, color if icon == "check" else theme.wash(color, 0.22), radius=2)
    if icon != "check":
        canvas.icon(icon, tile.center, color, min(1.15 * tile.w, 0.9 * tile.h), weight=3.2)
    return canvas.surface


def matrix(ui: Ui, box: Box, session: Session) -> None:
    analysis, theme, rows, chosen = session.analysis, ui.theme, session.analysis.rows, session.row
    if not rows or not analysis.ranking:
        ui.text("Each plan against each sample", box, BODY, theme.muted, "center")
        return
    count, labels = min(len(analysis.ranking.statuses), session.settings.samples), 62
    shown = min(count, int((box.w - labels) // NARROWEST))
    pitch = ui.px(min(40, (box.w - labels) / shown) - 0.49 / ui.scale)
    shown = min(count, ui.px(box.w - labels) // pitch)  # whole pixels may leave room for more
    first = _first_sample(ui, box.cut_bottom(20, 2), session, shown, count)
    height = int(clamp(box.h / len(rows), LINE, 2 * LINE))
    follow = next((at for at, each in enumerate(rows) if each is chosen), None)
    for index, line in scrolled(ui, box, "matrix", len(rows), height, follow=follow):
        plan = rows[index]
        ink = theme.accent if plan is chosen else theme.muted
        ui.text(plan.title, line.cut_left(labels).inset(0, 1), SMALL, ink)
        rect = ui.rect(line)
        for sample in range(first, first + shown):
            if icon := verdict(analysis, plan, sample):
                image = _cell(icon, verdict_color(ui, icon), (pitch, ui.px(height)), theme)
                ui.surface.blit(image, (rect.x + (sample - first) * pitch, rect.y))
        width = pitch / ui.scale
        under = first + int(clamp((ui.mouse[0] - line.x) // width, 0, shown - 1))
        line.w = shown * width
        tip = f"{plan.title} in sample {under}: {VERDICTS.get(verdict(analysis, plan, under), '')}"
        click = partial(_open, ui, session, index, Box(line.x - first * width, 0, width, 0), count)
        hovered = ui.add(Region(f"matrix:{index}", Box(line), tip, click=click))
        for marked, lit in ((session.sample, plan is chosen), (under, hovered)):
            if lit and marked is not None and first <= marked < first + shown:
                spot = Box(line.x + (marked - first) * width - 1, line.y, width + 1, height - 1)
                ui.outline(spot, theme.text, radius=2, width=2)


def _open(ui: Ui, session: Session, index: int, origin: Box, count: int) -> None:
    sample = int(clamp((ui.mouse[0] - origin.x) // origin.w, 0, count - 1))
    if index < len(rows := session.analysis.rows):
        session.choose(rows[index], sample)


def _first_sample(ui: Ui, box: Box, session: Session, shown: int, count: int) -> int:
    """Where there are too many samples to show, a slider picks a stretch of them."""
    scrolls, spare, sample = ui.scrolls, count - shown, session.sample or 0
    first = scrolls.get("matrix-first", 0)
    if scrolls.get("matrix-sample") != sample:
        scrolls["matrix-sample"], first = sample, clamp(first, sample - shown + 1, sample)
    first = scrolls["matrix-first"] = round(clamp(first, 0, spare))
    label = f"samples {first} to {first + shown - 1}"
    if spare:
        ui.text(label, box.cut_left(128, GAP), SMALL, ui.theme.muted)

        def slide(share: float) -> None:
            scrolls["matrix-first"] = share * spare

        slider(ui, box, "matrix-slider", first / spare, slide, "Which samples are shown")
    else:
        ui.text(f"{label}; click a cell to run it", box, SMALL, ui.theme.muted, "right")
    return int(first)
