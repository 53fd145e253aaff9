"""Undo and redo over immutable values."""

from collections import deque
from typing import Generic, TypeVar

Value = TypeVar("Value")
DEPTH = 500


class History(Generic[Value]):
    def __init__(self, present: Value) -> None:
        self.present = present
        self.past: deque[Value] = deque(maxlen=DEPTH)
        self.future: list[Value] = []
        self._stroke: object = None

    def change(self, value: Value, stroke: object = None) -> None:
        """Successive changes that name the same stroke are one entry."""
        if value == self.present:
            return
        if stroke is None or stroke != self._stroke:
            self.past.append(self.present)
        elif value == self.past[-1]:  # the stroke came back to where it began
            self.past.pop()
            stroke = None
        self.present, self._stroke = value, stroke
        self.future.clear()

    def undo(self) -> None:
        if self.past:
            self.future.append(self.present)
            self.present, self._stroke = self.past.pop(), None

    def redo(self) -> None:
        if self.future:
            self.past.append(self.present)
            self.present, self._stroke = self.future.pop(), None
