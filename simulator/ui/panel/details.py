"""The pages beneath the plans: the weights, the hedging search and the stress test."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from simulator.robust.ranking import Strategy
from simulator.robust.stress import Stress
from simulator.session.session import Session
from simulator.session.story import counted, edit_in_words
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box, Point, clamp
from simulator.ui.kit.scroll import scrolling
from simulator.ui.kit.theme import BODY, GAP, LABEL, PAD, SMALL, STRONG, TIGHT
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import labelled_slider, meter, percent, row, spinner

WEIGHTS = {
    "success": ("How much succeeding in many samples counts", "g"),
    "efficiency": ("How much taking few steps counts", "h"),
    "replans": ("How much needing few replans counts", "j"),
}
STRATEGIES = {
    Strategy.COUNT: ("most wins", "The plan that succeeds in the most samples"),
    Strategy.EFFICIENCY: ("shortest", "The thesis's efficiency-only baseline"),
    Strategy.RANDOM: ("random", "The plan of a sample drawn at random"),
}


def _set_weight(session: Session, name: str, weight: float) -> None:
    session.lens.detail = "Weights"
    session.reweigh(replace(session.settings.weights, **{name: round(clamp(weight, 0, 1), 2)}))


def weight_commands(session: Session) -> list[Command]:
    def nudge(name: str, by: float) -> None:
        _set_weight(session, name, getattr(session.settings.weights, name) + by)

    return [
        Command(f"{way}:{name}", f"{way} weight on {name}", shift + key, partial(nudge, name, by))
        for name, (_, key) in WEIGHTS.items()
        for way, shift, by in (("More", "", 0.05), ("Less", "shift+", -0.05))
    ]


def weights_page(ui: Ui, box: Box, session: Session) -> None:
    foot = box.cut_bottom(62, TIGHT)
    for (name, (about, key)), line in zip(WEIGHTS.items(), box.rows(3), strict=True):
        weight, line = getattr(session.settings.weights, name), line.middle(line.w, min(line.h, 32))
        tip = f"{about}. Keys: {key.upper()}, Shift+{key.upper()}"
        labelled_slider(
            ui,
            line,
            name.capitalize(),
            f"{weight:.2f}",
            weight,
            partial(_set_weight, session, name),
            tip,
        )
    ui.text("Other ways to choose", foot.cut_top(20), SMALL, ui.theme.muted)
    picks = session.analysis.selections
    for (strategy, (label, tip)), place in zip(
        STRATEGIES.items(), foot.columns(3, TIGHT), strict=True
    ):
        pick = picks.get(strategy)
        ui.fill(place, ui.theme.raised)
        click = partial(session.choose, pick) if pick else None
        row(
            ui,
            Region(f"strategy:{strategy}", Box(place), tip, click=click),
            pick is not None and pick is session.row,
        )
        way, title = place.inset(2, 3).rows(2)
        ui.text(label, way, SMALL, ui.theme.muted, "center")
        ui.text(pick.title if pick else "none", title, LABEL, align="center")


def hedge_page(ui: Ui, box: Box, session: Session) -> None:
    analysis, theme, hedged = session.analysis, ui.theme, session.analysis.hedged
    if not hedged or not hedged.trace:
        text = "A hedged plan carries spare picks, and skips those that miss. "
        if session.world.task.stochastic:
            text += "Under random effects, compare agents instead."
        elif analysis.working_on("bounds"):
            text += "The search for one is starting."
        else:
            text += "This world has nothing to hedge."
        ui.paragraph(text, box.inset(TIGHT), BODY, theme.muted)
        return
    line = box.cut_bottom(20)
    if analysis.working_on("bounds"):
        spinner(ui, line.cut_right(28))
    ui.text(f"{hedged.iterations:,} proposals tried", line, SMALL, theme.muted)
    axis = box.cut_left(40).inset(0, 22)
    for label, y in (("100%", axis.top), ("0", axis.bottom)):
        ui.text(label, Box(axis.x, y - 9, axis.w - TIGHT, 18), SMALL, theme.muted, "right")
    left, right = box.columns(2, PAD)

    trace = [*hedged.trace[:: len(hedged.trace) // 60 + 1], hedged.trace[-1]]
    tip = "The chain's current plan (thin) and the best so far (thick), on the search's own samples"
    at = _chart(ui, left, session, "Trace", tip, ("", "proposals"), 0, trace[-1][0])
    ui.line([at(step, current) for step, current, _ in trace], theme.faint)
    ui.line([at(step, best) for step, _, best in trace], theme.hedge, 2)
    ui.circle(at(trace[-1][0], trace[-1][2]), 3.5, theme.hedge)

    low, high = hedged.front[0].length - 1, hedged.front[-1].length + 1
    tip = "The best true success found at each length"
    at = _chart(ui, right, session, "Front", tip, (str(low), f"{high} steps"), low, high)
    points = [at(each.length, each.success.value) for each in hedged.front]
    ui.line(points, theme.faint)
    for each, point in zip(hedged.front, points, strict=True):
        tip = f"{counted(each.length, 'step')}: {each.success}"
        hovered = ui.add(Region(f"front:{each.length}", Box(point, (0, 0)).inset(-6), tip))
        ui.circle(point, 5 if hovered else 3.5, theme.hedge)


def _chart(
    ui: Ui,
    box: Box,
    session: Session,
    title: str,
    tip: str,
    ends: tuple[str, str],
    low: float,
    high: float,
) -> Callable[[float, float], Point]:
    """Axes for success from 0 to 1, with the ceiling. Returns where a value lies on them."""
    theme = ui.theme
    ui.text(title, box.cut_top(22), LABEL, theme.muted)
    foot = box.cut_bottom(22)
    ui.text(ends[0], foot, SMALL, theme.muted)
    ui.text(ends[1], foot, SMALL, theme.muted, "right")
    ui.fill(box, theme.raised, radius=4)
    ui.add(Region(f"chart:{title}", Box(box), f"{tip}. The dashes are the ceiling."))
    plot = box.inset(3)

    def at(value: float, success: float) -> Point:
        return plot.x + plot.w * (value - low) / max(1, high - low), plot.bottom - plot.h * success

    if top := session.analysis.ceiling:
        for dash in Box(plot.x, at(low, top.value)[1], plot.w, 1).columns(14, 4):
            ui.fill(dash, theme.muted, 0)
    return at


def stress_commands(session: Session) -> list[Command]:
    def ready() -> bool:
        return session.run is not None and not session.world.task.stochastic

    return [
        Command("stress", "Stress: break this plan", "x", session.stress, "bolt", ready),
        Command(
            "stress-walls",
            "Stress, with new walls too",
            "shift+x",
            partial(session.stress, True),
            "",
            ready,
        ),
    ]


def stress_page(ui: Ui, box: Box, session: Session) -> None:
    theme, result = ui.theme, session.stressed
    if session.jobs["stress"].busy:
        spinner(ui, box)
        return
    if result is None:
        text = "Finds the fewest blocks whose loss breaks this plan, takes them away, and plays it."
        ui.paragraph(text, box.inset(TIGHT), BODY, theme.muted)
        return
    verdict, sites = _verdict(result), list(result.reliance.items())[:20]
    height = len(ui.wrap(verdict, box.w, STRONG)) * STRONG.leading + 54 + 22 * len(sites)
    with scrolling(ui, box, "stress-page", height) as content:
        ui.paragraph(verdict, content, STRONG)
        line = content.cut_top(28, TIGHT)
        if failing := result.likeliest_failure:
            click = partial(session.play_stressed, failing)
            row(ui, Region("likeliest-failure", Box(line), "Play that sample", click=click))
            ui.icon("play", line.cut_left(20, TIGHT).center, theme.accent, 14)
            which = "Likeliest" if failing.proven else "A likely"
            text = f"{which} failing sample ({percent(failing.probability)})"
            ui.text(text, line, SMALL)
        if sites:
            ui.text("Success lost on bad news at a site", content.cut_top(22), SMALL, theme.muted)
        for site, reliance in sites:
            line = content.cut_top(22)
            ui.text(f"({site}) {reliance.worst}", line.cut_left(130), SMALL)
            ui.text(
                f"−{100 * reliance.drop:.1f} pts", line.cut_right(74, GAP), LABEL, align="right"
            )
            meter(ui, line.middle(line.w, 6), reliance.drop, theme.bad)


def _verdict(result: Stress) -> str:
    if result.sample is None:
        return "No sample was found in which this plan succeeds."
    if not result.edits:
        return "No such edits can break it." if result.minimal else "No breaking edits were found."
    proof = "the fewest" if result.minimal else f"at least {result.at_least} are needed"
    edits = ", ".join(map(edit_in_words, result.edits[:6])) + "…" * (len(result.edits) > 6)
    return f"Broken by {counted(len(result.edits), 'edit')} ({proof}): {edits}."
