"""Run a study from start to report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from simulator.errors import InputError, nearest
from simulator.execution.evaluation import Progress, unwatched
from simulator.experiments import backends
from simulator.experiments.file import load_study
from simulator.experiments.folder import (
    REPORT,
    RESULTS,
    TIMINGS,
    check_folder,
    claimed,
    manifest_of,
)
from simulator.experiments.jobs import Job, make_jobs
from simulator.experiments.report.page import write_report
from simulator.experiments.rows import Row, Verdict, results_csv, timings_csv
from simulator.experiments.study import CEILING, Study
from simulator.experiments.supervisor import Finished
from simulator.files import write_atomically


class Outcome(NamedTuple):
    rows: list[Row]
    resumed: int  # rows that an earlier run had finished
    report: Path


def run_study(
    study: Study | str | Path,
    folder: str | Path,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    retry: bool = False,
    progress: Progress = unwatched,
) -> Outcome:
    """Run or resume a study, given as a bundled name or a file, and write its results and report.

    `jobs` counts local processes, and `cluster` is a Dask scheduler's address. With `retry`, rows
    that timed out or crashed in an earlier run are measured again.
    """
    study, folder = study if isinstance(study, Study) else load_study(study), Path(folder)
    work = make_jobs(study)
    manifest = manifest_of(study, work)
    check_folder(folder, manifest)
    backend = backends.cluster(cluster) if cluster else backends.local(jobs or backends.cores())
    with backend as run, claimed(folder, manifest, work) as journal:
        done = {key for key, job in journal.finished.items() if not (retry and _failed(job))}
        waiting = _mixed([job for job in work if job.number not in done])
        resumed = sum(len(work[number].settings) for number in done)
        for count, finished in enumerate(run(waiting), len(done) + 1):
            journal.keep(finished)
            progress(count, len(work))
        rows = [row for job in work for row in _rows(job, journal.finished[job.number])]
        write_atomically(folder / RESULTS, results_csv(rows))
        write_atomically(folder / TIMINGS, timings_csv(rows))
        write_report(study, rows, manifest["versions"], folder)
    return Outcome(rows, resumed, folder / REPORT)


def only(study: Study, grids: Iterable[str]) -> Study:
    """The study with just these of its grids."""
    names, wanted = [grid.name for grid in study.grids], [name.lower() for name in grids]
    for name in wanted:
        if name not in names:
            raise InputError(f"the study has no grid '{name}'.{nearest(name, names, 0)}")
    return replace(study, grids=[grid for grid in study.grids if grid.name in wanted])


def _mixed(jobs: Sequence[Job]) -> list[Job]:
    """Worlds in a mixed order keep the estimate steady. A world's jobs stay together."""
    return sorted(jobs, key=lambda job: Random(job.world.label).random())


def _failed(job: Finished) -> bool:
    return any(each.status in (Verdict.TIMEOUT, Verdict.CRASHED) for each in job.measures)


def _rows(job: Job, finished: Finished) -> Iterable[Row]:
    world = job.world
    for setting, measure, seconds in zip(job.settings, *finished[1:], strict=True):
        planner = "" if setting.agent == CEILING else job.planner.label
        yield Row(
            world.label, world.name, world.group, planner, job.seed, setting, measure, seconds
        )
