"""The feature language. A term denotes a set of objects, a set of pairs, or a distance."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

import msgspec

Kind = Literal["atoms", "and", "minus", "some", "reach", "distance"]
View = Literal["now", "goal", "achieved", "wrong", "pending", "added", "deleted"]
KINDS: tuple[Kind, ...] = get_args(Kind)
VIEWS: tuple[View, ...] = get_args(View)
RELAXED_VIEWS: tuple[View, ...] = ("added", "deleted")  # what the relaxed plan has yet to

Place = Annotated[int, msgspec.Meta(ge=0, lt=64)]

# Whether each part must be a role, and how the term is written.
_PARTS = {
    "atoms": (),
    "and": (False, False),
    "minus": (False, False),
    "some": (True, False),
    "reach": (True, False),
    "distance": (True, False, False, False),
}
_FORMS = {
    "and": "({0} and {1})",
    "minus": "({0} but not {1})",
    "some": "{0}.{1}",
    "reach": "{0}+.{1}",
    "distance": "distance({2} to {1} by {0} in {3})",
}


class Term(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One line of a program. Its parts are earlier lines.

    atoms: the objects at `places` in a predicate's atoms. Two places make a role.
    some R C: the objects that R relates to a member of C. reach: the same, in one step or more.
    distance R C D E: the fewest steps along R, each onto a member of E, from one of D to one of C.
    """

    kind: Kind
    parts: tuple[int, ...] = ()
    predicate: str = ""  # a type T is the predicate "-T", and a constant K is "=K"
    view: View = "now"
    places: Annotated[tuple[Place, ...], msgspec.Meta(max_length=2)] = ()

    @property
    def is_role(self) -> bool:
        return self.kind == "atoms" and len(self.places) == 2


def well_formed(terms: Sequence[Term]) -> bool:
    return all(
        all(0 <= part < line for part in term.parts)
        and tuple(terms[part].is_role for part in term.parts) == _PARTS[term.kind]
        for line, term in enumerate(terms)
    )


def extract(terms: Sequence[Term], wanted: Sequence[int]) -> tuple[list[Term], list[int]]:
    """The shortest program with the wanted lines, and where they are in it."""
    lines: dict[int, int] = {}
    kept: list[Term] = []

    def keep(line: int) -> int:
        if line not in lines:
            parts = tuple(map(keep, terms[line].parts))
            lines[line] = len(kept)
            kept.append(msgspec.structs.replace(terms[line], parts=parts))
        return lines[line]

    return kept, [keep(line) for line in wanted]


def written(terms: Sequence[Term], line: int) -> str:
    term = terms[line]
    if term.kind != "atoms":
        return _FORMS[term.kind].format(*(written(terms, part) for part in term.parts))
    if term.predicate[0] in "-=":
        return term.predicate[1:]
    places = f"[{'>'.join(str(place + 1) for place in term.places)}]" if term.places else ""
    return f"{'' if term.view == 'now' else term.view + ':'}{term.predicate}{places}"


def quantity(terms: Sequence[Term], line: int) -> str:
    """A line as a number: a distance, or the size of a set."""
    text = written(terms, line)
    return text if terms[line].kind == "distance" else f"|{text}|"
