"""Agents on one sample and one clock, with their figures over all samples."""

import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from simulator.agents.table import make_agent
from simulator.errors import InputError
from simulator.execution.agent import Agent
from simulator.execution.estimate import Estimate
from simulator.execution.simulation import Episode, Simulation
from simulator.session.jobs import Jobs, Report
from simulator.session.playback import Playback
from simulator.session.player import Player
from simulator.session.settings import Settings
from simulator.session.story import Beat, Sabotage, tell
from simulator.session.work import paced, portable
from simulator.uncertainty.world import World

if TYPE_CHECKING:
    from simulator.agents.comparison import Comparison

LINE_UP = ("auto", "thesis", "ff-replan")
FEWEST, MOST = 2, 4
YOU = "you"
UNSEEN = 1000  # the first sample that the user plays: no list in the window shows it
BROWSED, BROWSING_SECONDS = 20, 0.3  # how hard to look for a first sample worth watching
LARGE, EARLY_SAMPLES = 24, range(20, 50)  # sites; and samples that `thesis` was not chosen on

Early = dict[str, Estimate]


class Attempt(NamedTuple):
    """One episode, told."""

    episode: Episode
    beats: Sequence[Beat]

    @classmethod
    def of(cls, world: World, episode: Episode, sabotage: Sequence[Sabotage] = ()) -> "Attempt":
        first = [(step.action, *step.decision.ahead) for step in episode.steps[:1]]
        beats = tell(world, episode, first[0] if first else (), sabotage)
        return cls(portable(episode), [Beat(0, "start", "Sets out."), *beats[1:]])


class Heat(NamedTuple):
    """Every agent's attempt at one sample."""

    sample: int
    attempts: dict[str, Attempt]
    refusals: dict[str, str]
    curves: dict[str, Sequence[float]]

    @property
    def split(self) -> bool:
        """Whether the first agent succeeds and another does not."""
        wins = [each.episode.success for each in self.attempts.values()]
        return any(wins[:1]) and not all(wins)


@dataclass(frozen=True)
class Venue:
    """A world with its settings. A copy in another process still equals it."""

    world: World = field(compare=False)
    settings: Settings = field(compare=False)
    token: uuid.UUID = field(default_factory=uuid.uuid4)


class Race:
    def __init__(
        self, jobs: Jobs, world: World, settings: Settings, names: Sequence[str] = LINE_UP
    ) -> None:
        self.jobs, self.venue, self.world = jobs, Venue(world, settings), world
        self.names, self.clock = list(names), Playback()
        self.sample: int | None = None
        self.heat: Heat | None = None
        self.comparison: Comparison | None = None
        self.early: Early = {}
        self.trouble = ""  # why there is no comparison
        self.progress = {"race": 0.0, "slow-race": 0.0}
        self.player: Player | None = None
        self.yours: dict[int, Attempt] = {}  # by sample
        self.rivals: dict[int, dict[str, Attempt]] = {}  # in the samples that the user played
        self._dealt = 0
        self.enter(names)

    def fits(self, world: World, settings: Settings) -> bool:
        ours, theirs = (
            (each.seed, each.on_fail, each.planner) for each in (self.venue.settings, settings)
        )
        return world is self.world and ours == theirs

    @property
    def attempts(self) -> dict[str, Attempt]:
        """What is on show. The user's own attempt comes first."""
        yours = {YOU: self.yours[self.sample]} if self.sample in self.yours else {}
        return yours | (self.heat.attempts if self.heat else {})

    def enter(self, names: Sequence[str]) -> None:
        self.names, self.comparison, self.trouble = list(names), None, ""
        self.progress["slow-race"], self.early = 0, {}
        job = partial(comparison_job, self.venue, tuple(names))
        self.jobs["slow-race"].submit(job, self._compared)
        self.show(self.sample)

    def show(self, sample: int | None) -> None:
        """With no sample, the first on which the agents part."""
        self.sample, self.heat, self.progress["race"] = sample, None, 0
        self.clock.load(0)
        job = partial(heat_job, self.venue, tuple(self.names), sample)
        self.jobs["race"].submit(job, self._ran)

    def splits(self) -> list[int]:
        """The compared samples in which one agent succeeds and another fails."""
        if not self.comparison:
            return []
        outcomes = zip(*(each.runs.success for each in self.comparison.entrants), strict=True)
        numbered = enumerate(outcomes, self.comparison.first)
        return [sample for sample, wins in numbered if any(wins) and not all(wins)]

    def next_split(self) -> None:
        if splits := self.splits():
            self.show(next((each for each in splits if each > (self.sample or 0)), splits[0]))

    def deal(self) -> None:
        """Let the user play a sample that has not been shown."""
        self.show(UNSEEN + self._dealt)
        self.player = Player(self.world, UNSEEN + self._dealt, self.venue.settings.seed)
        self._dealt += 1

    def finish(self) -> None:
        """End the user's game, which counts as lost unless the goal holds, and replay it."""
        if self.player and self.sample is not None:
            self.yours[self.sample] = Attempt.of(self.world, self.player.episode)
            self.player = None
            self._rewind()

    def tally(self) -> dict[str, list[Episode]]:
        """Everyone's episodes in the samples that the user played. Latecomers have fewer."""
        played = [{YOU: yours, **self.rivals.get(at, {})} for at, yours in self.yours.items()]
        names = (YOU, *self.names)
        return {name: [each[name].episode for each in played if name in each] for name in names}

    def _ran(self, result: Heat | float) -> None:
        if not isinstance(result, Heat):
            self.progress["race"] = result
            return
        self.heat, self.sample = result, result.sample
        if self.player or result.sample in self.yours:
            self.rivals.setdefault(result.sample, {}).update(result.attempts)
        self._rewind()

    def _rewind(self) -> None:
        self.clock.load(max((len(a.episode.steps) for a in self.attempts.values()), default=0))
        self.clock.restart()

    def _compared(self, result: "Comparison | Early | str | float") -> None:
        if isinstance(result, dict):
            self.early = result
        elif isinstance(result, str):
            self.trouble = result
        elif isinstance(result, float):
            self.progress["slow-race"] = result
        else:
            self.comparison = result


