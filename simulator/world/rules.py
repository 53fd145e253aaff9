"""The rules of a grid world. Operators are made as they are needed, so a task costs little."""

import copy
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from simulator.errors import InputError, nearest
from simulator.planning.ground import GroundTask
from simulator.planning.planner import Budget, Result
from simulator.planning.task import (
    Action,
    Condition,
    Effect,
    Operator,
    Outcome,
    State,
    Task,
    facts_of,
    mask_of,
)
from simulator.world.board import OPEN, WATER, Board
from simulator.world.crafting import Amounts, Recipes
from simulator.world.distances import Distances
from simulator.world.scene import cell_name, cell_of, location
from simulator.world.spec import HOME, WorldSpec
from simulator.world.strips import Strips
from simulator.world.tours import plan_tour

SPARE = 64  # room in each counter for blocks that the user adds in mid-run


class Aim(NamedTuple):
    """A goal, sorted by what it asks for."""

    items: Amounts
    place: int | None
    kept: int  # facts about cells, which must stay true


class GridTask(Task):
    def __init__(self, spec: WorldSpec) -> None:
        self.recipes = Recipes(spec.all_recipes)
        items = list(dict.fromkeys([*spec.block_kinds, *spec.all_recipes]))
        asked = [n for each in (spec.goal, *spec.all_recipes.values()) for n in each.values()]
        blocks = sum(len(row) - sum(map(row.count, ".#~")) for row in spec.rows)
        self.board = board = Board(spec.size, spec.block_kinds, items, max(blocks, *asked) + SPARE)
        self.distances = Distances(board)
        self.strips = Strips(board, self.recipes)
        home = spec.find(HOME)
        counts = [board.counters[item].at_least(n) for item, n in spec.goal.items() if n]
        self.goal = Condition((*counts, *([board.number(home)] if home else [])))
        self._moves: dict[int, Action] = {}
        self._operators: dict[tuple[Action, int], tuple[Operator, ...]] = {}

    @cached_property
    def aim(self) -> Aim:
        board, needs = self.board, self.goal.needs
        items = {item: count for item, count in board.inventory(needs).items() if count}
        place = board.position(needs)
        return Aim(items, None if place < 0 else place, needs & ~board.own)

    @cached_property
    def actions(self) -> Sequence[Action]:
        return [*map(self.move, range(self.board.area)), *self._picks, *self._crafts]

    @cached_property
    def relevant(self) -> int:
        board, wanted = self.board, self.recipes.demand(self.aim.items, {})
        planes = [name for name in board.planes if name == OPEN or name in wanted]
        facts = sum(board.everywhere << board.planes[name] for name in planes)
        counts = sum(board.counters[item].mask for item in wanted)
        return board.everywhere | facts | counts | self.aim.kept

    @property
    def two_sided(self) -> int:
        return 0

    @cached_property
    def consumable(self) -> int:
        return sum(self.board.everywhere << self.board.planes[kind] for kind in self.board.kinds)

    def move(self, number: int) -> Action:
        if number not in self._moves:
            self._moves[number] = f"(move {location(self.board.cell(number))})"
        return self._moves[number]

    def candidates(self, action: Action, maybe: int) -> Sequence[Operator]:
        if craft := self._crafts.get(action):
            return [craft] if craft.precondition.holds(maybe) else []
        places, found = maybe & self.board.everywhere, []
        if places & places - 1:
            places &= self._sources(action, maybe)
        while places:
            place = places.bit_length() - 1
            if (operators := self._operators.get((action, place))) is None:
                operators = self._operators[action, place] = self._make(action, place)
            for operator in operators:
                if (needs := operator.precondition.needs) & maybe == needs:
                    found.append(operator)
            places ^= 1 << place
        return found

    def choices(self, maybe: int) -> Sequence[Operator]:
        places = facts_of(maybe & self.board.everywhere)
        moves = dict.fromkeys(self.move(to) for at in places for to in self.board.neighbours(at))
        actions = (*moves, *self._picks, *self._crafts)
        return [operator for action in actions for operator in self.candidates(action, maybe)]

    def users(self, fact: int) -> Sequence[Operator]:
        number = fact % self.board.area
        maybe = sum(1 << each for each in (number, *self.board.neighbours(number))) | 1 << fact
        return self.choices(maybe)

    def describe(self, fact: int) -> str:
        for item, counter in self.board.counters.items():
            if counter.first <= fact < counter.first + counter.size:
                return f"{fact - counter.first + 1} {item}"
        plane, number = divmod(fact, self.board.area)
        what = ["the agent", "open ground", "water", *self.board.kinds][plane]
        return f"{what} at ({cell_name(self.board.cell(number))})"

    def explain(self, state: State, action: Action) -> str:
        board, (verb, noun) = self.board, action[1:-1].split()
        here = board.position(state)
        if verb == "pick":
            return f"no {noun} at ({cell_name(board.cell(here))})"
        if verb == "craft":
            held = board.inventory(state)
            part, amount = next(e for e in self.recipes.parts[noun].items() if held[e[0]] < e[1])
            return f"{noun} needs {amount} {part}, and the agent has {held[part] or 'none'}"
        target = cell_of(noun)
        if board.number(target) not in board.neighbours(here):
            return f"({cell_name(target)}) is not next to ({cell_name(board.cell(here))})"
        wet = board.plane(state, WATER) >> board.number(target) & 1
        return f"{'water' if wet else 'a wall'} at ({cell_name(target)})"

    def spell(self, words: Sequence[str]) -> Action:
        verb, *nouns = self.strips.short(words)
        names = {"move": (), "pick": self.board.kinds, "craft": self.recipes.parts}
        if verb not in names:
            raise InputError(f"there is no action '{verb}'.{nearest(verb, names)}")
        if len(nouns) != 1:
            raise InputError(f"'{verb}' takes one argument, not {len(nouns)}.")
        if verb != "craft" and len(words) > 2:  # an exported operator names the agent's cell too
            self._place(words[2])
        if verb == "move":
            return self.move(self._place(nouns[0]))
        if nouns[0] not in names[verb]:
            raise InputError(
                f"there is no '{nouns[0]}' to {verb}.{nearest(nouns[0], names[verb], 0)}"
            )
        return f"({verb} {nouns[0]})"

    def to_pddl(self, state: State) -> tuple[str, str]:
        problem = self.strips.problem(state, *self.aim)
        return problem.domain.text, problem.to_pddl()

    def grounded(self, state: State) -> tuple[GroundTask, State]:
        from simulator.pddl.grounding import ground

        task = ground(self.strips.problem(state, *self.aim))
        return task, task.initial

    def toward(self, goal: Condition) -> "GridTask":
        task = copy.copy(self)
        task.goal = goal
        for stale in ("aim", "relevant"):
            vars(task).pop(stale, None)
        return task

    def guided_search(self, state: State, budget: Budget) -> Result:
        return plan_tour(self, state, budget)

    def _place(self, name: str) -> int:
        board, digits = self.board, [*re.findall(r"[0-9]{1,9}", name), "0", "0"]
        cell = min(int(digits[0]), board.rows - 1), min(int(digits[1]), board.columns - 1)
        if name != location(cell):
            raise InputError(f"there is no cell '{name}'. Did you mean {location(cell)}?")
        return board.number(cell)

    def _sources(self, action: Action, maybe: int) -> int:
        """The places from which a pick or a move might apply."""
        if action in self._picks:
            return self.board.plane(maybe, self._picks[action])
        return mask_of(self.board.neighbours(self.board.number(cell_of(action[6:-1]))))

    def _make(self, action: Action, place: int) -> tuple[Operator, ...]:
        """The operator of an action for an agent at this place, if there is one."""
        board = self.board
        if action in self._picks:
            kind = self._picks[action]
            block = board.planes[kind] + place
            outcome = Outcome((Effect(delete=(block,)),), counts=((board.counters[kind], 1),))
            return (Operator(action, Condition((place, block)), (outcome,)),)
        for target in board.neighbours(place):
            if action == self.move(target):
                outcome = Outcome((Effect(add=(target,), delete=(place,)),))
                return (
                    Operator(action, Condition((place, board.planes[OPEN] + target)), (outcome,)),
                )
        return ()

    @cached_property
    def _picks(self) -> dict[Action, str]:
        return {f"(pick {kind})": kind for kind in self.board.kinds}

    @cached_property
    def _crafts(self) -> dict[Action, Operator]:
        counters, crafts = self.board.counters, {}
        for item, parts in self.recipes.parts.items():
            enough = Condition(tuple(counters[part].at_least(n) for part, n in parts.items()))
            counts = (*((counters[part], -n) for part, n in parts.items()), (counters[item], 1))
            action = f"(craft {item})"
            crafts[action] = Operator(action, enough, (Outcome((), counts=counts),))
        return crafts
