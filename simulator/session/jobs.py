"""Slow work, done in another process so that no frame waits for it.

A job is a module-level function whose last argument is `report`. Each value that it reports
reaches the caller's `receive` on the main thread. A lane does one job at a time, and a newer job
makes the older one stale: its next report ends it, and if it does not report, it is killed.
"""

import contextlib
import gc
import importlib
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Protocol, TypeVar

from simulator.errors import InputError

Value = TypeVar("Value")
Report = Callable[[Value], None]
Job = Callable[[Report[Value]], None]

PATIENCE = 2.0  # seconds that a stale job has to stop by itself
_IDLE = "idle"


class Stale(BaseException):
    """Nobody waits for this job any more."""


class Lane(Protocol):
    @property
    def busy(self) -> bool: ...

    def submit(self, job: Job[Value], receive: Callable[[Value], object]) -> None: ...

    def cancel(self) -> None: ...

    def warm(self) -> None:
        """Get ready for a job that is about to come."""

    def poll(self) -> None:
        """Deliver what has arrived. Raises InputError for a job that failed."""

    def close(self) -> None: ...


class InlineLane:
    """Does a job whole at the next poll: for recordings, where no one waits on a frame."""

    def __init__(self) -> None:
        self._waiting: Callable[[], None] | None = None

    @property
    def busy(self) -> bool:
        return self._waiting is not None

    def submit(self, job: Job[Value], receive: Callable[[Value], Any]) -> None:
        self._waiting = partial(job, receive)

    def cancel(self) -> None:
        self._waiting = None

    close = cancel

    def warm(self) -> None:
        pass

    def poll(self) -> None:
        work, self._waiting = self._waiting, None
        if work:
            work()


@dataclass
class _Request:
    number: int
    job: Job[Any]
    receive: Callable[[Any], object]
    sent: bool = False


class ProcessLane:
    def __init__(self, niceness: int = 0) -> None:
        self._context = multiprocessing.get_context("spawn")
        self._wanted = self._context.RawValue("q", 0)  # the number of the request that counts
        self._niceness = niceness
        self._request: _Request | None = None
        self._worker: tuple[BaseProcess, Connection] | None = None
        self._idle = False
        self._stale_since: float | None = None

    @property
    def busy(self) -> bool:
        return self._request is not None

    def submit(self, job: Job[Value], receive: Callable[[Value], object]) -> None:
        self.cancel()
        self._request = _Request(self._wanted.value, job, receive)
        self._send()

    def cancel(self) -> None:
        if self._request and self._request.sent:
            self._stale_since = time.monotonic()
        self._request = None
        self._wanted.value += 1

    def poll(self) -> None:
        while self._worker and self._worker[1].poll():
            try:
                message = self._worker[1].recv()
            except (EOFError, OSError):
                self.close()
                raise InputError("The background work stopped, perhaps out of memory.") from None
            self._deliver(message)
        if self._stale_since and time.monotonic() - self._stale_since > PATIENCE:
            self._kill()
        self._send()

    def close(self) -> None:
        self.cancel()
        self._kill()

    def _deliver(self, message: Any) -> None:
        request = self._request
        if message == _IDLE:
            self._idle, self._stale_since = True, None
            self._request = None if request and request.sent else request
        elif request and message[0] == request.number:
            if isinstance(message[1], InputError):
                raise message[1]
            request.receive(message[1])

    def _send(self) -> None:
        if not self._request or self._request.sent:
            return
        if not self._worker:
            self.warm()
        elif self._idle:  # so the worker is reading, and a large job cannot block the pipe
            self._worker[1].send((self._request.number, self._request.job))
            self._request.sent, self._idle = True, False

    def warm(self) -> None:
        if not self._worker:
            ours, theirs = self._context.Pipe()
            arguments = (theirs, self._wanted, self._niceness)
            process = self._context.Process(target=_serve, args=arguments, daemon=True)
            process.start()
            theirs.close()
            self._worker = (process, ours)

    def _kill(self) -> None:
        if self._worker:
            self._worker[0].kill()
            self._worker[1].close()
        self._worker, self._idle, self._stale_since = None, False, None


def _serve(pipe: Connection, wanted: Any, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    importlib.import_module("simulator.session.work")  # before the first job waits on it
    gc.freeze()  # or a full collection would walk every imported module in the midst of a job

    def report(number: int, value: object) -> None:
        if wanted.value != number:
            raise Stale
        pipe.send((number, value))

    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_IDLE)
            number, job = pipe.recv()
            try:
                job(partial(report, number))
            except Stale:
                pass
            except InputError as error:
                pipe.send((number, error))
            except Exception as error:  # a bug must not take the user's unsaved work with it
                traceback.print_exc()
                pipe.send((number, InputError(f"The background work failed: {error!r}")))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


@dataclass(frozen=True)
class Jobs:
    """Lanes by name. Those whose name starts with "slow" give way to the others."""

    inline: bool = False
    _lanes: dict[str, Lane] = field(default_factory=dict)
    _suffix: str = ""

    def __reduce__(self) -> tuple[Any, ...]:
        return Jobs, (True,)  # a copy of a session, sent off to be recorded, works alone

    def __getitem__(self, name: str) -> Lane:
        if (name := name + self._suffix) not in self._lanes:
            niceness = 10 if name.startswith("slow") else 1
            self._lanes[name] = InlineLane() if self.inline else ProcessLane(niceness)
        return self._lanes[name]

    def within(self, name: str) -> "Jobs":
        """Lanes for a second session, which are polled and closed with these."""
        return replace(self, _suffix=f"{self._suffix}/{name}")

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self._own())

    def poll(self) -> None:
        for lane in self._own():
            lane.poll()

    def close(self) -> None:
        for lane in self._own():
            lane.close()

    def _own(self) -> list[Lane]:
        return [lane for name, lane in self._lanes.items() if name.endswith(self._suffix)]
