"""The window's views, in the order of their tabs. Keys 1, 2, 3 and so on show them."""

from collections.abc import Callable

from simulator.ui.edit.view import EditView
from simulator.ui.view import Shell, View
from simulator.ui.watch.view import WatchView

TABS: dict[str, Callable[[Shell], View]] = {
    "Watch": WatchView,
    "Edit": EditView,
}
