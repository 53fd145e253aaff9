"""Plan files: one action a line, as Fast Downward and its peers write them."""

import re
import unicodedata

from simulator.errors import InputError, LimitError
from simulator.files import NOT_UTF8
from simulator.planning.task import Plan, Task

MAX_PLAN_STEPS = 100_000

_STAMP = re.compile(r"^(?:step ?)?\d+(?:\.\d+)? ?(?:[:.)]|(?=[ (])) ?")
_MEASURES = re.compile(r"\[[\d\s.:;dc]*\]|(?<=\S)\s+\([\d.]+\)")  # a duration or a cost
_LISTING = re.compile(r"""[\[\]"']|(?<=[)"']),""")  # a plan pasted from JSON or Python
_FRAME = re.compile(r"\w*plan:$|(?:(?:plan|total)\s)?(?:cost|length|makespan)\s?[:=]\s?\d")
_BRACKETED = re.compile(r"\(([^()]+)\)\s?")
_CALL = re.compile(r"([^\s()]+)\(([^()]*)\)")  # PDDLGym prints move(loc-1-1:static)


def read_plan(text: str, task: Task, source: object = None) -> Plan:
    plan = []
    for line, content in enumerate(unicodedata.normalize("NFC", text).lower().split("\n"), 1):
        content = _LISTING.sub(" ", re.split("[;#]", _MEASURES.sub("", content))[0])
        content = _STAMP.sub("", " ".join(content.split()))
        if "\N{REPLACEMENT CHARACTER}" in content:
            raise InputError(NOT_UTF8, source, line)
        if not content or _FRAME.match(content):
            continue
        try:
            plan += [task.spell(words) for words in _actions(content.strip())]
        except InputError as error:
            raise InputError(error.cause, source, line) from None
        if len(plan) > MAX_PLAN_STEPS:
            raise LimitError(f"the plan has more than {MAX_PLAN_STEPS:,} steps.", source)
    return tuple(plan)


def plan_text(plan: Plan) -> str:
    return "".join(f"{action}\n" for action in plan) + f"; length = {len(plan)}\n"


def _actions(content: str) -> list[list[str]]:
    """The words of each action on a line."""
    if call := _CALL.fullmatch(content):
        forms = [f"{call[1]} {call[2]}"]
    elif "(" not in content and ")" not in content:
        forms = [content]
    else:
        forms = [] if _BRACKETED.sub("", content) else _BRACKETED.findall(content)
    actions = [
        [word.partition(":")[0] for word in form.replace(",", " ").split()] for form in forms
    ]
    if not actions or not all(actions):
        raise InputError(f"expected an action such as (name object ...), not '{content[:60]}'.")
    return actions
