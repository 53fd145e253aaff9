"""The prospects of a fixed plan, worked out over cases and not over samples."""

from collections.abc import Iterator

from simulator.execution.estimate import too_many_ways
from simulator.planning.task import ALWAYS, Plan, Task
from simulator.uncertainty.branching import Brancher, Mass, by_odds
from simulator.uncertainty.inference import require_exact_odds
from simulator.uncertainty.world import Case, World

Point = tuple[int, Case, int | None]  # the place in the plan, the case, and the steps left

MAX_DOUBT = 20_000  # points tried before an agent gives its plan the benefit of the doubt


def footprints(task: Task, plan: Plan, start: Case) -> list[int]:
    """For each place in a plan, the facts that may still matter from there on."""
    may, must, touched = start.state | start.hidden, start.state, []
    for action in plan:
        operators, touches = task.candidates(action, may), 0
        sure = len(operators) == 1 and len(operators[0].outcomes) == 1
        for operator in operators:
            touches |= operator.touches
            needs, forbids = operator.precondition.needs, operator.precondition.forbids
            sure = sure and must & needs == needs and not may & forbids
            adds = 0
            for outcome in operator.outcomes:
                for effect in outcome.effects:
                    adds |= effect.adds
                    must ^= must & effect.deletes
                    if sure and effect.when is ALWAYS:
                        may, must = may ^ may & effect.deletes, must | effect.adds
                for counter, _ in outcome.counts:
                    may, must = may | counter.mask, must ^ must & counter.mask
            may |= adds
        touched.append(touches)
    masks = [task.goal.needs | task.goal.forbids]
    for touches in reversed(touched):
        masks.append(masks[-1] | touches)
    return masks[::-1]


class Course:
    """A plan from a given start. Cases that differ only outside its footprint are merged."""

    def __init__(self, world: World, plan: Plan, start: Case) -> None:
        self.plan, self.start = plan, start
        self.footprints = footprints(world.task, plan, start)
        self._world = world
        self._viable: dict[Point, bool] = {}

    def chance(self, skip: bool, work: int) -> float:
        """The exact chance of success. Raises LimitError past `work` cases."""
        require_exact_odds(self._world.prior)
        brancher = by_odds(self._world.coarse(self.footprints[0]))
        return sum(mass for _, mass, done in self.ends(brancher, 1.0, skip, work) if done)

    def ends(
        self, brancher: Brancher[Mass], everything: Mass, skip: bool, work: int
    ) -> Iterator[tuple[Case, Mass, bool]]:
        """Every way in which the plan can end, and whether that is at the goal."""
        tried, visited = [(self.start, everything, True)], 0
        for place in range(len(self.plan) + 1):
            running: dict[Case, Mass] = {}
            for after, share, applied in tried:
                for case, mass, done in brancher.judge(after, share):
                    if done or place == len(self.plan) or not (applied or skip):
                        yield case, mass, done
                    else:
                        case = self._projected(case, place)
                        running[case] = running[case] + mass if case in running else mass
            if (visited := visited + len(running) - 1) > work:
                raise too_many_ways(work)
            tried = [
                each
                for pair in running.items()
                for each in brancher.attempt(*pair, self.plan[place])
            ]

    def viable(self, place: int, case: Case, left: int | None) -> bool:
        """Whether the rest can still reach the goal, passing over what fails."""
        first = (place, self._projected(case, place), left)
        if (known := self._viable.get(first)) is not None:
            return known
        path, work = [(first, self._next(first))], MAX_DOUBT + len(self.plan)
        while path:
            point = next(path[-1][1], False)
            if point is False:
                self._viable[path.pop()[0]] = False
            elif point is True or (known := self._viable.get(point)) or (work := work - 1) < 0:
                self._viable.update((step, True) for step, _ in path)
                return True
            elif known is None:
                path.append((point, self._next(point)))
        return False

    def _next(self, point: Point) -> Iterator[Point | bool]:
        """The points that may follow, those where the action applies first; True at the goal."""
        place, case, left = point
        if place == len(self.plan) or left == 0:
            return
        brancher = by_odds(self._world)
        tried = brancher.attempt(case, 1.0, self.plan[place])
        for after, _, applied in sorted(tried, key=lambda each: not each[2]):
            if applied and any(done for _, _, done in brancher.judge(after, 1.0)):
                yield True
            yield place + 1, self._projected(after, place + 1), left and left - applied

    def _projected(self, case: Case, place: int) -> Case:
        mask = self.footprints[place]
        return Case(case.state & mask, case.hidden & mask, case.evidence)
