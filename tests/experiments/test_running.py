"""The same rows, however a study is run, stopped or resumed."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from simulator.errors import InputError
from simulator.experiments import backends
from simulator.experiments.running import run_study
from simulator.files import WORLDS

STUDY = """
worlds = ["own.toml", "two-groves", "ford"]
seeds = 8
agents = ["random", "robust", "hedged", "ceiling"]
on_fail = ["stop", "replan"]
iterations = 100
"""
SMALL = 'worlds = ["own.toml"]\nseeds = 4\n'
JOBS = 3 * 8 * 3
MAIN = Path(__file__).parents[2] / "main.py"

pytestmark = pytest.mark.usefixtures("no_report")


@pytest.fixture
def study(study_file, tmp_path):
    shutil.copy(WORLDS / "wildfire.toml", tmp_path / "own.toml")
    return study_file(STUDY)


@pytest.fixture
def small(study, study_file):
    return study_file(SMALL)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    """The results from one process."""
    folder = tmp_path_factory.mktemp("expected")
    shutil.copy(WORLDS / "wildfire.toml", folder / "own.toml")
    (folder / "study.toml").write_text(STUDY)
    rows = run_study(folder / "study.toml", folder, jobs=1).rows
    assert {row.measure.status for row in rows} == {"ok"}
    assert len({row.measure.success for row in rows}) > 10
    return results(folder)


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=50,
    ) as running:
        yield running


def results(folder):
    return (folder / "results.csv").read_bytes()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_two_processes_give_the_same_bytes(study, tmp_path, expected):
    run_study(study, tmp_path / "out", jobs=2)
    assert results(tmp_path / "out") == expected


@pytest.mark.slow
def test_a_killed_local_worker_costs_nothing(study, tmp_path, expected):
    psutil, killed = pytest.importorskip("psutil"), []

    def kill(done, _):
        if done == JOBS // 3:
            children = psutil.Process().children()
            killed.append(next(c for c in children if "experiments.worker" in str(c.cmdline())))
            killed[0].kill()

    run_study(study, tmp_path / "out", jobs=2, progress=kill)
    assert killed
    assert results(tmp_path / "out") == expected


@pytest.mark.slow
@pytest.mark.parametrize("kill", [False, True])
def test_a_cluster_gives_the_same_bytes(study, tmp_path, expected, cluster, kill):
    pids = [nanny.pid for nanny in cluster.workers.values()]

    def meddle(done, _):
        (tmp_path / "own.toml").unlink(missing_ok=True)  # worlds travel with their jobs
        if kill and done == JOBS // 3:
            os.kill(pids.pop(), signal.SIGKILL)

    run_study(study, tmp_path / "out", cluster=cluster.scheduler_address, progress=meddle)
    assert len(pids) == 2 - kill
    assert results(tmp_path / "out") == expected


@pytest.mark.slow
@pytest.mark.parametrize(("stop", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_command_resumes(study, tmp_path, expected, stop, status):
    psutil = pytest.importorskip("psutil")
    out = tmp_path / "out"
    journal = out / "journal.jsonl"
    command = [sys.executable, MAIN, "experiment", study, "-o", out, "--jobs", "2"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size > 4000):
            time.sleep(0.005)
        workers = psutil.Process(process.pid).children()
        process.send_signal(getattr(signal, stop))
        said = process.stderr.read()  # ends once the workers, which share it, are gone too
    assert (process.returncode, len(workers)) == (status, 2)
    assert b"Traceback" not in said
    assert not (out / "results.csv").exists()
    outcome = run_study(study, out, jobs=1)
    assert 0 < outcome.resumed < len(outcome.rows)
    assert results(out) == expected


def test_a_torn_line_is_measured_again(small, tmp_path):
    out = tmp_path / "out"
    run_study(small, out, jobs=1)
    whole, journal = results(out), out / "journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-20])
    assert [run_study(small, out, jobs=1).resumed for _ in range(2)] == [3, 4]
    assert results(out) == whole


def test_another_study_is_refused(small, study_file, tmp_path):
    out = tmp_path / "out"
    run_study(small, out, jobs=1)
    before = contents(out)
    for text, part in ((SMALL + "samples = 5", "grids"), (SMALL.replace("4", "5"), "seeds")):
        with pytest.raises(InputError, match=f"another study, which differs in: {part}\\."):
            run_study(study_file(text, "other.toml"), out)
    shutil.copy(WORLDS / "ford.toml", tmp_path / "own.toml")
    with pytest.raises(InputError, match="differs in: worlds"):
        run_study(small, out)
    assert contents(out) == before


@pytest.mark.parametrize("name", ["results.csv", "report.html", "study.json"])
def test_a_file_of_the_users_is_not_overwritten(small, tmp_path, name):
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="Choose another folder"):
        run_study(small, tmp_path)
    assert contents(tmp_path) == before


def test_a_folder_takes_one_run_at_a_time(small, tmp_path):
    with pytest.raises(InputError, match="running in this folder"):
        run_study(small, tmp_path / "out", progress=lambda *_: run_study(small, tmp_path / "out"))


def test_a_cluster_that_is_not_there_is_reported(small, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(backends, "PATIENCE", 0.2)
    with socket.socket() as ours, pytest.raises(InputError, match="cannot reach"):
        ours.bind(("127.0.0.1", 0))  # held, and not listening
        run_study(small, tmp_path / "out", cluster=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert not (tmp_path / "out").exists()
