"""Success against block presence, also where the planner's presence is wrong."""

from collections.abc import Sequence

import numpy as np

from simulator.experiments.report import figures
from simulator.experiments.report.answers import BANDS, by_panel, modes, verdict
from simulator.experiments.report.figures import Line
from simulator.experiments.report.parts import Plot, Section, percent, points
from simulator.experiments.report.summary import Figures, Mean, Panel


def presence(panels: Sequence[Panel]) -> Section:
    shares = panels[0].values("presence", "presence")

    def lines(panel: Panel) -> list[Line]:
        return modes(panel, "presence", [{"presence": share} for share in shares])

    def finding(panel: Panel) -> str:
        robust, replanned, most = (
            f"from {percent(line.figures[0])} to {percent(line.figures[-1])}"
            for line in lines(panel)
        )
        return (
            f"From presence {shares[0]:g} to {shares[-1]:g}, robust selection goes {robust}, with "
            f"replanning {replanned}, and the ceiling {most}."
        )

    def gain(panel: Panel) -> Figures:
        robust = lines(panel)[0].figures
        return robust[-1] - robust[0]

    return Section(
        "presence",
        "Presence",
        "Does success rise with block presence?",
        verdict(panels, gain),
        by_panel(panels, finding),
        Plot(
            lambda: figures.lines(panels, "Block presence", shares, lines),
            "Plans chosen and run under the same presence. A block that is present may still be "
            "of the wrong kind. In a grid world, presence scales each site's own odds, up to "
            f"certainty, and 0.7 leaves them as written. {BANDS}",
        ),
    )


def shift(panels: Sequence[Panel]) -> Section:
    chosen, run = (panels[0].values("shift", key) for key in ("presence", "run_presence"))

    def success(panel: Panel, believed: float, true: float) -> Figures:
        return panel.one("shift", presence=believed, run_presence=true).success

    def losses(panel: Panel) -> dict[tuple[float, float], Figures]:
        pairs = ((believed, true) for believed in chosen for true in run if believed != true)
        return {pair: success(panel, pair[1], pair[1]) - success(panel, *pair) for pair in pairs}

    def mean_loss(panel: Panel) -> Figures:
        return np.asarray(np.mean(list(losses(panel).values()), axis=0))

    def finding(panel: Panel) -> str:
        (believed, true), loss = max(losses(panel).items(), key=lambda e: Mean.of(e[1]).value)
        planless = panel.one("shift", presence=believed, run_presence=true).known_success == 0
        cause = f" In {planless.mean():.0%} of those cases no sample gave a plan at all."
        return (
            f"Against a plan chosen under the true presence, the mean change is "
            f"{points(-mean_loss(panel))}. The worst is {points(-loss)}, for a plan chosen under "
            f"{believed:g} and run under {true:g}.{cause * bool(planless.any())}"
        )

    axes = ("Presence when chosen", chosen), ("Presence when run", run)
    return Section(
        "presence-shift",
        "Wrong prior",
        "Does a wrong presence cost success?",
        verdict(panels, mean_loss),
        by_panel(panels, finding),
        Plot(
            lambda: figures.heat_maps(panels, *axes, success),
            "Success of the robust plan, with no replanning. Compare within a column: the figure "
            "in bold is that of the plan chosen under the true presence.",
        ),
    )
