"""From worlds to the tasks that a method trains on."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from simulator.errors import InputError, import_extra
from simulator.learning.control.course import Course, Start
from simulator.learning.progress import Progress, quiet
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import World
from simulator.world.generators import GENERATORS, generate
from simulator.world.grid import GridWorld, grid_world
from simulator.world.spec import HOME, THESIS_SITE

_SAMPLES = 24  # in all, shared among the worlds, with at least one of each
_SMALL_SIDES, _TRIAL_SIDES = (5, 9), (22, 30)
_TRIAL_MAPS = 12
_MOST_WANTED = 3  # of any one item, on a practice map


def course_for(worlds: Sequence[World], seed: int = 0, progress: Progress = quiet) -> Course:
    """A world file lends its recipes and goal to small generated maps, whatever its own size.

    Any other world gives samples of itself.
    """
    import_extra("sklearn", "learn")  # before any work
    if not worlds:
        raise InputError("there is no task to learn from.")
    random, share = Random(seed), max(_SAMPLES // len(worlds), 1)
    maps = max(_TRIAL_MAPS // len(worlds), 1)
    starts: list[Start] = []
    trials: list[Start] = []
    for world in worlds:
        if isinstance(world, GridWorld):
            starts += [_practice_map(world, _SMALL_SIDES, random) for _ in range(share)]
            trials += [_practice_map(world, _TRIAL_SIDES, random) for _ in range(maps)]
        else:
            states = dict.fromkeys(map(Samples(world, share, seed).state, range(share)))
            starts += map(world.task.grounded, states)
    return Course.of(starts, seed, progress, trials)


def _practice_map(world: GridWorld, sides: tuple[int, int], random: Random) -> Start:
    """A map with the blocks that the goal takes, a few more, and a few of no use."""
    spec = world.spec
    goal = {item: min(count, _MOST_WANTED) for item, count in spec.goal.items()}
    demand = world.task.recipes.demand(goal, {})
    letters = {kind: chr(0x100 + place) for place, kind in enumerate(spec.block_kinds)}
    blocks = [
        letter
        for kind, letter in letters.items()
        for _ in range(demand.get(kind, 0) + random.randint(0, 2))
    ]
    drawn = generate(
        random.choice(list(GENERATORS)),
        random.randint(*sides),
        random.randint(*sides),
        len(blocks),
        random.getrandbits(32),
        home=spec.find(HOME) is not None,
    )
    random.shuffle(blocks)
    rows = tuple(
        "".join(blocks.pop() if each == THESIS_SITE else each for each in row.replace("b", "."))
        for row in drawn.rows
    )
    sites = {letter: {kind: 1.0} for kind, letter in letters.items()}
    small = grid_world(replace(drawn, rows=rows, sites=sites, goal=goal, recipes=spec.recipes))
    return small.task.grounded(Samples(small, 1).state(0))
