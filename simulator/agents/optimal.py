"""The best policy: success first, and fewer steps second."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from simulator.agents.model import CACHED, Cases, Model, Option, Policy, Work, model_of
from simulator.agents.setting import Setting
from simulator.errors import LimitError
from simulator.execution.agent import Decision, Ending
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import Progress, unwatched
from simulator.planning.task import Action
from simulator.uncertainty.belief import Belief
from simulator.uncertainty.world import World

MAX_WORK = 3_000_000
TOO_LARGE = (
    f"this world is too large to solve exactly: that takes over {MAX_WORK:,} units of work. "
    "The agent 'auto' has no such limit."
)


class Opening(NamedTuple):
    """One policy for everything that the first look may show."""

    policy: Policy
    success: float
    cost: int  # in work


class Errand(NamedTuple):
    """An agent's memory: the option that it is carrying out, and its last step."""

    option: Option  # with the actions still to take
    cases: Cases
    action: Action


class Openings:
    """Remembers how solving a world went, since several agents and the race all ask."""

    def __init__(self, model: Model) -> None:
        self.model, self.too_little = model, -1
        self.found: Opening | None = None

    def within(self, most: int, progress: Progress) -> Opening | None:
        if self.found is None and most > self.too_little:
            try:
                self.found = self._solve(Work(most, progress))
            except LimitError:
                self.too_little = most
        return self.found if self.found and self.found.cost <= most else None

    def _solve(self, work: Work) -> Opening:
        looks = self.model.first_looks()
        work.spend(50 * len(looks))
        beliefs = [belief for _, belief, _ in looks]
        policy = self.model.solve(beliefs, work)
        success = 0.0
        for chance, belief, done in looks:
            options = () if done or belief.left == 0 else policy.options(belief, False)
            success += chance * (options[0].success if options else done)
        return Opening(policy, round(success, 7), work.spent)


openings = lru_cache(maxsize=4)(Openings)


def optimum(world: World, progress: Progress = unwatched) -> Estimate | None:
    """The success of the best policy, or None where that is not affordable."""
    model = model_of(world)
    known = openings(model)
    if known.found or model.seems_small(Belief(((world.start, 1.0),), world.max_steps), True):
        known.within(MAX_WORK, progress)
    return known.found and Estimate.exactly(known.found.success)


class Optimal:
    quick = True

    def __init__(self, setting: Setting, work: int = MAX_WORK) -> None:
        self.model, self.explain, self.work = model_of(setting.world), setting.explain, work
        self.world = self.model.world
        self.opening = self._open(setting.progress)
        self.proven = self.opening and Estimate.exactly(self.opening.success)
        self.afresh = lru_cache(CACHED)(self._afresh)

    def act(self, belief: Belief, memory: Errand | None) -> Decision:
        cases = self.model.focus(belief.cases)
        belief, options = Belief(cases, belief.left), self._intended(cases, belief.left, memory)
        if options:
            return self.take(cases, options, "")
        if options := self.afresh(belief):
            return self.take(cases, options, "the world is not as it was" if memory else "")
        return self.give_up()

    def give_up(self) -> Decision:
        return Decision(None, reason="no policy can still succeed", ending=Ending.HOPELESS)

    def take(self, cases: Cases, options: Sequence[Option], surprise: str) -> Decision:
        """Take the first action of the first option."""
        best, values = options[0], dict[Action, float]()
        for option in options:
            values.setdefault(option.plan[0], option.success)
        action, rest = best.plan[0], best.plan[1:]
        memory = Errand(best._replace(plan=rest), cases, action)
        odds = f"{best.success:.0%} to succeed"
        reason = surprise or ": ".join(filter(None, (best.about, odds * best.sure)))
        candidates = tuple(values.items()) if best.sure else ()
        return Decision(action, memory, rest, bool(surprise), reason, candidates)

    def _intended(self, cases: Cases, left: int | None, memory: Errand | None) -> Sequence[Option]:
        """What the policy in hand says, if it still fits."""
        if memory is None:
            policy = self.opening and self.opening.policy
        elif self.model.surprised(memory.cases, memory.action, cases):
            return ()
        elif memory.option.plan:
            return [memory.option]
        else:
            policy = memory.option.then
        return policy.options(Belief(cases, left), self.explain) if policy else ()

    def _open(self, progress: Progress) -> Opening | None:
        """Where the first look shows too many things to list, each is solved when it is met."""
        try:
            few_looks = len(self.model.first_looks()) <= 100
        except LimitError:
            return None
        opening = openings(self.model).within(self.work, progress)
        if opening is None and few_looks:
            raise LimitError(TOO_LARGE)
        return opening

    def _afresh(self, belief: Belief) -> Sequence[Option]:
        try:
            return self.model.solve([belief], Work(self.work)).options(belief, self.explain)
        except LimitError as error:
            raise LimitError(TOO_LARGE) from error
