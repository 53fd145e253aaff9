import importlib.util
import os

import pygame
import pytest

from simulator import api
from simulator.execution.agent import OnFail
from simulator.files import WORLDS
from simulator.world.file import load_spec
from simulator.world.loading import pddlgym_folder
from simulator.world.spec import EventSpec

COMMENTED = '''# My lane
name = "Lane"  # for Monday
map = """
W....A..W
.........
"""

[goal]
plank = 1  # one is enough
'''


@pytest.fixture
def lane_file(tmp_path):
    path = tmp_path / "my lane.toml"
    path.write_text(COMMENTED)
    return path


def painting(drive, world, **settings):
    user = drive(world, **settings)
    user.press("2")
    user.stroke((1, 0), (1, 3))
    return user


def test_a_stroke_is_one_undo_entry_and_a_save_keeps_comments(drive, lane_file):
    user = painting(drive, lane_file)
    document = user.session.document
    user.click("brush:~")
    user.stroke((1, 8))
    assert document.source.rows[1] == "####....~"
    user.press("ctrl+z", "ctrl+z")
    assert not document.dirty
    user.press("ctrl+y", "ctrl+s")
    assert lane_file.read_text() == COMMENTED.replace(".........", "####.....")

    user.press("w")
    user.click("world:ford")
    assert user.session.document.name == "Ford"
    user.click("menu", f"recent:{lane_file.resolve()}")
    assert user.session.document.source.rows[1] == "####....."


def test_dragging_and_erasing(drive, lane):
    user = drive(lane)
    user.press("2", "v")
    user.stroke((0, 5), (0, 8), (1, 7))
    user.stroke((0, 0), button=3)
    assert user.session.document.source.rows == ("........W", ".......A.")
    assert len(user.session.document.history.past) == 2


def test_the_panel_shows_how_the_pinned_plan_moved_and_what_is_missing(drive, lane):
    user = drive(lane, on_fail=OnFail.STOP)
    user.press("2")
    user.stroke((0, 7))
    user.settle()
    assert user.shows("Original succeeds 0%, down from 100.0%.")
    assert user.shows("score −1.00")
    assert user.session.analysis.best.rate.value == 1
    user.press("e")
    user.stroke((0, 0))
    user.stroke((0, 8))
    user.settle()
    assert user.shows("the goal takes 1 wood")


def test_every_rule_can_be_set_from_a_blank_map(drive, tmp_path):
    user = drive(size=(1280, 900), on_fail=OnFail.STOP)
    user.press("ctrl+n", "return")
    for name, text in {"name": "Mine", "rows": "6", "sight": "all", "limit": "25"}.items():
        user.click(name)
        user.type(text)
    user.click("form:Site", "add:Site")
    user.slide("slider:stone", 1)
    user.stroke((0, 0))
    user.click("add:Displaced")
    user.stroke((1, 0), (1, 2))
    user.click("displaced:wood+", "form:Events", "new-event")
    user.type("Fire")
    user.click("clears:fire:b", "form:Craft", "new-recipe")
    user.type("axe")
    user.click("parts:axe", "part:axe:stone", "form:World", "goal:axe+")
    user.press("ctrl+s", "return")
    spec = load_spec(tmp_path / "mine.toml")
    assert (spec.size, spec.sight, spec.max_steps) == ((6, 13), "all", 25)
    assert (spec.sites, spec.displaced) == ({"a": {"stone": 1}}, {"b": {"wood": 2}})
    assert spec.events == {"fire": EventSpec(0.3, "ab")}
    assert spec.recipes == {"axe": {"plank": 1, "stone": 1}}
    assert spec.goal == {"plank": 1, "axe": 1}
    user.settle()
    assert user.session.analysis.ceiling.value == pytest.approx(0.7)


def test_a_bundled_world_is_never_overwritten(drive, tmp_path):
    bundled = WORLDS / "two-groves.toml"
    before = bundled.read_bytes()
    user = painting(drive, "two-groves")
    user.press("ctrl+s")
    user.type(str(bundled))
    user.click("answer:Replace")
    assert user.shows("never overwritten")
    user.press("escape", "ctrl+s", "return")
    assert bundled.read_bytes() == before
    assert load_spec(tmp_path / "two-groves.toml").rows[1].startswith("####")


def test_closing_with_changes_asks_first(drive, lane_file):
    user = painting(drive, lane_file)
    for answer, closed in (("Cancel", False), ("Save", True)):
        user.send(pygame.QUIT)
        user.frame()
        user.click(f"answer:{answer}")
        assert user.app.closed is closed
    assert "####" in lane_file.read_text()


