import itertools
import math
from collections import Counter
from random import Random

import pytest

import simulator
from simulator.robust.hedging.chain import THRIFT, Chain
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from tests.naive import Naive, small_world
from tests.support import ANSWERS, FIXED, needs, roads, seeds


@pytest.mark.parametrize("seed", seeds(1, 10))
@pytest.mark.parametrize("name", FIXED)
def test_it_finds_the_best_fixed_plan(name, seed):
    found = simulator.hedge(name, seed=seed)
    assert found.success.exact
    assert found.success.value == pytest.approx(ANSWERS[name]["best_fixed"], abs=0.01)
    assert len(found.plan) <= len(ANSWERS[name]["best_fixed_plan"])
    assert found.front[-1].plan == found.plan
    for shorter, longer in itertools.pairwise(found.front):
        assert shorter.length < longer.length
        assert shorter.success.value < longer.success.value


@pytest.mark.parametrize("seed", seeds(3, 16))
def test_it_matches_brute_force_on_generated_worlds(seed):
    spec = small_world(1000 + seed, sites=4)
    found, naive = simulator.hedge(grid_world(spec)), Naive(spec)
    assert found.success.value == pytest.approx(naive.best_fixed(), abs=0.01)
    assert found.success.value == pytest.approx(naive.success(found.plan or (), skip=True))


def test_the_chain_reaches_its_target_on_a_tiny_space():
    draws, betas = (0.5, 0.3, 0.2), (1.0, 0.4)

    class Space:
        def draw(self, random):
            return random.choices(range(3), draws)[0]

        def detours(self, recipe, part):
            return [(place + part) % 3 for place in range(len(recipe) + 1)]

        def reversed(self, recipe, first, last):
            return recipe[:first] + recipe[first:last][::-1] + recipe[last:]

        def excess(self, recipe):
            return 0.5 * (len(recipe) > 2)

    def merit(recipe):
        return sum((place + 1) * part for place, part in enumerate(recipe)) / 3

    chain, visits = Chain(merit, Space(), [(beta, ()) for beta in betas], 3, Random(0)), Counter()
    for _ in range(100_000):
        chain.sweep()
        visits[chain.replicas[0].recipe] += 1e-5
    target = {
        recipe: math.exp(merit(recipe)) * math.prod(THRIFT * draws[part] for part in recipe)
        for size in range(4)
        for recipe in itertools.product(range(3), repeat=size)
    }
    assert sum(abs(visits[r] - mass / sum(target.values())) for r, mass in target.items()) < 0.05


@pytest.mark.parametrize("restarts", ["random", "stage"])
def test_an_iteration_count_repeats(restarts):
    first, second = (simulator.hedge("ford", iterations=7000, restarts=restarts) for _ in range(2))
    assert first == second
    assert first.success.value == pytest.approx(0.8)


@needs("pddlgym")
def test_it_reaches_the_ceiling_on_a_pddlgym_problem():
    name = "pddlgym:minecraft_test/test_problem38"
    found = simulator.hedge(name, iterations=1000)
    assert found.success.value == pytest.approx(simulator.rank(name).ceiling.value)


def test_it_hedges_in_any_domain_with_a_hidden_start(tmp_path):
    hidden = "(probabilistic 0.5 (flooded hill)) (probabilistic 0.5 (muddy port))"
    problem, domain = roads(tmp_path, hidden)
    found = simulator.hedge(simulator.load_world(problem, domain=domain))
    assert found.plan == ("(drive home port)", "(wash)")
    assert found.success.value == 1


def test_it_climbs_out_where_no_sample_shows_a_success():
    world = grid_world(generate("open field", 8, 8, 40, 0, planks=6, max_steps=70))
    assert simulator.hedge(world, iterations=1500).success.value > 0.1
