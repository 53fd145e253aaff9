"""A plan in which every action applies, traced once so that following it costs little."""

from functools import cached_property

from simulator.planning.task import Counter, Operator, Plan, State, facts_of, mask_of
from simulator.uncertainty.world import Case, World


class Thread:
    """As much of a plan as applies from a state, up to the goal. The task is deterministic."""

    def __init__(self, world: World, plan: Plan, state: State) -> None:
        self.task, self.operators = world.task, list[Operator]()
        self.reads = self.task.goal.needs | self.task.goal.forbids
        self._views: list[int] = []  # after each step
        for action in plan:
            if self.task.goal.holds(state) or not (operator := self.task.operator(state, action)):
                break
            state = operator.outcomes[0].apply(state)
            self.operators.append(operator)
            self.reads |= operator.reads
            self._views.append(world.view(state))
        self.plan, self.whole = plan[: len(self.operators)], self.task.goal.holds(state)

    @cached_property
    def needs(self) -> int:
        """The facts that it needs and does not itself bring about."""
        return mask_of(self._last_needed)

    def lacks(self, place: int, maybe: int) -> bool:
        """Whether the last action failed, or the rest needs a fact that cannot hold."""
        for effect in self.operators[place - 1].outcomes[0].effects if place else ():
            if maybe & effect.adds != effect.adds:
                return True
        missing = facts_of(self.needs ^ self.needs & maybe)
        return any(self._last_needed[fact] >= place for fact in missing)

    def quiet_steps(self, place: int, case: Case) -> tuple[int, Case]:
        """Go on from a place to just before the next step that shows something new, or the last."""
        state, hidden, evidence = case
        for operator in self.operators[place:-1]:
            if hidden & self._views[place] or hidden & operator.touches:
                break
            state, place = operator.outcomes[0].apply(state), place + 1
        return place, Case(state, hidden, evidence)

    def obstacle(self, place: int, state: State) -> str:
        """Why the rest does not run from a state, if it does not."""
        for operator in self.operators[place:]:
            if not operator.precondition.holds(state):
                return self.task.explain(state, operator.action)
            state = operator.outcomes[0].apply(state)
        return ""

    @cached_property
    def _last_needed(self) -> dict[int, int]:
        last, made, counters = {}, set[int](), set[Counter]()
        for place, operator in enumerate(self.operators):
            for fact in operator.precondition.true:
                if fact not in made:
                    last[fact] = place
            effects, _, counts = operator.outcomes[0]
            for effect in effects:
                made.update(effect.add)
            counters.update(counter for counter, _ in counts)
        last |= {fact: len(self.plan) for fact in self.task.goal.true if fact not in made}
        return {
            fact: place
            for fact, place in last.items()
            if not any(0 <= fact - first < size for first, size in counters)
        }