def test_a_full_disk_loses_nothing(drive, lane_file, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    user = painting(drive, lane_file)
    monkeypatch.setattr(os, "fsync", full)
    user.press("ctrl+q", "return")
    assert user.shows("No space left on device")
    assert not user.app.closed
    assert user.session.document.dirty
    assert lane_file.read_text() == COMMENTED


def test_a_file_that_another_program_changed_is_not_replaced_unasked(drive, lane_file):
    user = painting(drive, lane_file)
    lane_file.write_text(COMMENTED + "# a new thought\n")
    user.press("ctrl+s")
    assert user.shows("Another program has changed")
    assert "a new thought" in lane_file.read_text()


def test_unsaved_work_is_offered_after_a_crash_but_not_while_its_window_lives(drive, lane_file):
    first, second = painting(drive, lane_file), drive()
    first.frame(2)
    second.app.files.offer_recovery()
    assert not second.ui.overlays

    first.session.storage._lock.release(force=True)  # as the system does when a process dies
    second.app.files.offer_recovery()
    second.press("return", "ctrl+s")
    assert lane_file.read_text() == COMMENTED.replace(".........", "####.....")
    assert first.session.storage.orphan() is None


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("ragged.toml", b'map = """\nA..\n..\n...\n"""\n[goal]', "ragged"),
        ("broken.pddl", b"(define (problem", "broken.pddl"),
        ("photo.png", b"\x89PNG\xff\xfe", "not UTF-8"),
        ("typo.plan", b"(pick wod)", "wood"),
    ],
)
def test_a_bad_file_shows_its_message_and_leaves_the_world(
    drive, lane, tmp_path, name, content, message
):
    user = painting(drive, lane)
    source = user.session.document.source
    (tmp_path / name).write_bytes(content)
    user.drop(tmp_path / name)
    assert message in user.ui.overlays[-1].message
    assert user.session.document.source is source


@pytest.mark.skipif(not importlib.util.find_spec("pddlgym"), reason="needs PDDLGym's files")
def test_an_edited_pddlgym_problem_saves_as_pddl_that_pddlgym_loads(drive, tmp_path):
    core = pytest.importorskip("pddlgym.core", exc_type=ImportError)
    user = drive("pddlgym:minecraft/problem5", on_fail=OnFail.STOP)
    user.press("2")
    user.click("columns+", "brush:wood")
    user.stroke((1, 3))
    user.stroke((2, 2), button=3)
    user.click("form:Goal", "hold:log-0")
    user.press("ctrl+s", "return")

    path = tmp_path / "problem5.pddl"
    assert "; action literals" in path.read_text()
    assert "grass-3" not in path.read_text()
    domain = str(pddlgym_folder() / "minecraft.pddl")
    theirs = core.PDDLEnv(domain, str(tmp_path), operators_as_actions=False)
    state, _ = theirs.reset()
    assert "(inventory log-0)" in {literal.pddl_str() for literal in state.goal.literals}
    plan = api.solve(path).plan
    assert {"(move loc-1-3)", "(pick log-0)"} <= set(plan)
    for action in plan:
        allowed = {each.pddl_str(): each for each in theirs.action_space.all_ground_literals(state)}
        state, reward, *_ = theirs.step(allowed[action])
    assert reward == 1


def test_a_pinned_plan_that_leaves_the_map_comes_back_with_undo(drive, lane):
    user = drive(lane)
    user.press("2")
    user.click("columns-")
    user.settle()
    assert "Original" not in user.texts
    user.press("ctrl+z")
    user.settle()
    assert user.session.row.title == "Original"


def test_a_problem_with_no_domain_nearby_asks_for_one(drive, lane, keys_problem):
    keys_problem.with_name("domain.pddl").rename(keys_problem.with_name("rules.pddl"))
    user = drive(lane)
    user.drop(keys_problem)
    user.click("file:rules.pddl")
    assert user.session.document.name == "keys"


def test_a_click_that_ends_typing_does_not_paint_the_map_that_was(drive, lane):
    user = drive(lane)
    user.press("2")
    user.click("rows")
    user.send(pygame.TEXTINPUT, text="1")
    user.stroke((1, 0))
    assert user.session.document.source.rows == lane.rows[:1]


def test_a_long_about_is_shown_whole_while_it_is_typed_and_after(drive, lane):
    user, about = drive(lane), "Two trees at the ends of a lane, of which the right is the nearer."
    user.press("2")
    user.click("about")
    user.send(pygame.TEXTINPUT, text=about)
    user.frame()
    assert user.shows(about)
    user.press("return")
    assert user.session.world.about == about
    assert not user.faults()


def test_a_problem_of_another_domain_is_shown_whole_with_its_domain(drive, keys_problem):
    keys_problem.write_text(" ".join(keys_problem.read_text().split()))
    user = drive(keys_problem, (1024, 700), keys_problem.with_name("domain.pddl"))
    user.press("2")
    assert user.shows("(:action unlock")
    assert not user.faults()
