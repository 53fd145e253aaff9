"""The model file: safetensors, which holds numbers and text and can run no code."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import safetensors
import safetensors.torch
from torch import Tensor, nn

from simulator.errors import InputError, LimitError
from simulator.files import write_atomically

VERSION = "1"
MAX_BYTES = 64 * 2**20

Network = TypeVar("Network", bound=nn.Module)


def save_weights(path: Path, method: str, network: nn.Module, **notes: str) -> None:
    weights = {name: each.contiguous() for name, each in network.state_dict().items()}
    header = {"method": method, "version": VERSION, **notes}
    write_atomically(path, safetensors.torch.save(weights, header))


def load_weights(
    path: Path, method: str, build: Callable[[Mapping[str, Tensor], Mapping[str, str]], Network]
) -> Network:
    """Fill the network that `build` makes from the file's weights and notes."""
    remedy = f"Make one with: hedgecraft train {method}"
    if not path.is_file():
        raise InputError(f"there is no such model file. {remedy}", path)
    if path.stat().st_size > MAX_BYTES:
        raise LimitError(f"a model file may be at most {MAX_BYTES // 2**20} MB.", path)
    try:
        with safetensors.safe_open(path, "pt") as file:
            notes = file.metadata() or {}
            weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (safetensors.SafetensorError, OSError) as error:
        raise InputError(f"this is not a readable {method} model. {remedy}", path) from error
    if notes.get("method") != method:
        raise InputError(f"this is not a {method} model. {remedy}", path)
    if notes.get("version") != VERSION:
        cause = f"the model has format version {notes.get('version')}, and only {VERSION} is read."
        raise InputError(f"{cause} {remedy}", path)
    try:
        if not all(each.isfinite().all() for each in weights.values()):
            raise ValueError("weights that are not finite")
        network = build(weights, notes)
        network.load_state_dict(weights)
    except (LookupError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"this {method} model is damaged. {remedy}", path) from error
    return network.eval()
