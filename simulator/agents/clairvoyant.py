"""A bound on the best policy under a hidden :init: how soon a lucky agent wins, if told fixtures.

A fixture is a site that no action changes, such as a road. What an agent may know of fixtures
multiplies its beliefs, but one who knows them all has few states. So those are solved once, in
every sample of the fixtures at the same time. The other sites turn out as well as they can.
"""

from collections.abc import Iterable, Iterator
from math import prod

import numpy as np
from numpy.typing import NDArray

from simulator.agents.model import Cases, Outlook, Work
from simulator.errors import LimitError
from simulator.planning.ground import GroundTask
from simulator.planning.task import mask_of
from simulator.uncertainty.belief import Belief, useful_actions
from simulator.uncertainty.branching import by_odds
from simulator.uncertainty.causes import Flags
from simulator.uncertainty.world import Case, World

MAX_ENTRIES = 2**23  # states times samples

Edge = tuple[int, Flags, int]  # a state, the samples in which it leads on, and the next state


class Clairvoyant:
    """Raises LimitError if it has too many states or samples."""

    def __init__(self, world: World, starts: Iterable[Case], work: Work) -> None:
        assert isinstance(world.task, GroundTask)
        starts, sites = list(starts), world.prior.sites
        changed = mask_of((world.task.tables.changes.items >> 1).tolist())
        unseen = {site for case in starts for site in world.prior.sites_in(case.hidden)}
        fixtures = [site for site in sorted(unseen) if not sites[site].mask & changed]
        shape = [len(world.branches(site, ())) for site in fixtures]
        self.world, self.count = world, prod(shape)
        self.fixed = sum(sites[site].mask for site in fixtures)
        self.states: dict[Case, int] = {}  # they count from 1, since 0 is the goal
        self.queue: list[Case] = []
        for case in starts:
            self._state(case)
        self.chances = np.ones(self.count)  # of each sample
        self.holding: dict[int, dict[int, Flags]] = {}  # samples, by a site's mask and its facts
        for site, column in zip(fixtures, np.indices(shape, np.uint16), strict=True):
            mask, branches = sites[site].mask, world.branches(site, ())
            self.chances *= np.array([branch.chance for branch in branches])[column.ravel()]
            self.holding[mask] = {
                branch.facts & mask: column.ravel() == at for at, branch in enumerate(branches)
            }
        self.steps = self._solve([e for case in self.queue for e in self._edges(case, work)], work)

    def outlook(self, cases: Cases, work: Work) -> Outlook:
        """No policy from this belief wins sooner or more often."""
        outlook = []
        for case, mass in cases:
            if (state := self.states.get(self._plain(case))) is None:
                return [(1, 1.0)]
            work.spend(8 + self.count // 1000)
            samples = np.flatnonzero(self._fitting(case))
            chances = np.bincount(self.steps[state][samples], self.chances[samples])
            shares = (chances * (mass / chances.sum())).tolist()
            outlook += [(steps, share) for steps, share in enumerate(shares) if steps and share]
        return outlook

    def _plain(self, case: Case) -> Case:
        """The case with nothing known of fixtures."""
        return Case(case.state & ~self.fixed, case.hidden | self.fixed)

    def _state(self, case: Case) -> int:
        if (plain := self._plain(case)) not in self.states:
            self.queue.append(plain)
            self.states[plain] = len(self.queue)
            if len(self.queue) * self.count > MAX_ENTRIES:
                raise LimitError("there are too many states and samples to solve at once.")
        return self.states[plain]

    def _fitting(self, case: Case) -> Flags:
        fitting = np.ones(self.count, np.bool_)
        for mask, samples in self.holding.items():
            if not case.hidden & mask:
                fitting &= samples[case.state & mask]
        return fitting

    def _edges(self, case: Case, work: Work) -> Iterator[Edge]:
        brancher = by_odds(self.world)
        for action in useful_actions(self.world, Belief(((case, 1.0),), None)):
            for tried, mass, _ in brancher.attempt(case, 1.0, action):
                for after, _, done in brancher.judge(tried, mass):
                    work.spend(8 + self.count // 1000)
                    if done or self._plain(after) != case:
                        following = 0 if done else self._state(after)
                        yield self.states[case], self._fitting(after), following

    def _solve(self, edges: list[Edge], work: Work) -> NDArray[np.int32]:
        """Steps to the goal by state and sample, or 0 if there is no way: a search from behind."""
        steps = np.zeros((1 + len(self.queue), self.count), np.int32)
        into: list[list[tuple[int, Flags]]] = [[] for _ in steps]
        for state, fitting, following in edges:
            into[following].append((state, fitting))
        layer, distance = {0: np.ones(self.count, np.bool_)}, 0
        while layer:
            before, layer, distance = layer, {}, distance + 1
            for following, samples in before.items():
                work.spend(len(into[following]) * (3 + self.count // 2000))
                for state, fitting in into[following]:
                    if (fresh := samples & fitting & (steps[state] == 0)).any():
                        steps[state][fresh] = distance
                        layer[state] = fresh | layer.get(state, fresh)
        return steps
