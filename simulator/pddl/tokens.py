"""PDDL text as tokens for plado's parser, with what we do not support refused by name."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from plado.parser.parser import LookaheadStreamer, ParseError
from plado.parser.tokenizer import Category, Token, parse_token

from simulator.errors import InputError, LimitError
from simulator.files import NOT_UTF8

MAX_NESTING = 64

_WORD = re.compile(r"[()]|\?[^\s()?]*|[^\s()?]+")
_BRACKETS = {"(": 1, ")": -1}
_UNSUPPORTED = {
    "or": "disjunction",
    "imply": "implication",
    "exists": "an existential condition",
    "either": "a union of types",
    "oneof": "a non-deterministic choice with no odds",
    ":derived": "a derived predicate",
    ":durative-action": "a durative action",
    ":process": "a process",
    ":event": "an event",
    ":constraints": "a trajectory constraint",
    ":goal-reward": "a reward",
    **dict.fromkeys(("<", "<=", ">", ">="), "a numeric condition"),
}
# Words that are keywords only in one place, and ordinary names anywhere else.
_SOFT_KEYWORDS = {"domain": "define", "problem": "define", "minimize": "(", "maximize": "("}
_NUMERIC_EFFECTS = {"assign", "increase", "decrease", "scale-up", "scale-down"}


@lru_cache(maxsize=2**16)
def _category(word: str) -> Any:
    if word in _BRACKETS:
        return Category.LBRACK if word == "(" else Category.RBRACK
    if word.startswith(":") and word not in _SECTIONS:
        return Category.REQUIREMENT_CONSTANT  # what a file uses counts, not what it declares
    return (
        Category.NAME if word[0].isalpha() and not word.isascii() else parse_token(word, 0, 0).cat
    )


_SECTIONS = {
    *(":domain", ":requirements", ":types", ":constants", ":predicates", ":functions"),
    *(
        ":action",
        ":parameters",
        ":effect",
        ":precondition",
        ":objects",
        ":init",
        ":goal",
        ":metric",
    ),
}


def token(word: str, line: int = 0) -> Any:
    return Token(_category(word), line, 0, word)


def tokenize(text: str) -> list[Any]:
    """The tokens of one bracketed form, in lower case."""
    tokens: list[Any] = []
    opened: list[int] = []
    for line, content in enumerate(text.lower().split("\n"), 1):
        code = content.partition(";")[0]
        if "\N{REPLACEMENT CHARACTER}" in code:
            raise InputError(NOT_UTF8, line=line)
        for word in _WORD.findall(code):
            if not opened and (tokens or word != "("):
                raise InputError(f"'{word[:40]}' is outside (define ...).", line=line)
            if word == "(":
                opened.append(line)
                if len(opened) > MAX_NESTING:
                    raise LimitError(f"brackets nest deeper than {MAX_NESTING}.", line=line)
            elif word == ")":
                opened.pop()
            elif word in _UNSUPPORTED and tokens[-1].tok == "(":
                raise InputError(
                    f"{_UNSUPPORTED[word]}, ({word} ...), is not supported.", line=line
                )
            try:
                tokens.append(token(word, line))
            except ValueError:
                raise InputError(f"'{word[:40]}' is not a PDDL name.", line=line) from None
    if opened:
        raise InputError("a bracket opened here is never closed.", line=opened[-1])
    if not tokens:
        raise InputError("the file holds no PDDL.")
    _free_names(tokens)
    return tokens


def _free_names(tokens: list[Any]) -> None:
    """Let a file call an action 'assign' or an object 'problem', as other planners do."""
    for place, each in enumerate(tokens):
        if each.tok in _SOFT_KEYWORDS:
            if tokens[place - 2].tok != _SOFT_KEYWORDS[each.tok] or (
                each.tok.endswith("imize") and tokens[place - 1].tok != ":metric"
            ):
                each.cat = Category.NAME
        elif each.tok in _NUMERIC_EFFECTS and (tokens[place - 1].tok, tokens[place + 1].tok) != (
            "(",
            "(",
        ):
            each.cat = Category.NAME


def closing(tokens: list[Any], opening: int) -> int:
    """The place of the bracket that closes the one at `opening`."""
    depth = 0
    for place in range(opening, len(tokens)):
        depth += _BRACKETS.get(tokens[place].tok, 0)
        if depth == 0:
            break
    return place


def parse(rule: Callable[[Any], Any], tokens: list[Any]) -> Any:
    """Apply one of plado's rules, and reword its complaint."""
    rest = iter(tokens)
    try:
        return rule(LookaheadStreamer(rest))
    except (ParseError, StopIteration) as error:
        found = re.search(r"<Token <.*?> '(.*?)' @(\d+):\d+>\.? ?(.*)", str(error))
        if found and str(error).startswith("Received"):
            expected = found[3].rstrip(".")
            raise InputError(f"unexpected '{found[1]}'. {expected}.", line=int(found[2])) from None
        line = next(rest, tokens[-1]).lno
        cause = re.sub(r" at <Token.*@\d+:\d+>", "", str(error)) or "it ends too early"
        raise InputError(f"{cause.rstrip('. ')}.", line=line) from None
