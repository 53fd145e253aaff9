import itertools

import pytest

import simulator
from simulator.execution.agent import Ending, OnFail
from simulator.execution.evaluation import Trial
from simulator.planners.builtin import Builtin
from simulator.planning.planner import Result, Status
from simulator.uncertainty.samples import Samples
from simulator.world.grid import grid_world
from simulator.world.spec import WorldSpec
from tests.support import ANSWERS, roads

EAST = ("(move loc-0-3)", "(move loc-0-4)", "(pick wood)", "(craft plank)")


def corridor(row, **settings):
    sites = {"w": {"wood": 0.9}, "r": {"wood": 0.1}, "n": {"wood": 0.0}}
    world = grid_world(WorldSpec((row,), goal={"plank": 1}, sites=sites, **settings))
    return world, Trial(world, OnFail.REPLAN, Builtin())


@pytest.mark.parametrize("name", ANSWERS)
def test_samples_that_have_looked_alike_get_the_same_actions(name):
    world = simulator.load_world(name)
    plan, samples = simulator.solve(world, sample=2).plan or (), Samples(world, 40)
    chosen, shared = {}, 0
    for index in range(samples.count):
        episode = Trial(world, OnFail.REPLAN, Builtin()).episode(plan, index)
        history = ()
        for moment, action in zip(episode.moments, episode.actions, strict=False):
            row, column = world.agent_cell(moment.state)
            seen = zip(world.site_cells, samples.kinds(index).values(), strict=True)
            near = [(c, k) for c, k in seen if abs(c[0] - row) + abs(c[1] - column) <= world.sight]
            history += (tuple(near),)
            shared += history in chosen
            assert chosen.setdefault(history, action) == action
    assert shared > 40


def test_it_replans_on_sight_and_says_why():
    world, trial = corridor("W.A.W")
    episode = trial.episode(EAST, changes=[world.change(0, (0, 4), "bare")])
    assert episode.success
    assert episode.actions[:2] == ("(move loc-0-3)", "(move loc-0-2)")
    assert [s.decision.reason for s in episode.steps if s.decision.replanned] == [
        "no wood at (0,4)"
    ]


def test_likely_blocks_come_first():
    world, trial = corridor("w...rA.r")
    assert trial.hope.find(world.start, None).plan[4:6] == ("(move loc-0-0)", "(pick wood)")
    assert len(trial.hope.find(world.start, 4).plan) == 3


def test_it_stops_when_no_hope_is_left():
    world, trial = corridor("W.A.W", max_steps=5)
    episode = trial.episode(EAST, changes=[world.change(0, (0, 4), "bare")])
    assert (episode.ending, len(episode.steps)) == (Ending.HOPELESS, 1)


def test_a_spent_budget_is_not_called_hopeless():
    class Tired:
        def plan(self, task, state, budget):
            return Result(Status.TIMEOUT)

    world, _ = corridor("W.A.n")
    assert Trial(world, OnFail.REPLAN, Tired()).episode(EAST).ending is Ending.GAVE_UP


def test_a_sighting_overrides_the_prior_and_memory():
    world, trial = corridor("..A.W")
    changes = [world.change(1, (0, 4), "bare"), world.change(1, (0, 2), "wood")]
    episode = trial.episode(EAST, changes=changes)
    assert episode.actions == ("(move loc-0-3)", "(move loc-0-2)", "(pick wood)", "(craft plank)")


def test_without_sight_a_failed_move_shows_its_target():
    world, trial = corridor("W.A.W", sight=0)
    episode = trial.episode(EAST, changes=[world.change(0, (0, 3), "water")])
    assert episode.steps[0].failure == "water at (0,3)"
    assert (episode.success, episode.replans, len(episode.steps)) == (True, 1, 5)


def test_known_misses_are_passed_over_for_free():
    _, trial = corridor("..AnW")
    episode = trial.episode(("(move loc-0-3)", "(pick wood)", *EAST[1:]))
    assert (episode.actions, episode.replans) == (EAST, 0)


@pytest.mark.parametrize(("limit", "success"), [(4, True), (3, False)])
def test_a_goal_reached_by_the_last_step_counts(limit, success):
    world, _ = corridor("..A.W", max_steps=limit)
    for mode in OnFail:
        assert simulator.run(world, EAST, on_fail=mode).success == success
        assert simulator.score(world, EAST, on_fail=mode).value == success


def test_with_no_grid_the_agent_learns_from_what_it_tries(tmp_path):
    hidden = "(probabilistic 0.4 (flooded hill)) (probabilistic 0.5 (muddy bog) 0.2 (flooded bog))"
    problem, domain = roads(tmp_path, hidden + "(probabilistic 0.1 (flooded port))")
    world = simulator.load_world(problem, domain=domain)
    plan = ["(drive home hill)", "(drive hill port)"]
    assert simulator.score(world, plan).value == pytest.approx(0.6 * 0.9)
    assert simulator.score(world, plan, on_fail="replan").value == pytest.approx(0.9)
    assert simulator.rank(world).ceiling.value == pytest.approx(0.9)
    episodes = [simulator.run(world, plan, sample=index) for index in range(40)]
    assert any(each.replans and each.success for each in episodes)
    for one, other in itertools.combinations(episodes, 2):
        for first, second in zip(one.steps, other.steps, strict=False):
            assert first.action == second.action
            if bool(first.failure) != bool(second.failure):
                break


def test_many_obstacles_do_not_exhaust_the_search(tmp_path):
    towns = [f"t{n}" for n in range(30)]
    problem, domain = roads(tmp_path)
    ways = [(a, b) for town in towns for a, b in (("home", town), (town, "port"))]
    init = [f"(road {a} {b}) (= (toll {a} {b}) 1)" for a, b in ways]
    init += [f"(probabilistic 0.9 (flooded {town}))" for town in towns]
    problem.write_text(
        f"(define (problem fan) (:domain roads) (:objects home {' '.join(towns)} - town)"
        f"(:init (at home) {' '.join(init)}) (:goal (at port)))"
    )
    ranking = simulator.rank(
        simulator.load_world(problem, domain=domain), samples=2, on_fail="replan"
    )
    assert ranking.ceiling.value == pytest.approx(1 - 0.9**30)
    assert ranking.candidates[0].unseen.value == pytest.approx(1 - 0.9**30)
