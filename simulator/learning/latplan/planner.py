"""LatPlan as a planner: draw the start and the goals, imagine a way, then read it as actions."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from simulator.errors import InputError
from simulator.learning.latplan.model import Imagined, LatentModel, Method
from simulator.learning.latplan.pictures import Camera, Tiles, small_task
from simulator.learning.weights import load_weights
from simulator.planners.solving import refuse_optimal
from simulator.planning.planner import Budget, Result, Status
from simulator.planning.task import Action, State, Task

_OTHER_WORLD = (
    "this LatPlan model has never seen this map with these blocks and items. A model knows only "
    "the world that it learned from. Make one with: hedgecraft train latplan WORLD"
)


@dataclass(frozen=True)
class LatPlan:
    model: LatentModel
    slots: Sequence[str]
    layouts: Sequence[Tiles]  # of the pictures that it learned from

    def plan(self, task: Task, state: State, budget: Budget) -> Result:
        refuse_optimal(budget, "LatPlan")
        camera = self._camera(task, state)
        goals = [tiles for tiles in self.layouts if camera.shows_goal(tiles)]
        if not goals:
            return Result(Status.GAVE_UP, note="No picture that LatPlan has seen shows the goal.")
        start, ends = camera.paint([camera.tiles(state)])[0], camera.paint(goals)
        deadline, result, notes = budget.deadline(), Result(Status.GAVE_UP), []
        for method in Method:
            if time.monotonic() >= deadline:
                return Result(Status.TIMEOUT)
            imagined = self.model.imagine(start, ends, method, budget)
            if imagined is None:
                notes.append(f"{method} found no plan.")
                continue
            actions, states = follow(camera, state, imagined.pictures)
            details = _details(method, imagined, camera.paint([*map(camera.tiles, states)]))
            result = replace(result, details=details)
            if len(states) < len(imagined.pictures) or not task.goal.holds(states[-1]):
                notes.append(f"{method}'s plan goes wrong after {len(actions)} steps.")
            elif not budget.allows(len(actions)):
                notes.append(f"{method}'s plan takes {len(actions)} steps, which is too many.")
            else:
                notes.append(f"{method} found this plan, and the simulator accepted it.")
                result = replace(result, status=Status.SOLVED, plan=tuple(actions))
                break
        return replace(result, note=" ".join(notes))

    def _camera(self, task: Task, state: State) -> Camera:
        camera = Camera(small_task(task), self.slots)
        held, tiles = camera.task.board.inventory(state), camera.tiles(state)
        if (
            tiles not in self.layouts
            or any(count > self.slots.count(item) for item, count in held.items())
            or camera.paint([tiles]).shape[1:] != self.model.autoencoder.shape
        ):
            raise InputError(_OTHER_WORLD)
        return camera


def follow(camera: Camera, state: State, pictures: Tensor) -> tuple[list[Action], list[State]]:
    """The actions that really lead from each picture to the next, as far as there are any."""
    actions, states = [], [state]
    for tiles in camera.recognise(pictures)[1:]:
        for operator in camera.task.applicable(states[-1]):
            after = operator.outcomes[0].apply(states[-1])
            if camera.tiles(after) == tiles:
                actions.append(operator.action)
                states.append(after)
                break
        else:
            break
    return actions, states


def _details(method: Method, imagined: Imagined, real: Tensor) -> dict[str, object]:
    return {
        "method": method.value,
        "decoded": _bytes(imagined.pictures),
        "real": _bytes(real),
        "bits": imagined.bits.numpy(),
    }


def _bytes(pictures: Tensor) -> NDArray[np.uint8]:
    return (pictures * 255).round().to(torch.uint8).numpy()


def load(path: Path, seed: int = 0) -> LatPlan:
    """Planning draws nothing at random, so the seed has no effect."""
    slots: list[str] = []
    layouts: list[Tiles] = []

    def build(weights: Mapping[str, Tensor], notes: Mapping[str, str]) -> LatentModel:
        slots.extend(map(str, json.loads(notes["slots"])))
        layouts.extend(tuple(map(int, tiles)) for tiles in json.loads(notes["tiles"]))
        return LatentModel.shaped_like(weights)

    return LatPlan(load_weights(path, "latplan", build), slots, layouts)
