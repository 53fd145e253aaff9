"""A learner's place in a lesson, and what the step there shows."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from simulator.errors import InputError
from simulator.planning.task import Plan, State
from simulator.session.jobs import Lane, Report
from simulator.session.lessons.bench import Bench
from simulator.session.lessons.figures import Value, holds, measure
from simulator.session.lessons.lesson import Lesson, Setup, Step
from simulator.session.playback import Playback
from simulator.session.race import Attempt
from simulator.session.story import Sabotage
from simulator.world.grid import GridWorld
from simulator.world.scene import cell_name, cell_of
from simulator.world.spec import Cell

COUNTING_STEPS = 12  # of playback, in which all the samples are turned over


class Exhibit(NamedTuple):
    world: GridWorld
    values: Mapping[str, Value]
    plans: Mapping[str, Plan]  # to draw on the map
    attempts: Mapping[str, Attempt]
    samples: Sequence[tuple[State, bool]]  # each with whether the first of `who` succeeds in it


class Request(NamedTuple):
    step: int
    setup: Setup
    who: tuple[str, ...]


class Course:
    def __init__(self, lesson: Lesson, lane: Lane) -> None:
        self.lesson, self.lane, self.clock = lesson, lane, Playback()
        self.guesses: dict[int, int] = {}  # by step, from 1 as answers are
        self.exhibit: Exhibit | None = None
        self.trouble = ""  # why there is no exhibit
        self._shown: Request | None = None
        self._openings: dict[Request, Exhibit | str] = {}  # each step before anything is changed
        self.go(0)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def who(self) -> tuple[str, ...]:
        """The plans and agents on show."""
        return (self.chosen,) if "who" in self.step.controls else self.step.who

    def _opening(self, index: int) -> Request:
        step = self.lesson.steps[index]
        return Request(index, step.setup, step.who[:1] if "who" in step.controls else step.who)

    @property
    def question(self) -> int | None:
        """The earlier step whose question is open. The next explanation answers it."""
        for index in () if self.step.choices else range(self.index - 1, -1, -1):
            if (step := self.lesson.steps[index]).choices:
                return index
            if step.kind == "explain":
                break
        return None

    @property
    def broken_claims(self) -> list[str]:
        """Claims are made for the step's own setup, before the learner changes it."""
        if not self.exhibit or self._shown != self._opening(self.index):
            return []
        return [each for each in self.step.claims if not holds(each, self.exhibit.values)]

    def go(self, index: int) -> None:
        self.index, self.exhibit = max(0, min(len(self.lesson.steps) - 1, index)), None
        self.setup, self.chosen = self.step.setup, next(iter(self.step.who), "")
        self.clock.load(0)
        self._shown, self.trouble = None, ""
        self._request()

    def guess(self, choice: int) -> None:
        self.guesses[self.index] = choice

    def choose(self, who: str) -> None:
        self.chosen = who
        self._request()

    def change(self, **changes: Any) -> None:
        """The old exhibit stays on show until the new one is ready."""
        if (setup := replace(self.setup, **changes)) != self.setup:
            self.setup = setup
            self._request()

    def look(self, cell: Cell) -> None:
        """Take a site through each thing that it can be seen to hold, and back to unseen."""
        seen, name = dict(self.setup.seen), cell_name(cell)
        before = seen.pop(name, None)
        world = Bench(self.lesson, replace(self.setup, seen=tuple(seen.items()))).world
        kinds = [k for k, odds in world.hidden_odds(world.start).get(cell, {}).items() if odds > 0]
        later = kinds[kinds.index(before) + 1 :] if before in kinds else kinds
        self.change(seen=(*seen.items(), *((name, kind) for kind in later[:1])))

    def remove(self, cell: Cell) -> None:
        """Take a block out of the sample, or put it back."""
        name, removed = cell_name(cell), self.setup.removed
        if name in removed:
            self.change(removed=tuple(each for each in removed if each != name))
        elif self.exhibit and self.exhibit.attempts:
            start = next(iter(self.exhibit.attempts.values())).episode.moments[0].state
            if cell in self.exhibit.world.scene(start).blocks:
                self.change(removed=(*removed, name))

    def _request(self) -> None:
        """Ask for this exhibit, and for the next step's, so that turning the page is instant."""
        wanted = Request(self.index, self.setup, self.who)
        upcoming = self._opening(min(self.index + 1, len(self.lesson.steps) - 1))

        def receive(answer: tuple[Request, Exhibit | str] | None) -> None:
            if answer and answer[0] == self._opening(answer[0].step):
                self._openings[answer[0]] = answer[1]
            if answer and answer[0] == wanted:
                self._show(*answer)

        if wanted in self._openings:
            self._show(wanted, self._openings[wanted])
        missing = [each for each in dict.fromkeys([wanted, upcoming]) if each not in self._openings]
        self.lane.submit(partial(exhibits_job, self.lesson, missing), receive)

    def _show(self, request: Request, result: Exhibit | str) -> None:
        self._shown, self.trouble = request, ""
        if isinstance(result, str):
            self.exhibit, self.trouble = None, result
        else:
            self.exhibit, attempts = result, result.attempts.values()
            beats = (beat for each in attempts for beat in each.beats)
            holds = {beat.moment for beat in beats if beat.kind == "replan"}
            length = max((len(each.episode.steps) for each in attempts), default=COUNTING_STEPS)
            self.clock.load(length, holds)
            self.clock.restart()
            if result.samples and self.step.kind != "run":
                self.clock.seek(length)


def exhibits_job(
    lesson: Lesson,
    requests: Sequence[Request],
    report: Report[tuple[Request, Exhibit | str] | None],
) -> None:
    for request in requests:
        try:
            report((request, _exhibit(lesson, request, report)))
        except InputError as error:
            report((request, error.cause))


def _exhibit(lesson: Lesson, request: Request, report: Report[None]) -> Exhibit:
    step, setup, who = lesson.steps[request.step], request.setup, request.who
    bench, values = Bench(lesson, setup, next(iter(step.who), "")), {}
    for figure in step.figures:
        values[figure] = measure(bench, figure)
        report(None)  # a chance to be cancelled
    exhibit = Exhibit(bench.world, values, {}, {}, ())
    if step.show == "map":
        return exhibit._replace(plans={name: bench.plan(name) for name in who})
    if step.show == "run":
        edits = [Sabotage(0, cell_of(cell), "bare") for cell in bench.removed]
        episodes = {name: bench.episode(name, setup.on_fail) for name in who}
        return exhibit._replace(
            attempts={name: Attempt.of(bench.world, each, edits) for name, each in episodes.items()}
        )
    wins, samples = bench.runs(who[0], setup.on_fail).success.tolist(), bench.samples
    return exhibit._replace(samples=[(samples.state(at), won) for at, won in enumerate(wins)])
