"""A world's samples as PDDL files, for outside planners."""

import re
import zlib
from pathlib import Path

from simulator.errors import InputError, LimitError
from simulator.execution.evaluation import Progress, unwatched
from simulator.files import read_pddl, write_atomically
from simulator.uncertainty.samples import Samples

MAX_FILES = 10_000


def export_samples(samples: Samples, folder: Path, progress: Progress = unwatched) -> list[Path]:
    """Write domain.pddl and each sample-K.pddl, in place of an earlier, unedited export."""
    if not 1 <= samples.count <= MAX_FILES:
        raise LimitError(f"export writes from 1 to {MAX_FILES:,} samples.")
    task, domain_file = samples.world.task, folder / "domain.pddl"
    domain = task.to_pddl(samples.state(0))[0]
    earlier = [
        path for path in folder.glob("sample-*.pddl") if re.fullmatch(r"sample-\d+", path.stem)
    ]
    keep_domain = domain_file.exists() and read_pddl(domain_file) == domain
    for path in earlier + ([domain_file] if domain_file.exists() and not keep_domain else []):
        if (text := read_pddl(path)) != _signed(text.partition("\n")[2]):
            raise InputError(
                "this is not an earlier export, or was edited. Choose another folder.", path
            )
    paths = [folder / f"sample-{samples.first + index}.pddl" for index in range(samples.count)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for stale in set(earlier) - set(paths):
            stale.unlink()
    except OSError as error:
        raise InputError(f"cannot write to this folder: {error.strerror}.", folder) from error
    if not keep_domain:
        write_atomically(domain_file, _signed(domain))
    for index, path in enumerate(paths):
        origin = f"; {samples.world.name!a}, seed {samples.seed}, sample {samples.first + index}\n"
        write_atomically(path, _signed(origin + task.to_pddl(samples.state(index))[1]))
        progress(index + 1, samples.count)
    return [domain_file, *paths]


def _signed(text: str) -> str:
    return f"; Exported by Hedgecraft, checksum {zlib.crc32(text.encode()):08x}\n{text}"
