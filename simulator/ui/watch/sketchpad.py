"""Making a plan by hand, in the place of the stage."""

from functools import partial

from simulator.session.sketch import WAYS, Sketch
from simulator.session.story import counted, in_words, route
from simulator.ui.actions import Actions
from simulator.ui.board.board import Board
from simulator.ui.kit.commands import Command
from simulator.ui.kit.dialogs import Answers, Question
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import AQUA, BODY, CONTROL, GAP, PAD, PAPER, SMALL, TIGHT, TITLE
from simulator.ui.kit.widgets import button, button_width, caption
from simulator.ui.view import Shell
from simulator.ui.watch.facts import fact_list, goal_progress, true_facts
from simulator.ui.watch.narration import bag, goal_chips
from simulator.world.scene import MapWorld

SLOT = 136  # the least width of a step


class Sketchpad:
    def __init__(self, shell: Shell, board: Board, sketch: Sketch) -> None:
        self.ui, self.session, self.board = shell.ui, shell.session, board
        self.sketch = sketch
        self.actions = Actions(self.ui, sketch.options, sketch.add)
        world = self.sketch.world
        if isinstance(world, MapWorld):
            self._prior = world.scene(world.start.state, world.start.hidden)
            self._odds = world.hidden_odds(world.start)

    def commands(self) -> list[Command]:
        sketch = self.sketch
        return [
            *(
                Command(f"walk:{way}", f"Walk {way}", way, partial(sketch.walk, way))
                for way in WAYS
            ),
            Command("pick", "Pick up what may be here", "space", partial(sketch.do, "pick")),
            Command("craft", "Craft", "c", partial(sketch.do, "craft")),
            self.actions.menu,
            Command(
                "take-back",
                "Take back",
                "backspace ctrl+z",
                sketch.take_back,
                "undo",
                lambda: sketch.plan,
            ),
            Command(
                "keep",
                "Pin this plan and score it",
                "return",
                self._keep,
                "pin",
                lambda: sketch.plan,
            ),
            Command("drop", "Drop this plan", "escape", self._drop, "cross"),
        ]

    def _keep(self) -> None:
        self.session.pin(self.sketch.plan)
        self._close()

    def _close(self) -> None:
        self.session.sketch = None

    def _drop(self) -> None:
        if self.sketch.plan not in self.session.unsaved_plans:
            self._close()
            return
        message = f"It has {counted(len(self.sketch.plan), 'step')}. Pin it to keep and score it."
        answers: Answers = {"Pin": self._keep, "Discard": self._close, "Cancel": None}
        self.ui.open(Question("Keep this plan?", message, answers))

    def draw(self, box: Box) -> None:
        ui, sketch, world = self.ui, self.sketch, self.sketch.world
        commands = {each.id: each for each in self.commands()}
        head = box.cut_top(CONTROL, GAP)
        button(ui, head.cut_right(CONTROL, TIGHT), commands["drop"])
        button(
            ui,
            head.cut_right(button_width(ui, "Pin"), TIGHT),
            commands["keep"],
            "Pin",
            primary=sketch.complete,
        )
        button(ui, head.cut_right(CONTROL, GAP), commands["take-back"])
        ui.text(f"Your plan: {counted(len(sketch.plan), 'step')}", head, TITLE)
        ui.text(self._advice(), box.cut_top(22, GAP), BODY, ui.theme.muted)
        foot = box.cut_bottom(CONTROL, GAP)
        if not isinstance(world, MapWorld):
            goal_chips(ui, foot, goal_progress(world, sketch.state), alone=True)
            self._steps(box.cut_bottom(0.24 * box.h, GAP), "Backspace takes back")
            self.actions.grid(box, 0.28 * box.h)
            fact_list(ui, box, "sketch-facts", world, true_facts(world, sketch.state, sketch.state))
            return
        self.actions.row(box, "Nothing to pick or craft here")
        shape = self._prior.rows / self._prior.columns
        if (beneath := box.h - box.w * shape - GAP) > 70:
            self._steps(box.cut_bottom(beneath, GAP), "Space picks, C crafts, Backspace takes back")
        elif (beside := box.w - box.h / shape - PAD) > 150:
            self._steps(box.cut_right(beside, PAD))
        board, cells = self.board, route(self._prior.agent, sketch.plan)
        with board.showing(ui, box, self._prior):
            board.path(cells, AQUA)
            board.prior(self._prior, self._odds)
            board.odds(self._odds)
            for action, cell in zip(sketch.plan, cells, strict=False):
                if action.startswith("(pick"):
                    board.mark(cell, "check", AQUA)
            board.agent(cells[-1])
            if hovered := board.accept(ui, "map", lambda cell, _: sketch.visit(cell)):
                board.frame(hovered, PAPER)
        scene = world.scene(sketch.state)
        goal_chips(ui, foot, scene.goals)
        bag(ui, foot, scene)

    def _steps(self, box: Box, hint: str = "") -> None:
        """A slot for each step that the limit allows, or with no limit, as many as fit."""
        ui, theme, plan = self.ui, self.ui.theme, self.sketch.plan
        caption(ui, box.cut_top(20, TIGHT), "Steps", hint)
        box.cut_right(GAP)  # for the scroll bar
        longest = max((ui.width(in_words(each), SMALL) for each in set(plan)), default=0)
        columns = max(1, int(box.w // max(SLOT, longest + 44)))
        fitting = max(1, int(box.h // 28)) * columns
        count = max(len(plan), self.sketch.world.max_steps or max(fitting, len(plan) + 1))
        height = clamp((box.h + TIGHT) // -(-count // columns) - TIGHT, 22, 40)
        for index, slot in scrolled(
            ui, box, "sketch", count, height, columns=columns, gap=TIGHT, follow=len(plan)
        ):
            words, ink = "", theme.faint
            if index < len(plan):
                words, ink = in_words(plan[index]), theme.text
                ui.fill(slot, theme.wash(theme.good), 6)
            elif index == len(plan):
                words, ink = "next", theme.accent
                ui.outline(slot, theme.accent, 6, 1.5)
            else:
                ui.outline(slot, theme.raised, 6)
            ui.text(
                str(index + 1),
                slot.cut_left(28, GAP),
                SMALL,
                theme.muted if words else ink,
                "right",
            )
            ui.text(words, slot, SMALL, ink)

    def _advice(self) -> str:
        sketch, limit = self.sketch, self.sketch.world.max_steps
        if limit is not None and len(sketch.plan) > limit:
            return f"This is past the limit of {counted(limit, 'step')}."
        if sketch.complete:
            return "With luck, this reaches the goal. Pin it to score it."
        if isinstance(sketch.world, MapWorld):
            return "Click a cell to walk there and pick, or use the arrows."
        return "Choose actions below."
