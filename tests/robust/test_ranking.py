import pytest

import simulator
from simulator import Weights
from simulator.execution.evaluation import Performance
from simulator.robust.ranking import Strategy
from simulator.robust.scores import scores
from tests.support import ANSWERS


def test_the_formula():
    found = scores([Performance(0.5, 10, 0), Performance(0.8, 20, 1)], Weights(2, 1, 1))
    assert found == pytest.approx([(1 + 1 + 1) / 4, (1.6 + 0.5 + 0.5) / 4])


def test_a_plan_that_always_fails_early_earns_nothing():
    ranking = simulator.rank("two-groves", plans=[["(pick wood)"]], weights=Weights(0, 1, 0))
    assert (ranking.candidates[-1].own, ranking.candidates[-1].score) == (True, 0)


def test_equal_plans_are_merged_and_scores_make_a_distribution():
    ranking = simulator.rank("two-groves", samples=60)
    plans = ranking.candidates
    assert len({each.plan for each in plans}) == len(plans) < 30
    assert sum(each.count for each in plans) == ranking.statuses.count("solved")
    assert sum(each.probability for each in plans) == pytest.approx(1)
    assert [each.score for each in plans] == sorted((each.score for each in plans), reverse=True)
    assert all(each.runs.success.sum() >= each.count for each in plans)


def test_the_strategies_differ_as_they_should():
    ranking = simulator.rank("two-groves", samples=400)
    assert ranking.select(Strategy.COUNT).unseen.value == pytest.approx(0.64)
    assert len(ranking.select(Strategy.EFFICIENCY).plan) == min(
        len(c.plan) for c in ranking.candidates
    )
    assert len({ranking.select(Strategy.RANDOM, seed).number for seed in range(20)}) > 3


def test_a_strategy_may_be_given_by_name():
    ranking = simulator.rank("ford")
    assert [ranking.select(name).unseen.value for name in ("robust", "efficiency")] == [0.8, 0.48]
    with pytest.raises(simulator.InputError, match="strategy"):
        ranking.select("best")


def test_a_users_plan_joins_and_can_win():
    plan = ANSWERS["meadow"]["best_fixed_plan"]
    best = simulator.rank("meadow", plans=[plan], on_fail="skip").candidates[0]
    assert (best.own, list(best.plan), best.count) == (True, plan, 0)


def test_what_was_seen_conditions_the_ranking():
    ranking = simulator.rank(simulator.given("wildfire", {"0,0": "wood"}))
    assert ranking.candidates[0].unseen.value >= 0.81
    assert ranking.ceiling.value > 0.99
