import pickle
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simulator
from simulator.files import write_atomically
from simulator.world.file import load_spec, read_spec
from simulator.world.saving import spec_text
from tests.naive import small_world

CLEAN = '''# my world
name = "Glade"  # its name
max_steps = 12
map = """
A.w
.#é
"""

[sites]
w = { wood = 0.5 }  # thin
"é" = { stone = 1 }

[goal]
plank = 1
'''
VARIANTS = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "indented and padded": CLEAN.replace("A.w\n.#é", "    A.w  \n\t.#é"),
    "spaced cells": CLEAN.replace("A.w\n.#é", "A . w\n. # é"),
    "blank lines": CLEAN.replace("A.w\n.#é", "\n \nA.w\n.#é\n\n"),
    "upper case": CLEAN.replace("max_s", "MAX_S")
    .replace("[goal]\npl", "[Goal]\nPL")
    .replace("wood", "Wood"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "whole floats": CLEAN.replace("12", "12.0"),
    "long tables": CLEAN.replace("w = { wood = 0.5 }  # thin\n", "") + "[sites.w]\nwood = 0.5\n",
}


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_files_as_people_save_them_load_and_save(text, tmp_path):
    path = tmp_path / "my worlds & more.toml"
    path.write_bytes(text.encode())
    spec = load_spec(path)
    assert spec == read_spec(CLEAN)
    edited = replace(spec, max_steps=None, goal={"plank": 2}, sites={"w": {"wood": 0.2}, "é": {}})
    assert read_spec(spec_text(edited, path.read_text(encoding="utf-8-sig"))) == edited


@pytest.mark.parametrize(
    ("old", "new", "cause", "line"),
    [
        (".#é", ".#é.", "ragged", 6),
        (".#é", ".xé", "unknown letter 'x' in map row 1, column 1", 6),
        ("A.w", "a.w", "case-sensitive", 5),
        ("A.w", "..w", "no start", 4),
        (".#é", "A#é", "two starts", 6),
        ("max_steps", "max_step", "Did you mean max_steps?", 3),
        ("0.5", "1.5", "from 0 to 1", 10),
        ("0.5", "nan", "from 0 to 1", 10),
        ("0.5", '"half"', "must be a number", 10),
        ("0.5", "0.5, stone = 0.6", "sum to 1.1", 10),
        ("wood", "wod", "Did you mean wood?", 10),
        ("plank = 1", "diamond = 1", "nothing yields 'diamond'", 14),
        ("plank = 1", "dirt = 1", "no cell of the map", 14),
        ("plank = 1", "plank = true", "whole number", 14),
        ("plank = 1", "plank = 1\nsight = 2", "above the first [table]", 15),
        ("plank = 1", "plank = 1\nPlank = 2", "twice", 14),
        ("[goal]", "[recipes]\nx = { y = 1 }\ny = { x = 1 }\n[goal]", "circular", 14),
        ("[goal]", '[events]\nfire = { chance = 0.5, clears = "q" }\n[goal]', "clears 'q'", 14),
        ('"Glade"', "“Glade”", "curly quotes", 2),
        ("= 12", "= = 12", "not valid TOML", 3),
        ("max_steps = 12", "format = 2", "Upgrade", 3),
    ],
)
def test_a_fault_is_named_with_its_place(old, new, cause, line, tmp_path):
    (path := tmp_path / "bad.toml").write_text(CLEAN.replace(old, new), encoding="utf-8")
    with pytest.raises(simulator.InputError) as caught:
        simulator.load_world(path)
    assert str(caught.value).startswith(f"{path}, line {line}: ")
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        f'map = "AH{"." * 300}"',
        'map = """\nAH' + "?" * 198 + ("\n" + "?" * 200) * 60 + '"""',
        "a = " + "[" * 5000 + "]" * 5000,
        "#" * (2**20 + 1),
    ],
    ids=["side", "sites", "nesting", "size"],
)
def test_limits(text, tmp_path):
    (path := tmp_path / "big.toml").write_text(text)
    with pytest.raises(simulator.LimitError):
        simulator.load_world(path)


def test_names_in_any_script(tmp_path):
    text = CLEAN.replace("[goal]\nplank", '[recipes]\n"Топор" = { plank = 1 }\n[goal]\n"топор"')
    (path := tmp_path / "森.toml").write_text(text.replace("0.5", "1"), encoding="utf-8")
    for planner in ("builtin", "pyperplan"):
        assert simulator.solve(path, planner=planner).plan[-1] == "(craft топор)"


def test_saving_keeps_comments():
    spec = read_spec(CLEAN)
    assert spec_text(spec, CLEAN) == CLEAN
    text = spec_text(
        replace(spec, name="New", sight=2, sites={**spec.sites, "w": {"wood": 1}}), CLEAN
    )
    assert all(comment in text for comment in ("# my world", "# its name", "# thin"))
    assert read_spec(text).sight == 2


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.integers(0, 10**6), st.integers(0, 10**6), st.text(max_size=12))
def test_round_trips(first, second, name):
    one, other = (
        small_world(first),
        replace(small_world(second, limit=second % 2), name=unicodedata.normalize("NFC", name)),
    )
    text = spec_text(one)
    assert read_spec(text, finished=False) == one
    assert read_spec(spec_text(other, text), finished=False) == other


def test_worlds_travel_between_processes():
    world = simulator.given("wildfire", {"0,0": "bare"})
    assert pickle.loads(pickle.dumps(world)).start == world.start


def test_a_full_disk_loses_nothing(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "world.toml").write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(simulator.InputError, match="No space"):
        write_atomically(path, "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
