"""Measures one row. A worker keeps its bench, so rows share plans, rankings and exact figures.

All that is kept is a pure function of its key: no row depends on which rows came before it.
"""

import pickle
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from msgspec import structs

from simulator.agents.table import make_agent
from simulator.execution.agent import OnFail
from simulator.execution.ceiling import ceiling
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import Trial
from simulator.experiments.rows import Measure, Setting, Verdict
from simulator.experiments.study import CEILING, HEDGED, SELECTORS
from simulator.experiments.unseen import agent_measure, measure_of, plan_measure
from simulator.planning.planner import Planner, Status
from simulator.planning.task import Plan
from simulator.robust.hedge import hedge
from simulator.robust.ranking import Ranking, rank_plans
from simulator.robust.scores import Weights
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import World
from simulator.world.grid import GridWorld, grid_world
from simulator.world.minecraft import MinecraftWorld, minecraft_world
from simulator.world.spec import PRESENCE

KEPT = 256  # entries in each of a bench's larger caches


class Bench:
    """One world, in all its variants, with one planner."""

    def __init__(self, packed: bytes, planner: Planner) -> None:
        self.world: World = pickle.loads(packed)
        self.planner = planner
        self._variant = cache(self._make_variant)
        self._trial = cache(lambda world, on_fail: Trial(world, OnFail(on_fail), planner))
        self._ranking = lru_cache(KEPT)(self._rank)
        self._hedged = lru_cache(KEPT)(self._hedge)
        self._exact: dict[tuple[Any, ...], Measure] = {}

    def measure(self, setting: Setting, seed: int) -> Measure:
        rest = (bool(setting.keep_types), setting.max_steps, setting.sight)
        presence = PRESENCE if setting.presence is None else setting.presence
        believed = self._variant(presence, *rest)
        truth = self._variant(
            presence if setting.run_presence is None else setting.run_presence, *rest
        )
        if setting.agent == CEILING:
            return self._once((truth,), lambda: _ceiling(ceiling(truth, seed)))
        if setting.on_fail is None:
            agent = make_agent(setting.agent, believed, seed=seed, planner=self.planner)
            detail = getattr(agent, "world", believed).detail
            own_seed = None if getattr(agent, "seedless", False) else seed
            identity = (believed, truth, setting.agent, own_seed)
            return self._once(identity, lambda: agent_measure(agent, truth, seed, detail))
        trial = self._trial(believed, setting.on_fail)
        if setting.agent == HEDGED:
            plan, facts = self._hedged(believed, seed, setting.iterations), dict[str, Any]()
        else:
            ranking = self._ranking(believed, trial.on_fail, setting.samples, seed)
            plan, facts = _selected(ranking, setting, seed)
        key = (believed, truth, trial.on_fail, plan)
        found = self._once(key, lambda: plan_measure(trial, plan or (), truth, seed))
        return structs.replace(found, plan_length=None if plan is None else len(plan), **facts)

    def _once(self, key: tuple[Any, ...], work: Callable[[], Measure]) -> Measure:
        """An exact figure holds for every seed."""
        found = self._exact.get(key) or work()
        if found.exact:
            self._exact[key] = found
        return found

    def _rank(self, world: World, on_fail: OnFail, samples: int, seed: int) -> Ranking:
        return rank_plans(self._trial(world, on_fail), Samples(world, samples, seed))

    def _hedge(self, world: World, seed: int, iterations: int | None) -> Plan | None:
        return hedge(world, seed, iterations, planner=self.planner).plan

    def _make_variant(
        self, presence: float, keep_types: bool, max_steps: int | None, sight: int | None
    ) -> World:
        world = self.world
        if isinstance(world, GridWorld):
            world = grid_world(world.spec, presence)
        elif isinstance(world, MinecraftWorld):
            world = minecraft_world(world.problem, world.name, presence, keep_types)
        changes: dict[str, Any] = {"max_steps": max_steps, "sight": sight}
        if not keep_types:  # presence leaves the task alone, so variants can share searches
            changes["task"] = self.world.task
        return replace(world, **{key: new for key, new in changes.items() if new is not None})


def _selected(ranking: Ranking, setting: Setting, seed: int) -> tuple[Plan | None, dict[str, Any]]:
    """The chosen plan, and what its row says of the samples."""
    if (weight := setting.efficiency_weight) is not None:
        ranking = ranking.weighted(Weights(1 - weight, weight, 0))
    verdicts = Counter(ranking.statuses)
    solved, unsolvable = verdicts[Status.SOLVED], verdicts[Status.UNSOLVABLE]
    undecided = verdicts.total() - solved - unsolvable
    facts = {"solved": solved, "unsolvable": unsolvable, "undecided": undecided}
    if (chosen := ranking.select(SELECTORS[setting.agent], seed)) is None:
        return None, {**facts, "known_success": 0.0, "note": "no sample gave a plan"}
    return chosen.plan, {**facts, "known_success": chosen.performance.success}


def _ceiling(estimate: Estimate | None) -> Measure:
    if estimate is None:
        return Measure(Verdict.REFUSED, note="a world with random effects has no ceiling")
    return measure_of(estimate)
