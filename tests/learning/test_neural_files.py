"""Model files, and the commands that write them."""

import json

import pytest

torch = pytest.importorskip("torch")

from safetensors.torch import load_file, save_file  # noqa: E402

from simulator.cli.main import main  # noqa: E402
from simulator.errors import InputError  # noqa: E402
from simulator.learning.genplan.network import Denoiser  # noqa: E402
from simulator.registry import make_planner  # noqa: E402

HEADER = {"method": "genplan", "version": "1", "corruption": "mask"}


@pytest.mark.parametrize(
    ("header", "weights", "cause"),
    [
        ({"method": "latplan"}, {}, "not a genplan model"),
        ({"version": "2"}, {}, "format version 2"),
        ({"corruption": "other"}, {}, "damaged"),
        ({}, {"places": torch.zeros(2)}, "damaged"),
        ({}, {"masked_cell": torch.full((1, 1, 64), torch.nan)}, "damaged"),
    ],
)
def test_a_wrong_model_is_refused(tmp_path, header, weights, cause):
    save_file(Denoiser().state_dict() | weights, tmp_path / "model", HEADER | header)
    with pytest.raises(InputError, match=cause):
        make_planner("genplan", model=tmp_path / "model")


@pytest.mark.parametrize("method", ["genplan", "latplan"])
def test_a_file_that_is_missing_or_no_model_is_refused(tmp_path, method):
    torch.save({"weights": torch.zeros(1)}, tmp_path / "pickled")
    (tmp_path / "empty").touch()
    for name in ("pickled", "empty", "missing", "."):
        with pytest.raises(InputError, match=f"hedgecraft train {method}"):
            make_planner(method, model=tmp_path / name)


@pytest.mark.parametrize("command", [["genplan", "--demonstrations", "5"], ["latplan", "glade"]])
def test_the_same_seed_trains_the_same_model(tmp_path, capsys, command):
    for name in "ab":
        assert main(["train", *command, "--steps", "2", "--json", "-o", str(tmp_path / name)]) == 0
        assert json.loads(capsys.readouterr().out)["model"] == str(tmp_path / name)
    first, second = load_file(tmp_path / "a"), load_file(tmp_path / "b")
    assert all(first[name].equal(second[name]) for name in first)
    make_planner(command[0], model=tmp_path / "a")
