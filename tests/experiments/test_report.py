import csv
import json
import re
from importlib.util import find_spec
from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx

from simulator.cli.main import main
from simulator.experiments.file import load_study
from simulator.experiments.report.answers import verdict
from simulator.experiments.report.page import sections_of, write_report
from simulator.experiments.report.summary import Mean, Panel, student
from simulator.experiments.rows import Group, Measure, Row, Verdict
from simulator.files import WORLDS

NAME = '=1+1 <script>alert("$x_$")</script>'


@pytest.mark.parametrize(
    ("freedom", "quantile"), [(1, 12.706), (2, 4.303), (9, 2.262), (30, 2.042), (99_999, 1.960)]
)
def test_students_quantile_is_as_published(freedom, quantile):
    assert student(freedom) == approx(quantile, abs=0.001)


def test_the_interval_is_over_seeds():
    spread = 4.303 * 0.1 / 3**0.5  # the seeds' means are 0.4, 0.5 and 0.6
    mean = Mean.of(np.array([[0.0, 0.2, 0.4], [0.8, 0.8, 0.8]]))
    assert mean == approx((0.5, 0.5 - spread, 0.5 + spread), abs=1e-4)


def test_a_lost_row_is_no_failure_and_does_not_tilt_the_worlds():
    assert Mean.of(np.array([[0.2, 0.2, 0.2], [np.nan, np.nan, 0.8]])).value == approx(0.5)
    assert not Mean.of(np.full((2, 2), np.nan)).known


@pytest.mark.parametrize(
    ("differences", "answer"),
    [
        ([0.1, 0.11, 0.12], "Yes, by 11.0 points"),
        ([-0.1, -0.11, -0.12], "The reverse, by 11.0 points"),
        ([0.3, -0.1, 0.1], "No clear effect"),
        ([0, 0, 0], "No effect"),
        ([0.1, 0.1, np.nan], "Too few seeds to say"),
        ([np.nan] * 3, "No figures"),
    ],
)
def test_answers_follow_the_figures(differences, answer):
    panel = Panel(Group.GRID, "Grid worlds", [], [])
    assert verdict([panel], lambda _: np.array([differences], float)) == f"{answer} on grid worlds."


def made_up_rows(study, measure):
    return [
        Row("world", NAME, Group.MINECRAFT, "builtin", seed, setting, measure(setting), 0)
        for seed in study.seeds
        for grid in study.grids
        for setting in grid.settings()
    ]


def test_the_thesis_report_reads_each_figure_from_its_own_rows():
    def measure(setting):
        base = {"random": 0.1, "efficiency": 0.2, "ceiling": 0.9}.get(setting.agent, 0.5)
        success = base + 0.3 * (setting.on_fail == "replan") + (setting.efficiency_weight or 0) / 10
        return Measure(Verdict.OK, success, known_success=success + 0.07, steps=4, replans=0)

    study = load_study("thesis")
    table, *questions = sections_of(study, made_up_rows(study, measure))
    ours, printed = ([cells[at].text for _, cells in table.tables[0].rows] for at in (0, 3))
    assert ours == ["10.0%", "20.0%", "50.0%", "80.0%", "50.0%", "50.0%", "90.0%"]
    assert printed[:4] == ["65.0%", "70.1%", "92.0%", "94.2%"]
    answers = [each.answer.removesuffix(" on PDDLGym problems.") for each in questions]
    assert answers == [
        *("Yes, by 30.0 points", "Yes, by 30.0 points", "The reverse, by 10.0 points"),
        *("Yes, by 7.0 points", "No effect", "No effect"),
    ]
    for question, change in zip(questions, ("+40.0", "+30.0", "+10.0", "−7.0"), strict=False):
        assert f"{change} points" in question.findings[0][1]


@pytest.mark.slow
def test_a_report_is_written_when_every_row_was_lost(tmp_path):
    study = load_study("thesis")
    write_report(study, made_up_rows(study, lambda _: Measure(Verdict.CRASHED)), {}, tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Some rows have no figure" in page
    assert "<script" not in page
    assert not re.search(r"\bnan\b", re.sub(r'src="[^"]*"', "", page))
    for figure in (tmp_path / "figures").iterdir():
        ElementTree.parse(figure)


def test_names_stay_text_and_the_page_stands_alone(study_file, tmp_path, capsys):
    world = (WORLDS / "ford.toml").read_text().replace('"Ford"', json.dumps(NAME))
    study_file(world, "@own.toml")
    study = study_file(f'name = {json.dumps(NAME)}\nworlds = ["@own.toml"]\nsamples = [2, 50]')
    out = tmp_path / "out"
    options = ["--seeds", "2", "--seed", "5", "--jobs", "1", "--json"]
    assert main(["experiment", str(study), "-o", str(out), *options]) == 0
    assert json.loads(capsys.readouterr().out)["statuses"] == {"ok": 4}
    rows = list(csv.DictReader((out / "results.csv").read_text(encoding="utf-8").splitlines()))
    assert [row["seed"] for row in rows] == ["5", "5", "6", "6"]
    assert (rows[0]["world"], rows[0]["name"]) == ("'@own.toml", f"'{NAME}")
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "=1+1 &lt;script&gt;" in page
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^#"][^"]*)', page)} == {"data:"}
    assert "Samples" in ElementTree.parse(out / "figures" / "main.svg").getroot().itertext()


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("pddlgym"), reason="needs PDDLGym's files")
def test_the_thesis_study_runs(tmp_path):
    assert main(["experiment", "thesis", "-o", str(tmp_path), "--seeds", "1"]) == 0
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert {row["status"] for row in rows} == {"ok"}
    table = [row for row in rows if row["grid"] in ("table", "replanning")]
    most = {row["world"]: float(row["high"]) for row in table if row["agent"] == "ceiling"}
    assert all(float(row["low"]) <= most[row["world"]] for row in table)
    assert all(row["success"] == "1" for row in rows if row["group"] == "certain")
    assert len(list((tmp_path / "figures").glob("*.svg"))) == 6
