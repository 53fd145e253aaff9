"""A plan made by hand. It assumes that whatever might hold does, at a site or after an action."""

from collections import deque
from functools import cached_property, reduce
from operator import or_

from simulator.planning.task import Action, Plan, State
from simulator.session.pins import fits
from simulator.session.story import destination
from simulator.uncertainty.world import World
from simulator.world.scene import MapWorld, Scene, location
from simulator.world.spec import Cell

WAYS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


class Sketch:
    def __init__(self, world: World, plan: Plan = ()) -> None:
        """It starts with as much of a plan as works in the world."""
        self.world = world
        self.plan: Plan = ()
        self._states = [world.start.state | world.start.hidden]
        self._strokes: list[int] = []  # the plan's length before each thing that the user did
        for action in plan:
            if not (fits((action,), world.task) and world.task.operator(self.state, action)):
                break
            self.add(action)

    @property
    def state(self) -> State:
        return self._states[-1]

    @property
    def complete(self) -> bool:
        return self.world.task.goal.holds(self.state)

    def options(self) -> list[Action]:
        """What can be done here besides walking, with what bears on the goal first."""
        task = self.world.task
        operators = task.applicable(self.state)
        operators.sort(key=lambda each: bool(each.precondition.needs & self._needless))
        actions = dict.fromkeys(each.action for each in operators)
        return [
            each
            for each in actions
            if not isinstance(self.world, MapWorld) or not destination(each)
        ]

    def add(self, *actions: Action) -> None:
        length = len(self.plan)
        for action in actions:
            if (operator := self.world.task.operator(self.state, action)) is None:
                break
            after = reduce(or_, (outcome.apply(self.state) for outcome in operator.outcomes))
            self.plan += (action,)
            self._states.append(after)
        if len(self.plan) > length:
            self._strokes.append(length)

    def do(self, verb: str) -> None:
        """Add the first action here that starts with a verb."""
        self.add(*[each for each in self.options() if each.startswith(f"({verb}")][:1])

    def walk(self, way: str) -> None:
        if isinstance(self.world, MapWorld):
            (row, column), (down, across) = self.world.agent_cell(self.state), WAYS[way]
            if self._open((row + down, column + across)):
                self.add(_move((row + down, column + across)))

    def visit(self, cell: Cell) -> None:
        """Go to a cell by a shortest way and pick up what may lie there, as one stroke."""
        strokes = len(self._strokes)
        self.add(*self._way_to(cell))
        if isinstance(self.world, MapWorld) and self.world.agent_cell(self.state) == cell:
            self.do("pick")
        del self._strokes[strokes + 1 :]

    def take_back(self) -> None:
        if self._strokes:
            length = self._strokes.pop()
            self.plan, self._states = self.plan[:length], self._states[: length + 1]

    def _way_to(self, goal: Cell) -> list[Action]:
        assert isinstance(self.world, MapWorld)
        start = self.world.agent_cell(self.state)
        if goal == start or not self._open(goal):
            return []
        if self.world.task.operator(self.state, _move(goal)):
            return [_move(goal)]
        towards, queue = {goal: goal}, deque([goal])
        while queue and start not in towards:
            row, column = cell = queue.popleft()
            for near in ((row + down, column + across) for down, across in WAYS.values()):
                if near not in towards and self._open(near):
                    towards[near] = cell
                    queue.append(near)
        moves = []
        while start in towards and start != goal:
            moves.append(_move(start := towards[start]))
        return moves

    def _open(self, cell: Cell) -> bool:
        scene = self._ground
        inside = 0 <= cell[0] < scene.rows and 0 <= cell[1] < scene.columns
        return inside and cell not in scene.terrain

    @cached_property
    def _ground(self) -> Scene:
        assert isinstance(self.world, MapWorld)
        return self.world.scene(self.world.start.state, self.world.start.hidden)

    @cached_property
    def _needless(self) -> int:
        return self.world.start.hidden & ~self.world.task.relevant


def _move(cell: Cell) -> Action:
    return f"(move {location(cell)})"
