"""The inspector's forms for a grid world: its rules, a site's odds, events and recipes."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from simulator.errors import InputError
from simulator.session.story import counted
from simulator.ui.edit.editor import LINE, apply, form_line, form_note
from simulator.ui.kit import art
from simulator.ui.kit.commands import Command
from simulator.ui.kit.fields import field, stepper, wrapping_field
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import CONTROL, GAP, STRONG, TIGHT
from simulator.ui.kit.widgets import button, caption, choices, dropdown, labelled_slider, percent
from simulator.ui.view import Shell
from simulator.world import edits
from simulator.world.spec import (
    BASE_RECIPES,
    CERTAIN,
    MAX_COUNT,
    MAX_SIDE,
    MAX_STEPS,
    TERRAIN,
    THESIS_SITE,
    EventSpec,
    WorldSpec,
)


class Forms:
    def __init__(self, shell: Shell, choose: Callable[[str], None]) -> None:
        self.shell, self.ui, self.choose = shell, shell.ui, choose
        self.letter = ""  # of the site in the form

    @property
    def spec(self) -> WorldSpec:
        source = self.shell.session.document.source
        assert isinstance(source, WorldSpec)
        return source

    def _edit(self, edit: Callable[..., WorldSpec], *arguments: Any) -> None:
        apply(self.shell, lambda: edit(self.spec, *arguments))

    def _set(self, name: str, value: Any) -> None:
        self._edit(partial(replace, **{name: value}))

    def world(self, box: Box) -> None:
        ui, spec = self.ui, self.spec
        (rows, columns), limit = spec.size, spec.max_steps
        field(ui, box.cut_top(LINE, TIGHT), "name", spec.name, partial(self._set, "name"), "A name")
        wrapping_field(
            ui, box, "about", spec.about, partial(self._set, "about"), "One line about it"
        )
        line = form_line(ui, box, "Rows")
        stepper(
            ui,
            line,
            "rows",
            rows,
            lambda n: self._edit(edits.resize, n, self.spec.size[1]),
            1,
            MAX_SIDE,
        )
        line = form_line(ui, box, "Columns")
        stepper(
            ui,
            line,
            "columns",
            columns,
            lambda n: self._edit(edits.resize, self.spec.size[0], n),
            1,
            MAX_SIDE,
        )
        line = form_line(ui, box, "Sight", tip="How far the agent sees. Below 0 it sees all.")
        sight = -1 if spec.sight == "all" else spec.sight
        stepper(
            ui,
            line,
            "sight",
            sight,
            lambda n: self._set("sight", "all" if n < 0 else n),
            -1,
            2 * MAX_SIDE,
            "all",
        )
        line = form_line(ui, box, "Step limit", tip="Below 1 there is no limit.")
        stepper(
            ui, line, "limit", -1 if limit is None else limit, self._limit, -1, MAX_STEPS, "none"
        )
        box.cut_top(TIGHT)
        caption(ui, box.cut_top(20, TIGHT), "Goal", "at least")
        for item in self._items():
            line = form_line(ui, box, item, art.item_sprite(item))
            change = partial(self._edit, edits.set_goal, item)
            stepper(ui, line, f"goal:{item}", spec.goal.get(item, 0), change, 0, MAX_COUNT)

    def _limit(self, steps: int) -> None:
        """From none, a limit starts at a length that suits the map."""
        session = self.shell.session
        session.settings = replace(session.settings, max_steps=None)
        if steps == 0 and self.spec.max_steps is None:
            steps = 2 * sum(self.spec.size)
        self._set("max_steps", steps if steps > 0 else None)

    def _items(self) -> list[str]:
        return list(dict.fromkeys([*self.spec.all_recipes, *self.spec.block_kinds]))

    def site(self, box: Box) -> None:
        ui, spec = self.ui, self.spec
        letters = [*spec.sites, *spec.displaced]
        places = box.cut_top(CONTROL, GAP).columns(2, TIGHT)
        for place, (label, command) in zip(places, self.new_sites().items(), strict=True):
            button(ui, place, command, label)
        if not letters:
            form_note(
                ui,
                box,
                "A site is a cell that may hold a block. ? has the thesis's odds; "
                "add a kind of site to set your own.",
            )
            return
        letter = self.letter if self.letter in letters else letters[0]
        head = box.cut_top(LINE, TIGHT)
        remove = partial(self._edit, edits.remove_site, letter)
        button(
            ui,
            head.cut_right(LINE),
            Command("remove-site", "Remove this kind of site", "", remove, "cross"),
        )
        ui.text(f"Site {letter}, on {counted(spec.count(letter), 'cell')}", head, STRONG)
        (self._displaced if letter in spec.displaced else self._odds)(box, letter)

    def new_sites(self) -> dict[str, Command]:
        kinds = (
            ("Site", "New sites, each drawn on its own", "n", False),
            ("Displaced", "New sites that share k blocks", "shift+n", True),
        )
        return {
            label: Command(f"add:{label}", tip, key, partial(self._add_site, displaced), "plus")
            for label, tip, key, displaced in kinds
        }

    def _add_site(self, displaced: bool) -> None:
        spec, letter = edits.add_site(self.spec, displaced)
        self._edit(lambda _: spec)
        self.choose(letter)

    def _odds(self, box: Box, letter: str) -> None:
        ui, odds = self.ui, self.spec.sites[letter]

        def change(kind: str, share: float) -> None:
            self._edit(edits.set_odds, letter, kind, round(share, 2))

        for kind in (*self.spec.block_kinds, *TERRAIN):
            chance, line = odds.get(kind, 0), box.cut_top(LINE)
            ui.sprite(art.block_sprite(kind), line.cut_left(22, 6).center, 22)
            labelled_slider(
                ui, line, kind, percent(chance), chance, partial(change, kind), width=56
            )
        form_note(ui, box, f"Bare ground otherwise: {percent(max(0, 1 - sum(odds.values())))}")
        self._name_field(
            box, "new-kind", "Another kind, such as gold", lambda kind: change(kind, 0.2)
        )

    def _displaced(self, box: Box, letter: str) -> None:
        ui, spec = self.ui, self.spec
        form_note(ui, box, "Exactly this many of its cells hold each kind, and nobody knows which.")
        for kind in spec.block_kinds:
            line, change = (
                form_line(ui, box, kind, art.block_sprite(kind)),
                partial(self._edit, edits.set_displaced, letter, kind),
            )
            stepper(
                ui,
                line,
                f"displaced:{kind}",
                spec.displaced[letter].get(kind, 0),
                change,
                0,
                MAX_COUNT,
            )

    def events(self, box: Box) -> None:
        ui, spec = self.ui, self.spec
        form_note(
            ui, box, "An event, such as a fire, leaves every site of the lit letters bare at once."
        )
        on_map = [each for each in (THESIS_SITE, *CERTAIN) if spec.count(each)]
        for name, event in spec.events.items():
            head, change = box.cut_top(LINE, TIGHT), partial(self._edit, edits.set_event, name)
            button(
                ui,
                head.cut_right(LINE),
                Command(f"remove:{name}", "Remove this event", "", partial(change, None), "cross"),
            )
            ui.text(name, head, STRONG)
            slide = partial(self._chance, name)
            labelled_slider(
                ui,
                box.cut_top(LINE),
                "chance",
                percent(event.chance),
                event.chance,
                slide,
                width=56,
                name=name,
            )
            letters = list(dict.fromkeys([*spec.sites, *spec.displaced, *on_map, *event.clears]))
            for first in range(0, len(letters), 7):
                places = box.cut_top(LINE, TIGHT).columns(7, TIGHT)
                for letter, place in zip(letters[first:], places, strict=False):
                    lit = letter in event.clears
                    clears = event.clears.replace(letter, "") if lit else event.clears + letter
                    toggle = partial(change, event._replace(clears=clears))
                    command = Command(
                        f"clears:{name}:{letter}", f"Whether it clears {letter}", "", toggle
                    )
                    button(ui, place, command, letter, primary=lit)
            box.cut_top(GAP)
        self._name_field(box, "new-event", "A new event, such as fire", self._add_event)

    def _chance(self, name: str, share: float) -> None:
        self._edit(edits.set_event, name, self.spec.events[name]._replace(chance=round(share, 2)))

    def _add_event(self, name: str) -> None:
        if name not in self.spec.events:
            self._edit(
                edits.set_event, name, EventSpec(0.3, next(iter(self.spec.sites), THESIS_SITE))
            )

    def recipes(self, box: Box) -> None:
        ui, spec = self.ui, self.spec
        form_note(ui, box, "Crafting takes one step, anywhere, and uses up the parts.")
        for item, parts in spec.all_recipes.items():
            head = box.cut_top(LINE, TIGHT)
            others = {part: part for part in self._items() if part != item and part not in parts}
            if others:
                menu = partial(choices, f"part:{item}", others, "", partial(self._add_part, item))
                dropdown(
                    ui,
                    head.cut_right(112, TIGHT),
                    Command(f"parts:{item}", "Add a part", "", menu),
                    "Add a part",
                    menu,
                )
            ui.sprite(art.item_sprite(item), head.cut_left(24, 6).center, 24)
            ui.text(item, head, STRONG)
            for part, count in parts.items():
                line = form_line(ui, box, f"takes {part}")
                least = int(item in BASE_RECIPES and len(parts) == 1)
                stepper(
                    ui,
                    line,
                    f"recipe:{item}:{part}",
                    count,
                    partial(self._edit, edits.set_part, item, part),
                    least,
                    MAX_COUNT,
                )
            box.cut_top(GAP)
        self._name_field(box, "new-recipe", "A new item, such as stick", self._add_recipe)

    def _add_part(self, item: str, part: str) -> None:
        self._edit(edits.set_part, item, part, 1)

    def _add_recipe(self, item: str) -> None:
        if item in self._items():
            raise InputError(f"this world already has {item}.")
        self._add_part(item, "plank")

    def _name_field(self, box: Box, name: str, hint: str, add: Callable[[str], object]) -> None:
        def commit(text: str) -> None:
            if words := unicodedata.normalize("NFC", text).lower().split():
                add("-".join(words))

        field(self.ui, box.cut_top(LINE, TIGHT), name, "", commit, hint)
