"""A map on screen. Inside `showing`, call the layers that you want, lowest first."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

import pygame

from simulator.ui.board.camera import Camera
from simulator.ui.board.terrain import WAVES, TerrainLayer
from simulator.ui.kit import art
from simulator.ui.kit.canvas import Canvas
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box, Point, clamp
from simulator.ui.kit.theme import INK, PAPER, Color, Type
from simulator.ui.kit.ui import Drag, Region, Ui
from simulator.ui.kit.widgets import percent
from simulator.world.scene import Scene
from simulator.world.spec import Cell

Odds = Mapping[str, float]  # the chance of each kind, and of "bare"
FOG = (22, 28, 48, 150)
# Each style's share of the way that is inked, and its lane, so that paths never hide each other.
PATHS = {"solid": (1, 0.0), "dashed": (0.42, -0.17), "dotted": (0, 0.17)}
SLIP = 6  # points that the mouse may move during a click
LEGIBLE = 26  # points a cell, below which figures on the map are left out


class Board:
    def __init__(self) -> None:
        self.camera = Camera()
        self.canvas = Canvas(pygame.Surface((0, 0)))
        self._terrain = TerrainLayer()
        self._grabbed: Point = (0, 0)
        self._panned = False
        self._fog: tuple[object, pygame.Surface] | None = None

    @contextmanager
    def showing(
        self, canvas: Canvas, box: Box, scene: Scene, rounded: bool = True
    ) -> Iterator[None]:
        """Draw the terrain, and keep later layers inside the box."""
        self.canvas, camera = canvas, self.camera
        camera.frame(canvas.rect(box), (scene.rows, scene.columns), canvas.scale)
        rows, columns = camera.in_view()
        wave = int(canvas.now * 2.5) % len(WAVES)
        picture = self._terrain.picture(scene.terrain, rows, columns, camera.tile, wave)
        with canvas.clipped(self.shown):
            canvas.surface.blit(picture, self._corner((rows.start, columns.start)))
            yield
        if rounded:  # by painting the panel's colour over the corners
            canvas.outline(self.shown.inset(-4), canvas.theme.panel, radius=12, width=4)

    def accept(
        self,
        ui: Ui,
        name: str,
        tap: Callable[[Cell, int], object] | None = None,
        stroke: Callable[[Drag], object] | None = None,
        tip: str = "",
    ) -> Cell | None:
        """Zoom by the wheel and pan by dragging. Returns the cell under the mouse.

        `tap` gets a clicked cell and the button. `stroke` takes over left and right drags.
        """

        def drag(event: Drag) -> None:
            if stroke and event.button != pygame.BUTTON_MIDDLE:
                stroke(event)
            elif event.phase == "press":
                self._grabbed, self._panned = event.at, False
            elif self._panned or math.dist(event.at, self._grabbed) > SLIP:
                self.camera.pan(event.at[0] - self._grabbed[0], event.at[1] - self._grabbed[1])
                self._grabbed, self._panned = event.at, True
            elif event.phase == "release" and tap and (cell := self.cell_at(event.at)):
                tap(cell, event.button)

        def wheel(notches: float) -> None:
            self.camera.magnify(1.2 ** clamp(notches, -5, 5), ui.mouse)

        box = Box([side / ui.scale for side in self.camera.view])
        hovered = ui.add(Region(name, box, tip, drag=drag, wheel=wheel))
        return self.cell_at(ui.mouse) if hovered else None

    def commands(self) -> list[Command]:
        camera = self.camera
        return [
            Command("zoom-in", "Zoom in", "=", partial(camera.magnify, 1.4), "plus"),
            Command("zoom-out", "Zoom out", "-", partial(camera.magnify, 1 / 1.4), "minus"),
            self.fitting,
        ]

    @property
    def fitting(self) -> Command:
        camera = self.camera
        return Command("fit", "Fit the map", "0", camera.fit, "fit", lambda: camera.zoom > 1)

    @property
    def size(self) -> float:
        """A cell's side, in points."""
        return self.camera.tile / self.canvas.scale

    @property
    def shown(self) -> Box:
        return Box([side / self.canvas.scale for side in self.camera.shown])

    def box(self, place: Point) -> Box:
        x, y = self._corner(place)
        return Box(x / self.canvas.scale, y / self.canvas.scale, self.size, self.size)

    def center(self, place: Point) -> Point:
        return self.box(place).center

    def cell_at(self, point: Point) -> Cell | None:
        row, column = map(math.floor, self.camera.place(point))
        rows, columns = self.camera.in_view()
        return (row, column) if row in rows and column in columns else None

    def _corner(self, place: Point) -> Point:
        (left, top), tile = self.camera.origin, self.camera.tile
        return round(left + place[1] * tile), round(top + place[0] * tile)

    def _in_view(self, cell: Cell) -> bool:
        return self.camera.view.colliderect(self._corner(cell), (self.camera.tile,) * 2)

    def sprite(self, name: str, place: Point, opacity: float = 1, flipped: bool = False) -> None:
        image = art.sprite(name, self.camera.tile, round(opacity * 15) * 17, flipped)
        self.canvas.surface.blit(image, self._corner(place))

    def things(self, scene: Scene) -> None:
        """Home and the blocks. Blocks that share a cell are drawn smaller, side by side."""
        if scene.home:
            self.sprite("home", scene.home)
        for cell, kinds in scene.blocks.items():
            if len(kinds) == 1:
                self.sprite(art.block_sprite(kinds[0]), cell)
                continue
            side = math.ceil(math.sqrt(len(kinds)))
            lines = list(self.box(cell).inset(self.size / 16).rows(math.ceil(len(kinds) / side)))
            spots = (spot for line in lines for spot in line.columns(side))
            for kind, spot in zip(kinds, spots, strict=False):
                self.canvas.sprite(art.block_sprite(kind), spot.center, 1.15 * spot.w)

    def remains(self, cell: Cell, odds: Odds) -> None:
        """What shows that a site is bare: a stump where wood was likeliest."""
        self.sprite("stump" if likeliest(odds) == "wood" else "hollow", cell)

    def prior(self, scene: Scene, odds: Mapping[Cell, Odds]) -> None:
        """The world before anything is seen. Paths may follow, and then `odds`."""
        for cell, chances in odds.items():
            self.ghost(cell, chances)
        self.things(scene)

    def ghost(self, cell: Cell, odds: Odds) -> None:
        """A site whose content is not known: the likelier, the more solid. Others peep out."""
        kind, opacity = likeliest(odds), 0.8 - 0.6 * odds.get("bare", 0)
        self.sprite(art.block_sprite(kind), cell, opacity)
        if self.size >= LEGIBLE:
            others = [each for each in odds if each not in (kind, "bare") and odds[each] > 0]
            corner = self.box(cell).inset(0.2 * self.size)
            for other, spot in zip(others, (corner.topleft, corner.topright), strict=False):
                self.canvas.sprite(art.block_sprite(other), spot, 0.42 * self.size, opacity + 0.2)

    def odds(self, odds: Mapping[Cell, Odds]) -> None:
        """Each unknown site's chance of its likeliest kind."""
        for cell, chances in odds.items() if self.size >= LEGIBLE else ():
            kind = likeliest(chances)
            mixed = sum(chance > 0 for name, chance in chances.items() if name != "bare") > 1
            self.tag(cell, percent(chances.get(kind, 0)), sprite=art.block_sprite(kind) * mixed)

    def tag(self, cell: Cell, text: str, color: Color = PAPER, sprite: str = "") -> None:
        """A small figure at the foot of a cell."""
        if self.size < LEGIBLE or not self._in_view(cell):
            return
        style = Type(round(clamp(self.size * 0.23, 10, 18)), bold=True)
        picture = style.leading if sprite and self.size >= 54 else 0
        box = Box(0, 0, self.canvas.width(text, style) + style.size * 0.6 + picture, style.leading)
        box.midbottom = self.box(cell).inset(1).midbottom
        self.canvas.fill(box, INK, radius=6)
        if picture:
            self.canvas.sprite(sprite, box.cut_left(picture).move(2, 0).center, picture)
        self.canvas.text(text, box, style, color, "center")

    def speech(self, place: Point, text: str, color: Color, clear: Cell | None = None) -> None:
        """A word next to a place, inside the map and off the cell to keep clear."""
        style, over = Type(round(clamp(self.size * 0.28, 14, 22)), bold=True), self.box(place)
        box = Box(0, 0, self.canvas.width(text, style) + style.size, style.leading + 4)
        spots = (
            box.move_to(midbottom=over.midtop),
            box.move_to(midtop=over.midbottom),
            box.move_to(midright=over.midleft),
            box.move_to(midleft=over.midright),
        )
        taken = [self.box(each).inset(self.size / 5) for each in (place, clear) if each]
        inside = (Box(spot.clamp(self.shown.inset(4))) for spot in spots)
        box = min(inside, key=lambda spot: len(spot.collidelistall(taken)))
        self.canvas.cover(box)
        self.canvas.fill(box.inset(-2), INK, radius=10)
        self.canvas.fill(box, color)
        self.canvas.text(text, box, style, INK, "center")

    def fog(self, seen: Collection[Cell]) -> None:
        """Darken every cell but these."""
        rows, columns = self.camera.in_view()
        key = (seen, rows, columns, self.camera.tile)
        if not self._fog or self._fog[0] != key:
            small = pygame.Surface((len(columns), len(rows)), pygame.SRCALPHA)
            small.fill(FOG)
            for row, column in seen:
                small.set_at((column - columns.start, row - rows.start), (0, 0, 0, 0))
            self._fog = (key, pygame.transform.scale_by(small, self.camera.tile))
        self.canvas.surface.blit(self._fog[1], self._corner((rows.start, columns.start)))

    def tint(self, cell: Cell, color: Color, opacity: float) -> None:
        self.canvas.shade(self.box(cell), color, opacity)

    def frame(self, cell: Cell, color: Color = PAPER) -> None:
        self.canvas.outline(self.box(cell), color, self.size / 8, clamp(self.size / 20, 1, 3))

    def mark(self, cell: Cell, icon: str, color: Color) -> None:
        """A sign on the corner of a cell."""
        box, size = self.box(cell), clamp(self.size * 0.36, 14, 28)
        center = (box.right - min(size, box.w) / 2 - 1, box.top + min(size, box.w) / 2 + 1)
        self.canvas.circle(center, size / 2 + 1.5, INK)
        self.canvas.badge(icon, center, color, INK, size)

    def path(
        self, places: Sequence[Point], color: Color, style: str = "solid", but: Sequence[Point] = ()
    ) -> None:
        """A "solid", "dashed" or "dotted" way through cells, less the legs of another way."""
        thick = clamp(self.size / 11, 2, 8)
        dashes = 1 if style == "solid" else round(clamp(self.size / 18, 1, 4))
        fill, lane = PATHS[style]
        strokes = []
        for start, end in _legs(places) - _legs(but):
            count = 1 if style == "solid" else max(1, round(math.dist(start, end) * dashes))
            origin, target = (
                pygame.Vector2(self.center((row + lane, at + lane))) for row, at in (start, end)
            )
            for index in range(count):
                shares = ((index + 0.5 + side * fill / 2) / count for side in (-1, 1))
                strokes.append([origin.lerp(target, share) for share in shares])
        edged = self.size >= 16
        for ink, width in [(INK, thick + 2.5)] * edged + [(color, thick)]:
            for start_point, end_point in strokes:
                self._stroke(start_point, end_point, ink, width)

    def _stroke(self, start: pygame.Vector2, end: pygame.Vector2, ink: Color, width: float) -> None:
        canvas = self.canvas
        if abs(start.x - end.x) < 0.01 or abs(start.y - end.y) < 0.01:
            box = Box(start, end - start)
            box.normalize()
            canvas.fill(box.inset(-width / 2), ink, radius=width if width > 3 else 0)
        else:
            canvas.bar((start.x, start.y), (end.x, end.y), ink, width)
            for point in (start, end):
                canvas.circle((point.x, point.y), width / 2, ink)

    def agent(self, place: Point, left: bool = False, stride: int = 0) -> None:
        """The hedgehog, which stays large enough to find on any map."""
        if self.size < 24:
            self.canvas.circle(self.center(place), 14, PAPER, ring=2)
        size = max(self.size, 22)
        self.canvas.sprite(f"agent-{stride % 2}", self.center(place), size, flipped=left)


def _legs(places: Sequence[Point]) -> set[tuple[Point, Point]]:
    return {(min(leg), max(leg)) for leg in pairwise(places) if leg[0] != leg[1]}


def likeliest(odds: Odds) -> str:
    """The likeliest kind that a site holds if it is not bare. Wood wins a near tie."""
    kinds = [kind for kind in odds if kind != "bare"] or ["wood"]
    return max(kinds, key=lambda kind: odds.get(kind, 0) * (1.5 if kind == "wood" else 1))
