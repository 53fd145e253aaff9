"""The user plays a sample with an agent's sight."""

from collections.abc import Callable, Sequence
from functools import partial

from simulator.planning.task import Action
from simulator.session.playback import Playback
from simulator.session.player import Player
from simulator.session.race import YOU, Attempt
from simulator.session.sketch import WAYS
from simulator.session.story import Beat, counted, destination
from simulator.ui.actions import Actions
from simulator.ui.compare.pane import Panes
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box
from simulator.ui.kit.theme import AQUA, BODY, CONTROL, GAP, TITLE
from simulator.ui.kit.ui import Ui
from simulator.ui.panes import tool
from simulator.ui.watch.facts import goal_progress
from simulator.ui.watch.narration import bag, goal_chips, headline
from simulator.world.scene import MapWorld

PAUSE = 6.0  # steps' worth of time for which the end of a game stays on show


class Game:
    def __init__(self, ui: Ui, player: Player, finish: Callable[[], object]) -> None:
        self.ui, self.player, self.world, self.finish = ui, player, player.world, finish
        self.panes, self.clock = Panes(ui), Playback(speed=2)
        self.actions = Actions(ui, lambda: self._deeds, partial(self._act, player.take))
        self._refresh()

    def _refresh(self) -> None:
        player = self.player
        episode, beats = Attempt.of(self.world, player.episode)
        self.attempt = Attempt(episode, beats if player.over else beats[:-1])
        self.clock.load(len(episode.steps))
        self.clock.position = max(self.clock.position, self.clock.length - 1)
        mapped = isinstance(self.world, MapWorld)
        deeds = (each for each in player.options() if not (mapped and destination(each)))
        self._deeds: Sequence[Action] = () if player.over else list(deeds)

    def _act(self, act: Callable[..., object], *what: object) -> None:
        act(*what)
        self._refresh()

    def _first(self, verb: str) -> None:
        for action in [each for each in self._deeds if each.startswith(f"({verb}")][-1:]:
            self._act(self.player.take, action)

    def commands(self) -> list[Command]:
        walk = partial(self._act, self.player.walk)
        on_a_map = [
            *(Command(f"walk:{way}", f"Walk {way}", way, partial(walk, way)) for way in WAYS),
            Command("pick", "Pick up what is here", "space", partial(self._first, "pick")),
            Command("craft", "Craft", "c", partial(self._first, "craft")),
        ]
        return [
            *(on_a_map if isinstance(self.world, MapWorld) else ()),
            self.actions.menu,
            Command("give-up", "Give up, and see the agents", "escape", self.finish, "cross"),
        ]

    def update(self, seconds: float) -> None:
        self.clock.advance(seconds)
        if self.player.over and self.clock.ended and self.clock.lingered > PAUSE:
            self.finish()

    def draw(self, box: Box) -> None:
        ui, world, commands = self.ui, self.world, {each.id: each for each in self.commands()}
        head = box.cut_top(CONTROL, GAP)
        tool(ui, head, commands["give-up"], "Results" if self.player.over else "Give up")
        taken, left = counted(self.clock.length, "step"), counted(self.player.left, "step")
        count = f"{taken} taken" if world.max_steps is None else f"{left} left"
        head.cut_left(ui.text(count, head, TITLE), 2 * GAP)
        ui.text("You see what an agent sees.", head, BODY, ui.theme.muted)
        foot, pane = box.cut_bottom(CONTROL, GAP), self.panes.of(world, YOU, self.attempt, AQUA)
        if pane.replay:
            scene = pane.replay.scene(self.clock.index, True)
            goal_chips(ui, foot, scene.goals)
            bag(ui, foot, scene)
            self.actions.row(box, "Nothing to do here but walk" * (not self.player.over))
        else:
            known = self.attempt.episode.moments[-1].belief.state
            goal_chips(ui, foot, goal_progress(world, known), alone=True)
            self.actions.grid(box, box.h * 0.28)
        headline(ui, box.cut_bottom(42, GAP), self._news())
        pane.picture(box, self.clock, True, partial(self._act, self.player.go))

    def _news(self) -> Beat:
        latest = self.attempt.beats[-1]
        if latest.kind != "start" and latest.moment == self.clock.length:
            return latest
        mapped = isinstance(self.world, MapWorld)
        advice = "Arrows walk, Space picks, C crafts." if mapped else "Choose an action below."
        return Beat(0, "start", advice)
