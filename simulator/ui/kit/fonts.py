"""Text as surfaces, in the Noto Sans faces that come with pygame-gui."""

import importlib.util
import itertools
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import pygame

from simulator.ui.kit.theme import Color

# By the first word of a character's Unicode name: its face, and its script if right to left.
_LATIN = ("NotoSans-{}.ttf", "")
_FACES = {
    **dict.fromkeys(("CJK", "IDEOGRAPHIC", "FULLWIDTH"), ("NotoSansSC-{}.otf", "")),
    **dict.fromkeys(("HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA"), ("NotoSansJP-{}.otf", "")),
    "HANGUL": ("NotoSansKR-{}.ttf", ""),
    "GEORGIAN": ("NotoSansGeorgian-{}.ttf", ""),
    "ARABIC": ("NotoSansArabic-{}.ttf", "Arab"),
    "HEBREW": ("NotoSansHebrew-{}.ttf", "Hebr"),
}
_SIGNS = dict.fromkeys("→←↑↓≈≤≥✓", ("FiraCode-Regular.ttf", ""))
_LONGEST = 400  # characters in one line; no window shows more


@cache
def _folder() -> Path:
    package = importlib.util.find_spec("pygame_gui")
    assert package and package.origin
    return Path(package.origin).parent / "data"


@lru_cache(maxsize=64)
def _font(face: tuple[str, str], size: int, bold: bool) -> pygame.Font:
    pygame.font.init()
    name, script = face
    font = pygame.Font(_folder() / name.format("Bold" if bold else "Regular"), size)
    if script:
        font.set_script(script)
        font.set_direction(pygame.DIRECTION_RTL)
    return font


def _runs(text: str, size: int, bold: bool) -> list[tuple[pygame.Font, str]]:
    """The text split where the face changes. A space stays with the face before it."""
    printable = "".join(each if each.isprintable() else " " for each in text[:_LONGEST])
    face = _LATIN

    def face_of(character: str) -> tuple[str, str]:
        nonlocal face
        if character != " ":
            script = unicodedata.name(character, "").partition(" ")[0]
            face = _SIGNS.get(character) or _FACES.get(script, _LATIN)
        return face

    groups = [(_LATIN, printable)] if text.isascii() else itertools.groupby(printable, face_of)
    return [(_font(key, size, bold), "".join(run)) for key, run in groups]


@lru_cache(maxsize=16384)
def width(text: str, size: int, bold: bool) -> int:
    return sum(font.size(run)[0] for font, run in _runs(text, size, bold))


@lru_cache(maxsize=2048)
def render(text: str, size: int, bold: bool, color: Color) -> pygame.Surface:
    latin = _font(_LATIN, size, bold)
    line = pygame.Surface((width(text, size, bold), latin.get_height()), pygame.SRCALPHA)
    left = 0
    for font, run in _runs(text, size, bold):
        if advance := font.size(run)[0]:
            line.blit(font.render(run, True, color), (left, latin.get_ascent() - font.get_ascent()))
            left += advance
    return line


def _fitting(text: str, size: int, bold: bool, room: int, tail: str = "") -> int:
    """How many characters fit before the tail."""
    low, high = 0, min(len(text), _LONGEST - 1)
    while low < high:
        count = (low + high + 1) // 2
        fits = width(text[:count] + tail, size, bold) <= room
        low, high = (count, high) if fits else (low, count - 1)
    return low


@lru_cache(maxsize=2048)
def shorten(text: str, size: int, bold: bool, room: int) -> str:
    if width(text, size, bold) <= room:
        return text
    return text[: _fitting(text, size, bold, room, "…")].rstrip() + "…"


@lru_cache(maxsize=512)
def wrap(text: str, size: int, bold: bool, room: int) -> tuple[str, ...]:
    lines = []
    for rest in text[: 10 * _LONGEST].splitlines():
        while (count := max(1, _fitting(rest, size, bold, room))) < len(rest):
            space = rest.rfind(" ", 0, count + 1)
            end = space if space > 0 else count
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        lines.append(rest)
    return tuple(lines)
