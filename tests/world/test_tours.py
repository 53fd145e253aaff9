import itertools
from dataclasses import replace

import pytest

import simulator
from simulator.uncertainty.samples import Samples
from simulator.world.generators import GENERATORS, generate
from simulator.world.grid import grid_world
from simulator.world.spec import WorldSpec
from tests.naive import Naive, contents_of, small_world
from tests.support import seeds


@pytest.mark.parametrize("seed", seeds(30, 200))
def test_plans_are_as_short_as_breadth_first_search_finds(seed):
    spec = small_world(seed, size=(4, 4), sites=7, limit=seed % 2)
    if seed % 5 == 0:  # stone can be picked or crafted
        spec = replace(spec, recipes={**spec.recipes, "stone": {"wood": 1}}, goal={"stone": 2})
    world, naive = grid_world(spec), Naive(spec)
    for sample in range(3):
        contents = contents_of(spec, Samples(world, 1, first=sample).kinds(0))
        result = simulator.solve(world, sample=sample)
        assert (result.plan and len(result.plan)) == naive.shortest(contents)
        assert result.status == ("solved" if result.plan else "unsolvable")
        assert result.plan is None or naive.succeeds(contents, result.plan, skip=False)


@pytest.mark.parametrize("seed", seeds(4, 20))
def test_long_routes_are_optimal(seed, monkeypatch):
    monkeypatch.setattr("simulator.world.route.FIRST_WORK", 0)
    spec = generate("open field", 20, 20, 8, seed, letter="W", planks=5, home=seed % 2)
    logs = [cell for cell, letter in spec.cells() if letter == "W"]
    ends = [spec.find("H")] * (seed % 2)
    walks = (
        itertools.pairwise([spec.find("A"), *logs, *ends])
        for logs in itertools.permutations(logs, 5)
    )
    best = min(sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in walk) for walk in walks)
    assert len(simulator.solve(grid_world(spec), optimal=True).plan) == best + 10


@pytest.mark.parametrize("style", GENERATORS)
def test_generated_worlds_are_connected_and_large_goals_are_met(style):
    world = grid_world(
        replace(generate(style, 40, 40, 60, 1, letter="W", planks=60), sites={"b": {}})
    )
    assert simulator.validate(world, simulator.solve(world).plan).valid


def test_compiled_distances_give_the_same_plans(monkeypatch):
    spec = generate("maze", 48, 48, 80, 3, planks=4, home=True)
    plain = simulator.solve(grid_world(spec)).plan
    monkeypatch.setattr("simulator.world.distances.WORTH_COMPILING", 0)
    world = grid_world(spec)
    assert simulator.solve(world).plan == plain
    assert isinstance(world.task.distances.field(world.task.board.everywhere, 0), memoryview)


def test_a_short_route_among_thousands_of_blocks_looks_at_few_of_them():
    world = grid_world(generate("open field", 100, 100, 2000, 0, letter="W", planks=4, home=True))
    assert simulator.solve(world).optimal
    assert world.task.distances.field.cache_info().misses < 20


def test_a_timeout_is_not_called_unsolvable():
    world = grid_world(generate("open field", 64, 64, 200, 0, letter="W", planks=60, max_steps=300))
    assert simulator.solve(world, optimal=True, timeout=0).status == "timeout"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A.#W", "none can be reached"),
        ("AW#H", "no way home"),
        ("A...", "takes 1 wood"),
        ("A.....W", "takes 8 steps, and the limit is 5"),
    ],
)
def test_an_unsolvable_world_says_what_is_missing(row, cause):
    result = simulator.solve(grid_world(WorldSpec((row,), goal={"plank": 1}, max_steps=5)))
    assert result.status == "unsolvable"
    assert cause in result.note
