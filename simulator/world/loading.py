"""From a name or a path to a world."""

import importlib.util
import os
import re
from dataclasses import replace
from pathlib import Path

from simulator.errors import InputError, nearest
from simulator.files import WORLDS, read_pddl
from simulator.planning.lifted import Atom, Domain, Problem
from simulator.uncertainty.world import World
from simulator.world.spec import PRESENCE

DEFAULT_WORLD = "two-groves"
PDDLGYM = "pddlgym:"


def bundled_worlds() -> dict[str, Path]:
    return {path.stem: path for path in sorted(WORLDS.glob("*.toml"))}


def pddlgym_folder() -> Path:
    """PDDLGym's files, found without importing it, which takes seconds."""
    package = importlib.util.find_spec("pddlgym")
    if package is None or package.origin is None:
        raise InputError("PDDLGym is not installed. Run: pip install --no-deps pddlgym")
    return Path(package.origin).parent / "pddl"


def pddlgym_problems(folder: str) -> list[str]:
    """The names of the problems in one of PDDLGym's folders, in number order."""
    stems = [path.stem for path in (pddlgym_folder() / folder).glob("*.pddl")]
    return [f"{PDDLGYM}{folder}/{stem}" for stem in sorted(stems, key=lambda s: (len(s), s))]


def locate(source: str | Path) -> Path:
    """The file that a bundled name, a PDDLGym name or a path stands for."""
    name = str(source)
    if name.lower().startswith(PDDLGYM):
        folder, _, stem = name[len(PDDLGYM) :].removesuffix(".pddl").partition("/")
        names = pddlgym_problems(folder) if re.fullmatch(r"[\w-]+", folder) else []
        wanted = names[0] if len(names) == 1 and not stem else f"{PDDLGYM}{folder}/{stem}"
        if wanted not in names:
            hint = nearest(wanted, names or pddlgym_problems("minecraft"))
            raise InputError(f"PDDLGym has no such problem.{hint}", name)
        return pddlgym_folder() / f"{wanted.removeprefix(PDDLGYM)}.pddl"
    bundled = bundled_worlds()
    if isinstance(source, str) and name.lower() in bundled:
        return bundled[name.lower()]
    if not os.path.exists(name):  # noqa: PTH110 (never raises)
        hint = "" if Path(name).suffix else nearest(name, bundled, cutoff=0.6)
        raise InputError(f"there is no such file or bundled world.{hint}", name)
    return Path(name)


def load_world(
    source: str | Path = DEFAULT_WORLD,
    *,
    domain: str | Path | None = None,
    presence: float | None = None,
    keep_types: bool = False,
    as_written: bool = False,
    max_steps: int | None = None,
) -> World:
    """Load a bundled name, a world file, a PDDL problem, or "pddlgym:FOLDER/PROBLEM".

    `as_written` leaves the thesis's prior off a Minecraft problem.
    """
    if presence is not None and not 0 <= presence <= 1:
        raise InputError(f"presence must be from 0 to 1, not {presence}.")
    if max_steps is not None and max_steps < 0:
        raise InputError(f"max_steps must be 0 or more, not {max_steps}.")
    path, share = locate(source), PRESENCE if presence is None else presence
    world: World
    if domain is None and path.suffix.lower() not in (".pddl", ".ppddl"):
        from simulator.world.file import load_spec
        from simulator.world.grid import grid_world

        world = grid_world(load_spec(path), share)
    else:
        from simulator.pddl.reading import reading
        from simulator.world.general import pddl_world
        from simulator.world.minecraft import minecraft_world

        problem = load_problem(path, _domain_file(source, path, domain))
        with reading(path):
            if _is_minecraft(problem):
                world = minecraft_world(
                    problem, path.stem, 1 if as_written else share, keep_types or as_written
                )
            elif presence is not None or keep_types:
                raise InputError("--presence and --keep-types are for worlds with blocks on a map.")
            else:
                world = pddl_world(problem, path.stem)
    return world if max_steps is None else replace(world, max_steps=max_steps)


def load_problem(path: Path, domain: Path) -> Problem:
    from simulator.pddl.reading import read_domain, read_problem

    return read_problem(read_pddl(path), read_domain(read_pddl(domain), domain), path)


def _domain_file(source: str | Path, path: Path, domain: str | Path | None) -> Path:
    from simulator.pddl.reading import domain_named_by

    if domain is not None:
        if path.suffix.lower() == ".toml":
            raise InputError("a world file has its own rules, and takes no --domain.", path)
        return Path(domain)
    if str(source).lower().startswith(PDDLGYM):
        return path.parent.parent / f"{path.parent.name.removesuffix('_test')}.pddl"
    if (name := domain_named_by(read_pddl(path), path)) != "minecraft":
        raise InputError(f"name the file of its domain, '{name}', with --domain.", path)
    return pddlgym_folder() / "minecraft.pddl"


def _is_minecraft(problem: Problem) -> bool:
    """PDDLGym's own rules, on a grid, with nothing uncertain yet."""
    if (
        problem.domain.name != "minecraft"
        or problem.choices
        or not importlib.util.find_spec("pddlgym")
    ):
        return False
    places = problem.members.get("static", ())
    lying = [atom[1] for atom in problem.init if atom[0] == "at"]
    return (
        problem.domain.schemas == _stock_domain().schemas
        and all(
            re.fullmatch(r"loc-(0|[1-9][0-9]{0,2})-(0|[1-9][0-9]{0,2})", place) for place in places
        )
        and [atom[1] in places for atom in problem.init if atom[0] == "agentat"] == [True]
        and len(lying) == len(set(lying))
        and all(_well_typed(atom, problem) for atom in (*problem.init, *problem.goal.true))
    )


def _well_typed(atom: Atom, problem: Problem) -> bool:
    return problem.domain.predicates.get(atom[0]) == tuple(
        problem.objects[each] for each in atom[1:]
    )


def _stock_domain() -> Domain:
    from simulator.pddl.reading import read_domain

    path = pddlgym_folder() / "minecraft.pddl"
    return read_domain(read_pddl(path), path)
