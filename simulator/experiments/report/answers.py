"""What the answers to all questions share."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from simulator.experiments.report.figures import LIMIT, STYLES, Line
from simulator.experiments.report.parts import listed
from simulator.experiments.report.summary import ROUNDING, Figures, Mean, Panel, by_world
from simulator.experiments.report.thesis import in_prose

BANDS = "Bands are 95% intervals over seeds."
FEWEST_SEEDS = 3  # two may agree by chance, and so give an interval of no width
STOPPING, REPLANNING = STYLES[:2]


def by_panel(panels: Sequence[Panel], finding: Callable[[Panel], str]) -> list[tuple[str, str]]:
    return [(panel.title, finding(panel)) for panel in panels]


def gainers(difference: Figures) -> str:
    return f"{(by_world(difference) > ROUNDING).sum():,} of {len(difference):,} worlds"


def verdict(panels: Sequence[Panel], difference: Callable[[Panel], Figures]) -> str:
    """Yes only where the paired difference's 95% interval lies above zero."""
    found: dict[str, list[str]] = {}
    for panel in panels:
        mean = Mean.of(figures := difference(panel))
        if not mean.known:
            word = "No figures"
        elif (~np.isnan(figures)).any(axis=0).sum() < FEWEST_SEEDS:
            word = "Too few seeds to say"
        elif mean.sign:
            word = "Yes" if mean.sign > 0 else "The reverse"
        else:
            word = "No clear effect" if mean.varies else "No effect"
        size = f"by {100 * abs(mean.value):.1f} points " * (word in ("Yes", "The reverse"))
        found.setdefault(word + "," * bool(size), []).append(f"{size}on {in_prose(panel)}")
    return " ".join(f"{word} {listed(names)}." for word, names in sorted(found.items())[::-1])


def modes(panel: Panel, grid: str, points: Sequence[Mapping[str, float]]) -> list[Line]:
    """Robust selection without and with replanning, and the ceiling."""
    return [
        Line(label, style, [panel.one(grid, on_fail=mode, **point).success for point in points])
        for label, style, mode in (
            ("Robust", STOPPING, "stop"),
            ("Robust + replanning", REPLANNING, "replan"),
            ("Ceiling", LIMIT, None),
        )
    ]
