import json
import pickle
import re
import sys

import pytest

from simulator.agents import comparison
from simulator.agents.comparison import compare
from simulator.cli.main import main
from simulator.errors import InputError
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from simulator.world.loading import load_world
from tests.agents.small_worlds import triangle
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
        raise comparison.LimitError("too large")

    monkeypatch.setattr(comparison, "agent_exactly", too_large)
    race = pickle.loads(pickle.dumps(compare(world, names, episodes=2000)))
    assert exact.success.exact and not race.entrants[1].success.exact
    for name in ("success", "steps", "replans", "difference"):
        sampled = getattr(race.entrants[1], name)
        width = sampled.high - sampled.low  # about four standard errors
        assert abs(sampled.value - getattr(exact, name).value) < width < sampled.high / 5 + 0.1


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
