from dataclasses import replace

import pytest

import simulator
from simulator.agents.model import Model, Work, model_of
from simulator.agents.opening import Openings
from simulator.agents.optimal import optimum
from simulator.agents.table import make_agent
from simulator.errors import InputError, LimitError
from simulator.execution.ceiling import exact_ceiling
from simulator.execution.evaluation import agent_exactly, agent_runs
from simulator.execution.simulation import Simulation
from simulator.uncertainty.belief import prior_belief
from simulator.uncertainty.inference import SAMPLING_WORK
from simulator.uncertainty.samples import Samples
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from simulator.world.loading import load_world, pddlgym_folder
from tests.agents.brute_optimum import grid_optimum, task_optimum
from tests.agents.small_worlds import ferries, random_doors, random_roads, random_spec, storms
from tests.support import ANSWERS, needs


def performance(name, world, coarse=False):
    agent = make_agent(name, world, explain=False)
    return agent_exactly(agent, agent.world if coarse else world)[:2]


def valid_specs(seeds, **size):
    for seed in seeds:
        spec = random_spec(seed, **size)
        try:
            yield spec, grid_world(spec)
        except InputError:  # nothing on its map can meet its goal
            continue


@pytest.mark.parametrize("name", ANSWERS)
def test_the_reference_worlds(name):
    world, expected = load_world(name), ANSWERS[name]["optimum"]
    assert performance("optimal", world, coarse=True)[0] == pytest.approx(expected, abs=1e-6)
    assert optimum(world).value == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seeds", [range(20), pytest.param(range(20, 120), marks=pytest.mark.slow)])
def test_success_and_steps_equal_brute_force_in_grids(seeds):
    uncertain = 0
    for spec, world in valid_specs(seeds, sites=3):
        expected = grid_optimum(spec, spec.max_steps)
        assert performance("optimal", world) == pytest.approx(expected, abs=1e-5), spec
        assert performance("auto", world) == pytest.approx(expected, abs=1e-5), spec
        assert optimum(world).value == pytest.approx(expected[0], abs=1e-6), spec
        uncertain += 0.01 < expected[0] < 0.99
    assert uncertain > len(seeds) / 3


@pytest.mark.slow
def test_with_no_step_limit_it_equals_brute_force_with_ample_steps():
    for spec, _ in valid_specs(range(1000, 1008), rows=2, sites=3):
        world = grid_world(replace(spec, max_steps=None))
        assert performance("optimal", world) == pytest.approx(grid_optimum(spec, 22), abs=1e-5)


@pytest.mark.slow
def test_the_grid_search_equals_value_iteration_in_larger_grids():
    for spec, world in valid_specs(range(2000, 2006), rows=4, columns=4, sites=4, steps=(14, 18)):
        plain = Openings(Model(world)).within(10**8, lambda done, total: None)
        assert optimum(world).value == pytest.approx(plain.success, abs=1e-6), spec


@pytest.mark.parametrize("make", [random_roads, random_doors])
@pytest.mark.parametrize("limit", [3, 5, 9, None])
def test_it_equals_brute_force_with_no_grid(tmp_path, make, limit):
    for seed in range(3):
        world = make(tmp_path, seed, limit)
        expected = task_optimum(world, limit or 40)
        assert performance("optimal", world) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("limit", [5, 7, None])
@pytest.mark.parametrize(
    "crate", ["(crate p0-1)", "(probabilistic 0.5 (crate p0-1) 0.3 (crate p1-1))"]
)
def test_it_equals_brute_force_where_some_sites_never_change(tmp_path, crate, limit):
    world = ferries(tmp_path, 2, 2, limit, crate)
    assert performance("optimal", world) == pytest.approx(
        task_optimum(world, limit or 16), abs=1e-5
    )


def test_twelve_hidden_lines_are_solved_with_little_work(tmp_path):
    world = ferries(tmp_path, 3, 3)
    proven = make_agent("optimal", world, work=300_000).proven
    assert proven.value == pytest.approx(exact_ceiling(world).value, abs=1e-6)  # no try is fatal


@needs("pddlgym")
@pytest.mark.parametrize(
    "goal",
    [
        "(isplanks new-0)",
        "(inventory b1) (equipped b2 agent)",
        "(isplanks new-0) (inventory b0) (agentat loc-0-0)",
    ],
)
@pytest.mark.parametrize("limit", [5, pytest.param(8, marks=pytest.mark.slow)])
def test_it_equals_brute_force_in_a_pddlgym_problem(tmp_path, goal, limit):
    places = [f"loc-0-{column}" for column in range(5)]
    things = ["b0", "b1", "b2", "new-0"]
    literals = [f"(move {place})" for place in places]
    literals += [f"({verb} {thing})" for thing in things for verb in ("pick", "equip", "recall")]
    literals += [f"(craftplank new-0 {thing})" for thing in things[:3]]
    (tmp_path / "row.pddl").write_text(
        f"""(define (problem row) (:domain minecraft)
        (:objects {" ".join(things)} - moveable agent - agent {" ".join(places)} - static)
        (:init (hypothetical new-0) (agentat loc-0-0) (handsfree agent) (islog b0)
          (at b0 loc-0-2) (at b1 loc-0-4) (at b2 loc-0-4) {" ".join(literals)})
        (:goal (and {goal})))"""
    )
    world = load_world(tmp_path / "row.pddl", max_steps=limit)
    assert performance("optimal", world) == pytest.approx(task_optimum(world, limit), abs=1e-5)


@needs("pddlgym")
def test_the_river_of_pddlgym():
    folder = pddlgym_folder()
    world = load_world(next((folder / "river").glob("*.pddl")), domain=folder / "river.pddl")
    assert performance("optimal", world)[0] == pytest.approx(0.65)


def test_a_large_world_is_refused_before_any_search():
    world = grid_world(generate("open field", 32, 32, 200, 0, max_steps=80))
    with pytest.raises(LimitError, match="too large"):
        make_agent("optimal", world, progress=lambda done, total: pytest.fail("it searched"))
    assert optimum(world) is None


def test_work_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="too large"):
        make_agent("optimal", load_world("workshop"), work=1000)


def test_many_events_on_few_letters_are_solved_exactly():
    world = grid_world(storms("abcefg", 20, 2))
    runs = agent_runs(agent := make_agent("optimal", world), Samples(world, 20_000), agent.world)
    assert abs(runs.rate.value - agent.proven.value) < runs.rate.high - runs.rate.low
    assert not runs.replans.any()


def test_sampled_odds_give_no_optimum_but_auto_still_acts():
    world = grid_world(storms("abcefghijklmnopqrstu", 50, 2))
    with pytest.raises(LimitError, match="odds are sampled"):
        make_agent("optimal", world)
    auto = make_agent("auto", world)
    assert optimum(world) is None and auto.proven is None
    assert Simulation(world).run(auto).steps


def test_no_figure_is_exact_on_sampled_odds():
    world = grid_world(storms("abcefghijklmnopqrstu", 50, 2))
    ranking = simulator.rank(world, samples=3)
    assert not ranking.ceiling.exact
    assert not ranking.candidates[0].unseen.exact


def test_inference_counts_as_work():
    world, work = grid_world(storms("abcefghijklmnopqrstu", 50, 2)), Work(SAMPLING_WORK - 1)
    with pytest.raises(LimitError, match="units of work"):
        model_of(world).solve([prior_belief(world)], work)
    assert SAMPLING_WORK <= work.spent < SAMPLING_WORK + 1000  # it stopped at the first posterior
