"""The plans that the search starts from, each with a state in which it works."""

import time

from simulator.execution.evaluation import Trial
from simulator.execution.rows import StartRows, successes
from simulator.planning.planner import Status
from simulator.planning.task import Plan, State
from simulator.robust.hedging.parts import MAX_LANDMARKS
from simulator.robust.ranking import plan_each
from simulator.uncertainty.samples import Samples

SEED_SAMPLES, MAX_REPAIRS, MAX_MISSES, MAX_LENGTH = 20, 60, 40, 400


def seed_plans(trial: Trial, seed: int, deadline: float) -> list[tuple[State, Plan]]:
    """The thesis's plans, and one for a hopeful sample in case none of those can be solved."""
    world = trial.world
    crowded = (world.start.hidden & world.task.relevant).bit_count() > MAX_LANDMARKS
    samples = Samples(world, SEED_SAMPLES * (3 if crowded else 1), seed)
    seeds: dict[Plan, State] = {}
    for at, result in enumerate(plan_each(trial, samples)):
        if result.plan is not None:
            seeds[result.plan] = samples.state(at)
        if time.monotonic() > deadline:
            break
    hopeful = trial.hope.find(world.start, world.max_steps)
    if hopeful.status is Status.SOLVED:
        seeds.setdefault(hopeful.plan, hopeful.start)
    return [(state, plan) for plan, state in seeds.items()]


def repaired(trial: Trial, start: StartRows, plan: Plan, deadline: float) -> Plan:
    """Again and again, take a sample where the plan fails, and let the planner go on from there."""
    world, waiting, repairs, misses = trial.world, start.everyone, 0, 0
    while (
        len(plan) < MAX_LENGTH
        and repairs < MAX_REPAIRS
        and misses < MAX_MISSES
        and not world.task.stochastic
        and time.monotonic() < deadline
    ):
        if not (waiting := waiting & ~successes(start, plan, skip=True)):
            break
        index = waiting.bit_length() - 1
        state = start.samples.state(index)
        for action in plan:
            after = world.task.step(state, action)
            state = state if after is None else after
        left = None if world.max_steps is None else world.max_steps - len(plan)
        rest = trial.solve(state, left).plan
        plan, waiting = plan + (rest or ()), waiting ^ 1 << index
        repairs, misses = repairs + 1 if rest else repairs, 0 if rest else misses + 1
    return plan
