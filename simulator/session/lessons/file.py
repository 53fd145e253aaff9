"""Lesson files: where they are, and how they are read and checked."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Annotated, Any, get_args, get_type_hints

import msgspec

from simulator.agents.table import AGENTS
from simulator.errors import InputError, nearest
from simulator.files import WORLDS, read_text
from simulator.pddl.plans import read_plan
from simulator.planning.task import Plan
from simulator.session.lessons.figures import check_figure
from simulator.session.lessons.lesson import MADE_PLANS, RELATION, Lesson, Setup, Step
from simulator.session.sketch import Sketch
from simulator.world.file import MAX_WORLD_BYTES, load_spec, spec_from
from simulator.world.grid import GridWorld, grid_world
from simulator.world.loading import bundled_worlds
from simulator.world.scene import cell_of
from simulator.world.sightings import with_sightings

FORMAT = 1
_CELL = re.compile(r"[0-9]{1,3},[0-9]{1,3}")

_WORDS = {
    key: [str(word) for word in get_args(kind) or kind]
    for key, kind in (get_type_hints(Step) | get_type_hints(Setup)).items()
    if key in ("kind", "show", "on_fail", "start")
}


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    title: Annotated[str, msgspec.Meta(min_length=1, max_length=80)]
    world: str | dict[str, Any]
    steps: Annotated[list[dict[str, Any]], msgspec.Meta(min_length=1, max_length=40)]
    about: str = ""
    setup: dict[str, Any] = {}
    plans: dict[str, str | Annotated[list[str], msgspec.Meta(max_length=1000)]] = {}


def lesson_files(own_folder: Path | None = None) -> list[Path]:
    """The bundled lessons, and then those in the user's folder."""
    folders = [WORLDS / "lessons", *([own_folder] if own_folder else [])]
    return [path for folder in folders for path in sorted(folder.glob("*.toml"))]


def is_lesson(path: Path) -> bool:
    """Whether a file means to be a lesson, even if it has mistakes."""
    try:
        text = read_text(path, MAX_WORLD_BYTES) if path.suffix.lower() == ".toml" else ""
    except InputError:
        return False
    return bool(re.search(r"(?im)^[ \t]*\[\[[ \t]*steps[ \t]*\]\]", text))


def load_lesson(path: Path) -> Lesson:
    text = unicodedata.normalize("NFC", read_text(path, MAX_WORLD_BYTES))
    try:
        table = _lowered(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}.", path) from None
    if "steps" not in table:
        raise InputError("this is not a lesson: it has no [[steps]].", path)
    if table.get("format") != FORMAT:
        raise InputError(f"this Hedgecraft reads lessons that begin with format = {FORMAT}.", path)
    place = ""
    try:
        file = _convert(table, _File)
        place, plans, steps = "its world: ", {}, []
        world = _world(file.world, path)
        for name, plan in file.plans.items():
            place = f"plan '{name}': "
            plans[_plan_name(name)] = _plan(plan, world, path)
        for number, entry in enumerate(map(_lowered, file.steps), 1):
            place = f"step {number}: "
            steps.append(_step(entry, file.setup, plans, world))
    except InputError as error:
        raise InputError(f"{place}{error}", path) from None
    return Lesson(
        file.title, file.about, world.spec, plans, steps, path, f"{text}{world.spec}{plans}"
    )


def _lowered(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in table.items()}


def _convert(table: dict[str, Any], kind: Any) -> Any:
    for key in (each for each in table if each not in kind.__struct_fields__):
        raise InputError(f"unknown key '{key}'.{nearest(key, kind.__struct_fields__)}")
    for key in table.keys() & _WORDS.keys():
        if isinstance(word := table[key], str) and word.lower() not in _WORDS[key]:
            raise InputError(f"{key} is one of {', '.join(_WORDS[key])}, not '{word}'.")
        table[key] = word.lower() if isinstance(word, str) else word
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", "`").replace(" - at ", " for ").replace("`", "'")
        cause = cause.replace("Object missing required field", "it needs").replace(" enum", "")
        raise InputError(f"{cause[0].lower()}{cause[1:]}.") from None


