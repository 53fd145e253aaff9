"""Rows against figures worked out by hand, and against the commands that give one at a time."""

import pickle
from importlib.util import find_spec

import pytest
from pytest import approx

from simulator import api
from simulator.experiments.bench import Bench
from simulator.experiments.rows import Setting
from simulator.planners.builtin import Builtin
from simulator.robust.ranking import Strategy
from simulator.world.file import read_spec
from simulator.world.grid import grid_world
from simulator.world.loading import load_world

# A near site that is seldom there and a far one that mostly is, with no time to try both.
FORK = """max_steps = 5
sight = 0
map = "nA..f"
[sites]
n = { wood = 0.35 }
f = { wood = 0.63 }
[goal]
plank = 1"""


def bench(name):
    world = grid_world(read_spec(name)) if "=" in name else load_world(name)
    return Bench(pickle.dumps(world), Builtin())


def robust(on_fail="stop", samples=20, **rest):
    return Setting("main", "robust", on_fail, samples, **rest)


@pytest.mark.parametrize("presence", [0, 0.3, 0.7, 1])
def test_the_meadow_has_closed_forms(presence):
    meadow, wood = bench("meadow"), 0.3 * presence
    assert meadow.measure(robust(run_presence=presence), 0).success == approx(wood)
    ceiling = meadow.measure(Setting("main", "ceiling", presence=presence), 0)
    assert (ceiling.success, ceiling.exact) == (approx(1 - (1 - wood) ** 10), True)


@pytest.mark.skipif(not find_spec("pddlgym"), reason="needs PDDLGym's files")
@pytest.mark.parametrize("presence", [0, 0.4, 1])
def test_a_problem_with_three_blocks_that_needs_a_log_has_closed_forms(presence):
    problem, log = bench("pddlgym:minecraft/problem17"), 0.3 * presence
    assert problem.measure(robust(run_presence=presence), 0).success == approx(log)
    for setting in (robust("replan", run_presence=presence), robust("replan", presence=presence)):
        assert problem.measure(setting, 0).success == approx(1 - (1 - log) ** 3)


def test_the_weight_on_efficiency_trades_success_for_steps():
    safe, short = (bench(FORK).measure(robust(samples=200, efficiency_weight=w), 0) for w in (0, 1))
    assert (safe.success, safe.steps, safe.plan_length) == (approx(0.63), 5, 5)
    assert (short.success, short.steps, short.plan_length) == (approx(0.35), 3, 3)


def test_replanning_counts_its_steps_and_replans():
    found = bench(FORK).measure(robust("replan", 200, max_steps=7), 0)
    detour = 0.65 * 0.63
    assert found.success == approx(0.35 + detour)
    assert found.steps == approx((3 * 0.35 + 7 * detour) / found.success)
    assert found.replans == approx(detour / found.success)


def test_an_agent_plans_for_the_presence_it_is_told_and_not_the_true_one():
    full = "wood = 0.46, stone = 0.54"  # so only the near site gains from more presence
    fork = bench(FORK.replace("0.35", "0.42").replace("wood = 0.63", full))
    misled = fork.measure(Setting("main", "optimal", run_presence=1), 0)
    informed = fork.measure(Setting("main", "optimal", presence=1), 0)
    assert (misled.success, informed.success) == (approx(0.46), approx(0.6))


@pytest.mark.parametrize("on_fail", ["stop", "skip", "replan"])
def test_rows_agree_with_rank(on_fail):
    groves, ranking = bench("two-groves"), api.rank("two-groves", on_fail=on_fail, seed=3)
    for strategy in Strategy:
        chosen = ranking.select(strategy, 3)
        found = groves.measure(Setting("main", strategy.value, on_fail, 20), 3)
        assert found.success == approx(chosen.unseen.value)
        assert found.known_success == chosen.performance.success


def test_no_row_depends_on_those_before_it():
    cases = [(robust(mode, 5), seed) for mode in ("stop", "replan") for seed in range(4)]
    shared = bench("wildfire")
    assert [shared.measure(*each) for each in cases] == [
        bench("wildfire").measure(*each) for each in cases
    ]


def test_with_no_plan_a_row_scores_nothing():
    found = bench("meadow").measure(robust(presence=0, run_presence=1), 0)
    assert (found.success, found.plan_length, found.unsolvable) == (0, None, 20)
