"""Model files for learned search control."""

import json
from pathlib import Path

import pytest

from simulator.errors import InputError
from simulator.learning import classifier
from simulator.learning.control.model import Model
from simulator.planning.planner import Budget
from simulator.registry import make_planner
from simulator.world.loading import load_world

BUNDLED = Path(classifier.__file__).with_name("worlds.json")


def test_a_model_survives_its_file(tmp_path):
    model = Model.load(BUNDLED, "classifier")
    model.save(tmp_path / "copy.json")
    assert Model.load(tmp_path / "copy.json", "classifier") == model
    assert list(model.tree.rules())[-1].startswith("otherwise: ")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.update(version=2), "format version 2"),
        (lambda data: data.update(format="other"), "not a classifier model"),
        (lambda data: data.update(method="beam"), "for --planner beam"),
        (lambda data: data["tree"]["forks"][0].update(yes=0), "damaged"),
        (lambda data: data["tree"]["forks"][0].update(line=999), "damaged"),
        (lambda data: data["tree"]["terms"][0].update(places=[-1]), "damaged"),
        (lambda data: data["tree"]["terms"].append({"kind": "and", "parts": [0, 999]}), "damaged"),
        (lambda data: data["tree"]["terms"].append({"kind": "some", "parts": [0]}), "damaged"),
        (lambda data: data["ranking"].update(weights=[1]), "damaged"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage, message):
    data = json.loads(BUNDLED.read_text())
    damage(data)
    (tmp_path / "model.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=message):
        make_planner("classifier", model=tmp_path / "model.json")


@pytest.mark.parametrize("text", ["", "[1]", "(define", '{"a":' * 50_000], ids=len)
def test_another_kind_of_file_is_refused(tmp_path, text):
    (tmp_path / "model.json").write_text(text)
    with pytest.raises(InputError, match="not a beam model"):
        make_planner("beam", model=tmp_path / "model.json")


def test_a_model_of_another_domain_is_refused(tmp_path):
    (tmp_path / "model.json").write_text(BUNDLED.read_text().replace('"hedgecraft"', '"ferry"'))
    world, planner = load_world("meadow"), make_planner("classifier", model=tmp_path / "model.json")
    with pytest.raises(InputError, match=r"'ferry'.*'hedgecraft'"):
        planner.plan(world.task, world.start.state, Budget())
