"""A plan in which every action applies, traced once so that following it costs little."""

from functools import cached_property

from simulator.planning.task import Counter, Operator, Plan, State, facts_of, mask_of
from simulator.uncertainty.world import Case, World


class Thread:
    """As much of a plan as applies from a state, up to the goal. The task is deterministic."""

    def __init__(self, world: World, plan: Plan, state: State) -> None:
        self.task = task = world.task
        self.operators, self._start, self._view = list[Operator](), state, world.view
        self.reads = self._touches = task.goal.needs | task.goal.forbids
        self._views = [world.view(state)]  # before each step, and after the last
        for action in plan:
            if task.goal.holds(state) or not (operator := task.operator(state, action)):
                break
            state = operator.outcomes[0].apply(state)
            self.operators.append(operator)
            self.reads |= operator.reads
            self._touches |= operator.touches
            self._views.append(world.view(state))
        self.plan, self.whole = plan[: len(self.operators)], task.goal.holds(state)

    def runs_alike_from(self, state: State) -> bool:
        return not (state ^ self._start) & self._touches and self._view(state) == self._views[0]

    @cached_property
    def needs(self) -> int:
        """The facts that it needs and does not itself bring about."""
        return mask_of(self._last_needed)

    def lacks(self, place: int, maybe: int) -> bool:
        """Whether the last action failed, or the rest needs a fact that cannot hold."""
        for effect in self.operators[place - 1].outcomes[0].effects if place else ():
            if maybe & effect.adds != effect.adds:
                return True
        missing = self.needs ^ self.needs & maybe
        return max(map(self._last_needed.__getitem__, facts_of(missing)), default=-1) >= place

    def quiet_steps(self, place: int, case: Case) -> tuple[int, Case]:
        """Go on from a place to just before the next step that shows something new, or the last."""
        state, hidden, evidence = case
        for operator in self.operators[place:-1]:
            if hidden & self._views[place + 1] or hidden & operator.touches:
                break
            state, place = operator.outcomes[0].apply(state), place + 1
        return place, Case(state, hidden, evidence)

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
            for counter, _ in counts:
                counters.add(counter)
        last |= {fact: len(self.plan) for fact in self.task.goal.true if fact not in made}
        for first, size in counters:
            last = {fact: place for fact, place in last.items() if not 0 <= fact - first < size}
        return last
