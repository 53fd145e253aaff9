"""LatPlan's pictures, both action models and its planner, on a world learned in seconds."""

from dataclasses import replace

import pytest

torch = pytest.importorskip("torch")

from simulator import api  # noqa: E402
from simulator.errors import InputError, LimitError  # noqa: E402
from simulator.learning.latplan import training  # noqa: E402
from simulator.learning.latplan.ama1 import SeenTransitions  # noqa: E402
from simulator.learning.latplan.model import LatentModel, Method  # noqa: E402
from simulator.learning.latplan.planner import follow, load  # noqa: E402
from simulator.learning.latplan.search import astar  # noqa: E402
from simulator.planning.planner import Budget, Status  # noqa: E402
from simulator.world.grid import grid_world  # noqa: E402
from simulator.world.loading import load_world  # noqa: E402
from simulator.world.spec import WorldSpec  # noqa: E402

SPEC = WorldSpec(("A#W", "..."), goal={"plank": 1})
WORLD = grid_world(SPEC)
SHORTEST = 6


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("latplan") / "model"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("simulator.learning.latplan.layers.HIDDEN", 64)
        patch.setattr("simulator.learning.latplan.ama2.BATCH", 64)
        yield path, training.train(WORLD, path, steps=300)


@pytest.fixture
def planner(trained):
    return load(trained[0])


def code(text):
    return tuple(digit == "1" for digit in text)


def test_every_state_has_its_own_picture_and_can_be_read_back():
    camera, states, _ = training.album_of(load_world("glade"))
    layouts = [camera.tiles(state) for state in states]
    assert len(states) == len(set(layouts)) == 15 * 13  # cells, times the ways two logs can stand
    assert camera.recognise(camera.paint(layouts)) == layouts
    assert [*map(camera.shows_goal, layouts)] == [*map(camera.task.goal.holds, states)]


@pytest.mark.slow
def test_it_learns_distinct_bits_and_the_true_transitions(trained):
    counts = trained[1]
    assert counts["pictures"] == counts["codes"] == 15
    assert counts["transitions"] == counts["recalled"] == 3 * 8 + 1 + 5
    assert counts["invented"] == 0


@pytest.mark.parametrize("method", Method)
@pytest.mark.slow
def test_both_models_plan_from_picture_to_picture(planner, method):
    camera, states, _ = training.album_of(WORLD)
    goal = next(filter(WORLD.task.goal.holds, states))
    start, end = camera.paint([camera.tiles(WORLD.certain), camera.tiles(goal)])
    imagined = planner.model.imagine(start, end[None], method, Budget())
    actions, passed = follow(camera, WORLD.certain, imagined.pictures)
    assert (len(actions), passed[-1]) == (SHORTEST, goal)


@pytest.mark.slow
def test_the_plan_is_valid_and_names_its_method(planner):
    result = api.solve(WORLD, planner=planner)
    assert api.validate(WORLD, result.plan).valid
    assert result.note.startswith("AMA2 found")
    assert result.details["decoded"].shape == result.details["real"].shape
    assert len(result.details["bits"]) == len(result.plan) + 1


@pytest.mark.slow
def test_a_wrong_latent_plan_is_caught_and_ama1_is_tried(planner, monkeypatch):
    everywhere = [after for _, after in planner.model.transitions]
    monkeypatch.setattr(LatentModel, "successors", lambda *_: everywhere)
    result = api.solve(WORLD, planner=planner)
    assert result.note.startswith("AMA2's plan goes wrong after 0 steps. AMA1 found")
    assert len(result.plan) == SHORTEST


@pytest.mark.slow
def test_a_step_limit_that_it_cannot_meet_is_not_called_unsolvable(planner):
    result = planner.plan(WORLD.task, WORLD.certain, Budget(SHORTEST - 1))
    assert (result.status, result.plan) == (Status.GAVE_UP, None)


@pytest.mark.slow
def test_the_same_map_may_have_another_goal(planner):
    world = grid_world(replace(SPEC, rows=("A#W", "H.."), goal={"wood": 1}))
    assert api.validate(world, api.solve(world, planner=planner).plan).valid


@pytest.mark.parametrize("rows", [("A.W", "..."), ("A#W", "..S"), ("A#", "W.", "..")])
@pytest.mark.slow
def test_another_world_is_refused(planner, rows):
    with pytest.raises(InputError, match="never seen"):
        api.solve(grid_world(replace(SPEC, rows=rows)), planner=planner)


@pytest.mark.parametrize("rows", [("A.....W",), ("A?????",) + ("??????",) * 5])
def test_a_large_world_is_refused_before_training(rows):
    with pytest.raises(LimitError, match="up to"):
        training.album_of(grid_world(replace(SPEC, rows=rows)))


def test_ama1_takes_only_transitions_that_it_saw():
    chain = [code(text) for text in ("000", "010", "110")]
    domain = SeenTransitions([(chain[0], chain[1]), (chain[1], chain[2])])
    assert domain.path(chain[0], [chain[2], code("111")]) == chain
    assert domain.path(chain[2], [chain[0]]) is None
    assert domain.path(code("001"), [code("011")]) is None  # the last bit was never seen on


def test_astar_keeps_to_the_step_limit_and_its_work():
    chain = [code(text) for text in ("000", "001", "011", "111")]

    def search(budget):
        return astar(chain[0], {chain[-1]}, lambda at: [chain[chain.index(at) + 1]], budget)

    assert search(Budget(3)) == chain
    assert search(Budget(2)) is None
    assert search(Budget(work=2)) is None
