"""What is learned, and its file: plain JSON that names its method and its domain."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from simulator.errors import InputError
from simulator.files import read_text, write_atomically
from simulator.learning.features.terms import Term, quantity, well_formed

FORMAT, VERSION = "hedgecraft-search-control", 1
MAX_MODEL_BYTES = 2**20

Method = Literal["classifier", "learned-heuristic", "beam"]
Verdict = Literal["good", "bad", "unsolvable"]
Question = Literal["is positive", "rises", "falls"]
VERDICTS: tuple[Verdict, ...] = ("good", "bad", "unsolvable")
QUESTIONS: tuple[Question, ...] = ("is positive", "rises", "falls")
GOOD, BAD, UNSOLVABLE = range(3)

Weight = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]


class Fork(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Asks about a feature's value before a transition, or about its change."""

    line: int
    question: Question
    yes: int | Verdict  # a later fork, or the answer
    no: int | Verdict


class Tree(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    terms: tuple[Term, ...] = ()
    forks: tuple[Fork, ...] = ()  # the first is the root; with none, every transition is bad

    def __post_init__(self) -> None:
        sound = well_formed(self.terms) and all(
            0 <= fork.line < len(self.terms)
            and (isinstance(branch, str) or place < branch < len(self.forks))
            for place, fork in enumerate(self.forks)
            for branch in (fork.yes, fork.no)
        )
        if not sound:
            raise ValueError("a term or a fork refers to one that it cannot")

    def rules(self, branch: int | Verdict = 0, indent: str = "") -> Iterator[str]:
        """The tree as lines of text."""
        while self.forks and isinstance(branch, int):
            fork = self.forks[branch]
            test = f"{indent}if {quantity(self.terms, fork.line)} {fork.question}:"
            if isinstance(fork.yes, str):
                yield f"{test} {fork.yes}"
            else:
                yield test
                yield from self.rules(fork.yes, indent + "    ")
            branch = fork.no
        yield f"{indent}otherwise: {branch if self.forks else 'bad'}"


class Ranking(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A linear function of hFF and of features. Lower is better."""

    terms: tuple[Term, ...] = ()
    weights: tuple[Weight, ...] = ()  # one a term
    relaxed_plan: Weight = 1  # the weight of hFF

    def __post_init__(self) -> None:
        if len(self.weights) != len(self.terms) or not well_formed(self.terms):
            raise ValueError("the weights do not fit the terms")

    def rules(self) -> Iterator[str]:
        yield f"{self.relaxed_plan:+.2f} × hFF"
        for line, weight in enumerate(self.weights):
            if weight:
                yield f"{weight:+.2f} × {quantity(self.terms, line)}"


class _Header(msgspec.Struct, frozen=True):
    format: str
    version: int


class Model(_Header, frozen=True, forbid_unknown_fields=True):
    method: Method
    domain: str
    tree: Tree = Tree()
    ranking: Ranking = Ranking()

    def save(self, path: Path) -> None:
        write_atomically(path, msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n")

    @staticmethod
    def load(path: Path, method: Method) -> "Model":
        again = f"Make one with: hedgecraft train {method}"
        try:
            text = read_text(path, MAX_MODEL_BYTES)
            header = msgspec.json.decode(text, type=_Header)
        except (msgspec.DecodeError, RecursionError):
            header = _Header("", 0)
        if header.format != FORMAT:
            raise InputError(f"this is not a {method} model. {again}", path)
        if header.version != VERSION:
            cause = f"the model has format version {header.version}, and {VERSION} is needed."
            raise InputError(f"{cause} {again}", path)
        try:
            model = msgspec.json.decode(text, type=Model)
        except msgspec.DecodeError as error:
            raise InputError(f"the model is damaged: {error}. {again}", path) from error
        if model.method != method:
            raise InputError(f"this model is for --planner {model.method}, not {method}.", path)
        return model
