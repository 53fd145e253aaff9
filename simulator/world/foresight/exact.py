"""The best policy in a grid: branch and bound over trips, with remembered results.

A value is the chance of success, very slightly discounted by steps. More steps left never hurt, so
one result serves every budget between the most that its policy takes and the one it was found for.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from simulator.agents.model import PATIENCE, Option, Work
from simulator.errors import LimitError
from simulator.planning.task import facts_of
from simulator.uncertainty.belief import Belief
from simulator.uncertainty.prior import Evidence
from simulator.uncertainty.world import Case
from simulator.world.distances import FAR
from simulator.world.foresight.chart import Chart, Node, Trip
from simulator.world.foresight.stock import Stock
from simulator.world.scene import cell_name

TIE = 1e-14
EXPLAINING_WORK = 20_000


@dataclass(slots=True, eq=False)
class Verdict:
    """A node's value, for `least` to `most` steps left. For fewer, it is an upper bound."""

    value: float
    most: int
    least: int = 2 * FAR  # so that it is only a bound
    node: Node | None = None
    trip: Trip | None = None
    children: Sequence["Verdict"] = ()  # one for each result of the trip
    success: float = 0


LOST = Verdict(0, FAR, -FAR)
Children = list[tuple[float, Node | None, Verdict]]


class Search:
    def __init__(self, chart: Chart, limited: bool) -> None:
        self.chart, self.pace = chart, int(limited)
        self.verdicts: dict[Node, list[Verdict]] = {}
        self.enough, self.reach = cache(self._enough), cache(self._reach)

    def root(self, case: Case, left: int | None, floor: float = -1) -> Verdict:
        cell, known, stock, evidence = self.chart.node(case)
        stay = Trip(0, cell, -1, "", 0, [(1.0, cell, 0, stock, evidence)])
        left = FAR - 1 if left is None else min(left, FAR - 1)
        _, [(_, node, verdict)] = self.children(known, stay, left)
        return verdict if node is None else self.solve(node, left, floor)

    def solve(self, node: Node, left: int, floor: float) -> Verdict:
        """An exact verdict, or else a bound that is at most `floor`."""
        known = self.recall(node, left)
        if known.least <= left or known.value <= floor:
            return known
        trips, best, bound = self.chart.trips(node), None, 0.0
        weighed = [(*self.children(node[1], trip, left), trip) for trip in trips]
        self.chart.work.spend(8 + sum([len(trip.results) for trip in trips]))
        weighed.sort(key=lambda each: -each[0])
        for upper, children, trip in weighed:
            if upper <= floor or not upper:
                bound = max(bound, upper)
                break
            verdict = self.follow(node, left, trip, children, upper, floor)
            if verdict.least > left:
                bound = max(bound, verdict.value)
            elif verdict.value > max(floor, 0):
                best, floor = verdict, verdict.value * (1 + TIE)
                if floor >= known.value:
                    break
            else:
                bound = max(bound, verdict.value)
        best = best or Verdict(
            min(bound, known.value), left, 2 * FAR if bound and floor >= 0 else 0
        )
        self.verdicts[node].append(best)
        return best

    def children(self, known: int, trip: Trip, left: int) -> tuple[float, Children]:
        """A bound on a trip's value, and each result with the best that is known of it."""
        steps, _, _, _, spent, results = trip
        left -= steps * self.pace
        upper, children = float(not results and left >= 0), Children()
        for chance, cell, bits, stock, evidence in results:
            reach, slack = self.reach(cell, stock), left - stock.overhead
            if slack < 0 or (keeps := reach[slack if slack < len(reach) else -1]) is None:
                children.append((chance, None, LOST))
                continue
            node = (cell, (known ^ spent | bits) & keeps, stock, evidence)
            verdict = self.recall(node, left)
            upper += chance * verdict.value
            children.append((chance, node, verdict))
        return upper * PATIENCE**steps, children

    def follow(
        self, node: Node, left: int, trip: Trip, children: Children, upper: float, floor: float
    ) -> Verdict:
        """Solve a trip's results in turn, until it is clear that it is worth at most `floor`."""
        steps, discount = trip.steps * self.pace, PATIENCE**trip.steps
        solved, least, success = [], 0, float(not children)
        for chance, child, verdict in children:
            if child is not None and verdict.least > left - steps:
                share = chance * discount
                upper -= share * verdict.value
                verdict = self.solve(child, left - steps, (floor - upper) / share)
                upper += share * verdict.value
                if verdict.least > left - steps:
                    return Verdict(upper, left)
            solved.append(verdict)
            least, success = max(least, verdict.least), success + chance * verdict.success
        return Verdict(upper if success else 0, left, least + steps, node, trip, solved, success)

    def recall(self, node: Node, left: int) -> Verdict:
        """An exact verdict if there is one, and else the tightest bound."""
        if (verdicts := self.verdicts.get(node)) is None:
            verdicts = self.verdicts[node] = [self._hindsight(node)]
        tightest = verdicts[0]
        for verdict in verdicts:
            if left <= verdict.most:
                if left >= verdict.least:
                    return verdict
                if verdict.value < tightest.value:
                    tightest = verdict
        return tightest

    def _hindsight(self, node: Node) -> Verdict:
        """No run is shorter than the detour to the farthest block that it needs."""
        cell, known, stock, evidence = node
        value = before = 0.0
        nearer = -1
        for length, within in self.chart.rings(cell):
            if known & within != nearer:
                nearer = known & within
                chance = self.enough(nearer, stock, evidence)
                value += (chance - before) * PATIENCE ** (length + stock.overhead)
                before = chance
        self.chart.work.spend(2)
        return Verdict(value, FAR) if value else LOST

    def _enough(self, known: int, stock: Stock, evidence: Evidence) -> float:
        """The chance that these points hold all the blocks that are still needed."""
        chart = self.chart
        if stock.crafts is not None:
            return 1
        self.chart.work.spend(2)
        for kind, after in stock.after.items():
            if blocks := known & chart.points << chart.kinds[kind]:
                return self.enough((known ^ blocks & -blocks) & chart.keeps(after), after, evidence)
        if not (hidden := known & chart.points):
            return 0
        point = hidden & -hidden
        return sum(
            chance * self.enough(hidden ^ point | bits & ~chart.ground, stock, clues)
            for chance, _, bits, _, clues in chart.sightings(point, stock, evidence)
        )

    def _reach(self, cell: int, stock: Stock) -> list[int | None]:
        """By steps to spare for walking, the bits that matter; None where home is too far."""
        reach: list[int | None] = [None]
        for length, within in self.chart.rings(cell):
            reach += reach[-1:] * (length + 1 - len(reach))
            reach[length] = (within | self.chart.linked) & self.chart.keeps(stock)
        self.chart.work.spend(len(reach) // 8 + self.chart.board.area // 20)
        return reach

    def options(self, verdict: Verdict, left: int | None, explain: bool) -> list[Option]:
        """A verdict's trip, and then those of its rivals that are quick to value."""
        if (node := verdict.node) is None:
            return []
        verdicts = [verdict]
        if explain:
            self.chart.work, left = Work(EXPLAINING_WORK), verdict.most if left is None else left
            with suppress(LimitError):
                for trip in self.chart.trips(node):
                    if trip[:4] != (verdict.trip or ())[:4]:
                        upper, children = self.children(node[1], trip, min(left, verdict.most))
                        verdicts.append(
                            self.follow(node, min(left, verdict.most), trip, children, upper, -1)
                        )
            verdicts[1:] = sorted(verdicts[1:], key=lambda rival: -rival.value)[:8]
        return [self._option(each) for each in verdicts if each.trip]

    def _option(self, verdict: Verdict) -> Option:
        chart, node, trip = self.chart, verdict.node, verdict.trip
        assert node is not None and trip is not None
        about = "finish"
        if trip.results:
            cell = trip.target if trip.kind else chart.cells[next(facts_of(trip.spent))]
            verb = f"pick the {trip.kind}" if trip.kind else "look"
            about = f"{verb} at ({cell_name(chart.board.cell(cell))})"
        return Option(chart.plan(node, trip), verdict.success, about, Sequel(self, verdict))


class Sequel(NamedTuple):
    """The policy after a trip."""

    search: Search
    verdict: Verdict

    def options(self, belief: Belief, explain: bool) -> Sequence[Option]:
        chart, trip = self.search.chart, self.verdict.trip
        assert trip is not None
        cell, known, stock, evidence = chart.node(belief.case)
        news = 0 if trip.kind else known & trip.spent * chart.all_planes & chart.keeps(stock)
        for result, child in zip(trip.results, self.verdict.children, strict=True):
            clues = result[4] if trip.kind else evidence  # a pick goes on whatever it showed
            if result[1:] == (cell, news, stock, clues):
                return self.search.options(child, belief.left, explain)
        return ()


@dataclass(frozen=True, eq=False)
class Start:
    """The policy before the first trip."""

    search: Search
    roots: Mapping[Case, Verdict]

    def options(self, belief: Belief, explain: bool) -> Sequence[Option]:
        case = self.search.chart.model.focus(belief.cases)[0][0]
        return self.search.options(self.roots.get(case, LOST), belief.left, explain)
