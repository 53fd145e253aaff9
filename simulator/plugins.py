"""Users' own classes, named as `module:Class` on the command line or in Python."""

import importlib
import sys
from pathlib import Path
from typing import Any

from simulator.errors import InputError


def load_class(name: str, method: str) -> Any:
    """The module may also be a file in the current folder. No data file can ask for this."""
    module, _, attribute = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = getattr(importlib.import_module(module.removesuffix(".py")), attribute)
    except (ImportError, AttributeError, SyntaxError, ValueError, TypeError) as error:
        raise InputError(f"cannot load {name}: {error}") from error
    if not callable(getattr(found, method, None)):
        raise InputError(f"{name} has no method '{method}'.")
    return found
