"""Exports, against Fast Downward and unified-planning's validator."""

import subprocess
import sys

import pytest

import simulator
from simulator.planners.outside import FastDownward
from tests.support import ANSWERS, needs, seeds


@needs("up_fast_downward")
@pytest.mark.parametrize("sample", seeds(1, 4))
@pytest.mark.parametrize(
    "name", [*ANSWERS, pytest.param("pddlgym:minecraft/problem0", marks=needs("pddlgym"))]
)
def test_fast_downward_finds_the_same_length_and_a_validator_accepts(name, sample, tmp_path):
    from unified_planning.engines import SequentialPlanValidator
    from unified_planning.environment import get_environment
    from unified_planning.io import PDDLReader

    world = simulator.load_world(name, max_steps=10**6)
    domain, *problems = simulator.export(world, tmp_path, samples=sample + 1, seed=1)
    ours = simulator.solve(world, sample=sample, seed=1, optimal=True)
    command = [
        sys.executable,
        FastDownward().driver,
        domain,
        problems[-1],
        "--search",
        "astar(blind())",
    ]
    status = subprocess.run(command, cwd=tmp_path, capture_output=True).returncode
    if ours.plan is None:
        assert status in (10, 11)
        return
    assert len(simulator.load_plan(world, tmp_path / "sas_plan")) == len(ours.plan)
    assert simulator.validate(world, tmp_path / "sas_plan", sample=sample, seed=1).valid
    get_environment().error_used_name = False
    reader = PDDLReader()
    problem = reader.parse_problem(domain, problems[-1])
    verdict = SequentialPlanValidator().validate(
        problem, reader.parse_plan(problem, tmp_path / "sas_plan")
    )
    assert verdict.status.name == "VALID"


def test_pyperplans_own_reader_takes_an_export(tmp_path):
    domain, problem = simulator.export("workshop", tmp_path, samples=1, seed=1)
    subprocess.run(
        [sys.executable, "-m", "pyperplan", domain, problem], check=True, capture_output=True
    )
    assert simulator.validate("workshop", f"{problem}.soln", seed=1).valid


def test_an_export_replaces_an_earlier_one_whole_unless_that_was_edited(tmp_path):
    simulator.export("ford", tmp_path, samples=5)
    paths = simulator.export("meadow", tmp_path, samples=2)
    assert sorted(tmp_path.iterdir()) == paths
    paths[0].write_text(edited := paths[0].read_text() + "; mine")
    with pytest.raises(simulator.InputError, match="edited"):
        simulator.export("meadow", tmp_path)
    assert paths[0].read_text() == edited
