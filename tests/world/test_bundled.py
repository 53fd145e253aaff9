"""Each bundled world has a point, and replays alike from a seed."""

import subprocess
import sys
from dataclasses import replace

import pytest

from simulator import api
from simulator.agents.optimal import optimum
from simulator.execution.ceiling import ceiling
from simulator.world.grid import grid_world
from simulator.world.loading import bundled_worlds, load_world
from tests.support import ROOT

REPLAY = """
from simulator import api
from simulator.world.loading import bundled_worlds
for name in bundled_worlds():
    for seed in (1, 2):
        episode = api.run(name, agent="ff-replan", sample=3, seed=seed)
        print(name, [hex(moment.state) for moment in episode.moments], episode.actions)
"""


def wood(world, site, seen):
    return api.infer(world, seen).cells[site]["wood"]


def test_a_dozen_have_names_and_points_of_their_own():
    worlds = [load_world(name) for name in bundled_worlds()]
    assert len({each.name for each in worlds}) == len({each.about for each in worlds}) >= 12


def test_every_world_replays_alike_in_another_process(capsys):
    other = subprocess.run([sys.executable, "-c", REPLAY], cwd=ROOT, capture_output=True, text=True)
    exec(REPLAY, {})
    lines = capsys.readouterr().out.splitlines()
    assert lines == other.stdout.splitlines() and len(lines) == 2 * len(bundled_worlds())
    assert lines[::2] != lines[1::2]


def test_hide_and_seek_an_empty_spot_makes_the_others_likelier():
    empty = [{}, {"2,1": "bare"}, {"2,1": "bare", "2,7": "bare"}]
    assert [wood("hide-and-seek", "0,0", seen) for seen in empty] == pytest.approx(
        [2 / 6, 2 / 5, 2 / 4]
    )
    assert ceiling(load_world("hide-and-seek"), 0).value == 1


def test_bad_year_one_cause_explains_the_other_away():
    assert wood("bad-year", "2,4", {}) == pytest.approx(0.95 * 0.7 * 0.7)
    assert wood("bad-year", "0,8", {}) == pytest.approx(0.95 * 0.7)
    middle = {"2,4": "bare", "2,6": "bare"}
    blamed, excused = (
        api.infer("bad-year", middle | north).events["blight"]
        for north in ({}, {"0,8": "bare", "0,10": "bare"})
    )
    assert blamed > 0.55 and excused == pytest.approx(0.3, abs=0.01)


def test_labyrinth_the_nearest_tree_is_the_longest_walk():
    spec = load_world("labyrinth").spec
    trees = [cell for cell, letter in spec.cells() if letter == "w"]

    def walk(tree):
        rows = [row.replace("w", ".") for row in spec.rows]
        rows[tree[0]] = f"{rows[tree[0]][: tree[1]]}W{rows[tree[0]][tree[1] + 1 :]}"
        alone = grid_world(replace(spec, rows=tuple(rows), sites={}, goal={"wood": 1}))
        return len(api.solve(alone, optimal=True).plan)

    row, column = spec.find("A")
    assert max(trees, key=walk) == min(trees, key=lambda at: abs(at[0] - row) + abs(at[1] - column))


def test_causeways_looking_beats_the_hedged_plan():
    world = load_world("causeways")
    assert api.hedge(world, iterations=500).success.value < 0.65
    assert optimum(world).value > 0.9


def test_night_sight_is_worth_much():
    world = load_world("night")
    sighted = grid_world(replace(world.spec, sight=3))
    assert world.sight == 0 and optimum(world).value + 0.15 < optimum(sighted).value


def test_forge_takes_five_crafts_and_fails_without_ore():
    world = load_world("forge")
    lucky = api.given(
        world,
        {site.name: world.prior.family(at).kinds[1] for at, site in enumerate(world.prior.sites)},
    )
    crafts = [each[7:-1] for each in api.solve(lucky).plan if each.startswith("(craft")]
    assert crafts == ["plank", "stick", "hammer", "frame", "lantern"]
    assert ceiling(api.given(world, dict.fromkeys(["0,9", "2,10", "4,9"], "bare")), 0).value == 0


@pytest.mark.slow
def test_wilderness_is_past_exact_answers():
    world = load_world("wilderness")
    figure = ceiling(world, 0)
    assert len(world.prior.sites) == 72 and optimum(world) is None
    assert not figure.exact and 0.85 < figure.low < figure.high < 0.97
