"""POUCT from pomdp-py and DESPOT from scikit-decide, set up as agents for `benchmarks.agents`.

They get every help that is plain to give: a simulator written for these worlds alone, exact draws
from the belief, picking and finishing done for them, hopeless runs cut short, and a rollout policy
that knows distances. Their moves are carried out and judged by Hedgecraft's own rules.
"""

import os
import time
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import NamedTuple

import pomdp_py
from skdecide import DiscreteDistribution, Domain, EnumerableSpace, SingleValueDistribution, Value
from skdecide.builders import domain as traits
from skdecide.hub.solver.despot import DESPOT

from simulator.execution.agent import Decision
from simulator.planning.planner import Budget
from simulator.planning.task import facts_of, mask_of
from simulator.world.board import OPEN

WON, LOST, GOING = 1, -1, 0
DISCOUNT = 0.999


class Truth(NamedTuple):
    cell: int
    spare: int  # steps left for walking
    need: int  # logs
    wood: int  # a bit for each cell
    unseen: int
    status: int = GOING


class Forest:
    """A world with sure terrain, independent sites and a goal of planks."""

    def __init__(self, world, seed):
        self.world, self.task, self.random = world, world.task, Random(seed)
        self.board = board = world.task.board
        terrain, home = board.plane(world.start.state, OPEN), world.task.aim.place
        self.odds = {board.number(c): o["wood"] for c, o in world.hidden_odds(world.start).items()}
        self.fields = {site: self.task.distances.field(terrain, site) for site in self.odds}
        self.to_home = (
            [0] * board.area if home is None else self.task.distances.field(terrain, home)
        )
        self.exits = [
            [c for c in board.neighbours(at) if terrain >> c & 1] for at in range(board.area)
        ]
        self.views = [board.plane(board.around(at, world.sight), OPEN) for at in range(board.area)]
        self.targets = [
            sorted(
                (field[at], field[at] + self.to_home[site], site)
                for site, field in self.fields.items()
            )
            for at in range(board.area)
        ]
        self.toward = {
            site: [min(exits, key=field.__getitem__, default=0) for exits in self.exits]
            for site, field in self.fields.items()
        }

    def known(self, belief):
        board, held = self.board, self.board.inventory(belief.state)
        planks = self.task.aim.items["plank"]
        need, wood = planks - held["wood"] - held["plank"], board.plane(belief.state, "wood")
        unseen = board.plane(belief.case.hidden, "wood")
        return Truth(board.position(belief.state), belief.left - need - planks, need, wood, unseen)

    def draw(self, known):
        chance = self.random.random
        wood = mask_of(site for site in facts_of(known.unseen) if chance() < self.odds[site])
        return known._replace(wood=known.wood | wood)

    def step(self, truth, cell):
        _, spare, need, wood, unseen, _ = truth
        if wood >> cell & 1:
            need, wood = need - 1, wood ^ 1 << cell
        status = LOST if self.to_home[cell] > spare - 1 else GOING if need else WON
        return Truth(cell, spare - 1, need, wood, unseen & ~self.views[cell], status)

    def sighting(self, truth):
        return truth._replace(wood=truth.wood & ~truth.unseen)

    def greedy(self, truth):
        """Toward the nearest log in sight, or unseen site, from which home can still be reached."""
        seen = truth.wood & ~truth.unseen
        for wanted in (seen, truth.unseen) if seen else (truth.unseen,):
            for _, length, site in self.targets[truth.cell]:
                if wanted >> site & 1 and length <= truth.spare:
                    return self.toward[site][truth.cell]
        return None

    def playout(self, truth):
        worth = 1.0
        while truth.status == GOING and (cell := self.greedy(truth)) is not None:
            truth, worth = self.step(truth, cell), worth * DISCOUNT
        return worth * (truth.status == WON)

    def hopeful(self, truth):
        """Whether enough logs lie within reach, taken one at a time."""
        near = (s for _, length, s in self.targets[truth.cell] if length <= truth.spare)
        return sum(truth.wood >> site & 1 for site in near) >= truth.need


class Greedy:
    """The peers' rollout policy, with no search. A peer keeps state, so make one an episode."""

    def __init__(self, forest, seconds=0.0, setting=None):
        self.forest, self.seconds, self.setting = forest, seconds, setting

    def act(self, belief, memory):
        forest = self.forest
        if plan := forest.task.guided_search(belief.state, Budget(belief.left)).plan:
            return Decision(plan[0])
        known = forest.known(belief)
        if known.wood >> known.cell & 1:
            return Decision("(pick wood)")
        if forest.greedy(known) is None:
            return Decision(None)
        return Decision(forest.task.move(self.choose(known, time.thread_time() + self.seconds)))

    def choose(self, known, deadline):
        return self.forest.greedy(known)


