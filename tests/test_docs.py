"""The examples in the manual run, and its links lead somewhere."""

import re
import shlex

import pytest

import simulator
from simulator.cli.main import main
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_the_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [line for block in examples(page, "sh") for line in block.splitlines()]
    commands = [
        shlex.split(line, comments=True) for line in lines if line.startswith("hedgecraft ")
    ]
    assert {main(words[1:]) for words in commands} == {0}


def test_the_python_example_runs(capsys):
    exec(examples("docs/api.md", "python")[0], {})
    assert "in truth" in capsys.readouterr().out


def test_the_world_file_example_can_be_solved(tmp_path):
    (tmp_path / "world.toml").write_text(examples("docs/worlds.md", "toml")[0])
    assert simulator.rank(tmp_path / "world.toml").candidates


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
