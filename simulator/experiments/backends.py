"""Where jobs run: on this machine, or on a Dask cluster. Both yield jobs as they finish."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager, suppress
from itertools import groupby

import simulator
from simulator.errors import InputError, import_extra
from simulator.experiments.jobs import Job
from simulator.experiments.supervisor import Crew, Finished

AHEAD = 2  # jobs handed out for each of a cluster's threads, to hide the network's delay
PATIENCE = 20  # seconds to wait for a cluster, and for its first worker

Backend = Callable[[Sequence[Job]], Iterator[Finished]]

_crew = Crew()  # of this process, when it is a Dask worker


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def version() -> str:
    """A function, so that a worker can be asked for its own."""
    return simulator.__version__


@contextmanager
def local(processes: int) -> Iterator[Backend]:
    crew, threads = Crew(), ThreadPoolExecutor(processes)
    try:
        yield lambda jobs: _stream(threads, crew.run, jobs, processes)
    finally:
        crew.close()
        threads.shutdown(cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[Backend]:
    """Dask hands the jobs of a lost worker to another."""
    distributed = import_extra("distributed", "cluster")
    try:
        distributed.comm.get_address_host_port(address)  # a client is slow to refuse a bad one
        client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot reach a Dask scheduler: {error}", address) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise InputError("the cluster has no workers.", address) from None
        found = client.run(version, on_error="return")
        if odd := [worker for worker, theirs in found.items() if theirs != version()]:
            raise InputError(f"the worker {odd[0]} needs Hedgecraft {version()} installed.")
        lanes = AHEAD * sum(client.nthreads().values())
        try:
            yield lambda jobs: _stream(client.get_executor(pure=False), _run, jobs, lanes)
        except (distributed.KilledWorker, CancelledError, OSError) as error:
            cause = f"the cluster failed ({type(error).__name__}). The same command resumes."
            raise InputError(cause, address) from None
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.run(_rest, on_error="ignore")


def _stream(
    executor: Executor, run: Callable[[Job], Finished], jobs: Sequence[Job], lanes: int
) -> Iterator[Finished]:
    """Each lane stays with one world, so the worker that it frees has that world's work at hand."""
    worlds = (deque(own) for _, own in groupby(jobs, lambda job: job.world.label))
    running: dict[Future[Finished], deque[Job]] = {}

    def advance(lane: deque[Job]) -> None:
        if lane := lane or next(worlds, lane) or max(running.values(), key=len, default=lane):
            running[executor.submit(run, lane.popleft())] = lane

    for _ in range(lanes):
        advance(deque())
    while running:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            advance(running.pop(future))
            yield future.result()


def _run(job: Job) -> Finished:
    return _crew.run(job)


def _rest() -> None:
    _crew.rest()
