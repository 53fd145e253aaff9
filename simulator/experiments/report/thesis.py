"""The thesis's Table 1, beside ours, and why the two differ."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simulator.execution.evaluation import Performance
from simulator.experiments.report.figures import BLUE, EMBER, SLATE, TEAL, VIOLET
from simulator.experiments.report.general import world_table
from simulator.experiments.report.parts import (
    NOTHING,
    REPLANS,
    STEPS,
    SUCCESS,
    Cell,
    Section,
    Table,
    amount,
    counted,
    listed,
    percent,
    series_cells,
)
from simulator.experiments.report.summary import Mean, Panel, Series, by_world
from simulator.experiments.rows import Group


class Strategy(NamedTuple):
    title: str
    about: str
    agent: str
    on_fail: str | None
    color: str

    def within(self, panel: Panel) -> Series:
        grid = "replanning" if self.on_fail == "replan" else "table"
        return panel.one(grid, agent=self.agent, on_fail=self.on_fail)


STRATEGIES = RANDOM, EFFICIENT, ROBUST, REPLANNING, HEDGED, AUTO, CEILING = (
    Strategy("Random", "the plan of a random sample", "random", "stop", SLATE),
    Strategy("Efficiency-only", "weight 0.9 on few steps", "efficiency", "stop", SLATE),
    Strategy("Robust", "the best score across the samples", "robust", "stop", TEAL),
    Strategy("Robust + replanning", "scored and run with replanning", "robust", "replan", EMBER),
    Strategy("Hedged plan", "one fixed plan with spares; skips misses", "hedged", "skip", VIOLET),
    Strategy("Auto", "a policy that acts on all it has seen", "auto", None, BLUE),
    Strategy("Ceiling", "an agent who sees the whole sample", "ceiling", None, SLATE),
)

# Table 1 of M. Bonke, "Robust Planning as Probabilistic Inference" (TU Delft, 2025).
PRINTED = {
    RANDOM: Performance(0.650, 12.3, 0),
    EFFICIENT: Performance(0.701, 10.1, 0),
    ROBUST: Performance(0.920, 13.5, 0),
    REPLANNING: Performance(0.942, 13.2, 1.8),
}
PRINTED_ROBUST = PRINTED[ROBUST].success


def table_one(panels: Sequence[Panel], certain: Sequence[Panel]) -> Section:
    caption = (
        "Success is in unseen samples, with its 95% interval over seeds in points, wherever "
        "seeds differ. Steps and replans are means over the runs that succeed. The thesis's steps "
        "are its average plan lengths."
    )
    groups = [(panel.heading, (SUCCESS, STEPS, REPLANS)) for panel in panels]
    rows = [
        (
            Cell(strategy.title, strategy.about),
            [cell for panel in panels for cell in series_cells(strategy.within(panel))]
            + _printed(strategy),
        )
        for strategy in STRATEGIES
    ]
    groups.append(("Printed in the thesis", (SUCCESS, STEPS, REPLANS)))
    tables = [Table("Strategy", groups, rows, caption)]
    titles, shown = [each.title for each in STRATEGIES], [*panels, *certain]
    for planner in dict.fromkeys(ROBUST.within(panel).planner for panel in shown):
        own = [panel for panel in shown if ROBUST.within(panel).planner == planner]
        table = world_table(own, titles, [[each.within(p) for each in STRATEGIES] for p in own])
        tables.append(table._replace(folded=f"{table.folded} ({planner} planner)"))
    return Section(
        "table",
        "Table 1",
        "The strategies in unseen samples",
        _answer(panels),
        tables=tables,
        remarks=[*_apart(certain), *_differences(panels, certain)],
    )


def _printed(strategy: Strategy) -> list[Cell]:
    if strategy not in PRINTED:
        return [Cell(NOTHING)] * 3
    success, length, replans = PRINTED[strategy]
    return [Cell(f"{success:.1%}", bar=success), Cell(f"{length:.1f}"), Cell(f"{replans:.1f}")]


def _answer(panels: Sequence[Panel]) -> str:
    def across(strategy: Strategy) -> str:
        return listed(percent(strategy.within(panel).success) for panel in panels)

    robust = listed(f"{percent(ROBUST.within(p).success)} on {in_prose(p)}" for p in panels)
    return (
        f"Robust selection reaches {robust}, where the thesis prints {PRINTED_ROBUST:.1%}. "
        f"Replanning makes that {across(REPLANNING)}, against a ceiling of {across(CEILING)}."
    )


def in_prose(panel: Panel) -> str:
    return panel.title.replace("Grid", "grid", 1)


def _apart(certain: Sequence[Panel]) -> list[tuple[str, str]]:
    remarks = []
    for panel in certain:
        found = {each.title: percent(each.within(panel).success) for each in STRATEGIES}
        outcome = f"Every strategy reaches {found[CEILING.title]} there"
        if len(set(found.values())) > 1:
            outcome = "There: " + listed(f"{title} {figure}" for title, figure in found.items())
        names = [world.name for world in panel.worlds]
        names[8:] = [f"{len(names) - 8:,} more"] if names[8:] else []
        text = f"The goal needs no uncertain block in {listed(names)}, so they are left out "
        text += f"of the table and the plots. {outcome}."
        remarks.append((f"{counted(len(panel.worlds), 'problem')} shown apart", text))
    return remarks


def _differences(panels: Sequence[Panel], certain: Sequence[Panel]) -> list[tuple[str, str]]:
    remarks = [
        (
            "The printed table cannot be rerun",
            "The thesis states its prior and its protocol, but no problem instance, score formula "
            "or full set of weights. We follow the protocol, and tuned nothing to match. Our "
            "robust score weighs success 0.9, efficiency 0.05 and replans 0.05, and a run that "
            "fails earns nothing for being short.",
        )
    ]
    if panel := next((each for each in panels if each.group is Group.MINECRAFT), None):
        most = CEILING.within(panel).success
        below = int((by_world(most) < PRINTED_ROBUST).sum())
        text = (
            "A block is present 70% of the time, and is then a log 30% of the time. So a plan "
            "that needs one named block succeeds at most 70% of the time, and one that needs a "
            f"log 21%. In {below:,} of the {len(most):,} PDDLGym problems that need a block, even "
            f"the ceiling is under {PRINTED_ROBUST:.0%}."
        )
        for other in certain[:1]:
            robust, most = (
                np.vstack([each.within(panel).success, each.within(other).success])
                for each in (ROBUST, CEILING)
            )
            text += (
                f" With the other {len(other.worlds):,} counted in, robust selection reaches "
                f"{percent(robust)}, and the ceiling is {percent(most)}."
            )
        text += (
            f" Its robust plans also take {PRINTED[ROBUST].steps} steps, and ours "
            f"{amount(ROBUST.within(panel).steps)}: it may have used another problem."
        )
        beyond = Mean.of(most).value < PRINTED_ROBUST
        lead = "Its prior rules out 92% here" if beyond else "Its prior limits every plan"
        remarks.append((lead, text))
    hedged = listed(
        f"{percent(HEDGED.within(panel).success)} on {in_prose(panel)}" for panel in panels
    )
    iterations = HEDGED.within(panels[0]).setting.iterations
    search = f"of {iterations:,} iterations " if iterations else ""
    text = (
        "A plan made for one sample carries no spare block, and selection can only choose among "
        f"such plans. A search {search}over plans with spares, which skip their misses and never "
        f"replan, reaches {hedged}. A longer search may find more."
    )
    return [*remarks, ("Selection cannot hedge", text)]
