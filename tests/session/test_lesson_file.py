"""Lesson files as teachers write them."""

import pytest

from simulator import api
from simulator.errors import InputError
from simulator.files import WORLDS
from simulator.session.jobs import InlineLane
from simulator.session.lessons.course import Course
from simulator.session.lessons.figures import FIGURES, Value, holds
from simulator.session.lessons.file import is_lesson, load_lesson
from tests.support import ANSWERS, ROOT

LESSON = """format = 1
title = "Test"
world = "two-groves"
[plans]
near = ["1,2", "2, 1", "craft plank", "(CRAFT plank)", "3,3"]
[[steps]]
kind = "run"
show = "run"
who = ["near"]
text = "{success near} {optimum} {ceiling}"
"""


def load(tmp_path, text):
    (tmp_path / "lesson.toml").write_bytes(text.encode())
    return load_lesson(tmp_path / "lesson.toml")


def played(lesson):
    course = Course(lesson, InlineLane())
    course.lane.poll()
    return course


def test_figures_are_the_known_answers(tmp_path):
    values = played(load(tmp_path, LESSON)).exhibit.values
    expected = [0.45**2, ANSWERS["two-groves"]["optimum"], ANSWERS["two-groves"]["ceiling"]]
    assert [each.number for each in values.values()] == pytest.approx(expected, abs=1e-6)


def test_a_mark_crlf_and_capitals_change_nothing(tmp_path):
    plain = load(tmp_path, LESSON)
    text = LESSON.replace("title", "Title").replace("steps", "Steps").replace("near", "Near")
    text = text.replace('"run"', '"RUN"') + 'setup = { On_Fail = "Stop" }'
    other = load(tmp_path, "\ufeff" + text.replace("\n", "\r\n"))
    assert is_lesson(other.path) and not is_lesson(WORLDS / "ford.toml")
    assert (
        other.plans == plain.plans and api.score("two-groves", plain.plans["near"]).value == 0.2025
    )
    assert [*played(other).exhibit.values.values()] == [*played(plain).exhibit.values.values()]


def test_the_world_and_a_plan_may_be_files_beside_it(tmp_path):
    (tmp_path / "my world.toml").write_text('map = "Aw"\nsites.w.wood = 0.3\ngoal.wood = 1')
    (tmp_path / "a.plan").write_text("(move loc-0-1)\n(pick wood)\n")
    text = LESSON.replace("two-groves", "my world.toml")
    text = text.replace(text.split("\n")[4], 'near = "a.plan"')
    assert played(load(tmp_path, text)).exhibit.values["success near"].text == "30%"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "format = 1"),
        ('"Test"', '"Test', "not valid TOML"),
        ("title", "titel", "Did you mean title"),
        ("two-groves", "nowhere", "no file 'nowhere'"),
        ('"1,2"', '"0,5"', "plan 'near': '0,5' cannot be done"),
        ('"craft plank",', '"craft plonk",', "plank"),
        ("near =", "auto =", "not that of an agent"),
        ('kind = "run"', 'kind = "quiz"', "step 1: kind is one of predict, run, try, explain"),
        ('kind = "run"', "", "step 1: it needs 'kind'"),
        ('["near"]', '["naer"]', "Did you mean near"),
        ('who = ["near"]', "", "needs who"),
        ("{optimum}", "{optimum near}", "write 'optimum near' as: optimum"),
        ("{optimum}", "{chance 9,9 wood}", "'9,9' is no site"),
        ("{optimum}", "{steps auto}", "'auto' is no plan"),
        ("show =", 'choices = ["a", "b"]\nshow =', "answer must be"),
        ("show =", 'controls = ["look"]\nshow =', 'needs show = "map"'),
        ("show =", 'claims = ["optimum<ceiling"]\nshow =', "with spaces around it"),
        ("show =", "setup = { samples = 5000 }\nshow =", "<= 200"),
        ("show =", 'setup = { seen = { "0,0" = "stone" } }\nshow =', "impossible"),
        ("show =", 'setup = { removed = ["x"] }\nshow =', "nothing to remove"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, old, new, message):
    with pytest.raises(InputError) as caught:
        load(tmp_path, LESSON.replace(old, new, 1))
    assert message in str(caught.value) and "lesson.toml" in str(caught.value)


def test_a_step_that_cannot_be_shown_says_why(tmp_path):
    course = played(load(tmp_path, LESSON + 'setup = { start = "likeliest", max_steps = 2 }'))
    assert course.exhibit is None and "succeeds in no sample" in course.trouble


def test_claims_can_fail():
    values = {"a": Value(0.5, ""), "b": Value(0.5004, ""), "c": Value(0.6, "")}
    claims = ("a = b", "a < b", "a = c", "a < c", "a > c", "c > a")
    assert [holds(each, values) for each in claims] == [True, False, False, True, False, True]


def test_the_manual_lists_every_figure():
    manual = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    assert [name for name in FIGURES if f"`{name}" not in manual] == []
