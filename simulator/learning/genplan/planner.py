"""GenPlan as a planner: draw plans from the model, and keep those that the simulator accepts."""

import time
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from simulator.learning.genplan.flow import Flow
from simulator.learning.genplan.mazes import (
    MOST_PLANKS,
    accepted,
    legs_of,
    maze_task,
    planes_of,
    states_along,
)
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
        if maze_task(task).goal.holds(state):
            return Result(Status.SOLVED, (), optimal=True)
        random, deadline = torch.Generator().manual_seed(self.seed), budget.deadline()
        legs, drawn, shown = legs_of(maze_task(task), state), 0, []
        plans: list[Plan] = [()]
        for leg in legs:
            maze, so_far = torch.from_numpy(planes_of(leg, state))[None], plans[0]
            for copies, temperature in ROUNDS:
                if time.monotonic() >= deadline:
                    return Result(Status.TIMEOUT, expanded=drawn)
                frames = self.draw(maze, copies, temperature, random)
                drawn += copies
                valid = {
                    plan: place
                    for place, actions in enumerate(frames[-1, :, :, ACTION].tolist())
                    if (plan := accepted(leg, state, actions)) and budget.allows(len(so_far + plan))
                }
                if valid:
                    break
            else:
                note = f"GenPlan drew {drawn} plans, and the simulator accepted none to the goal."
                details: dict[str, object] = {"frames": _readable(frames[:, 0])}
                return Result(Status.GAVE_UP, expanded=drawn, note=note, details=details)
            best, *others = sorted(valid, key=len)
            shown.append(frames[:, valid[best], : None if leg is legs[-1] else len(best)])
            plans = [so_far + each for each in (best, *others[:ALTERNATIVES])]
            state = states_along(leg, state, best)[-1]
        note = f"GenPlan drew {drawn} plans and kept the shortest that the simulator accepted"
        note += f", in {len(legs)} legs of up to {MOST_PLANKS} planks." if legs[1:] else "."
        details = {"frames": _readable(torch.cat(shown, 1)), "alternatives": plans[1:]}
        return Result(Status.SOLVED, plans[0], False, drawn, note, details)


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
