"""What we know about PDDLGym's Minecraft domain beyond its file: words, and hints for search."""

from collections.abc import Iterator
from dataclasses import fields, replace
from functools import cached_property

from simulator.pddl.grounding import ground
from simulator.planning.ground import GroundTask
from simulator.planning.lifted import Problem
from simulator.planning.planner import Budget, Result, Status
from simulator.planning.task import Action, Operator, State, facts_of, mask_of
from simulator.planning.uniform import NEVER, uniform_cost
from simulator.world.scene import cell_name, cell_of

# The parameters that PDDLGym's action literals name.
LABELS = {"move": (0,), "pick": (0,), "equip": (0,), "recall": (0,), "craftplank": (0, 2)}
KIND_PREDICATES = {"wood": "islog", "dirt": "isgrass"}
FETCHED = ("inventory", "equipped", "isplanks")  # goals that call for a thing
GUIDED_WORK = 20_000


class MinecraftTask(GroundTask):
    @cached_property
    def places(self) -> int:
        """The facts that say where the agent is."""
        return mask_of(fact for fact, atom in enumerate(self.atoms) if atom[0] == "agentat")

    @cached_property
    def relevant(self) -> int:
        """Where the agent stands decides what it sees, whatever the goal."""
        return super().relevant | self.places

    def kind(self, state: State, name: str) -> str:
        marks = {"plank": "isplanks", **KIND_PREDICATES}
        return next((k for k, mark in marks.items() if state & self._bit(mark, name)), "stone")

    def explain(self, state: State, action: Action) -> str:
        verb, name, *rest = action[1:-1].split()
        here = self.atoms[(state & self.places).bit_length() - 1][1]
        if verb == "pick" and not state & self._bit("at", name, here):
            return f"no {name} at ({cell_name(cell_of(here))})"
        if verb == "craftplank" and not state & self._bit("islog", rest[-1]):
            return f"{rest[-1]} is not a log"
        if verb == "equip" and state & self._bit("inventory", name):
            return "the agent's hands are full"
        complaints = {
            "inventory": "is not in the inventory",
            "hypothetical": "cannot be crafted, as it exists already",
            "agentat": "is not where the agent stands",
            "equipped": "is not equipped",
        }
        for atom, _ in self.unmet(state, action):
            if atom[0] in complaints:
                return f"{atom[1]} {complaints[atom[0]]}"
            return super().explain(state, action)
        return f"{rest[-1] if rest else name} is not equipped"

    def lack(self, state: State) -> str:
        """What plainly makes the goal unreachable, if anything does."""
        for name, (inventory, equipped, unmade, at) in self._things.items():
            if name in self.wanted and not state & (inventory | equipped | unmade | at):
                return f"{name} is not there"
        planks, logs = self.planks_due(state), len(self._logs(state))
        return f"the goal takes {planks} wood, and there are {logs}" if planks > logs else ""

    def guided_search(self, state: State, budget: Budget) -> Result | None:
        if self.goal.false or not self.usual:
            return None
        if self.goal.needs & self.consumable & ~state:
            return Result(Status.UNSOLVABLE)
        work = budget.work or GUIDED_WORK
        result = uniform_cost(self, state, replace(budget, work=work), self.useful, self._bound)
        return None if result.status is Status.GAVE_UP else result

    def useful(self, state: State) -> Iterator[Operator]:
        """Only the goal's own things, and logs while planks are due, are worth touching."""
        names = [*self.wanted, *(self._logs(state) if self.planks_due(state) else ())]
        actions = [
            f"(move {self.atoms[fact][1]})" for fact in facts_of(self.goal.needs & self.places)
        ]
        for name, (inventory, equipped, _, at) in self._things.items():
            if state & equipped:
                actions += [
                    f"(recall {name})",
                    *(f"(craftplank {new} {name})" for new in self.wanted),
                ]
            elif name in names and state & inventory:
                actions.append(f"(equip {name})")
            elif name in names and state & at:
                place = self.atoms[at.bit_length() - 1][2]
                actions.append(
                    f"(pick {name})" if state & self._bit("agentat", place) else f"(move {place})"
                )
        return (each for action in actions for each in self.candidates(action, state))

    def _bound(self, state: State) -> float:
        """The actions that are surely still to come."""
        goal, planks = self.goal.needs, self.planks_due(state)
        steps, cells = 2 * planks, goal & self.places  # each plank is an equip and a craft
        for name in self.wanted:
            inventory, equipped, unmade, at = self._things[name]
            missing = goal & ~state & (inventory | equipped)
            if missing and not state & (inventory | equipped | unmade | at):
                return NEVER
            steps += bool(missing & equipped) + bool(missing & inventory and state & equipped)
            if missing and state & at:
                steps, cells = steps + 1, cells | self._place_of[at]
        here = state & self.places
        if planks:
            logs = self._logs(state)
            if planks > len(logs):
                return NEVER
            things = [self._things[name] for name in logs]
            steps -= any(state & equipped for _, equipped, _, _ in things)
            lying = [self._place_of[at] for _, _, _, at in things if state & at]
            picks = planks - (len(logs) - len(lying))
            if picks > 0 and not any(name in self.wanted for name in logs):
                detour = picks > sum(bool(place & (cells | here)) for place in lying)
                steps += picks + detour + (detour and cells == here and bool(goal & here))
        away = (cells & ~here).bit_count()
        return steps + away + bool(away and goal & here)

    def planks_due(self, state: State) -> int:
        return (state & self._due).bit_count()

    def _logs(self, state: State) -> list[str]:
        return [
            name for name, (log, exists) in self._timber.items() if state & log and state & exists
        ]

    def _bit(self, *atom: str) -> int:
        return 1 << self.facts[atom] if atom in self.facts else 0

    @cached_property
    def usual(self) -> bool:
        """One agent, and things that start in one place: the hints hold only then."""
        return len(self.problem.members.get("agent", ())) == 1 and all(
            at.bit_count() <= 1 and not (unmade and at) and self._place_of.get(at, 1)
            for _, _, unmade, at in self._things.values()
        )

    @cached_property
    def _things(self) -> dict[str, tuple[int, int, int, int]]:
        """For each thing, its facts: in the inventory, equipped, not yet made, and lying."""
        bits: dict[tuple[str, ...], int] = {}
        for fact, atom in enumerate(self.atoms):
            bits[atom[:2]] = bits.get(atom[:2], 0) | 1 << fact
        return {
            name: (
                bits.get(("inventory", name), 0),
                bits.get(("equipped", name), 0),
                bits.get(("hypothetical", name), 0),
                bits.get(("at", name), 0),
            )
            for name in self.problem.members.get("moveable", ())
        }

    @cached_property
    def _timber(self) -> dict[str, tuple[int, int]]:
        return {name: (self._bit("islog", name), sum(bits)) for name, bits in self._things.items()}

    @cached_property
    def _place_of(self) -> dict[int, int]:
        lying = ((fact, atom) for fact, atom in enumerate(self.atoms) if atom[0] == "at")
        return {1 << fact: self._bit("agentat", atom[2]) for fact, atom in lying}

    @cached_property
    def wanted(self) -> list[str]:
        goal = self.problem.goal.true
        return list(dict.fromkeys(atom[1] for atom in goal if atom[0] in FETCHED))

    @cached_property
    def _due(self) -> int:
        return sum(self._things[name][2] for name in self.wanted)


def minecraft_task(problem: Problem) -> MinecraftTask:
    task = ground(problem, LABELS)
    return MinecraftTask(**{each.name: getattr(task, each.name) for each in fields(task)})
