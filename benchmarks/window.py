"""How fast the window draws, answers an edit, and starts.

python -m benchmarks.window

It uses the display if there is one, and SDL's dummy driver otherwise. Frames are timed by the
clock and by this thread's CPU time; the second is what counts on a machine that is busy.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from random import Random

import pygame

from simulator.execution.agent import OnFail
from simulator.session.document import Document
from simulator.session.session import Session
from simulator.session.settings import Settings
from simulator.session.work import Ranked, rank_job
from simulator.ui.app import App
from simulator.ui.window import open_window, show_frame
from simulator.world import edits
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from simulator.world.spec import Cell, WorldSpec

FRAMES, EDITS = 600, 20
FIRST_PICTURE = """
import os, sys, time
import simulator.ui.window as window
from simulator.cli.main import main

def show_frame(window_, app, seconds, show=window.show_frame, start=float(sys.argv[1]), seen=[]):
    show(window_, app, seconds)
    if not seen:
        seen += [time.time() - start, time.process_time()]
    if app.session.clock.position:
        print(*seen, time.time() - start)
        app.closed = True

window.show_frame = show_frame
main([])
"""


def spread(milliseconds: list[float]) -> str:
    high = statistics.quantiles(milliseconds, n=100, method="inclusive")[98]
    middle, worst = statistics.median(milliseconds), max(milliseconds)
    return f"median {middle:.1f}, 99% {high:.1f}, worst {worst:.1f} ms"


def frames(size: tuple[int, int], style: str) -> None:
    """A 64 × 64 map with 200 sites. Every two seconds new samples set all planning going again."""
    session = Session(Document.new(generate(style, 64, 64, 200, 1, planks=4, home=True)))
    window, clock = open_window(size), pygame.Clock()
    app, wall, cpu = App(session, window.get_surface()), [], []
    while not (session.run and session.run.episode):
        show_frame(window, app, clock.tick(60) / 1000)
    for frame in range(FRAMES):
        seconds = clock.tick(60) / 1000
        started = time.perf_counter(), time.thread_time()
        if frame % 120 == 119:
            session.configure(seed=frame)
            session.lens.belief = not session.lens.belief
        show_frame(window, app, seconds)
        wall.append(1000 * (time.perf_counter() - started[0]))
        cpu.append(1000 * (time.thread_time() - started[1]))
    session.jobs.close()
    window.destroy()
    print(f"frames, {style}, {size[0]}×{size[1]}: clock {spread(wall)}; CPU {spread(cpu)}")


def small_world() -> tuple[WorldSpec, list[Cell]]:
    """A 16 × 16 map with 24 sites, and cells to put walls on."""
    spec = generate("open field", 16, 16, 24, 1, home=True, max_steps=60)
    ground = [(r, c) for r in range(16) for c in range(16) if edits.letter_at(spec, (r, c)) == "."]
    return spec, Random(0).sample(ground, EDITS)


def answers(on_fail: OnFail) -> None:
    """From an edit to the frame that shows 20 samples' scores."""
    spec, cells = small_world()
    session = Session(Document.new(spec), Settings(on_fail=on_fail))
    window, clock = open_window((1280, 720)), pygame.Clock()
    app, firsts, wholes = App(session, window.get_surface()), [], []
    app.show("Edit")
    session.settle()
    for cell in cells:
        seconds, started = clock.tick(60) / 1000, time.perf_counter()
        session.edit(spec := edits.paint(spec, [cell], "#"))
        show_frame(window, app, seconds)  # a click is handled at the start of a frame
        while not session.analysis.current:
            show_frame(window, app, clock.tick(60) / 1000)
        firsts.append(1000 * (time.perf_counter() - started))
        while session.analysis.waiting:
            show_frame(window, app, clock.tick(60) / 1000)
        wholes.append(1000 * (time.perf_counter() - started))
        for _ in range(24):  # long enough for the slower figures to be under way
            show_frame(window, app, clock.tick(60) / 1000)
    session.jobs.close()
    window.destroy()
    print(f"edit, {on_fail}: first scores {spread(firsts)}; all {spread(wholes)}")


def answer_costs(on_fail: OnFail) -> None:
    """The same edits in CPU time, which other programs cannot disturb. No frames are counted."""
    spec, cells = small_world()
    firsts, wholes = [], []
    for cell in cells:
        started, moments = time.process_time(), []

        def report(result: object, moments: list[float] = moments) -> None:
            moments += [time.process_time()] * isinstance(result, Ranked)

        rank_job(
            grid_world(spec := edits.paint(spec, [cell], "#")),
            Settings(on_fail=on_fail),
            [],
            report,
        )
        firsts.append(1000 * (moments[0] - started))
        wholes.append(1000 * (moments[-1] - started))
    print(f"edit, {on_fail}, CPU: first scores {spread(firsts)}; all {spread(wholes)}")


def launches() -> None:
    """The first launch has no compiled bytecode and no compiled kernels."""
    with tempfile.TemporaryDirectory() as folder:
        names = ("HEDGECRAFT_HOME", "PYTHONPYCACHEPREFIX", "NUMBA_CACHE_DIR")
        environment = os.environ | dict.fromkeys(names, folder)
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        for launch in ("first", "later"):
            command = [sys.executable, "-c", FIRST_PICTURE, str(time.time())]
            output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
            shown, cpu, moving = map(float, output.stdout.split()[-3:])
            print(f"{launch} launch: picture {shown:.2f} s (CPU {cpu:.2f}), moving {moving:.2f} s")


def connect() -> None:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    print(f"video driver: {pygame.display.get_driver()}")


def main() -> None:
    connect()
    for size, style in (((1280, 720), "open field"), ((1920, 1080), "islands")):
        frames(size, style)
    for on_fail in (OnFail.STOP, OnFail.REPLAN):
        answers(on_fail)
        answer_costs(on_fail)
    launches()


if __name__ == "__main__":
    main()
