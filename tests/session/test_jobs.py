import importlib
import time
from functools import partial
from pathlib import Path

import pytest

from simulator.errors import InputError
from simulator.session import jobs
from simulator.session.document import Document
from simulator.session.session import Session
from simulator.session.settings import Settings


@pytest.fixture
def lane():
    lane = jobs.ProcessLane()
    yield lane
    lane.close()


@pytest.fixture
def sample_jobs(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    return importlib.import_module("sample_jobs")


def poll_until(lane, done):
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline
        lane.poll()
        time.sleep(0.005)


@pytest.mark.parametrize("stale", ["chatter", "hang"])
def test_a_newer_job_replaces_one_that_would_never_end(lane, sample_jobs, monkeypatch, stale):
    monkeypatch.setattr(jobs, "PATIENCE", 0.2)
    old, new = [], []
    lane.submit(getattr(sample_jobs, stale), old.append)
    poll_until(lane, lambda: old)
    heard = len(old)
    lane.submit(partial(sample_jobs.answer, 42), new.append)
    poll_until(lane, lambda: not lane.busy)
    assert (new, len(old)) == ([42], heard)


def test_a_lane_reports_errors_and_outlives_its_worker(lane, sample_jobs):
    answers = []
    for job, message in ((sample_jobs.refuse, "no such thing"), (sample_jobs.die, "stopped")):
        lane.submit(job, answers.append)
        with pytest.raises(InputError, match=message):
            poll_until(lane, lambda: False)
    lane.submit(partial(sample_jobs.answer, 1), answers.append)
    poll_until(lane, lambda: not lane.busy)
    assert answers == [1]


def test_other_processes_give_the_figures_of_the_last_change_only():
    settings = Settings(hedging=200)
    alone = Session(Document.open("ford"), settings, sample=2, jobs=jobs.Jobs(inline=True))
    spread = Session(Document.open("ford"), settings, sample=2)
    try:
        for session in (alone, spread):
            for seed in (1, 2, 3):
                session.configure(seed=seed)
                session.update(0)
            session.settle()
    finally:
        spread.jobs.close()
    assert spread.analysis.unseen == alone.analysis.unseen != {}
    assert spread.analysis.hedged == alone.analysis.hedged is not None
    assert spread.run.episode.moments == alone.run.episode.moments
