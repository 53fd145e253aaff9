from random import Random

from simulator.session.history import History
from simulator.session.playback import Playback
from simulator.session.storage import Storage
from simulator.world import edits
from simulator.world.checks import check
from simulator.world.file import read_spec
from simulator.world.saving import spec_text


def test_a_stroke_that_returns_to_its_start_leaves_no_entry():
    history = History("a")
    for value in "bca":
        history.change(value, stroke=1)
    assert not history.past
    history.change("d", stroke=1)
    history.undo()
    assert (history.present, history.future) == ("a", ["d"])


def test_playback_lingers_on_an_event_even_when_a_frame_would_pass_it():
    clock = Playback(length=10, holds={3})
    clock.advance(3)
    clock.advance(1)
    assert clock.position == 3
    for _ in range(3):
        clock.advance(2)
    assert clock.ended


def test_damaged_preferences_are_ignored(tmp_path):
    (tmp_path / "preferences.json").write_text('{"theme": 7')
    assert Storage(tmp_path).preferences.theme == "dark"


def test_any_run_of_edits_leaves_a_world_that_saves_and_loads():
    dice = Random(0)
    spec, site = edits.add_site(edits.blank(4, 5))
    spec, displaced = edits.add_site(spec, displaced=True)
    text = ""
    for _ in range(200):
        here, there = ((dice.randrange(spec.size[0]), dice.randrange(spec.size[1])) for _ in "12")
        spec = dice.choice(
            [
                edits.paint(spec, [here, there], dice.choice(f".#~WAH?{site}{displaced * 3}")),
                edits.drag(spec, here, there),
                edits.resize(spec, dice.randint(1, 6), dice.randint(1, 6)),
                edits.set_odds(spec, site, dice.choice(("wood", "stone", "wall")), dice.random()),
                edits.set_displaced(spec, displaced, "wood", spec.count(displaced)),
            ]
        )
        check(spec)
        text = spec_text(spec, text)
        assert read_spec(text, finished=False) == spec
