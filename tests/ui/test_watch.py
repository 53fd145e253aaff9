import importlib.util
import re
from functools import partial
from unittest.mock import Mock

import pygame
import pytest

from simulator import api
from simulator.execution.agent import OnFail
from simulator.registry import make_planner
from simulator.session.settings import PlannerChoice
from simulator.uncertainty.samples import Samples
from simulator.world.grid import grid_world
from simulator.world.spec import EventSpec, WorldSpec


def test_it_opens_on_a_moving_plan_that_replans_and_succeeds(drive):
    user = drive()
    clock, episode = user.session.clock, user.session.run.episode
    assert episode.success
    assert episode.replans
    seen = False
    while not clock.ended:
        user.frame(0.4)
        seen |= user.shows("Replan!") and user.shows("No wood at")
    assert seen
    assert user.shows(f"Goal reached in {len(episode.steps)} steps.")


@pytest.mark.parametrize("on_fail", list(OnFail))
def test_the_panel_and_the_run_agree_with_the_commands(drive, on_fail):
    user = drive("wildfire", on_fail=on_fail, seed=3)
    ranking = api.rank("wildfire", on_fail=on_fail, seed=3)
    rows = [row for row in user.session.analysis.rows if not row.hedged]
    assert [(row.plan, row.score) for row in rows] == [
        (c.plan, c.score) for c in ranking.candidates
    ]
    assert user.shows(f"{ranking.candidates[0].unseen.value:.1%}")
    assert user.shows(f"{ranking.ceiling.value:.1%}")
    user.click(f"plan:{rows[1].title}", "sample:4")
    user.settle()
    expected = api.run("wildfire", rows[1].plan, on_fail=on_fail, sample=4, seed=3)
    assert user.session.run.episode.moments == expected.moments


def test_scrubbing_goes_both_ways_and_steps_are_clickable(drive, lane):
    user = drive(lane)
    clock = user.session.clock
    user.slide("timeline", 1)
    assert clock.position == 5
    assert user.shows("Goal reached")
    user.slide("timeline", 0)
    assert clock.position == 0
    assert not user.shows("Goal reached")
    user.click("step:4")
    assert user.shows("Picks up wood at (0,8).")
    user.press("left", "left", "right")
    user.frame(1)
    assert (clock.position, clock.playing) == (3, False)


def test_sabotage_is_learned_only_by_sight_and_scrubbing_back_forks(drive, lane):
    user = drive(lane)
    user.stroke((0, 8))
    user.settle()
    episode = user.session.run.episode
    assert episode.actions[:3] == ("(move loc-0-6)", "(move loc-0-7)", "(move loc-0-6)")
    assert (episode.success, episode.replans) == (True, 1)

    user.session.clock.seek(4)
    user.stroke((0, 2))
    user.settle()
    assert user.session.run.episode.replans == 2
    user.session.clock.seek(1)
    user.stroke((0, 0))
    user.settle()
    assert [change.cell for change in user.session.run.sabotage] == [(0, 8), (0, 0)]
    assert not user.session.run.episode.success

    user.click("restore")
    user.settle()
    assert len(user.session.run.episode.steps) == 5


def test_a_wall_cannot_land_on_the_agent(drive, lane):
    user = drive(lane)
    user.stroke((0, 5))
    assert not user.session.run.sabotage
    assert user.shows("The agent is standing there.")


def test_one_bare_stump_lowers_its_neighbours_odds_in_the_belief_view(drive):
    fire = {"fire": EventSpec(0.4, "w")}
    spec = WorldSpec(("A.w..w",), goal={"plank": 1}, sites={"w": {"wood": 0.9}}, events=fire)
    world = grid_world(spec)
    bare = next(k for k in range(20) if Samples(world, 1, 0, k).kinds(0)["0,2"] == "bare")
    user = drive(spec, sample=bare)
    user.press("b")
    assert user.texts.count("54%") == 2  # 0.6 × 0.9
    user.click("step:1")
    assert "54%" not in user.texts
    assert "12%" in user.texts  # 0.9 × 0.06 / (0.06 + 0.4)


def test_the_overlay_counts_where_the_plan_first_fails(drive):
    spec = WorldSpec(("Aw.w",), goal={"wood": 2}, sites={"w": {"wood": 0.6}})
    user = drive(spec, on_fail=OnFail.STOP)
    samples = user.session.settings.draw(user.session.world)
    drawn = [tuple(samples.kinds(index).values()) for index in range(20)]
    first, second = sum(near == "bare" for near, _ in drawn), drawn.count(("wood", "bare"))
    assert user.session.run.misses == {(0, 1): first / 20, (0, 3): second / 20}
    user.press("f")
    assert user.shows(f"× {first / 20:.0%}")


def test_a_plan_made_by_hand_is_scored_saved_and_dropped_back_in(drive, lane, tmp_path):
    user = drive(lane)
    user.press("m", "down", "backspace", "left")
    user.stroke((0, 0))
    user.press("c", "return")
    user.settle()
    row = user.session.row
    assert (row.title, len(row.plan), row.rate.value) == ("Mine 1", 7, 1)
    assert row.score < user.session.analysis.best.score
    user.press("ctrl+e")
    user.type("west")
    assert api.validate(user.session.world, tmp_path / "west.plan").valid

    other = drive(lane)
    other.drop(tmp_path / "west.plan")
    other.settle()
    assert other.session.run.episode.actions == row.plan


