import shlex
import sys
import time

import pytest

import simulator
from simulator.errors import PlannerError
from simulator.planning.planner import Budget
from simulator.uncertainty.samples import Samples
from simulator.world.grid import grid_world
from simulator.world.spec import WorldSpec
from tests.support import needs, roads

PYTHON = shlex.quote(sys.executable)
PLANNERS = [
    {"name": "builtin"},
    {"name": "pyperplan"},
    pytest.param({"name": "fast-downward"}, marks=needs("up_fast_downward")),
    {"command": f"{PYTHON} -m pyperplan {{domain}} {{problem}}"},
]


def corridor(row, **settings):
    return grid_world(WorldSpec((row,), goal={"plank": 1}, sites={"w": {"wood": 0.5}}, **settings))


def scripted(code):
    command = f"{PYTHON} -c {shlex.quote('import sys; ' + code)} {{domain}} {{problem}} {{plan}}"
    return simulator.make_planner(command=command)


@pytest.mark.parametrize("settings", PLANNERS)
def test_the_thesiss_method_works_with_each(settings):
    planner = simulator.make_planner(**settings)
    ranking = simulator.rank(corridor("wA..W"), planner=planner, on_fail="replan", samples=6)
    assert sorted(len(each.plan) for each in ranking.candidates) == [3, 5]
    assert [each.unseen.value for each in ranking.candidates] == [1, 1]


@pytest.mark.parametrize("settings", PLANNERS[:3])
def test_unsolvable_is_proven_and_overrunning_is_not(settings):
    planner = simulator.make_planner(**settings)
    assert simulator.solve(corridor("A#W"), planner=planner).status == "unsolvable"
    tight = corridor("A..W", max_steps=4)
    assert simulator.solve(tight, planner=planner, optimal=True).status == "unsolvable"
    expected = "unsolvable" if settings["name"] == "builtin" else "gave-up"
    assert simulator.solve(tight, planner=planner).status == expected


def test_pyperplan_has_a_deadline_and_a_budget():
    world, planner = simulator.load_world("two-groves"), simulator.make_planner("pyperplan")
    state = Samples(world, 1).state(0)
    assert planner.plan(world.task, state, Budget(seconds=0)).status == "timeout"
    assert planner.plan(world.task, state, Budget(work=3)).status == "gave-up"


def test_a_hanging_command_is_stopped_with_its_children(tmp_path):
    child = f"import time; time.sleep(1); open({str(tmp_path / 'alive')!r}, 'w')"
    planner = scripted(f"import subprocess; subprocess.run([sys.executable, '-c', {child!r}])")
    assert simulator.solve(corridor("AW"), planner=planner, timeout=0.3).status == "timeout"
    time.sleep(1.3)
    assert not (tmp_path / "alive").exists()


def test_an_anytime_planner_that_is_cut_short_keeps_its_plan():
    plans = {".1": "(move loc-0-1)(pick wood)(craft plank)", ".2": "(move loc"}
    code = f"[open(sys.argv[3] + n, 'w').write(text) for n, text in {plans}.items()]; sys.exit(23)"
    assert len(simulator.solve(corridor("AW"), planner=scripted(code)).plan) == 3


@needs("up_fast_downward")
def test_fast_downward_takes_a_sample_of_a_ppddl_domain(tmp_path):
    problem, domain = roads(tmp_path, "(probabilistic 1/100 (flooded hill))")
    domain.write_text(domain.read_text().replace(":equality", ":equality :probabilistic-effects"))
    world = simulator.load_world(problem, domain=domain)
    assert simulator.solve(world, planner="fast-downward", optimal=True).cost == 2


def test_silence_is_not_unsolvable():
    assert simulator.solve(corridor("AW"), planner=scripted("pass")).status == "gave-up"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("sys.exit('out of cheese')", r"exit status 1.\s+out of cheese"),
        ("open(sys.argv[3], 'w').write('(pick wood)')", "fails at step 1"),
        ("open(sys.argv[3], 'w').write('(move loc-0-1)')", "does not reach the goal"),
    ],
)
def test_a_crash_or_a_wrong_plan_is_an_error(code, cause):
    with pytest.raises(PlannerError, match=cause):
        simulator.solve(corridor("AW"), planner=scripted(code))


def test_no_shell_reads_the_command(tmp_path):
    command = f"{PYTHON} -c pass {{domain}} {{problem}} ; touch {tmp_path}/ran"
    simulator.solve(corridor("AW"), planner=simulator.make_planner(command=command))
    assert not list(tmp_path.iterdir())
