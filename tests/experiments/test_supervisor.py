"""A planner that hangs or crashes costs one row, and no world is called unsolvable for it."""

import shlex
import sys
from dataclasses import replace

import pytest

from simulator.experiments.file import load_study
from simulator.experiments.running import run_study
from simulator.experiments.study import PlannerChoice

STUDY = 'worlds = ["two-groves"]\nseeds = 1\nagents = ["random", "robust", "ceiling"]\n'

pytestmark = pytest.mark.usefixtures("no_report", "unruly")


@pytest.fixture
def run(study_file, tmp_path):
    def measures(planner, retry=False, **limits):
        choice = planner if isinstance(planner, PlannerChoice) else PlannerChoice(planner)
        study = replace(load_study(study_file(STUDY)), planners=[choice], **limits)
        rows = run_study(study, tmp_path / "out", jobs=1, retry=retry).rows
        for lost in (row.measure for row in rows if row.measure.status != "ok"):
            assert (lost.success, lost.unsolvable) == (None, None)
            assert lost.note
        return [row.measure for row in rows]

    return measures


def statuses(measures):
    return " ".join(each.status for each in measures)


def python(code):
    return PlannerChoice(command=shlex.join([sys.executable, "-c", code, "{domain}", "{problem}"]))


@pytest.mark.parametrize(
    ("planner", "expected"),
    [
        ("RaisesOnce", "crashed ok ok"),
        ("DiesOnce", "ok ok ok"),
        ("PrintsOnce", "ok ok ok"),
        pytest.param("Dies", "crashed crashed ok", marks=pytest.mark.slow),
    ],
)
def test_a_crash_costs_at_most_its_row(run, planner, expected):
    measures = run(f"unruly:{planner}")
    assert statuses(measures) == expected
    assert measures[-1].success == pytest.approx(0.994636)


@pytest.mark.slow
@pytest.mark.parametrize("limit", [{"timeout": 1}, {"row_timeout": 5}])
def test_a_hang_costs_one_row_until_it_is_retried(run, limit):
    assert statuses(run("unruly:HangsOnce", **limit)) == "timeout ok ok"
    assert statuses(run("unruly:HangsOnce", **limit)) == "timeout ok ok"
    assert statuses(run("unruly:HangsOnce", retry=True, **limit)) == "ok ok ok"


def test_an_outside_planner_that_hangs_is_marked(run):
    assert (
        statuses(run(python("import time; time.sleep(600)"), timeout=0.1)) == "timeout timeout ok"
    )


def test_an_outside_planner_that_fails_is_marked(run):
    measures = run(python("raise SystemExit('no licence')"))
    assert statuses(measures) == "crashed crashed ok"
    assert "no licence" in measures[0].note


def test_giving_up_is_not_unsolvable(run):
    found = run("unruly:GivesUp")[0]
    assert (found.solved, found.unsolvable, found.undecided) == (0, 0, 20)
