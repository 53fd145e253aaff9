"""The thesis's four research questions, each with a plot and a computed answer."""

from collections.abc import Sequence

from simulator.experiments.report import figures
from simulator.experiments.report.answers import BANDS, STOPPING, by_panel, gainers, modes, verdict
from simulator.experiments.report.figures import STYLES, Bar, Line
from simulator.experiments.report.parts import Plot, Section, amount, percent, points
from simulator.experiments.report.summary import Figures, Mean, Panel
from simulator.experiments.report.thesis import (
    CEILING,
    EFFICIENT,
    PRINTED,
    RANDOM,
    ROBUST,
    STRATEGIES,
)
from simulator.experiments.rows import Group

THESIS_SAMPLES, THESIS_WEIGHT = 20, 0.7


def selection(panels: Sequence[Panel]) -> Section:
    def leads(panel: Panel) -> list[Figures]:
        robust = ROBUST.within(panel).success
        return [robust - baseline.within(panel).success for baseline in (RANDOM, EFFICIENT)]

    def lead(panel: Panel) -> Figures:
        """It must beat both, so the less certain lead decides."""
        return min(leads(panel), key=lambda each: Mean.of(each).low)

    def finding(panel: Panel) -> str:
        random, efficient = leads(panel)
        text = (
            f"Robust selection reaches {percent(ROBUST.within(panel).success)}: {points(random)} "
            f"against a random plan, and {points(efficient)} against efficiency-only. It beats "
            f"the random plan in {gainers(random)}."
        )
        if panel.group is Group.MINECRAFT and not Mean.of(random).sign:
            text += " All blocks have the same odds here, so no choice of blocks is safer."
        return text

    def bars(panel: Panel) -> list[Bar]:
        return [
            Bar(each.title, each.color, each.within(panel).success, printed.get(each))
            for each in STRATEGIES
            if each is not CEILING
        ]

    printed = {strategy: each.success for strategy, each in PRINTED.items()}
    bars(panels[0])  # the plot needs every strategy
    return Section(
        "rq1-selection",
        "RQ1",
        "Does selecting a plan beat the baselines?",
        verdict(panels, lead),
        [*by_panel(panels, finding), ("The thesis", "Yes: 92.0% against 65.0% and 70.1%.")],
        Plot(
            lambda: figures.bars(panels, bars, lambda panel: CEILING.within(panel).success),
            "Success of each strategy. Whiskers are 95% intervals over seeds.",
        ),
    )


def replanning(panels: Sequence[Panel]) -> Section:
    def gain(panel: Panel) -> Figures:
        off, on, _ = (line.figures[0] for line in lines(panel))
        return on - off

    def lines(panel: Panel) -> list[Line]:
        return modes(panel, "replanning", [{}])

    def finding(panel: Panel) -> str:
        off, on = (panel.one("replanning", on_fail=mode) for mode in ("stop", "replan"))
        return (
            f"Success goes from {percent(off.success)} to {percent(on.success)}, "
            f"{points(gain(panel))}, and rises in {gainers(gain(panel))}. A run that succeeds "
            f"takes {amount(on.steps)} steps and {amount(on.replans)} replans, against "
            f"{amount(off.steps)} steps without."
        )

    return Section(
        "rq2-replanning",
        "RQ2",
        "Does replanning make a plan more robust?",
        verdict(panels, gain),
        [
            *by_panel(panels, finding),
            (
                "The thesis",
                "Yes: failures fall from 8.0% to 5.8% in its table, or 28% to 8% in its text.",
            ),
        ],
        Plot(
            lambda: figures.gains(panels, lines),
            "Robust selection in each world, as a mean over seeds.",
        ),
    )


def efficiency(panels: Sequence[Panel]) -> Section:
    weights = panels[0].values("efficiency", "efficiency_weight")

    def along(panel: Panel, field: str) -> list[Line]:
        series = [panel.one("efficiency", efficiency_weight=weight) for weight in weights]
        return [Line("", STOPPING, [getattr(each, field) for each in series])]

    def loss(panel: Panel) -> Figures:
        success = along(panel, "success")[0].figures
        return success[0] - success[-1]

    def finding(panel: Panel) -> str:
        success, steps = (along(panel, field)[0].figures for field in ("success", "steps"))
        text = (
            f"From weight {weights[0]:g} to {weights[-1]:g}, success goes from "
            f"{percent(success[0])} to {percent(success[-1])}, {points(-loss(panel))}, and steps "
            f"from {amount(steps[0])} to {amount(steps[-1])}. It falls in {gainers(loss(panel))}."
        )
        if THESIS_WEIGHT in weights:
            change = success[weights.index(THESIS_WEIGHT)] - success[0]
            text += f" At {THESIS_WEIGHT} the change is {points(change)}."
        return text

    return Section(
        "rq3-efficiency",
        "RQ3",
        "Does weighting efficiency cost robustness?",
        verdict(panels, loss),
        [*by_panel(panels, finding), ("The thesis", f"Yes, from a weight of {THESIS_WEIGHT}.")],
        Plot(
            lambda: figures.lines(
                panels,
                "Weight on efficiency",
                weights,
                lambda panel: along(panel, "success"),
                lambda panel: along(panel, "steps"),
            ),
            f"The selected plan's success and steps. The rest of the weight is on success. {BANDS}",
        ),
    )


def unseen(panels: Sequence[Panel]) -> Section:
    counts = panels[0].values("samples", "samples")
    usual = THESIS_SAMPLES if THESIS_SAMPLES in counts else counts[0]

    def drop(panel: Panel, count: int = usual) -> Figures:
        series = panel.one("samples", samples=count)
        return series.known_success - series.success

    def lines(panel: Panel) -> list[Line]:
        series = [panel.one("samples", samples=count) for count in counts]
        return [
            Line("In the samples that chose it", STYLES[3], [e.known_success for e in series]),
            Line("In unseen samples", STOPPING, [each.success for each in series]),
        ]

    def finding(panel: Panel) -> str:
        series = panel.one("samples", samples=usual)
        return (
            f"With {usual} samples the plan scores {percent(series.known_success)} in them and "
            f"{percent(series.success)} in unseen ones, {points(-drop(panel))}. With "
            f"{counts[-1]} the change is {points(-drop(panel, counts[-1]))}."
        )

    return Section(
        "rq4-unseen",
        "RQ4",
        "Does the plan do worse in unseen samples?",
        verdict(panels, drop),
        [*by_panel(panels, finding), ("The thesis", "It drops by about 5 points.")],
        Plot(
            lambda: figures.lines(panels, "Samples to choose on", counts, lines),
            f"The selected plan. Where no sample gave a plan, both figures are 0. {BANDS}",
        ),
    )
