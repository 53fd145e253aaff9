"""Everything that the window shows, and every way to change it."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from simulator.errors import InputError
from simulator.execution.agent import OnFail
from simulator.execution.evaluation import Runs
from simulator.files import write_atomically
from simulator.pddl.plans import plan_text
from simulator.planning.task import Plan
from simulator.robust.likeliest import Likeliest
from simulator.robust.scores import Weights
from simulator.robust.stress import Edit, Stress
from simulator.session.analysis import Analysis, Row
from simulator.session.document import Document, Source
from simulator.session.jobs import Jobs
from simulator.session.playback import Playback
from simulator.session.run import Run
from simulator.session.settings import MODEL_FREE, Settings
from simulator.session.sketch import Sketch
from simulator.session.storage import Draft, KeptPlan, Storage
from simulator.session.work import stress_job
from simulator.uncertainty.world import World
from simulator.world.spec import Cell

DRAFT_DELAY = 1.0  # seconds from a change to the copy that survives a crash
UNFINISHED = "Unfinished"


@dataclass
class Lens:
    """How the run is looked at. A recording keeps it."""

    belief: bool = False
    misses: bool = False
    detail: str = "Matrix"


class Session:
    def __init__(
        self,
        document: Document,
        settings: Settings | None = None,
        *,
        sample: int | None = None,
        storage: Storage | None = None,
        jobs: Jobs | None = None,
    ) -> None:
        """With no sample given, it picks one in which the best plan has to be repaired."""
        self.settings = settings or Settings()
        self.storage, self.jobs = storage or Storage(), jobs or Jobs()
        self.planners = {**MODEL_FREE, self.settings.planner.name: self.settings.planner}
        self.clock, self.lens, self.notice = Playback(), Lens(), ""
        self._load(document, self._build(document, document.source, self.settings), sample)

    def _load(self, document: Document, world: World, sample: int | None = None) -> None:
        self.document, self.sample = document, sample
        self.analysis = Analysis(self.jobs, world, self.settings)
        self.analysis.cancel()
        self._choice: tuple[Plan, bool] | None = None  # a plan, and whether it is the hedged one
        self.sketch: Sketch | None = None  # the plan that is being made by hand
        self._kept: object = None  # the work that the last draft held
        self._unkept = 0.0  # seconds for which there has been more
        self.run: Run | None = None
        self.stressed: Stress | None = None
        self._drop_run()
        if document.path and document.writable:
            self._remember(document.path)

    @property
    def world(self) -> World:
        return self.analysis.world

    @property
    def row(self) -> Row | None:
        """The chosen plan. Until the user chooses, it is the best."""
        running = (row for row in self.analysis.rows if self.run and row.plan == self.run.plan)
        return self._chosen_row() or next((r for r in running if not r.hedged), self.analysis.best)

    def _chosen_row(self) -> Row | None:
        plan, hedged = self._choice or (None, False)
        rows = (r for r in self.analysis.rows if r.hedged == hedged and (hedged or r.plan == plan))
        return next(rows, None)

    def _outdated(self) -> bool:
        """Whether another plan should be running. One that is still improving is waited for."""
        run, row = self.run, self._chosen_row() or self.analysis.best
        if not run or not row or row.plan == run.plan or run.sabotage or run.start is not None:
            return False
        if row.hedged:
            return run.settings.on_fail is not OnFail.SKIP or not self.analysis.working_on("bounds")
        return row is not self.analysis.best or not self.analysis.waiting

    @property
    def busy(self) -> bool:
        return self.jobs.busy or self.analysis.pending or (self.analysis.current and not self.run)

    def update(self, seconds: float) -> None:
        """Take in finished work and start what is due. Raises InputError for work that failed."""
        self.analysis.update(seconds)
        self._keep_draft(seconds)
        self.jobs.poll()
        if not self.analysis.current:
            return
        if self._outdated():
            self._drop_run()
        if self.run is None and (self.analysis.ready or self._chosen_row()):
            self._play(self._new_run())

    def settle(self) -> None:
        """Wait for all work."""
        while self.busy:
            self.update(0.05)
            if not self.jobs.inline:
                time.sleep(0.01)

    # The world

    def open(self, document: Document) -> None:
        """Raises InputError, and changes nothing, if the world cannot be built."""
        settings = replace(self.settings, max_steps=None, presence=Settings.presence)
        world = self._build(document, document.source, settings)
        self.settings = settings
        self.storage.forget()
        self._load(document, world)

    def recover(self, draft: Draft) -> None:
        self.open(Document.recovered(draft))
        for kept in draft.pins:
            self.analysis.pins.add(kept.plan, kept.title)
        self.analysis.pins.safe = {kept.plan for kept in draft.pins if kept.safe}
        self.sketch = Sketch(self.world, draft.sketch) if draft.sketch else None
        self.keep_draft()

    def edit(self, source: Source, stroke: object = None) -> None:
        """Edits that name the same stroke undo together. The plan on show is pinned, to be hit."""
        if source == self.document.source:
            return
        world = self._build(self.document, source, self.settings)
        row = self.row
        if row and not row.hedged and self.analysis.current and not self.document.history.past:
            self.pin(row.plan, "" if row.plan in self.analysis.pins else "Original")
        self.document.history.change(source, stroke)
        self._edited(world)

    def undo(self) -> None:
        self.document.history.undo()
        self._edited(self._build(self.document, self.document.source, self.settings))

    def redo(self) -> None:
        self.document.history.redo()
        self._edited(self._build(self.document, self.document.source, self.settings))

    def save(self, path: Path) -> None:
        self.document.save(path)
        self._remember(path)
        self.notice = f"Saved {path.name}"
        self._try_keeping()

    def configure(self, **changes: Any) -> None:
        settings, world = replace(self.settings, **changes), self.world
        if settings == self.settings:
            return
        if changes.keys() & {"presence", "keep_types"}:
            world = self._build(self.document, self.document.source, settings)
        self.settings = settings
        self.analysis.pins.forget_figures()
        if self.sample is not None:
            self.sample = min(self.sample, settings.samples - 1)
        self._reanalyse(world)

    def reweigh(self, weights: Weights) -> None:
        self.settings = replace(self.settings, weights=weights)
        self.analysis.reweigh(self.settings)

    # Plans and runs

    def choose(self, row: Row | None = None, sample: int | None = None) -> None:
        """Run a plan, a sample, or a pair of them, from the start."""
        if row:
            self._choice = (row.plan, row.hedged)
        if sample is not None:
            self.sample = sample
        self._drop_run()

    def pin(self, plan: Plan, title: str = "") -> None:
        """Keep a plan among those ranked, whatever becomes of the world, and choose it.

        One that comes with a title is not the user's own work, and needs no saving.
        """
        if title:
            self.analysis.pins.safe.add(plan)
        self.analysis.pins.add(plan, title)
        self.analysis.note_pins()
        self._choice = (plan, False)
        self._reanalyse(self.world)

    def unpin(self, plan: Plan) -> None:
        del self.analysis.pins[plan]
        self._reanalyse(self.world)

    def save_plan(self, plan: Plan, path: Path) -> None:
        write_atomically(path, plan_text(plan))
        self.analysis.pins.safe.add(plan)
        self.notice = f"Saved {path.name}"

    @property
    def unsaved_plans(self) -> dict[Plan, str]:
        """Those that the user made or pinned and that no file holds, with their titles."""
        pins = self.analysis.pins
        titles = {plan: pin.title for plan, pin in pins.items()}
        if self.sketch and self.sketch.plan:
            titles.setdefault(self.sketch.plan, UNFINISHED)
        return {plan: title for plan, title in titles.items() if plan not in pins.safe}

    def sabotage(self, cell: Cell, kind: str) -> None:
        if self.run and self.run.episode:
            fork = self.run.forked(self.clock.position, cell, kind)
            self.clock.position = min(math.ceil(self.clock.position), self.clock.length)
            self.clock.lingered = 0
            self._keep_choice()
            self._play(fork)

    def stress(self, obstacles: bool = False) -> None:
        """Find the fewest edits that break the plan on show, then make them and play."""
        if (run := self.run) is None:
            return

        def receive(result: Stress | float) -> None:
            if isinstance(result, Stress):
                self.stressed = result
                self.play_stressed(result.sample, result.edits)

        self._keep_choice()
        self.stressed, self.lens.detail = None, "Stress"
        job = partial(stress_job, run.world, run.settings, run.plan, obstacles)
        self.jobs["stress"].submit(job, receive)

    def play_stressed(self, sample: Likeliest | None, edits: Sequence[Edit] = ()) -> None:
        if self.run and sample:
            self.clock.restart()
            self._play(self.run.from_state(sample.state, edits))

    def _keep_choice(self) -> None:
        if row := self.row:
            self._choice = (row.plan, row.hedged)

    def _new_run(self) -> Run:
        row = self.row
        if self.sample is None:
            self.sample = _eventful(row.runs) if row else 0
        settings = self.settings
        if row and row.hedged:
            settings = replace(settings, on_fail=OnFail.SKIP)
        return Run(self.world, settings, row.plan if row else (), self.sample)

    def _play(self, run: Run) -> None:
        self.run = run
        run.request(self.jobs["run"], self.clock)

    def _drop_run(self) -> None:
        self.run = None
        self.stressed = None
        self.jobs["run"].cancel()
        self.jobs["run"].warm()
        self.jobs["stress"].cancel()
        self.clock.load(0)
        self.clock.restart()

    def _reanalyse(self, world: World) -> None:
        if (old := self.sketch) and old.world is not world:
            self.sketch = Sketch(world, old.plan)
            if self.sketch.plan != old.plan:
                self.analysis.pins.add(old.plan, UNFINISHED)
                self.notice = "Your plan does not work in this world, and is pinned as it was"
        self.analysis.change(world, self.settings)
        self._drop_run()

    def _edited(self, world: World) -> None:
        pins = self.analysis.pins
        if len(pins.fitting(world.task)) < len(pins.fitting(self.world.task)):
            self.notice = "A pinned plan uses what is no longer in the world, and is set aside"
        self._reanalyse(world)

    def _keep_draft(self, seconds: float) -> None:
        self._unkept = 0 if self._work == self._kept else self._unkept + seconds
        if self._unkept >= DRAFT_DELAY:
            self._try_keeping()

    @property
    def _work(self) -> object:
        return self.document.source, list(self.analysis.pins), self.unsaved_plans

    def _try_keeping(self) -> None:
        self._kept = self._work
        try:
            self.keep_draft()
        except InputError as error:
            self.notice = f"No copy is kept against a crash: {error.cause}"

    def keep_draft(self) -> None:
        if not (self.document.dirty or self.unsaved_plans):
            self.storage.forget()
            return
        draft, pins = self.document.draft(), self.analysis.pins
        draft.pins = [KeptPlan(pin.title, plan, plan in pins.safe) for plan, pin in pins.items()]
        draft.sketch = self.sketch.plan if self.sketch else ()
        self.storage.keep(draft)

    def _remember(self, path: Path) -> None:
        if not isinstance(self.document.source, World):  # that would need its domain too
            self.storage.preferences.remember(path)
            self.storage.save_preferences()

    @staticmethod
    def _build(document: Document, source: Source, settings: Settings) -> World:
        world = document.world(source, settings.presence, settings.keep_types)
        return world if settings.max_steps is None else replace(world, max_steps=settings.max_steps)


def _eventful(runs: Runs) -> int:
    """The sample whose run makes the best opening: a success, after the longest repair."""
    merits = zip(runs.success, runs.replans > 0, runs.steps, strict=True)
    return max(enumerate(merits), key=lambda pair: pair[1])[0]
