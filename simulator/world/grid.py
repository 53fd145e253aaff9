"""A world built from a world file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from simulator.errors import InputError
from simulator.execution.simulation import Change
from simulator.planning.planner import Budget
from simulator.planning.task import Action, State, facts_of, mask_of
from simulator.uncertainty.prior import Event, Family, Prior, Site
from simulator.uncertainty.world import EVERYTHING, Case, Loss
from simulator.world.board import OPEN, WATER
from simulator.world.checks import check
from simulator.world.distances import FAR
from simulator.world.rules import GridTask
from simulator.world.scene import GoalPart, MapWorld, Scene, cell_name, cell_of
from simulator.world.spec import CERTAIN, HOME, PRESENCE, START, TERRAIN, Cell, WorldSpec
from simulator.world.tours import reachable_blocks

if TYPE_CHECKING:
    from simulator.agents.model import Model


@dataclass(frozen=True, eq=False, kw_only=True)
class GridWorld(MapWorld):
    task: GridTask
    spec: WorldSpec
    presence: float

    def __reduce__(self) -> tuple[Any, ...]:
        return self._pickled(grid_world, self.spec, self.presence)

    @property
    def cap(self) -> int:
        return (
            max(super().cap, 10 * self.task.board.area)
            if self.max_steps is None
            else self.max_steps
        )

    def view(self, state: State, failed: Action | None = None) -> int:
        if self.sight is None:
            return EVERYTHING
        board = self.task.board
        here = board.position(state)
        view = board.view(here, self.sight)
        if failed and not self.sight and failed.startswith("(move "):
            target = board.number(cell_of(failed[6:-1]))
            view |= board.around(target, 0) if target in board.neighbours(here) else 0
        return view

    def model(self) -> "Model":
        from simulator.world.foresight.grid import GridModel

        return GridModel(self)

    def agent_cell(self, state: State) -> Cell:
        return self.task.board.cell(self.task.board.position(state))

    def scene(self, state: State, hidden: int = 0) -> Scene:
        board, goal = self.task.board, self.task.aim
        water = board.plane(state, WATER)
        walls = board.everywhere & ~(
            board.plane(state | hidden, OPEN) | board.plane(hidden, WATER) | water
        )
        terrain = {
            board.cell(number): kind
            for kind, cells in (("wall", walls), ("water", water))
            for number in facts_of(cells)
        }
        blocks: dict[Cell, tuple[str, ...]] = {
            board.cell(number): (kind,)
            for kind in board.kinds
            for number in facts_of(board.plane(state, kind))
        }
        held, agent, home = board.inventory(state), self.agent_cell(state), self._home
        goals = [GoalPart(item, held[item], need) for item, need in goal.items.items()]
        goals += [GoalPart("be home", agent == home, 1)] if home else []
        inventory = {item: count for item, count in held.items() if count}
        return Scene(
            board.rows, board.columns, terrain, blocks, agent, home, inventory, None, goals
        )

    def change(self, step: int, cell: Cell, kind: str) -> Change:
        board = self.task.board
        if kind not in ("bare", *TERRAIN, *board.kinds):
            raise InputError(f"a cell of this world cannot hold {kind}.")
        number = board.number(cell)
        return Change(step, board.around(number, 0), mask_of(board.holding(number, kind)))

    def losses(self, state: State, obstacles: bool = False) -> list[Loss]:
        board, scene = self.task.board, self.scene(state)
        edits = [(cell, kinds[0], "bare") for cell, kinds in sorted(scene.blocks.items())]
        for cell in map(
            board.cell, sorted(facts_of(board.plane(state, OPEN))) if obstacles else ()
        ):
            if cell != scene.agent:
                edits.append((cell, scene.blocks.get(cell, ("bare",))[0], "wall"))
        return [
            Loss(
                cell_name(at), was, kind, *(board.holding(board.number(at), k) for k in (was, kind))
            )
            for at, was, kind in edits
        ]

    def gathered(self, case: Case) -> Case:
        """Every block in reach is picked, and only as much is kept as the goal can use."""
        task, board = self.task, self.task.board
        state, hidden = case.state & task.relevant, case.hidden & task.relevant
        most = task.recipes.demand(task.aim.items, {})
        for kind, cells in reachable_blocks(task, state).items():
            counter = board.counters[kind]
            state ^= mask_of(cells) << board.planes[kind]
            state = counter.change(state, min(len(cells), most.get(kind, 0) - counter.read(state)))
        if not board.plane(hidden, OPEN):  # then the other blocks will never be in reach
            state &= ~task.consumable
        return Case(state, hidden, case.evidence)

    def lack(self, state: State) -> str:
        task, board = self.task, self.task.board
        field = task.distances.field(board.plane(state, OPEN), board.position(state))
        if task.aim.place is not None and field[task.aim.place] == FAR:
            return "there is no way home"
        counts = {kind: len(cells) for kind, cells in reachable_blocks(task, state).items()}
        errands = next(task.recipes.errands(task.aim.items, board.inventory(state), counts))
        for kind, need in errands.picks.items():
            if (found := counts.get(kind, 0)) < need:
                where = (
                    "can be reached"
                    if board.plane(state, kind).bit_count() > found
                    else "can be found"
                )
                supply = f"only {found}" if found else "none"
                return f"the goal takes {need} {kind}, and {supply} {where}"
        if (plan := task.guided_search(state, Budget()).plan) is None:
            return "too few blocks can be reached"
        steps = "1 step" if len(plan) == 1 else f"{len(plan)} steps"
        return f"a plan takes {steps}, and the limit is {self.max_steps}"

    @cached_property
    def _home(self) -> Cell | None:
        return self.spec.find(HOME)


def grid_world(spec: WorldSpec, presence: float = PRESENCE) -> GridWorld:
    """`presence` scales every site's chance of a block, so that `?` has one with that chance."""
    check(spec)
    task = GridTask(spec)
    board, uncertain = task.board, spec.site_letters
    letters = sorted(uncertain & set().union(*spec.rows))
    families = [_family(spec, letter, presence / PRESENCE) for letter in letters]
    sites, special = [], []
    certain: list[int] = []
    for cell, letter in spec.cells():
        number = board.number(cell)
        if letter in uncertain:
            family = letters.index(letter)
            values = tuple(board.holding(number, kind) for kind in families[family].kinds)
            sites.append(Site(cell_name(cell), family, values))
        else:
            certain += board.holding(number, CERTAIN.get(letter, "bare"))
            certain += [number] if letter == START else []
        special.append(number)
    ground = (board.everywhere ^ mask_of(special)) << board.planes[OPEN]
    return GridWorld(
        name=spec.name,
        about=spec.about,
        task=task,
        certain=ground | mask_of(certain),
        prior=Prior(
            sites, families, [Event(name, each.chance) for name, each in spec.events.items()]
        ),
        max_steps=spec.max_steps,
        sight=None if spec.sight == "all" else spec.sight,
        spec=spec,
        presence=presence,
    )


def _family(spec: WorldSpec, letter: str, scale: float) -> Family:
    events = tuple(at for at, event in enumerate(spec.events.values()) if letter in event.clears)
    odds, deck = dict(sorted(spec.odds(letter).items())), []
    if letter in spec.displaced:
        deck = [spec.displaced[letter][kind] for kind in odds]
        deck.insert(0, spec.count(letter) - sum(deck))
    elif scale != 1 and letter not in CERTAIN:
        odds = _scaled(odds, scale)
    bare = 1 - sum(odds.values())
    return Family(
        ("bare", *odds), (bare if bare > 1e-12 else 0, *odds.values()), events, tuple(deck)
    )


def _scaled(odds: Mapping[str, float], scale: float) -> dict[str, float]:
    terrain = sum(odds.get(kind, 0) for kind in TERRAIN)
    blocks = sum(odds.values()) - terrain
    scale = min(scale, (1 - terrain) / blocks) if blocks > 0 else 1
    return {kind: chance * (1 if kind in TERRAIN else scale) for kind, chance in odds.items()}
