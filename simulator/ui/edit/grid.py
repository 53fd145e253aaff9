"""Editing a grid world."""

from collections.abc import Callable, Mapping, Sequence

from simulator.ui.board.board import likeliest
from simulator.ui.edit.editor import Brush, apply
from simulator.ui.edit.forms import Forms
from simulator.ui.kit import art
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.widgets import percent
from simulator.ui.view import Shell
from simulator.world import edits
from simulator.world.spec import CERTAIN, GROUND, HOME, START, THESIS_SITE, Cell, WorldSpec


class GridEditor:
    def __init__(self, shell: Shell, choose: Callable[[str], None]) -> None:
        self.shell, self.forms, self.page = shell, Forms(shell, choose), "World"

    @property
    def pages(self) -> Mapping[str, Callable[[Box], None]]:
        forms = self.forms
        return {
            "World": forms.world,
            "Site": forms.site,
            "Events": forms.events,
            "Craft": forms.recipes,
        }

    def brushes(self) -> Sequence[Brush]:
        spec = self.forms.spec
        return [
            *(
                Brush(key, art.block_sprite(kind), kind.capitalize())
                for key, kind in CERTAIN.items()
            ),
            Brush(START, "agent-0", "The start"),
            Brush(HOME, "home", "Home: the goal then includes standing on it"),
            *(
                Brush(key, art.block_sprite(likeliest(spec.odds(key))), _about(spec, key), key)
                for key in (THESIS_SITE, *spec.sites, *spec.displaced)
            ),
        ]

    def commands(self) -> Sequence[Command]:
        return list(self.forms.new_sites().values())

    def chosen(self, brush: str) -> None:
        if brush in (*self.forms.spec.sites, *self.forms.spec.displaced):
            self.forms.letter, self.page = brush, "Site"

    def paint(self, cells: Sequence[Cell], brush: str | None) -> None:
        apply(self.shell, lambda: edits.paint(self.forms.spec, cells, brush or GROUND))

    def grab(self, source: Cell) -> Callable[[Cell], None]:
        spec = self.forms.spec
        self.chosen(edits.letter_at(spec, source))
        return lambda target: apply(self.shell, lambda: edits.drag(spec, source, target))

    def describe(self, cell: Cell) -> str:
        spec = self.forms.spec
        letter = edits.letter_at(spec, cell)
        names = {GROUND: "Ground", START: "The start", HOME: "Home"}
        text = names.get(letter) or CERTAIN.get(letter, "").capitalize() or _about(spec, letter)
        causes = [name for name, event in spec.events.items() if letter in event.clears]
        return f"{text}; cleared by {', '.join(causes)}" if causes else text


def _about(spec: WorldSpec, letter: str) -> str:
    if letter in spec.displaced:
        blocks = ", ".join(f"{count} {kind}" for kind, count in spec.displaced[letter].items())
        return f"Site {letter}: exactly {blocks or 'nothing'} among {spec.count(letter)} cells"
    odds = ", ".join(f"{kind} {percent(chance)}" for kind, chance in spec.odds(letter).items())
    return f"Site {letter}: {odds or 'always bare'}"
