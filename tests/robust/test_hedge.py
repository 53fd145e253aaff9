import itertools
import math
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

import simulator
from simulator.planners.builtin import Builtin
from simulator.robust.hedging.chain import THRIFT, Chain
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from simulator.world.spec import WorldSpec
from tests.naive import Naive, small_world
from tests.support import ANSWERS, FIXED, needs, roads, seeds

PICKAXE = {"pickaxe": {"plank": 1, "stone": 2}}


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


def best_tour(cells, start, home, steps):
    """On open ground, the best chance of one log and two stones, over all orders of all sites."""

    def apart(one, other):
        return abs(one[0] - other[0]) + abs(one[1] - other[1])

    walks, shortest = {(frozenset(), start): 0}, {}
    for count in range(1, len(cells) + 1):
        longer = {}
        for (seen, here), walked in walks.items():
            for cell in cells - seen:
                key = (seen | {cell}, cell)
                longer[key] = min(longer.get(key, math.inf), walked + apart(here, cell))
        walks = longer
        shortest[count] = min(walked + apart(here, home) for (_, here), walked in walks.items())

    def chance(tries):
        odds = Counter({(0, 0): 1})
        for wood, stone in tries:
            before, odds = odds, Counter()
            for (logs, stones), p in before.items():
                odds[1, stones] += p * wood
                odds[logs, min(stones + 1, 2)] += p * stone
                odds[logs, stones] += p * (1 - wood - stone)
        return odds[1, 2]

    return max(
        chance([(0.21, 0.21)] * both + [(0.21, 0)] * logs + [(0, 0.21)] * (count - both - logs))
        for count, walk in shortest.items()
        for both in range(count + 1)
        for logs in range(count - both + 1)
        if walk + count + both <= steps
    )


@pytest.mark.parametrize("seed", seeds(1, 6))
def test_it_matches_the_best_tour_when_the_goal_needs_two_kinds(seed):
    start, home, *cells = Random(seed).sample(list(itertools.product(range(8), repeat=2)), 14)
    letters = {start: "A", home: "H"} | dict.fromkeys(cells, "?")
    rows = tuple("".join(letters.get((r, c), ".") for c in range(8)) for r in range(8))
    spec = WorldSpec(rows=rows, goal={"pickaxe": 1}, recipes=PICKAXE, max_steps=38)
    best = best_tour(frozenset(cells), start, home, steps=38 - 2)
    assert simulator.hedge(grid_world(spec)).success.value == pytest.approx(best, abs=0.005)


def test_with_no_step_limit_it_tries_every_site_and_wastes_no_step():
    world = grid_world(WorldSpec(rows=("A" + "?" * 12,), goal={"pickaxe": 1}, recipes=PICKAXE))
    found = simulator.hedge(world, iterations=1000)
    assert found.success.value == pytest.approx(simulator.rank(world).ceiling.value)
    assert len(found.plan) == 3 * 12 + 2


def test_a_limit_that_the_best_plan_fits_costs_nothing():
    rivers = WorldSpec(
        rows=("..b..b..", "A.~..~.W", "..b..b.."), sites={"b": {"water": 0.4}}, goal={"plank": 1}
    )
    found = simulator.hedge(grid_world(replace(rivers, max_steps=24)))
    assert found.success.value == pytest.approx((1 - 0.4**2) ** 2)  # one bridge of two, twice


def test_with_no_time_it_stops_asking_the_planner():
    class Counting(Builtin):
        calls = 0

        def plan(self, task, state, budget):
            self.calls += 1
            return super().plan(task, state, budget)

    found = simulator.hedge("two-groves", seconds=0, planner=(planner := Counting()))
    assert found.plan
    assert planner.calls < 5


def test_the_chain_reaches_its_target_on_a_tiny_space():
    draws, betas = (0.6, 0.2, 0.2), (1.0, 0.4)

    class Space:
        def draw(self, random):
            return random.choices(range(3), draws)[0]

        def detours(self, recipe, part):
            return [(place + part) % 3 for place in range(len(recipe) + 1)]

        def variant(self, part, random):
            return random.choice([1, 2]) if part else part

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
