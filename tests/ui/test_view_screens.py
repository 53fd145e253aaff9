"""The Compare, Lessons and Search views at every stated size, and under random input."""

import random
from dataclasses import replace

import pytest

from simulator.registry import learning_module
from simulator.session import search_models
from simulator.ui.kit.dialogs import FileDialog
from tests.ui.test_screens import SIZES, act_at_random

TOURS = {
    "Compare": "3 . end b tab tab y left escape end a down return a down return end",
    "Lessons": "4 left return a right right right right left left left return right right right",
    "Search": "5 . end tab space tab tab",
}


@pytest.mark.parametrize("presenting", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "size", [SIZES[0], *(pytest.param(s, marks=pytest.mark.slow) for s in SIZES[1:])]
)
@pytest.mark.parametrize("tab", TOURS)
def test_no_text_is_cut_short_or_overlaps(drive, tab, size, presenting):
    user, faults = drive("ford", size), set()
    for key in ["p"] * presenting + TOURS[tab].split():
        user.press(key)
        user.settle()
        faults |= set(user.faults())
        commands = [*user.app.view.commands(), *user.app.commands.values()]
        chords = [chord for command in commands for chord in command.keys.split()]
        assert len(chords) == len(set(chords))
    assert user.app.tab == tab and not faults


@pytest.mark.parametrize("count", [60, pytest.param(1500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("tab", TOURS)
def test_random_input_raises_nothing(drive, lane, tmp_path, monkeypatch, tab, count):
    enter, model = FileDialog._enter, learning_module("classifier.method").ready_made().model

    def confined(dialog, folder):
        enter(dialog, folder if folder.resolve().is_relative_to(tmp_path.resolve()) else tmp_path)

    monkeypatch.setattr(FileDialog, "_enter", confined)
    monkeypatch.setattr(search_models, "train_job", lambda *what: what[-1](model))
    spec = replace(lane, rows=("w..A.w", ".H.#.w"), sites={"w": {"wood": 0.6}}, max_steps=12)
    user, dice = drive(spec, (800, 540), samples=5), random.Random(0)
    for name in ("record", "worlds", "new", "menu"):  # the window's own test presses these
        user.app.commands[name] = replace(user.app.commands[name], run=lambda: None)
    for _ in range(count):
        if user.app.tab != tab:
            user.app.show(tab)
        act_at_random(user, dice)
        user.frame(dice.choice((0, 0.02, 0.1, 1)))
