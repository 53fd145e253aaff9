"""The open world as a file: its edits, and whether they are saved."""

import contextlib
import importlib.util
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from simulator.errors import InputError
from simulator.files import WORLDS, read_text, write_atomically
from simulator.pddl.reading import domain_named_by, read_domain, read_problem
from simulator.planning.lifted import Problem
from simulator.session.history import History
from simulator.session.storage import Draft
from simulator.uncertainty.world import World
from simulator.world.file import MAX_WORLD_BYTES, read_spec
from simulator.world.general import PddlWorld
from simulator.world.grid import grid_world
from simulator.world.loading import load_world, locate, pddlgym_folder
from simulator.world.minecraft import MinecraftWorld, minecraft_world
from simulator.world.minecraft_edits import problem_text
from simulator.world.saving import spec_text
from simulator.world.spec import WorldSpec

# A grid world, a PDDLGym problem, or a world of another domain, which cannot be edited here.
Source = WorldSpec | Problem | PddlWorld
WORLD_SUFFIXES = (".toml", ".pddl", ".ppddl")


class NoDomain(InputError):
    """A problem's domain file has to be named by the user."""


def is_bundled(path: Path) -> bool:
    """Whether a file is one of those that come with Hedgecraft or with PDDLGym."""
    folders = [WORLDS, *([pddlgym_folder()] if importlib.util.find_spec("pddlgym") else [])]
    return any(path.resolve().is_relative_to(folder.resolve()) for folder in folders)


def domain_near(problem: Path) -> Path | None:
    """A problem's domain file, in its folder or one of the two above. Minecraft needs none."""
    wanted = domain_named_by(read_text(problem), problem)
    for folder in problem.resolve().parents[:3]:
        for path in (folder / "domain.pddl", folder / f"{wanted}.pddl"):
            with contextlib.suppress(InputError):
                if read_domain(read_text(path), path).name == wanted:
                    return path
    if wanted != "minecraft":
        raise NoDomain(f"its domain, '{wanted}', is in no file nearby.", problem)
    return None


@dataclass
class Document:
    history: History[Source]
    saved: Source | None  # what the file holds, or the untouched new world
    path: Path | None = None
    original: str = ""  # the file's text, whose comments a save keeps
    opened: tuple[str, str | None] | None = None  # what `open` needs for a problem of any domain
    rules: str = ""  # the text of that domain, where the user named its file

    @classmethod
    def new(cls, spec: WorldSpec) -> Self:
        return cls(History(spec), spec)

    @classmethod
    def open(cls, name: str | Path, domain: str | Path | None = None) -> Self:
        path = locate(name)
        if domain is None and path.suffix.lower() not in WORLD_SUFFIXES[1:]:
            text = read_text(path, MAX_WORLD_BYTES)
            spec = read_spec(text, path, finished=False)
            return cls(History(spec), spec, path, text)
        world = load_world(name, domain=domain)
        assert isinstance(world, MinecraftWorld | PddlWorld)
        if isinstance(world, MinecraftWorld):
            return cls(History(world.problem), world.problem, path, read_text(path))
        problem = str(path.resolve() if path == Path(name) else name)
        opened = (problem, str(Path(domain).resolve()) if domain else None)
        rules = read_text(Path(domain)) if domain else ""
        return cls(History(world), world, path, read_text(path), opened, rules)

    @classmethod
    def recovered(cls, draft: Draft) -> Self:
        if draft.reopen:
            return cls.open(*draft.reopen)
        source: Source
        if draft.suffix == ".toml":
            source = read_spec(draft.text, Path(f"{draft.name}.toml"), finished=False)
            source = replace(source, name=draft.name)
        else:
            domain = read_domain(read_text(pddlgym_folder() / "minecraft.pddl"))
            source = read_problem(draft.text, domain)
        saved, path = None if draft.dirty else source, Path(draft.path) if draft.path else None
        return cls(History(source), saved, path, draft.original)

    @property
    def source(self) -> Source:
        return self.history.present

    @property
    def name(self) -> str:
        if isinstance(self.source, Problem) and self.path:
            return self.path.stem
        return self.source.name

    def stem(self, part: str = "") -> str:
        """A file name, with no suffix, for the world or for a part that belongs to it."""
        return re.sub(r"\W+", "-", f"{self.name[:60]} {part[:30]}".lower()).strip("-") or "world"

    @property
    def suffix(self) -> str:
        return ".toml" if isinstance(self.source, WorldSpec) else ".pddl"

    @property
    def dirty(self) -> bool:
        return self.source is not self.saved and self.source != self.saved

    @property
    def writable(self) -> bool:
        return self.path is not None and not is_bundled(self.path)

    def world(self, source: Source, presence: float, keep_types: bool) -> World:
        if isinstance(source, WorldSpec):
            return grid_world(source, presence)
        if isinstance(source, Problem):
            return minecraft_world(source, self.name, presence, keep_types)
        return source

    def text(self) -> str:
        if isinstance(self.source, WorldSpec):
            return spec_text(self.source, self.original)
        if isinstance(self.source, Problem):
            return problem_text(self.source, self.original)
        return self.original

    def draft(self) -> Draft:
        path = str(self.path.resolve()) if self.path else None
        return Draft(
            self.name, self.suffix, self.text(), path, self.original, self.dirty, self.opened
        )

    def changed_on_disk(self) -> bool:
        """Whether another program has written the file since it was opened or saved."""
        if self.path is None or not self.path.is_file():
            return False
        return read_text(self.path) != self.original

    def save(self, path: Path) -> None:
        if is_bundled(path):
            raise InputError("bundled worlds are never overwritten. Choose another folder.", path)
        text = self.text()
        write_atomically(path, text)
        self.path, self.original, self.saved = path, text, self.source
