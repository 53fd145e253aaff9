"""What an agent holds, and what it still has to pick and craft."""

from collections.abc import Mapping
from functools import cached_property
from itertools import islice

from simulator.errors import LimitError
from simulator.planning.task import Plan, State
from simulator.world.crafting import Amounts
from simulator.world.rules import GridTask
from simulator.world.tours import MAX_ERRANDS


class Stocks:
    """Equal inventories share one `Stock`. Crafting can always wait until the last pick."""

    def __init__(self, task: GridTask) -> None:
        self.task, self.demand = task, task.recipes.demand(task.aim.items, {})
        self.kinds = [kind for kind in task.board.kinds if kind in self.demand]
        self._known: dict[tuple[int, ...], Stock] = {}

    def holding(self, held: Amounts) -> "Stock":
        counts = tuple(min(held[item], most) for item, most in self.demand.items())
        if counts not in self._known:
            self._known[counts] = Stock(self, dict(zip(self.demand, counts, strict=True)))
        return self._known[counts]

    def in_state(self, state: State) -> "Stock":
        return self.holding(self.task.board.inventory(state))


class Stock:
    def __init__(self, stocks: Stocks, held: Amounts) -> None:
        task, plenty = stocks.task, {kind: stocks.demand[kind] for kind in stocks.kinds}
        ways = list(islice(task.recipes.errands(task.aim.items, held, plenty), MAX_ERRANDS))
        if len(ways) == MAX_ERRANDS:
            raise LimitError(f"the goal can be met in over {MAX_ERRANDS:,} ways.")
        self.stocks, self.held = stocks, held
        self.overhead = min(way.steps for way in ways)  # the fewest picks and crafts to come
        self.wanted = {
            kind: most
            for kind in stocks.kinds
            if (most := max(way.picks.get(kind, 0) for way in ways))
        }
        self.one_way = len(ways) == 1
        self.crafts: Plan | None = None  # that meet the goal with no more picks
        if ready := [way for way in ways if not way.picks]:
            amounts = ready[0].crafts.items()
            self.crafts = tuple(f"(craft {item})" for item, count in amounts for _ in range(count))

    @cached_property
    def after(self) -> Mapping[str, "Stock"]:
        """The stock after picking each wanted kind."""
        held = self.held
        return {kind: self.stocks.holding({**held, kind: held[kind] + 1}) for kind in self.wanted}
