"""How training reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # the stage, how much of it is done, and out of what


def quiet(stage: str, done: int, total: int) -> None:
    """Progress that nobody watches."""
