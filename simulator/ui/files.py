"""Opening and saving, and the questions that keep work from being lost."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import platformdirs

from simulator.errors import InputError
from simulator.files import read_text
from simulator.pddl.plans import read_plan
from simulator.planning.task import Plan
from simulator.session.document import WORLD_SUFFIXES, Document, NoDomain, domain_near, is_bundled
from simulator.session.session import UNFINISHED
from simulator.session.story import counted
from simulator.ui.kit.commands import Command
from simulator.ui.kit.dialogs import Answers, FileDialog, Question
from simulator.ui.picker import NewWorld, Picker
from simulator.ui.view import Shell
from simulator.world.general import PddlWorld

PLAN_SUFFIXES = (".plan", ".txt", ".soln", ".sol", "sas_plan")


class Files:
    def __init__(self, shell: Shell, reveal: Callable[[], object]) -> None:
        """`reveal` is called once a world or a plan has been opened."""
        self.reveal = reveal
        self.shell, self.ui, self.session = shell, shell.ui, shell.session
        self._folder: Path | None = None

    def commands(self) -> list[Command]:
        session = self.session

        def editable() -> bool:
            return not isinstance(session.document.source, PddlWorld)

        return [
            Command("worlds", "Choose a world…", "w", self._pick, "menu"),
            Command("new", "New world…", "ctrl+n", self.new, "plus"),
            Command("open", "Open a world or a plan…", "ctrl+o", self.browse, "folder"),
            Command("save", "Save the world", "ctrl+s", self.save, "save", editable),
            Command("save-as", "Save the world as…", "ctrl+shift+s", self.save_as, "", editable),
            Command(
                "save-plan",
                "Save this plan…",
                "ctrl+e",
                self._save_shown_plan,
                "route",
                lambda: session.row,
            ),
        ]

    def recent(self) -> list[Command]:
        paths = map(Path, self.session.storage.preferences.recent)
        return [
            Command(
                f"recent:{path}",
                f"{path.name}  ({path.parent.name})",
                "",
                partial(self.open_path, path),
                "file",
            )
            for path in paths
        ]

    @property
    def folder(self) -> Path:
        """Where a dialog starts."""
        document = self.session.document
        own = document.path.parent if document.path and document.writable else None
        usual = (self._folder, own, platformdirs.user_documents_path())
        return next((each for each in usual if each and each.is_dir()), Path.home())

    def ask_path(
        self, title: str, suffix: str, write: Callable[[Path], object], part: str = ""
    ) -> None:
        """Ask where to write a file, starting from the name of the world and of the part saved."""

        def chosen(path: Path) -> None:
            if is_bundled(path):
                raise InputError(
                    "bundled files are never overwritten. Choose another folder.", path
                )
            write(path)
            self._folder = path.parent

        stem = self.session.document.stem(part)
        self.ui.open(FileDialog(title, self.folder, (suffix,), chosen, stem + suffix))

    def _pick(self) -> None:
        self.ui.open(Picker(self.session, self.open_world, self.browse, self.new))

    def new(self) -> None:
        def create(document: Document) -> None:
            self.session.open(document)
            self.shell.show("Edit")

        self.ui.open(NewWorld(lambda spec: self.leaving(partial(create, Document.new(spec)))))

    def browse(self) -> None:
        suffixes = WORLD_SUFFIXES + PLAN_SUFFIXES
        self.ui.open(FileDialog("Open a world or a plan", self.folder, suffixes, self.open_path))

    def open_path(self, path: Path) -> None:
        """A world replaces the open one. Anything else is read as a plan, and pinned."""
        if path.suffix.lower() in WORLD_SUFFIXES:
            self.open_world(path)
            return
        self.session.pin(read_plan(read_text(path), self.session.world.task, path), path.stem)
        self.session.notice = f"Pinned {path.name}"
        self.reveal()

    def open_world(self, name: str | Path, domain: Path | None = None) -> None:
        if isinstance(name, Path) and name.suffix.lower() != ".toml" and not domain:
            try:
                domain = domain_near(name)
            except NoDomain:
                title, then = f"Choose the domain of {name.name}", partial(self.open_world, name)
                self.ui.open(FileDialog(title, name.parent, WORLD_SUFFIXES[1:], then))
                return
        document = Document.open(name, domain)
        self.ui.overlays.clear()
        self.leaving(partial(self._open, document))

    def _open(self, document: Document) -> None:
        self.session.open(document)
        self.reveal()

    def leaving(self, then: Callable[[], object]) -> None:
        """Do something that drops the open world, once all work is saved or given up."""
        document = self.session.document
        plans = partial(self._leaving_plans, then)
        if not document.dirty:
            plans()
            return
        answers: Answers = {"Save": partial(self.save, plans), "Discard": plans, "Cancel": None}
        self.ui.open(
            Question("Save your changes?", f"{document.name} has unsaved changes.", answers)
        )

    def _leaving_plans(self, then: Callable[[], object]) -> None:
        plans = self.session.unsaved_plans
        if not plans:
            then()
            return
        save = partial(
            self._save_plan, *next(iter(plans.items())), partial(self._leaving_plans, then)
        )
        listed = (f"{title} ({counted(len(plan), 'step')})" for plan, title in plans.items())
        answers: Answers = {"Save": save, "Discard": then, "Cancel": None}
        title = "Save your plans?" if len(plans) > 1 else "Save your plan?"
        self.ui.open(Question(title, f"Not in any file yet: {', '.join(listed)}.", answers))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        document = self.session.document
        if not (document.path and document.writable and os.access(document.path, os.W_OK)):
            self.save_as(then)
        elif document.changed_on_disk():
            message = f"Another program has changed {document.path.name} since it was opened here."
            answers: Answers = {
                "Save as…": partial(self.save_as, then),
                "Replace": partial(self._write, then, document.path),
                "Cancel": None,
            }
            self.ui.open(Question("The file has changed", message, answers))
        else:
            self._write(then, document.path)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        self.ask_path("Save the world", self.session.document.suffix, partial(self._write, then))

    def _write(self, then: Callable[[], object], path: Path) -> None:
        self.session.save(path)
        then()

    def _save_shown_plan(self) -> None:
        sketch, row = self.session.sketch, self.session.row
        if sketch and sketch.plan:
            self._save_plan(sketch.plan, UNFINISHED)
        elif row:
            self._save_plan(row.plan, row.title)

    def _save_plan(self, plan: Plan, title: str, then: Callable[[], object] = lambda: None) -> None:
        def write(path: Path) -> None:
            self.session.save_plan(plan, path)
            then()

        self.ask_path(f"Save {title}", ".plan", write, title)

    def offer_recovery(self) -> None:
        storage = self.session.storage
        if (orphan := storage.orphan()) is None:
            return
        path, draft = orphan

        def recover() -> None:
            self.session.recover(draft)
            storage.discard(path)
            self.shell.show("Edit" if draft.dirty and not draft.sketch else "Watch")

        work = "changes" if draft.dirty else "plans"
        message = f"Hedgecraft ended while {draft.name} had unsaved {work}."
        answers: Answers = {
            "Recover": partial(self.leaving, recover),
            "Discard": partial(storage.discard, path),
            "Later": None,
        }
        self.ui.open(Question("Recover unsaved work?", message, answers))
