"""A (probabilistic ...) inside a (forall ...) is drawn for each object on its own."""

from collections.abc import Iterable, Mapping
from itertools import product

from simulator.pddl.formulas import Outcomes, combine
from simulator.planning.lifted import Change, Literals, Outcome, bind


def drawn(outcomes: Iterable[Outcome], members: Mapping[str, list[str]]) -> Outcomes:
    """The same outcomes with every draw spelt out, given the objects of each type."""
    result = []
    for chance, changes in outcomes:
        whole: Outcomes = [(1, tuple(each for each in changes if not each.draw))]
        for _, when, parameters, draw in (each for each in changes if each.draw):
            guarded = [
                (share, tuple(each._replace(when=when.join(each.when)) for each in inner))
                for share, inner in draw
            ]
            for objects in product(*(members.get(kind, []) for _, kind in parameters)):
                binding = dict(zip(dict(parameters), objects, strict=True))
                whole = combine([whole, drawn(_bound(guarded, binding), members)])
        result += [(chance * share, inner) for share, inner in whole]
    return result


def _bound(outcomes: Iterable[Outcome], binding: Mapping[str, str]) -> Outcomes:
    def bound(change: Change) -> Change:
        free = {name: binding[name] for name in binding.keys() - dict(change.parameters).keys()}
        literals, when = (
            Literals(*(tuple(bind(atom, free) for atom in side) for side in each))
            for each in (change.literals, change.when)
        )
        return Change(literals, when, change.parameters, tuple(_bound(change.draw, free)))

    return [(chance, tuple(map(bound, changes))) for chance, changes in outcomes]
