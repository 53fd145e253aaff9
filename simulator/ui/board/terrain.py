"""Ground, walls and water as tiles that fit their neighbours."""

from collections.abc import Mapping
from functools import lru_cache

import pygame

from simulator.ui.kit import art
from simulator.world.spec import Cell

WAVES = (0, 1, 2, 1)  # how far the ripples have drifted, in each frame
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


class TerrainLayer:
    """The tiles in view as one picture, in which only what changed is drawn again."""

    def __init__(self) -> None:
        self._picture = pygame.Surface((0, 0))
        self._terrain: Mapping[Cell, str] = {}
        self._view: tuple[range, range, int] | None = None
        self._wave = 0

    def picture(
        self, terrain: Mapping[Cell, str], rows: range, columns: range, size: int, wave: int
    ) -> pygame.Surface:
        stale: set[Cell] | list[Cell] = set()
        if self._view != (rows, columns, size):
            self._picture = pygame.Surface((len(columns) * size, len(rows) * size))
            stale = [(row, column) for row in rows for column in columns]
        else:
            if terrain is not self._terrain and terrain != self._terrain:
                changed = {cell for cell, _ in terrain.items() ^ self._terrain.items()}
                around = ((0, 0), *_SHORES, (-1, 0))
                stale = {
                    (row + down, at + across) for row, at in changed for down, across in around
                }
            if wave != self._wave:
                stale = [*stale, *(cell for cell, kind in terrain.items() if kind == "water")]
        self._terrain, self._view, self._wave = terrain, (rows, columns, size), wave
        self._picture.fblits(
            (
                tile_at(terrain, (row, column), size, wave),
                ((column - columns.start) * size, (row - rows.start) * size),
            )
            for row, column in stale
            if row in rows and column in columns
        )
        return self._picture
