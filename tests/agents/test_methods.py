"""Each method shows its known character, and none beats the optimum."""

import subprocess
import sys
from dataclasses import replace
from statistics import mean

import pytest

from simulator import api
from simulator.agents.determiniser import DISCOUNT
from simulator.agents.model import model_of
from simulator.agents.optimal import optimum
from simulator.agents.table import AGENTS, make_agent
from simulator.execution.agent import Ending
from simulator.execution.evaluation import agent_exactly, agent_runs
from simulator.execution.simulation import Simulation
from simulator.uncertainty.belief import prior_belief
from simulator.uncertainty.samples import Samples
from simulator.world.foresight.routes import Beam
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from simulator.world.loading import load_world
from simulator.world.spec import WorldSpec
from tests.agents.small_worlds import random_doors, random_roads, random_spec, triangle
from tests.support import ROOT, needs, seeds

BRIEFLY = {name: {"episodes": 6} for name, entry in AGENTS.items() if entry.learns}
SEARCHING = [name for name in AGENTS if name != "hedged"]  # its own search has its own tests


def success(name, world, **settings):
    agent = make_agent(name, world, explain=False, **settings)
    return agent_exactly(agent, agent.world).success


def everyone(world, names=SEARCHING):
    return {name: make_agent(name, world, **BRIEFLY.get(name, {})) for name in names}


def test_ff_replan_walks_into_the_ford_and_fsp_does_not():
    ford = load_world("ford")
    assert success("ff-replan", ford) == pytest.approx(0.6 * (1 - 0.2**2))
    assert success("fsp", ford) == pytest.approx(0.8)


@pytest.mark.slow
def test_the_fixed_plans_are_those_of_rank_and_hedge():
    world = load_world("two-groves")
    selected = api.rank(world, on_fail="stop").candidates[0]
    assert success("thesis", world, on_fail="stop") == pytest.approx(selected.unseen.value)
    assert success("hedged", world, on_fail="skip") == pytest.approx(0.9728)


@pytest.mark.parametrize("side", [3, 4])
def test_robust_ff_takes_the_long_way_round_the_triangle(tmp_path, side):
    world = triangle(tmp_path, side)
    assert success("ff-replan", world) == pytest.approx(0.5 ** (side - 2))
    assert success("rff", world) == pytest.approx(1)


def test_the_likeliest_outcomes_pass_over_a_thin_grove():
    world = load_world("two-groves")
    assert success("ff-replan-likeliest", world) > success("ff-replan", world) + 0.15


def test_hindsight_promises_more_than_any_agent_can_keep():
    ford = load_world("ford")
    first = Simulation(ford).run(make_agent("hindsight", ford, futures=300)).steps[0].decision
    assert first.candidates[0][1] > optimum(ford).value * DISCOUNT**21  # the optimum takes 21 steps
    assert success("hindsight", ford) < optimum(ford).value - 0.2


def test_rollout_improves_on_its_base_policy_and_training_keeps_the_gain():
    world = load_world("two-groves")
    base = success("ff-replan", world)
    assert success("rollout", world) > base + 0.1
    assert success("rollout-trained", world, iterations=2, episodes=10) > base + 0.1


def test_sparse_sampling_sees_a_trap_only_within_its_depth():
    spec = WorldSpec(
        rows=("w..A...W",), sites={"w": {"wood": 0.5}}, goal={"wood": 1}, sight=0, max_steps=5
    )
    assert success("sparse-sampling", grid_world(spec), depth=2) == pytest.approx(0.5)
    assert success("sparse-sampling", grid_world(spec), depth=3) == pytest.approx(1)


@pytest.mark.parametrize("name", ["dyna", "prioritized-sweeping", "td-leaf"])
def test_learners_learn_to_avoid_the_ford(name):
    ford = load_world("ford")
    learner = make_agent(name, ford)
    assert success(name, ford, episodes=0) < 0.6
    assert agent_exactly(learner, learner.world).success == pytest.approx(0.8)
    fifth = len(learner.curve) // 5
    assert mean(learner.curve[-fifth:]) > mean(learner.curve[:fifth]) + 0.1


def test_replays_speed_learning_and_priorities_speed_it_more():
    def episodes_needed(name, replays):
        ford = load_world("ford")
        tries = (10, 20, 40, 80, 160, 320, 640)
        return next(
            (n for n in tries if success(name, ford, episodes=n, replays=replays) > 0.7), 9999
        )

    assert (
        episodes_needed("prioritized-sweeping", 10)
        <= episodes_needed("dyna", 10)
        < episodes_needed("dyna", 0)
    )


@pytest.mark.parametrize("seed", seeds(0, 8))
def test_no_agent_beats_the_optimum_and_all_ways_of_scoring_agree(seed):
    world = grid_world(random_spec(seed, 4, 4, 5, (10, 16)))
    for name, agent in everyone(world).items():
        exact = agent_exactly(agent, agent.world)
        assert exact.success <= optimum(world).value + 1e-6, name
        assert agent_exactly(agent, world) == pytest.approx(exact), name
        runs = agent_runs(agent, Samples(world, 4), agent.world)
        again = everyone(grid_world(world.spec), [name])[name]
        for sample in reversed(range(4)):
            episode = Simulation(world, sample).run(again)
            assert (episode.success, len(episode.steps)) == (
                runs.success[sample],
                runs.steps[sample],
            )


