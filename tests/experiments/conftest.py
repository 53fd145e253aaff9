import sys

import pytest

# Planners that misbehave. Those that do so once leave a mark beside this module.
UNRULY = """
import os, time
from pathlib import Path
from simulator.planners.builtin import Builtin
from simulator.planning.planner import Result, Status

def first_time():
    mark = Path(__file__).with_suffix(".mark")
    fresh = not mark.exists()
    mark.touch()
    return fresh

def once(act):
    class Planner:
        def plan(self, task, state, budget):
            if first_time():
                act()
            return Builtin().plan(task, state, budget)
    return Planner

HangsOnce = once(lambda: time.sleep(600))
RaisesOnce = once(lambda: 1 / 0)
DiesOnce = once(lambda: os._exit(9))
PrintsOnce = once(lambda: os.write(1, b"chatter"))

class Dies:
    def plan(self, task, state, budget):
        os._exit(9)

class GivesUp:
    def plan(self, task, state, budget):
        return Result(Status.GAVE_UP)
"""


@pytest.fixture
def study_file(tmp_path):
    def write(text, name="study.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def unruly(tmp_path, monkeypatch):
    (tmp_path / "unruly.py").write_text(UNRULY)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "unruly", raising=False)


@pytest.fixture
def no_report(monkeypatch):
    """Drawing takes most of a small study's time."""
    monkeypatch.setattr("simulator.experiments.running.write_report", lambda *_: None)
