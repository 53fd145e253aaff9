"""A user's agent, named as `module:Class`, whose every answer is checked."""

from collections.abc import Hashable

from simulator.errors import InputError
from simulator.execution.agent import Decision
from simulator.plugins import load_class
from simulator.uncertainty.belief import Belief
from simulator.uncertainty.world import World


class Plugin:
    """The class is called with the world. Its `act` gives a Decision, an action or None."""

    def __init__(self, name: str, world: World) -> None:
        self.name, self.task = name, world.task
        factory = load_class(name, "act")
        try:
            self.agent = factory(world)
        except Exception as error:
            raise InputError(f"{name}(world) failed: {error!r}") from error

    def act(self, belief: Belief, memory: Hashable) -> Decision:
        try:
            answer = self.agent.act(belief, memory)
            decision = answer if isinstance(answer, Decision) else Decision(answer)
            hash(decision.memory)
        except Exception as error:
            raise InputError(f"{self.name} failed: {error!r}") from error
        if (action := decision.action) is None:
            return decision._replace(reason=decision.reason or "the agent stopped")
        if not isinstance(action, str) or not (words := action.lower().strip("() ").split()):
            raise InputError(f"{self.name} gave {action!r}, which is not an action.")
        try:
            return decision._replace(action=self.task.spell(words))
        except InputError as error:
            raise InputError(f"{self.name} gave {action}: {error}") from error