def test_the_stress_button_breaks_the_plan_and_plays_it(drive, lane):
    user = drive(lane)
    user.click("stress")
    user.settle()
    assert user.shows("Broken by 2 edits")
    assert not user.session.run.episode.success
    assert user.session.clock.playing


def test_the_hedged_plan_runs_under_skip_whatever_the_mode(drive):
    user = drive("meadow", on_fail=OnFail.STOP, hedging=2000)
    user.click("plan:Hedged", "page:Hedge")
    user.settle()
    analysis, row = user.session.analysis, user.session.row
    assert user.session.run.settings.on_fail is OnFail.SKIP
    assert analysis.truth(row) == api.score("meadow", row.plan, on_fail="skip", exact=True)
    assert analysis.truth(row).value > 2 * analysis.truth(analysis.best).value
    assert {"Trace", "Front"} <= set(user.texts)


def test_sliders_rescore_and_a_thousand_samples_stay_reachable(drive):
    user = drive(on_fail=OnFail.STOP)
    session = user.session
    user.click("page:Weights")
    user.slide("slider:Success", 0)
    user.slide("slider:Efficiency", 1)
    lengths = [len(row.plan) for row in session.analysis.rows if not row.hedged]
    assert lengths == sorted(lengths)

    user.slide("slider:Samples", 1)
    user.click("page:Matrix")
    user.settle()
    user.slide("matrix-slider", 1)
    line = user.box("matrix:2")
    user.drag((line.right - 2, line.centery))
    assert (session.sample, session.row) == (999, session.analysis.rows[2])
    assert "#999" in user.texts

    user.slide("slider:Presence", 0)
    user.settle()
    assert user.shows("No sample has a solution")
    assert session.analysis.ceiling.value == 0


def test_zoom_keeps_the_cell_under_the_mouse_and_a_drag_pans_without_sabotage(drive):
    user = drive("meadow")
    board = user.app.view.board
    spot, size = board.center((3, 4)), board.size
    user.point(pygame.MOUSEMOTION, spot)
    user.send(pygame.MOUSEWHEEL, y=5)
    user.press("space")
    assert board.size > 2 * size
    assert board.cell_at(spot) == (3, 4)
    user.drag(spot, (spot[0], spot[1] + board.size))
    assert board.cell_at(spot) == (2, 4)
    assert not user.session.run.sabotage
    user.press("0")
    assert board.size == pytest.approx(size)


def test_a_domain_with_no_grid_lists_its_facts_and_their_changes(drive, keys_problem):
    user = drive()
    user.drop(keys_problem)
    user.settle()
    user.press("b")
    assert {"(in top)", "60%", "(in bottom)", "40%"} <= set(user.texts)
    user.press("b", "end", "left")
    assert user.shows("the last step added 1 and deleted 1")


def test_in_a_small_domain_every_fact_keeps_its_place_and_lights_up(drive, keys_problem):
    user = drive(keys_problem, domain=keys_problem.with_name("domain.pddl"))

    def place_and_face():
        box = next(
            each.box for each in user.ui.written if each.text == "(held)" and each.box.h > 13
        )
        return box.topleft, user.ui.surface.get_at((box.right + 20, box.centery))[:3]

    place, face = place_and_face()
    assert face == user.ui.theme.panel
    user.press("end")
    assert place_and_face() == (place, user.ui.theme.raised)


def test_a_plan_by_hand_has_a_slot_for_each_step_of_the_limit(drive, lane):
    user = drive(lane)
    user.press("m", "left")
    assert user.shows("1 move to (0,4) 2 next 3 4")
    assert user.shows("19 20")
    assert not user.shows("20 21")


def test_a_plan_by_hand_may_count_on_any_outcome_of_a_random_action(drive, keys_problem):
    domain = keys_problem.with_name("domain.pddl")
    slippery = "(and (probabilistic 0.5 (dropped) 0.5 (held))"
    text = domain.read_text().replace("(and (held)", slippery)
    domain.write_text(text.replace("(held) (open))", "(dropped) (held) (open))"))
    user = drive(keys_problem, domain=domain)
    user.press("m")
    user.click("do:(take top)", "do:(unlock)")
    assert user.shows("With luck, this reaches the goal")
    assert user.session.sketch.state.bit_count() == 4  # all but (in top)


@pytest.mark.skipif(not importlib.util.find_spec("pddlgym"), reason="needs PDDLGym's files")
def test_stress_names_the_block_where_several_share_a_cell(drive):
    user = drive("pddlgym:minecraft/problem5")
    user.press("x")
    user.settle()
    assert re.search(r"Stress test: no [a-z]+-\d at \(\d,\d\)", user.session.run.beats[1].text)


def test_misses_are_marked_where_cells_are_too_small_for_figures(drive, monkeypatch):
    spec = WorldSpec(("Aw" + "." * 60,), goal={"wood": 1}, sites={"w": {"wood": 0.6}})
    user = drive(spec, on_fail=OnFail.STOP)
    monkeypatch.setattr(user.app.view.board, "mark", mark := Mock())
    user.press("f")
    assert [call.args[:2] for call in mark.call_args_list] == [((0, 1), "cross")]


def test_a_planner_that_fails_says_so_and_leaves_no_old_figures(drive, lane):
    user = drive(lane)
    user.session.planners["broken"] = PlannerChoice("broken", partial(make_planner, "beam"))
    user.frame()
    user.click("planner", "planner:broken")
    user.settle()
    assert user.shows("needs --model")
    assert user.session.analysis.best is None
