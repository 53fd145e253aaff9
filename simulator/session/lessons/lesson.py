"""A lesson as its file states it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from simulator.execution.agent import OnFail
from simulator.planning.task import Plan
from simulator.world.spec import MAX_STEPS, WorldSpec

MAX_SAMPLES, MAX_NUMBER = 200, 99_999
MADE_PLANS = ("thesis", "hedged")  # worked out when needed, for any lesson
FIGURE = re.compile(r"\{([^{}]*)\}")
RELATION = re.compile(r"\s([<=>])\s")

Control = Literal["sample", "seed", "samples", "on_fail", "max_steps", "who", "look", "remove"]
Number = Annotated[int, Meta(ge=0, le=MAX_NUMBER)]


class Setup(Struct, frozen=True, forbid_unknown_fields=True):
    """What a step sets, and what its controls let the learner change."""

    sample: Number = 0
    seed: Number = 0
    samples: Annotated[int, Meta(ge=1, le=MAX_SAMPLES)] = 20
    on_fail: OnFail = OnFail.STOP
    max_steps: Annotated[int, Meta(ge=1, le=MAX_STEPS)] | None = None  # None keeps the world's
    belief: bool = False
    start: Literal["sample", "likeliest", "broken"] = "sample"
    seen: tuple[tuple[str, str], ...] = ()  # sites, each with its kind
    removed: tuple[str, ...] = ()  # cells


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    kind: Literal["predict", "run", "try", "explain"]
    text: Annotated[str, Meta(max_length=4000)]
    show: Literal["map", "run", "samples"] = "map"
    who: Annotated[tuple[str, ...], Meta(max_length=4)] = ()  # plans and agents
    choices: Annotated[tuple[str, ...], Meta(max_length=4)] = ()
    answer: int = 0  # the right choice, from 1
    controls: Annotated[tuple[Control, ...], Meta(max_length=3)] = ()
    setup: Setup = Setup()
    bars: Annotated[dict[str, str], Meta(max_length=5)] = {}  # a figure for each label
    claims: tuple[str, ...] = ()  # such as "success near < success far"

    @property
    def figures(self) -> list[str]:
        """Every figure that the step names."""
        sides = (side for claim in self.claims for side in RELATION.split(claim)[::2])
        return list(dict.fromkeys([*FIGURE.findall(self.text), *self.bars.values(), *sides]))


@dataclass(frozen=True)
class Lesson:
    title: str = field(compare=False)
    about: str = field(compare=False)
    spec: WorldSpec = field(compare=False)
    plans: Mapping[str, Plan] = field(compare=False)
    steps: Sequence[Step] = field(compare=False)
    path: Path
    source: str  # with its world, so that equal lessons give equal figures
