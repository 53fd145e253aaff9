"""PDDLGym's Minecraft problems, under the thesis's prior."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from simulator.errors import InputError
from simulator.execution.simulation import Change
from simulator.planning.lifted import Atom, Problem
from simulator.planning.task import Action, State, facts_of, mask_of
from simulator.uncertainty.prior import Family, Prior, Site
from simulator.uncertainty.world import EVERYTHING
from simulator.world.minecraft_rules import KIND_PREDICATES, MinecraftTask, minecraft_task
from simulator.world.scene import GoalPart, MapWorld, Scene, cell_name, cell_of, location
from simulator.world.spec import PRESENCE, THESIS_KINDS, Cell

if TYPE_CHECKING:
    from simulator.agents.model import Model


@dataclass(frozen=True, eq=False, kw_only=True)
class MinecraftWorld(MapWorld):
    task: MinecraftTask
    problem: Problem  # as written
    presence: float
    keep_types: bool

    def __reduce__(self) -> tuple[Any, ...]:
        settings = (self.problem, self.name, self.presence, self.keep_types)
        return self._pickled(minecraft_world, *settings)

    def view(self, state: State, failed: Action | None = None) -> int:
        return EVERYTHING if self.sight is None else self._views[state & self.task.places]

    def agent_cell(self, state: State) -> Cell:
        return cell_of(self.task.atoms[(state & self.task.places).bit_length() - 1][1])

    def scene(self, state: State, hidden: int = 0) -> Scene:
        task = self.task
        atoms = [task.atoms[fact] for fact in sorted(facts_of(state))]
        blocks: dict[Cell, tuple[str, ...]] = {}
        for _, name, place in (atom for atom in atoms if atom[0] == "at"):
            blocks[cell_of(place)] = (*blocks.get(cell_of(place), ()), task.kind(state, name))
        held = {
            predicate: [task.kind(state, atom[1]) for atom in atoms if atom[0] == predicate]
            for predicate in ("inventory", "equipped")
        }
        goals = [GoalPart(_wish(task.atoms[f]), state >> f & 1, 1) for f in task.goal.true]
        goals += [GoalPart(f"not {task.describe(f)}", ~state >> f & 1, 1) for f in task.goal.false]
        home = next(
            (cell_of(atom[1]) for atom in self.problem.goal.true if atom[0] == "agentat"), None
        )
        inventory, equipped = Counter(held["inventory"]), next(iter(held["equipped"]), None)
        return Scene(
            *self._size, {}, blocks, self.agent_cell(state), home, inventory, equipped, goals
        )

    def change(self, step: int, cell: Cell, kind: str) -> Change:
        """Blocks have names, so one can only vanish from its own cell, or come back to it."""
        sites = [site for site, at in enumerate(self.site_cells) if at == cell]
        if kind == "bare":
            lying = (f for f, a in enumerate(self.task.atoms) if a[::2] == ("at", location(cell)))
            return Change(step, mask_of(lying), 0)
        for site in sites:
            if kind in (kinds := self.prior.family(site).kinds):
                masks = self.prior.sites[site].masks
                return Change(step, self.prior.sites[site].mask, masks[kinds.index(kind)])
        raise InputError(f"this PDDLGym problem has no block that can be {kind} in that cell.")

    def model(self) -> "Model":
        from simulator.world.foresight.minecraft import model_for

        return model_for(self)

    def lack(self, state: State) -> str:
        return self.task.lack(state) or "the parts of the goal cannot all be met"

    @cached_property
    def _size(self) -> Cell:
        rows, columns = zip(*map(cell_of, self.problem.members["static"]), strict=True)
        return max(rows) + 1, max(columns) + 1

    @cached_property
    def _views(self) -> dict[int, int]:
        """From each place, the agent sees every fact but those of distant blocks."""
        views = {}
        for fact in facts_of(self.task.places):
            row, column = cell_of(self.task.atoms[fact][1])
            views[1 << fact] = ~sum(
                site.mask
                for site, cell in zip(self.prior.sites, self.site_cells, strict=True)
                if abs(cell[0] - row) + abs(cell[1] - column) > (self.sight or 0)
            )
        return views


def minecraft_world(
    problem: Problem, name: str, presence: float = PRESENCE, keep_types: bool = False
) -> MinecraftWorld:
    """With `presence` 1 and `keep_types`, every sample is the problem as written."""
    lying = {atom[1]: atom for atom in problem.init if atom[0] == "at"}
    marks = {(predicate, block) for block in lying for predicate in KIND_PREDICATES.values()}
    families: list[Family] = []
    choices = []
    for block, atom in lying.items():
        own = {k: (p, block) for k, p in KIND_PREDICATES.items() if (p, block) in problem.init}
        shares = {next(iter(own), "stone"): 1.0} if keep_types else THESIS_KINDS
        chances = (1 - presence, *(presence * share for share in shares.values()))
        families.append(Family(("bare", *shares), chances))
        values = [(atom, *(own.values() if keep_types else _marks(kind, block))) for kind in shares]
        choices.append(tuple(zip(chances, [(), *values], strict=True)))
    certain = tuple(
        atom for atom in problem.init if atom not in marks and atom not in lying.values()
    )
    task = minecraft_task(replace(problem, init=certain, choices=tuple(choices)))
    sites: dict[str, Site] = {}
    for place, ((block, atom), choice) in enumerate(zip(lying.items(), choices, strict=True)):
        label = cell_name(cell_of(atom[2]))
        label += f":{block}" if label in sites else ""
        facts = tuple(tuple(task.facts[each] for each in atoms) for _, atoms in choice)
        sites[label] = Site(label, place, facts)
    return MinecraftWorld(
        name=name,
        about=f"PDDLGym's Minecraft: {' and '.join(map(_wish, problem.goal.true))}.",
        task=task,
        certain=task.initial,
        prior=Prior(list(sites.values()), families),
        sight=1,
        problem=problem,
        presence=presence,
        keep_types=keep_types,
    )


def _marks(kind: str, block: str) -> list[Atom]:
    return [(KIND_PREDICATES[kind], block)] if kind in KIND_PREDICATES else []


def _wish(atom: Atom) -> str:
    if atom[0] == "agentat":
        return f"stand at ({cell_name(cell_of(atom[1]))})"
    verbs = {"inventory": "hold", "equipped": "equip", "isplanks": "craft"}
    return f"{verbs[atom[0]]} {atom[1]}" if atom[0] in verbs else " ".join(atom)
