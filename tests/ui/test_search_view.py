"""The Search view, driven by events."""

import sys
from collections import deque
from pathlib import Path

import pytest

from simulator import api
from simulator.registry import learning_module
from simulator.session import search_models
from simulator.session.search_models import READY_MADE
from tests.support import needs


def searching(drive, world, *keys, **options):
    user = drive(world, **options)
    user.press("5", *keys)
    user.settle()
    user.settle()
    return user, user.app.view


def states_within(task, start, depth):
    depths, queue = {start: 0}, deque([start])
    while queue and depths[state := queue.popleft()] < depth:
        for each in task.applicable(state):
            if (after := each.outcomes[0].apply(state)) not in depths:
                depths[after] = depths[state] + 1
                queue.append(after)
    return len(depths)


def test_the_counts_grow_to_those_of_each_search(drive):
    user, view = searching(drive, "labyrinth", sample=1)
    blind, greedy, learned = (each.result for each in view.page.answers)
    assert learned.expanded < greedy.expanded < blind.expanded
    assert [len(each.cells) for each in view.page.answers] == [
        each.expanded for each in (blind, greedy, learned)
    ]
    assert all(api.validate("labyrinth", each.plan, sample=1).valid for each in (blind, learned))
    assert user.texts.count("Still searching…") == 3
    user.press("end")
    assert {f"{each.expanded:,}" for each in (blind, greedy, learned)} <= set(user.texts)


def test_blind_search_expands_what_is_nearer_than_the_goal(drive, lane):
    _, view = searching(drive, lane)
    result, world = view.page.answers[0].result, view.page.world
    least, most = (states_within(world.task, world.start.state, depth) for depth in (3, 5))
    assert len(result.plan) == 5 and least <= result.expanded <= most


def test_a_pane_takes_another_planner_and_keeps_it_in_the_next_sample(drive):
    user, view = searching(drive, "glade", sample=0)
    user.click("searcher-0", "searcher:hFF preferred", "sample+")
    assert view.sample == 1
    assert [each.planner.name for each in view.page.questions()] == [
        "hFF preferred",
        "hFF",
        READY_MADE,
    ]


def test_following_the_verdicts_reaches_the_goal(drive, lane):
    user, view = searching(drive, lane, "tab")
    assert view.page.verdicts["(move loc-0-6)"] == "good"
    assert view.page.verdicts["(move loc-1-5)"] == "bad"
    user.click("verdict:(move loc-1-5)")
    user.press("backspace")
    for _ in range(5):
        user.settle()
        user.press("space")
    user.settle()
    assert user.shows("5 steps taken") and user.shows("The goal is reached.")


def test_with_no_extras_searches_run_and_the_rest_says_how_to_get_it(
    drive, lane, monkeypatch, tmp_path
):
    for name in [each for each in sys.modules if each.startswith(("sklearn", "torch"))]:
        monkeypatch.setitem(sys.modules, name, None)
    for name in ("sklearn", "torch", "safetensors"):
        monkeypatch.setitem(sys.modules, name, None)
    for name in [each for each in sys.modules if each.startswith("simulator.learning.genplan")]:
        monkeypatch.delitem(sys.modules, name)
    user, view = searching(drive, lane)
    assert [len(each.result.plan) for each in view.page.answers] == [5, 5, 5]
    for method in ("GenPlan", "LatPlan"):
        user.click(f"page:{method}")
        assert user.shows(f"hedgecraft train {method.lower()}") and user.shows(".[neural]")
    (tmp_path / "model.safetensors").write_bytes(b'........{"__metadata__":{"method":"genplan"}}')
    user.drop(tmp_path / "model.safetensors")
    assert user.shows("needs the 'neural' extra")


def test_a_dropped_model_joins_the_planners_and_a_bad_one_is_refused(drive, lane, tmp_path):
    user = drive(lane)
    (tmp_path / "notes.json").write_text("{}")
    user.drop(tmp_path / "notes.json")
    assert user.shows("this is not a model")
    user.press("escape")
    user.drop(Path(learning_module("classifier.method").__file__).with_name("worlds.json"))
    user.settle()
    assert user.app.view.names[-1] == "classifier" and "classifier" in user.session.planners
    assert len(user.app.view.page.answers[-1].result.plan) == 5


def test_a_domain_with_no_grid_is_searched(drive, keys_problem):
    user, view = searching(drive, keys_problem, domain=keys_problem.with_name("domain.pddl"))
    user.press("end")
    assert user.texts.count("A plan of 2 steps") == 3
    user.press("tab")
    assert view.page.answers == [] and user.box("train-classifier")


def test_every_trained_model_is_there_at_the_next_launch(drive, lane, monkeypatch):
    model = learning_module("classifier.method").ready_made().model
    monkeypatch.setattr(search_models, "train_job", lambda *what: what[-1](model))
    user, _ = searching(drive, lane)
    for _ in range(2):
        user.click("train", "train:classifier")
        user.settle()
    later, view = searching(drive, lane, "o")
    assert later.shows("lane-classifier-1.json") and later.shows("lane-classifier-2.json")
    later.type("lane-classifier-2.json")
    later.settle()
    assert view.models.planners["classifier"].make().model == model


@pytest.mark.slow
@needs("sklearn")
def test_a_classifier_is_trained_used_and_saved(drive, lane, tmp_path):
    user, view = searching(drive, lane)
    user.click("train", "train:classifier")
    user.settle()
    assert view.page.questions()[-1].planner.name == "classifier"
    assert len(view.page.answers[-1].result.plan) == 5
    user.click("save-model")
    user.type(str(tmp_path / "mine.json"))
    saved = learning_module("classifier.method").load(tmp_path / "mine.json")
    assert saved.model == view.models.trained[1]


@pytest.mark.slow
@needs("torch")
def test_genplan_goes_from_noise_to_the_simulators_verdict(drive, tmp_path):
    path = tmp_path / "genplan.safetensors"
    learning_module("genplan.training").train(path, steps=20, demonstrations=50)
    user, view = searching(drive, "glade", sample=0)
    user.drop(path)
    user.settle()
    first = view.page.frames
    assert user.shows("Pure noise") and set(first[0]) == {(None, None, None)}
    while view.page.clock.running:
        user.frame(0.4)
        assert not user.faults()
    assert user.shows(view.page.answers[0].note)
    user.click("again")
    user.settle()
    assert view.page.frames != first
    user.app.files.open_world("ford")
    user.settle()
    user.settle()
    assert user.shows("A plan out of noise") and isinstance(view.page.answers[0], str)


@pytest.mark.slow
@needs("torch")
def test_latplan_shows_what_it_imagines_beside_what_is_real(drive, tmp_path):
    (tmp_path / "row.toml").write_text('map = "A.W"\ngoal.wood = 1')
    path, world = tmp_path / "latplan.safetensors", api.load_world(tmp_path / "row.toml")
    learning_module("latplan.training").train(world, path, 200, 0, lambda *_: None)
    user, view = searching(drive, tmp_path / "row.toml")
    user.drop(path)
    user.settle()
    user.click("picture:3")
    assert view.title == "LatPlan" and user.shows("Step 3: pick wood") and not user.faults()
