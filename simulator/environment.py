"""Any world as a Gymnasium environment. It needs the extra `gym`.

environment = gymnasium.make("simulator.environment:Hedgecraft-v0", world="ford")
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from simulator.errors import InputError
from simulator.execution.simulation import Simulation
from simulator.planning.ground import GroundTask
from simulator.planning.task import Action, State
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import World
from simulator.world.foresight.survey import cells_of
from simulator.world.grid import GridWorld
from simulator.world.loading import load_world

Observation = dict[str, NDArray[Any]]

BATCH = 64  # samples drawn at once
HEADINGS = {"north": (-1, 0), "east": (0, 1), "south": (1, 0), "west": (0, -1)}


class FactCodec:
    """Any ground task: its own actions, the facts known to hold, and those that are unknown."""

    def __init__(self, task: GroundTask) -> None:
        self.actions: Sequence[Action] = task.actions
        self.count = max(len(task.atoms), 1)
        self.spaces = {name: spaces.MultiBinary(self.count) for name in ("facts", "unknown")}

    def action(self, state: State, number: int) -> Action | None:
        return self.actions[number]

    def encode(self, known: State, hidden: int) -> Observation:
        return {"facts": _bits(known, self.count), "unknown": _bits(hidden, self.count)}


class GridCodec:
    """Four moves, then picks and crafts. Planes: agent, open, water, each kind, and unseen."""

    def __init__(self, world: GridWorld) -> None:
        task, board = world.task, world.task.board
        self.task, self.board = task, board
        self.actions: Sequence[Action] = [*HEADINGS, *task.actions[board.area :]]
        self.shape = (len(board.planes) + 2, board.rows, board.columns)
        self.first_count = (len(board.planes) + 1) * board.area
        self.planes = (1 << self.first_count) - 1
        most = max(counter.size for counter in board.counters.values())
        self.spaces = {
            "map": spaces.MultiBinary(self.shape),
            "inventory": spaces.Box(0, most, (len(board.counters),), np.int32),
        }
        self.moves = cache(self._moves)
        self.unseen, self.counts = lru_cache(1)(self._unseen), lru_cache(1)(self._counts)

    def action(self, state: State, number: int) -> Action | None:
        if number < len(HEADINGS):
            return self.moves(self.board.position(state))[number]
        return self.actions[number]

    def encode(self, known: State, hidden: int) -> Observation:
        planes = _bits(
            known & self.planes | self.unseen(hidden), self.first_count + self.board.area
        )
        counts = self.counts(known >> self.first_count)
        return {"map": planes.reshape(self.shape), "inventory": counts.copy()}

    def _moves(self, place: int) -> list[Action | None]:
        board, (row, column) = self.board, self.board.cell(place)
        beside = {board.cell(other): self.task.move(other) for other in board.neighbours(place)}
        return [beside.get((row + down, column + right)) for down, right in HEADINGS.values()]

    def _unseen(self, hidden: int) -> int:
        return cells_of(self.board, hidden) << self.first_count

    def _counts(self, counters: int) -> NDArray[np.int32]:
        return np.array([*self.board.inventory(counters << self.first_count).values()], np.int32)


class Environment(gymnasium.Env[Observation, int]):
    """The reward is 1 at the goal. An action that does not apply spends its step.

    `reset(seed=S)` starts sample 0 of that seed, and each later `reset()` the next sample.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        world: World | str | Path = "two-groves",
        render_mode: str | None = None,
        **loading: Any,
    ) -> None:
        """`loading` goes to `load_world`: domain, presence, keep_types and max_steps."""
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode must be None or rgb_array, not '{render_mode}'.")
        self.world = world = world if isinstance(world, World) else load_world(world, **loading)
        self.codec: GridCodec | FactCodec
        if isinstance(world, GridWorld):
            self.codec = GridCodec(world)
        else:
            self.codec = FactCodec(world.task.grounded(world.certain)[0])
        self.render_mode, self.cap, self.sighted = render_mode, world.cap, world.sighted
        self.action_space = spaces.Discrete(len(self.codec.actions))  # type: ignore[assignment]
        clock = spaces.Box(0, max(self.cap, 1), (1,), np.int32)
        parts: Any = spaces.Dict({**self.codec.spaces, "steps_left": clock})
        self.observation_space = parts
        self.batch = lru_cache(1)(lambda seed, number: Samples(world, BATCH, seed, number * BATCH))
        self.stream: int | None = None
        self.sample = -1

    @property
    def action_names(self) -> Sequence[Action]:
        return self.codec.actions

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`options={"sample": K}` starts that sample, as `--sample K` does."""
        super().reset(seed=seed)
        if seed is not None or self.stream is None:
            self.stream, self.sample = (
                int(self.np_random.integers(2**31)) if seed is None else seed,
                -1,
            )
        self.sample = (options or {}).get("sample", self.sample + 1)
        world, (number, place) = self.world, divmod(self.sample, BATCH)
        self.state, self.left = self.batch(self.stream, number).state(place), self.cap
        self.hidden = world.start.hidden & ~world.view(self.state)
        # Luck and reasoning without sight take the full run loop. Plain sight needs only a mask.
        plain = self.sighted and not world.task.stochastic
        self.simulation = None if plain else Simulation(world, self.sample, self.stream)
        return self._observation(), {"sample": self.sample}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < len(self.codec.actions):
            raise InputError(f"an action is a number from 0 to {len(self.codec.actions) - 1}.")
        world, name, applied = self.world, self.codec.action(self.state, action), False
        won = world.task.goal.holds(self.state)  # only if a sample starts at its goal
        if name is not None and self.left and not won:
            if self.simulation:
                applied, self.state = self.simulation.step(name), self.simulation.state
            else:
                if applied := (after := world.task.step(self.state, name)) is not None:
                    self.state = after or 0
                if self.hidden:
                    self.hidden &= ~world.view(self.state, None if applied else name)
            won = world.task.goal.holds(self.state)
        self.left = max(self.left - 1, 0)
        spent, limited = not self.left and not won, world.max_steps is not None
        return (
            self._observation(),
            float(won),
            won or (spent and limited),
            spent and not limited,
            {"applied": applied},
        )

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from simulator.ui.board.picture import render_rgb

        return render_rgb(self.world, self.state)

    def _observation(self) -> Observation:
        hidden = self.hidden
        if self.simulation:
            hidden = 0
            for case, _ in self.simulation.belief.cases:
                hidden |= case.hidden | case.state ^ self.simulation.belief.state
        observation = self.codec.encode(self.state & ~hidden, hidden)
        observation["steps_left"] = np.array((self.left,), np.int32)
        return observation


def _bits(mask: int, count: int) -> NDArray[np.int8]:
    packed = np.frombuffer(mask.to_bytes((count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, None, count, "little").view(np.int8)


gymnasium.register("Hedgecraft-v0", entry_point=f"{__name__}:Environment")
