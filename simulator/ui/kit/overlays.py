"""What floats above a view: menus, tooltips and the frame of a dialog."""

from dataclasses import dataclass
from functools import partial

from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import BODY, CONTROL, GAP, INK, LABEL, PAD, SMALL, TIGHT, TITLE, WIDE
from simulator.ui.kit.ui import Overlay, Region, Ui

TOOLTIP_DELAY = 0.45


def card(ui: Ui, box: Box, radius: float = PAD) -> None:
    """A panel that floats, and hides the text beneath it."""
    ui.cover(box)
    ui.fill(box, ui.theme.panel, radius)
    ui.outline(box, ui.theme.line, radius)


def _block(ui: Ui, overlay: Overlay, dismiss: bool) -> None:
    ui.regions = []
    ui.add(Region("outside", ui.bounds, click=partial(ui.close, overlay) if dismiss else None))


def dialog(
    ui: Ui, overlay: Overlay, title: str, width: float, height: float, dismiss: bool = True
) -> Box:
    """Dim the window and draw a titled card. Returns the room inside it."""
    _block(ui, overlay, dismiss)
    bounds = ui.bounds
    ui.shade(bounds, INK, 0.6)
    box = bounds.middle(min(width, bounds.w - 2 * WIDE), min(height, bounds.h - 2 * WIDE))
    card(ui, box)
    ui.add(Region("dialog", box))
    inside = box.inset(WIDE, 16)
    head = inside.cut_top(CONTROL, GAP)
    corner = head.cut_right(CONTROL, GAP)
    close = Region("close", corner, "Close", "Esc", partial(overlay.press, ui, "escape"))
    ui.icon("cross", corner.center, ui.theme.text if ui.add(close) else ui.theme.muted)
    ui.text(title, head, TITLE)
    return inside


def keycap(ui: Ui, box: Box, key: str) -> None:
    """A key's name, cut off the right of the box."""
    if key:
        cap = box.cut_right(max(22, ui.width(key, LABEL) + PAD), GAP)
        ui.fill(cap.middle(cap.w, 20), ui.theme.raised, radius=5)
        ui.text(key, cap, LABEL, ui.theme.muted, "center")


@dataclass(eq=False)
class Menu:
    anchor: Box
    items: list[Command]
    cursor: int | None = None

    def draw(self, ui: Ui) -> None:
        _block(ui, self, dismiss=True)
        theme, bounds = ui.theme, ui.bounds.inset(GAP)
        widest = max(ui.width(item.title) + ui.width(item.shortcut) for item in self.items)
        width = min(bounds.w, max(self.anchor.w, widest + 84))
        height = min(bounds.h, CONTROL * len(self.items) + PAD)
        box = Box(self.anchor.x, self.anchor.bottom + TIGHT, width, height)
        if box.bottom > bounds.bottom:
            box.bottom = self.anchor.top - TIGHT
        box.clamp_ip(bounds)
        card(ui, box)
        lines = scrolled(ui, box.inset(6), "menu", len(self.items), CONTROL, follow=self.cursor)
        for index, line in lines:
            item = self.items[index]
            hovered = ui.add(Region(item.id, line, click=partial(self._choose, ui, item)))
            if item.enabled() and (hovered or index == self.cursor):
                ui.fill(line, theme.raised, radius=6)
            line = line.inset(GAP, 0)
            mark, ink = line.cut_left(18, GAP).center, theme.text if item.enabled() else theme.faint
            if item.active():
                ui.icon("check", mark, theme.accent)
            elif item.icon:
                ui.icon(item.icon, mark, theme.muted)
            keycap(ui, line, item.shortcut)
            ui.text(item.title, line, BODY, ink)

    def press(self, ui: Ui, key: str) -> None:
        if key in ("up", "down"):
            start = self.cursor if self.cursor is not None else -(key == "down")
            self.cursor = (start + (1 if key == "down" else -1)) % len(self.items)
        elif key in ("return", "space") and self.cursor is not None:
            self._choose(ui, self.items[self.cursor])
        elif key == "escape":
            ui.close(self)

    def _choose(self, ui: Ui, item: Command) -> None:
        if item.enabled():
            ui.close(self)
            item.run()


def tooltip(ui: Ui) -> None:
    region = ui.hovered
    if not region or not region.tip or ui.held or ui.now - ui.hovered_since < TOOLTIP_DELAY:
        return
    lines = ui.wrap(region.tip, 320, SMALL)[:12]
    key = ui.width(region.shortcut, LABEL) + 30 if region.shortcut else 0
    width = max(ui.width(line, SMALL) for line in lines) + key + 2 * PAD
    box = Box(0, 0, width, len(lines) * SMALL.leading + 2 * GAP)
    anchor = region.box if region.box.h < 80 else Box(*ui.mouse, 0, 20)
    box.midtop = (anchor.centerx, anchor.bottom + 6)
    if box.bottom > ui.bounds.h:
        box.bottom = anchor.top - 6
    box.clamp_ip(ui.bounds.inset(TIGHT))
    card(ui, box, GAP)
    inside = box.inset(PAD, GAP)
    keycap(ui, inside, region.shortcut)
    for line in lines:
        ui.text(line, inside.cut_top(SMALL.leading), SMALL)
