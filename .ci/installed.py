"""An installed Hedgecraft brings its data, and none of the extras."""

import sys
from importlib.util import find_spec
from pathlib import Path

import simulator
from simulator.files import ASSETS, WORLDS
from simulator.world.loading import bundled_worlds

assert Path(simulator.__file__).is_relative_to(sys.prefix)
assert any(ASSETS.iterdir())
assert len(list(WORLDS.glob("lessons/*.toml"))) >= 8
assert (WORLDS / "studies" / "thesis.toml").is_file()
assert len([simulator.load_world(name) for name in bundled_worlds()]) >= 12
assert not any(map(find_spec, ("torch", "sklearn", "distributed", "up_fast_downward")))
