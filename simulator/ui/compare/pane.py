"""One attempt: its map or its facts, how it stands, and why it takes its next action."""

from collections.abc import Callable, Mapping
from functools import partial

from simulator.execution.agent import Decision
from simulator.planning.task import State
from simulator.session.playback import Playback
from simulator.session.player import action_words
from simulator.session.race import Attempt
from simulator.session.story import counted, sentence
from simulator.ui.board.board import Board
from simulator.ui.board.replay import Replay
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import BODY, GAP, LABEL, PAPER, SMALL, STRONG, TIGHT, Color
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import caption, meter, percent, row
from simulator.ui.panes import on_panel, text_height
from simulator.ui.timeline import Mark
from simulator.ui.watch.facts import believed_facts, fact_list, true_facts
from simulator.ui.watch.narration import marks, sign
from simulator.uncertainty.world import World
from simulator.world.scene import MapWorld
from simulator.world.spec import Cell

LINE = 22
VALUES = "The agent's own value of each action: its chance of success, which some discount by steps"


class Pane:
    """Make one for each attempt, and keep it."""

    def __init__(self, ui: Ui, world: World, name: str, attempt: Attempt, color: Color) -> None:
        self.ui, self.world, self.name, self.attempt, self.color = ui, world, name, attempt, color
        self.board, self.length = Board(), len(attempt.episode.steps)
        self.replay = Replay(world, *attempt) if isinstance(world, MapWorld) else None
        most = max((len(step.decision.candidates) for step in attempt.episode.steps), default=0)
        self._why_height = 50 + LINE * clamp(most, 1, 4)  # kept for it where the steps fit too

    def picture(
        self,
        box: Box,
        clock: Playback,
        belief: bool,
        tap: Callable[[Cell], object] | None = None,
    ) -> None:
        ui, board, position = self.ui, self.board, min(clock.position, self.length)
        index, moments = int(position), self.attempt.episode.moments
        if not self.replay:
            before, now = moments[max(0, index - 1)], moments[index]
            facts = (
                believed_facts(self.world, now.belief)
                if belief
                else true_facts(self.world, before.state, now.state)
            )
            fact_list(ui, Box(box), f"facts:{self.name}", self.world, facts)
            return
        if clock.running and not ui.held:
            board.camera.follow(self.replay.place(position))
        lingered = clock.lingered + (clock.position - position)
        with board.showing(ui, box, self.replay.scene(index, belief)):
            self.replay.draw(board, position, belief, lingered, self.color)
            clicked = (lambda cell, _: tap(cell)) if tap else None
            if (hovered := board.accept(ui, f"map:{self.name}", clicked)) and tap:
                board.frame(hovered, PAPER)

    def notes(self, box: Box, clock: Playback) -> None:
        """The next decision or the ending, and then as much of the past as fits."""
        episode, index = self.attempt.episode, min(clock.index, self.length)
        if listed := box.h >= self._why_height + 4 * LINE:
            self._steps(box.cut_bottom(box.h - self._why_height), clock)
        if index == self.length:
            self._ending(box)
        else:
            self._why(box, episode.moments[index].state, episode.steps[index].decision)
        past = [beat for beat in self.attempt.beats[:-1] if beat.moment <= index]
        if not listed and box.h >= 30 + 2 * SMALL.leading:
            box.cut_top(GAP)
            caption(self.ui, box.cut_top(20, 2), "So far")
            for beat in reversed(past):
                height = text_height(self.ui, beat.text, box.w - 24, SMALL)
                if height > box.h:
                    break
                line = box.cut_top(height, TIGHT)
                self._sign(line.cut_left(18, 6).cut_top(SMALL.leading), *sign(self.ui, beat), 16)
                self.ui.paragraph(beat.text, line, SMALL, self.ui.theme.muted)

    def _steps(self, box: Box, clock: Playback) -> None:
        ui, theme, (episode, beats) = self.ui, self.ui.theme, self.attempt
        caption(
            ui, box.cut_top(20, 2), "Steps", f"{min(clock.index, self.length)} of {self.length}"
        )
        box.h, name = box.h // LINE * LINE, f"steps:{self.name}"
        follow = min(clock.index, max(0, self.length - 1))
        for at, line in scrolled(ui, box, name, self.length, LINE, follow=follow, margin=LINE):
            told = [beat for beat in beats if beat.moment - (beat.kind != "replan") == at]
            tip, click = " ".join(beat.text for beat in told), partial(clock.seek, at)
            row(ui, Region(f"{name}:{at + 1}", Box(line), tip, click=click), at == clock.index)
            ui.text(str(at + 1), line.cut_left(28, GAP), SMALL, theme.muted, "right")
            for beat in reversed(told):
                self._sign(line.cut_right(22), *sign(ui, beat), 15)
            words = action_words(self.world, episode.moments[at].state, episode.steps[at].action)
            ui.text(words, line, SMALL, theme.text if at <= clock.index else theme.muted)

    def _sign(self, box: Box, picture: str, color: Color | None, size: float) -> None:
        if color:
            self.ui.badge(picture, box.center, color, self.ui.theme.panel, size)
        else:
            self.ui.sprite(picture, box.center, size + 4)

    def _ending(self, box: Box) -> None:
        ui, beat = self.ui, self.attempt.beats[-1]
        picture, color = sign(ui, beat)
        roomy = text_height(ui, beat.text, box.w - 46, STRONG) + 2 * GAP <= box.h
        style = STRONG if roomy else SMALL
        height = text_height(ui, beat.text, box.w - 46, style)
        banner = box.cut_top(min(box.h, height + 2 * GAP))
        ui.fill(banner, ui.theme.wash(color or ui.theme.muted, 0.2))
        inside = banner.middle(banner.w - 2 * GAP, min(height, banner.h))
        self._sign(inside.cut_left(22, GAP), picture, color, 22)
        ui.paragraph(beat.text, inside, style)

    def _why(self, box: Box, state: State, decision: Decision) -> None:
        ui, theme = self.ui, self.ui.theme
        assert decision.action is not None
        reason = sentence(decision.reason or "follow the plan")
        style = BODY if text_height(ui, reason, box.w) <= box.h - 2 * LINE else SMALL
        line = box.cut_top(min(box.h, text_height(ui, reason, box.w, style)), TIGHT)
        ui.paragraph(reason, line, style, theme.bad if decision.replanned else None)
        values = dict(decision.candidates)
        weighed = [decision.action, *(each for each in values if each != decision.action)]
        shown = weighed[: int(min(5, box.h // LINE))]
        labels = {each: action_words(self.world, state, each) for each in shown}
        widest = max([80, *(ui.width(each, LABEL) for each in labels.values())])
        for action, words in labels.items():
            line, chosen = box.cut_top(LINE), action == decision.action
            tip = f"{words}\n{VALUES}" if values else words
            ui.add(Region(f"candidate:{self.name}:{action}", Box(line), tip))
            color = on_panel(ui, self.color) if chosen else theme.faint
            ui.icon("play" if chosen else "dot", line.cut_left(14, TIGHT).center, color, 15)
            if action in values:
                ink = theme.text if chosen else theme.muted
                ui.text(percent(values[action]), line.cut_right(42), LABEL, ink, "right")
                if (room := line.w - widest - GAP) > 20:
                    meter(ui, line.cut_right(room).inset(0, 8), values[action], color)
            elif decision.ahead:
                more = f"then {counted(len(decision.ahead), 'more step')}"
                if ui.width(more, SMALL) + ui.width(words, LABEL) + GAP < line.w:
                    ui.text(more, line, SMALL, theme.muted, "right")
            ui.text(words, line, LABEL if chosen else SMALL, None if chosen else theme.muted)


class Panes:
    """Keeps a pane for as long as its attempt is on show."""

    def __init__(self, ui: Ui) -> None:
        self.ui, self.by_name = ui, dict[str, Pane]()

    def of(self, world: World, name: str, attempt: Attempt, color: Color) -> Pane:
        old = self.by_name.get(name)
        if old is None or old.attempt is not attempt:
            self.by_name[name] = Pane(self.ui, world, name, attempt, color)
            if old:
                self.by_name[name].board = old.board
        return self.by_name[name]


def turning_points(ui: Ui, attempts: Mapping[str, Attempt]) -> list[Mark]:
    """For a shared timeline: one attempt's every beat, or the replans and endings of several."""
    return [
        mark._replace(tip=f"{name}: {mark.tip}")
        for name, attempt in attempts.items()
        for mark in marks(ui, attempt.beats)
        if len(attempts) == 1 or mark.color in (ui.theme.good, ui.theme.bad)
    ]
