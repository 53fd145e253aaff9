"""No plan that the user made is lost without a question, or in a crash."""

import pygame
import pytest

from simulator import api

WEST = ("(move loc-0-4)", "(move loc-0-3)")


def after_a_crash(drive, user):
    user.frame(2)
    user.session.storage._lock.release(force=True)  # as the system does when a process dies
    survivor = drive("glade")
    survivor.app.files.offer_recovery()
    survivor.press("return")
    survivor.settle()
    return survivor


def test_closing_asks_for_each_plan_until_it_is_saved(drive, lane, tmp_path):
    user = drive(lane)
    user.press("m", "left", "left", "return", "m", "down")
    user.send(pygame.QUIT)
    user.frame()
    assert user.shows("Mine 1 (2 steps), Unfinished (1 step)")
    user.press("return", "return")
    assert not user.app.closed
    user.press("return", "return")
    assert user.app.closed
    assert api.load_plan(user.session.world, tmp_path / "lane-mine-1.plan") == WEST
    assert (tmp_path / "lane-unfinished.plan").exists()


def test_another_world_asks_for_the_changes_and_then_the_plans(drive, lane):
    user = drive(lane)
    user.press("m", "left", "return", "2")
    user.stroke((1, 0))
    user.press("w")
    user.click("world:ford", "answer:Discard", "answer:Cancel")
    assert user.session.document.name == "Lane"


def test_plans_that_the_user_did_not_make_raise_no_question(drive, lane, tmp_path):
    user = drive(lane)
    user.press("2")
    user.stroke((1, 0))
    (tmp_path / "west.plan").write_text("\n".join(WEST))
    user.drop(tmp_path / "west.plan")
    user.press("ctrl+z", "ctrl+q")
    assert len(user.session.analysis.pins) == 2
    assert user.app.closed


@pytest.mark.parametrize("keys", ["escape", "return k"])
def test_one_key_does_not_throw_a_plan_away(drive, lane, keys):
    user = drive(lane)
    for key in ("m", "left", "left", *keys.split()):
        user.press(key)
        user.settle()
    assert WEST in user.session.unsaved_plans
    user.click("answer:Discard")
    assert not user.session.unsaved_plans


def test_an_unfinished_plan_outlives_a_change_of_world(drive, lane):
    user = drive(lane)
    user.press("m", "left", "left", "2")
    user.stroke((1, 0))
    assert user.session.sketch.plan == WEST
    user.stroke((0, 3))
    assert user.session.sketch.plan == WEST[:1]
    assert user.session.analysis.pins[WEST].title == "Unfinished"


def test_plans_come_back_after_a_crash_even_if_the_world_was_saved(drive, lane):
    user = drive(lane)
    user.press("m", "left", "left", "return", "m", "down", "2")
    user.stroke((1, 0))
    user.frame(2)
    user.press("ctrl+s", "return")
    survivor = after_a_crash(drive, user)
    assert survivor.session.unsaved_plans == {WEST: "Mine 1", ("(move loc-1-5)",): "Unfinished"}
    assert survivor.shows("Mine 1")
    assert survivor.shows("Your plan: 1 step")
    assert not survivor.session.document.dirty


def test_a_plan_in_any_domain_comes_back_after_a_crash(drive, keys_problem):
    user = drive(keys_problem, domain=keys_problem.with_name("domain.pddl"))
    user.press("m")
    user.click("do:(take bottom)", "keep")
    survivor = after_a_crash(drive, user)
    assert survivor.session.document.name == "keys"
    assert survivor.session.unsaved_plans == {("(take bottom)",): "Mine 1"}
