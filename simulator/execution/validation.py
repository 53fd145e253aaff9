"""Check a plan as VAL would: every action applies, and the goal holds at the end."""

from typing import NamedTuple

from simulator.execution.simulation import Simulation
from simulator.planning.task import Plan
from simulator.uncertainty.world import World


class Verdict(NamedTuple):
    valid: bool
    failed_step: int | None  # from 1
    reason: str


def validate(world: World, plan: Plan, sample: int = 0, seed: int = 0) -> Verdict:
    simulation, task = Simulation(world, sample, seed), world.task
    for number, action in enumerate(plan, 1):
        if world.max_steps is not None and number > world.max_steps:
            cause = f"the plan has {len(plan)} steps, and the limit is {world.max_steps}"
            return Verdict(False, number, cause)
        if not simulation.step(action):
            return Verdict(False, number, task.explain(simulation.state, action))
    state = simulation.state
    unmet = [task.describe(fact) for fact in task.goal.true if not state >> fact & 1]
    unmet += [f"not {task.describe(fact)}" for fact in task.goal.false if state >> fact & 1]
    if unmet:
        return Verdict(False, None, f"at the end, the goal still needs {' and '.join(unmet)}")
    return Verdict(True, None, "every action applies and the goal holds")
