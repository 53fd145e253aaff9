"""An episode in plain words and in cells."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from simulator.execution.simulation import Episode
from simulator.planning.task import Action, Plan, facts_of
from simulator.robust.stress import Edit
from simulator.uncertainty.world import World
from simulator.world.scene import MapWorld, cell_name, cell_of
from simulator.world.spec import Cell

# "start" is any plain remark.
Kind = Literal["start", "gain", "miss", "replan", "sabotage", "success", "failure"]


class Sabotage(NamedTuple):
    step: int
    cell: Cell
    kind: str


class Beat(NamedTuple):
    """Something worth telling."""

    moment: int
    kind: Kind
    text: str
    cell: Cell | None = None  # where it happened
    item: str = ""  # what was gained
    dropped: Plan = ()  # what a replan gave up


def destination(action: Action) -> Cell | None:
    return cell_of(action[6:-1]) if re.fullmatch(r"\(move loc-\d+-\d+\)", action) else None


def route(start: Cell, plan: Iterable[Action]) -> list[Cell]:
    """Where a plan stands before its first action and after each, if every move works."""
    cells = [start]
    for action in plan:
        cells.append(destination(action) or cells[-1])
    return cells


def in_words(action: Action) -> str:
    cell = destination(action)
    return f"move to ({cell_name(cell)})" if cell else action[1:-1]


def edit_in_words(edit: Edit) -> str:
    place, _, name = edit.place.partition(":")  # in a PDDLGym problem a block has a name
    if edit.kind == "wall":
        return f"a wall at ({place})"
    if edit.kind == "bare":
        return f"no {name or edit.was} at ({place})"
    return f"{edit.kind} for {name or edit.was}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "?")))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def tell(
    world: World, episode: Episode, plan: Plan, sabotage: Sequence[Sabotage] = ()
) -> list[Beat]:
    opening = f"Sets out with a plan of {counted(len(plan), 'step')}."
    beats = [Beat(0, "start", opening if plan else "Sets out with no plan.")]
    for change in sabotage:
        verb = "cleared" if change.kind == "bare" else f"put {change.kind} at"
        text = f"You {verb} ({cell_name(change.cell)})."
        beats.append(Beat(change.step, "sabotage", text, change.cell))
    for index, step in enumerate(episode.steps):
        decision = step.decision
        if decision.replanned:
            took = f"{step.seconds * 1000:.1f} ms" if step.seconds < 1 else f"{step.seconds:.1f} s"
            text = f"{sentence(decision.reason or 'a surprise')} Replanned in {took}."
            beats.append(Beat(index, "replan", text, _cell_in(decision.reason), dropped=plan))
        plan = decision.ahead
        if step.failure and not decision.fatal:
            text = f"{sentence(step.failure)} Skipped."
            beats.append(Beat(index + 1, "miss", text, _cell_in(step.failure)))
        elif step.failure:
            continue
        elif not isinstance(world, MapWorld):
            beats.append(_change(world, episode, index))
        elif not destination(step.action):
            beats += _gains(world, episode, index)
    last = len(episode.steps)
    if episode.success:
        beats.append(Beat(last, "success", f"Goal reached in {counted(last, 'step')}."))
    else:
        cell = _cell_in(episode.reason)
        beats.append(Beat(last, "failure", sentence(episode.reason), cell, dropped=plan))
    return sorted(beats, key=lambda beat: (beat.moment, beat.kind in _DECISIONS))


_DECISIONS = ("replan", "success", "failure")  # these answer whatever else happened just then


def _gains(world: MapWorld, episode: Episode, index: int) -> list[Beat]:
    before, after = (world.scene(each.state) for each in episode.moments[index : index + 2])
    verb, cell = episode.steps[index].action[1:5], after.agent
    texts = {"pick": f"Picks up {{}} at ({cell_name(cell)}).", "craf": "Crafts one {}."}
    return [
        Beat(index + 1, "gain", texts[verb].format(item), cell, item)
        for item, count in after.inventory.items()
        if verb in texts and count > before.inventory.get(item, 0)
    ]


def _change(world: World, episode: Episode, index: int) -> Beat:
    before, after = (each.state for each in episode.moments[index : index + 2])
    gained = ", ".join(map(world.task.describe, islice(facts_of(after & ~before), 3)))
    action = in_words(episode.steps[index].action)
    return Beat(index + 1, "start", f"{action}: now {gained}" if gained else action)


def _cell_in(text: str) -> Cell | None:
    named = re.search(r"\((\d+,\d+)\)", text)
    return cell_of(named[1]) if named else None
