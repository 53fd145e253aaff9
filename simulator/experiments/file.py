"""Study files: TOML in, a checked study out. A file can name data, but never code."""

import os
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from simulator.agents.table import AGENTS
from simulator.errors import InputError, LimitError, nearest
from simulator.experiments.study import (
    CEILING,
    ROW_TIMEOUT,
    SELECTORS,
    Grid,
    PlannerChoice,
    Source,
    Study,
    parameters,
)
from simulator.files import WORLDS, read_text
from simulator.robust.ranking import MAX_SAMPLES
from simulator.world.spec import MAX_STEPS

FORMAT = 1
MAX_STUDY_BYTES, MAX_SEEDS, MAX_SECONDS = 2**20, 100_000, 10**6


def _whole(least: int, most: int) -> tuple[Any, str]:
    return Annotated[int, Meta(ge=least, le=most)], f"a whole number from {least} to {most:,}"


TEXT = (Annotated[str, Meta(pattern=r"\A[^\x00]*\Z")], "text in quotes")
TABLE = (dict, "a table")
SHARE = (Annotated[float, Meta(ge=0, le=1)], "a number from 0 to 1")
SECONDS = (Annotated[float, Meta(gt=0, le=MAX_SECONDS)], f"seconds, from 0 to {MAX_SECONDS:,}")
PARAMETERS: Mapping[str, tuple[Any, str]] = {
    "on_fail": (Literal["stop", "skip", "replan"], '"stop", "skip" or "replan"'),
    "samples": _whole(1, MAX_SAMPLES),
    "efficiency_weight": SHARE,
    "iterations": _whole(1, 10**9),
    "presence": SHARE,
    "run_presence": SHARE,
    "keep_types": (bool, "true or false"),
    "max_steps": _whole(0, MAX_STEPS),
    "sight": _whole(0, 1000),
}
GRID_KEYS = ("agents", *PARAMETERS)
STUDY_KEYS = (
    *("format", "name", "about", "worlds", "planners", "seeds"),
    *("timeout", "row_timeout", "report", "grids"),
)


def bundled_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted((WORLDS / "studies").glob("*.toml"))}


def load_study(source: str | Path, allow_plugins: bool = False) -> Study:
    """A bundled name or a file. Only with `allow_plugins` may it name a `module:Class`."""
    bundled = bundled_studies()
    path = bundled.get(source.lower(), Path(source)) if isinstance(source, str) else source
    if not os.path.exists(path):  # noqa: PTH110 (never raises)
        hint = nearest(str(source), bundled, cutoff=0.6)
        raise InputError(f"there is no such file or bundled study.{hint}", source)
    text = read_text(path, MAX_STUDY_BYTES)
    try:
        study = _study(tomllib.loads(text), path)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"this is not valid TOML: {error}.", path) from None
    except (RecursionError, ValueError):
        raise LimitError("a value is nested too deeply, or is too long.", path) from None
    except InputError as error:
        raise InputError(error.cause, path) from None
    agents = [agent for grid in study.grids for agent in grid.agents]
    for name in (*agents, *(planner.name for planner in study.planners)):
        if ":" in name and not allow_plugins:
            cause = f"'{name}' would run code. If you trust it, add --allow-plugins."
            raise InputError(cause, path)
    return study


def _study(table: Mapping[str, Any], path: Path) -> Study:
    if (given := _table(table, "").get("format", FORMAT)) != FORMAT:
        raise InputError(
            f"the format is {given!r}, and this Hedgecraft reads format {FORMAT} only."
        )
    if "map" in table:
        raise InputError('this is a world. A study lists worlds, as in: worlds = ["meadow"]')
    top = _table(table, "", (*STUDY_KEYS, *GRID_KEYS))
    shared = {key: value for key, value in top.items() if key in GRID_KEYS}
    tables = _table(top.get("grids", {}), "grids.") or {"main": {}}
    grids = [_grid(name, shared, own) for name, own in tables.items()]
    if "worlds" not in top:
        raise InputError('the study has no worlds. Add a line such as: worlds = ["meadow"]')
    _check_used(shared, [agent for grid in grids for agent in grid.agents], "")
    worlds = [Source(**_texts(each, "worlds", "file", "domain")) for each in _listed(top, "worlds")]
    planners = [
        _planner(_texts(each, "planners", "name", "model"), path.parent)
        for each in _listed({"planners": "builtin", **top}, "planners")
    ]
    report = (Literal["plain", "thesis"], '"plain" or "thesis"')
    return Study(
        name=_checked(top.get("name", path.stem), TEXT, "name"),
        about=_checked(top.get("about", ""), TEXT, "about"),
        folder=path.parent,
        worlds=worlds,
        planners=planners,
        seeds=_seeds(top),
        grids=grids,
        report=_checked(top.get("report", "plain"), report, "report"),
        timeout=_checked(top["timeout"], SECONDS, "timeout") if "timeout" in top else None,
        row_timeout=_checked(top.get("row_timeout", ROW_TIMEOUT), SECONDS, "row_timeout"),
    )


