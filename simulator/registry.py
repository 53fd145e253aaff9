"""The planners by name. The command line, the window and studies all read this table."""

from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from simulator.errors import InputError, import_extra, nearest
from simulator.plugins import load_class

if TYPE_CHECKING:
    from simulator.planning.planner import Planner


class Entry(NamedTuple):
    about: str
    module: str  # under `simulator`; imported only on use
    factory: str
    extra: str = ""
    learned: bool = False  # it needs a model


PLANNERS: Mapping[str, Entry] = {
    "builtin": Entry("fast, and optimal where that is cheap", "planners.builtin", "Builtin"),
    "pyperplan": Entry("greedy search with hFF, in Python", "planners.pyperplan", "Pyperplan"),
    "fast-downward": Entry(
        "the thesis's planner", "planners.outside", "FastDownward", "fast-downward"
    ),
    "classifier": Entry(
        "hFF with a transition classifier", "learning.classifier.method", "load", "learn", True
    ),
    "learned-heuristic": Entry(
        "a learned heuristic and policy", "learning.heuristic.method", "load", "learn", True
    ),
    "beam": Entry(
        "beam search with a learned ranking", "learning.beam.method", "load", "learn", True
    ),
    "genplan": Entry(
        "plans denoised by a transformer", "learning.genplan.planner", "load", "neural", True
    ),
    "latplan": Entry(
        "planning in bits learned from pictures", "learning.latplan.planner", "load", "neural", True
    ),
}


def make_planner(
    name: str = "builtin",
    *,
    command: str | None = None,
    model: str | Path | None = None,
    seed: int = 0,
    **options: Any,
) -> "Planner":
    """A planner by name, as `module:Class`, or as an outside command."""
    if command is not None:
        from simulator.planners.outside import Command

        return Command(command)
    if ":" in name:
        from simulator.planners.solving import Checked

        return Checked(load_class(name, "plan")(), name)
    if name not in PLANNERS:
        raise InputError(f"there is no planner '{name}'.{nearest(name, PLANNERS, 0)}")
    entry = PLANNERS[name]
    if entry.learned and model is None:
        raise InputError(f"{name} needs --model. Make one with: hedgecraft train {name}")
    if model is not None and not entry.learned:
        raise InputError(f"{name} takes no model. Name the model's method with --planner.")
    factory = getattr(import_extra(f"simulator.{entry.module}", entry.extra), entry.factory)
    if entry.extra == "neural":
        options["seed"] = seed
    planner: Planner = factory(*([Path(model)] if model else []), **options)
    return planner


def learning_module(name: str) -> ModuleType:
    """A module under `learning`, such as "genplan.training", with its extra checked."""
    extra = "neural" if name.startswith(("genplan", "latplan")) else "learn"
    return import_extra(f"simulator.learning.{name}", extra)
