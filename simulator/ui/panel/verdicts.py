"""How a plan fares in a sample, as a sign with a colour."""

from simulator.planning.planner import Status
from simulator.session.analysis import Analysis, Row
from simulator.ui.kit.theme import Color
from simulator.ui.kit.ui import Ui

VERDICTS = {
    "check": "the plan succeeds",
    "cross": "the plan fails",
    "minus": "no plan can succeed",
}


def verdict(analysis: Analysis, row: Row | None, sample: int) -> str:
    """A key of VERDICTS, or nothing while the sample has not been scored."""
    statuses = analysis.ranking.statuses if analysis.ranking else ()
    if sample >= len(statuses) or (row and sample >= len(row.runs.success)):
        return ""
    if row and row.runs.success[sample]:
        return "check"
    return "minus" if statuses[sample] is Status.UNSOLVABLE else "cross"


def verdict_color(ui: Ui, icon: str) -> Color:
    return {"check": ui.theme.good, "cross": ui.theme.bad}.get(icon, ui.theme.muted)
