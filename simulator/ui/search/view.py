"""A sample, a page that looks into one kind of planner, and the models to do it with."""

from functools import partial
from pathlib import Path

from simulator.errors import InputError
from simulator.session.document import is_bundled
from simulator.session.search import Inquiry
from simulator.session.search_models import ABOUT, MODEL_SUFFIXES, READY_MADE, TRAINABLE, Models
from simulator.ui.kit.commands import Command
from simulator.ui.kit.dialogs import FileDialog
from simulator.ui.kit.fields import stepper
from simulator.ui.kit.layout import Box
from simulator.ui.kit.overlays import Menu
from simulator.ui.kit.theme import GAP, PAD, SMALL
from simulator.ui.kit.widgets import choices, meter, panel, segmented
from simulator.ui.panes import BAR, LAST_SAMPLE, tool
from simulator.ui.search.expansions import Expansions
from simulator.ui.search.genplan import GenPlanPage
from simulator.ui.search.latplan import LatPlanPage
from simulator.ui.search.page import Page, Subject
from simulator.ui.search.verdicts import Verdicts
from simulator.ui.view import Shell
from simulator.uncertainty.samples import Samples
from simulator.world.scene import MapWorld

PAGES = {
    "Expansions": "The states that each search expands",
    "Verdicts": "What the classifier says of each action",
    "GenPlan": "A plan forming out of noise",
    "LatPlan": "A plan imagined in pictures",
}


class SearchView:
    def __init__(self, shell: Shell) -> None:
        self.ui, self.session = shell.ui, shell.session
        self.models = Models(self.session, self._arrived)
        self.title, self.names = "Expansions", ["blind", "hFF", READY_MADE]
        self.sample = self.session.sample or 0
        self._inquiry = Inquiry(self.session.jobs["search"], self.session.world)
        self._made_for: tuple[object, ...] = ()
        self._pages: dict[str, Page] = {}
        self._folder: Path | None = None  # of the model last opened or saved
        self._menu_at = Box(0, 0, 0, 0)
        self._commands = {each.id: each for each in self._own_commands()}
        if (given := self.session.settings.planner.name) in ABOUT:
            self._arrived(given)

    @property
    def page(self) -> Page:
        """The pages start again with another world or sample."""
        world, seed = self.session.world, self.session.settings.seed
        if self._made_for != (world, seed, self.sample):
            self._made_for = (world, seed, self.sample)
            if world is not self._inquiry.world:
                self._inquiry = Inquiry(self._inquiry.lane, world)
            state = Samples(world, 1, seed, self.sample).state(0)
            scene = world.scene(state) if isinstance(world, MapWorld) else None
            subject = Subject(self.ui, self.models, self._inquiry, state, scene, self._commands)
            pages = (Expansions(subject, self.names), Verdicts(subject))
            made = (*pages, GenPlanPage(subject), LatPlanPage(subject))
            self._pages = dict(zip(PAGES, made, strict=True))
        return self._pages[self.title]

    def open(self, path: Path) -> None:
        self.models.open(path)
        self._folder = path.parent

    def _arrived(self, method: str) -> None:
        if method in TRAINABLE:
            self.names[-1] = method
            judging = self.title == "Verdicts" and method in self.models.judges
            self.title = "Verdicts" if judging else "Expansions"
        else:
            self.title = next(each for each in PAGES if each.lower() == method)

    def _own_commands(self) -> list[Command]:
        models = self.models
        return [
            Command("page", "Next page", "tab", self._next_page),
            Command("next-sample", "Next sample", ".", lambda: self._show(self.sample + 1)),
            Command("last-sample", "Previous sample", ",", lambda: self._show(self.sample - 1)),
            Command("open-model", "Open a model…", "o", self._browse, "folder"),
            Command("train", "Train a model for this world", "l", self._offer, "bolt"),
            Command("train-classifier", "", "", partial(models.train, "classifier"), "bolt"),
            Command("stop", "Stop training", "escape", models.stop, "cross", lambda: models.busy),
            Command(
                "save-model",
                "Save the trained model…",
                "s",
                self._save,
                "save",
                lambda: models.trained,
            ),
        ]

    def commands(self) -> list[Command]:
        return [*self.page.commands(), *(each for each in self._commands.values() if each.keys)]

    def _show(self, sample: int) -> None:
        self.sample = max(0, min(LAST_SAMPLE, sample))

    def _next_page(self) -> None:
        titles = list(PAGES)
        self.title = titles[(titles.index(self.title) + 1) % len(titles)]

    def _browse(self) -> None:
        usual = (self._folder, self.session.storage.models)
        folder = next((each for each in usual if each and each.is_dir()), Path.cwd())
        self.ui.open(FileDialog("Open a model", folder, MODEL_SUFFIXES, self.open))

    def _offer(self) -> None:
        titles = {name: f"{name}: {ABOUT[name]}" for name in TRAINABLE}
        self.ui.open(Menu(self._menu_at, choices("train", titles, "", self.models.train)))

    def _save(self) -> None:
        assert self.models.trained
        method, model = self.models.trained

        def write(path: Path) -> None:
            if is_bundled(path):
                raise InputError("bundled files are never overwritten.", path)
            model.save(path)
            self._folder, self.session.notice = path.parent, f"Saved {path.name}"

        folder = self._folder or Path.cwd()
        self.ui.open(FileDialog("Save the model", folder, (".json",), write, f"{method}.json"))

    def update(self, seconds: float) -> None:
        self.page.update(seconds)

    def draw(self, box: Box) -> None:
        self._toolbar(panel(self.ui, box.cut_top(BAR, GAP)))
        self.page.draw(box)

    def _toolbar(self, line: Box) -> None:
        ui, models, commands = self.ui, self.models, self._commands
        pages = choices("page", PAGES, self.title, partial(setattr, self, "title"), "tab")
        segmented(ui, line.cut_left(356, PAD), dict(zip(PAGES, pages, strict=True)))
        ui.text("Sample", line.cut_left(50), SMALL, ui.theme.muted)
        stepper(ui, line.cut_left(112, PAD), "sample", self.sample, self._show, 0, LAST_SAMPLE)
        if models.busy:
            tool(ui, line, commands["stop"])
            words, track = line.cut_right(min(line.w, 300)).inset(GAP, 0).rows(2)
            ui.text(models.stage.name, words, SMALL)
            meter(ui, track.middle(track.w, 6), models.stage.share, ui.theme.accent)
            return
        tool(ui, line, commands["open-model"], "Open a model")
        tool(ui, line, commands["train"], "Train")
        self._menu_at = Box(line.right, line.y, 0, line.h)
        if models.trained:
            tool(ui, line, commands["save-model"])
