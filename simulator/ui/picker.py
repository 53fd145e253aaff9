"""Choosing a world by its picture, and making a new one."""

import importlib.util
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import pygame

from simulator.errors import InputError
from simulator.session.session import Session
from simulator.ui.board.picture import thumbnail
from simulator.ui.kit.commands import Command
from simulator.ui.kit.dialogs import answer_row
from simulator.ui.kit.fields import stepper
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.overlays import dialog
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import BODY, CONTROL, GAP, PAD, SMALL, STRONG, TIGHT, WIDE
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import button, choices, row, segmented, spinner
from simulator.uncertainty.world import World
from simulator.world.edits import blank
from simulator.world.generators import GENERATORS, generate
from simulator.world.grid import grid_world
from simulator.world.loading import bundled_worlds, load_world, pddlgym_problems
from simulator.world.scene import MapWorld
from simulator.world.spec import WorldSpec

BUDGET = 0.008  # seconds of a frame in which new cards may be started
CARD = (228, 182)


def portrait(world: World, size: tuple[int, int]) -> pygame.Surface | None:
    """A world with each of its sites filled."""
    if not isinstance(world, MapWorld):
        return None
    start = world.start
    return thumbnail(world.scene(start.state, start.hidden), size, world.hidden_odds(start))


class Picker:
    def __init__(
        self,
        session: Session,
        choose: Callable[[str | Path], object],
        browse: Callable[[], object],
        new: Callable[[], object],
    ) -> None:
        self.choose, self.browse, self.new = choose, browse, new
        self.shelves: dict[str, list[str | Path]] = {"Bundled": [*bundled_worlds()]}
        if recent := session.storage.preferences.recent:
            self.shelves["Recent"] = [Path(each) for each in recent]
        if importlib.util.find_spec("pddlgym"):
            self.shelves["PDDLGym"] = [*pddlgym_problems("minecraft")]
            self.shelves["PDDLGym tests"] = [*pddlgym_problems("minecraft_test")]
        self.shelf, self.cursor, self._columns = "Bundled", 0, 1
        names, path = bundled_worlds().values(), session.document.path
        self.cursor = next((at for at, each in enumerate(names) if each == path), 0)
        self._cards: dict[tuple[str | Path, int], tuple[str, str, pygame.Surface | None]] = {}

    def draw(self, ui: Ui) -> None:
        lines = min(3, -(-len(self.shelves["Bundled"]) // 5))
        inside = dialog(ui, self, "Worlds", 1240, 108 + lines * (CARD[1] + GAP))
        head = inside.cut_top(CONTROL, PAD)
        for label, icon, keys, run in (
            ("Open…", "folder", "ctrl+o", self.browse),
            ("New…", "plus", "ctrl+n", self.new),
        ):
            command = Command(f"picker:{label}", label, keys, partial(self._leave, ui, run), icon)
            button(ui, head.cut_right(104, GAP), command, label)
        shelves = choices(
            "shelf", {name: name for name in self.shelves}, self.shelf, self._show, "tab"
        )
        segmented(
            ui, head.cut_left(116 * len(shelves)), dict(zip(self.shelves, shelves, strict=True))
        )
        names, self._columns = self.shelves[self.shelf], max(1, int(inside.w // CARD[0]))
        deadline = time.perf_counter() + BUDGET
        for index, card in scrolled(
            ui,
            inside,
            self.shelf,
            len(names),
            CARD[1],
            columns=self._columns,
            gap=GAP,
            follow=self.cursor,
        ):
            self._card(ui, card, names[index], index == self.cursor, time.perf_counter() < deadline)

    def _card(self, ui: Ui, box: Box, name: str | Path, chosen: bool, may_load: bool) -> None:
        inside = box.inset(GAP)
        frame = inside.cut_top(88, TIGHT)
        key = (name, ui.px(frame.w))
        if key not in self._cards and may_load:
            try:
                world = load_world(name)
                self._cards[key] = (world.name, world.about, portrait(world, ui.rect(frame).size))
            except InputError as error:
                self._cards[key] = (Path(name).name, error.cause, None)
        title, about, image = self._cards.get(key, ("", "", None))
        ui.fill(box, ui.theme.wash(ui.theme.raised, 0.5))
        row(ui, Region(f"world:{name}", box, about, click=partial(self.choose, name)), chosen)
        if image:
            ui.stamp(image, frame.center)
        elif title:
            ui.icon("file", frame.center, ui.theme.faint, 40)
        else:
            spinner(ui, frame)
        ui.text(title, inside.cut_top(22), STRONG)
        ui.paragraph(about, inside.inset(0, -1), SMALL, ui.theme.muted)

    def press(self, ui: Ui, key: str) -> None:
        names, shelves = self.shelves[self.shelf], list(self.shelves)
        moves = {"left": -1, "right": 1, "up": -self._columns, "down": self._columns}
        if key in moves:
            self.cursor = int(clamp(self.cursor + moves[key], 0, len(names) - 1))
        elif key == "return":
            self.choose(names[self.cursor])
        elif key == "tab":
            self._show(shelves[(shelves.index(self.shelf) + 1) % len(shelves)])
        elif key in ("ctrl+o", "ctrl+n"):
            self._leave(ui, self.browse if key == "ctrl+o" else self.new)
        elif key in ("escape", "w"):
            ui.close(self)

    def _show(self, shelf: str) -> None:
        self.shelf, self.cursor = shelf, 0

    def _leave(self, ui: Ui, then: Callable[[], object]) -> None:
        ui.close(self)
        then()


@dataclass(frozen=True)
class Blueprint:
    style: str = "blank"
    rows: int = 9
    columns: int = 13
    sites: int = 16
    seed: int = 1

    def spec(self) -> WorldSpec:
        if self.style == "blank":
            return blank(self.rows, self.columns)
        return generate(self.style, self.rows, self.columns, self.sites, self.seed, home=True)


@lru_cache(maxsize=1)
def _preview(blueprint: Blueprint, size: tuple[int, int]) -> pygame.Surface | None:
    return portrait(grid_world(blueprint.spec()), size)


class NewWorld:
    RANGES = (("rows", 3, 128), ("columns", 3, 128), ("sites", 0, 1000), ("seed", 0, 10**9))

    def __init__(self, create: Callable[[WorldSpec], object]) -> None:
        self.create, self.blueprint = create, Blueprint()

    def draw(self, ui: Ui) -> None:
        inside, blueprint = dialog(ui, self, "New world", 700, 470), self.blueprint
        answers = {"Create": self._create, "Cancel": None}
        answer_row(ui, inside.cut_bottom(CONTROL, PAD), answers, partial(ui.close, self))
        styles = {style: style.capitalize() for style in ("blank", *GENERATORS)}
        commands = choices("style", styles, blueprint.style, partial(self._set, "style"), "tab")
        segmented(ui, inside.cut_top(CONTROL, PAD), {each.title: each for each in commands})
        form = inside.cut_left(220, WIDE)
        for name, low, high in self.RANGES[: 2 if blueprint.style == "blank" else None]:
            line = form.cut_top(CONTROL, GAP)
            ui.text(name.capitalize(), line.cut_left(80), BODY, ui.theme.muted)
            stepper(ui, line, name, getattr(blueprint, name), partial(self._set, name), low, high)
        if image := _preview(blueprint, ui.rect(inside).size):
            ui.stamp(image, inside.center)

    def press(self, ui: Ui, key: str) -> None:
        styles = ["blank", *GENERATORS]
        if key == "tab":
            self._set("style", styles[(styles.index(self.blueprint.style) + 1) % len(styles)])
        elif key in ("return", "escape"):
            ui.close(self)
        if key == "return":
            self._create()

    def _create(self) -> None:
        self.create(self.blueprint.spec())

    def _set(self, name: str, value: Any) -> None:
        self.blueprint = replace(self.blueprint, **{name: value})
