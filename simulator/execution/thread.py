"""A plan in which every action applies, traced once so that following it costs little."""

from functools import cached_property

from simulator.planning.task import Operator, Plan, State
from simulator.uncertainty.world import Case, World


class Thread:
    """As much of a plan as applies from a state, up to the goal. The task is deterministic."""

    def __init__(self, world: World, plan: Plan, state: State) -> None:
        self.task, self.operators = world.task, list[Operator]()
        self.reads = self.task.goal.needs | self.task.goal.forbids
        self._shown: list[int] = []  # by each step: the facts that it touches or brings in sight
        for action in plan:
            if self.task.goal.holds(state) or not (operator := self.task.operator(state, action)):
                break
            state = operator.outcomes[0].apply(state)
            self.operators.append(operator)
            self.reads |= operator.reads
            self._shown.append(operator.touches | world.view(state))
        self.plan, self.whole = plan[: len(self.operators)], self.task.goal.holds(state)

    @cached_property
    def needs(self) -> list[int]:
        """At each place, the facts that the rest needs and does not itself bring about."""
        needs = [self.task.goal.needs]
        for operator in reversed(self.operators):
            later, (effects, _, counts) = needs[-1], operator.outcomes[0]
            for effect in effects:
                later ^= later & effect.adds
            for counter, _ in counts:
                later ^= later & counter.mask
            needs.append(later | operator.precondition.needs)
        return needs[::-1]

    def quiet_steps(self, place: int, case: Case) -> tuple[int, Case]:
        """Go on from a place to just before the next step that shows something new, or the last."""
        state, hidden, evidence = case
        while place < len(self.operators) - 1 and not hidden & self._shown[place]:
            state, place = self.operators[place].outcomes[0].apply(state), place + 1
        return place, Case(state, hidden, evidence)

    def obstacle(self, place: int, state: State) -> str:
        """Why the rest does not run from a state, if it does not."""
        for operator in self.operators[place:]:
            if not operator.precondition.holds(state):
                return self.task.explain(state, operator.action)
            state = operator.outcomes[0].apply(state)
        return ""
