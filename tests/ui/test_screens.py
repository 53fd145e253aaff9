"""Every screen at every stated size, and random input."""

import contextlib
import itertools
import random
from collections import Counter
from functools import partial

import pygame
import pytest

from simulator.execution.agent import OnFail
from simulator.registry import learning_module
from simulator.session import search_models, work
from simulator.session.jobs import InlineLane, Jobs, Stale
from simulator.ui import picker, recording
from simulator.ui.kit import fonts
from simulator.ui.kit.dialogs import FileDialog
from simulator.ui.tabs import TABS
from simulator.world.loading import bundled_worlds

SIZES = [(1024, 700), (1280, 720), (1920, 1080)]
TOUR = (
    "end b f tab tab x tab m escape ? escape w escape f10 escape ctrl+n tab escape ctrl+r escape p"
)
TOUR += " 2 p f f f ? escape t"


@pytest.mark.parametrize("size", SIZES)
def test_no_text_is_cut_short_or_overlaps(drive, size):
    user = drive("workshop", size, on_fail=OnFail.STOP)
    faults = set()
    for key in TOUR.split():
        user.press(key)
        user.settle()
        faults |= set(user.faults())
    assert not faults


@pytest.mark.parametrize("world", ["two-groves", "glade"])
def test_the_tools_keep_their_labels_in_the_smallest_window(drive, world):
    user = drive(world, SIZES[0], on_fail=OnFail.STOP)
    for key, labels in (("1", "Misses Plan Stress"), ("2", "Paint Erase Drag")) * 2:
        user.press(key, "=")
        top = {each.text for each in user.ui.written if each.box.bottom < 100}
        assert set(labels.split()) <= top
        user.click("fit")
        user.press("p" if key == "2" else key)


def test_no_key_has_two_meanings_and_the_help_lists_each(drive):
    user = drive(size=(1920, 1080), on_fail=OnFail.STOP)
    for keys in (["1"], ["m"], ["escape", "2"]):
        user.press(*keys)
        commands = [*user.app.view.commands(), *user.app.commands.values()]
        chords = [chord for command in commands for chord in command.keys.split()]
        assert len(chords) == len(set(chords))
        user.press("?")
        assert {command.title for command in commands} <= set(user.texts)
        user.press("escape")


def test_a_tooltip_names_the_key(drive, lane):
    user = drive(lane)
    user.point(pygame.MOUSEMOTION, user.box("play").center)
    user.frame()
    user.frame(0.6)
    assert user.texts[-2:] == ["Space", "Play or pause"]


@pytest.mark.parametrize("count", [250, pytest.param(10_000, marks=pytest.mark.slow)])
def test_random_input_raises_nothing(drive, tmp_path, monkeypatch, keys_problem, count):
    enter = FileDialog._enter

    def confined(dialog, folder):
        enter(dialog, folder if folder.resolve().is_relative_to(tmp_path.resolve()) else tmp_path)

    monkeypatch.setattr(FileDialog, "_enter", confined)
    for name in ("OPENING", "CLOSING", "LONGEST"):
        monkeypatch.setattr(recording, name, 0.05)
    model = learning_module("classifier.method").ready_made().model
    monkeypatch.setattr(search_models, "train_job", lambda *what: what[-1](model))
    small = {name: bundled_worlds()[name] for name in ("ford", "glade", "night", "two-groves")}
    monkeypatch.setattr(picker, "bundled_worlds", lambda: small)
    monkeypatch.setattr(picker, "pddlgym_problems", lambda _: ["pddlgym:minecraft/problem5"])
    user, dice = drive(size=(800, 540), samples=5), random.Random(0)
    builtin = user.session.planners["builtin"]
    user.session.planners = {"builtin": builtin}
    visited, delivered = set(), cut_slow_work_short(monkeypatch)
    for _ in range(count):
        act_at_random(user, dice)
        user.session.configure(planner=builtin)  # agents that call a trained one take minutes
        if dice.random() < 0.75:  # several events may arrive within one frame
            user.frame(dice.choice((0, 0, 0, 0.02, 0.02, 0.1)))
        user.app.closed = False
        visited.add(user.app.tab)
    if count > 1000:
        assert visited == set(TABS)
        assert min(delivered[kind] for kind in ("Hedged", "Comparison", "dict")) > 10


