"""A study's folder: which study it holds, and the jobs that have finished."""

import hashlib
import json
import platform
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import metadata
from os.path import lexists
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from simulator import __version__
from simulator.errors import InputError
from simulator.experiments.jobs import Job
from simulator.experiments.study import PlannerChoice, Study
from simulator.experiments.supervisor import Finished
from simulator.files import read_text, write_atomically

FORMAT = 1
MANIFEST, JOURNAL, LOCK = "study.json", "journal.jsonl", ".lock"
RESULTS, TIMINGS, REPORT, FIGURES = "results.csv", "timings.csv", "report.html", "figures"
LIBRARIES = ("numpy", "numba", "plado", "pddlgym", "pyperplan", "up-fast-downward")


def manifest_of(study: Study, jobs: Sequence[Job]) -> dict[str, Any]:
    """Equal `settings` and `versions` give equal rows."""
    versions = {"hedgecraft": __version__, "python": platform.python_version()}
    for library in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    settings = {
        "worlds": [[*each] for each in {job.world.label: job.world.digest for job in jobs}.items()],
        "planners": [_planner(choice) for choice in study.planners],
        "seeds": list(study.seeds),
        "grids": [{"name": g.name, "agents": g.agents, **g.values} for g in study.grids],
        "timeout": study.timeout,
        "row_timeout": study.row_timeout,
    }
    return {"format": FORMAT, "name": study.name, "settings": settings, "versions": versions}


class Journal:
    """One line for each finished job. A line that a kill cut short is not read."""

    def __init__(self, path: Path, jobs: Sequence[Job]) -> None:
        self._path = path
        self.finished: dict[int, Finished] = {}
        written = path.read_bytes() if path.exists() else b""
        for line in written.splitlines():
            with suppress(msgspec.DecodeError, UnicodeDecodeError, IndexError):
                job = msgspec.json.decode(line, type=Finished)
                if len(job.measures) == len(job.seconds) == len(jobs[job.number].settings):
                    self.finished[job.number] = job
        if written and not written.endswith(b"\n"):
            self._append(b"\n")

    def keep(self, job: Finished) -> None:
        self._append(msgspec.json.encode(job) + b"\n")
        self.finished[job.number] = job

    def _append(self, data: bytes) -> None:
        try:
            with self._path.open("ab") as file:
                file.write(data)
        except OSError as error:
            raise InputError(f"cannot write it: {error.strerror}.", self._path) from error


@contextmanager
def claimed(folder: Path, manifest: Mapping[str, Any], jobs: Sequence[Job]) -> Iterator[Journal]:
    """Take a folder that is new to studies, or that holds this very one."""
    check_folder(folder, manifest)
    lock = FileLock(folder / LOCK, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError("a study is running in this folder now.", folder) from None
    except OSError as error:
        raise InputError(f"cannot use it as a folder: {error.strerror}.", folder) from None
    try:
        check_folder(folder, manifest)  # another run may have come and gone
        write_atomically(folder / MANIFEST, json.dumps(manifest, indent=1) + "\n")
        yield Journal(folder / JOURNAL, jobs)
    finally:
        lock.release()


def check_folder(folder: Path, manifest: Mapping[str, Any]) -> None:
    advice = "Choose another folder."
    if not lexists(folder / MANIFEST):
        for name in (RESULTS, TIMINGS, REPORT, FIGURES, JOURNAL):
            if lexists(folder / name):
                raise InputError(f"it holds {name}, which is not this study's. {advice}", folder)
        return
    try:
        held = json.loads(read_text(folder / MANIFEST))
        changed = [key for key, new in manifest["settings"].items() if held["settings"][key] != new]
        changed += ["format"] * (held["format"] != FORMAT)
        theirs, ours = (each["versions"]["hedgecraft"] for each in (held, manifest))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"its {MANIFEST} is not a study's. {advice}", folder) from None
    if changed := changed + ["Hedgecraft's version"] * (theirs != ours):
        cause = f"it holds another study, which differs in: {', '.join(changed)}. {advice}"
        raise InputError(cause, folder)


def _planner(choice: PlannerChoice) -> dict[str, str]:
    described = {"name": choice.label}
    if choice.command is not None:
        described["command"] = choice.command
    if choice.model is not None:
        described["model"] = hashlib.sha256(Path(choice.model).read_bytes()).hexdigest()
    return described
