import itertools

import pytest

import simulator
from simulator.world.grid import grid_world
from simulator.world.spec import WorldSpec
from tests.naive import Naive, all_samples, contents_of, small_world
from tests.support import ANSWERS, seeds


@pytest.mark.parametrize("seed", seeds(10, 60))
@pytest.mark.parametrize("obstacles", [False, True])
def test_against_brute_force(seed, obstacles):
    spec = small_world(seed)
    world, naive = grid_world(spec), Naive(spec)
    plan = simulator.hedge(world, iterations=400).plan or ()
    found = simulator.stress(world, plan, obstacles=obstacles)
    for outcome, sample in ((True, found.sample), (False, found.likeliest_failure)):
        fitting = {
            c: p for c, p in all_samples(spec).items() if naive.succeeds(c, plan, True) == outcome
        }
        assert (sample is None) == (not fitting)
        if fitting:
            assert sample.probability == pytest.approx(max(fitting.values()))
            assert sample.probability == pytest.approx(fitting[contents_of(spec, sample.kinds)])
    if found.sample is None:
        return
    start = dict(contents_of(spec, found.sample.kinds))

    def breaks(edits):
        return not naive.succeeds(frozenset((start | dict(edits)).items()), plan, True)

    edits = [(cell, "bare") for cell, kind in start.items() if kind not in ("wall", "water")]
    edits += [(cell, "wall") for cell in naive.cells if obstacles and cell != naive.origin]
    fewest = next(
        n for n in itertools.count() if any(map(breaks, itertools.combinations(edits, n)))
    )
    assert (len(found.edits), found.minimal) == (fewest, True)
    assert breaks((tuple(map(int, edit.place.split(","))), edit.kind) for edit in found.edits)


def test_a_replanner_is_harder_to_break():
    world = grid_world(WorldSpec(("W.AW.W",), goal={"plank": 1}))
    plan = simulator.solve(world).plan
    assert len(simulator.stress(world, plan, on_fail="stop").edits) == 1
    assert len(simulator.stress(world, plan, on_fail="replan").edits) == 3
    assert len(simulator.stress(world, plan, on_fail="replan", obstacles=True).edits) == 2


def test_past_its_budget_the_answer_is_marked_as_a_bound():
    world = grid_world(WorldSpec(("A" + "W" * 16,), goal={"wood": 1, "plank": 1}))
    plan = [step for at in range(1, 17) for step in (f"(move loc-0-{at})", "(pick wood)")]
    found = simulator.stress(world, [*plan, "(craft plank)"])
    assert (len(found.edits), found.minimal) == (15, False)
    assert 1 < found.at_least < 15


def test_a_plan_that_needs_no_block_cannot_lose_one():
    found = simulator.stress(grid_world(WorldSpec(("AHW",))), ["(move loc-0-1)"])
    assert (found.edits, found.minimal) == ([], True)


def test_reliance():
    reliance = simulator.stress("wildfire", ANSWERS["wildfire"]["best_fixed_plan"]).reliance
    assert {site: round(each.drop, 6) for site, each in reliance.items()} == dict.fromkeys(
        ("0,11", "2,11", "3,11"), round(0.784 - 0.49, 6)
    )
