"""Agents that settle on one plan before they start, and run it under the on-failure mode."""

from collections.abc import Hashable

from simulator.agents.setting import Setting
from simulator.execution.agent import Decision
from simulator.execution.course import footprints
from simulator.execution.evaluation import Trial
from simulator.execution.follower import follower
from simulator.planners.builtin import Builtin
from simulator.planning.task import Plan
from simulator.uncertainty.belief import Belief
from simulator.uncertainty.samples import Samples

THESIS_SAMPLES = 20


class Fixed:
    def __init__(self, trial: Trial, plan: Plan) -> None:
        world = trial.world
        self.plan = plan
        self.world = world.coarse(footprints(world.task, plan, world.start)[0])
        self.follower = follower(self.world, plan, trial.on_fail, trial.hope)

    def act(self, belief: Belief, memory: Hashable) -> Decision:
        return self.follower.act(belief, memory)


class Thesis(Fixed):
    """The plan that `rank` puts first."""

    def __init__(self, setting: Setting, samples: int = THESIS_SAMPLES) -> None:
        from simulator.robust.ranking import rank_plans

        trial, drawn = _trial(setting), Samples(setting.world, samples, setting.seed)
        best = rank_plans(trial, drawn, progress=setting.progress).select()
        super().__init__(trial, best.plan if best else ())


class Hedged(Fixed):
    """The plan that `hedge` finds."""

    def __init__(self, setting: Setting) -> None:
        from simulator.robust.hedge import hedge

        world, seed, planner, _, progress, _ = setting
        found = hedge(world, seed=seed, planner=planner, progress=progress)
        super().__init__(_trial(setting), found.plan or ())


def _trial(setting: Setting) -> Trial:
    return Trial(setting.world, setting.on_fail, setting.planner or Builtin())
