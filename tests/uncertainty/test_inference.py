import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import simulator
from simulator.uncertainty.causes import diagnose
from simulator.uncertainty.inference import Posterior, has_exact_odds, posterior
from simulator.uncertainty.samples import Samples
from simulator.world.grid import grid_world
from simulator.world.spec import EventSpec, WorldSpec
from tests.naive import all_samples, small_world
from tests.support import seeds


def enumerated(spec, world, seen):
    odds, total = Counter(), 0
    for contents, chance in all_samples(spec).items():
        pairs = zip(world.prior.sites, world.site_cells, strict=True)
        kinds = {site.name: dict(contents).get(cell, "bare") for site, cell in pairs}
        if seen.items() <= kinds.items():
            total += chance
            odds.update(dict.fromkeys(kinds.items(), chance))
    return {pair: chance / total for pair, chance in odds.items()}


@pytest.mark.parametrize("seed", seeds(10, 60))
def test_every_method_and_the_samples_match_enumeration(seed):
    spec = small_world(seed, sites=6)
    spec = replace(spec, events={"gale": EventSpec(0.15, "wmd"), **spec.events})
    world = grid_world(spec)
    kinds = Samples(world, 1, seed).kinds(0)
    seen = dict(sorted(kinds.items(), key=lambda pair: pair[1] != "bare")[:3])
    expected = enumerated(spec, world, seen)
    for method, tolerance in (("exact", 1e-9), ("importance", 0.02), ("mh", 0.02)):
        found = simulator.infer(world, seen, method=method, seed=seed)
        for site, odds in found.cells.items():
            for kind, chance in odds.items():
                assert chance == pytest.approx(expected.get((site, kind), 0), abs=tolerance)
    samples = Samples(simulator.given(world, seen), 20_000, seed)
    for index, site in enumerate(world.prior.sites):
        for value, kind in enumerate(world.prior.family(index).kinds):
            share = (samples.values[:, index] == value).mean()
            assert share == pytest.approx(expected.get((site.name, kind), 0), abs=0.02)


def test_one_bare_stump_lowers_its_neighbours():
    cells = simulator.infer("wildfire", {"0,0": "bare"}).cells
    assert cells["0,2"]["wood"] == pytest.approx(0.9 * 0.06 / 0.46)
    assert cells["0,11"]["wood"] == pytest.approx(0.7)
    assert cells["0,0"] == {"bare": 1, "wood": 0}


def test_many_overlapping_events_are_sampled_with_diagnostics():
    letters, rng = "abcefghijk", random.Random(0)
    events = {f"e{n}": EventSpec(0.06, "".join(rng.sample(letters, 3))) for n in range(24)}
    sites = {letter: {"wood": 0.9} for letter in letters}
    world = grid_world(WorldSpec(("A" + letters, "." + letters), sites=sites, events=events))
    seen = {f"0,{column}": "bare" for column in range(1, 11)}
    chains, weighted = (
        simulator.infer(world, seen),
        simulator.infer(world, seen, method="importance"),
    )
    assert not chains.exact
    assert chains.r_hat < 1.05
    assert min(chains.effective_samples, weighted.effective_samples) > 1000
    for site, odds in chains.cells.items():
        assert odds["wood"] == pytest.approx(weighted.cells[site]["wood"], abs=0.02)
    with pytest.raises(simulator.LimitError, match="overlapping"):
        simulator.infer(world, seen, method="exact")


@pytest.mark.parametrize("events", [12, 24])
def test_the_odds_of_sites_are_exact_while_events_clear_few_different_sets(events):
    letters, rng = "abcefghi", random.Random(1)
    storms = {f"e{n}": EventSpec(0.1, "".join(rng.sample(letters, 2))) for n in range(events)}
    sites = {letter: {"wood": 0.9} for letter in letters}
    prior = grid_world(WorldSpec(("A" + letters,), sites=sites, events=storms)).prior
    evidence = (*((family, 0) for family in range(7)), (7, int(events < 16)))
    found = posterior(prior, evidence)
    assert has_exact_odds(prior) and [draws.effective for _, draws in found.clusters] == [None]
    expected, tolerance = Posterior(prior, evidence).odds, 1e-12 if events < 16 else 0.02
    assert np.array(found.odds) == pytest.approx(np.array(expected), abs=tolerance)


def test_r_hat_exposes_chains_that_do_not_mix():
    mixed = np.random.default_rng(0).random((200, 64, 1)) < 0.5
    stuck = np.random.default_rng(0).random((200, 64, 1)) < np.tile([0.05, 0.95], 32)[:, None]
    assert diagnose(mixed)[1] < 1.01 < 1.5 < diagnose(stuck)[1]
    assert diagnose(stuck)[0] < 200 < 8000 < diagnose(mixed)[0]


@pytest.mark.parametrize(
    "seen",
    [
        {"0,1": "wood", "0,2": "wood"},
        {"0,1": "bare", "0,2": "bare"},
        {"0,1": "stone"},
        {"0,0": "wood"},
    ],
)
def test_impossible_evidence_is_named(seen):
    world = grid_world(WorldSpec(("Add",), displaced={"d": {"wood": 1}}))
    with pytest.raises(simulator.InputError, match="impossible"):
        simulator.infer(world, seen)


def test_a_sample_does_not_depend_on_how_many_are_drawn():
    world = grid_world(small_world(3, sites=8))
    many = Samples(world, 50, seed=4)
    assert all(Samples(world, 1, 4, first=k).state(0) == many.state(k) for k in range(50))
    assert len({many.state(k) for k in range(50)}) > 10
    assert (Samples(world, 50, 4, stream="fresh").values != many.values).any()
