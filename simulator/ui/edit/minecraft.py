"""Editing a PDDLGym Minecraft problem."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from simulator.planning.lifted import Problem
from simulator.ui.edit.editor import LINE, Brush, apply, form_line, form_note
from simulator.ui.kit.commands import Command
from simulator.ui.kit.fields import stepper
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import BODY, CONTROL, GAP, TIGHT
from simulator.ui.kit.widgets import button
from simulator.ui.view import Shell
from simulator.world import minecraft_edits as edits
from simulator.world.spec import BLOCKS, HOME, START, Cell


class MinecraftEditor:
    def __init__(self, shell: Shell) -> None:
        self.shell, self.page = shell, "World"

    @property
    def problem(self) -> Problem:
        source = self.shell.session.document.source
        assert isinstance(source, Problem)
        return source

    @property
    def pages(self) -> Mapping[str, Callable[[Box], None]]:
        return {"World": self._world, "Goal": self._goal}

    def brushes(self) -> Sequence[Brush]:
        return [
            *(Brush(kind, kind, f"Add a block of {kind}") for kind in BLOCKS),
            Brush(START, "agent-0", "The start"),
            Brush(HOME, "home", "Where the goal has the agent stand"),
        ]

    def commands(self) -> Sequence[Command]:
        kept = self.shell.session.settings.keep_types
        toggle = partial(self.shell.session.configure, keep_types=not kept)
        title = "Keep or redraw blocks' kinds"
        return [Command("keep-types", title, "n", toggle, "check" * kept, active=lambda: kept)]

    def chosen(self, brush: str) -> None:
        """No brush has a form of its own."""

    def _edit(self, edit: Callable[..., Problem], *arguments: Any) -> None:
        apply(self.shell, lambda: edit(self.problem, *arguments))

    def paint(self, cells: Sequence[Cell], brush: str | None) -> None:
        tools = {None: edits.erase, START: edits.place_agent, HOME: edits.place_home}
        tool = tools.get(brush) or partial(edits.add_block, kind=str(brush))
        self._edit(lambda problem: reduce(tool, cells, problem))

    def grab(self, source: Cell) -> Callable[[Cell], None]:
        problem = self.problem
        return lambda target: self._edit(lambda _: edits.drag(problem, source, target))

    def describe(self, cell: Cell) -> str:
        return ", ".join(edits.blocks_at(self.problem, cell)) or "Ground"

    def _world(self, box: Box) -> None:
        ui = self.shell.ui
        rows, columns = edits.size_of(self.problem)
        line = form_line(ui, box, "Rows")
        stepper(ui, line, "rows", rows, lambda n: self._edit(edits.resize, n, columns), 1)
        line = form_line(ui, box, "Columns")
        stepper(ui, line, "columns", columns, lambda n: self._edit(edits.resize, rows, n), 1)
        box.cut_top(GAP)
        button(ui, box.cut_top(CONTROL, GAP), self.commands()[0], "Keep each block's kind")
        form_note(
            ui,
            box,
            "The thesis redraws the kind of every block in each sample. "
            "Keep kinds, and a block is as painted or missing.",
        )
        form_note(
            ui,
            box,
            "PDDLGym's own rules hold: moves teleport, and there are no walls. "
            "Saving writes PDDL that it loads.",
        )

    def _goal(self, box: Box) -> None:
        ui, problem = self.shell.ui, self.problem
        agent = next(iter(problem.members.get("agent", ())), "agent")
        for name in problem.members.get("moveable", ()):
            wishes = {"hold": ("inventory", name), "equip": ("equipped", name, agent)}
            if ("hypothetical", name) in problem.init:
                wishes["craft"] = ("isplanks", name)
            line = box.cut_top(LINE, TIGHT)
            ui.text(name, line.cut_left(70), BODY)
            for (label, atom), place in zip(wishes.items(), line.columns(3, TIGHT), strict=False):
                toggle = partial(self._edit, edits.toggle_wish, atom)
                command = Command(f"{label}:{name}", f"Make the goal: {label} {name}", "", toggle)
                button(ui, place, command, label, primary=atom in problem.goal.true)
