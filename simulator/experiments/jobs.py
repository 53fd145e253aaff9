"""From a study to its jobs. Every world and planner is loaded here, before any work starts."""

import fnmatch
import glob
import hashlib
import os
import pickle
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from simulator.errors import InputError, nearest
from simulator.experiments.rows import Group, Setting
from simulator.experiments.study import (
    CEILING,
    SELECTORS,
    PlannerChoice,
    Source,
    Study,
    check_size,
)
from simulator.files import read_text
from simulator.planners.outside import Command
from simulator.planning.planner import Planner
from simulator.plugins import load_class
from simulator.registry import make_planner
from simulator.uncertainty.world import World
from simulator.world.grid import GridWorld
from simulator.world.loading import PDDLGYM, bundled_worlds, load_world, locate, pddlgym_problems
from simulator.world.minecraft import MinecraftWorld


class Parcel(NamedTuple):
    """A world, packed to travel with its jobs."""

    label: str
    name: str
    group: Group
    digest: str  # of its files
    packed: bytes  # a pickle, which goes only from this process to its workers


class Job(NamedTuple):
    """The rows of one world, planner and seed that have work in common."""

    number: int
    world: Parcel
    planner: PlannerChoice
    seed: int
    settings: Sequence[Setting]
    timeout: float | None
    row_timeout: float


def make_jobs(study: Study) -> list[Job]:
    """In the order of the results."""
    batches: dict[str, list[Setting]] = {}
    for setting in (setting for grid in study.grids for setting in grid.settings()):
        batches.setdefault("" if setting.agent in SELECTORS else setting.agent, []).append(setting)
    sources = list(
        dict.fromkeys(each for source in study.worlds for each in _matches(source, study.folder))
    )
    settings = sum(map(len, batches.values()))
    check_size(len(sources) * len(study.planners) * len(study.seeds) * settings)
    _check_methods(study)
    jobs: list[Job] = []
    for source in sources:
        world = _parcel(source, study.folder, [s for each in batches.values() for s in each])
        for seed in study.seeds:
            for agent, batch in batches.items():
                for planner in [PlannerChoice()] if agent == CEILING else study.planners:
                    limits = (study.timeout, study.row_timeout)
                    jobs.append(Job(len(jobs), world, planner, seed, batch, *limits))
    return jobs


def planner_of(choice: PlannerChoice, seed: int = 0) -> Planner:
    return make_planner(choice.name, command=choice.command, model=choice.model, seed=seed)


def _check_methods(study: Study) -> None:
    labels = [choice.label for choice in study.planners]
    for choice in study.planners:
        planner = planner_of(choice)
        if isinstance(planner, Command) and not shutil.which(planner.words[0]):
            raise InputError(f"cannot start the planner command: no program {planner.words[0]}.")
        if labels.count(choice.label) > 1:
            raise InputError(f"two planners would both be called '{choice.label}'.")
    for agent in (agent for grid in study.grids for agent in grid.agents if ":" in agent):
        load_class(agent, "act")


def _matches(source: Source, folder: Path) -> Iterator[Source]:
    pattern = source.file
    if "*" not in pattern:
        names = [pattern]
    elif pattern.startswith(PDDLGYM):
        problems = pddlgym_problems(pattern.removeprefix(PDDLGYM).partition("/")[0])
        names = fnmatch.filter(problems, pattern)
    else:
        starred = "*".join(map(glob.escape, pattern.split("*")))
        found = glob.glob(starred, root_dir=folder)  # noqa: PTH207 (takes absolute patterns too)
        paths = sorted(Path(name).as_posix() for name in found)
        names = [name for name in paths if not source.domain or Path(name) != Path(source.domain)]
    if not names:
        raise InputError(f"no world matches '{pattern}'.")
    return (structs.replace(source, file=name) for name in names)


def _parcel(source: Source, folder: Path, settings: Sequence[Setting]) -> Parcel:
    is_name = source.file.lower().startswith(PDDLGYM) or source.file.lower() in bundled_worlds()
    place = source.file if is_name else folder / source.file
    if not is_name and not os.path.exists(place):  # noqa: PTH110 (never raises)
        hint = nearest(source.file, bundled_worlds(), cutoff=0.6)
        raise InputError(f"there is no such file or bundled world.{hint}", place)
    domain = folder / source.domain if source.domain else None
    world = load_world(place, domain=domain)
    if not isinstance(world, GridWorld | MinecraftWorld):
        for key in ("presence", "run_presence", "sight"):
            if any(getattr(setting, key) is not None for setting in settings):
                raise InputError(f"{key} applies only to a world with a map.", source.file)
    texts = [read_text(path) for path in (locate(place), domain) if path]
    digest = hashlib.sha256("\0".join(texts).encode()).hexdigest()
    return Parcel(source.file, world.name, _group(world), digest, pickle.dumps(world))


def _group(world: World) -> Group:
    if not world.task.stochastic and not world.start.hidden & world.task.relevant:
        return Group.CERTAIN
    if isinstance(world, MinecraftWorld):
        return Group.MINECRAFT
    return Group.GRID if isinstance(world, GridWorld) else Group.PDDL
