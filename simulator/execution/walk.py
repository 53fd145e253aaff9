"""An agent in all samples at once: it acts once for each distinct history."""

from collections.abc import Hashable, Iterator
from typing import Generic, NamedTuple

from simulator.execution.agent import Agent, Decision, Ending
from simulator.execution.estimate import too_many_ways
from simulator.execution.thread import Thread
from simulator.planning.task import Action
from simulator.uncertainty.belief import Belief, Observation, prior_belief, update
from simulator.uncertainty.branching import Brancher, Mass
from simulator.uncertainty.world import Case

NEGLIGIBLE = 1e-14  # a probability below this is dropped, so that cycles die out

Mind = tuple[Belief, Hashable, int]  # the agent's belief, its memory, and its replans so far
Node = tuple[Case, Mind]  # with the truth, as far as it is decided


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
    """Every way in which a run can end. `work` bounds the situations visited.

    An agent whose memory is a place on a thread follows it until it sees something new.
    """
    world, visited = brancher.world, 0
    sighted, before = world.sighted, prior_belief(world)
    layers: dict[int, dict[Node, Mass]] = {}  # by the steps taken
    won: list[Leaf[Mass]] = []

    def arrive(
        tried: tuple[Case, Mass, bool], action: Action | None, mind: Mind, steps: int
    ) -> None:
        """Show the agent where an action led, and file each result."""
        after, share, applied = tried
        belief, memory, replans = mind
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
                    node, layer = (truth, (known, memory, replans)), layers.setdefault(steps, {})
                    earlier = layer.get(node)
                    layer[node] = mass if earlier is None else earlier + mass

    arrive((world.start, everything, True), None, (before, None, 0), 0)
    while layers:
        current = layers.pop(steps := min(layers))
        if work is not None and (visited := visited + len(current)) > work:
            raise too_many_ways(work)
        decisions: dict[tuple[Belief, Hashable], Decision] = {}
        for (truth, (belief, memory, replans)), mass in current.items():
            if steps >= cap:
                yield Leaf(mass, Ending.OUT_OF_STEPS, steps, replans, truth.state)
                continue
            if (decision := decisions.get((belief, memory))) is None:
                decision = decisions[belief, memory] = agent.act(belief, memory)
            if decision.action is None:
                yield Leaf(mass, decision.ending, steps, replans, truth.state)
                continue
            action, memory, taken = decision.action, decision.memory, steps
            match memory:
                case (Thread() as thread, int(place)) if steps + len(thread.plan) < cap + place:
                    last, truth = thread.quiet_steps(place - 1, truth)
                    action, memory = thread.plan[last], (thread, last + 1)
                    taken += last + 1 - place
            mind = (belief, memory, replans + decision.replanned)
            for tried in brancher.attempt(truth, mass, action, taken):
                if decision.fatal and not tried[2]:
                    yield Leaf(tried[1], Ending.FAILED, taken + 1, mind[2], truth.state)
                else:
                    arrive(tried, action, mind, taken + 1)
    yield from won
