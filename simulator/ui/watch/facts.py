"""For a domain with no grid: the facts that hold, and what the last step changed."""

from functools import lru_cache

from simulator.planning.task import State, facts_of
from simulator.ui.kit.layout import Box
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import BODY, GAP, LABEL, STRONG, TIGHT
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import caption, percent
from simulator.uncertainty.belief import Belief
from simulator.uncertainty.world import World
from simulator.world.scene import GoalPart

Fact = tuple[str, str, str]  # its text, an icon, and a note


@lru_cache(maxsize=4)
def true_facts(world: World, before: State, now: State) -> list[Fact]:
    """What was added and deleted, and then what stayed."""
    groups = ((now & ~before, "plus"), (before & ~now, "minus"), (now & before, ""))
    return [
        (text, icon, "")
        for mask, icon in groups
        for text in sorted(map(world.task.describe, facts_of(mask)))
    ]


@lru_cache(maxsize=4)
def believed_facts(world: World, belief: Belief) -> list[Fact]:
    """What the agent is unsure of, with its odds, and then what it knows."""
    chances: dict[int, float] = {}
    for case, weight in belief.cases:
        shares = [(fact, 1.0) for fact in facts_of(case.state)]
        for site in world.prior.sites_in(case.hidden):
            values = zip(
                world.prior.sites[site].masks, world.odds(site, case.evidence), strict=True
            )
            shares += [
                (fact, odds) for mask, odds in values for fact in facts_of(mask & case.hidden)
            ]
        for fact, share in shares:
            chances[fact] = chances.get(fact, 0) + weight * share
    facts = [
        (world.task.describe(fact), *(("help", percent(chance)) if chance < 1 - 1e-9 else ("", "")))
        for fact, chance in chances.items()
        if chance > 0
    ]
    return sorted(
        ((text, icon, note) for text, icon, note in facts), key=lambda f: (not f[1], f[0])
    )


def fact_list(ui: Ui, box: Box, name: str, facts: list[Fact]) -> None:
    theme = ui.theme
    colors = {"plus": theme.good, "minus": theme.bad, "help": theme.accent}
    added, deleted = (sum(icon == each for _, icon, _ in facts) for each in ("plus", "minus"))
    note = f"the last step added {added} and deleted {deleted}" if added or deleted else ""
    caption(ui, box.cut_top(20, TIGHT), "Facts", note)
    widest = max((ui.width(text + odds, STRONG) for text, _, odds in facts[:200]), default=0)
    columns = max(1, int(box.w // (widest + 52)))
    for index, chip in scrolled(ui, box, name, len(facts), 30, columns=columns, gap=TIGHT):
        text, icon, odds = facts[index]
        ui.add(Region(f"{name}:{index}", Box(chip), text if widest + 52 > chip.w else ""))
        ui.fill(chip, theme.wash(colors[icon], 0.2) if icon else theme.raised, radius=6)
        inside = chip.inset(GAP, 0)
        if icon:
            ui.badge(icon, inside.cut_left(16, 6).center, colors[icon], theme.panel, 16)
        inside.cut_right(ui.text(odds, inside, LABEL, theme.accent, "right"))
        ui.text(text, inside, STRONG if icon else BODY, theme.muted if icon == "minus" else None)


def goal_progress(world: World, state: State) -> list[GoalPart]:
    goal, describe = world.task.goal, world.task.describe
    parts = [GoalPart(describe(fact), state >> fact & 1, 1) for fact in goal.true]
    return parts + [GoalPart(f"not {describe(fact)}", ~state >> fact & 1, 1) for fact in goal.false]
