"""Walk through a sample, and see what the classifier says of each action on the way."""

from functools import partial

from simulator.planning.task import Action
from simulator.session.player import action_words
from simulator.session.search import Judged, Question, judge
from simulator.session.search_models import ABOUT
from simulator.session.sketch import WAYS
from simulator.session.story import counted, destination, sentence
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.scroll import scrolled, scrolling
from simulator.ui.kit.theme import AQUA, CONTROL, EMBER, GAP, GOLD, PAPER, SMALL, STRONG, TIGHT
from simulator.ui.kit.ui import Region
from simulator.ui.kit.widgets import caption, choices, dropdown, panel, row
from simulator.ui.panel.side import WIDTH
from simulator.ui.panes import message, text_height, tool, waiting
from simulator.ui.search.page import COMPILING, Page, Subject
from simulator.ui.watch.facts import goal_progress
from simulator.ui.watch.narration import bag, goal_chips
from simulator.world.scene import MapWorld
from simulator.world.spec import Cell

SIGNS = {"good": ("check", AQUA), "bad": ("minus", PAPER), "unsolvable": ("cross", EMBER)}
MEANINGS = {
    "good": "It should bring the goal closer",
    "bad": "It should not bring the goal closer",
    "unsolvable": "It should lead to a dead end",
}
ABOUT_PAGE = (
    "A transition classifier is a small decision tree that calls each action good, bad or a dead "
    "end. One for this domain trains in seconds to minutes, with the 'learn' extra:"
)
LINE = 32


class Verdicts(Page):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.states, self.judge = [subject.state], ""
        self._tree: list[tuple[int, str]] = []  # each rule with its indent, kept between answers

    def questions(self) -> list[Question]:
        models = self.subject.models
        names = [self.judge] if self.judge in models.judges else models.judges[-1:]
        return [Question(judge, models.planners[name], self.states[-1]) for name in names]

    @property
    def verdicts(self) -> dict[Action, str]:
        """Good actions come first. There are none once the goal holds."""
        found = [each.verdicts.items() for each in self.answers if isinstance(each, Judged)]
        if not found or self.world.task.goal.holds(self.states[-1]):
            return {}
        return dict(sorted(found[0], key=lambda pair: list(SIGNS).index(pair[1])))

    def commands(self) -> list[Command]:
        ways = WAYS if isinstance(self.world, MapWorld) else ()
        return [
            Command(
                "follow",
                "Take the first good action",
                "space",
                self._follow,
                "play",
                lambda: "good" in self.verdicts.values(),
            ),
            *(Command(f"walk:{way}", f"Walk {way}", way, partial(self._walk, way)) for way in ways),
            Command(
                "take-back",
                "Take back",
                "backspace",
                self.states.pop,
                "undo",
                lambda: self.states[1:],
            ),
        ]

    def _take(self, action: Action) -> None:
        if action in self.verdicts and (after := self.world.task.step(self.states[-1], action)):
            self.states.append(after)

    def _follow(self) -> None:
        self._take(next(iter(self.verdicts), ""))

    def _walk(self, way: str) -> None:
        named = {action_words(self.world, self.states[-1], each): each for each in self.verdicts}
        self._take(named.get(f"go {way}", ""))

    def _tap(self, cell: Cell, button: int) -> None:
        self._take(next((each for each in self.verdicts if destination(each) == cell), ""))

    def draw(self, box: Box) -> None:
        ui, answer = self.ui, next(iter(self.answers), "")
        if isinstance(answer, str):
            lines = ['pip install ".[learn]"', "hedgecraft train classifier WORLD -o model.json"]
            self.lacking(box, "The classifier's verdicts", ABOUT_PAGE, lines, "train-classifier")
            return
        side, verdicts = box.cut_right(WIDTH, GAP), self.verdicts
        self._stage(panel(ui, box), verdicts)
        if side.h > 440:
            self._rules(
                panel(ui, side.cut_bottom(side.h - 280, GAP), "The tree that decides"), answer
            )
        inside = panel(ui, side)
        name, judges = self.questions()[0].planner.name, self.subject.models.judges
        titles = {each: f"{each}: {ABOUT[each]}" for each in judges}
        menu = partial(choices, "judge", titles, name, partial(setattr, self, "judge"))
        command = Command("judge", sentence(ABOUT[name]), "", lambda: None)
        dropdown(ui, inside.cut_top(CONTROL, GAP), command, name, menu)
        caption(ui, inside.cut_top(20, TIGHT), "Actions here", "click one to take it")
        if answer is None:
            waiting(ui, inside, COMPILING if len(self.states) == 1 else "")
        elif not verdicts:
            done = self.world.task.goal.holds(self.states[-1])
            message(ui, inside, "The goal is reached." if done else "No action applies.", STRONG)
        actions = list(verdicts)
        for index, line in scrolled(ui, inside, "verdicts", len(actions), LINE) if actions else ():
            self._line(line, actions[index], verdicts[actions[index]])

    def _line(self, line: Box, action: Action, verdict: str) -> None:
        ui, theme = self.ui, self.ui.theme
        tip, click = f"{action}\n{MEANINGS[verdict]}", partial(self._take, action)
        row(ui, Region(f"verdict:{action}", Box(line), tip, click=click))
        color = {"good": theme.good, "bad": theme.muted}.get(verdict, theme.bad)
        ui.badge(SIGNS[verdict][0], line.cut_left(32, TIGHT).center, color, theme.panel, 20)
        line.cut_right(GAP)
        line.cut_right(ui.text(verdict, line, STRONG, color, "right"), GAP)
        ui.text(action_words(self.world, self.states[-1], action), line)

    def _stage(self, box: Box, verdicts: dict[Action, str]) -> None:
        ui, board, world, commands = self.ui, self.board, self.world, self.commands()
        head, foot = box.cut_top(CONTROL, GAP), box.cut_bottom(CONTROL, GAP)
        tool(ui, head, commands[0], "Follow it", primary=True)
        tool(ui, head, commands[-1])
        ui.text(f"{counted(len(self.states) - 1, 'step')} taken", head, STRONG)
        if not isinstance(world, MapWorld):
            self.sample(box, self.states[-1])
            goal_chips(ui, foot, goal_progress(world, self.states[-1]))
            return
        with board.showing(ui, box, scene := world.scene(self.states[-1])):
            board.path([world.agent_cell(each) for each in self.states], GOLD)
            moves = {
                destination(each) or scene.agent: said for each, said in reversed(verdicts.items())
            }
            for cell, verdict in moves.items():
                board.tint(cell, SIGNS[verdict][1], 0.25 if verdict == "bad" else 0.6)
            board.things(scene)
            board.agent(scene.agent)
            for cell, verdict in moves.items():
                board.mark(cell, *SIGNS[verdict])
            if (hovered := board.accept(ui, "map", self._tap)) in moves:
                board.frame(hovered, PAPER)
        goal_chips(ui, foot, scene.goals)
        bag(ui, foot, scene)

    def _rules(self, box: Box, answer: object) -> None:
        ui = self.ui
        if isinstance(answer, Judged):
            self._tree = [
                ((len(rule) - len(rule.lstrip())) * 3, rule.strip()) for rule in answer.rules
            ]
        heights = [text_height(ui, rule, box.w - indent, SMALL) + 6 for indent, rule in self._tree]
        with scrolling(ui, box, "rules", sum(heights)) as content:
            for (indent, rule), height in zip(self._tree, heights, strict=True):
                line = content.cut_top(height)
                line.cut_left(indent)
                ui.paragraph(
                    rule, line, SMALL, ui.theme.good if rule.endswith("good") else ui.theme.muted
                )
