"""Runs a job in a worker process, and replaces a worker that hangs or dies.

Local threads and Dask's threads call the same `Crew.run`.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple

from simulator.errors import InputError
from simulator.experiments.jobs import Job
from simulator.experiments.rows import Measure, Verdict

GRACE = 2.0  # seconds that a worker gets to stop by itself
TRIES = 2  # a worker may die through no fault of its row
READY = "ready"
SEARCH_TIMEOUT = Measure(Verdict.TIMEOUT, note="a search ran out of time")
ROW_TIMEOUT = Measure(Verdict.TIMEOUT, note="the row took longer than row_timeout")
DIED = Measure(Verdict.CRASHED, note="the worker process died on this row, twice")
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Alarm(NamedTuple):
    """A worker's word that it has hung if nothing more is heard for so long."""

    seconds: float


class Finished(NamedTuple):
    number: int
    measures: list[Measure]
    seconds: list[float]


def messages(pipe: IO[bytes]) -> Iterator[Any]:
    """What the other end of a private pipe sends, until it closes."""
    with suppress(EOFError, pickle.UnpicklingError, OSError), pipe:
        while True:
            yield pickle.load(pipe)


class Child:
    """A worker process, from its parent's side."""

    def __init__(self) -> None:
        path = os.pathsep.join(filter(None, sys.path))
        settings = {"PYTHONPATH": path, "PYTHONHASHSEED": "0", **dict.fromkeys(ONE_THREAD, "1")}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "simulator.experiments.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | settings,
            start_new_session=True,  # Ctrl-C is the parent's to handle
        )
        self._inbox: SimpleQueue[Measure | Alarm | str] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def ready(self) -> bool:
        return self._inbox.get() == READY

    def give(self, job: Job) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # its death shows in the next answer
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()

    def answer(self, seconds: float) -> Measure:
        """The next row, or one of this module's measures if the worker hung or died."""
        deadline, alarm = time.monotonic() + seconds, float("inf")
        while True:
            try:
                heard = self._inbox.get(timeout=max(min(deadline, alarm) - time.monotonic(), 0))
            except Empty:
                return SEARCH_TIMEOUT if alarm < deadline else ROW_TIMEOUT
            if isinstance(heard, Measure):
                return heard
            if isinstance(heard, Alarm):
                alarm = time.monotonic() + heard.seconds

    def stop(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE)
        self._process.kill()
        self._process.wait()

    def _listen(self) -> None:
        assert self._process.stdout
        try:
            for message in messages(self._process.stdout):
                self._inbox.put(message)
        finally:
            self._inbox.put(DIED)


class Crew:
    """One worker process for each thread that is running a job."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Child] = []
        self._busy: set[Child] = set()
        self._closed = False

    def run(self, job: Job) -> Finished:
        finished, deaths = Finished(job.number, [], []), 0
        while rest := job.settings[len(finished.measures) :]:
            child = self._hire()
            child.give(job._replace(settings=rest))
            for _ in rest:
                started = time.monotonic()
                measure = child.answer(job.row_timeout)
                deaths += measure is DIED
                if measure is not DIED or deaths == TRIES:
                    finished.measures.append(measure)
                    finished.seconds.append(round(time.monotonic() - started, 6))
                    deaths = 0
                if lost := any(measure is each for each in (DIED, SEARCH_TIMEOUT, ROW_TIMEOUT)):
                    break
            self._release(child, lost)
        return finished

    def rest(self) -> None:
        """Stop the workers that have no job."""
        with self._lock:
            idle, self._idle = self._idle, []
        for child in idle:
            child.stop()

    def close(self) -> None:
        """Stop every worker. Jobs that were running are cancelled, not marked."""
        with self._lock:
            self._closed = True
            self._idle += self._busy
        self.rest()

    def _hire(self) -> Child:
        for _ in range(TRIES):
            with self._lock:
                if self._closed:
                    raise CancelledError
                known = bool(self._idle)
                child = self._idle.pop() if known else Child()
                self._busy.add(child)
            if known or child.ready():
                return child
            self._release(child, lost=True)
        raise InputError("a worker process could not start. Finished jobs are kept.")

    def _release(self, child: Child, lost: bool) -> None:
        with self._lock:
            self._busy.discard(child)
            if self._closed:
                raise CancelledError
            if not lost:
                self._idle.append(child)
                return
        child.stop()
