"""Clocks and tables. Times are CPU seconds, child processes included."""

import gc
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

MAIN = Path(__file__).parent.parent / "main.py"

Answer = TypeVar("Answer")


def clock() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(
    work: Callable[..., Answer], *arguments: object, **options: object
) -> tuple[float, Answer]:
    gc.collect()  # so that neither side pays for the other's garbage
    started = clock()
    answer = work(*arguments, **options)
    return clock() - started, answer


def process(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole Python process."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    child = subprocess.Popen([sys.executable, *map(str, arguments)], **quiet)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, arguments
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.{2 if seconds < 10 * size else 0}f} {unit}"
    return f"{seconds * 1e9:.2g} ns"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(headings: Sequence[object]) -> None:
    print_row(*headings)
    print_row(*["---"] * len(headings))
