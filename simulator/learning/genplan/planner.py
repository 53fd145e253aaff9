"""GenPlan as a planner: draw plans from the model, and keep those that the simulator accepts."""

import time
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from simulator.learning.genplan.flow import Flow
from simulator.learning.genplan.mazes import accepted, maze_task, planes_of
from simulator.learning.genplan.network import Denoiser
from simulator.learning.genplan.tokens import ACTION, ACTION_NAMES, CELLS, HORIZON, SIDE, VOCABULARY
from simulator.learning.weights import load_weights
from simulator.planners.solving import refuse_optimal
from simulator.planning.planner import Budget, Result, Status
from simulator.planning.task import Plan, State, Task
from simulator.world.spec import Cell

DENOISING_STEPS = HORIZON // 2
# Plans are drawn in rounds until one is accepted: cold for the likeliest, then hotter for variety.
ROUNDS = ((32, 0.4), (96, 0.6), (128, 0.9))
ALTERNATIVES = 4

Slot = tuple[str | None, Cell | None, Cell | None]  # action, cell, goal cell; None while masked


@dataclass(frozen=True)
class GenPlan:
    network: Denoiser
    seed: int = 0
    steps: int = DENOISING_STEPS

    @torch.no_grad()
    def draw(
        self, mazes: Tensor, copies: int, temperature: float, random: torch.Generator
    ) -> Tensor:
        """The frames of `copies` plans for each maze: (frames, plans, slots, streams)."""
        reading = self.network.read(mazes).repeat_interleave(copies, 0)
        return Flow(self.network.corruption, VOCABULARY, random).sample(
            lambda plans, time: self.network(reading, plans, time),
            len(reading),
            HORIZON,
            self.steps,
            temperature,
            stir=1.0,
        )

    def plan(self, task: Task, state: State, budget: Budget) -> Result:
        refuse_optimal(budget, "GenPlan")
        grid = maze_task(task)
        if task.goal.holds(state):
            return Result(Status.SOLVED, (), optimal=True)
        maze = torch.from_numpy(planes_of(grid, state))[None]
        random, deadline, drawn = torch.Generator().manual_seed(self.seed), budget.deadline(), 0
        for copies, temperature in ROUNDS:
            if time.monotonic() >= deadline:
                return Result(Status.TIMEOUT, expanded=drawn, note=f"GenPlan drew {drawn} plans.")
            frames = self.draw(maze, copies, temperature, random)
            drawn += copies
            valid: dict[Plan, int] = {}
            for place, actions in enumerate(frames[-1, :, :, ACTION].tolist()):
                if (plan := accepted(grid, state, actions)) and budget.allows(len(plan)):
                    valid.setdefault(plan, place)
            if valid:
                best, *others = sorted(valid, key=len)
                note = (
                    f"GenPlan drew {drawn} plans, and this is the shortest of the "
                    f"{len(valid)} different ones that the simulator accepted."
                    if others
                    else f"GenPlan drew {drawn} plans, and the simulator accepted only this."
                )
                details = {
                    "frames": _readable(frames[:, valid[best]]),
                    "alternatives": others[:ALTERNATIVES],
                }
                return Result(Status.SOLVED, best, False, drawn, note, details)
        limit = HORIZON if budget.allows(HORIZON) else budget.max_steps
        note = f"GenPlan drew {drawn} plans, and none reaches the goal within {limit} steps."
        details = {"frames": _readable(frames[:, 0])}
        return Result(Status.GAVE_UP, expanded=drawn, note=note, details=details)


def _readable(frames: Tensor) -> list[list[Slot]]:
    names = [*ACTION_NAMES, None]
    cells = [*(divmod(token, SIDE) for token in range(CELLS)), None]
    return [
        [(names[action], cells[cell], cells[goal]) for action, cell, goal in frame]
        for frame in frames.tolist()
    ]


def load(path: Path, seed: int = 0) -> GenPlan:
    network = load_weights(path, "genplan", lambda _, notes: Denoiser(notes["corruption"]))
    return GenPlan(network, seed)
