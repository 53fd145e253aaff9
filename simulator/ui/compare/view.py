"""Two to four agents on one sample and one timeline, beside their figures."""

from dataclasses import replace
from functools import partial

from simulator.agents.table import AGENTS
from simulator.session.race import FEWEST, MOST, YOU, Race
from simulator.session.story import sentence
from simulator.ui.board.board import Board
from simulator.ui.compare import figures
from simulator.ui.compare.game import Game
from simulator.ui.compare.pane import Panes, turning_points
from simulator.ui.help import LINE, key_list
from simulator.ui.kit.commands import Command
from simulator.ui.kit.fields import stepper
from simulator.ui.kit.layout import Box
from simulator.ui.kit.overlays import Menu
from simulator.ui.kit.theme import AQUA, CONTROL, GAP, PAD, SMALL, STRONG, TIGHT, Color
from simulator.ui.kit.widgets import button, caption, choices, dropdown, panel, segmented
from simulator.ui.panel.side import WIDTH
from simulator.ui.panes import (
    BAR,
    COLORS,
    LAST_SAMPLE,
    Slot,
    arrange,
    message,
    on_panel,
    shape_of,
    tool,
    waiting,
)
from simulator.ui.timeline import playback_commands, transport
from simulator.ui.view import Shell
from simulator.world.scene import MapWorld

LENSES = {False: "The sample as it is", True: "What each agent has seen, and its odds for the rest"}
PAGES = {
    "Samples": "Who succeeds in which sample",
    "Learning": "How the agents that learn did in practice",
    "You": "Your games against the agents",
}