def _boxed(base):
    class Boxed(base):
        def __init__(self, content):
            self.content = content

        def __hash__(self):
            return hash(self.content)

        def __eq__(self, other):
            return self.content == getattr(other, "content", None)

    return Boxed


State, Move, Sight = map(_boxed, (pomdp_py.State, pomdp_py.Action, pomdp_py.Observation))
PLAYOUT, TO_THE_END = Move("play out"), 10_000


class Blackbox(pomdp_py.BlackboxModel):
    def __init__(self, forest):
        self.forest = forest

    def sample(self, state, action):
        truth = state.content
        if action is PLAYOUT:  # a whole rollout in one call is many times faster
            return state, Sight(None), self.forest.playout(truth), TO_THE_END
        after = self.forest.step(truth, action.content)
        steps = TO_THE_END if after.status else 1
        return State(after), Sight(self.forest.sighting(after)), float(after.status == WON), steps


class Moves(pomdp_py.RolloutPolicy):
    def __init__(self, forest):
        self.forest = forest

    def get_all_actions(self, state=None, history=None):
        return [Move(cell) for cell in self.forest.exits[state.content.cell]]

    def rollout(self, state, history=None):
        return PLAYOUT


class Preference(pomdp_py.ActionPrior):
    """The rollout policy's move starts with a few visits at a good value, as in POMCP's paper."""

    def __init__(self, forest, visits):
        self.forest, self.visits = forest, visits

    def get_preferred_actions(self, state, history):
        cell = self.forest.greedy(state.content)
        return set() if cell is None else {(Move(cell), self.visits, 1.0)}


class Draws(pomdp_py.GenerativeDistribution):
    def __init__(self, forest, known):
        self.forest, self.known = forest, known

    def random(self):
        return State(self.forest.draw(self.known))


class Pouct(Greedy):
    """`setting` is the exploration constant, and the visits that the preferred move starts with."""

    def __init__(self, forest, seconds, setting):
        super().__init__(forest, seconds)
        moves, (exploration, visits) = Moves(forest), setting
        self.agent = pomdp_py.Agent(Draws(forest, None), moves, blackbox_model=Blackbox(forest))
        self.planner = pomdp_py.POUCT(
            max_depth=forest.world.max_steps,
            discount_factor=DISCOUNT,
            num_sims=8,
            exploration_const=exploration,
            rollout_policy=moves,
            action_prior=Preference(forest, visits) if visits else None,
        )
        self.last = None

    def choose(self, known, deadline):
        if self.last is not None:  # keep the subtree
            self.agent.update_history(self.last, Sight(known))
            self.planner.update(self.agent, self.last, Sight(known))
        self.agent.set_belief(Draws(self.forest, known))
        self.last = self.planner.plan(self.agent)
        while time.thread_time() < deadline:
            self.last = self.planner.plan(self.agent)
        return self.last.content


class ListSpace(EnumerableSpace):
    def __init__(self, elements):
        self.elements = elements

    def get_elements(self):
        return self.elements


class ForestDomain(
    Domain,
    traits.SingleAgent,
    traits.Sequential,
    traits.UncertainTransitions,
    traits.Actions,
    traits.Markovian,
    traits.PartiallyObservable,
    traits.Rewards,
    traits.UncertainInitialized,
):
    def __init__(self, forest, belief):
        self.forest, self.belief = forest, belief

    def _get_next_state_distribution(self, memory, action):
        return SingleValueDistribution(self.forest.step(memory, action))

    def _get_transition_value(self, memory, action, next_state=None):
        return Value(reward=float(self.forest.step(memory, action).status == WON))

    def _is_terminal(self, state):
        return state.status != GOING

    def _get_applicable_actions_from(self, memory):
        return ListSpace(self.forest.exits[memory.cell])

    def _get_observation_distribution(self, state, action=None):
        return SingleValueDistribution(self.forest.sighting(state))

    def _get_initial_state_distribution_(self):
        return self.belief


@contextmanager
def _silenced():
    """DESPOT's C++ logs every search to standard output."""
    kept = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


class Despot(Greedy):
    """`setting` is the number of scenarios."""

    def choose(self, known, deadline):
        forest, count = self.forest, self.setting
        belief = DiscreteDistribution([(forest.draw(known), 1 / count) for _ in range(count)])
        solver = DESPOT(
            lambda: ForestDomain(forest, belief),
            num_scenarios=count,
            max_depth=known.spare + 1,
            discount=DISCOUNT,
            num_particles_belief_update=count,
            default_policy=lambda _, truth: Value(
                reward=forest.playout(truth) * (not truth.status)
            ),
            upper_bound_heuristic=lambda _, truth: Value(
                reward=float(not truth.status and forest.hopeful(truth))
            ),
            callback=lambda *_: time.thread_time() > deadline,
        )
        with _silenced(), solver:
            solver.solve(from_memory=belief)
            return solver.get_next_action_from_belief(belief)
