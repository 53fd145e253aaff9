"""What the window keeps between launches, in the platform's folder for it."""

import contextlib
import itertools
import json
import os
import uuid
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
import platformdirs
from filelock import FileLock

from simulator.errors import InputError
from simulator.files import read_text, write_atomically
from simulator.planning.task import Plan

RECENT = 8
Stored = TypeVar("Stored")


def user_folder() -> Path:
    return Path(
        os.environ.get("HEDGECRAFT_HOME") or platformdirs.user_data_dir("hedgecraft", False)
    )


class Preferences(msgspec.Struct):
    version: Literal[1] = 1
    theme: Literal["dark", "light"] = "dark"
    recent: list[str] = []

    def remember(self, path: Path) -> None:
        name = str(path.resolve())
        self.recent = [name, *(each for each in self.recent if each != name)][:RECENT]


class KeptPlan(msgspec.Struct):
    title: str
    plan: Plan
    safe: bool


class Draft(msgspec.Struct):
    """A world and its plans, of which something is unsaved."""

    name: str
    suffix: str
    text: str
    path: str | None  # the file that it came from
    original: str  # what that file held
    dirty: bool = True  # the world itself
    reopen: tuple[str, str | None] | None = None  # a problem that is never edited, and its domain
    pins: list[KeptPlan] = []
    sketch: Plan = ()
    version: Literal[1] = 1


class Storage:
    """Each window locks a draft file of its own, so a draft with no lock was left by a crash.

    With no folder nothing is read or written, as in a recording.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        stored = folder and _read(folder / "preferences.json", Preferences)
        self.preferences = stored or Preferences()
        self._draft = folder / "drafts" / f"{uuid.uuid4().hex}.json" if folder else None
        self._lock = _lock_of(self._draft) if self._draft else None

    def __reduce__(self) -> tuple[Any, ...]:
        return Storage, (), {"preferences": self.preferences}

    def save_preferences(self) -> None:
        if self.folder:
            with contextlib.suppress(InputError):  # the window works without them
                _write(self.folder / "preferences.json", self.preferences)

    @property
    def models(self) -> Path | None:
        """Where the models trained in the window are kept."""
        return self.folder and self.folder / "models"

    def unused_model_path(self, stem: str) -> Path | None:
        if not (folder := self.models):
            return None
        _make_folder(folder)
        taken = set(folder.glob("*.json"))
        paths = (folder / f"{stem}-{number}.json" for number in itertools.count(1))
        return next(path for path in paths if path not in taken)

    def keep(self, draft: Draft) -> None:
        if self._draft and self._lock:
            with contextlib.suppress(OSError):  # if there is no room for a lock, writing says so
                self._lock.acquire()
            _write(self._draft, draft)

    def forget(self) -> None:
        if self._draft and self._lock:
            self._lock.release(force=True)
            self.discard(self._draft)

    def orphan(self) -> tuple[Path, Draft] | None:
        """A draft that no running window owns."""
        for path in sorted(self._draft.parent.glob("*.json")) if self._draft else ():
            with contextlib.suppress(OSError), _lock_of(path):
                if draft := _read(path, Draft):
                    return path, draft
        return None

    @staticmethod
    def discard(path: Path) -> None:
        for each in (path, path.with_suffix(".lock")):
            with contextlib.suppress(OSError):
                each.unlink()


def _lock_of(draft: Path) -> FileLock:
    return FileLock(draft.with_suffix(".lock"), timeout=0)


def _read(path: Path, kind: type[Stored]) -> Stored | None:
    try:
        return msgspec.convert(json.loads(read_text(path)), kind)
    except (InputError, ValueError, msgspec.ValidationError):
        return None


def _make_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # writing in it names the cause
        folder.mkdir(parents=True, exist_ok=True)


def _write(path: Path, value: msgspec.Struct) -> None:
    _make_folder(path.parent)
    write_atomically(path, json.dumps(msgspec.to_builtins(value), indent=1))
