"""Agents that follow a plan, one for each on-failure mode."""

from dataclasses import dataclass

from simulator.execution.agent import Agent, Decision, Ending, OnFail
from simulator.execution.course import Course
from simulator.execution.hope import Hope
from simulator.execution.thread import Thread
from simulator.planning.planner import Status
from simulator.planning.task import Action, Plan
from simulator.uncertainty.belief import Belief
from simulator.uncertainty.branching import by_odds
from simulator.uncertainty.world import Case, World

LOST = "the plan cannot reach the goal"
AHEAD = 2000  # the most of its plan that a step's record keeps


@dataclass(frozen=True)
class Blind:
    """Takes every action in turn, whatever it sees."""

    plan: Plan
    stop: bool

    def act(self, belief: Belief, memory: int | None) -> Decision:
        place = memory or 0
        if place == len(self.plan):
            return Decision(None, reason="the plan ends short of the goal", ending=Ending.FAILED)
        ahead = self.plan[place + 1 : place + AHEAD]
        return Decision(self.plan[place], place + 1, ahead, fatal=self.stop)


class Replanner:
    """Follows its plan while that can still reach the goal, and then hopes for another sample.

    Its memory is a plan and a place in it. Where it can, it holds the plan as a thread, which is
    quick to check, and otherwise as a course, which may pass over actions.
    """

    def __init__(self, world: World, plan: Plan | None, hope: Hope, explain: bool = False) -> None:
        self.world, self.hope, self._explain, task = world, hope, explain, world.task
        self._simple = world.sighted and not task.stochastic and not task.two_sided
        self._courses: dict[tuple[Plan, int], Course] = {}
        self._course = None if plan is None else Course(world, plan, world.start)
        self._first: Thread | Course | None = self._course
        if plan and self._simple:
            thread = Thread(world, plan[: world.max_steps], self.hope.at_best(world.start))
            wishes = thread.reads & world.start.hidden
            if thread.whole and hope.conflict(wishes, world.start.evidence) is None:
                self._first = thread

    def act(self, belief: Belief, memory: tuple[Thread | Course, int] | None) -> Decision:
        held, place = memory or (self._first, 0)
        if isinstance(held, Thread):
            if self._intact(held, place, belief.case):
                return self._step(held, place)
            if held is not self._first:
                return self._replan(belief, self._obstacle(belief, held.plan[place:]))
            held = self._course
        if held is None:
            return self._replan(belief, "")
        if any(held.viable(place, case, belief.left) for case, _ in belief.cases):
            while self._must_fail(belief, held.plan[place]):
                place += 1
            return self._step(held, place)
        return self._replan(belief, self._obstacle(belief, held.plan[place:]))

    def _step(self, held: Thread | Course, place: int, obstacle: str = "") -> Decision:
        ahead = held.plan[place + 1 : place + AHEAD]
        return Decision(held.plan[place], (held, place + 1), ahead, bool(obstacle), obstacle)

    def _intact(self, thread: Thread, place: int, case: Case) -> bool:
        if place == len(thread.plan) or thread.lacks(place, case.state | case.hidden):
            return False
        _, hidden, evidence = case
        return not evidence or self.hope.conflict(thread.needs & hidden, evidence) is None

    def _must_fail(self, belief: Belief, action: Action) -> bool:
        for case, _ in belief.cases:
            if self.world.task.operator(case.state, action) and not self.world.task.two_sided:
                return False
            if any(applied for _, _, applied in by_odds(self.world).attempt(case, 1.0, action)):
                return False
        return True

    def _replan(self, belief: Belief, obstacle: str) -> Decision:
        doubt = False
        for case, _ in belief.cases:
            prospect = self.hope.find(case, belief.left)
            if prospect.plan and self._simple:
                return self._step(self.hope.thread(prospect), 0, obstacle)
            if prospect.plan:
                course = Course(self.world, prospect.plan, case)
                course = self._courses.setdefault((course.plan, course.footprints[0]), course)
                return self._step(course, 0, obstacle)
            doubt |= prospect.status not in (Status.UNSOLVABLE, Status.SOLVED)
        verdict = "the search for a plan ran out of budget" if doubt else "no hope is left"
        reason = f"{obstacle}, and {verdict}" if obstacle else verdict
        return Decision(None, reason=reason, ending=Ending.GAVE_UP if doubt else Ending.HOPELESS)

    def _obstacle(self, belief: Belief, rest: Plan) -> str:
        """The first thing that is known to stand in the plan's way."""
        if not self._explain:
            return LOST
        task, state = self.world.task, self.hope.at_best(belief.case)
        for action in rest:
            if (after := task.step(state, action)) is None:
                return task.explain(state, action)
            state = after
        if belief.left is not None and len(rest) > belief.left:
            return "the plan is too long for the steps left"
        return LOST


def follower(world: World, plan: Plan, on_fail: OnFail, hope: Hope) -> Agent:
    if on_fail is OnFail.REPLAN:
        return Replanner(world, plan, hope, explain=True)
    return Blind(plan, stop=on_fail is OnFail.STOP)
