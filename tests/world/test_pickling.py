"""A world sent to another process is the same world."""

import pickle
from dataclasses import replace

import pytest

from simulator.world.loading import load_world
from tests.support import needs


@pytest.mark.parametrize(
    "name", ["wildfire", pytest.param("pddlgym:minecraft/problem5", marks=needs("pddlgym"))]
)
def test_changed_settings_travel_with_a_world(name):
    plain = load_world(name)
    world = replace(plain, max_steps=7, sight=3).given({0: 0})
    copy = pickle.loads(pickle.dumps(world))
    assert (copy.max_steps, copy.sight) == (7, 3)
    assert copy.start == world.start != plain.start
    assert copy.view(copy.certain) == world.view(world.certain) != plain.view(plain.certain)
