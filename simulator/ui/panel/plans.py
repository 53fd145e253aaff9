"""The ranked plans, between the hedged plan and the ceiling."""

from functools import partial

from simulator.execution.agent import OnFail
from simulator.execution.estimate import Estimate
from simulator.session.analysis import Row
from simulator.session.session import Session
from simulator.session.story import counted, sentence
from simulator.ui.kit.layout import Box
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import BODY, FIGURE, GAP, LABEL, PAD, SMALL, STRONG, TIGHT, Color
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import estimate, meter, percent, row, spinner
from simulator.ui.panes import message

ROW = 48
COLUMNS = {
    "score": (40, "From 0 to 1: success, steps and replans, by your weights"),
    "samples": (62, "Success on the samples that the plans came from. It flatters the winner."),
    "true": (64, "Success over the whole prior: exact, or with ≈, on fresh samples"),
}


def plan_table(ui: Ui, box: Box, session: Session) -> None:
    analysis, theme = session.analysis, ui.theme
    head = box.cut_top(20).inset(GAP, 0)
    for (name, (_, tip)), cell in zip(COLUMNS.items(), _cells(head), strict=True):
        ui.add(Region(f"column:{name}", Box(cell), tip))
        ui.text(name, cell, SMALL, theme.muted, "right")
    if analysis.working_on("rank"):
        meter(ui, head.middle(head.w, 4), analysis.progress, theme.accent)
    elif analysis.ranking:
        ui.text(counted(len(analysis.ranking.candidates), "plan"), head, SMALL, theme.muted)
    if not session.world.task.stochastic:
        _ceiling(ui, box.cut_bottom(30, TIGHT), session)
    rows, chosen = list(analysis.rows), session.row
    if rows and rows[0].hedged:
        _plan(ui, box.cut_top(ROW), session, rows.pop(0), chosen)
    elif analysis.working_on("bounds") and not analysis.lack and not session.world.task.stochastic:
        waiting = box.cut_top(ROW).inset(GAP, 0)
        ui.icon("shield", waiting.cut_left(18, 6).center, theme.hedge)
        spinner(ui, waiting.cut_right(40))
        ui.text("Looking for a hedged plan", waiting, BODY, theme.muted)
    if analysis.lack:
        lack = f"No sample has a solution: {analysis.lack}."
        height = len(ui.wrap(lack, box.w - 2 * GAP)) * BODY.leading + 2 * GAP
        note = box.cut_top(min(height, box.h), TIGHT)
        ui.fill(note, theme.wash(theme.bad, 0.2))
        ui.paragraph(sentence(lack), note.inset(GAP))
    if not analysis.ranking:
        busy = analysis.working_on("rank")
        ui.text(
            "Planning in each sample…" if busy else "No plans", box, BODY, theme.muted, "center"
        )
    unscored = analysis.waiting * analysis.working_on("rank")
    follow = next((at for at, each in enumerate(rows) if each is chosen), None)
    for index, line in scrolled(ui, box, "plans", len(rows) + unscored, ROW, follow=follow):
        if index < len(rows):
            _plan(ui, line, session, rows[index], chosen)
        else:
            spinner(ui, line.cut_right(44))
            ui.fill(line.middle(line.w - 2 * GAP, 12), theme.raised)
    if len(rows) == 1 and not unscored and box.h > 3 * ROW:
        box.cut_top(ROW)
        words = "There is only one plan. Make a rival by hand (M in Watch), or drop a plan file."
        message(ui, box.inset(PAD), words)


def _cells(line: Box) -> list[Box]:
    """The columns of figures, cut off the right of a line."""
    return [line.cut_right(width) for width, _ in reversed(COLUMNS.values())][::-1]


