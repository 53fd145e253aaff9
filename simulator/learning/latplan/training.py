"""From a small world to pairs of pictures, and from those to a model file."""

import json
from collections.abc import Iterable
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from simulator.errors import InputError, LimitError
from simulator.learning.latplan.model import STEPS, learn
from simulator.learning.latplan.pictures import Camera, small_task
from simulator.learning.progress import Progress, quiet
from simulator.learning.weights import save_weights
from simulator.planning.task import State, Task
from simulator.uncertainty.world import World

MAX_STATES = 1500


class Album(NamedTuple):
    """Every state that any sample of a world can reach."""

    camera: Camera
    states: list[State]
    pairs: Tensor  # the places in `states` before and after each transition


def album_of(world: World) -> Album:
    task = small_task(world.task)
    choices = islice(product(*(site.masks for site in world.prior.sites)), MAX_STATES + 1)
    states, pairs = _explore(task, (world.certain | sum(masks) for masks in choices))
    if not pairs:
        raise InputError("the agent can do nothing in this world, so there is nothing to learn.")
    held = [task.board.inventory(state) for state in states]
    slots = [item for item in held[0] for _ in range(max(each[item] for each in held))]
    return Album(Camera(task, slots), states, torch.tensor(pairs))


def _explore(task: Task, starts: Iterable[State]) -> tuple[list[State], list[tuple[int, int]]]:
    states = list(dict.fromkeys(starts))
    places, pairs = {state: place for place, state in enumerate(states)}, []
    for state in states:
        if len(states) > MAX_STATES:
            raise LimitError(
                f"LatPlan learns worlds of up to {MAX_STATES:,} states, and this has more. "
                "Use fewer blocks or a smaller map, as the world glade does."
            )
        for operator in task.applicable(state):
            after = operator.outcomes[0].apply(state)
            if places.setdefault(after, len(states)) == len(states):
                states.append(after)
            pairs.append((places[state], places[after]))
    return states, pairs


def train(
    world: World, path: Path, steps: int | None = None, seed: int = 0, progress: Progress = quiet
) -> dict[str, int]:
    """Learn from a world's pictures and save the model. Returns counts of how that went."""
    camera, states, pairs = album_of(world)
    layouts = [camera.tiles(state) for state in states]
    steps = steps or max(STEPS, 2 * len(states))
    model = learn(camera.paint(layouts), pairs, seed, steps, progress)
    save_weights(path, "latplan", model, slots=json.dumps(camera.slots), tiles=json.dumps(layouts))
    seen, codes = set(model.transitions), {code for pair in model.transitions for code in pair}
    believed = {(code, after) for code in codes for after in model.successors(code)}
    return {
        "pictures": len(states),
        "codes": len(codes),
        "transitions": len(seen),
        "labels": int(model.action_model.actions.used.sum()),
        "recalled": len(seen & believed),
        "invented": len(believed - seen),
    }
