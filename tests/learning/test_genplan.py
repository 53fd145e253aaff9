"""GenPlan's tokens, its learning and its planner, with a model trained for seconds."""

from itertools import islice

import pytest

torch = pytest.importorskip("torch")

from simulator import api  # noqa: E402
from simulator.errors import InputError  # noqa: E402
from simulator.learning.genplan import mazes, tokens, training  # noqa: E402
from simulator.learning.genplan.flow import Corruption  # noqa: E402
from simulator.learning.genplan.network import Denoiser  # noqa: E402
from simulator.learning.genplan.planner import GenPlan, load  # noqa: E402
from simulator.learning.weights import save_weights  # noqa: E402
from simulator.planners.solving import checked  # noqa: E402
from simulator.planning.planner import Budget, Status  # noqa: E402
from simulator.world.grid import grid_world  # noqa: E402
from simulator.world.loading import load_world  # noqa: E402
from simulator.world.spec import WorldSpec  # noqa: E402

EASY = mazes.Difficulty(side=(3, 3), planks=(1, 1))


def some_mazes(count, difficulty=EASY, stream="unseen"):
    return list(islice(mazes.solvable_mazes(difficulty, stream), count))


def world_of(*rows, goal=None, **more):
    return grid_world(WorldSpec(rows, goal=goal or {"plank": 1}, **more))


@pytest.fixture(scope="module")
def examples():
    return training.Examples.of(some_mazes(300, stream="training"))


@pytest.fixture(scope="module")
def planner(examples, tmp_path_factory):
    path = tmp_path_factory.mktemp("genplan") / "model"
    network = training.fit(examples, Corruption.MASK, 0.3, steps=70, seed=0)
    save_weights(path, "genplan", network, corruption="mask")
    return load(path)


def one_shot_validity(planner):
    valid = []
    for maze in some_mazes(20):
        planes = torch.from_numpy(mazes.planes_of(maze.task, maze.start))[None]
        plans = planner.draw(planes, 4, 0.4, torch.Generator().manual_seed(0))[-1]
        for actions in plans[..., tokens.ACTION].tolist():
            valid.append(mazes.accepted(maze.task, maze.start, actions) is not None)
    return sum(valid) / len(valid)


def test_a_demonstration_spells_its_plan_and_aims_at_the_next_log():
    world = world_of("A.W", "##.", "W..", goal={"plank": 2})
    plan = api.solve(world).plan
    planes, rests = mazes.demonstration(mazes.Maze(world.task, world.certain, plan))
    assert mazes.accepted(world.task, world.certain, rests[0, :, tokens.ACTION]) == plan
    assert rests[0, :4].tolist() == [[3, 0, 2], [3, 1, 2], [tokens.PICK, 2, 2], [1, 2, 16]]
    assert planes[3, tokens.LOGS].sum() == 1
    assert planes[3, tokens.WOOD_HELD].all()


def test_turned_plans_still_walk_their_turned_mazes():
    examples = training.Examples.of(some_mazes(30, mazes.Difficulty()))
    planes, plans = examples.batch(200, torch.Generator().manual_seed(0))
    for maze, plan in zip(planes, plans.tolist(), strict=True):
        here = divmod(int(maze[tokens.AGENT].argmax()), tokens.SIDE)
        for action, cell, _ in plan:
            assert divmod(cell, tokens.SIDE) == here
            assert not maze[tokens.BLOCKED][here]
            assert action != tokens.PICK or maze[tokens.LOGS][here]
            down, right = tokens.STEPS[action] if action < 4 else (0, 0)
            here = here[0] + down, here[1] + right


def test_a_plan_that_leaves_the_map_or_picks_air_is_not_accepted():
    world = world_of("AW")
    for actions in ([0, 3, 4, 5], [4, 3, 4, 5], [3, 4, tokens.DONE, 5], [3, 4]):
        assert mazes.accepted(world.task, world.certain, actions) is None


def test_training_teaches_it_to_plan_in_unseen_mazes(planner):
    assert one_shot_validity(GenPlan(Denoiser())) < 0.03
    assert one_shot_validity(planner) > 0.15


def test_the_multiplier_holds_entropy_at_the_floor():
    logits, floor = torch.zeros(4, requires_grad=True), training.EntropyFloor(0.3)
    optimiser = torch.optim.SGD([logits], 0.5)
    for _ in range(1500):  # unconstrained, the entropy would fall toward 0
        entropy = torch.distributions.Categorical(logits=logits).entropy()
        optimiser.zero_grad()
        (floor.penalty(entropy) - logits.log_softmax(0)[0]).backward()
        optimiser.step()
    assert entropy.item() == pytest.approx(0.3, abs=0.02)


def test_the_plan_is_valid_repeatable_and_says_how_it_was_found(planner):
    world = world_of("A.", "W.")
    result = planner.plan(world.task, world.certain, Budget())
    assert result.status is Status.SOLVED
    assert checked(result, world.task, world.certain, Budget(), "GenPlan").plan == result.plan
    assert "drew" in result.note
    assert planner.plan(world.task, world.certain, Budget()) == result
    noise, *_, last = result.details["frames"]
    assert set(noise) == {(None, None, None)}
    assert last[len(result.plan) - 1][0] == "craft"


def test_a_goal_beyond_its_demonstrations_is_planned_in_legs(planner, monkeypatch):
    monkeypatch.setattr(mazes, "MOST_PLANKS", 1)
    world = world_of("AW", ".W", goal={"plank": 2})
    result = planner.plan(world.task, world.certain, Budget())
    assert "2 legs" in result.note
    assert api.validate(world, result.plan).valid
    assert planner.plan(world.task, world.certain, Budget(max_steps=5)).plan is None


def test_its_other_valid_plans_join_the_ranking(planner):
    world = world_of(".W.", "WAW", ".W.")
    result = planner.plan(world.task, world.certain, Budget())
    assert result.details["alternatives"]
    ranked = {each.plan for each in api.rank(world, samples=1, planner=planner).candidates}
    assert ranked == {result.plan, *result.details["alternatives"]}


def test_failure_is_never_called_unsolvable_nor_handed_to_another_planner(planner):
    world = world_of("A..W")
    assert GenPlan(Denoiser(), steps=1).plan(world.task, world.certain, Budget()).plan is None
    assert planner.plan(world.task, world.certain, Budget(max_steps=4)).status is Status.GAVE_UP
    assert planner.plan(world.task, world.certain, Budget(seconds=0)).status is Status.TIMEOUT


@pytest.mark.parametrize(
    ("world", "cause"),
    [
        (load_world("wildfire"), "up to 8×8"),
        (world_of("AS", goal={"stone": 1}), "not stone"),
        (world_of("AWH"), "go home"),
        (world_of("AWW", recipes={"plank": {"wood": 2}}), "recipe"),
    ],
)
def test_a_world_that_it_cannot_take_is_refused(world, cause):
    with pytest.raises(InputError, match=cause):
        GenPlan(Denoiser()).plan(world.task, world.certain, Budget())


@pytest.mark.slow
def test_uniform_corruption_learns_too(examples):
    network = training.fit(examples, Corruption.UNIFORM, 0.3, steps=150, seed=0)
    assert one_shot_validity(GenPlan(network)) > 0.3
