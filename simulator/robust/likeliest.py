"""The likeliest whole sample in which a plan succeeds, or fails.

The exact walks are reused with another kind of mass: where two paths meet, the likelier one stays.
"""

from dataclasses import dataclass
from itertools import compress, product
from math import exp, log
from typing import NamedTuple

import numpy as np

from simulator.errors import LimitError
from simulator.execution.agent import Ending, OnFail
from simulator.execution.course import Course
from simulator.execution.evaluation import FRESH, Trial
from simulator.execution.follower import Replanner
from simulator.execution.walk import walk
from simulator.planning.task import Operator, Plan, State, mask_of
from simulator.uncertainty.branching import Brancher
from simulator.uncertainty.inference import Posterior
from simulator.uncertainty.prior import BARE, Evidence
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import Branch, World

WORK, FALLBACK_SAMPLES, FALLBACK_RUNS, MAX_LINKED_FAMILIES = 60_000, 1000, 20, 8


class Likeliest(NamedTuple):
    state: State
    kinds: dict[str, str]  # by site
    probability: float
    proven: bool  # no sample with this outcome is likelier


@dataclass(frozen=True)
class Path:
    """The values that a path has decided, and how far short of their likeliest they fall."""

    log_ratio: float = 0
    values: tuple[tuple[int, int], ...] = ()

    def __add__(self, other: "Path") -> "Path":
        return other if other.log_ratio > self.log_ratio + 1e-12 else self


@dataclass(frozen=True)
class Paths:
    """Linked sites are priced at the end, by the evidence, which paths that meet have in common."""

    world: World

    def of_site(self, mass: Path, site: int, branch: Branch) -> Path:
        family, value = self.world.prior.family(site), branch.values[0]
        ratio = 1 if family.linked else family.chances[value] / max(family.chances)
        return Path(mass.log_ratio + log(ratio), (*mass.values, (site, value)))

    def of_outcome(self, mass: Path, operator: Operator, place: int, step: int) -> Path:
        raise NotImplementedError("a sample with random effects is more than its sites")


def likeliest(trial: Trial, plan: Plan, seed: int = 0) -> dict[bool, Likeliest]:
    """By whether the plan succeeds. An outcome that cannot happen is left out."""
    try:
        ends, proven = _ends(trial, plan), True
    except LimitError:
        ends, proven = _sampled_ends(trial, plan, seed), False
    world, best = trial.world, dict[bool, tuple[float, dict[int, int]]]()
    for (success, _), path in ends.items():
        log_chance, values = _completed(world, dict(path.values))
        if success not in best or log_chance > best[success][0] + 1e-12:
            best[success] = log_chance, values
    proven &= sum(bool(family.events) for family in world.prior.families) <= MAX_LINKED_FAMILIES
    found = {}
    for success, (log_chance, values) in best.items():
        sites = list(enumerate(world.prior.sites))
        state = world.start.state | mask_of(
            f for at, site in sites for f in site.values[values[at]]
        )
        kinds = {site.name: world.prior.family(at).kinds[values[at]] for at, site in sites}
        found[success] = Likeliest(state, kinds, exp(log_chance), proven)
    return found


def _ends(trial: Trial, plan: Plan) -> dict[tuple[bool, object], Path]:
    world = trial.coarse(plan)
    brancher, ends = Brancher(world, Paths(world)), dict[tuple[bool, object], Path]()
    if trial.on_fail is OnFail.REPLAN:
        agent = Replanner(world, plan, trial.hope)
        leaves = walk(brancher, agent, Path(), trial.cap(plan), WORK // 2 // trial.heft)
        paths = [(leaf.ending is Ending.SUCCESS, leaf.mass) for leaf in leaves]
    else:
        course = Course(world, plan[: world.max_steps], world.start)
        fixed = course.ends(brancher, Path(), trial.on_fail is OnFail.SKIP, WORK)
        paths = [(done, path) for _, path, done in fixed]
    for success, path in paths:
        key = (success, _evidence(world, dict(path.values)))
        ends[key] = ends[key] + path if key in ends else path
    return ends


def _sampled_ends(trial: Trial, plan: Plan, seed: int) -> dict[tuple[bool, object], Path]:
    """Where the walk is too large: fresh samples, less the sites that their runs never saw."""
    world = trial.world
    samples = Samples(world, trial.affordable(FALLBACK_SAMPLES), seed, stream=FRESH)
    runs, ends = trial.runs(plan, samples), dict[tuple[bool, object], Path]()
    for success in (True, False):
        indices = np.flatnonzero(runs.success == success)
        for index in indices[runs.steps[indices].argsort(kind="stable")][:FALLBACK_RUNS]:
            episode = trial.episode(plan, start=samples.state(index))
            seen = world.prior.sites_in(world.start.hidden ^ episode.moments[-1].belief.case.hidden)
            sites = seen if world.sighted else range(len(world.prior.sites))
            ends[success, index] = Path(
                0, tuple((at, int(samples.values[index, at])) for at in sites)
            )
    return ends


def _evidence(world: World, values: dict[int, int]) -> Evidence:
    sites, families = world.prior.sites, world.prior.families
    pairs = ((sites[site].family, value) for site, value in values.items())
    return tuple(sorted(pair for pair in pairs if families[pair[0]].linked))


def _completed(world: World, decided: dict[int, int]) -> tuple[float, dict[int, int]]:
    """The likeliest values for the other sites. An event's family is either cleared or not."""
    prior, decided = world.prior, dict(world.seen) | decided
    usual, seen = dict(decided), Posterior(prior, _evidence(world, decided)).seen
    for at, site in enumerate(prior.sites):
        if at not in usual:
            odds = prior.families[site.family].next_odds(seen[site.family])
            usual[at] = odds.index(max(odds))
            seen[site.family].append(usual[at])
    free = (at for at in usual if not prior.family(at).linked and at not in dict(world.seen))
    base = sum(log(prior.family(at).chances[usual[at]]) for at in free)
    base -= Posterior(prior, world.start.evidence).log_probability
    exposed = [at for at, family in enumerate(prior.families) if family.events][
        :MAX_LINKED_FAMILIES
    ]
    options = []
    for flags in product((False, True), repeat=len(exposed)):
        cleared = set(compress(exposed, flags))
        values = {
            at: BARE if prior.sites[at].family in cleared else usual[at] for at in usual
        } | decided
        options.append((base + Posterior(prior, _evidence(world, values)).log_probability, values))
    return max(options, key=lambda option: option[0])
