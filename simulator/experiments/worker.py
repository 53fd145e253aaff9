"""The process in which rows are measured, so that a hang or a crash takes nothing else with it.

It reads jobs from standard input and answers on standard output. It ends when its input closes,
as it does when its parent dies.
"""

import _thread
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from queue import SimpleQueue
from typing import IO

from simulator.errors import InputError, PlannerError
from simulator.experiments.bench import Bench
from simulator.experiments.jobs import Job, planner_of
from simulator.experiments.rows import Measure, Setting, Verdict
from simulator.experiments.study import PlannerChoice
from simulator.experiments.supervisor import GRACE, READY, SEARCH_TIMEOUT, Alarm, messages
from simulator.planning.planner import Budget, Planner, Result, Status
from simulator.planning.task import State, Task

SEEDLESS = ("builtin", "pyperplan", "fast-downward")
KEPT_SEARCHES, KEPT_BENCHES, MAX_NOTE = 100_000, 4, 300


class SearchTimeoutError(Exception):
    """A search ran out of time. Whatever rested on it is unknown."""


class Watched:
    """A planner whose answers are kept, and whose timeouts end the row."""

    def __init__(self, planner: Planner, seconds: float | None, send: Callable[[object], None]):
        self._planner, self._seconds, self._send = planner, seconds, send
        self._kept = lru_cache(KEPT_SEARCHES)(self._search)

    def plan(self, task: Task, state: State, budget: Budget) -> Result:
        return self._kept(task, state, budget)

    def _search(self, task: Task, state: State, budget: Budget) -> Result:
        if self._seconds is None:
            result = self._planner.plan(task, state, budget)
        else:
            self._send(Alarm(self._seconds + GRACE))
            try:
                result = self._planner.plan(task, state, replace(budget, seconds=self._seconds))
            finally:
                self._send(Alarm(float("inf")))
        if result.status is Status.TIMEOUT:
            raise SearchTimeoutError
        return result


class Worker:
    def __init__(self, answers: IO[bytes]) -> None:
        self._answers = answers
        self._bench = lru_cache(KEPT_BENCHES)(self._make_bench)

    def serve(self, jobs: Iterator[Job]) -> None:
        self.send(READY)
        for job in jobs:
            for setting in job.settings:
                self.send(self._measure(job, setting))

    def send(self, message: object) -> None:
        pickle.dump(message, self._answers)
        self._answers.flush()

    def _measure(self, job: Job, setting: Setting) -> Measure:
        seed = 0 if job.planner.name in SEEDLESS else job.seed
        try:
            bench = self._bench(job.world.packed, job.planner, seed, job.timeout)
            return bench.measure(setting, job.seed)
        except SearchTimeoutError:
            return SEARCH_TIMEOUT
        except InputError as error:
            crashed = isinstance(error, PlannerError) or ":" in setting.agent
            status = Verdict.CRASHED if crashed else Verdict.REFUSED
            return Measure(status, note=str(error)[:MAX_NOTE])
        except Exception as error:  # a user's planner or agent may raise anything
            return Measure(Verdict.CRASHED, note=f"{type(error).__name__}: {error}"[:MAX_NOTE])

    def _make_bench(
        self, packed: bytes, choice: PlannerChoice, seed: int, timeout: float | None
    ) -> Bench:
        return Bench(packed, Watched(planner_of(choice, seed), timeout, self.send))


def main() -> None:
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # a planner may print
    signal.signal(signal.SIGINT, signal.default_int_handler)
    jobs: SimpleQueue[Job | None] = SimpleQueue()

    def listen() -> None:
        for job in messages(orders):
            jobs.put(job)
        _thread.interrupt_main()  # lets an outside planner be cleared away
        jobs.put(None)
        time.sleep(GRACE / 2)
        os._exit(1)

    try:
        with suppress(KeyboardInterrupt, BrokenPipeError):
            threading.Thread(target=listen, daemon=True).start()
            Worker(answers).serve(iter(jobs.get, None))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
