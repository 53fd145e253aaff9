"""The window's views, in the order of their tabs. Keys 1, 2, 3 and so on show them."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol, runtime_checkable

from simulator.session.lessons.file import is_lesson
from simulator.session.search_models import MODEL_SUFFIXES
from simulator.ui.compare.view import CompareView
from simulator.ui.edit.view import EditView
from simulator.ui.lessons.view import LessonsView
from simulator.ui.search.view import SearchView
from simulator.ui.view import Shell, View
from simulator.ui.watch.view import WatchView

TABS: dict[str, Callable[[Shell], View]] = {
    "Watch": WatchView,
    "Edit": EditView,
    "Compare": CompareView,
    "Lessons": LessonsView,
    "Search": SearchView,
}


@runtime_checkable
class Opener(Protocol):
    """A view with a kind of file of its own."""

    def open(self, path: Path) -> None: ...


def tab_for(path: Path) -> str | None:
    """The tab that opens a file which is neither a world nor a plan."""
    if path.suffix.lower() in MODEL_SUFFIXES:
        return "Search"
    return "Lessons" if is_lesson(path) else None
