"""A mistake in a study is reported before any work starts."""

import shutil
from importlib.util import find_spec

import pytest

from simulator.errors import InputError
from simulator.experiments.file import load_study
from simulator.experiments.jobs import make_jobs
from simulator.experiments.rows import Group, Setting
from simulator.experiments.running import run_study
from simulator.files import WORLDS
from simulator.world.loading import load_problem, locate, pddlgym_folder

MEADOW = 'worlds = ["meadow"]\n'
MISTAKES = [
    ("", "has no worlds"),
    ("worlds = [", "not valid TOML"),
    ("worlds = []", "worlds is empty"),
    ("worlds = [3]", "worlds must be text"),
    ('worlds = ["meadow", "medow"]', "Did you mean meadow"),
    ('worlds = ["*.pddl"]', "no world matches"),
    ('worlds = ["study.toml"]', "unknown key 'worlds'"),
    ('worlds = [{ domain = "d.pddl" }]', "needs 'file'"),
    ('map = "A.W"', "this is a world"),
    (MEADOW + "format = 2\nnew_key = 1", "format 1 only"),
    (MEADOW + "sample = 3", "Did you mean samples"),
    (MEADOW + "samples = [5, 0]", "samples must be a whole number from 1"),
    (MEADOW + "samples = true", "samples must be a whole number"),
    (MEADOW + "presence = 70", "presence must be a number from 0 to 1"),
    (MEADOW + "presence = nan", "presence must be a number from 0 to 1"),
    (MEADOW + "seeds = 0", "seeds must be"),
    (MEADOW + 'on_fail = "retry"', 'must be "stop", "skip" or "replan"'),
    (MEADOW + 'agents = ["robsut"]', "Did you mean robust"),
    (MEADOW + 'agents = ["ceiling"]\nsamples = 5', "samples has no effect on ceiling"),
    (MEADOW + 'planners = ["builtn"]', "Did you mean builtin"),
    (MEADOW + "[grids.a]\nseeds = 3", "must stand above the first"),
    (MEADOW + "[grids.a]\nsight = -1", "grids.a.sight must be"),
    (MEADOW + '[grids."../up"]', "a grid's name"),
    (MEADOW + f"seeds = 100000\nsamples = {list(range(1, 99))}", "may have 2,000,000 rows"),
    (MEADOW + 'planners = [{ name = "x", command = "ls" }]', "cannot start a program"),
]


@pytest.mark.parametrize(("text", "cause"), MISTAKES, ids=[cause for _, cause in MISTAKES])
def test_a_mistake_is_named_and_nothing_is_written(study_file, tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        run_study(study_file(text), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("key", ["planners", "agents"])
def test_a_file_runs_no_code_unless_allowed(study_file, tmp_path, monkeypatch, key):
    mark = tmp_path / "imported"
    source = f"open({str(mark)!r}, 'w').close()\nclass It:\n    plan = act = print\n"
    (tmp_path / f"own_{key}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    path = study_file(f'{MEADOW}{key} = ["own_{key}:It"]')
    with pytest.raises(InputError, match="--allow-plugins"):
        run_study(path, tmp_path / "out")
    assert not mark.exists()
    make_jobs(load_study(path, allow_plugins=True))
    assert mark.exists()


def test_a_grid_spans_only_what_applies_to_each_agent(study_file):
    text = MEADOW + 'Presence = 1\n[grids.A]\nagents = ["Random", "ceiling"]\nsamples = [5, 9, 5]'
    assert load_study(study_file("\ufeff" + text)).grids[0].settings() == [
        Setting("a", "random", "stop", 5, presence=1),
        Setting("a", "random", "stop", 9, presence=1),
        Setting("a", "ceiling", presence=1),
    ]


def test_paths_start_at_the_study_file(study_file, tmp_path):
    (tmp_path / "maps[1]").mkdir()
    for name in ("ford", "meadow"):
        shutil.copy(WORLDS / f"{name}.toml", tmp_path / "maps[1]")
    study = load_study(study_file('worlds = ["maps[1]/*.toml", "maps[1]/ford.toml"]\nseeds = [7]'))
    jobs = [(job.world.label, job.seed) for job in make_jobs(study)]
    assert jobs == [("maps[1]/ford.toml", 7), ("maps[1]/meadow.toml", 7)]


@pytest.mark.skipif(not find_spec("pddlgym"), reason="needs PDDLGym's files")
def test_the_thesis_sets_apart_the_problems_that_only_ask_for_a_walk():
    study = load_study("thesis")
    worlds = {job.world.label: job.world.group for job in make_jobs(study)}
    assert (len(worlds), len(study.seeds)) == (35, 10)
    for label in (label for label in worlds if label.startswith("pddlgym:")):
        goal = load_problem(locate(label), pddlgym_folder() / "minecraft.pddl").goal
        assert (worlds[label] is Group.CERTAIN) == all(atom[0] == "agentat" for atom in goal.true)
