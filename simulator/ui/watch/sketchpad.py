"""Making a plan by hand, in the place of the stage."""

from functools import partial

from simulator.session.sketch import WAYS, Sketch
from simulator.session.story import counted, in_words, route
from simulator.ui.board.board import Board
from simulator.ui.kit.commands import Command
from simulator.ui.kit.dialogs import Answers, Question
from simulator.ui.kit.layout import Box
from simulator.ui.kit.overlays import Menu
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import AQUA, BODY, CONTROL, GAP, PAD, PAPER, SMALL, STRONG, TIGHT
from simulator.ui.kit.widgets import button, button_width, caption
from simulator.ui.view import Shell
from simulator.ui.watch.facts import fact_list, goal_progress, true_facts
from simulator.ui.watch.narration import bag, goal_chips
from simulator.world.scene import MapWorld


class Sketchpad:
    def __init__(self, shell: Shell, board: Board, sketch: Sketch) -> None:
        self.ui, self.session, self.board = shell.ui, shell.session, board
        self.sketch = sketch
        self._more = Box(0, 0, 0, 0)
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
            Command(
                "actions", "Every action here", "a", self._list_actions, "down", sketch.options
            ),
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

    def _option_commands(self) -> list[Command]:
        return [
            Command(f"do:{action}", in_words(action), "", partial(self.sketch.add, action))
            for action in self.sketch.options()[:500]
        ]

    def _list_actions(self) -> None:
        self.ui.open(Menu(self._more, self._option_commands()))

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
        ui.text(f"Your plan: {counted(len(sketch.plan), 'step')}", head, STRONG)
        ui.text(self._advice(), box.cut_top(22, GAP), BODY, ui.theme.muted)
        foot = box.cut_bottom(CONTROL, GAP)
        self._options(box.cut_bottom(CONTROL, GAP), commands["actions"])
        if not isinstance(world, MapWorld):
            fact_list(ui, box, "sketch-facts", true_facts(world, sketch.state, sketch.state))
            goal_chips(ui, foot, goal_progress(world, sketch.state))
            return
        spare = box.h - box.w * self._prior.rows / self._prior.columns - GAP
        if spare > 70:
            self._steps(box.cut_bottom(spare, GAP))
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

    def _steps(self, box: Box) -> None:
        ui, plan = self.ui, self.sketch.plan
        caption(ui, box.cut_top(24), "Steps", "Space picks, C crafts, Backspace takes back")
        ui.outline(box, ui.theme.line)
        if not plan:
            ui.text("None yet", box, BODY, ui.theme.faint, "center")
        inside = box.inset(PAD, 6)
        longest = max(map(ui.width, map(in_words, set(plan))), default=0)
        columns = max(1, int(inside.w // (longest + 44)))
        for index, line in scrolled(
            ui, inside, "sketch", len(plan), 24, columns=columns, follow=len(plan) - 1
        ):
            ui.text(str(index + 1), line.cut_left(28, GAP), SMALL, ui.theme.muted, "right")
            ui.text(in_words(plan[index]), line)

    def _advice(self) -> str:
        sketch, limit = self.sketch, self.sketch.world.max_steps
        if limit is not None and len(sketch.plan) > limit:
            return f"This is past the limit of {counted(limit, 'step')}."
        if sketch.complete:
            return "With luck, this reaches the goal. Pin it to score it."
        if isinstance(sketch.world, MapWorld):
            return "Click a cell to walk there and pick, or use the arrows."
        return "Choose actions below."

    def _options(self, box: Box, more: Command) -> None:
        ui, options = self.ui, self._option_commands()
        self._more = box.cut_right(CONTROL, TIGHT)
        button(ui, self._more, more)
        if not options:
            ui.text("Nothing to pick or craft here", box, BODY, ui.theme.faint)
        for command in options:
            if (width := button_width(ui, command.title, icon=False)) > box.w:
                break
            button(ui, box.cut_left(width, TIGHT), command, command.title)
