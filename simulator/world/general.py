"""A world from any PDDL domain. Each (probabilistic ...) in :init is a site."""

from dataclasses import dataclass
from typing import Any

from simulator.errors import LimitError
from simulator.pddl.formulas import MAX_OUTCOMES
from simulator.pddl.grounding import ground
from simulator.planning.ground import GroundTask
from simulator.planning.lifted import Atom, Choice, Problem, text_of
from simulator.uncertainty.prior import Family, Prior, Site
from simulator.uncertainty.world import World


@dataclass(frozen=True, eq=False, kw_only=True)
class PddlWorld(World):
    task: GroundTask

    def __reduce__(self) -> tuple[Any, ...]:
        return self._pickled(pddl_world, self.task.problem, self.name)


def pddl_world(problem: Problem, name: str) -> PddlWorld:
    task = ground(problem)
    sites, families = [], []
    for place, choice in enumerate(_independent(problem)):
        values = tuple(tuple(task.facts[atom] for atom in atoms) for _, atoms in choice)
        kinds = tuple(" ".join(map(text_of, atoms)) or "bare" for _, atoms in choice)
        sites.append(Site(f"init-{place + 1}", place, values))
        families.append(Family(kinds, tuple(chance for chance, _ in choice)))
    about = f"A problem in the domain {problem.domain.name}."
    return PddlWorld(
        name=name, about=about, task=task, certain=task.initial, prior=Prior(sites, families)
    )


def _independent(problem: Problem) -> list[Choice]:
    """The choices, less what surely holds, and joined where they share an atom."""
    sure = set(problem.init)
    groups: list[tuple[set[Atom], Choice]] = []
    for choice in problem.choices:
        atoms = {atom for _, each in choice for atom in each} - sure
        touching = [group for group in groups if group[0] & atoms]
        joint: Choice = ((1.0, ()),)
        for part in (*(other for _, other in touching), choice):
            chances: dict[tuple[Atom, ...], float] = {}
            for chance, first in joint:
                for share, second in part:
                    value = tuple(sorted({*first, *second} - sure))
                    chances[value] = chances.get(value, 0) + chance * share
            if len(chances) > MAX_OUTCOMES:
                raise LimitError(
                    f"overlapping choices in :init have over {MAX_OUTCOMES:,} outcomes."
                )
            joint = tuple((chance, value) for value, chance in chances.items())
        groups = [group for group in groups if not group[0] & atoms]
        groups.append((atoms.union(*(shared for shared, _ in touching)), joint))
    return [choice for _, choice in groups]
