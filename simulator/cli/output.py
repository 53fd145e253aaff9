"""Printing: JSON, tables and progress. Results go to standard output, and all else to error."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simulator.execution.estimate import Estimate

PATIENCE = 0.7  # seconds before progress is shown
LOG_EVERY = 5.0  # seconds between lines of progress, where there is no terminal


def print_json(result: Mapping[str, Any]) -> None:
    print(json.dumps(result))


def note(text: str) -> None:
    print(text, file=sys.stderr)


def figure(estimate: Estimate | None, name: str) -> dict[str, Any]:
    """An estimate as the JSON keys NAME, NAME_exact and NAME_interval."""
    return {
        name: estimate and estimate.value,
        f"{name}_exact": estimate and estimate.exact,
        f"{name}_interval": estimate and [estimate.low, estimate.high],
    }


def success_keys(estimate: Estimate) -> dict[str, Any]:
    interval = [estimate.low, estimate.high]
    return {"success": estimate.value, "exact": estimate.exact, "interval": interval}


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells are plain text. A heading that starts with ">" is aligned right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(
            Text(heading.lstrip(">")), justify="right" if heading[:1] == ">" else "left"
        )
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """A callback for (done, total). It shows nothing unless the work turns out to be slow."""
    due = time.monotonic() + PATIENCE
    show: Callable[[int, int], None] | None = None
    first: tuple[float, int, int] | None = None  # report of this stage: when, done, total
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            nonlocal due, show, first
            now = time.monotonic()
            if first is None or first[2] != total or first[1] > done:
                first = now, done, total
            if now < due:
                return
            if sys.stderr.isatty():
                show = show or _bar(title, stack)
                show(done, total)
            else:
                note(f"{title}: {done / max(total, 1):.0%}{_time_left(first, now, done, total)}")
            due = now + (0.05 if show else LOG_EVERY)

        yield report


@contextmanager
def spinner(title: str) -> Iterator[None]:
    """For work of unknown length. It says that it is busy only if it is slow."""
    import threading

    timer = threading.Timer(1.0, note, [f"{title}... (Ctrl-C stops)"])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _time_left(first: tuple[float, int, int], now: float, done: int, total: int) -> str:
    gained = done - first[1]
    return f", about {(now - first[0]) * (total - done) / gained:.0f} s left" if gained else ""


def _bar(title: str, stack: ExitStack) -> Callable[[int, int], None]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = stack.enter_context(bar).add_task(escape(title))
    return lambda done, total: bar.update(task, completed=done, total=total)
