"""A table of action values, and a model of the world counted from experience."""

from collections import Counter

from simulator.agents.determiniser import DISCOUNT
from simulator.agents.model import Cases
from simulator.agents.practice import Experience, Learner
from simulator.agents.setting import Setting
from simulator.planning.task import Action
from simulator.uncertainty.belief import Belief

Pair = tuple[Belief, Action]


class Tabular(Learner):
    """Values start at the relaxed heuristic, since a random walk would hardly ever find a goal."""

    about = "the best learned value"

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.table: dict[Belief, dict[Action, float]] = {}
        self.counts: dict[Pair, Counter[Belief]] = {}

    def values(self, cases: Cases, left: int | None) -> dict[Action, float]:
        belief = Belief(cases, left)
        if belief not in self.table:
            self.table[belief] = self.backup(cases, left, self.plans.estimate)
        return self.table[belief]

    def value(self, belief: Belief) -> float:
        if belief in self.table:
            return max(self.table[belief].values(), default=0)
        return self.plans.estimate(*belief)

    def record(self, step: Experience) -> Pair:
        pair = step.before, step.action
        self.counts.setdefault(pair, Counter())[step.after] += 1
        return pair

    def target(self, pair: Pair) -> float:
        """An action's value one step on, under the counted model.

        The heuristic counts as one more experience, so one stroke of bad luck is not final.
        """
        belief, action = pair
        seen = self.counts[pair]
        worth = sum(count * self.value(after) for after, count in seen.items())
        if len(self.model.successors(belief.cases, action)) == 1:
            return DISCOUNT * worth / seen.total()
        return (DISCOUNT * worth + self.plans.estimate(*belief)) / (seen.total() + 1)

    def update(self, pair: Pair) -> None:
        self.table[pair[0]][pair[1]] = self.target(pair)
