"""The user as an agent, who is shown only what an agent would see."""

from simulator.execution.agent import Decision, Ending
from simulator.execution.simulation import Episode, Simulation, Step
from simulator.planning.task import Action, State
from simulator.session.sketch import WAYS
from simulator.session.story import destination, in_words
from simulator.uncertainty.world import World
from simulator.world.scene import MapWorld, location
from simulator.world.spec import Cell


class Player:
    def __init__(self, world: World, sample: int, seed: int) -> None:
        self.world, self._simulation = world, Simulation(world, sample, seed)
        self._moments, self._steps = [self._simulation.moment], list[Step]()

    @property
    def left(self) -> int:
        return self.world.cap - len(self._steps)

    @property
    def over(self) -> bool:
        return self._simulation.done or self.left <= 0 or not self.options()

    @property
    def episode(self) -> Episode:
        """The game so far, as if it ended now."""
        ending, reason = Ending.GAVE_UP, "you gave up"
        if self._simulation.done:
            ending, reason = Ending.SUCCESS, "the goal is reached"
        elif self.left <= 0:
            ending, reason = Ending.OUT_OF_STEPS, f"all {self.world.cap} steps are spent"
        elif self.over:
            ending, reason = Ending.HOPELESS, "no action is left"
        return Episode(tuple(self._moments), tuple(self._steps), ending, reason)

    def options(self) -> list[Action]:
        """What may apply, for all that the player knows."""
        states = (case.state | case.hidden for case, _ in self._simulation.belief.cases)
        applicable = self.world.task.applicable
        return list(dict.fromkeys(each.action for state in states for each in applicable(state)))

    def take(self, action: Action) -> None:
        if self.over:
            return
        before = self._simulation.state
        failure = "" if self._simulation.step(action) else self.world.task.explain(before, action)
        self._steps.append(Step(Decision(action), action, failure, 0))
        self._moments.append(self._simulation.moment)

    def go(self, cell: Cell) -> None:
        """A move that is known to be impossible costs nothing."""
        if (move := f"(move {location(cell)})") in self.options():
            self.take(move)

    def walk(self, way: str) -> None:
        if isinstance(self.world, MapWorld):
            self.go(neighbour(self.world.agent_cell(self._simulation.belief.state), way))


def neighbour(cell: Cell, way: str) -> Cell:
    return cell[0] + WAYS[way][0], cell[1] + WAYS[way][1]


def action_words(world: World, state: State, action: Action) -> str:
    """A move to a neighbour is named by its direction."""
    if isinstance(world, MapWorld):
        for way in WAYS:
            if destination(action) == neighbour(world.agent_cell(state), way):
                return f"go {way}"
    return in_words(action)
