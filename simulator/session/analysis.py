"""The figures of the side panel, each shown as soon as it is known."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

from simulator.execution.agent import OnFail
from simulator.execution.estimate import Estimate
from simulator.execution.evaluation import Runs, Trial
from simulator.planners.builtin import Builtin
from simulator.planning.task import Plan
from simulator.robust.hedge import Hedged
from simulator.robust.ranking import Ranking, Strategy
from simulator.session.jobs import Jobs
from simulator.session.pins import Pins
from simulator.session.settings import Settings
from simulator.session.work import Ranked, bounds_job, rank_job, unseen_job
from simulator.uncertainty.world import World

GRACE = 0.15  # seconds that a ranking may go on once it is out of date, so scores follow a drag
IMPATIENCE = 1.0
QUIET = 0.25  # seconds without a change before the slower figures are started


class Row(NamedTuple):
    """A plan in the panel."""

    title: str
    plan: Plan
    runs: Runs
    rate: Estimate  # on the samples
    score: float | None = None  # the hedged plan is not ranked
    share: float = 0  # its probability in the distribution over plans
    made: int = 0  # the samples for which the planner made it

    @property
    def hedged(self) -> bool:
        return self.score is None


class Analysis:
    def __init__(self, jobs: Jobs, world: World, settings: Settings) -> None:
        self.jobs, self.world, self.settings = jobs, world, settings
        self.pins = Pins()
        self.ranking: Ranking | None = None
        self.lack = ""
        self.unseen: dict[Plan, Estimate] = {}
        self.ceiling: Estimate | None = None
        self.hedged: Hedged | None = None
        self.progress = 0.0
        self.current = False  # the ranking is that of the present world and settings
        self.waiting = 0  # the plans that it still lacks
        self._due = {"rank", "unseen", "bounds"}
        self._quiet, self._ranking_for = QUIET, 0.0

    @property
    def pending(self) -> bool:
        return "rank" in self._due or (self.current and bool(self._due))

    @property
    def ready(self) -> bool:
        """Whether to run the best plan so far: the ranking is whole, or is taking long."""
        return self.current and (not self.waiting or self._ranking_for > IMPATIENCE)

    def working_on(self, lane: str) -> bool:
        waiting = lane in self._due and (self.pending or self.jobs["rank"].busy)
        return waiting or self.jobs[lane if lane == "rank" else f"slow-{lane}"].busy

    def change(self, world: World, settings: Settings) -> None:
        """Start again whatever the change touches. The old ranking stays until there is a new."""
        old = self.settings
        if world is not self.world or settings.seed != old.seed:
            self.ceiling = self.hedged = None
            self.jobs["slow-bounds"].cancel()
            self._due.add("bounds")
            self.unseen = {}
        if (settings.on_fail, settings.planner) != (old.on_fail, old.planner):
            self.unseen = {}
        self.world, self.settings, self.current, self._quiet = world, settings, False, 0
        self.jobs["slow-unseen"].cancel()
        self._due |= {"rank", "unseen"}
        self.__dict__.pop("_hedged_row", None)

    def reweigh(self, settings: Settings) -> None:
        self.settings = settings
        self._show(self.ranking and self.ranking.weighted(settings.weights))
        self.pins.forget_figures()
        self.note_pins()

    def note_pins(self) -> None:
        """Give each pin the figures that it still lacks."""
        for row in self._ranked_rows if self.current and not self.waiting else ():
            if pin := self.pins.get(row.plan):
                pin.score = row.score if pin.score is None else pin.score
                if pin.success is None and row.plan in self.unseen:
                    pin.success = self.unseen[row.plan].value

    def cancel(self) -> None:
        for lane in ("rank", "slow-unseen", "slow-bounds"):
            self.jobs[lane].cancel()

    def update(self, seconds: float) -> None:
        self._quiet += seconds
        self._ranking_for += seconds
        world, settings, jobs = self.world, self.settings, self.jobs
        if "rank" in self._due and (not jobs["rank"].busy or self._ranking_for > GRACE):
            self._due.remove("rank")
            self._ranking_for = self.progress = 0
            jobs["rank"].submit(
                partial(rank_job, world, settings, self.pins.fitting(world.task)), self._ranked
            )
        if self.ranking and not self.current and not self.working_on("rank"):
            self._show(None)  # the new ranking failed, and the old one must not pass for it
        if not self.current or self._quiet < QUIET:
            return
        if "unseen" in self._due and not jobs["rank"].busy:
            self._due.remove("unseen")
            plans = sorted(
                (row.plan for row in self._ranked_rows), key=lambda p: p not in self.pins
            )
            job = partial(unseen_job, world, settings, [p for p in plans if p not in self.unseen])
            jobs["slow-unseen"].submit(job, self._measured)
        if "bounds" in self._due:
            self._due.remove("bounds")
            jobs["slow-bounds"].submit(partial(bounds_job, world, settings), self._bounded)

    @property
    def rows(self) -> Sequence[Row]:
        """The hedged plan, once there is one, and then the ranking."""
        return [*self._hedged_row, *self._ranked_rows]

    @property
    def best(self) -> Row | None:
        """The thesis's choice."""
        return next(iter(self._ranked_rows), None)

    def truth(self, row: Row) -> Estimate | None:
        """A plan's success beyond the samples."""
        return self.hedged.success if row.hedged and self.hedged else self.unseen.get(row.plan)

    @cached_property
    def selections(self) -> dict[Strategy, Row]:
        """The plan that each way of choosing would take."""
        rows = {row.plan: row for row in self._ranked_rows}
        picks = {
            way: self.ranking and self.ranking.select(way, self.settings.seed) for way in Strategy
        }
        return {way: rows[pick.plan] for way, pick in picks.items() if pick}

    @cached_property
    def _ranked_rows(self) -> list[Row]:
        return [
            Row(
                self.pins[each.plan].title if each.plan in self.pins else f"Plan {each.number}",
                each.plan,
                each.runs,
                each.runs.rate,
                each.score,
                each.probability,
                each.count,
            )
            for each in (self.ranking.candidates if self.ranking else ())
        ]

    @cached_property
    def _hedged_row(self) -> list[Row]:
        if self.hedged is None or self.hedged.plan is None:
            return []
        trial = Trial(self.world, OnFail.SKIP, Builtin())
        runs = trial.runs(self.hedged.plan, self.settings.draw(self.world))
        return [Row("Hedged", self.hedged.plan, runs, runs.rate)]

    def _show(self, ranking: Ranking | None) -> None:
        self.ranking = ranking
        self.__dict__.pop("_ranked_rows", None)
        self.__dict__.pop("selections", None)

    def _ranked(self, result: Ranked | float) -> None:
        if isinstance(result, Ranked):
            ranking, self.lack, self.waiting = result
            weights = self.settings.weights
            self._show(ranking if ranking.weights == weights else ranking.weighted(weights))
            self.current = "rank" not in self._due
            self.note_pins()
            self.progress = len(ranking.candidates) / max(1, len(ranking.candidates) + self.waiting)
        else:
            self.progress = result

    def _measured(self, result: dict[Plan, Estimate] | float) -> None:
        if isinstance(result, dict):
            self.unseen |= result
            self.note_pins()

    def _bounded(self, result: Estimate | Hedged | float) -> None:
        if isinstance(result, Estimate):
            self.ceiling = result
        elif isinstance(result, Hedged):
            if not self.hedged or result.plan != self.hedged.plan:
                self.__dict__.pop("_hedged_row", None)
            self.hedged = result
