"""The Compare view, driven by events."""

from dataclasses import replace

import pytest

from simulator import api
from simulator.session import race as racing
from simulator.session.race import UNSEEN
from simulator.world.spec import WorldSpec
from tests.support import ANSWERS


def racer(drive, world="ford", **options):
    user = drive(world, **options)
    user.press("3")
    user.settle()
    return user, user.app.view.race


def test_each_pane_plays_the_episode_that_the_command_runs(drive):
    user, race = racer(drive, seed=3)
    user.click("sample")
    user.type("7")
    user.settle()
    assert list(race.attempts) == ["auto", "thesis", "ff-replan"]
    for name, attempt in race.attempts.items():
        assert attempt.episode.actions == api.run("ford", agent=name, sample=7, seed=3).actions
    user.slide("timeline", 1)
    assert race.clock.index == max(len(each.episode.steps) for each in race.attempts.values())
    assert all(user.shows(each.beats[-1].text) for each in race.attempts.values())


def test_the_figures_are_the_known_answers_and_the_choice_is_explained(drive):
    user, _ = racer(drive)
    assert {f"{ANSWERS['ford'][each]:.1%}" for each in ("optimum", "ceiling")} <= set(user.texts)
    assert {"57.6%", "−22.4 points"} <= set(user.texts)  # 0.6 × (1 − 0.2²) by the ford
    assert {"go down", "80%", "go up", "58%"} <= set(user.texts)


def test_agents_are_added_swapped_and_removed_within_two_to_four(drive):
    user, race = racer(drive)
    user.click("add", "agent:optimal", "swap:thesis", "agent:rff")
    user.settle()
    assert race.names == ["auto", "rff", "ff-replan", "optimal"]
    user.press("a")
    assert not user.ui.overlays
    user.click("remove:auto", "remove:rff")
    user.settle()
    assert [each.name for each in race.comparison.entrants] == ["ff-replan", "optimal"]
    assert not [each for each in user.ui.regions if each.name.startswith("remove:")]


def test_a_sample_where_they_part_shows_what_the_table_says(drive):
    user, race = racer(drive)
    user.press("d")
    user.settle()
    index = race.sample - race.comparison.first
    table = [bool(each.runs.success[index]) for each in race.comparison.entrants]
    assert [each.episode.success for each in race.attempts.values()] == table
    assert len(set(table)) == 2
    user.click("sample:33")
    assert race.sample == 33


def test_a_learner_shows_its_curve(drive, lane):
    user, race = racer(drive, lane)
    user.click("page:Learning", "learner")
    user.settle()
    assert user.shows(f"success over {len(race.heat.curves['dyna'])} practice runs")


def test_the_user_plays_with_an_agents_sight_and_is_scored(drive, lane):
    user, race = racer(
        drive, replace(lane, rows=("W....A..w", "........."), sites={"w": {"wood": 0.999}})
    )
    user.press("y")
    user.settle()
    assert race.sample == UNSEEN and ">99%" in user.texts
    assert not [each for each in user.ui.regions if each.name == "map:auto"]
    user.press("up", "space", "c")  # none of these can apply, so none costs a step
    assert user.shows("20 steps left")
    user.press("right", "right")
    user.frame(1)
    assert ">99%" not in user.texts
    user.press("right", "space", "c")
    for _ in range(4):
        user.frame(1)
    tally = race.tally()
    assert [(each.success, len(each.steps)) for each in tally["you"]] == [(True, 5)]
    assert len(tally["auto"]) == 1 and user.texts.count("1 of 1") == 4
    user.press("y", "left", "escape")
    user.settle()
    assert user.shows("1 of 2") and user.texts.count("2 of 2") == 3


def test_a_domain_with_no_grid_is_raced_and_played(drive, keys_problem):
    user, race = racer(drive, keys_problem, domain=keys_problem.with_name("domain.pddl"))
    assert race.comparison.optimum.value == 1 and user.shows("FACTS")
    user.press("y")
    assert {"60%", "40%", "take top", "take bottom"} <= set(user.texts)
    for action in ("do:(take top)", "do:(take bottom)", "do:(unlock)"):
        if action in [each.name for each in user.ui.regions]:
            user.click(action)
    user.click("give-up")
    assert race.yours[UNSEEN].episode.success


def test_an_edit_starts_a_new_race_with_the_same_agents(drive, lane):
    user, _ = racer(drive, lane)
    user.click("remove:thesis")
    user.session.edit(replace(lane, max_steps=4))
    user.frame()
    user.settle()
    race = user.app.view.race
    assert race.names == ["auto", "ff-replan"] and race.comparison.optimum.value == 0
    assert user.shows("never succeeds")


def test_random_effects_are_raced_with_no_ceiling(drive, keys_problem):
    domain = keys_problem.with_name("domain.pddl")
    text = domain.read_text().replace(
        ":effect (open)", ":effect (and (not (held)) (probabilistic 0.7 (open)))"
    )
    domain.write_text(text)
    keys_problem.write_text(
        keys_problem.read_text().replace("(probabilistic 0.6 (in top) 0.4 (in bottom))", "(in top)")
    )
    user, race = racer(drive, keys_problem, domain=domain)
    assert race.comparison.optimum.value == pytest.approx(0.7) and user.shows("effects are random")
    user.press("y")
    user.click("do:(take top)", "do:(unlock)")
    assert race.player.over
    user.press("escape", "5")
    user.settle()
    user.press("end")
    assert user.texts.count("A plan of 2 steps") == 3


def test_a_large_world_is_counted_roughly_first(monkeypatch, drive, lane):
    monkeypatch.setattr(racing, "LARGE", -1)
    user, race = racer(drive, lane)
    assert race.early["auto"].samples == len(racing.EARLY_SAMPLES)
    race.comparison = None
    user.frame()
    assert user.texts.count("≈100%") == 3


@pytest.mark.slow
def test_an_agent_that_cannot_take_part_says_why(drive):
    rows = ("A" + "w." * 10, *("." + "w." * 10,) * 5)
    spec = WorldSpec(rows, sites={"w": {"wood": 0.3}}, goal={"plank": 8}, max_steps=40)
    user = drive(spec, samples=2)
    race = racing.Race(
        user.session.jobs, user.session.world, user.session.settings, ["optimal", "ff-replan"]
    )
    user.session.jobs["slow-race"].cancel()
    user.settle()
    assert list(race.attempts) == ["ff-replan"] and "too" in race.heat.refusals["optimal"]
