"""World files: TOML in, and TOML out with the user's comments kept."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simulator.errors import InputError, LimitError, nearest
from simulator.files import read_text
from simulator.world.checks import SpecError, check, check_yield
from simulator.world.spec import HOME, EventSpec, WorldSpec

FORMAT = 1
MAX_WORLD_BYTES = 2**20
LETTER_TABLES = ("sites", "displaced")  # their keys are map letters, and so case-sensitive
KEYS = ("name", "about", "max_steps", "sight", "map", *LETTER_TABLES, "events", "recipes", "goal")

_TYPE_NAMES = {str: "text in quotes", int: "a whole number", float: "a number", dict: "a table"}


def load_spec(path: Path, finished: bool = True) -> WorldSpec:
    """An unfinished world, as the editor may save, need not hold the blocks of its goal."""
    return read_spec(read_text(path, MAX_WORLD_BYTES), path, finished)


def read_spec(text: str, source: Path | None = None, finished: bool = True) -> WorldSpec:
    text = unicodedata.normalize("NFC", text)
    try:
        spec = spec_from(tomllib.loads(text), source.stem if source else "Untitled")
        if finished:
            check_yield(spec)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        cause = f"this is not valid TOML: {cause.lower()}{'' if line else ' at the end'}."
        if line and set(text.split("\n")[int(line[1]) - 1]) & set("\N{NO-BREAK SPACE}“”"):
            cause += " Replace its curly quotes or no-break spaces with plain ones."
        raise InputError(cause, source, int(line[1]) if line else None) from None
    except (RecursionError, ValueError):
        raise LimitError("a value is nested too deeply, or is too long.", source) from None
    except SpecError as error:
        raise InputError(error.cause, source, _line_of(error.keys, text)) from None
    except LimitError as error:
        raise LimitError(error.cause, source) from None
    return spec


def spec_from(table: Mapping[str, Any], name: str = "Untitled") -> WorldSpec:
    """A checked world from parsed TOML."""
    top = _table(table, (), (*KEYS, "format"))
    if top.get("format", FORMAT) != FORMAT:
        raise SpecError(f"this Hedgecraft reads format {FORMAT} only. Upgrade it.").at("format")
    for inner in (*LETTER_TABLES, "events", "recipes", "goal"):
        for key, value in _typed(top.get(inner, {}), dict, inner).items():
            if key.lower() in KEYS and (key.lower() in KEYS[2:5] or isinstance(value, str)):
                cause = f"'{key}' must stand above the first [table], not under [{inner}]."
                raise SpecError(cause).at(inner, key)
    if "map" not in top:
        raise SpecError("the file has no map.")
    sight, limit = top.get("sight", 1), top.get("max_steps")
    spec = WorldSpec(
        rows=_rows(_typed(top["map"], str, "map")),
        name=_typed(top.get("name", name), str, "name"),
        about=_typed(top.get("about", ""), str, "about"),
        goal=_amounts(top.get("goal", {}), int, "goal"),
        sites={k: _amounts(v, float, "sites", k) for k, v in top.get("sites", {}).items()},
        displaced={
            k: _amounts(v, int, "displaced", k) for k, v in top.get("displaced", {}).items()
        },
        events={k: _event(v, k) for k, v in _table(top.get("events", {}), ("events",)).items()},
        recipes={
            item: _amounts(parts, int, "recipes", item)
            for item, parts in _table(top.get("recipes", {}), ("recipes",)).items()
        },
        sight="all" if str(sight).lower() == "all" else _typed(sight, int, "sight"),
        max_steps=None if limit is None else _typed(limit, int, "max_steps"),
    )
    check(spec)
    if "goal" not in top and not spec.count(HOME):
        raise SpecError("the world has no goal. Add a [goal] table, or a home ('H') to the map.")
    return spec


def _typed(value: Any, kind: type, *keys: str) -> Any:
    if type(value) is kind or (kind is float and type(value) is int):
        return value
    if kind is int and type(value) is float and value.is_integer():
        return int(value)
    also = ' or "all"' if keys == ("sight",) else ""
    cause = f"{'.'.join(keys)} must be {_TYPE_NAMES[kind]}{also}, not {repr(value)[:40]}."
    raise SpecError(cause).at(*keys)


def _table(value: Any, keys: tuple[str, ...], allowed: tuple[str, ...] = ()) -> dict[str, Any]:
    """A table with its keys in lower case."""
    table: dict[str, Any] = {}
    for key, entry in _typed(value, dict, *keys).items():
        if allowed and key.lower() not in allowed:
            raise SpecError(f"unknown key '{key}'.{nearest(key.lower(), allowed)}").at(*keys, key)
        if key.lower() in table:
            raise SpecError(f"'{key}' is given twice, in different case.").at(*keys, key)
        table[key.lower()] = entry
    return table


def _amounts(value: Any, kind: type, *keys: str) -> dict[str, Any]:
    return {item: _typed(amount, kind, *keys, item) for item, amount in _table(value, keys).items()}


def _event(value: Any, name: str) -> EventSpec:
    table = _table(value, ("events", name), EventSpec._fields)
    if len(table) < len(EventSpec._fields):
        raise SpecError(f"the event '{name}' needs both chance and clears.").at("events", name)
    clears = table["clears"]
    if isinstance(clears, list) and all(isinstance(letter, str) for letter in clears):
        clears = "".join(clears)
    letters = re.sub(r",\s|\s", "", _typed(clears, str, "events", name, "clears"))
    return EventSpec(_typed(table["chance"], float, "events", name, "chance"), letters)


def _rows(text: str) -> tuple[str, ...]:
    """Rows may be indented, padded, or written with one space between all cells."""
    rows = [row.strip() for row in text.split("\n") if row.strip()]
    if all(len(cell) == 1 for row in rows for cell in row.split()) and not any(
        "  " in r for r in rows
    ):
        rows = ["".join(row.split()) for row in rows]
    return tuple(rows)


def _line_of(keys: tuple[str | int, ...], text: str) -> int | None:
    """The line to which these keys lead, as nearly as they can be followed."""
    lines, found = text.split("\n"), None
    for key in keys:
        start = found or 0
        if isinstance(key, int):
            inline = lines[start].partition("=")[2].strip().strip("\"'")
            filled = [at for at in range(start + (not inline), len(lines)) if lines[at].strip()]
            found = filled[key] if key < len(filled) and "\\n" not in inline else found
        else:
            pattern = rf"""[^#]*?(?<![\w-])["']?{re.escape(key)}["']?\s*[=.\]]"""
            matches = re.compile(pattern, re.IGNORECASE if len(key) > 1 else 0).match
            found = next((at for at in range(start, len(lines)) if matches(lines[at])), found)
    return None if found is None else found + 1
