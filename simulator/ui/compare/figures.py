"""The side panel of a race: the standings, and what lies behind them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from simulator.agents.table import AGENTS
from simulator.execution.estimate import Estimate
from simulator.session.race import YOU, Race
from simulator.session.story import counted, sentence
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.theme import BODY, FIGURE, GAP, SMALL, STRONG, TIGHT, Color
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import caption, estimate, meter, percent, spinner
from simulator.ui.panes import message, on_panel, waiting, whisker

if TYPE_CHECKING:
    from simulator.agents.comparison import Comparison, Entrant

ROW, BOUND = 66, 28
BOUNDS = {
    "Optimum": ("star", "the best agent", "The best success of any agent that sees only so far"),
    "Ceiling": (
        "ceiling",
        "if it saw all",
        "How often an agent who saw the whole sample could win",
    ),
}
CURVE_POINTS = 60


def standings_height(race: Race) -> float:
    return 44 + ROW * len(race.names) + BOUND * len(BOUNDS) + GAP


def standings(ui: Ui, box: Box, race: Race, colors: Mapping[str, Color]) -> None:
    comparison, theme = race.comparison, ui.theme
    entrants = {each.name: each for each in comparison.entrants} if comparison else {}
    sampled = comparison and not all(each.success.exact for each in entrants.values())
    note = f"≈ from {comparison.episodes} samples" if comparison and sampled else "exact"
    head = box.cut_top(20, TIGHT)
    caption(ui, Box(head), "Success", note if comparison else "")
    if not comparison and not race.trouble:
        meter(ui, head.cut_right(160).inset(0, 8), race.progress["slow-race"], theme.accent)
    for title in reversed(BOUNDS):
        _bound(ui, box.cut_bottom(BOUND), title, race)
    ui.fill(box.cut_bottom(TIGHT).cut_top(1), theme.line, 0)
    for name, line in zip(race.names, box.rows(len(race.names)), strict=True):
        line = line.middle(line.w, min(line.h, ROW)).inset(0, 3)
        whole, top = Box(line), line.cut_top(24)
        ui.circle(top.cut_left(18, 6).center, 6, on_panel(ui, colors[name]))
        ui.text(name, top, STRONG)
        if comparison and (entrant := entrants.get(name)):
            ui.add(Region(f"standing:{name}", whole, _tip(entrant, comparison)))
            ui.text(estimate(entrant.success), top, FIGURE, align="right")
            _bar(ui, line.cut_top(16), entrant.success, comparison, on_panel(ui, colors[name]))
            ui.text(_effort(entrant), line, SMALL, theme.muted)
            ui.text(_lead(entrant), line, SMALL, theme.muted, "right")
        elif why := (comparison.refusals.get(name) if comparison else race.trouble):
            ui.add(Region(f"standing:{name}", whole, sentence(why)))
            ui.text("Cannot be scored in this world", line, SMALL, theme.muted)
        elif early := race.early.get(name):
            ui.text(estimate(early), top, FIGURE, align="right")
            _bar(ui, line.cut_top(16), early, None, on_panel(ui, colors[name]))
            ui.text(
                f"a first count, on {counted(early.samples, 'sample')}", line, SMALL, theme.muted
            )
        else:
            spinner(ui, top.cut_right(28))
            meter(ui, line.cut_top(16).inset(0, 4), 0, theme.line)


def _bar(ui: Ui, box: Box, figure: Estimate, comparison: "Comparison | None", color: Color) -> None:
    """Success with its interval as a whisker, and ticks for the optimum and the ceiling."""
    track, theme = box.inset(0, 4), ui.theme
    meter(ui, track, figure.value, color)
    if not figure.exact:
        whisker(ui, track, figure)
    bounds = (comparison.ceiling, comparison.optimum) if comparison else ()
    for bound, ink in zip(bounds, (theme.muted, theme.text), strict=False):
        if bound:
            ui.fill(Box(track.x + track.w * bound.value - 1, box.y, 2, box.h), ink, 0)


def _effort(entrant: "Entrant") -> str:
    if not entrant.success.value:
        return "never succeeds"
    return f"{entrant.steps.value:.1f} steps · {entrant.replans.value:.1f} replans"


def _lead(entrant: "Entrant") -> str:
    if (lead := entrant.difference) is None:
        return "the yardstick"
    spread = f" ± {50 * (lead.high - lead.low):.0f}" if lead.high > lead.low else ""
    points = round(100 * lead.value, 1)
    return f"{points:+.1f}{spread} points".replace("-", "−") if points or spread else "level"


def _tip(entrant: "Entrant", comparison: "Comparison") -> str:
    steps, lead = entrant.steps, entrant.difference
    spread = f" ({steps.low:.1f} to {steps.high:.1f})" if steps.high > steps.low else ""
    lines = [
        sentence(AGENTS[entrant.name].about),
        f"Success: {entrant.success}",
        f"When it succeeds: {steps.value:.1f} steps{spread}",
        f"Thinks {1000 * entrant.seconds:.2f} ms a step, after {entrant.preparation:.1f} s",
    ]
    if lead:
        ends = f" ({lead.low:+.1%} to {lead.high:+.1%})" if lead.high > lead.low else ""
        lines.append(f"Against {comparison.entrants[0].name}: {lead.value:+.1%}{ends}")
    return "\n".join(lines)


def _bound(ui: Ui, line: Box, title: str, race: Race) -> None:
    (icon, gloss, tip), theme = BOUNDS[title], ui.theme
    figure = race.comparison and getattr(race.comparison, title.lower())
    ui.add(Region(f"bound:{title}", Box(line), f"{tip}\n{figure}" if figure else tip))
    if figure:
        ui.text(estimate(figure), line, FIGURE, align="right")
    elif race.comparison or race.trouble:
        random = title == "Ceiling" and race.world.task.stochastic
        gloss = "none: effects are random" if random else "too large to work out"
    else:
        spinner(ui, line.cut_right(28))
    ui.icon(icon, line.cut_left(18, 6).center, theme.muted)
    line.cut_left(ui.text(title, line, STRONG), GAP)
    ui.text(gloss, line, SMALL, theme.muted)


def sample_table(ui: Ui, box: Box, race: Race, colors: Mapping[str, Color]) -> None:
    """Who wins in which sample, in as many bands as fit. A column opens that sample."""
    comparison, theme = race.comparison, ui.theme
    if not comparison:
        if race.trouble:
            message(ui, box, sentence(race.trouble), SMALL)
        else:
            waiting(ui, box, "Running every agent in the same samples")
        return
    foot = box.cut_bottom(18, TIGHT)
    entrants, across = comparison.entrants, 20
    bands = int(
        clamp((box.h + GAP) // (13 * len(entrants) + GAP), 1, comparison.episodes // across)
    )
    page = bands * across
    offset = (race.sample or 0) - comparison.first
    first = min(offset // page * page, comparison.episodes - page)
    first = first if 0 <= offset < comparison.episodes else 0
    for band, strip in enumerate(box.rows(bands, GAP)):
        for entrant, spot in zip(
            entrants, strip.cut_left(12, TIGHT).rows(len(entrants)), strict=True
        ):
            ui.circle(spot.center, 4, on_panel(ui, colors[entrant.name]))
        for index, column in enumerate(strip.columns(across), first + band * across):
            sample, wins = comparison.first + index, [e.runs.success[index] for e in entrants]
            for won, cell in zip(wins, column.rows(len(wins)), strict=True):
                ui.fill(cell.inset(1), theme.good if won else theme.wash(theme.bad, 0.22), 2)
                if not won:
                    ui.icon("cross", cell.center, theme.bad, 13, 3.2)
            losers = ", ".join(e.name for e, won in zip(entrants, wins, strict=True) if not won)
            tip = f"Sample {sample}: " + (f"lost by {losers}" if losers else "all succeed")
            region = Region(f"sample:{sample}", Box(column), tip, click=partial(race.show, sample))
            if ui.add(region) or sample == race.sample:
                ui.outline(column.inset(-1), theme.text, 3, 2)
    start = comparison.first + first
    words = f"samples {start} to {start + page - 1}; click one to run it"
    ui.text(words, foot, SMALL, theme.muted, "right")


@lru_cache(maxsize=8)
def _running_mean(curve: tuple[float, ...]) -> list[tuple[float, float]]:
    """Points of (share of the practice, mean success in the tenth of it up to there)."""
    window = max(1, len(curve) // 10)
    ends = np.unique(np.linspace(max(1, window // 2), len(curve), CURVE_POINTS).astype(int))
    return [(end / len(curve), float(np.mean(curve[max(0, end - window) : end]))) for end in ends]


def learning_curves(
    ui: Ui, box: Box, curves: Mapping[str, Sequence[float]], race: Race, colors: Mapping[str, Color]
) -> None:
    theme, longest = ui.theme, max(map(len, curves.values()))
    foot, axis = box.cut_bottom(18, TIGHT), box.cut_left(38, TIGHT)
    plot = box.inset(0, GAP)
    ui.text(f"success over {counted(longest, 'practice run')}", foot, SMALL, theme.muted, "right")
    for share in (0, 0.5, 1) if plot.h > 50 else (0, 1):
        level = plot.bottom - plot.h * share
        ui.text(percent(share), Box(axis.x, level - 8, axis.w, 16), SMALL, theme.muted, "right")
        ui.fill(Box(plot.x, level, plot.w, 1), theme.line, 0)
    if best := race.comparison and race.comparison.optimum:
        level = plot.bottom - plot.h * best.value
        for dash in Box(plot.x, level, plot.w - 20, 1.5).columns(24, 5):
            ui.fill(dash, theme.muted, 0)
        ui.icon("star", (plot.right - 8, level), theme.muted, 14)
    for name, curve in curves.items():
        width = plot.w * len(curve) / longest
        means = _running_mean(tuple(curve))
        points = [(plot.x + width * done, plot.bottom - plot.h * mean) for done, mean in means]
        ui.line(points, on_panel(ui, colors[name]), 2)
        ui.circle(points[-1], 3.5, on_panel(ui, colors[name]))


def scoreboard(ui: Ui, box: Box, race: Race, colors: Mapping[str, Color]) -> None:
    """The user against the agents, in the samples that the user played."""
    theme, tally = ui.theme, race.tally()
    if not race.yours:
        message(ui, box, "The agents get the same sample. Finish it to see how they did.")
        return
    box.h = min(box.h, 34 * (len(tally) + 1))
    for name, line in zip((None, *tally), box.rows(len(tally) + 1), strict=True):
        steps, wins = line.cut_right(62), line.cut_right(70)
        if name is None:
            ui.text(counted(len(race.yours), "game"), line, SMALL, theme.muted)
            ui.text("won", wins, SMALL, theme.muted, "right")
            ui.text("steps", steps, SMALL, theme.muted, "right")
            continue
        won = [len(each.steps) for each in tally[name] if each.success]
        style = (STRONG if name == YOU else BODY) if line.h > 20 else SMALL
        ui.circle(line.cut_left(18, 6).center, 5, on_panel(ui, colors[name]))
        ui.text(name, line, style)
        ui.text(f"{len(won)} of {len(tally[name])}", wins, style, align="right")
        ui.text(f"{np.mean(won):.1f}" if won else "–", steps, style, align="right")
