"""Planners that are other programs: any command, and Fast Downward."""

import contextlib
import importlib.util
import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from simulator.errors import InputError, PlannerError, missing_extra
from simulator.files import read_pddl
from simulator.pddl.plans import read_plan
from simulator.planners.solving import checked, refuse_optimal
from simulator.planning.planner import Budget, Result, Status
from simulator.planning.task import State, Task

DEFAULT_SECONDS = 300.0

# Fast Downward's exit codes, which many planners built on it share.
VERDICTS = {
    **dict.fromkeys((10, 11), Status.UNSOLVABLE),
    **dict.fromkeys((12, 13, 20, 22), Status.GAVE_UP),
    **dict.fromkeys((21, 23, 24), Status.TIMEOUT),
}


@dataclass(frozen=True)
class Command:
    """A command with {domain}, {problem} and {plan} in it. No shell reads it."""

    template: str

    def __post_init__(self) -> None:
        if not all(
            any(f"{{{part}}}" in word for word in self.words) for part in ("domain", "problem")
        ):
            raise InputError("the planner command needs {domain} and {problem}, and {plan} too.")

        if ">" in self.words:
            raise InputError(
                "no shell reads the planner command, so '>' cannot redirect. Use a script."
            )

    @property
    def words(self) -> list[str]:
        try:
            words = shlex.split(self.template, posix=os.name == "posix")
            return [os.path.expanduser(word) for word in words]  # noqa: PTH111 (never raises)
        except ValueError as error:
            raise InputError(f"cannot read the planner command: {error}.") from None

    def plan(self, task: Task, state: State, budget: Budget) -> Result:
        refuse_optimal(budget, "An outside command")
        # It runs in a scratch folder, so paths that the user gave must be absolute.
        words = [
            str(Path(word).absolute())
            if os.path.isfile(word) and (place or os.sep in word)  # noqa: PTH113 (never raises)
            else word
            for place, word in enumerate(self.words)
        ]
        return _call("the planner command", words, task, state, budget)


class FastDownward:
    def __init__(self) -> None:
        package = importlib.util.find_spec("up_fast_downward")
        if package is None or package.origin is None:
            raise missing_extra("Fast Downward", "fast-downward")
        self.driver = Path(package.origin).parent / "downward" / "fast-downward.py"

    def plan(self, task: Task, state: State, budget: Budget) -> Result:
        command = [sys.executable, str(self.driver), "--plan-file", "{plan}"]
        files = ["{domain}", "{problem}"]
        if not budget.optimal:
            command += ["--alias", "lama-first", *files]
            return _call("Fast Downward", command, task, state, budget)
        domain, problem = task.to_pddl(state)
        heuristic = "hmax" if re.search(r"\(\s*when\b", domain, re.IGNORECASE) else "lmcut"
        command += [*files, "--search", f"astar({heuristic}())"]
        result = _call("Fast Downward", command, task, state, budget)
        if result.note and ":metric" not in problem:  # even the shortest plan is over the limit
            return Result(Status.UNSOLVABLE, note=result.note)
        return replace(result, optimal=result.plan is not None)


def _call(
    name: str,
    words: Sequence[str],
    task: Task,
    state: State,
    budget: Budget,
) -> Result:
    with TemporaryDirectory(prefix="hedgecraft-") as scratch:
        folder = Path(scratch)
        paths = {part: folder / f"{part}.pddl" for part in ("domain", "problem")}
        for path, text in zip(paths.values(), task.to_pddl(state), strict=True):
            path.write_text(text, encoding="utf-8")
        paths["plan"] = folder / "plan"
        for part, path in paths.items():
            words = [word.replace(f"{{{part}}}", str(path)) for word in words]
        seconds = DEFAULT_SECONDS if budget.seconds is None else budget.seconds
        code = _run(name, words, folder, seconds)
        cut_short = code is None or code in VERDICTS
        for path in _plan_files(folder):
            try:
                plan = read_plan(read_pddl(path), task, f"the plan from {name}")
                return checked(Result(Status.SOLVED, plan), task, state, budget, name)
            except InputError as error:
                if not cut_short:  # which can leave a file half written
                    raise PlannerError(str(error)) from None
        if cut_short or code == 0:
            return Result(Status.TIMEOUT if code is None else VERDICTS.get(code, Status.GAVE_UP))
        log = (folder / "log").read_bytes()[-2000:].decode(errors="replace").splitlines()
        said = "".join(f"\n  {line[:200]}" for line in [line for line in log if line.strip()][-8:])
        raise PlannerError(f"{name} failed with exit status {code}.{said}")


def _plan_files(folder: Path) -> list[Path]:
    """Newest first. Anytime planners number theirs; others have names of their own."""
    names = ("plan", "plan.[0-9]*", "*.soln", "sas_plan*")
    found = [path for name in names for path in folder.glob(name) if read_pddl(path).strip()]
    return sorted(found, key=lambda path: (len(path.name), path.name), reverse=True)


def _run(name: str, words: Sequence[str], folder: Path, seconds: float) -> int | None:
    """The exit status, or None at the deadline. Nothing that it started is left running."""
    with (folder / "log").open("wb") as log:
        try:
            process = subprocess.Popen(
                words,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        except OSError as error:
            raise InputError(f"cannot start {name} ({words[0]}): {error.strerror}.") from None
        try:
            return process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            if sys.platform != "win32":
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()
