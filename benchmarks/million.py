"""100 plans on a million samples. It imports no peer, so that its memory can be measured."""

from itertools import permutations

import simulator
from benchmarks.measure import timed
from simulator.execution.agent import OnFail
from simulator.execution.evaluation import Trial
from simulator.planners.builtin import Builtin
from simulator.uncertainty.samples import Samples


def seconds_a_step() -> float:
    """For one sample, drawing the samples included. Under `skip`, no run ends by failing."""
    world = simulator.load_world("pddlgym:minecraft_test/test_problem38")
    made = [each.plan for each in simulator.rank(world, samples=200).candidates]
    plans = [sum(three, ()) for three in permutations(made, 3)][:100]
    assert len(set(plans)) == 100
    trial = Trial(world, OnFail.SKIP, Builtin())
    seconds, figures = timed(trial.sampled, plans, Samples(world, 10**6))
    for plan, figure in zip(plans, figures, strict=True):
        assert abs(figure.value - trial.exactly(plan).value) < 0.003
    return seconds / (sum(map(len, plans)) * 10**6)


if __name__ == "__main__":
    seconds_a_step()
