"""Progress through work that has named stages, such as training."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from simulator.cli.output import progress_bar


@contextmanager
def stages() -> Iterator[Callable[[str, int, int], None]]:
    """A callback for (stage, done, total), with a progress bar for each stage in turn."""
    bars: dict[str, Callable[[int, int], None]] = {}
    with ExitStack() as stack:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in bars:
                stack.close()
                bars.clear()
                bars[stage] = stack.enter_context(progress_bar(stage))
            bars[stage](done, total)

        yield report
