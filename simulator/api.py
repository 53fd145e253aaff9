"""The commands, as functions. Each takes a world, or anything that `load_world` takes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.errors import InputError, LimitError
from simulator.execution import validation
from simulator.execution.agent import Agent, OnFail
from simulator.execution.ceiling import ceiling
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import Progress, Trial, unwatched
from simulator.execution.simulation import Episode, Simulation
from simulator.execution.thread import Thread
from simulator.files import read_pddl
from simulator.pddl.plans import read_plan
from simulator.planners import solving
from simulator.planning.planner import Budget, Planner, Result, Status
from simulator.planning.task import Plan
from simulator.registry import make_planner
from simulator.robust import hedge as hedging
from simulator.robust import stress as stressing
from simulator.robust.ranking import Ranking, rank_plans
from simulator.robust.scores import Weights
from simulator.uncertainty.marginals import Marginals, marginals
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import World
from simulator.world.export import export_samples
from simulator.world.loading import load_world
from simulator.world.scene import MapWorld
from simulator.world.sightings import with_sightings

if TYPE_CHECKING:
    from simulator.agents.comparison import Comparison

WorldLike = World | str | Path
PlanLike = Sequence[str] | str | Path  # actions, or a plan file
PlannerLike = Planner | str

MAX_SCORED_SAMPLES = 100_000_000


def load_plan(world: World, plan: PlanLike) -> Plan:
    """A plan from a file or from a list of actions, in any accepted spelling."""
    if plan is None:
        raise InputError("there is no plan: the search that was to give one found none.")
    if isinstance(plan, str | Path):
        return read_plan(read_pddl(Path(plan)), world.task, plan)
    return read_plan("\n".join(plan), world.task, "the plan")


def solve(
    world: WorldLike,
    *,
    sample: int = 0,
    seed: int = 0,
    planner: PlannerLike = "builtin",
    optimal: bool = False,
    timeout: float | None = None,
) -> Result:
    """Plan for one sample. A PDDL problem given by name or path is taken as written."""
    world = _world(world, as_written=True)
    state, budget = (
        Samples(world, 1, seed, sample).state(0),
        Budget(world.max_steps, optimal, timeout),
    )
    result = solving.solve(_planner(planner), world.task, state, budget)
    if result.status is Status.UNSOLVABLE and isinstance(world, MapWorld):
        lack = world.lack(state)
        return replace(result, note=f"{lack[0].upper()}{lack[1:]}.")
    if result.plan is not None and not world.task.stochastic:
        operators = Thread(world, result.plan, state).operators
        return replace(result, cost=sum(operator.cost for operator in operators))
    return result


def validate(
    world: WorldLike, plan: PlanLike, *, sample: int = 0, seed: int = 0
) -> validation.Verdict:
    """Check that every action applies in one sample, and that the goal holds at the end."""
    world = _world(world, as_written=True)
    return validation.validate(world, load_plan(world, plan), sample, seed)


def score(
    world: WorldLike,
    plan: PlanLike,
    *,
    on_fail: str = "stop",
    exact: bool = False,
    samples: int | None = None,
    seed: int = 0,
    planner: PlannerLike = "builtin",
    timeout: float | None = None,
    progress: Progress = unwatched,
) -> Estimate:
    """A plan's chance of success. By default it is exact where that is cheap."""
    trial = _trial(world, on_fail, planner, Budget(seconds=timeout))
    plan = load_plan(trial.world, plan)
    if exact:
        return trial.exactly(plan)
    if samples is None:
        return trial.unseen([plan], seed, progress)[0]
    if not 1 <= samples <= MAX_SCORED_SAMPLES:
        raise LimitError(f"scoring takes from 1 to {MAX_SCORED_SAMPLES:,} samples.")
    return trial.sampled([plan], Samples(trial.world, samples, seed), progress)[0]


def rank(
    world: WorldLike,
    *,
    samples: int = 20,
    on_fail: str = "stop",
    plans: Iterable[PlanLike] = (),
    weights: Weights | None = None,
    seed: int = 0,
    planner: PlannerLike = "builtin",
    optimal: bool = False,
    timeout: float | None = None,
    progress: Progress = unwatched,
) -> Ranking:
    """The thesis's method, with each plan's unseen success and the ceiling."""
    trial = _trial(world, on_fail, planner, Budget(optimal=optimal, seconds=timeout))
    own = [load_plan(trial.world, p) for p in ([plans] if isinstance(plans, str | Path) else plans)]
    if weights == Weights(0, 0, 0):
        raise InputError("at least one weight must be above 0.")
    ranking = rank_plans(trial, Samples(trial.world, samples, seed), weights, own, progress)
    ranking = ranking.with_unseen(trial, seed, progress)
    proven = [each.unseen.value for each in ranking.candidates if each.unseen and each.unseen.exact]
    most = ceiling(trial.world, seed, progress)
    return replace(ranking, ceiling=most and most.at_least(max(proven, default=0)))


