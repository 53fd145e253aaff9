"""What a user says was seen, by the names of sites and kinds."""

import unicodedata
from collections.abc import Iterable

from simulator.errors import InputError, nearest
from simulator.uncertainty.world import World
from simulator.world.scene import MapWorld, cell_name


def with_sightings(world: World, sightings: Iterable[tuple[str, str]]) -> World:
    """The world, given pairs such as ("1,2", "wood")."""
    sites = {site.name: index for index, site in enumerate(world.prior.sites)}
    seen: dict[int, int] = {}
    for pair in sightings:
        name, kind = (unicodedata.normalize("NFC", word).lower() for word in pair)
        if name not in sites:
            _check_certain(world, name, kind, sites)
            continue
        kinds = world.prior.family(sites[name]).kinds
        if kind not in kinds:
            options = f"it can only be {' or '.join(kinds)}"
            raise InputError(f"what was seen is impossible: ({name}) is never {kind}; {options}.")
        if seen.setdefault(sites[name], kinds.index(kind)) != kinds.index(kind):
            raise InputError(f"what was seen is impossible: ({name}) cannot be two things.")
    return world.given(seen) if seen else world


def _check_certain(world: World, name: str, kind: str, sites: Iterable[str]) -> None:
    """Seeing what a cell surely holds tells nothing, and is no mistake."""
    if isinstance(world, MapWorld):
        scene = world.scene(world.start.state, world.start.hidden)
        for cell in ((row, column) for row in range(scene.rows) for column in range(scene.columns)):
            if cell_name(cell) == name:
                holds = scene.terrain.get(cell) or scene.blocks.get(cell, ("bare",))[0]
                if holds == kind:
                    return
                raise InputError(f"what was seen is impossible: ({name}) is always {holds}.")
    raise InputError(f"there is no site '{name}'.{nearest(name, sites)}")