def _world(source: str | dict[str, Any], path: Path) -> GridWorld:
    if isinstance(source, dict):
        return grid_world(spec_from(source, path.stem))
    return grid_world(load_spec(bundled_worlds().get(source.lower()) or _beside(path, source)))


def _beside(path: Path, name: str) -> Path:
    if "\0" in name or not (path.parent / name[:255]).is_file():
        raise InputError(f"there is no file '{name}' beside the lesson.")
    return path.parent / name


def _plan_name(name: str) -> str:
    if name.lower() in AGENTS or len(name.split()) != 1:
        raise InputError("a plan's name is one word, and not that of an agent.")
    return name.lower()


def _plan(source: str | list[str], world: GridWorld, path: Path) -> Plan:
    """A plan file, or a list in which a cell means: walk there, and pick what may lie there."""
    if isinstance(source, str):
        return read_plan(read_text(_beside(path, source)), world.task, source)
    sketch = Sketch(world)
    for entry in source:
        before = len(sketch.plan)
        if _CELL.fullmatch(entry.replace(" ", "")):
            sketch.visit(cell_of(entry))
        else:
            sketch.add(*read_plan(f"({entry.strip().strip('()')})", world.task, entry))
        if len(sketch.plan) == before:
            raise InputError(f"'{entry}' cannot be done at that point, even with luck.")
    return sketch.plan


def _step(
    entry: dict[str, Any], shared: dict[str, Any], plans: dict[str, Plan], world: GridWorld
) -> Step:
    if not isinstance(own := entry.pop("setup", {}), dict):
        raise InputError("setup must be a table.")
    setup = _lowered(shared) | _lowered(own)
    if isinstance(seen := setup.get("seen"), dict):
        setup["seen"] = list(seen.items())
    step: Step = _convert(entry, Step)
    who = tuple(dict.fromkeys(name.lower() for name in step.who))
    step = msgspec.structs.replace(step, setup=_convert(setup, Setup), who=who)
    _check(step, [*plans, *MADE_PLANS], world)
    return step


def _check(step: Step, plans: list[str], world: GridWorld) -> None:
    known = plans if step.show == "map" else [*plans, *AGENTS]
    for name in (each for each in step.who if each not in known):
        raise InputError(f"'{name}' cannot be shown here.{nearest(name, known, 0)}")
    if step.show != "map" and not step.who:
        raise InputError(f'show = "{step.show}" needs who = [...], the plans or agents to show.')
    if step.setup.start != "sample" and not set(step.who[:1]) & set(plans):
        raise InputError(f'start = "{step.setup.start}" needs a plan first in who.')
    if step.choices and not 1 <= step.answer <= len(step.choices):
        raise InputError(f"answer must be the right choice's number, 1 to {len(step.choices)}.")
    for control, show in (("look", "map"), ("remove", "run")):
        if control in step.controls and step.show != show:
            raise InputError(f"the control '{control}' needs show = \"{show}\".")
    if "who" in step.controls and len(step.who) < 2:
        raise InputError("the control 'who' needs two or more in who.")
    if "max_steps" in step.controls and world.max_steps is None:
        raise InputError("the control 'max_steps' needs a world with a step limit.")
    blocks = {f"{row},{column}" for (row, column), _ in world.spec.cells()}
    for cell in (each for each in step.setup.removed if each not in blocks):
        raise InputError(f"there is nothing to remove at '{cell}'.")
    with_sightings(world, step.setup.seen)
    for claim in (each for each in step.claims if len(RELATION.split(each)) != 3):
        raise InputError(f"the claim '{claim}' needs one of <, = and >, with spaces around it.")
    for figure in step.figures:
        check_figure(figure, plans, world)