def run(
    world: WorldLike,
    plan: PlanLike | None = None,
    *,
    agent: Agent | str = "auto",
    on_fail: str = "replan",
    sample: int = 0,
    seed: int = 0,
    planner: PlannerLike = "builtin",
    timeout: float | None = None,
) -> Episode:
    """One episode, of a plan if one is given and of the agent otherwise."""
    trial = _trial(world, on_fail, planner, Budget(seconds=timeout))
    if plan is not None:
        return trial.episode(load_plan(trial.world, plan), sample, seed)
    if isinstance(agent, str):
        from simulator.agents.table import make_agent

        agent = make_agent(
            agent, trial.world, seed=seed, planner=trial.planner, on_fail=trial.on_fail
        )
    return Simulation(trial.world, sample, seed).run(agent)


def hedge(
    world: WorldLike,
    *,
    seconds: float | None = None,
    iterations: int | None = None,
    restarts: str = "random",
    seed: int = 0,
    planner: PlannerLike = "builtin",
    timeout: float | None = None,
    progress: Progress = unwatched,
) -> hedging.Hedged:
    """The safest fixed plan that the search finds. It is meant to run under `skip`."""
    world, planner = _world(world), _planner(planner)
    return hedging.hedge(
        world, seed, iterations, seconds, planner, None, progress, restarts, timeout
    )


def given(world: WorldLike, seen: Mapping[str, str]) -> World:
    """The world once some sites are known, as in {"1,2": "wood"}. Any function takes it."""
    return with_sightings(_world(world), seen.items())


def infer(
    world: WorldLike,
    seen: Mapping[str, str] | None = None,
    *,
    method: str | None = None,
    seed: int = 0,
) -> Marginals:
    """The posterior over all sites."""
    return marginals(given(world, seen or {}), method, seed)


def stress(
    world: WorldLike,
    plan: PlanLike,
    *,
    on_fail: str = "skip",
    obstacles: bool = False,
    seed: int = 0,
    planner: PlannerLike = "builtin",
    timeout: float | None = None,
    progress: Progress = unwatched,
) -> stressing.Stress:
    """The fewest edits that break a plan, from the likeliest sample in which it succeeds."""
    trial = _trial(world, on_fail, planner, Budget(seconds=timeout))
    return stressing.stress(trial, load_plan(trial.world, plan), obstacles, seed, progress)


def compare(
    world: WorldLike,
    agents: Sequence[str],
    *,
    episodes: int | None = None,
    on_fail: str = "replan",
    seed: int = 0,
    planner: PlannerLike = "builtin",
    progress: Progress = unwatched,
) -> "Comparison":
    """Agents on the same samples, beside the optimum and the ceiling."""
    from simulator.agents import comparison

    trial = _trial(world, on_fail, planner, Budget())
    return comparison.compare(
        trial.world,
        agents.split(",") if isinstance(agents, str) else agents,
        episodes=episodes,
        seed=seed,
        planner=trial.planner,
        on_fail=on_fail,
        progress=progress,
    )


def export(
    world: WorldLike,
    folder: str | Path,
    *,
    samples: int = 20,
    seed: int = 0,
    progress: Progress = unwatched,
) -> list[Path]:
    """Write domain.pddl and one sample-K.pddl for each sample."""
    return export_samples(Samples(_world(world), samples, seed), Path(folder), progress)


def _world(world: WorldLike, as_written: bool = False) -> World:
    return world if isinstance(world, World) else load_world(world, as_written=as_written)


def _planner(planner: PlannerLike) -> Planner:
    return make_planner(planner) if isinstance(planner, str) else planner


def _trial(world: WorldLike, on_fail: str, planner: PlannerLike, budget: Budget) -> Trial:
    if on_fail not in list(OnFail):
        raise InputError(f"on_fail must be stop, skip or replan, not '{on_fail}'.")
    return Trial(_world(world), OnFail(on_fail), _planner(planner), budget)