def _grid(name: str, shared: Mapping[str, Any], table: Any) -> Grid:
    if not re.fullmatch(r"\w[\w-]{0,39}", name):  # it also names a file
        raise InputError(f"a grid's name takes up to 40 letters, digits, - and _, not {name!r}.")
    place = f"grids.{name}."
    own = _table(table, place, GRID_KEYS)
    given, values = {"agents": "robust", **shared, **own}, {}
    for key in given:
        full = place + key if key in own else key
        listed = _listed({full: given[key]}, full)
        values[key] = [_checked(each, PARAMETERS.get(key, TEXT), full) for each in listed]
    agents = [each if ":" in each else each.lower() for each in values.pop("agents")]
    known = (*SELECTORS, *AGENTS, CEILING)
    for agent in agents:
        if agent not in known and ":" not in agent:
            raise InputError(f"there is no agent '{agent}'.{nearest(agent, known, 0)}")
    _check_used(own, agents, place)
    return Grid(name, list(dict.fromkeys(agents)), values)


def _check_used(keys: Iterable[str], agents: Collection[str], place: str) -> None:
    for key in keys:
        if key != "agents" and not any(key in parameters(agent) for agent in agents):
            raise InputError(f"{place}{key} has no effect on {' or '.join(dict.fromkeys(agents))}.")


def _planner(given: Mapping[str, str], folder: Path) -> PlannerChoice:
    name = given["name"] if ":" in given["name"] else given["name"].lower()
    return PlannerChoice(name, str(folder / given["model"]) if "model" in given else None)


def _seeds(top: Mapping[str, Any]) -> list[int]:
    if isinstance(seeds := top.get("seeds", 10), list):
        return [_checked(each, _whole(0, 10**15), "seeds") for each in _listed(top, "seeds")]
    return list(range(_checked(seeds, _whole(1, MAX_SEEDS), "seeds")))


def _texts(entry: Any, key: str, main: str, other: str) -> dict[str, str]:
    """An entry that is text, or a table with that text and one more."""
    if not isinstance(entry, dict):
        return {main: _checked(entry, TEXT, key)}
    table = _table(entry, f"{key}.", (main, other))
    if main not in table:
        raise InputError(f"each table in {key} needs '{main}'.")
    return {part: _checked(value, TEXT, f"{key}.{part}") for part, value in table.items()}


def _listed(table: Mapping[str, Any], key: str) -> list[Any]:
    """One value stands for a list of one, and a repeated value counts once."""
    values = table[key] if isinstance(table[key], list) else [table[key]]
    if not values:
        raise InputError(f"{key} is empty.")
    alike = {each if type(each) in (int, float) else repr(each): each for each in values}
    return list(alike.values())


def _table(value: Any, place: str, allowed: Collection[str] = ()) -> dict[str, Any]:
    """A table with its keys in lower case."""
    table = {}
    for written, entry in _checked(value, TABLE, place.rstrip(".")).items():
        key = written.lower()
        if key == "command" and allowed:
            raise InputError("a study file cannot start a program. Use --planner-command.")
        if place and allowed and key not in allowed and key in STUDY_KEYS:
            raise InputError(f"'{key}' must stand above the first [table], not in {place[:-1]}.")
        if allowed and key not in allowed:
            raise InputError(f"unknown key '{place}{written}'.{nearest(key, allowed)}")
        if key in table:
            raise InputError(f"'{place}{written}' is given twice, in different case.")
        table[key] = entry
    return table


def _checked(value: Any, rule: tuple[Any, str], key: str) -> Any:
    try:
        return msgspec.convert(value, rule[0])
    except msgspec.ValidationError:
        raise InputError(f"{key} must be {rule[1]}, not {repr(value)[:40]}.") from None
