"""Each feature through the window: the clock time until its result shows, and the worst frame."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame

from benchmarks.features import WORLDS
from benchmarks.measure import duration, print_head, print_row
from benchmarks.window import connect
from simulator.session.document import Document
from simulator.session.session import Session
from simulator.ui.app import App
from simulator.ui.window import open_window, show_frame
from simulator.world import edits
from simulator.world.spec import WorldSpec

Step = tuple[str, Callable[[], object]]  # what was asked for, and whether it has come


def steps(app: App, spec: WorldSpec, folder: Path) -> Iterator[Step]:
    session, analysis = app.session, app.session.analysis
    yield "Open, to all scores under `replan`", lambda: analysis.current and not analysis.waiting
    yield "Then the true figures and the hedged plan", lambda: not session.busy
    session.lens.belief = True
    yield "The belief view", lambda: True
    session.stress(obstacles=True)
    yield "Stress, with walls", lambda: session.stressed and session.run.episode
    app.recorder.start(folder / "run.gif")
    yield "Record a GIF", lambda: not session.jobs["record"].busy
    app.show("Compare")
    yield "Compare: three agents' runs", lambda: app.view.race.heat
    yield "Then their table", lambda: app.view.race.comparison
    app.show("Edit")
    cell = next(cell for cell, letter in spec.cells() if letter == "?")
    session.edit(edits.paint(spec, [cell], "."))
    yield "An edit, to all scores", lambda: analysis.current and not analysis.waiting


def timings(spec: WorldSpec) -> dict[str, str]:
    window, clock, cells = open_window((1280, 720)), pygame.Clock(), {}
    app = App(Session(Document.new(spec)), window.get_surface())
    with TemporaryDirectory() as folder:
        started = time.perf_counter()
        for name, done in steps(app, spec, Path(folder)):
            frames: list[float] = []
            while not (frames and done()):
                seconds, before = clock.tick(60) / 1000, time.perf_counter()
                show_frame(window, app, seconds)
                frames.append(time.perf_counter() - before)
            cells[name] = f"{duration(time.perf_counter() - started)}, {duration(max(frames))}"
            started = time.perf_counter()
    app.session.jobs.close()
    window.destroy()
    return cells


def main() -> None:
    connect()
    columns = [timings(spec) for spec in WORLDS.values()]
    print_head(["Until it shows, and the worst frame", *WORLDS])
    for name in columns[0]:
        print_row(name, *(column[name] for column in columns))


if __name__ == "__main__":
    main()
