"""What every agent takes and gives."""

from collections.abc import Hashable
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from simulator.planning.task import Action, Plan
from simulator.uncertainty.belief import Belief


class OnFail(StrEnum):
    STOP = "stop"
    SKIP = "skip"
    REPLAN = "replan"


class Ending(StrEnum):
    SUCCESS = "success"
    FAILED = "failed"  # an action did not apply, or the plan ran out
    OUT_OF_STEPS = "out-of-steps"
    HOPELESS = "hopeless"  # nothing that fits what the agent saw can still be solved
    GAVE_UP = "gave-up"


class Decision(NamedTuple):
    action: Action | None  # None ends the run
    memory: Hashable = None  # handed back with the next belief
    ahead: Plan = ()  # what the agent means to do after this action
    replanned: bool = False
    reason: str = ""
    candidates: tuple[tuple[Action, float], ...] = ()  # what it weighed, with their values
    fatal: bool = False  # the run fails if the action does not apply
    ending: Ending = Ending.GAVE_UP  # why, if there is no action


class Agent(Protocol):
    def act(self, belief: Belief, memory: Any) -> Decision:
        """Choose an action. `memory` is None at first. Equal inputs must give equal decisions."""
        ...
