"""The decision process of a PDDLGym problem, where a move may go anywhere."""

from dataclasses import replace

from simulator.agents.model import NEVER, Cases, Model
from simulator.planning.task import Action, facts_of
from simulator.uncertainty.belief import Belief
from simulator.uncertainty.world import Case
from simulator.world.minecraft import MinecraftWorld
from simulator.world.minecraft_rules import FETCHED

# The unseen blocks for which exact search is tried. With no step limit it could only save steps.
FEW_AT_FIRST, FEW_WITH_NO_LIMIT, FEW_LATER = 8, 5, 3


class MinecraftModel(Model):
    """Only the goal's own things matter, and logs if it asks for planks."""

    def __init__(self, world: MinecraftWorld) -> None:
        super().__init__(world)
        self.rules, self.view = world.task, world.view
        wanted, timber = self.rules.wanted, self.rules.planks_due(world.certain) > 0
        self.idle: list[tuple[int, int]] = []  # each other block's facts, and that of being a log
        detail = 0
        for site in world.prior.sites:
            atoms = {fact: self.rules.atoms[fact] for fact in site.facts}
            log = sum(1 << fact for fact, atom in atoms.items() if timber and atom[0] == "islog")
            if any(atom[1] in wanted for atom in atoms.values()):
                detail |= log | sum(1 << fact for fact, atom in atoms.items() if atom[0] == "at")
                detail |= site.mask & self.rules.goal.needs
                self.matters &= ~site.mask | detail
            else:
                detail |= log
                self.idle.append((site.mask, log))
        self.world = replace(world, detail=detail)
        self.live = sum(site.mask for site in world.prior.sites if site.mask & detail)
        self.reasons = dict.fromkeys((1 << fact for fact in facts_of(self.rules.places)), 0)
        for fact, atom in enumerate(self.rules.atoms):  # for being in each place: what lies there
            if atom[0] == "at" and ("agentat", atom[2]) in self.rules.facts:
                self.reasons[1 << self.rules.facts["agentat", atom[2]]] |= 1 << fact
        start = world.certain & self.rules.places
        plain = (
            not self.reasons[start] & (self.live | world.certain)
            and not start & self.rules.goal.needs
        )
        self.anywhere = start if plain else 0  # stands for every place with nothing to do

    def focus(self, cases: Cases) -> Cases:
        state, hidden, _ = cases[0][0]
        for facts, log in self.idle:
            if not state & log:
                state &= ~facts
        here = state & self.rules.places
        if self.anywhere and not state & self.reasons[here] and not here & self.rules.goal.needs:
            state ^= here ^ self.anywhere
        return ((Case(state & self.matters, hidden & self.live), 1.0),)

    def actions(self, cases: Cases) -> list[Action]:
        """What handles the things that matter, and moves whose view no other move's includes."""
        state, hidden, _ = cases[0][0]
        hidden &= self.world.detail
        actions, views = [each.action for each in self.rules.useful(state)], dict[int, Action]()
        for place in facts_of(self.rules.places & ~state) if hidden else ():
            views.setdefault(self.view(1 << place) & hidden, f"(move {self.rules.atoms[place][1]})")
        actions += [
            move
            for view, move in views.items()
            if not any(view | other == other != view for other in views)
        ]
        actions += [
            f"(move {self.rules.atoms[fact][2]})"
            for site in self.world.prior.sites_in(hidden)
            for fact in self.world.prior.sites[site].facts
            if self.rules.atoms[fact][0] == "at"
        ]
        return list(dict.fromkeys(actions))

    def least_steps(self, cases: Cases) -> int:
        state, hidden, _ = cases[0][0]
        return NEVER if self.rules.lack(state | hidden) else 1

    def seems_small(self, belief: Belief, opening: bool) -> bool:
        unseen = list(self.world.prior.sites_in(belief.case.hidden & self.world.detail))
        at_first = FEW_WITH_NO_LIMIT if belief.left is None else FEW_AT_FIRST
        return len(unseen) <= (at_first if opening else FEW_LATER)


def model_for(world: MinecraftWorld) -> Model:
    """What is known of the domain holds only for its usual problems."""
    usual = world.task.usual and _usual_goal(world)
    return MinecraftModel(world) if usual else Model(world)


def _usual_goal(world: MinecraftWorld) -> bool:
    """It asks only to fetch things, or to stand somewhere."""
    goal = world.problem.goal
    return not goal.false and all(atom[0] in (*FETCHED, "agentat") for atom in goal.true)
