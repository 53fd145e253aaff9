"""What every built-in agent is made from."""

from typing import NamedTuple

from simulator.execution.agent import OnFail
from simulator.execution.evaluation import Progress, unwatched
from simulator.planning.planner import Planner
from simulator.uncertainty.world import World


class Setting(NamedTuple):
    world: World  # it holds the prior, and never a sample
    seed: int = 0
    planner: Planner | None = None  # None is the built-in one
    on_fail: OnFail = OnFail.REPLAN  # for agents that follow a fixed plan
    progress: Progress = unwatched  # for the work done before the first step
    explain: bool = True  # spend work on the values of the actions that are not taken
