import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image, ImageSequence

from simulator.errors import InputError
from simulator.ui.board.picture import render_rgb
from simulator.ui.film import write_film
from simulator.ui.recording import record
from simulator.world.grid import grid_world
from simulator.world.loading import load_world
from simulator.world.saving import spec_text

MAIN = Path(__file__).parents[2] / "main.py"


def pixels(surface):
    return pygame.surfarray.array3d(surface).swapaxes(0, 1).astype(int)


def headless(*arguments):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, MAIN, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def test_a_gif_reads_back_as_the_frames_that_were_drawn(drive, lane, tmp_path):
    user, frames = drive(lane), []
    for seconds in (0, 0, 0.3, 0.9, 0.5):
        user.frame(seconds)
        frames.append(user.ui.surface.copy())
    write_film(tmp_path / "run.gif", frames)
    with Image.open(tmp_path / "run.gif") as film:
        read = [np.asarray(each.convert("RGB")) for each in ImageSequence.Iterator(film)]
    errors = [abs(pixels(drawn) - seen) for drawn, seen in zip(frames, read, strict=True)]
    assert max(error.mean() for error in errors) < 3
    assert max(error.max() for error in errors) < 40


def test_the_button_saves_the_picture_on_screen(drive, lane, tmp_path):
    user = drive(lane)
    before = pixels(user.ui.surface)
    user.click("record", "answer:PNG")
    user.press("return")
    with Image.open(tmp_path / "lane.png") as still:
        assert (np.asarray(still)[60:] == before[60:]).all()  # the mouse lights the top bar


def test_a_copy_of_a_session_films_its_sabotage_as_mp4(drive, lane, tmp_path):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    user, reports = drive(lane), []
    user.stroke((0, 8))
    user.settle()
    copy = pickle.loads(pickle.dumps(user.session))
    copy.clock.speed = 16
    record(copy, tmp_path / "run.mp4", (480, 320), progress=lambda *pair: reports.append(pair))
    assert copy.clock.position == len(user.session.run.episode.steps) > 5
    assert ffmpeg.count_frames_and_secs(str(tmp_path / "run.mp4"))[0] == len(reports)


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.png, \.gif or \.mp4"):
        write_film(tmp_path / "run.avi", [])


def test_record_needs_no_display(lane, tmp_path):
    (world := tmp_path / "lane.toml").write_text(spec_text(lane))
    done = headless("record", world, "-o", tmp_path / "run.png", "--size", "800x600", "--json")
    assert json.loads(done.stdout)["sample"] == 0
    with Image.open(tmp_path / "run.png") as still:
        assert still.size == (800, 600)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_ranking_is_printed_with_the_reason():
    done = headless("two-groves", "--on-fail", "stop")
    assert done.returncode == 0
    assert "no window" in done.stderr
    assert "99.5%" in done.stdout


def test_a_state_renders_to_an_array_that_follows_the_agent(lane, keys_problem):
    world = grid_world(lane)
    moved = world.task.step(world.start.state, "(move loc-0-6)")
    before, after = (render_rgb(world, state, 16) for state in (world.start.state, moved))
    assert (before.shape, before.dtype) == ((32, 144, 3), np.uint8)
    rows, columns = np.nonzero((before != after).any(axis=2))
    assert (set(rows // 16), set(columns // 16)) == ({0}, {5, 6})
    facts = load_world(keys_problem, domain=keys_problem.with_name("domain.pddl"))
    assert (render_rgb(facts, 1) != render_rgb(facts, 2)).any()
