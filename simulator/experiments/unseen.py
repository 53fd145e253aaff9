"""Success, steps and replans beyond the samples that chose a plan: exact where that is cheap."""

from simulator.agents.comparison import QUICK_SITUATIONS
from simulator.errors import LimitError
from simulator.execution.agent import Agent, OnFail
from simulator.execution.course import footprints
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import (
    CHEAP_WORK,
    FRESH,
    FRESH_SAMPLES,
    Performance,
    Trial,
    agent_exactly,
    agent_runs,
)
from simulator.execution.follower import Replanner
from simulator.experiments.rows import Measure, Verdict
from simulator.planning.task import Plan
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import World

AGENT_SAMPLES = 1000  # where an agent cannot be scored exactly


def measure_of(success: Estimate, performance: Performance | None = None) -> Measure:
    steps, replans = performance[1:] if performance and performance.success else (None, None)
    return Measure(Verdict.OK, *success[:4], steps=steps, replans=replans)


def agent_measure(agent: Agent, truth: World, seed: int, also: int, cap: int = 0) -> Measure:
    """`also` holds the facts that the agent reads beyond those that bear on the goal."""
    coarse = truth.coarse(also)
    work = QUICK_SITUATIONS if getattr(agent, "proven", None) else CHEAP_WORK
    try:
        performance = agent_exactly(agent, coarse, work, cap)
    except LimitError:
        fresh = Samples(truth, AGENT_SAMPLES, seed, stream=FRESH)
        runs = agent_runs(agent, fresh, coarse, cap)
        return measure_of(runs.rate, runs.performance)
    return measure_of(Estimate.exactly(performance.success), performance)


def plan_measure(trial: Trial, plan: Plan, truth: World, seed: int) -> Measure:
    """A plan from the trial's world, run in the true one. Replanning trusts the trial's odds."""
    runner = Trial(truth, trial.on_fail, trial.planner)
    if trial.on_fail is OnFail.REPLAN:
        also = footprints(truth.task, plan, truth.start)[0]
        agent = Replanner(truth.coarse(also), plan, trial.hope)
        return agent_measure(agent, truth, seed, also, runner.cap(plan))
    success = runner.unseen([plan], seed)[0]
    fresh = Samples(truth, FRESH_SAMPLES, 0 if success.exact else seed, stream=FRESH)
    return measure_of(success, runner.runs(plan, fresh).performance)  # the steps are sampled