def _plan(ui: Ui, box: Box, session: Session, plan: Row, chosen: Row | None) -> None:
    analysis, theme = session.analysis, ui.theme
    truth, pin = analysis.truth(plan), None if plan.hedged else analysis.pins.get(plan.plan)
    click = partial(session.choose, plan)
    row(
        ui, Region(f"plan:{plan.title}", Box(box), _tip(session, plan), click=click), plan is chosen
    )
    top, bottom = box.inset(GAP, 3).rows(2)
    color = theme.hedge if plan.hedged else theme.good
    score, on_samples, in_truth = _cells(top)
    ui.text("" if plan.score is None else f"{plan.score:.2f}", score, BODY, theme.muted, "right")
    ui.text(percent(plan.rate.value), on_samples, BODY, align="right")
    _figure(ui, in_truth, truth, color, analysis.working_on("unseen"))
    icon = "shield" if plan.hedged else "pin" if pin else "star" * (plan is analysis.best)
    if icon:
        ui.icon(icon, top.cut_left(18, 6).center, theme.hedge if plan.hedged else theme.accent)
    ui.text(plan.title, top, STRONG)

    _bar(ui, bottom.cut_right(108, GAP), truth, plan.rate, analysis.ceiling, color)
    before, was = (pin.score, pin.success) if pin else (None, None)
    moved = 0 if before is None or plan.score is None else round(plan.score - before, 2)
    shifted = 0 if was is None or truth is None else round(100 * (truth.value - was))
    if moved or shifted:
        ink = theme.good if (moved or shifted) > 0 else theme.bad
        ui.icon(
            "up" if (moved or shifted) > 0 else "down", bottom.cut_left(18, 2).center, ink, 20, 3
        )
        text = f"score {moved:+.2f}" + (f", true {shifted:+d}" if truth and was is not None else "")
        ui.text(text.replace("-", "−"), bottom, LABEL, ink)
        return
    hedging = "never replans" if session.settings.on_fail is OnFail.REPLAN else "skips its misses"
    note = hedging if plan.hedged else f"made {plan.made}×" * bool(plan.made)
    note = "thesis's choice" if plan is analysis.best else note
    text = " · ".join(filter(None, (counted(len(plan.plan), "step"), note)))
    ui.text(text, bottom, SMALL, theme.muted)


def _figure(ui: Ui, box: Box, figure: Estimate | None, color: Color, coming: bool) -> None:
    if figure:
        ui.text(estimate(figure), box, FIGURE, color, "right")
    elif coming:
        spinner(ui, Box(box).cut_right(28))


def _bar(
    ui: Ui, box: Box, truth: Estimate | None, rate: Estimate, top: Estimate | None, color: Color
) -> None:
    """True success as a bar, the samples' interval as a line beneath, and the ceiling as a tick."""
    track = box.middle(box.w, 6).move(0, -2)
    meter(ui, track, truth.value if truth else 0, color)
    span = Box(
        track.x + track.w * rate.low, track.bottom + 3, track.w * (rate.high - rate.low), 1.5
    )
    ui.fill(span, ui.theme.faint, 0)
    ui.circle((track.x + track.w * rate.value, span.centery), 2.5, ui.theme.muted)
    if top:
        ui.fill(Box(track.x + track.w * top.value - 1, track.y - 2, 2, 10), ui.theme.text, 0)


def _ceiling(ui: Ui, box: Box, session: Session) -> None:
    figure, theme = session.analysis.ceiling, ui.theme
    tip = "The ceiling: how often an agent who saw the whole sample could succeed."
    ui.add(Region("ceiling", Box(box), f"{tip}\n{figure}" if figure else tip))
    ui.fill(Box(box.x, box.y, box.w, 1), theme.line, 0)
    line = box.inset(GAP, 0).move(0, 3)
    _figure(ui, line.cut_right(64), figure, theme.text, session.analysis.working_on("bounds"))
    ui.icon("ceiling", line.cut_left(18, 6).center, theme.muted)
    line.cut_left(ui.text("Ceiling", line, STRONG), GAP)
    ui.text("if it could see all", line, SMALL, theme.muted)


def _tip(session: Session, plan: Row) -> str:
    truth, (_, steps, replans) = session.analysis.truth(plan), plan.runs.performance
    lines = [
        f"On the samples: {plan.rate}",
        f"In truth: {truth or 'being worked out'}",
        f"When it succeeds: {steps:.1f} steps, {replans:.1f} replans",
    ]
    if plan.hedged:
        lines.append(
            "It carries spare picks and skips those that miss, so it is always run under skip."
        )
    else:
        lines.append(f"Its share of the distribution over plans: {plan.share:.1%}")
    return "\n".join(lines)
