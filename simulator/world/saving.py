"""Write a world as TOML, changing as little as possible of the text that it came from."""

import unicodedata
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit

from simulator.world.file import LETTER_TABLES, read_spec
from simulator.world.spec import WorldSpec


def spec_text(spec: WorldSpec, original: str = "") -> str:
    """`original` is the text of the world's file. Its comments and layout are kept."""
    document = tomlkit.parse(original)
    before = _entries(read_spec(original, finished=False)) if original else _entries(None)
    for key, value in _entries(spec).items():
        if value == before[key]:
            continue
        if isinstance(value, Mapping):
            table = document.setdefault(_spelling(document, key), tomlkit.table())
            _update(table, before[key] or {}, value, fold=key not in LETTER_TABLES)
        elif value is None:
            del document[_spelling(document, key)]
        else:
            document[_spelling(document, key)] = _map(value) if key == "map" else value
    return tomlkit.dumps(document)


def _entries(spec: WorldSpec | None) -> dict[str, Any]:
    """A world's values by key; with no world, those that an empty file implies."""
    shown = spec or WorldSpec(rows=())
    return {
        "name": spec and spec.name,
        "about": shown.about,
        "max_steps": shown.max_steps,
        "sight": shown.sight,
        "map": shown.rows,
        "sites": shown.sites,
        "displaced": shown.displaced,
        "events": {name: event._asdict() for name, event in shown.events.items()},
        "recipes": shown.recipes,
        "goal": spec and spec.goal,
    }


def _update(
    table: MutableMapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any], fold: bool
) -> None:
    for key in old.keys() - new.keys():
        del table[_spelling(table, key, fold)]
    for key, value in new.items():
        if old.get(key) == value:
            continue
        name = _spelling(table, key, fold)
        if not isinstance(value, Mapping):
            table[name] = value
        elif key in old:
            _update(table[name], old[key], value, fold=True)
        else:
            table[name] = tomlkit.inline_table()
            table[name].update(value)


def _spelling(table: Mapping[str, Any], key: str, fold: bool = True) -> str:
    """A key as the file spells it."""
    for spelling in table:
        plain = unicodedata.normalize("NFC", spelling)
        if (plain.lower() if fold else plain) == key:
            return spelling
    return key


def _map(rows: tuple[str, ...]) -> Any:
    escaped = (row.replace("\\", "\\\\").replace('"', '\\"') for row in rows)
    return tomlkit.value('"""\n' + "\n".join(escaped) + '\n"""')
