"""A world's samples as PDDL files, for outside planners."""

from pathlib import Path

from simulator.errors import InputError, LimitError
from simulator.execution.evaluation import Progress, unwatched
from simulator.files import read_pddl, write_atomically
from simulator.uncertainty.samples import Samples

MARK = "; Exported by Hedgecraft.\n"
MAX_FILES = 10_000


def export_samples(samples: Samples, folder: Path, progress: Progress = unwatched) -> list[Path]:
    """Write domain.pddl and each sample-K.pddl. Only an earlier export is ever overwritten."""
    if not 1 <= samples.count <= MAX_FILES:
        raise LimitError(f"export writes from 1 to {MAX_FILES:,} samples.")
    task, numbers = samples.world.task, range(samples.first, samples.first + samples.count)
    paths = [folder / "domain.pddl", *(folder / f"sample-{number}.pddl" for number in numbers)]
    domain = task.to_pddl(samples.state(0))[0]
    for path in paths:
        if path.exists() and not (text := read_pddl(path)).startswith(MARK) and text != domain:
            raise InputError(
                "this file is not from an earlier export. Choose another folder.", path
            )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make this folder: {error.strerror}.", folder) from error
    if not paths[0].exists() or read_pddl(paths[0]) != domain:
        write_atomically(paths[0], MARK + domain)
    for index, path in enumerate(paths[1:]):
        write_atomically(path, MARK + task.to_pddl(samples.state(index))[1])
        progress(index + 1, samples.count)
    return paths
