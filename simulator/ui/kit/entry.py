"""The line of text that is being typed."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

MAX_LENGTH = 390


@dataclass
class Entry:
    name: str  # of the field
    text: str
    commit: Callable[[str], object]
    caret: int = 0
    selected: bool = True  # all of it, so that typing replaces it

    def insert(self, typed: str) -> None:
        if self.selected:
            self.text, self.caret, self.selected = "", 0, False
        typed = "".join(filter(str.isprintable, typed))[: max(0, MAX_LENGTH - len(self.text))]
        self.text = self.text[: self.caret] + typed + self.text[self.caret :]
        self.caret += len(typed)

    def press(self, key: str) -> None:
        moves = {"left": self.caret - 1, "right": self.caret + 1, "home": 0, "end": len(self.text)}
        if key in moves:
            self.caret, self.selected = max(0, min(len(self.text), moves[key])), False
        elif key == "ctrl+a":
            self.selected = True
        elif key == "ctrl+c":
            pygame.scrap.put_text(self.text)
        elif key == "ctrl+v":
            self.insert(pygame.scrap.get_text())
        elif key in ("backspace", "delete") and self.selected:
            self.insert("")
        elif key == "delete" or (key == "backspace" and self.caret):
            self.caret -= key == "backspace"
            self.text = self.text[: self.caret] + self.text[self.caret + 1 :]
