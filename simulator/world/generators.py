"""Seeded worlds to start from."""

from collections.abc import Callable
from random import Random

from simulator.world.spec import GROUND, HOME, START, THESIS_SITE, Cell, WorldSpec

Map = dict[Cell, str]


def open_field(rows: int, columns: int, random: Random) -> Map:
    return {(row, column): GROUND for row in range(rows) for column in range(columns)}


def maze(rows: int, columns: int, random: Random) -> Map:
    """Corridors dug depth first, with a few more walls knocked out to make loops."""
    cells = dict.fromkeys(open_field(rows, columns, random), "#")
    trail, cells[0, 0] = [(0, 0)], GROUND
    while trail:
        row, column = trail[-1]
        ways = [way for way in _STEPS if cells.get((row + 2 * way[0], column + 2 * way[1])) == "#"]
        if not ways:
            trail.pop()
            continue
        down, right = random.choice(ways)
        trail.append((row + 2 * down, column + 2 * right))
        cells[row + down, column + right] = cells[trail[-1]] = GROUND
    for cell in cells:
        if sum(cell) % 2 and random.random() < 0.15:
            cells[cell] = GROUND
    return cells


def islands(rows: int, columns: int, random: Random) -> Map:
    """Round islands, each joined to the nearest earlier one by a causeway that may flood."""
    cells = dict.fromkeys(open_field(rows, columns, random), "~")
    centres = random.sample(list(cells), min(2 + rows * columns // 60, 200, len(cells)))
    for row, column in centres:
        for down, right in ((down, right) for down in range(-3, 4) for right in range(-3, 4)):
            if (row + down, column + right) in cells and down**2 + right**2 < random.uniform(3, 8):
                cells[row + down, column + right] = GROUND
    for place, here in enumerate(centres[1:], 1):
        there = min(
            centres[:place], key=lambda cell: abs(cell[0] - here[0]) + abs(cell[1] - here[1])
        )
        way = [(row, here[1]) for row in range(*sorted((here[0], there[0])))]
        way += [(there[0], column) for column in range(*sorted((here[1], there[1])))]
        wet = [cell for cell in (*way, (there[0], here[1])) if cells[cell] == "~"]
        cells.update(dict.fromkeys(wet, GROUND))
        cells.update(dict.fromkeys(random.sample(wet, min(len(wet), 1)), "b"))
    return cells


_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
GENERATORS: dict[str, Callable[[int, int, Random], Map]] = {
    "open field": open_field,
    "maze": maze,
    "islands": islands,
}


def generate(
    style: str,
    rows: int,
    columns: int,
    sites: int,
    seed: int,
    *,
    letter: str = THESIS_SITE,
    planks: int = 2,
    home: bool = False,
    max_steps: int | None = None,
) -> WorldSpec:
    """A map in one of the styles, with `sites` cells of a built-in letter, where they fit."""
    random = Random(seed)
    cells = GENERATORS[style](rows, columns, random)
    ground = [cell for cell, each in cells.items() if each == GROUND]
    random.shuffle(ground)
    cells.update(zip(ground, START + HOME * home + letter * sites, strict=False))
    return WorldSpec(
        rows=tuple("".join(cells[row, column] for column in range(columns)) for row in range(rows)),
        name=f"{style.capitalize()} {seed}",
        goal={"plank": planks},
        sites={"b": {"water": 0.2}} if "b" in cells.values() else {},
        max_steps=max_steps,
    )
