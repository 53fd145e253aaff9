"""For a domain with no grid: the facts that hold, and what the last step changed."""

from functools import lru_cache, reduce
from operator import and_

from simulator.planning.task import State, facts_of
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import BODY, GAP, LABEL, SMALL, STRONG, TIGHT, TITLE
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import caption, percent
from simulator.uncertainty.belief import Belief
from simulator.uncertainty.world import World
from simulator.world.general import PddlWorld
from simulator.world.scene import GoalPart

Fact = tuple[str, str, str]  # its text, an icon, and a note
FEW = 60  # facts, of which those that do not hold are shown too
ROOMY, TALLEST = 46, 88  # heights of a fact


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


@lru_cache(maxsize=1)
def _every_fact(world: World) -> list[str]:
    """Nothing if there are too many to show at once."""
    count = len(world.task.atoms) if isinstance(world, PddlWorld) else 0
    return sorted(map(world.task.describe, range(count))) if count <= FEW else []


def fact_list(ui: Ui, box: Box, name: str, world: World, facts: list[Fact]) -> None:
    """Where every fact of the world fits, each keeps its place and lights up while it holds."""
    added, deleted = (sum(icon == each for _, icon, _ in facts) for each in ("plus", "minus"))
    note = f"the last step added {added} and deleted {deleted}" if added or deleted else ""
    caption(ui, box.cut_top(20, TIGHT), "Facts", note)
    every, shown = _every_fact(world), {fact[0]: fact for fact in facts[: FEW + 1]}
    if grid := _grid(ui, box, every):
        for text, chip in zip(every, grid, strict=False):
            _chip(ui, chip, shown.get(text, (text, "absent", "")))
        return
    widest = max((ui.width(text + odds, STRONG) for text, _, odds in facts[:200]), default=0)
    columns = max(1, int(box.w // (widest + 52)))
    for index, chip in scrolled(ui, box, name, len(facts), 30, columns=columns, gap=TIGHT):
        ui.add(Region(f"{name}:{index}", Box(chip), facts[index][0] * (widest + 52 > chip.w)))
        _chip(ui, chip, facts[index])


def _grid(ui: Ui, box: Box, texts: list[str]) -> list[Box]:
    """A place for each text, in as few columns as leave them tall enough. None if they overflow."""
    most = int(box.w // (max((ui.width(text, STRONG) for text in texts), default=box.w) + 80))
    if not most:
        return []
    columns = min(most, -(-len(texts) // max(1, int(box.h // ROOMY))))
    rows = -(-len(texts) // columns)
    if box.h < rows * 28:
        return []
    used = Box(box).cut_top(min(box.h, rows * TALLEST))
    return [chip for line in used.rows(rows, TIGHT) for chip in line.columns(columns, TIGHT)]


def _chip(ui: Ui, chip: Box, fact: Fact) -> None:
    theme, (text, icon, odds) = ui.theme, fact
    color = {"plus": theme.good, "minus": theme.bad, "help": theme.accent}.get(icon)
    inside = chip.inset(GAP, 0)
    sign = inside.cut_left(16, 6).center
    if color:
        ui.fill(chip, theme.wash(color, 0.2), radius=6)
        ui.badge(icon, sign, color, theme.panel, 16)
    elif icon == "absent":
        ui.outline(chip, theme.raised, radius=6)
        ui.circle(sign, 5, theme.faint, ring=1.5)
    else:
        ui.fill(chip, theme.raised, radius=6)
        ui.circle(sign, 5, theme.good)
    size = TITLE if chip.h >= ROOMY and ui.width(text, TITLE) + 50 <= inside.w else BODY
    inside.cut_right(ui.text(odds, inside, size if size is TITLE else LABEL, theme.accent, "right"))
    ink = {"minus": theme.muted, "absent": theme.faint}.get(icon)
    ui.text(text, inside, size._replace(bold=bool(color)), ink)


@lru_cache(maxsize=1)
def _spells(world: World, states: tuple[State, ...]) -> list[tuple[str, list[list[int]]]]:
    """Each fact that changes, with the stretches of moments in which it holds, earliest first."""
    always, before = reduce(and_, states), 0
    spells: dict[int, list[list[int]]] = {}
    for moment, state in enumerate(states):
        for fact in facts_of(state & ~before & ~always):
            spells.setdefault(fact, []).append([moment, len(states)])
        for fact in facts_of(before & ~state):
            spells[fact][-1][1] = moment
        before = state
    return [(world.task.describe(fact), each) for fact, each in spells.items()]


def fact_history(ui: Ui, box: Box, world: World, states: tuple[State, ...], now: int) -> None:
    """When each fact that changes holds during the run, cut off the bottom of the box."""
    theme, spells = ui.theme, _spells(world, states)
    height = clamp((box.h / 2 - 24) // max(1, len(spells)), 20, 32)
    box = box.cut_bottom(min(box.h / 2, 24 + height * len(spells)), GAP)
    caption(ui, box.cut_top(20, TIGHT), "Over the run", "when each fact holds")
    labels = min(0.6 * box.w, max((ui.width(text, SMALL) for text, _ in spells[:200]), default=0))
    for index, line in scrolled(ui, box, "history", len(spells), height):
        text, stretches = spells[index]
        holds = any(first <= now < end for first, end in stretches)
        ui.text(text, line.cut_left(labels + 1, GAP), SMALL, theme.text if holds else theme.muted)
        pitch = line.w / len(states)
        ui.fill(line.middle(line.w, 2), theme.raised, 0)
        for first, end in stretches:
            bar = Box(line.x + first * pitch, line.centery - 5, max(2, (end - first) * pitch), 10)
            ui.fill(bar, theme.good if first <= now < end else theme.wash(theme.good, 0.45), 3)
        ui.fill(Box(line.x + (now + 0.5) * pitch - 1, line.y, 2, line.h), theme.accent, 0)


def goal_progress(world: World, state: State) -> list[GoalPart]:
    goal, describe = world.task.goal, world.task.describe
    parts = [GoalPart(describe(fact), state >> fact & 1, 1) for fact in goal.true]
    return parts + [GoalPart(f"not {describe(fact)}", ~state >> fact & 1, 1) for fact in goal.false]
