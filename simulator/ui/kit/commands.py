"""A command is one record that buttons, menus, tooltips, keys and the help page all read."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import pygame

_NAMES = {"return": "Enter", "escape": "Esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}


@dataclass(frozen=True)
class Command:
    id: str
    title: str
    keys: str  # such as "ctrl+shift+z ctrl+y"; the first is the one shown
    run: Callable[[], object]
    icon: str = ""
    enabled: Callable[[], object] = lambda: True
    active: Callable[[], object] = lambda: False  # for a toggle

    @property
    def shortcut(self) -> str:
        return spell_key(self.keys.partition(" ")[0])


def spell_key(key: str) -> str:
    names = _NAMES | {"ctrl": "Cmd" if sys.platform == "darwin" else "Ctrl"}
    names |= {"pageup": "PgUp", "pagedown": "PgDn"}
    return "+".join(names.get(part, part.capitalize()) for part in key.split("+"))


def chord(event: pygame.Event) -> str:
    """A key press as commands spell it. A sign is named as typed, on any keyboard layout."""
    control = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)
    typed = getattr(event, "unicode", "")
    if typed and typed in "?[],.=-+/0123456789" and not control:
        return "=" if typed == "+" else str(typed)
    name = pygame.key.name(event.key).replace(" ", "")
    modifiers = ("ctrl+" if control else "") + ("shift+" if event.mod & pygame.KMOD_SHIFT else "")
    return modifiers + ("return" if name == "enter" else name)
