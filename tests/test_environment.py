from dataclasses import replace
from random import Random

import numpy as np
import pytest

from simulator.errors import InputError
from simulator.execution.simulation import Simulation
from simulator.planning.task import facts_of
from simulator.world.grid import grid_world
from simulator.world.loading import load_world
from tests.agents.small_worlds import random_doors, random_spec, triangle
from tests.support import needs

gymnasium = pytest.importorskip("gymnasium")
checker = pytest.importorskip("gymnasium.utils.env_checker")


def make(world, **settings):
    return gymnasium.make("simulator.environment:Hedgecraft-v0", world=world, **settings)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "world",
    [
        lambda folder: "ford",
        triangle,
        lambda folder: random_doors(folder, 0, 9),
        pytest.param(lambda folder: "pddlgym:minecraft/problem5", marks=needs("pddlgym")),
    ],
)
def test_it_passes_the_checker_and_renders(tmp_path, world):
    environment = make(world(tmp_path), render_mode="rgb_array")
    checker.check_env(environment.unwrapped)
    picture = environment.render() if environment.reset(seed=0) else None
    assert picture.dtype == np.uint8 and picture.shape[2] == 3 and picture.std() > 0


@pytest.mark.parametrize("seed", range(12))
def test_it_shows_just_what_an_agent_believes(seed):
    world = grid_world(random_spec(seed, steps=(30, 30)))
    environment, random, board = make(world).unwrapped, Random(seed), world.task.board
    seen, _ = environment.reset(seed=seed, options={"sample": 70})
    simulation, over = Simulation(world, 70, seed), False
    while not over:
        state, hidden, _ = simulation.belief.case
        planes = [fact for fact in facts_of(state) if fact < seen["map"][:-1].size]
        assert np.flatnonzero(seen["map"][:-1]).tolist() == sorted(planes)
        assert set(np.flatnonzero(seen["map"][-1])) == {f % board.area for f in facts_of(hidden)}
        assert seen["inventory"].tolist() == list(board.inventory(state).values())
        assert seen["steps_left"] == simulation.belief.left
        number = random.randrange(environment.action_space.n)
        action = environment.codec.action(state, number) or world.task.move(board.position(state))
        seen, reward, over, _, info = environment.step(number)
        assert (info["applied"], reward) == (simulation.step(action), simulation.done)


def test_the_goal_pays_and_the_cap_truncates():
    world = grid_world(replace(load_world("meadow").spec, rows=("AW",), max_steps=None))
    environment = make(world)
    environment.reset(seed=0)
    names = list(environment.unwrapped.action_names)
    results = [
        environment.step(names.index(n))[1:4] for n in ("east", "(pick wood)", "(craft plank)")
    ]
    assert results == [(0, False, False), (0, False, False), (1, True, False)]
    environment.reset()
    assert [environment.step(0)[3] for _ in range(world.cap)].index(True) == world.cap - 1
    with pytest.raises(InputError, match="from 0 to"):
        environment.step(-1)


def test_no_step_counts_past_a_limit_of_zero(tmp_path):
    (world := tmp_path / "near.toml").write_text('max_steps = 0\nmap = "AH"\n[goal]\nplank = 0')
    environment = gymnasium.make("simulator.environment:Hedgecraft-v0", world=world)
    environment.reset(seed=0)
    assert environment.step(1)[1:3] == (0, True)
