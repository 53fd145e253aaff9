"""Ground, walls and water as tiles that fit their neighbours."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import product

import pygame

from simulator.ui.kit import art
from simulator.ui.kit.theme import rgb
from simulator.world.spec import Cell

WAVES = (0, 1, 2, 1)  # how far the ripples have drifted, in each frame
SMALLEST_TILE, SMALLEST_WAVE = 5, 12  # pixels a cell, below which it is flat, and still
_FLAT = {"wall": 0x596079, "water": 0x3F8FD0, "wood": 0x1D5232, "dirt": 0x85552F, "home": 0xDE5C45}
_GROUND, _OTHER = 0x7FB866, 0xCCD2DA
_GROUNDS = (0, 1, 0, 2, 0, 0, 1, 0, 2, 0, 3)
_SHORES = {(0, -1): 90, (1, 0): 180, (0, 1): 270}


@lru_cache(maxsize=256)
def _ground(variant: int, dark: bool, shadowed: bool, size: int) -> pygame.Surface:
    tile = art.pixels(f"ground-{variant}").copy()
    if dark:
        tile.fill((245, 247, 245), special_flags=pygame.BLEND_RGB_MULT)
    if shadowed:
        tile.fill((200, 210, 215), (0, 0, art.SPRITE, 2), pygame.BLEND_RGB_MULT)
    return _opaque(tile, size)


@lru_cache(maxsize=256)
def _water(drift: int, shores: tuple[int, ...], bank: bool, size: int) -> pygame.Surface:
    tile = art.pixels("water").copy()
    tile.scroll(drift, 0, pygame.SCROLL_REPEAT)
    for turn in shores:
        tile.blit(pygame.transform.rotate(art.pixels("shore"), turn))
    if bank:
        tile.blit(art.pixels("bank"))
    return _opaque(tile, size)


@lru_cache(maxsize=16)
def _wall(face: bool, size: int) -> pygame.Surface:
    return _opaque(art.pixels("wall-face" if face else "wall"), size)


def _opaque(tile: pygame.Surface, size: int) -> pygame.Surface:
    solid = pygame.Surface((size, size))
    solid.blit(art.resized(tile, (size, size)))
    return solid


def tile_at(terrain: Mapping[Cell, str], cell: Cell, size: int, wave: int = 0) -> pygame.Surface:
    row, column = cell
    kind, above = terrain.get(cell), terrain.get((row - 1, column))
    if kind is None:
        variant = _GROUNDS[(row * 7919 + column * 104729 + row * column * 31) % 97 % len(_GROUNDS)]
        return _ground(variant, (row + column) % 2 == 1, above == "wall", size)
    if kind == "wall":
        return _wall(terrain.get((row + 1, column)) != "wall", size)
    shores = tuple(
        turn
        for (down, across), turn in _SHORES.items()
        if (row + down, column + across) not in terrain
    )
    return _water(WAVES[wave], shores, above is None, size)


def flat_picture(kinds: Mapping[Cell, str], shape: tuple[int, int]) -> pygame.Surface:
    """A map of so many rows and columns, at one pixel a cell."""
    flat, colors = pygame.Surface(shape[::-1]), {kind: rgb(code) for kind, code in _FLAT.items()}
    flat.fill(rgb(_GROUND))
    other = rgb(_OTHER)
    for (row, column), kind in kinds.items():
        flat.set_at((column, row), colors.get(kind, other))
    return flat


class TerrainLayer:
    """The tiles in view as one picture, in which only what changed is drawn again."""

    def __init__(self) -> None:
        self._picture = pygame.Surface((0, 0))
        self._terrain: Mapping[Cell, str] = {}
        self._view = (range(0), range(0), 0)
        self._wave = 0

    def picture(
        self, terrain: Mapping[Cell, str], rows: range, columns: range, size: int, wave: int
    ) -> pygame.Surface:
        view, wave = (rows, columns, size), wave * (size >= SMALLEST_WAVE)
        changed = terrain is not self._terrain and terrain != self._terrain
        if size >= SMALLEST_TILE:
            stale = self._moved(*view) if view != self._view else []
            stale += self._changes(terrain) if changed else ()
            if wave != self._wave:
                stale += (cell for cell, kind in terrain.items() if kind == "water")
            self._picture.fblits(
                (
                    tile_at(terrain, (row, column), size, wave),
                    ((column - columns.start) * size, (row - rows.start) * size),
                )
                for row, column in stale
                if row in rows and column in columns
            )
        elif changed or view != self._view:
            flat = flat_picture(terrain, (rows.stop, columns.stop))
            part = flat.subsurface(columns.start, rows.start, len(columns), len(rows))
            self._picture = pygame.transform.scale_by(part, size)
        self._terrain, self._view, self._wave = terrain, view, wave
        return self._picture

    def _moved(self, rows: range, columns: range, size: int) -> list[Cell]:
        """Keep what is still in view. Returns the cells that are new to it."""
        old, (above, across, was) = self._picture, self._view
        self._picture = pygame.Surface((len(columns) * size, len(rows) * size))
        if size != was:
            return list(product(rows, columns))
        self._picture.blit(
            old, ((across.start - columns.start) * size, (above.start - rows.start) * size)
        )
        sides = [column for column in columns if column not in across]
        return [(row, column) for row in rows for column in (sides if row in above else columns)]

    def _changes(self, terrain: Mapping[Cell, str]) -> set[Cell]:
        """The cells that differ from the last terrain, and their neighbours."""
        changed = {cell for cell, _ in terrain.items() ^ self._terrain.items()}
        around = ((0, 0), *_SHORES, (-1, 0))
        return {(row + down, at + across) for row, at in changed for down, across in around}