@lru_cache(maxsize=1)
def _prepared(venue: Venue) -> dict[str, Agent]:
    """The agents already made for a venue, so that another sample needs no new training."""
    return {}


def _heat(venue: Venue, names: Sequence[str], sample: int, report: Report[float]) -> Heat:
    world, settings, agents = venue.world, venue.settings, _prepared(venue)
    heat = Heat(sample, {}, {}, {})
    for name in names:
        try:
            if name not in agents:
                agents[name] = make_agent(
                    name,
                    world,
                    seed=settings.seed,
                    planner=settings.planner.make(),
                    on_fail=settings.on_fail,
                    progress=paced(report),
                )
            episode = Simulation(world, sample, settings.seed).run(agents[name])
        except InputError as error:
            heat.refusals[name] = error.cause
            continue
        heat.attempts[name] = Attempt.of(world, episode)
        if curve := getattr(agents[name], "curve", ()):
            heat.curves[name] = curve
        report(0.0)  # a chance to be cancelled
    return heat


def heat_job(
    venue: Venue, names: Sequence[str], sample: int | None, report: Report[Heat | float]
) -> None:
    heats, seconds = [], 0.0
    for number in range(BROWSED) if sample is None else (sample,):
        heats.append(heat := _heat(venue, names, number, report))
        seconds += sum(
            step.seconds for each in heat.attempts.values() for step in each.episode.steps
        )
        if heat.split or heat.refusals or seconds > BROWSING_SECONDS:
            break
    report(heat if heat.split else heats[0])


def _count_early(venue: Venue, names: Sequence[str], report: Report[Early | float]) -> None:
    """A rough count, sample by sample, where the comparison may take minutes."""
    wins: Counter[str] = Counter()
    for done, sample in enumerate(EARLY_SAMPLES, 1):
        heat = _heat(venue, names, sample, report)
        wins.update(name for name, each in heat.attempts.items() if each.episode.success)
        report({name: Estimate.counted(wins[name], done) for name in heat.attempts})


def comparison_job(
    venue: Venue, names: Sequence[str], report: "Report[Comparison | Early | str | float]"
) -> None:
    from simulator.agents.comparison import compare

    settings = venue.settings
    try:
        if len(venue.world.prior.sites) > LARGE:
            _count_early(venue, names, report)
        comparison = compare(
            venue.world,
            names,
            seed=settings.seed,
            planner=settings.planner.make(),
            on_fail=settings.on_fail,
            progress=paced(report),
        )
    except InputError as error:
        report(error.cause)
    else:
        report(comparison)
