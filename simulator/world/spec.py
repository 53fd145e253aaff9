"""A grid world as its file states it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Cell = tuple[int, int]  # (row, column)

GROUND, START, HOME, THESIS_SITE = ".", "A", "H", "?"
TERRAIN = ("wall", "water")
BLOCKS = ("wood", "stone", "dirt")
CERTAIN = {"#": "wall", "~": "water", "W": "wood", "S": "stone", "D": "dirt"}
BUILT_IN = (GROUND, START, HOME, THESIS_SITE, *CERTAIN)

PRESENCE = 0.7
THESIS_KINDS = {"dirt": 0.4, "stone": 0.3, "wood": 0.3}  # given that a block is present
BASE_RECIPES: Mapping[str, Mapping[str, int]] = {"plank": {"wood": 1}}

MAX_SIDE, MAX_SITES, MAX_ITEMS, MAX_EVENTS, MAX_COUNT, MAX_STEPS = 256, 10_000, 64, 256, 1000, 10**6


class EventSpec(NamedTuple):
    chance: float
    clears: str  # map letters


@dataclass(frozen=True)
class WorldSpec:
    rows: tuple[str, ...]
    name: str = "Untitled"
    about: str = ""
    goal: Mapping[str, int] = field(default_factory=dict)
    sites: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    displaced: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    events: Mapping[str, EventSpec] = field(default_factory=dict)
    recipes: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    sight: int | Literal["all"] = 1
    max_steps: int | None = None

    @property
    def size(self) -> Cell:
        return len(self.rows), len(self.rows[0])

    @property
    def all_recipes(self) -> Mapping[str, Mapping[str, int]]:
        return {**BASE_RECIPES, **self.recipes}

    @property
    def block_kinds(self) -> tuple[str, ...]:
        """The three built-in kinds, and any other that a site names."""
        named = (kind for each in (*self.sites.values(), *self.displaced.values()) for kind in each)
        return tuple(dict.fromkeys([*BLOCKS, *(kind for kind in named if kind not in TERRAIN)]))

    @property
    def site_letters(self) -> set[str]:
        """The letters whose cells are uncertain. An event makes a certain letter so."""
        cleared = (letter for event in self.events.values() for letter in event.clears)
        return {THESIS_SITE, *self.sites, *self.displaced, *cleared}

    def cells(self) -> Iterator[tuple[Cell, str]]:
        """Every cell that is not plain ground, with its letter."""
        for row, letters in enumerate(self.rows):
            for column, letter in enumerate(letters):
                if letter != GROUND:
                    yield (row, column), letter

    def find(self, letter: str) -> Cell | None:
        places = ((row, text.index(letter)) for row, text in enumerate(self.rows) if letter in text)
        return next(places, None)

    def count(self, letter: str) -> int:
        return sum(row.count(letter) for row in self.rows)

    def odds(self, letter: str) -> Mapping[str, float]:
        """What a cell with this letter holds, before events. The rest is bare ground."""
        if letter == THESIS_SITE:
            return {kind: PRESENCE * share for kind, share in THESIS_KINDS.items()}
        if letter in self.displaced:
            return {
                kind: n / max(self.count(letter), 1) for kind, n in self.displaced[letter].items()
            }
        return {CERTAIN[letter]: 1.0} if letter in CERTAIN else self.sites.get(letter, {})

    def kinds_on_map(self) -> set[str]:
        letters = set().union(*self.rows)
        return {kind for each in letters for kind, chance in self.odds(each).items() if chance > 0}
