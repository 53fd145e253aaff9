"""The decision process of a grid world, with searches that know about distances."""

from collections.abc import Sequence
from functools import cached_property

from simulator.agents.model import Model, Option, Policy, Work
from simulator.errors import LimitError
from simulator.planning.planner import Budget, Status
from simulator.planning.task import Plan, facts_of
from simulator.uncertainty.belief import Belief
from simulator.uncertainty.world import Case
from simulator.world.foresight.chart import Chart
from simulator.world.foresight.exact import Search, Start
from simulator.world.foresight.survey import Atlas, Survey, cells_of
from simulator.world.grid import GridWorld

FEW_AT_FIRST = 18  # unseen sites in play, for which exact search may be affordable
FEW_LATER = (12, 12, 12, 8)  # the same in the time of a step, by the picks still to make
MAX_UNSEEN = 40  # past this it is not even tried


class GridModel(Model):
    world: GridWorld
    step_work = 20_000  # scouting does as well where this is too little

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self.world)

    def seems_small(self, belief: Belief, opening: bool) -> bool:
        survey = Survey(self.atlas, belief.case, belief.left)
        picks = min(sum(survey.stock.wanted.values()), len(FEW_LATER) - 1)
        most = FEW_AT_FIRST if opening else FEW_LATER[picks]
        return (survey.in_play & survey.hidden).bit_count() <= most

    def solve(self, beliefs: Sequence[Belief], work: Work) -> Policy:
        cases, left = [self.focus(belief.cases)[0][0] for belief in beliefs], beliefs[0].left
        survey = Survey(self.atlas, cases[0] if len(cases) == 1 else self.world.start, left)
        unseen = survey.in_play & cells_of(survey.board, cases[0].hidden)
        if unseen.bit_count() > MAX_UNSEEN:
            raise LimitError(f"over {MAX_UNSEEN} unseen sites are in play.")
        if not unseen:
            return Tours({case: self._tour(case, left, work) for case in cases}, self)
        search = Search(Chart(self, survey, list(facts_of(survey.in_play)), work), left is not None)
        return Start(search, {case: search.root(case, left) for case in cases})

    def scout(self, belief: Belief, rest: Plan, seed: int) -> Sequence[Option]:
        from simulator.world.foresight.scouting import scout

        return scout(Survey(self.atlas, belief.case, belief.left), rest, seed)

    def _tour(self, case: Case, left: int | None, work: Work) -> Plan:
        budget = Budget(left, optimal=True, work=max(4 * (work.total - work.spent), 1))
        result = self.world.task.guided_search(case.state, budget)
        work.spend(work.total + 1 if result.status is Status.GAVE_UP else 50 + 10 * result.expanded)
        return result.plan or ()


class Tours:
    """With nothing left to find out, the best policy is a shortest plan."""

    def __init__(self, plans: dict[Case, Plan], model: Model) -> None:
        self.plans, self.model = plans, model

    def options(self, belief: Belief, explain: bool) -> Sequence[Option]:
        plan = self.plans.get(self.model.focus(belief.cases)[0][0])
        return [Option(plan, 1.0, "follow a shortest plan")] if plan else ()
