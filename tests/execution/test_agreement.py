"""Single runs, bit rows, the shared walk and exact figures all agree with the naive rules."""

import math
from dataclasses import replace

import pytest

import simulator
from simulator.errors import LimitError
from simulator.execution.agent import Ending, OnFail
from simulator.execution.ceiling import ceiling, exact_ceiling, gathered_ceiling, sampled_ceiling
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import Trial
from simulator.planners.builtin import Builtin
from simulator.uncertainty.samples import Samples
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from simulator.world.spec import WorldSpec
from tests.naive import Naive, all_samples, contents_of, small_world, wandering_plan
from tests.support import seeds


def plans_for(spec, world, seed):
    made = Trial(world, OnFail.STOP, Builtin()).hope.find(world.start, spec.max_steps).plan
    return [made, wandering_plan(spec, seed), wandering_plan(spec, seed + 1, 3) + made]


def state_of(world, contents):
    state = world.start.state
    for site, cell in zip(world.prior.sites, world.site_cells, strict=True):
        kinds = world.prior.families[site.family].kinds
        state |= site.masks[kinds.index(dict(contents).get(cell, "bare"))]
    return state


@pytest.mark.parametrize("seed", seeds(25, 150))
@pytest.mark.parametrize("mode", [OnFail.STOP, OnFail.SKIP])
def test_fixed_plans(seed, mode):
    spec = small_world(seed, limit=seed % 4)
    world, naive = grid_world(spec), Naive(spec)
    trial, samples = Trial(world, mode, Builtin()), Samples(world, 12, seed)
    for plan in plans_for(spec, world, seed):
        assert trial.exactly(plan).value == pytest.approx(naive.success(plan, mode == "skip"))
        runs = trial.runs(plan, samples)
        for index in range(samples.count):
            episode = trial.episode(plan, index, seed)
            expected = naive.succeeds(contents_of(spec, samples.kinds(index)), plan, mode == "skip")
            assert episode.success == runs.success[index] == expected
            assert len(episode.steps) == runs.steps[index]


@pytest.mark.parametrize("seed", seeds(25, 150))
def test_replanning(seed):
    spec = small_world(seed, sites=4, limit=seed % 4)
    world, naive = grid_world(spec), Naive(spec)
    trial, samples = Trial(world, OnFail.REPLAN, Builtin()), Samples(world, 12, seed)
    for plan in plans_for(spec, world, seed):
        runs = trial.runs(plan, samples)
        for index in range(samples.count):
            episode = trial.episode(plan, index, seed)
            found = (episode.success, len(episode.steps), episode.replans)
            assert found == tuple(column[index] for column in runs)
        total = 0
        for contents, chance in all_samples(spec).items():
            episode = trial.episode(plan, start=state_of(world, contents))
            assert episode.success == naive.succeeds(contents, episode.actions, skip=True)
            if spec.max_steps is None:  # with time enough, it stops only when nothing can be done
                assert episode.ending in (Ending.SUCCESS, Ending.HOPELESS)
            total += chance * episode.success
        assert trial.exactly(plan).value == pytest.approx(total)


@pytest.mark.parametrize("seed", seeds(25, 150))
def test_ceiling(seed):
    spec = small_world(seed, sites=4, limit=seed % 4)
    naive = Naive(spec)
    solvable = (p for each, p in all_samples(spec).items() if naive.shortest(each) is not None)
    assert exact_ceiling(grid_world(spec)).value == pytest.approx(sum(solvable), abs=1e-9)


@pytest.mark.parametrize("seed", seeds(15, 100))
def test_ceiling_with_no_step_limit(seed):
    spec = small_world(seed, sites=5, limit=False)
    if seed % 5 == 0:  # stone can be picked or crafted
        spec = replace(spec, recipes={**spec.recipes, "stone": {"wood": 1}}, goal={"axe": 1})
    naive = Naive(spec)
    solvable = (p for each, p in all_samples(spec).items() if naive.shortest(each) is not None)
    assert gathered_ceiling(grid_world(spec)).value == pytest.approx(sum(solvable), abs=1e-9)


def test_with_no_step_limit_the_ceiling_of_many_sites_is_exact():
    figure = ceiling(grid_world(WorldSpec(("A" + "?" * 60,), goal={"plank": 12})))
    tail = sum(math.comb(60, n) * 0.21**n * 0.79 ** (60 - n) for n in range(12, 61))
    assert figure.exact
    assert figure.value == pytest.approx(tail)


def test_a_sampled_ceiling_that_stops_early_counts_only_the_samples_it_settled(monkeypatch):
    monkeypatch.setattr("simulator.execution.ceiling.USUAL_WORK", 30)
    world = simulator.load_world("workshop")
    figure = sampled_ceiling(Samples(world, 1000))
    solved = [simulator.solve(world, sample=at).plan is not None for at in range(figure.samples)]
    assert 5 < figure.samples < 1000
    assert figure.value == pytest.approx(sum(solved) / len(solved))


def test_batches_do_not_change_a_sampled_figure(monkeypatch):
    world = grid_world(small_world(1))
    plan = plans_for(world.spec, world, 1)[0]
    whole = Trial(world, OnFail.SKIP, Builtin()).sampled([plan], Samples(world, 1000))
    monkeypatch.setattr("simulator.execution.evaluation.BATCH", 64)
    assert Trial(world, OnFail.SKIP, Builtin()).sampled([plan], Samples(world, 1000)) == whole
    assert 0 < whole[0].value < 1


def test_an_exact_figure_is_refused_when_one_look_shows_too_much():
    from dataclasses import replace

    world = grid_world(replace(generate("open field", 12, 12, 40, 0), sight="all"))
    trial = Trial(world, OnFail.REPLAN, Builtin())
    with pytest.raises(LimitError):
        trial.exactly(())


def test_wilson_intervals_match_the_published_example():
    estimate = Estimate.counted(81, 263)  # Newcombe (1998)
    assert (round(estimate.low, 4), round(estimate.high, 4)) == (0.2553, 0.3662)
    assert Estimate.counted(81, 263, undecided=10).high > estimate.high
