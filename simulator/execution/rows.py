"""A fixed plan in many samples at once. Each fact is a row with one bit a sample."""

from collections.abc import Iterator

from simulator.planning.task import ALWAYS, Action, Condition, Counter, Outcome, Plan
from simulator.uncertainty.branching import Shares
from simulator.uncertainty.samples import Row, Samples


class StartRows(dict[int, Row]):
    """Each fact's row at the start, drawn on first use."""

    def __init__(self, samples: Samples) -> None:
        self.samples, self.everyone = samples, samples.everyone

    def __missing__(self, fact: int) -> Row:
        start, prior = self.samples.start, self.samples.world.prior
        if start.hidden >> fact & 1:
            site = prior.site_of[fact]
            pairs = zip(self.samples.rows(site), prior.sites[site].values, strict=True)
            self[fact] = sum(row for row, facts in pairs if fact in facts)
        else:
            self[fact] = self.everyone if start.state >> fact & 1 else 0
        return self[fact]


class Rows(dict[int, Row]):
    """The state of every sample, as a plan runs."""

    def __init__(self, start: StartRows) -> None:
        self.start, self.samples = start, start.samples
        self.task = start.samples.world.task
        self.maybe = start.samples.start.state | start.samples.start.hidden

    def __missing__(self, fact: int) -> Row:
        return self.start[fact]

    def where(self, condition: Condition, among: Row) -> Row:
        """The samples in which a condition holds."""
        if self.maybe & condition.needs != condition.needs:
            return 0
        for fact in condition.true:
            among &= self[fact]
        for fact in condition.false:
            among ^= among & self[fact]
        return among

    def step(self, action: Action, among: Row, number: int = 0) -> Row:
        """Try an action in these samples, and return those in which it applied."""
        applied = 0
        for operator in self.task.candidates(action, self.maybe):
            able = among ^ applied if applied else among
            for fact in operator.precondition.true:
                able &= self[fact]
            for fact in operator.precondition.false:
                able ^= able & self[fact]
            if able and len(operator.outcomes) == 1:
                self._apply(operator.outcomes[0], able)
            elif able:
                for place, outcome in enumerate(operator.outcomes):
                    self._apply(
                        outcome, Shares(self.samples).of_outcome(able, operator, place, number)
                    )
            applied = applied | able if applied else able
        return applied

    def _apply(self, outcome: Outcome, able: Row) -> None:
        fired = []
        for effect in outcome.effects:
            if row := able if effect.when is ALWAYS else self.where(effect.when, able):
                fired.append((effect, row))
        for effect, row in fired:
            for fact in effect.delete:
                old = self[fact]
                self[fact] = new = 0 if old == row else old ^ old & row
                if old and not new:
                    self.maybe ^= 1 << fact
        for effect, row in fired:
            for fact in effect.add:
                self[fact] = self[fact] | row if self.maybe >> fact & 1 else row
            self.maybe |= effect.adds
        for counter, by in outcome.counts:
            self._count(counter, by, able)

    def _count(self, counter: Counter, by: int, able: Row) -> None:
        """Shift a counter's rows, in the samples that are able."""
        first, top = counter.first, counter.first + counter.read(self.maybe)
        for fact in range(first, top) if by < 0 else ():
            above = self[fact - by] if fact - by < top else 0
            self[fact] ^= able & (self[fact] ^ above)
        for fact in reversed(range(first, min(top + by, first + counter.size))) if by > 0 else ():
            risen = able & self[fact - by] if fact - by >= first else able
            self[fact] = self[fact] | risen if fact < top else risen
            if fact >= top and risen:
                self.maybe |= 1 << fact


def endings(start: StartRows, plan: Plan, skip: bool) -> Iterator[tuple[int, Row, Row]]:
    """After each number of steps: the samples that just succeeded, and those that just failed."""
    rows, running = Rows(start), start.everyone
    goal = rows.task.goal
    running ^= (won := rows.where(goal, running))
    yield 0, won, 0
    for number, action in enumerate(plan):
        if not running:
            return
        applied = rows.step(action, running, number)
        won, lost = rows.where(goal, applied), 0 if skip else running ^ applied
        if won or lost:
            running ^= won | lost
            yield number + 1, won, lost
    yield len(plan), 0, running


def successes(start: StartRows, plan: Plan, skip: bool) -> Row:
    """The samples in which the plan reaches the goal within the world's step limit."""
    return sum(won for _, won, _ in endings(start, plan[: start.samples.world.max_steps], skip))
