"""The five reference worlds, whose answers two separate brute-force programs agree on."""

import pytest

import simulator
from simulator.execution.ceiling import ceiling, sampled_ceiling
from simulator.uncertainty.samples import Samples
from tests.support import ANSWERS, FIXED


def agrees(estimate, truth):
    """One 95% interval in twenty misses, so each is widened to about 99.9%."""
    return abs(estimate.value - truth) < 1.7 * (estimate.high - estimate.low) / 2


def test_intervals_hold_the_truth_95_times_in_100():
    world, answer = simulator.load_world("wildfire"), ANSWERS["wildfire"]
    plan = answer["best_fixed_plan"]
    found = [simulator.score(world, plan, on_fail="skip", samples=500, seed=s) for s in range(400)]
    assert 368 <= sum(each.low <= answer["best_fixed"] <= each.high for each in found) <= 392


@pytest.mark.parametrize("name", FIXED)
def test_the_best_fixed_plan_scores_as_published(name):
    plan, expected = ANSWERS[name]["best_fixed_plan"], ANSWERS[name]["best_fixed"]
    exact = simulator.score(name, plan, on_fail="skip", exact=True)
    sampled = simulator.score(name, plan, on_fail="skip", samples=20_000, seed=1)
    assert exact.exact
    assert exact.value == pytest.approx(expected, abs=1e-6)
    assert not sampled.exact
    assert agrees(sampled, expected)


@pytest.mark.parametrize("name", ANSWERS)
def test_the_ceiling_is_as_published(name):
    world, expected = simulator.load_world(name), ANSWERS[name]["ceiling"]
    exact, sampled = ceiling(world), sampled_ceiling(Samples(world, 3000, seed=1))
    assert exact.exact
    assert exact.value == pytest.approx(expected, abs=1e-6)
    assert agrees(sampled, expected)


@pytest.mark.parametrize("name", ANSWERS)
def test_replanning_helps_but_never_beats_the_optimum(name):
    for each in simulator.rank(name, on_fail="replan", samples=8).candidates:
        assert each.unseen.exact
        blind = simulator.score(name, each.plan, on_fail="stop").value
        assert blind <= each.unseen.value <= ANSWERS[name]["optimum"] + 1e-6
