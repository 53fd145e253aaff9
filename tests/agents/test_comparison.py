import json
import pickle
import re
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from simulator.agents import runner
from simulator.agents.comparison import compare
from simulator.cli.main import main
from simulator.errors import InputError, LimitError
from simulator.execution.agent import Decision
from simulator.execution.evaluation import unwatched
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from simulator.world.loading import load_world
from tests.agents.small_worlds import storms, triangle
from tests.support import ROOT


@pytest.fixture
def own_modules(tmp_path, monkeypatch):
    """A folder of the user's own, whose modules are forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for path in tmp_path.glob("*.py"):
        sys.modules.pop(path.stem, None)


def printed(capsys, *arguments):
    assert main([*arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_gives_exact_figures_beside_the_bounds(capsys):
    race = printed(capsys, "compare", "ford", "--agents", "optimal,ff-replan")
    assert (race["ceiling"], race["optimum"]) == pytest.approx((0.9152, 0.8))
    assert [(each["success"], each["exact"]) for each in race["agents"].values()] == [
        (0.8, True),
        (0.576, True),
    ]
    assert race["agents"]["ff-replan"]["difference"] == pytest.approx(-0.224)


def test_the_table_shows_a_learning_curve(capsys):
    assert main(["compare", "ford", "--agents", "thesis,prioritized-sweeping"]) == 0
    assert "prioritized-sweeping in practice" in capsys.readouterr().out


def test_sampled_figures_agree_with_the_exact_ones(monkeypatch):
    world, names = load_world("two-groves"), ["ff-replan-likeliest", "ff-replan"]
    exact = compare(world, names).entrants[1]

    def too_large(*arguments):
        raise LimitError("too large")

    monkeypatch.setattr(runner, "agent_exactly", too_large)
    race = pickle.loads(pickle.dumps(compare(world, names, episodes=2000)))
    assert exact.success.exact and not race.entrants[1].success.exact
    for name in ("success", "steps", "replans", "difference"):
        sampled = getattr(race.entrants[1], name)
        width = sampled.high - sampled.low  # about four standard errors
        assert abs(sampled.value - getattr(exact, name).value) < width < sampled.high / 5 + 0.1


def test_exact_scoring_is_not_tried_where_the_samples_show_that_it_would_fail(monkeypatch):
    monkeypatch.setattr(runner, "agent_exactly", lambda *_: pytest.fail("it was tried"))
    world = grid_world(generate("open field", 12, 12, 60, 0, planks=6, max_steps=60))
    assert not compare(world, ["ff-replan"], episodes=30).entrants[0].success.exact


@pytest.mark.parametrize("episodes", [1, 2, 5])
def test_a_few_episodes_do_not_rule_out_an_exact_figure(episodes):
    assert (
        compare(load_world("workshop"), ["ff-replan"], episodes=episodes).entrants[0].success.exact
    )


def test_an_agent_is_not_scored_exactly_on_sampled_odds():
    world = grid_world(storms("abcefghijklmnopqrstu", 50, 2))
    idle = runner.Runner(SimpleNamespace(act=lambda *_: Decision(None)), world)
    assert idle.exactly(1000, unwatched) is None


def test_each_stage_reports_its_own_progress_and_the_runs_count_episodes():
    stages, whole = {}, []

    def stage(title):
        reports = stages[title] = []
        return nullcontext(lambda done, total: reports.append((done, total)))

    compare(
        load_world("two-groves"),
        ["ff-replan"],
        episodes=80,
        progress=lambda done, total: whole.append(done / total),
        stage=stage,
    )
    assert [done for done, _ in dict.fromkeys(stages["Running ff-replan"])] == [*range(0, 81, 2)]
    assert {total for _, total in stages["Running ff-replan"]} == {80}
    assert whole == sorted(whole) and whole[-1] <= 1


def test_random_effects_have_no_ceiling(tmp_path):
    race = compare(triangle(tmp_path), ["auto"])
    assert (race.ceiling, race.optimum.value) == (None, 1)


def test_an_agent_past_its_size_is_left_out():
    world = grid_world(generate("open field", 12, 12, 100, 0, planks=1, max_steps=30))
    race = compare(world, ["optimal", "ff-replan"], episodes=5)
    assert [each.name for each in race.entrants] == ["ff-replan"]
    assert "too large" in race.refusals["optimal"] and race.optimum is None


@pytest.mark.parametrize(
    ("names", "episodes", "message"),
    [
        (["rolout"], 1, "Did you mean rollout"),
        ([], 1, "at least one"),
        (["auto"], 10**9, "100,000"),
    ],
)
def test_bad_requests(names, episodes, message):
    with pytest.raises(InputError, match=message):
        compare(load_world("ford"), names, episodes=episodes)


def test_the_examples_in_the_manual(own_modules, capsys):
    manual = (ROOT / "docs" / "agents.md").read_text(encoding="utf-8")
    for code, name in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", manual, re.DOTALL):
        assert len(code.splitlines()) <= 20
        (own_modules / name).write_text(code)
    race = printed(capsys, "compare", "meadow", "--agents", "my_agent:Forager")
    assert 0.5 < race["agents"]["my_agent:Forager"]["success"] <= race["optimum"]
    own = printed(capsys, "solve", "ford", "--planner", "my_planner:BreadthFirst")
    assert len(own["plan"]) == len(printed(capsys, "solve", "ford", "--optimal")["plan"])


@pytest.mark.parametrize(
    ("answer", "message"),
    [("1 / 0", "ZeroDivisionError"), ("'(fly home)'", "no action 'fly'"), ("7", "not an action")],
)
def test_a_faulty_agent_gets_a_plain_message(own_modules, answer, message):
    (own_modules / "faulty.py").write_text(
        f"class Agent:\n  def __init__(self, world): ...\n  def act(self, *_): return {answer}"
    )
    with pytest.raises(InputError, match=message):
        compare(load_world("ford"), ["faulty:Agent"])


@pytest.mark.parametrize(("once", "tried"), [(20, True), (100, False)])
def test_past_its_allowance_exact_scoring_needs_nearly_all_situations_met(once, tried):
    idle = runner.Runner(SimpleNamespace(act=lambda *_: Decision(None)), load_world("ford"))
    idle.batches, idle.meetings = 40, dict(enumerate([1] * once + [2] * 50))
    idle.decisions = dict.fromkeys(idle.meetings)
    assert (idle.exactly(10, unwatched) is not None) is tried
