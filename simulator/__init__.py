"""Hedgecraft: robust planning in Minecraft grid worlds. Nothing here imports pygame."""

import importlib
from typing import TYPE_CHECKING, Any

from simulator.errors import InputError, LimitError

if TYPE_CHECKING:
    from simulator.api import (
        compare,
        export,
        given,
        hedge,
        infer,
        load_plan,
        rank,
        run,
        score,
        solve,
        stress,
        validate,
    )
    from simulator.experiments.running import run_study
    from simulator.registry import make_planner
    from simulator.robust.scores import Weights
    from simulator.world.loading import load_world

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "LimitError",
    "Weights",
    "compare",
    "export",
    "given",
    "hedge",
    "infer",
    "load_plan",
    "load_world",
    "make_planner",
    "rank",
    "run",
    "run_study",
    "score",
    "solve",
    "stress",
    "validate",
]


def __getattr__(name: str) -> Any:
    """The engine is imported on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'simulator' has no attribute '{name}'")
    module = "experiments.running" if name == "run_study" else "api"
    return getattr(importlib.import_module(f"simulator.{module}"), name)
