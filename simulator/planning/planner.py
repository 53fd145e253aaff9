"""What every planner takes and gives."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from simulator.planning.task import Plan, State, Task


class Status(StrEnum):
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"  # proven, within the step limit if there is one
    TIMEOUT = "timeout"
    GAVE_UP = "gave-up"  # out of work, or an incomplete method found nothing


@dataclass(frozen=True, slots=True)
class Budget:
    """What a plan must meet, and how hard to look for one."""

    max_steps: int | None = None
    optimal: bool = False
    seconds: float | None = None
    work: int | None = None  # expansions; None leaves it to the planner
    polish: int | None = None  # the most work to spend on shortening a plan once there is one

    def allows(self, steps: int) -> bool:
        return self.max_steps is None or steps <= self.max_steps

    def deadline(self) -> float:
        """The `time.monotonic` value at which a search that starts now must end."""
        return float("inf") if self.seconds is None else time.monotonic() + self.seconds


@dataclass(frozen=True, slots=True)
class Result:
    status: Status
    plan: Plan | None = None
    optimal: bool = False  # proven to cost least
    expanded: int = 0
    note: str = ""  # one sentence for the user
    details: Mapping[str, object] = field(default_factory=dict)
    cost: float | None = None  # of the plan; the API fills it in


class Planner(Protocol):
    def plan(self, task: Task, state: State, budget: Budget) -> Result:
        """Search for a plan from a fully known state."""
        ...