class CompareView:
    def __init__(self, shell: Shell) -> None:
        self.shell, self.ui, self.session = shell, shell.ui, shell.session
        self.panes, self.belief, self.page = Panes(shell.ui), False, "Samples"
        self.game: Game | None = None
        self._menu_at, self._board = Box(0, 0, 0, 0), Board()
        self._race = Race(self.session.jobs, self.session.world, self.session.settings)
        self._shape = shape_of(self.session.world)

    @property
    def race(self) -> Race:
        """The race in the session's present world."""
        session = self.session
        if not self._race.fits(session.world, session.settings):
            self._race = Race(session.jobs, session.world, session.settings, self._race.names)
            self.game, self._shape = None, shape_of(session.world)
        return self._race

    def commands(self) -> list[Command]:
        race = self.race
        if self.game:
            return self.game.commands()
        return [
            *playback_commands(race.clock),
            Command("belief", "Truth or belief", "b", lambda: self._look(not self.belief)),
            Command("next-sample", "Next sample", ".", partial(self._turn, 1)),
            Command("last-sample", "Previous sample", ",", partial(self._turn, -1)),
            Command(
                "split",
                "Next sample where the agents part",
                "d",
                race.next_split,
                "shuffle",
                race.splits,
            ),
            Command(
                "add", "Add an agent", "a", self._offer, "plus", lambda: len(race.names) < MOST
            ),
            Command("deal", "Play a new sample yourself", "y", self._deal, "dice"),
            Command("page", "Next page of detail", "tab", self._next_page),
        ]

    def _look(self, belief: bool) -> None:
        self.belief = belief

    def _turn(self, by: int) -> None:
        self.race.show(max(0, min(LAST_SAMPLE, (self.race.sample or 0) + by)))

    def _next_page(self) -> None:
        pages = list(PAGES)
        self.page = pages[(pages.index(self.page) + 1) % len(pages)]

    def _offer(self) -> None:
        self.ui.open(Menu(self._menu_at, self._agents(None)))

    def _agents(self, old: str | None) -> list[Command]:
        """A menu that puts an agent in the place of `old`, or after the rest."""
        names = self.race.names
        titles = {n: f"{n}: {e.about}" for n, e in AGENTS.items() if n == old or n not in names}
        menu = choices("agent", titles, old or "", partial(self._swap, old))
        return [*menu, self._removal(old)] if old and len(names) > FEWEST else menu

    def _removal(self, name: str) -> Command:
        drop = partial(self._swap, name, None)
        return Command(f"remove:{name}", f"Take {name} out", "", drop, "cross")

    def _swap(self, old: str | None, new: str | None) -> None:
        names = self.race.names
        places = [new if name == old else name for name in (*names, None)]
        if (changed := list(dict.fromkeys(filter(None, places)))) != names:
            self.race.enter(changed[:MOST])
        if new and AGENTS[new].learns:
            self.page = "Learning"

    def _deal(self) -> None:
        race = self.race
        race.deal()
        assert race.player
        self.game = Game(self.ui, race.player, self._finish)

    def _finish(self) -> None:
        self.race.finish()
        self.game, self.page = None, "You"

    def update(self, seconds: float) -> None:
        race = self.race
        if self.game:
            self.game.update(seconds)
        elif race.heat:
            race.clock.advance(seconds)

    def draw(self, box: Box) -> None:
        ui, race = self.ui, self.race
        colors = {YOU: AQUA, **dict(zip(race.names, COLORS, strict=False))}
        self._side(box.cut_right(272 if self.shell.presenting else WIDTH, GAP), colors)
        if self.game:
            self.game.draw(panel(ui, box))
            return
        self._toolbar(panel(ui, box.cut_top(BAR, GAP)))
        attempts = race.attempts
        names = [*([YOU] if YOU in attempts else []), *race.names][:MOST]
        shown = {name: attempts[name] for name in names if name in attempts}
        transport(ui, panel(ui, box.cut_bottom(BAR, GAP)), race.clock, turning_points(ui, shown))
        beside, beneath = (176, 44) if self.shell.presenting else (196, 88)
        notes = (beside if isinstance(race.world, MapWorld) else 290, beneath)  # longer actions
        for name, slot in zip(names, arrange(box, len(names), self._shape, *notes), strict=True):
            self._pane(slot, name, colors[name])

    def _toolbar(self, line: Box) -> None:
        ui, race, commands = self.ui, self.race, {each.id: each for each in self.commands()}
        roomy = line.w > 780
        lenses = choices("lens", LENSES, self.belief, self._look, keys="b")
        segmented(ui, line.cut_left(124, PAD), dict(zip(("Truth", "Belief"), lenses, strict=True)))
        ui.text("Sample", line.cut_left(50), SMALL, ui.theme.muted)
        stepper(ui, line.cut_left(112, GAP), "sample", race.sample or 0, race.show, 0, LAST_SAMPLE)
        button(
            ui,
            line.cut_left(164 if roomy else CONTROL),
            commands["split"],
            "Where they part" * roomy,
        )
        tool(ui, line, commands["deal"], "Play it yourself" if line.w > 290 else "Play")
        tool(ui, line, commands["add"], "Add agent" if roomy else "Agent")
        self._menu_at = Box(line.right, line.y, 0, line.h)

    def _pane(self, slot: Slot, name: str, color: Color) -> None:
        ui, race, head = self.ui, self.race, slot.head
        panel(ui, slot.card)
        if head.w >= ui.width(name) + 52:
            ui.circle(head.cut_left(14, 6).center, 6, on_panel(ui, color))
        if name == YOU:
            ui.text("You", head, STRONG)
        else:
            if len(race.names) > FEWEST and head.w >= ui.width(name) + 74:
                button(ui, head.cut_right(CONTROL, TIGHT), self._removal(name))
            change = Command(f"swap:{name}", sentence(AGENTS[name].about), "", lambda: None)
            dropdown(ui, head, change, name, partial(self._agents, name))
        if attempt := race.attempts.get(name):
            pane = self.panes.of(race.world, name, attempt, color)
            pane.picture(slot.picture, race.clock, self.belief)
            pane.notes(slot.notes, race.clock)
        elif race.heat and name in race.heat.refusals:
            message(
                ui, Box(slot.notes.union(slot.picture)), sentence(race.heat.refusals[name]), SMALL
            )
        else:
            self._prior(slot.picture)
            words = "Practising" if AGENTS[name].learns else "Thinking"
            waiting(ui, slot.notes, words, race.progress["race"])

    def _prior(self, box: Box) -> None:
        """What stands in a pane until its run is ready."""
        world, board = self.race.world, self._board
        if isinstance(world, MapWorld):
            with board.showing(
                self.ui, box, scene := world.scene(world.start.state, world.start.hidden)
            ):
                board.prior(scene, world.hidden_odds(world.start))
                board.agent(scene.agent)

    def _side(self, box: Box, colors: dict[str, Color]) -> None:
        ui, race = self.ui, self.race
        height = figures.standings_height(race)
        if box.h - height < 150:
            figures.standings(ui, panel(ui, box), race, colors)
            return
        figures.standings(ui, panel(ui, box.cut_top(height, GAP)), race, colors)
        inside = panel(ui, box)
        if self.game:
            keys = self.game.commands()
            if not race.yours and (needed := LINE * (len(keys) + 1)) + 80 < inside.h:
                key_list(ui, inside.cut_bottom(needed, GAP), "Keys", keys)
            caption(ui, inside.cut_top(20, TIGHT), "You and the agents")
            figures.scoreboard(ui, inside, race, colors)
            return
        pages = choices("page", PAGES, self.page, partial(setattr, self, "page"), "tab")
        segmented(ui, inside.cut_top(28, GAP), dict(zip(PAGES, pages, strict=True)))
        if self.page == "Samples":
            figures.sample_table(ui, inside, race, colors)
        elif self.page == "Learning":
            self._learning(inside, colors)
        elif race.yours:
            figures.scoreboard(ui, inside, race, colors)
        else:
            deal = replace(next(c for c in self.commands() if c.id == "deal"), id="first-deal")
            self._invite(inside, "Play with an agent's sight, and be scored here.", deal, "Play")

    def _learning(self, box: Box, colors: dict[str, Color]) -> None:
        race = self.race
        curves = race.heat.curves if race.heat else {}
        if curves:
            figures.learning_curves(self.ui, box, curves, race, colors)
        elif not any(AGENTS[name].learns for name in race.names):
            enter = partial(self._swap, race.names[-1] if len(race.names) == MOST else None, "dyna")
            command = Command("learner", sentence(AGENTS["dyna"].about), "", enter, "plus")
            self._invite(box, "None of these agents learns by practice.", command, "Enter dyna")
        elif race.heat:
            message(self.ui, box, "There was no practice in this world.")
        else:
            waiting(self.ui, box, "Practising", race.progress["race"])

    def _invite(self, box: Box, words: str, command: Command, label: str) -> None:
        room = box.middle(box.w, min(box.h, 84))
        button(self.ui, room.cut_bottom(CONTROL, TIGHT).middle(140, CONTROL), command, label)
        message(self.ui, room, words)
