"""Every lesson, played to its end by events."""

import re

import pytest

from simulator.session.lessons.figures import holds
from simulator.session.lessons.file import lesson_files
from tests.support import ROOT

LESSONS = {path.stem: path for path in lesson_files()}


def begin(drive, lane, stem, step=1, size=(1280, 720)):
    user = drive(lane, size)
    user.press("4")
    user.click(f"lesson:{stem}", f"stop:{step}")
    user.settle()
    return user, user.app.view.page.course


def test_there_are_eight_and_each_predicts_runs_tries_and_explains(drive, lane):
    user = drive(lane)
    user.press("4")
    kinds = [[step.kind for step in each.steps] for each in user.app.view.shelf.values()]
    assert kinds == [["predict", "run", "try", "explain"]] * 8


@pytest.mark.parametrize("stem", LESSONS)
def test_a_clicker_plays_a_lesson_to_its_end_and_its_claims_hold(drive, lane, stem):
    user, course = begin(drive, lane, stem, size=(1024, 700))
    world, checked = user.session.world, 0
    user.press("abcd"[course.step.answer - 1])
    for index, step in enumerate(course.lesson.steps):
        user.settle()
        assert course.index == index
        assert [each for each in step.claims if not holds(each, course.exhibit.values)] == []
        checked += len(step.claims)
        while course.clock.running:
            user.frame(4)
        assert not user.faults()
        assert not any(user.shows(each) for each in ("{", "…", "unknown", "does not hold"))
        assert user.shows("You were right") == (step.kind == "explain")
        user.press("pagedown")
    assert checked and user.app.view.finished == {LESSONS[stem]}
    assert user.app.view.page is None and user.session.world is world


def test_arrows_step_both_ways_and_a_wrong_guess_is_corrected(drive, lane):
    user, course = begin(drive, lane, "2-counting")
    user.click("guess:4")
    user.key("right")
    assert course.exhibit.samples  # worked out ahead, so no frame goes without
    user.press("left")
    user.press("right", "right", "left", "pageup", "right", "right", "right")
    user.settle()
    assert course.index == 3 and user.shows("Not D. The answer: About 11")


def test_figures_follow_the_controls(drive, lane):
    user, course = begin(drive, lane, "5-hedging", 3)
    assert "93.6%" in user.texts
    user.click("mode:stop")
    user.settle()
    assert "21.6%" in user.texts and "93.6%" not in user.texts
    user.click("who:one")
    user.settle()
    standing = [(1, 2) in course.exhibit.world.scene(s).blocks for s, _ in course.exhibit.samples]
    assert standing == [won for _, won in course.exhibit.samples]
    user.press("u")
    user.settle()
    assert "93.6%" in user.texts


def test_more_samples_flatter_less(drive, lane):
    user, course = begin(drive, lane, "4-flattery", 3)
    few = course.exhibit.values["rate thesis"]
    user.click("samples:200", "redraw")
    user.settle()
    assert len(course.exhibit.samples) == 200 and course.setup.seed == 5
    assert 0.21 < course.exhibit.values["rate thesis"].number < few.number


def test_time_makes_the_optimist_safe(drive, lane):
    user, course = begin(drive, lane, "6-ford", 3)
    user.slide("limit", 1)
    user.settle()
    assert course.exhibit.values["success ff-replan"].number == pytest.approx(1 - 0.2**3)


def test_looking_at_sites_updates_the_chance_of_fire(drive, lane):
    user, course = begin(drive, lane, "7-stump", 3)

    def look(cell):
        user.drag(user.app.view.page.exhibits.board.center(cell))
        user.settle()
        return course.exhibit.values["event fire"].number

    one, two = 0.4 / (0.4 + 0.6 * 0.1), 0.4 / (0.4 + 0.6 * 0.01)
    seen = [look(cell) for cell in ((1, 1), (0, 11), (2, 5), (0, 0), (0, 0), (0, 0))]
    assert seen == pytest.approx([one, one, one, two, 0, one])


def test_the_learner_breaks_the_plan_in_two_edits(drive, lane):
    user, course = begin(drive, lane, "8-break-it", 3)

    def remove(cell):
        user.drag(user.app.view.page.exhibits.panes.by_name["careful"].board.center(cell))
        user.settle()
        return len(course.setup.removed), course.exhibit.values["outcome careful"].text

    assert remove((1, 1)) == (0, "succeeds")
    assert remove((1, 7)) == (1, "succeeds")
    assert remove((3, 5)) == (2, "fails")
    assert remove((1, 7)) == (1, "succeeds")


@pytest.fixture
def own(tmp_path):
    """The example in the manual."""
    manual = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    path = tmp_path / "my lesson.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1], encoding="utf-8")
    return path


def test_the_manuals_lesson_opens_by_a_drop_or_the_dialog(drive, lane, own):
    user = drive(lane)
    user.drop(own)
    user.press("right")
    user.settle()
    assert user.app.tab == "Lessons" and "81%" in user.texts
    assert user.app.view.page.course.step.claims and not user.shows("does not hold")
    user.press("escape", "o")
    own.write_text(own.read_text().replace("= 81%", "= 90%"))
    user.type(str(own))
    user.press("right")
    user.settle()
    assert user.shows("does not hold")


def test_lessons_in_the_users_folder_are_on_the_shelf(drive, lane, own, tmp_path):
    folder = tmp_path / ".storage" / "lessons"
    folder.mkdir(parents=True)
    own.rename(folder / "mine.toml")
    (folder / "broken.toml").write_text("format = 1")
    user = drive(lane)
    user.press("4", "left")
    assert user.box("lesson:mine") and user.shows("broken.toml is left off the shelf")


def test_a_bad_lesson_shows_its_message_and_leaves_the_open_one(drive, lane, own):
    user, course = begin(drive, lane, "2-counting")
    own.write_text(own.read_text().replace("{success", "{sucess"))
    user.drop(own)
    assert user.shows("Did you mean success?") and user.app.view.page.course is course


def test_the_top_bar_names_the_world_on_show(drive, lane):
    user = drive(lane)
    user.press("4", "return")
    assert "Orchard" in user.texts
    assert "Lane" not in user.texts
    user.click("worlds")
    assert user.app.view.page is None
    user.press("return", "w")
    user.click("world:ford")
    assert (user.app.tab, user.texts[0]) == ("Watch", "Ford")
