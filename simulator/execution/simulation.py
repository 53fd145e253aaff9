"""The run loop. A simulation owns the true state; an agent gets only its belief."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from simulator.execution.agent import Agent, Decision, Ending
from simulator.planning.task import Action, Plan, State
from simulator.uncertainty.belief import Belief, observe, prior_belief, update
from simulator.uncertainty.samples import Samples
from simulator.uncertainty.world import World


class Change(NamedTuple):
    """Sabotage: once `step` actions are done, the facts in `mask` become those in `facts`."""

    step: int
    mask: int
    facts: int

    def apply(self, state: State) -> State:
        return state & ~self.mask | self.facts


class Moment(NamedTuple):
    state: State  # the truth
    belief: Belief


class Step(NamedTuple):
    decision: Decision
    action: Action
    failure: str  # why the action did not apply; empty if it did
    seconds: float  # spent thinking


@dataclass(frozen=True)
class Episode:
    moments: Sequence[Moment]  # moments[n] is the situation after n steps
    steps: Sequence[Step]
    ending: Ending
    reason: str  # the ending in plain words

    @property
    def success(self) -> bool:
        return self.ending is Ending.SUCCESS

    @property
    def actions(self) -> Plan:
        return tuple(step.action for step in self.steps)

    @property
    def replans(self) -> int:
        return sum(step.decision.replanned for step in self.steps)


class Simulation:
    """One sample, driven an action at a time."""

    def __init__(
        self,
        world: World,
        sample: int = 0,
        seed: int = 0,
        changes: Sequence[Change] = (),
        stream: str = "",
        start: State | None = None,
    ) -> None:
        """`start` stands in for the sample's own first state."""
        self.world, self.changes = world, changes
        self.sample = Samples(world, 1, seed, first=sample, stream=stream)
        self.state = self.sample.state(0) if start is None else start
        self.steps = 0
        self._sabotage()
        self.belief = update(world, prior_belief(world), None, observe(world, self.state))

    @property
    def done(self) -> bool:
        return self.world.task.goal.holds(self.state)

    @property
    def moment(self) -> Moment:
        return Moment(self.state, self.belief)

    def step(self, action: Action) -> bool:
        """Spend a step on an action, and say whether it applied."""
        operator = self.world.task.operator(self.state, action)
        if operator is not None:
            outcomes, place = operator.outcomes, 0
            if len(outcomes) > 1:
                place = self.sample.outcomes(self.steps, [each.chance for each in outcomes])[0]
            self.state = outcomes[place].apply(self.state)
        self.steps += 1
        seen = observe(self.world, self.state, action if operator is None else None)
        self.belief = update(self.world, self.belief, action, seen)
        if self._sabotage():
            self.belief = update(self.world, self.belief, None, observe(self.world, self.state))
        return operator is not None

    def play(self, agent: Agent, cap: int | None = None) -> Iterator[Step | Decision]:
        """Yield each step as it is taken, and last the decision that ends the run."""
        memory, cap = None, self.world.cap if cap is None else cap
        while not self.done and self.steps < cap:
            started = time.perf_counter()
            decision = agent.act(self.belief, memory)
            seconds, before = time.perf_counter() - started, self.state
            if (action := decision.action) is None:
                yield decision
                return
            failure = "" if self.step(action) else self.world.task.explain(before, action)
            yield Step(decision, action, failure, seconds)
            if failure and decision.fatal:
                yield Decision(None, reason=failure, ending=Ending.FAILED)
                return
            memory = decision.memory
        if self.done:
            yield Decision(None, reason="the goal is reached", ending=Ending.SUCCESS)
        else:
            yield Decision(None, reason=f"all {cap} steps are spent", ending=Ending.OUT_OF_STEPS)

    def run(self, agent: Agent, cap: int | None = None) -> Episode:
        moments, steps = [self.moment], []
        for record in self.play(agent, cap):
            if isinstance(record, Step):
                moments.append(self.moment)
                steps.append(record)
            else:
                last = record
        return Episode(moments, steps, last.ending, last.reason)

    def _sabotage(self) -> bool:
        due = [change for change in self.changes if change.step == self.steps]
        for change in due:
            self.state = change.apply(self.state)
        return bool(due)