@pytest.mark.parametrize("make", [random_roads, random_doors])
@pytest.mark.parametrize("limit", [7, pytest.param(None, marks=pytest.mark.slow)])
def test_every_agent_runs_with_no_grid(tmp_path, make, limit):
    world = make(tmp_path, 0, limit)
    for name, agent in everyone(world).items():
        assert 0 < agent_exactly(agent, agent.world).success <= optimum(world).value + 1e-6, name


@needs("pddlgym")
def test_every_agent_runs_in_a_pddlgym_problem():
    world = load_world("pddlgym:minecraft/problem2")
    for name, agent in everyone(world).items():
        assert agent_exactly(agent, agent.world).success == pytest.approx(0.49), name


@pytest.mark.parametrize("sight", [0, 1, "all"])
def test_with_no_step_limit_every_agent_finds_the_wood_or_knows_that_there_is_none(sight):
    world = grid_world(WorldSpec(rows=("?.#?", ".A..", "?#.?"), goal={"plank": 1}, sight=sight))
    for name, agent in everyone(world).items():
        assert agent_exactly(agent, agent.world).success == pytest.approx(1 - 0.79**4), name


@pytest.mark.parametrize("settings", [None, {"opening": 0, "step": 0}])
def test_every_agent_survives_sabotage(settings):
    spec = WorldSpec(
        rows=("A..W.", ".....", "w...."), sites={"w": {"wood": 0.5}}, goal={"plank": 1}
    )
    world = grid_world(replace(spec, sight=2, max_steps=20))
    gone = [world.change(1, (0, 3), "bare"), world.change(0, (2, 0), "wall")]
    moved = [*gone, world.change(1, (1, 1), "wood"), world.change(1, (0, 2), "water")]
    agents = {"auto": make_agent("auto", world, **settings)} if settings else everyone(world)
    for name, agent in agents.items():
        assert Simulation(world, changes=moved).run(agent).success, name
        assert Simulation(world, changes=gone).run(agent).ending is Ending.HOPELESS, name


@pytest.mark.parametrize("seed", seeds(2, 10))
def test_auto_is_near_the_optimum_even_without_its_exact_opening(seed):
    style = ("open field", "maze", "islands")[seed % 3]
    world = grid_world(
        generate(style, 9, 9, 10, seed, planks=1 + seed % 2, home=True, max_steps=26)
    )
    assert success("auto", world, opening=0, step=0) > optimum(world).value - 0.08


def test_auto_beats_hope_where_nothing_exact_is_affordable():
    world = grid_world(generate("open field", 16, 16, 30, 5, home=True, max_steps=40))
    samples = Samples(world, 30)
    wins = {
        n: agent_runs(a, samples, a.world).success.sum()
        for n, a in everyone(world, ["auto", "ff-replan"]).items()
    }
    assert wins["auto"] > wins["ff-replan"]


def test_auto_revises_a_route_with_less_work_than_it_took_to_find(monkeypatch):
    works, routes = [], Beam.routes
    monkeypatch.setattr(Beam, "routes", lambda beam, work: works.append(work) or routes(beam, work))
    world = grid_world(generate("open field", 16, 16, 40, 1, planks=4, max_steps=60))
    assert Simulation(world).run(make_agent("auto", world)).success
    assert works[0] > 3 * works[1]


@pytest.mark.parametrize(("planks", "small"), [(1, True), (3, False)])
def test_a_step_tries_exact_search_on_fewer_sites_when_more_picks_remain(planks, small):
    world = grid_world(generate("open field", 8, 8, 10, 0, planks=planks, max_steps=40))
    assert model_of(world).seems_small(prior_belief(world), False) is small


def test_auto_plans_for_bad_luck_in_a_triangle_too_large_to_solve(tmp_path):
    assert success("auto", triangle(tmp_path, 4), opening=0, step=0) == pytest.approx(1)


def test_a_decision_names_its_rivals():
    decision = (
        Simulation(load_world("ford")).run(make_agent("auto", load_world("ford"))).steps[0].decision
    )
    assert decision.candidates[0] == (decision.action, pytest.approx(0.8))
    assert dict(decision.candidates)["(move loc-1-0)"] == pytest.approx(0.576)
    assert "80%" in decision.reason and decision.ahead


@pytest.mark.slow
def test_a_seed_repeats_in_any_process():
    code = (
        "from simulator import api\n"
        "for name in ('rollout', 'hindsight', 'sparse-sampling', 'rff'):\n"
        "    print(api.run('wildfire', agent=name, seed=3).actions)"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env={"PYTHONHASHSEED": n})
        for n in "12"
    }
    assert len(outputs) == 1
