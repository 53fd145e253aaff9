"""What the user sets in the window, apart from the world itself."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from simulator.execution.agent import OnFail
from simulator.execution.evaluation import Trial
from simulator.planning.planner import Budget, Planner
from simulator.registry import PLANNERS, make_planner
from simulator.robust.scores import Weights
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import World
from simulator.world.spec import PRESENCE

MAX_SAMPLES = 1000
OUTSIDE_SECONDS = 5.0  # for each search of a planner that has no budget of work


class PlannerChoice(NamedTuple):
    """A planner is made where it is used, as only its recipe can cross to another process."""

    name: str
    make: Callable[[], Planner]


MODEL_FREE = {
    name: PlannerChoice(name, partial(make_planner, name))
    for name, entry in PLANNERS.items()
    if not entry.learned
}


@dataclass(frozen=True)
class Settings:
    samples: int = 20
    seed: int = 0
    on_fail: OnFail = OnFail.REPLAN
    planner: PlannerChoice = MODEL_FREE["builtin"]
    timeout: float | None = None
    weights: Weights = field(default_factory=Weights)
    presence: float = PRESENCE
    keep_types: bool = False
    hedging: int | None = None  # proposals in the search for a hedged plan; None leaves it open
    max_steps: int | None = None  # in place of the world's own

    def trial(self, world: World, on_fail: OnFail | None = None) -> Trial:
        seconds = self.timeout
        if seconds is None and self.planner.name != "builtin":
            seconds = OUTSIDE_SECONDS
        return Trial(world, on_fail or self.on_fail, self.planner.make(), Budget(seconds=seconds))

    def draw(self, world: World) -> Samples:
        return Samples(world, self.samples, self.seed)
