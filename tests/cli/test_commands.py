import json
import os
import subprocess
import sys

import pytest

from simulator.cli.main import main
from simulator.pddl.plans import plan_text
from tests.support import ANSWERS, ROOT, needs, roads


@pytest.fixture
def call(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "best.plan").write_text(plan_text(ANSWERS["wildfire"]["best_fixed_plan"]))

    def call(line, status=0):
        assert main(line.split()) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in line else out + err

    return call


@pytest.mark.parametrize(
    ("line", "keys", "words"),
    [
        ("solve two-groves", "status plan", "optimal"),
        ("score wildfire best.plan --on-fail skip", "success exact interval", "78.4% (exact)"),
        ("rank wildfire --plan best.plan --seen 0,0=bare", "plans ceiling", "hedgecraft hedge"),
        ("run wildfire --plan best.plan", "success actions replans sample", "Replans"),
        ("run wildfire", "success actions replans sample", "Replans"),
        ("hedge wildfire --iterations 500", "plan success", "--on-fail skip"),
        ("infer wildfire --seen 0,0=bare --method mh", "cells", "R-hat"),
        ("stress wildfire best.plan", "edits", "proven minimal"),
        ("export wildfire -o out --samples 2", "files", "2 samples"),
    ],
)
def test_each_command_speaks_json_and_words(call, line, keys, words):
    assert set(keys.split()) <= call(f"{line} --json").keys()
    assert words in call(line)


def test_a_sample_is_the_same_in_every_command(call):
    for sample in range(6):
        which = f"--sample {sample} --seed 3"
        call(f"solve two-groves {which} -o found.plan")
        assert call(f"validate two-groves found.plan {which} --json")["valid"]
        episode = call(f"run two-groves --plan found.plan {which} --json")
        assert (episode["success"], episode["replans"]) == (True, 0)
        call("export two-groves -o out --seed 3 --samples 6")
        exported = call(f"solve out/sample-{sample}.pddl --domain out/domain.pddl --optimal --json")
        assert len(exported["plan"]) == len(episode["actions"])


def test_exit_statuses(call, tmp_path):
    assert call("solve meadow --max-steps 2 --json", 1)["plan"] is None
    verdict = call("validate wildfire best.plan --presence 0 --json", 1)
    assert (verdict["failed_step"], verdict["reason"]) == (9, "no wood at (3,11)")
    assert "Did you mean meadow?" in call("rank medow", 2)
    assert "cannot read" in call("score meadow nothing.plan", 2)
    assert "impossible" in call("infer wildfire --seen 0,0=stone", 2)
    assert "100,000" in call("rank meadow --samples 1000000000", 2)
    (tmp_path / "mine.toml").write_text('map = "AH"')
    assert "overwrite" in call("rank wildfire --plan best.plan -o best.plan", 2)
    assert "overwrite" in call("solve mine.toml -o mine.toml", 2)


@needs("pddlgym")
def test_the_same_seed_gives_the_same_output_under_any_hash_seed(tmp_path):
    problem, domain = roads(tmp_path, "(probabilistic 0.4 (flooded hill) 0.3 (muddy hill))")
    lines = [
        "rank workshop --on-fail replan --samples 5",
        "rank ford --planner pyperplan --samples 3",
        "rank pddlgym:minecraft/problem5 --on-fail replan",
        f"rank {problem} --domain {domain} --on-fail replan",
        "hedge wildfire --iterations 1000",
    ]
    script = (
        f"from simulator.cli.main import main\nfor line in {lines}: main([*line.split(), '--json'])"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=ROOT, env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
    assert outputs.pop().count(b"\n") == len(lines)


def test_help_and_the_api_stay_light():
    script = """
import contextlib, sys, simulator
from simulator.cli.main import main
with contextlib.suppress(SystemExit):
    main(["--help"])
assert "numpy" not in sys.modules
simulator.rank("two-groves")
simulator.run("two-groves")
heavy = {"pygame", "numba", "torch", "sklearn", "matplotlib", "pddlgym"} & set(sys.modules)
assert not heavy, heavy
"""
    assert b"rank" in subprocess.check_output([sys.executable, "-c", script], cwd=ROOT)