MOST_REPORTS = 300
WORDS = ("", "0", "3", "12", "all", "-1", "gold", "a b", "木", "(x)", "9" * 30, "²", "א'\"\\")


def cut_slow_work_short(monkeypatch):
    """Ends a slow job after so many reports, as the next click does in the window.

    Returns the kinds of result that have been delivered.
    """
    delivered, lane_of = Counter(), Jobs.__getitem__

    def hurried(job, receive):
        reports = itertools.count()

        def report(result):
            if next(reports) > MOST_REPORTS:
                raise Stale
            delivered[type(result).__name__] += 1
            receive(result)

        with contextlib.suppress(Stale):
            job(report)

    def lane(jobs, name):
        own = lane_of(jobs, name)
        if name.startswith("slow"):
            own.submit = lambda job, receive: InlineLane.submit(own, partial(hurried, job), receive)
        return own

    monkeypatch.setattr(work, "REPORT_EVERY", -1)  # so that no clock decides where a job ends
    monkeypatch.setattr(Jobs, "__getitem__", lane)
    return delivered


def act_at_random(user, dice):
    bounds, roll = user.ui.bounds, dice.random()
    box = dice.choice(user.ui.regions).box if user.ui.regions and dice.random() < 0.7 else bounds
    point = (box.x + dice.random() * box.w, box.y + dice.random() * box.h)
    if roll < 0.45:
        button = dice.choice((1, 1, 1, 1, 2, 3))
        user.point(pygame.MOUSEBUTTONDOWN, point, button)
        if dice.random() < 0.9:
            user.point(pygame.MOUSEBUTTONUP, point, button)
    elif roll < 0.55:
        user.point(pygame.MOUSEMOTION, point)
    elif roll < 0.6:
        user.point(pygame.MOUSEBUTTONUP, point, user.ui.held[1] if user.ui.held else 1)
    elif roll < 0.64:
        user.send(pygame.MOUSEWHEEL, y=dice.randint(-3, 3))
    elif roll < 0.66:
        user.resize((dice.randint(320, 1100), dice.randint(240, 720)))
    elif roll < 0.7:
        user.send(pygame.TEXTINPUT, text=dice.choice(WORDS))
    elif roll < 0.78:
        user.key(dice.choice(("escape", "escape", "return", "tab", "backspace")))
    else:
        commands = [*user.app.view.commands(), *user.app.commands.values()]
        user.key(dice.choice([key for command in commands for key in command.keys.split()]))


def test_on_a_dense_screen_text_has_twice_the_pixels_and_clicks_still_land(drive, lane):
    user = drive(lane)
    theme = user.box("theme").center
    user.ui.density = 2
    user.resize((2560, 1440))
    assert (user.ui.scale, user.box("theme").center) == (2, theme)
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        user.send(kind, pos=theme, button=1)
    assert user.ui.theme.name == "light"


def test_names_in_any_script_are_drawn_with_their_own_glyphs():
    for first, second in ("木林", "숲돌", "あい", "אב", "سش", "Жя", "აბ"):
        one, other = (fonts.render(each, 20, False, (0, 0, 0)) for each in (first, second))
        assert pygame.image.tobytes(one, "RGBA") != pygame.image.tobytes(other, "RGBA")


def test_help_that_does_not_fit_scrolls_by_key(drive, lane):
    user = drive(lane)
    user.press("p", "?")
    assert "Fit the map" not in user.texts
    user.press("pagedown")
    assert "Fit the map" in user.texts


def test_a_notice_hides_neither_the_timeline_nor_the_headline(drive):
    user = drive("glade", on_fail=OnFail.STOP)
    user.press("f")
    notice = next(each.box for each in user.ui.written if each.text.startswith("Where the plan"))
    assert notice.left > user.box("speed").right
