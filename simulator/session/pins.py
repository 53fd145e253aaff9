"""Plans that the user keeps in the ranking, whatever becomes of the world."""

from dataclasses import dataclass
from itertools import count

from simulator.errors import InputError
from simulator.planning.task import Plan, Task


@dataclass
class Pin:
    title: str
    score: float | None = None  # its first figures, from which a change is measured
    success: float | None = None


class Pins(dict[Plan, Pin]):
    def __init__(self) -> None:
        self.safe: set[Plan] = set()  # those that need no saving, such as the ones in a file

    def add(self, plan: Plan, title: str = "") -> None:
        """Titles stay distinct."""
        title = title or (self[plan].title if plan in self else "")
        taken = {pin.title for other, pin in self.items() if other != plan}
        if not title or title in taken:
            titles = (f"{title or 'Mine'} {number}" for number in count(2 if title else 1))
            title = next(each for each in titles if each not in taken)
        self[plan] = Pin(title)

    def forget_figures(self) -> None:
        for pin in self.values():
            pin.score = pin.success = None

    def fitting(self, task: Task) -> list[Plan]:
        """Those that name only cells and items that the world has. The rest wait for an undo."""
        return [plan for plan in self if fits(plan, task)]


def fits(plan: Plan, task: Task) -> bool:
    try:
        for action in set(plan):
            task.spell(action[1:-1].split())
    except InputError:
        return False
    return True
