"""Sprites, icons and smooth shapes as surfaces of any size."""

import io
import tomllib
import zlib
from functools import cache, lru_cache
from typing import Any

import pygame

from simulator.files import ASSETS
from simulator.ui.kit.theme import Color

SPRITE = 16  # pixels a side, as drawn
_KNOWN_HUES = {"gold": 46, "iron": 20, "diamond": 182, "emerald": 140, "ruby": 350, "berry": 335}
_SAME_AS = {"grass": "dirt", "planks": "plank"}
_BLOCKS = ("wood", "stone", "dirt", "wall", "water")
_ITEMS = ("stone", "dirt", "log", "plank", "stick", "pickaxe", "axe", "hammer", "lantern", "home")


@cache
def _sheet(name: str) -> dict[str, Any]:
    return tomllib.loads((ASSETS / f"{name}.toml").read_text(encoding="utf-8"))


def _tint(name: str) -> dict[str, pygame.Color]:
    hue = _KNOWN_HUES.get(name, zlib.crc32(name.encode()) % 360)
    shades = {"1": 36, "2": 56, "3": 80}
    return {key: pygame.Color.from_hsla(hue, 75, light, 100) for key, light in shades.items()}


@lru_cache(maxsize=256)
def pixels(name: str) -> pygame.Surface:
    """A sprite as drawn. "ore:gold" is the sprite "ore" in the tint of that name."""
    shape, _, tint = name.partition(":")
    palette = _sheet("sprites")["palette"] | _tint(tint)
    surface = pygame.Surface((SPRITE, SPRITE), pygame.SRCALPHA)
    for row, letters in enumerate(_sheet("sprites")["sprites"][shape].split()):
        for column, letter in enumerate(letters):
            if letter != ".":
                surface.set_at((column, row), palette[letter])
    return surface


def resized(surface: pygame.Surface, size: tuple[int, int]) -> pygame.Surface:
    """Pixel art at any size, with square pixels that stay sharp and even."""
    factor = -(-size[0] // surface.width)
    return pygame.transform.smoothscale(pygame.transform.scale_by(surface, max(1, factor)), size)


@lru_cache(maxsize=512)
def sprite(name: str, size: int, alpha: int = 255, flipped: bool = False) -> pygame.Surface:
    surface = resized(pygame.transform.flip(pixels(name), flipped, False), (size, size))
    surface.fill((255, 255, 255, alpha), special_flags=pygame.BLEND_RGBA_MULT)
    return surface


def block_sprite(kind: str) -> str:
    """The name of the sprite for a kind of block or terrain on the map."""
    kind = _SAME_AS.get(kind, kind)
    return kind if kind in _BLOCKS or kind == "plank" else f"ore:{kind}"


def item_sprite(item: str) -> str:
    """The name of the sprite for something carried."""
    item = "log" if item == "wood" else _SAME_AS.get(item, item)
    return item if item in _ITEMS else f"item:{item}"


@lru_cache(maxsize=512)
def icon(name: str, size: int, color: Color, weight: float = 2.1) -> pygame.Surface:
    filled, stroked = _sheet("icons")["filled"], _sheet("icons")["stroked"]
    paint = "#{:02x}{:02x}{:02x}".format(*color)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24"><path stroke="{paint}" '
        f'fill="{paint if name in filled else "none"}" stroke-width="{weight}" '
        f'stroke-linecap="round" stroke-linejoin="round" d="{filled.get(name) or stroked[name]}"/>'
        "</svg>"
    )
    return pygame.image.load_sized_svg(io.BytesIO(svg.encode()), (size, size))


@lru_cache(maxsize=64)
def fade(size: tuple[int, int], color: Color, downward: bool) -> pygame.Surface:
    """A colour that goes from clear to solid."""
    surface = pygame.Surface(size, pygame.SRCALPHA)
    for row in range(size[1]):
        surface.fill((*color, 255 * (row + 1) // size[1]), (0, row, size[0], 1))
    return pygame.transform.flip(surface, False, not downward)


@lru_cache(maxsize=512)
def disc(diameter: int, color: Color, ring: int = 0) -> pygame.Surface:
    """A smooth circle, or a ring of that thickness. Its quarters are the corners of boxes."""
    large = pygame.Surface((4 * diameter, 4 * diameter), pygame.SRCALPHA)
    large.fill((*color, 0))
    pygame.draw.circle(large, color, large.get_rect().center, 2 * diameter, 4 * ring)
    return pygame.transform.smoothscale(large, (diameter, diameter))
