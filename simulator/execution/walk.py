"""An agent in all samples at once: it acts once for each distinct history."""

from collections.abc import Hashable, Iterator
from typing import Generic, NamedTuple

from simulator.errors import LimitError
from simulator.execution.agent import Agent, Decision, Ending
from simulator.planning.task import Action
from simulator.uncertainty.belief import Belief, Observation, prior_belief, update
from simulator.uncertainty.branching import Brancher, Mass
from simulator.uncertainty.world import Case

NEGLIGIBLE = 1e-14  # a probability below this is dropped, so that cycles die out

Node = tuple[Case, Belief, Hashable, int]  # the truth so far, the agent's mind, and its replans


class Leaf(NamedTuple, Generic[Mass]):
    """Runs that ended alike."""

    mass: Mass
    ending: Ending
    steps: int
    replans: int
    state: int


def walk(
    brancher: Brancher[Mass], agent: Agent, everything: Mass, cap: int, work: int | None = None
) -> Iterator[Leaf[Mass]]:
    """Every way in which a run can end. `work` bounds the situations visited."""
    world = brancher.world
    sighted, before = world.sighted, prior_belief(world)
    layer: dict[Node, Mass] = {}
    won: list[Leaf[Mass]] = []

    def arrive(
        tried: tuple[Case, Mass, bool], action: Action | None, mind: Node, steps: int
    ) -> None:
        """Show the agent where an action led, and file each result under the next layer."""
        after, share, applied = tried
        _, belief, memory, replans = mind
        view = world.view(after.state, None if applied else action)
        left = None if world.max_steps is None else world.max_steps - steps
        for shown in brancher.reveal(after, share, view):
            for truth, mass, done in brancher.judge(*shown):
                if done:
                    won.append(Leaf(mass, Ending.SUCCESS, steps, replans, truth.state))
                elif not (isinstance(mass, float) and mass < NEGLIGIBLE):
                    if sighted:
                        known = Belief(((truth, 1.0),), left)
                    else:
                        known = update(world, belief, action, Observation(0, 0, applied))
                    node = (truth, known, memory, replans)
                    layer[node] = layer[node] + mass if node in layer else mass

    arrive((world.start, everything, True), None, (world.start, before, None, 0), 0)
    for steps in range(cap + 1):
        current, layer = layer, {}
        if work is not None and (work := work - len(current)) < 0:
            raise LimitError("the run can unfold in too many ways to score exactly.")
        decisions: dict[tuple[Belief, Hashable], Decision] = {}
        for (truth, belief, memory, replans), mass in current.items():
            if steps == cap:
                yield Leaf(mass, Ending.OUT_OF_STEPS, steps, replans, truth.state)
                continue
            if (decision := decisions.get((belief, memory))) is None:
                decision = decisions[belief, memory] = agent.act(belief, memory)
            if decision.action is None:
                yield Leaf(mass, decision.ending, steps, replans, truth.state)
                continue
            mind = (truth, belief, decision.memory, replans + decision.replanned)
            for tried in brancher.attempt(truth, mass, decision.action, steps):
                if decision.fatal and not tried[2]:
                    yield Leaf(tried[1], Ending.FAILED, steps + 1, mind[3], truth.state)
                else:
                    arrive(tried, decision.action, mind, steps + 1)
        yield from won
        won.clear()
        if not layer:
            return
