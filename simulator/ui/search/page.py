"""What the pages of the Search view share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from simulator.planning.task import State
from simulator.session.playback import Playback
from simulator.session.search import Inquiry, Question
from simulator.session.search_models import Models
from simulator.session.story import sentence
from simulator.ui.board.board import Board
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import BODY, CONTROL, GAP, PAD, TITLE, WIDE, mix
from simulator.ui.kit.ui import Ui
from simulator.ui.kit.widgets import button, panel
from simulator.ui.panes import text_height
from simulator.ui.watch.facts import fact_list, true_facts
from simulator.world.scene import MapWorld, Scene

COMPILING = "Searching. The very first search takes up to half a minute to compile."


@dataclass
class Subject:
    """The sample that is looked into, and what the pages need to do so."""

    ui: Ui
    models: Models
    inquiry: Inquiry
    state: State
    scene: Scene | None
    shared: Mapping[str, Command]  # the view's own commands


class Page(ABC):
    def __init__(self, subject: Subject) -> None:
        self.subject, self.ui, self.world = subject, subject.ui, subject.inquiry.world
        self.clock, self.board = Playback(), Board()
        self._shown: Sequence[Question] = ()

    @abstractmethod
    def questions(self) -> Sequence[Question]: ...

    @abstractmethod
    def draw(self, box: Box) -> None: ...

    def commands(self) -> list[Command]:
        return []

    def length(self) -> int:
        """Of the animation, in steps, once every question has its answer."""
        return 0

    @property
    def answers(self) -> list[object]:
        return [self.subject.inquiry[each] for each in self.questions()]

    def update(self, seconds: float) -> None:
        self.subject.inquiry.ask(questions := self.questions())
        if any(each is None for each in self.answers):
            self.clock.load(0)
            self._shown = ()
        elif questions != self._shown:
            self._shown = questions
            self.clock.load(self.length())
            self.clock.restart()
        else:
            self.clock.advance(seconds)

    def sample(self, box: Box, state: State | None = None) -> None:
        """A state, with nothing drawn on it."""
        state = self.subject.state if state is None else state
        if not isinstance(self.world, MapWorld):
            fact_list(self.ui, box, "facts", self.world, true_facts(self.world, state, state))
            return
        with self.board.showing(self.ui, box, scene := self.world.scene(state)):
            self.board.things(scene)
            self.board.agent(scene.agent)

    def lacking(
        self,
        box: Box,
        title: str,
        about: str,
        shell_lines: Sequence[str],
        offer: str = "open-model",
    ) -> None:
        """In place of the page: what it would show, and how to get the model that it needs."""
        ui, theme = self.ui, self.ui.theme
        words = panel(ui, box.cut_right(min(520, box.w * 0.55), GAP)).inset(PAD, 0)
        self.sample(panel(ui, box))
        paragraphs = [
            about,
            *map(sentence, (each for each in self.answers if isinstance(each, str))),
        ]
        heights = [text_height(ui, each, words.w) + PAD for each in paragraphs]
        code = sum(text_height(ui, each, words.w - 2 * PAD) + 4 for each in shell_lines)
        room = words.middle(words.w, min(words.h, sum(heights) + code + 112))
        label = "Open a model" if offer == "open-model" else "Train one"
        foot = room.cut_bottom(CONTROL, PAD).cut_left(160)
        button(ui, foot, self.subject.shared[offer], label, primary=True)
        ui.text(title, room.cut_top(CONTROL, GAP), TITLE)
        for index, (paragraph, height) in enumerate(zip(paragraphs, heights, strict=True)):
            ui.paragraph(paragraph, room.cut_top(height), BODY, theme.bad if index else None)
        block = room.cut_top(code + WIDE)
        ui.fill(block, mix(theme.panel, theme.backdrop, 0.7))
        block = block.inset(PAD, 10)
        for line in shell_lines:
            ui.paragraph(line, block, BODY, theme.accent)
            block.cut_top(4)
