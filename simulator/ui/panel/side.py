"""The side panel as a whole: its settings, the plans, and one page of detail."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from simulator.execution.agent import OnFail
from simulator.ui.kit.commands import Command
from simulator.ui.kit.dialogs import Answers, Question
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.theme import CONTROL, GAP, LABEL, SMALL, TIGHT
from simulator.ui.kit.widgets import button, choices, dropdown, panel, segmented
from simulator.ui.panel.details import (
    hedge_page,
    stress_commands,
    stress_page,
    weight_commands,
    weights_page,
)
from simulator.ui.panel.matrix import matrix
from simulator.ui.panel.plans import plan_table
from simulator.ui.view import Shell

Value = TypeVar("Value")
WIDTH = 332
PAGES = {
    "Matrix": ("Every plan in every sample", matrix),
    "Weights": ("What the score rewards", weights_page),
    "Hedge": ("The search for a plan with spares", hedge_page),
    "Stress": ("The fewest edits that break the plan", stress_page),
}
MODES = {
    OnFail.STOP: "The run fails at the first action that does not apply",
    OnFail.SKIP: "An action that does not apply is passed over, and its step is spent",
    OnFail.REPLAN: "The agent plans again once it sees that its plan cannot work",
}


class SidePanel:
    def __init__(self, shell: Shell, watch: Callable[[], None] = lambda: None) -> None:
        """`watch` shows the run, for a view in which it does not play."""
        self.watch = watch
        self.shell, self.ui, self.session = shell, shell.ui, shell.session

    def commands(self) -> list[Command]:
        session = self.session
        return [
            Command("next-plan", "Next plan", "down", partial(self._turn, 1)),
            Command("last-plan", "Previous plan", "up", partial(self._turn, -1)),
            Command("mode", "Next on-failure mode", "o", self._next_mode),
            Command("planner", "Next planner", "l", self._next_planner),
            Command("page", "Next page of detail", "tab", self._next_page),
            Command(
                "pin",
                "Pin or unpin this plan",
                "k",
                self._toggle_pin,
                "pin",
                lambda: session.row,
                lambda: self._pinned,
            ),
            *weight_commands(session),
        ]

    @property
    def _pinned(self) -> bool:
        row = self.session.row
        return row is not None and not row.hedged and row.plan in self.session.analysis.pins

    def _toggle_pin(self) -> None:
        session = self.session
        if (row := session.row) is None:
            return
        if not self._pinned:
            session.pin(row.plan)
        elif row.made or row.plan not in session.unsaved_plans:
            session.unpin(row.plan)
        else:
            answers: Answers = {"Cancel": None, "Discard": partial(session.unpin, row.plan)}
            message = "No file holds it and the planner did not make it, so it would be gone."
            self.ui.open(Question(f"Unpin {row.title}?", message, answers))

    def _turn(self, by: int) -> None:
        rows, chosen = self.session.analysis.rows, self.session.row
        if rows:
            place = next((at for at, row in enumerate(rows) if row is chosen), 0)
            self.session.choose(rows[(place + by) % len(rows)])

    def _next_mode(self) -> None:
        self.session.configure(on_fail=_after(list(MODES), self.session.settings.on_fail))

    def _next_planner(self) -> None:
        self._use(_after(list(self.session.planners), self.session.settings.planner.name))

    def _use(self, name: str) -> None:
        self.session.configure(planner=self.session.planners[name])

    def _next_page(self) -> None:
        self.session.lens.detail = _after(list(PAGES), self.session.lens.detail)

    def draw(self, box: Box) -> None:
        ui, session, lens = self.ui, self.session, self.session.lens
        if not self.shell.presenting:
            inside = panel(ui, box.cut_bottom(clamp(box.h * 0.35, 226, 290), GAP))
            tips = {name: tip for name, (tip, _) in PAGES.items()}
            pages = choices("page", tips, lens.detail, partial(setattr, lens, "detail"), "tab")
            segmented(ui, inside.cut_top(28, GAP), dict(zip(PAGES, pages, strict=True)))
            if lens.detail == "Stress":
                self._stress_buttons(inside.cut_bottom(CONTROL, GAP))
            PAGES[lens.detail][1](ui, inside, session)
        inside = panel(ui, box)
        self._settings(inside)
        plan_table(ui, inside, session)

    def _stress_buttons(self, box: Box) -> None:
        def run(command: Command) -> None:
            command.run()
            self.watch()

        labels, commands = ("Break it", "With walls too"), stress_commands(self.session)
        for label, command, place in zip(labels, commands, box.columns(2, GAP), strict=True):
            button(self.ui, place, replace(command, id=label, run=partial(run, command)), label)

    def _settings(self, box: Box) -> None:
        ui, session, settings = self.ui, self.session, self.session.settings
        commands = {each.id: each for each in self.commands()}
        line = box.cut_top(CONTROL, TIGHT)
        ui.text("PLANS", line.cut_left(84), LABEL, ui.theme.muted)
        button(ui, line.cut_right(CONTROL, TIGHT), commands["pin"])
        names = {name: name for name in session.planners}
        menu = partial(choices, "planner", names, settings.planner.name, self._use)
        dropdown(
            ui, line, replace(commands["planner"], title="The planner"), settings.planner.name, menu
        )
        line = box.cut_top(CONTROL, GAP)
        ui.text("On failure", line.cut_left(84), SMALL, ui.theme.muted)
        modes = choices(
            "mode", MODES, settings.on_fail, lambda mode: session.configure(on_fail=mode), "o"
        )
        segmented(ui, line, dict(zip(MODES, modes, strict=True)))


def _after(values: list[Value], value: Value) -> Value:
    return values[(values.index(value) + 1) % len(values)]
