"""What each site and event looks like, given what was seen."""

from collections.abc import Mapping
from typing import NamedTuple

from simulator.errors import InputError
from simulator.uncertainty.causes import METHODS
from simulator.uncertainty.inference import Posterior
from simulator.uncertainty.world import World


class Marginals(NamedTuple):
    cells: Mapping[str, Mapping[str, float]]  # by site, then by kind
    events: Mapping[str, float]  # the chance that each happened
    exact: bool
    effective_samples: float | None  # the least over events
    r_hat: float | None  # the greatest; only chains have one


def marginals(world: World, method: str | None = None, seed: int = 0) -> Marginals:
    if method not in (None, *METHODS):
        raise InputError(f"the method must be one of {', '.join(METHODS)}, not '{method}'.")
    prior, seen = world.prior, dict(world.seen)
    known, cells = Posterior(prior, world.start.evidence, method, seed), {}
    for index, site in enumerate(prior.sites):
        kinds, odds = prior.families[site.family].kinds, known.odds[site.family]
        if index in seen:
            odds = tuple(float(value == seen[index]) for value in range(len(kinds)))
        cells[site.name] = {kind: round(float(p), 12) for kind, p in zip(kinds, odds, strict=True)}
    events = {event.name: 1 - known.chance_of_none([at]) for at, event in enumerate(prior.events)}
    sizes = [draws.effective for _, draws in known.clusters if draws.effective is not None]
    r_hats = [draws.r_hat for _, draws in known.clusters if draws.r_hat is not None]
    return Marginals(cells, events, not sizes, min(sizes, default=None), max(r_hats, default=None))
