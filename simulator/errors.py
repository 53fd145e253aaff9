"""The errors that a user can cause, each with a message fit to show as it is."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class InputError(Exception):
    """A file, a name or an option is wrong."""

    def __init__(self, cause: str, source: object = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause, self.source, self.line = cause, source, line

    def __str__(self) -> str:
        place = [str(self.source)] if self.source else []
        place += [f"line {self.line}"] if self.line else []
        text = f"{', '.join(place)}: {self.cause}" if place else self.cause
        return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


class LimitError(InputError):
    """The job is past a stated size."""


class PlannerError(InputError):
    """An outside planner crashed or gave a wrong answer. It says nothing about the world."""


def nearest(name: str, names: Iterable[str], cutoff: float = 0.4) -> str:
    """A sentence that suggests the most similar valid name, or nothing."""
    matches = difflib.get_close_matches(name[:200], list(names), n=1, cutoff=cutoff)
    return f" Did you mean {matches[0]}?" if matches else ""


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(
        f"{what} needs the '{extra}' extra. In Hedgecraft's folder, run: pip install \".[{extra}]\""
    )


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that rests on an optional extra, or say how to get that extra."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise missing_extra(f"{error.name} is not installed. This", extra) from error
