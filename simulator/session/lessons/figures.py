"""The figures that a lesson can quote, such as {success near skip}, and its claims about them."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from simulator.agents.table import AGENTS
from simulator.errors import InputError, nearest
from simulator.execution.agent import OnFail
from simulator.execution.ceiling import ceiling
from simulator.execution.estimate import Estimate
from simulator.session.lessons.bench import Bench, remembered
from simulator.session.lessons.lesson import RELATION
from simulator.uncertainty.marginals import marginals
from simulator.uncertainty.world import World

TOLERANCE = 5e-4  # of a claim: half of the last digit that a percentage shows
_NUMBER = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?)(%?)")


class Value(NamedTuple):
    number: float
    text: str
    chance: Estimate | None = None  # if it is a probability


class Figure(NamedTuple):
    takes: tuple[str, ...]  # an on-failure mode may follow a "who" or a "plan"
    measure: Callable[..., Value | Estimate | int | None]


def _optimum(world: World) -> Estimate | None:
    from simulator.agents.optimal import optimum

    return optimum(world)


_ceiling, _marginals = remembered(ceiling), remembered(marginals)


def _share(value: float) -> Value:
    return Value(value, f"{value:.0%}", Estimate.exactly(value))


def _outcome(bench: Bench, who: str, on_fail: OnFail) -> Value:
    won = bench.episode(who, on_fail).success
    return Value(won, "succeeds" if won else "fails")


def _fewest(bench: Bench, who: str, on_fail: OnFail) -> Value | None:
    found = bench.stress(who, on_fail)
    count = len(found.edits)
    return Value(count, str(count) if found.minimal else f"at most {count}") if count else None


def _believed(bench: Bench, value: float) -> Estimate | Value:
    exact = _marginals(bench.world).exact
    return Estimate.exactly(value) if exact else _share(value)._replace(text=f"≈{value:.0%}")


FIGURES: Mapping[str, Figure] = {
    "success": Figure(("who",), Bench.success),
    "hits": Figure(("who",), lambda bench, *who: int(bench.runs(*who).success.sum())),
    "rate": Figure(("who",), lambda bench, *who: bench.runs(*who).rate),
    "outcome": Figure(("who",), _outcome),
    "replans": Figure(("who",), lambda bench, *who: bench.episode(*who).replans),
    "steps": Figure(("plan",), lambda bench, who, _: len(bench.plan(who))),
    "picks": Figure(
        ("plan",), lambda bench, who, _: sum(each.startswith("(pick") for each in bench.plan(who))
    ),
    "fewest": Figure(("plan",), _fewest),
    "optimum": Figure((), lambda bench: _optimum(bench.world)),
    "ceiling": Figure((), lambda bench: _ceiling(bench.world, 0)),
    "promised": Figure((), lambda bench: _share(bench.winners()[0])),
    "delivered": Figure((), lambda bench: _share(bench.winners()[1])),
    "plans": Figure((), lambda bench: len(bench.ranking.candidates)),
    "chance": Figure(
        ("site", "kind"),
        lambda bench, site, kind: _believed(
            bench, _marginals(bench.world).cells[site].get(kind, 0)
        ),
    ),
    "event": Figure(
        ("event",), lambda bench, name: _believed(bench, _marginals(bench.world).events[name])
    ),
    "edits": Figure((), lambda bench: len(bench.removed)),
    "samples": Figure((), lambda bench: bench.setup.samples),
    "limit": Figure((), lambda bench: bench.world.max_steps),
}


def check_figure(figure: str, plans: Collection[str], world: World) -> None:
    if _NUMBER.fullmatch(figure.strip()):
        return
    name, *words = figure.lower().split() or [""]
    if name not in FIGURES:
        raise InputError(f"there is no figure '{name}'.{nearest(name, FIGURES)}")
    allowed: dict[str, Collection[str]] = {
        "who": [*plans, *AGENTS],
        "plan": plans,
        "mode": list(OnFail),
        "site": [site.name for site in world.prior.sites],
        "kind": {kind for family in world.prior.families for kind in family.kinds},
        "event": [event.name for event in world.prior.events],
    }
    takes = FIGURES[name].takes
    if len(words) == 2 and takes in (("who",), ("plan",)):
        takes = (*takes, "mode")
    if len(words) != len(takes):
        raise InputError(f"write '{figure}' as: {' '.join((name, *map(str.upper, takes)))}.")
    for word, role in zip(words, takes, strict=True):
        if word not in allowed[role]:
            what = "plan or agent" if role == "who" else role
            raise InputError(f"in '{figure}', '{word}' is no {what}.{nearest(word, allowed[role])}")


def measure(bench: Bench, figure: str) -> Value:
    if literal := _NUMBER.fullmatch(figure.strip()):
        number = float(literal[1])
        return _share(number / 100)._replace(text=figure) if literal[2] else Value(number, figure)
    name, *words = figure.lower().split()
    if FIGURES[name].takes in (("who",), ("plan",)):
        words[1:] = [OnFail(words[1]) if words[1:] else bench.setup.on_fail]
    found = FIGURES[name].measure(bench, *words)
    if found is None:
        return Value(float("nan"), "unknown")
    if isinstance(found, Estimate):
        points = round(100 * found.value, 6)
        digits = f"{points if points == round(points, 2) else round(points, 1):g}"
        rough = not found.exact and name != "rate"
        return Value(found.value, f"≈{found.value:.0%}" if rough else f"{digits}%", found)
    return found if isinstance(found, Value) else Value(found, str(found))


def holds(claim: str, values: Mapping[str, Value]) -> bool:
    left, relation, right = RELATION.split(claim)
    lead = values[left].number - values[right].number
    return {"<": lead < -TOLERANCE, "=": abs(lead) <= TOLERANCE, ">": lead > TOLERANCE}[relation]
