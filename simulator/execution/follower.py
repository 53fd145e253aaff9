"""Agents that follow a plan, one for each on-failure mode."""

from dataclasses import dataclass

from simulator.execution.agent import Agent, Decision, Ending, OnFail
from simulator.execution.course import Course
from simulator.execution.hope import Hope
from simulator.planning.planner import Status
from simulator.planning.task import Action, Plan
from simulator.uncertainty.belief import Belief
from simulator.uncertainty.branching import by_odds
from simulator.uncertainty.world import World


@dataclass(frozen=True)
class Blind:
    """Takes every action in turn, whatever it sees."""

    plan: Plan
    stop: bool

    def act(self, belief: Belief, memory: int | None) -> Decision:
        place = memory or 0
        if place == len(self.plan):
            return Decision(None, reason="the plan ends short of the goal", ending=Ending.FAILED)
        return Decision(self.plan[place], place + 1, self.plan[place + 1 :], fatal=self.stop)


class Replanner:
    """Follows its plan while that can still reach the goal, and then hopes for another sample."""

    def __init__(self, world: World, plan: Plan | None, hope: Hope) -> None:
        self.world, self.hope = world, hope
        self.course = None if plan is None else Course(world, plan, world.start)
        self._courses: dict[tuple[Plan, int], Course] = {}

    def act(self, belief: Belief, memory: tuple[Course, int] | None) -> Decision:
        course, place = memory or (self.course, 0)
        if course is None:
            return self._replan(belief, "")
        for case, _ in belief.cases:
            if course.viable(place, case, belief.left):
                while self._must_fail(belief, course.plan[place]):
                    place += 1
                return Decision(course.plan[place], (course, place + 1), course.plan[place + 1 :])
        return self._replan(belief, self._obstacle(belief, course.plan[place:]))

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
            status, plan, _ = self.hope.find(case, belief.left)
            if status is Status.SOLVED and plan:
                course = Course(self.world, plan, case)
                course = self._courses.setdefault((plan, course.footprints[0]), course)
                return Decision(plan[0], (course, 1), plan[1:], bool(obstacle), obstacle)
            doubt |= status not in (Status.UNSOLVABLE, Status.SOLVED)
        verdict = "the search for a plan ran out of budget" if doubt else "no hope is left"
        reason = f"{obstacle}, and {verdict}" if obstacle else verdict
        return Decision(None, reason=reason, ending=Ending.GAVE_UP if doubt else Ending.HOPELESS)

    def _obstacle(self, belief: Belief, rest: Plan) -> str:
        """The first thing that is known to stand in the plan's way."""
        task, case = self.world.task, belief.case
        state = case.state | case.hidden & self.hope.levels(case.evidence)[-1]
        for action in rest:
            if (after := task.step(state, action)) is None:
                return task.explain(state, action)
            state = after
        if belief.left is not None and len(rest) > belief.left:
            return "the plan is too long for the steps left"
        return "the plan cannot reach the goal"


def follower(world: World, plan: Plan, on_fail: OnFail, hope: Hope) -> Agent:
    if on_fail is OnFail.REPLAN:
        return Replanner(world, plan, hope)
    return Blind(plan, stop=on_fail is OnFail.STOP)
