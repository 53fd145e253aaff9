"""The planners that the Search view can look into: built in, opened, or trained here."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from simulator.errors import InputError
from simulator.planning.planner import Planner
from simulator.registry import PLANNERS, learning_module, make_planner
from simulator.session.jobs import Report
from simulator.session.session import Session
from simulator.session.settings import PlannerChoice
from simulator.uncertainty.world import World
from simulator.world.grid import GridWorld

MODEL_SUFFIXES = (".json", ".safetensors")
TRAINABLE = {"classifier": "classifier", "learned-heuristic": "heuristic", "beam": "beam"}
READY_MADE = "bundled classifier"
ABOUT = {
    "blind": "breadth first, with no sense of direction",
    "hFF": "greedy, by the length of a relaxed plan",
    "hFF preferred": "greedy, and its relaxed plan's actions first",
    READY_MADE: "follows what a learned tree calls good",
    **{name: entry.about for name, entry in PLANNERS.items() if entry.learned},
    "classifier": "follows what your learned tree calls good",
}
_HEADER_BYTES = 2**20


class Stage(NamedTuple):
    name: str
    share: float


def _searcher(strategy: str) -> Planner:
    from simulator.planning import search
    from simulator.planning.searcher import Searcher

    return Searcher(strategy=getattr(search, strategy))


def _from_method(method: str, factory: str, *model: object) -> Planner:
    planner: Planner = getattr(learning_module(f"{TRAINABLE[method]}.method"), factory)(*model)
    return planner


_BUILT_IN = {
    name: PlannerChoice(name, make)
    for name, make in (
        ("blind", partial(_searcher, "BLIND")),
        ("hFF", partial(_searcher, "GREEDY")),
        ("hFF preferred", partial(_searcher, "PREFERRED")),
        (READY_MADE, partial(_from_method, "classifier", "ready_made")),
    )
}


def method_of(path: Path) -> str:
    """Both kinds of model file name their method in JSON near the start."""
    try:
        with path.open("rb") as file:
            named = re.search(rb'"method"\s*:\s*"([a-z-]+)"', file.read(_HEADER_BYTES))
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}.", path) from error
    if not named or (method := named[1].decode()) not in ABOUT.keys() & PLANNERS.keys():
        raise InputError("this is not a model. Make one with: hedgecraft train METHOD", path)
    return method


class Models:
    """A model joins the session's planners, so that the other views can plan with it too."""

    def __init__(self, session: Session, arrived: Callable[[str], object]) -> None:
        self.session, self.arrived = session, arrived
        self.stage = Stage("", 0)
        self.trained: tuple[str, Any] | None = None  # a method and its model, which can be saved

    @property
    def busy(self) -> bool:
        return self.session.jobs["slow-model"].busy

    @property
    def planners(self) -> dict[str, PlannerChoice]:
        suits = isinstance(self.session.world, GridWorld)
        built_in = {name: each for name, each in _BUILT_IN.items() if suits or name != READY_MADE}
        return built_in | {n: each for n, each in self.session.planners.items() if n in ABOUT}

    @property
    def searchers(self) -> list[str]:
        return [name for name in self.planners if name in _BUILT_IN or name in TRAINABLE]

    @property
    def judges(self) -> list[str]:
        return [n for n in self.planners if n in (READY_MADE, "classifier", "learned-heuristic")]

    def open(self, path: Path) -> None:
        method = method_of(path)
        choice = PlannerChoice(method, partial(make_planner, method, model=path.resolve()))
        self.stage = Stage("Opening the model", 0)
        self.session.jobs["slow-model"].submit(
            partial(check_job, choice), lambda _: self._add(choice)
        )

    def train(self, method: str) -> None:
        """The model is kept in the user's folder as soon as it arrives."""
        stem = self.session.document.stem(method)

        def receive(result: Any) -> None:
            if isinstance(result, Stage):
                self.stage = result
            else:
                self.trained = (method, result)
                self._add(PlannerChoice(method, partial(_from_method, method, "planner", result)))
                if path := self.session.storage.unused_model_path(stem):
                    result.save(path)
                    self.session.notice += f". It is kept as {path.name}"

        self.stage = Stage("Preparing", 0)
        job = partial(train_job, self.session.world, method, self.session.settings.seed)
        self.session.jobs["slow-model"].submit(job, receive)

    def stop(self) -> None:
        self.session.jobs["slow-model"].cancel()

    def _add(self, choice: PlannerChoice) -> None:
        self.session.planners[choice.name] = choice
        self.session.notice = f"{choice.name} is ready, here and in the Watch view's planners"
        self.arrived(choice.name)


def check_job(choice: PlannerChoice, report: Report[None]) -> None:
    choice.make()
    report(None)


def train_job(world: World, method: str, seed: int, report: Report[object]) -> None:
    def progress(stage: str, done: int, total: int) -> None:
        report(Stage(stage, done / max(1, total)))

    report(learning_module(f"{TRAINABLE[method]}.method").train([world], seed, progress).model)
