"""Drives the app as a user does: by pygame events, on a surface with no display."""

import itertools

import pygame
import pytest

from simulator.session.document import Document
from simulator.session.jobs import Jobs
from simulator.session.session import Session
from simulator.session.settings import Settings
from simulator.session.storage import Storage
from simulator.ui.app import App
from simulator.world.spec import WorldSpec

MODIFIERS = {"ctrl": pygame.KMOD_LCTRL, "shift": pygame.KMOD_LSHIFT}
KEY_NAMES = {"pageup": "page up", "pagedown": "page down", "?": "/"}


class Driver:
    def __init__(self, session, size):
        self.session, self.app = session, App(session, pygame.Surface(size))
        self.ui = self.app.ui
        self.settle()

    def frame(self, seconds=0.0):
        self.app.frame(self.ui.surface, seconds)

    def settle(self):
        """Finish all background work, with no time passing for playback."""
        self.session.settle()
        self.frame()
        self.frame()

    def resize(self, size):
        self.app.frame(pygame.Surface(size), 0)

    def send(self, kind, **fields):
        self.app.handle(pygame.Event(kind, **fields))

    def key(self, chord):
        *modifiers, name = chord.split("+")
        key = pygame.key.key_code(KEY_NAMES.get(name, name))
        mod = sum(MODIFIERS[each] for each in modifiers)
        self.send(pygame.KEYDOWN, key=key, mod=mod, unicode=name if len(name) == 1 else "")

    def press(self, *chords):
        for chord in chords:
            self.key(chord)
            self.frame()

    def type(self, text):
        """Type over the field in focus, and press Enter."""
        self.send(pygame.TEXTINPUT, text=text)
        self.press("return")

    def point(self, kind, point, button=1):
        self.send(kind, pos=(point[0] * self.ui.scale, point[1] * self.ui.scale), button=button)

    def drag(self, *points, button=1):
        self.point(pygame.MOUSEBUTTONDOWN, points[0], button)
        for point in points[1:]:
            self.frame()
            self.point(pygame.MOUSEMOTION, point)
        self.point(pygame.MOUSEBUTTONUP, points[-1], button)
        self.frame()

    def box(self, name):
        boxes = [region.box for region in self.ui.regions if region.name == name]
        assert boxes, f"no control '{name}' among {[region.name for region in self.ui.regions]}"
        return boxes[-1]

    def click(self, *names):
        for name in names:
            self.drag(self.box(name).center)

    def slide(self, name, share):
        box = self.box(name)
        self.drag(box.center, (box.x + box.w * share, box.centery))

    def stroke(self, *cells, button=1):
        """Press on the first cell of the map, and let go on the last."""
        self.drag(*map(self.app.view.board.center, cells), button=button)

    def drop(self, path):
        self.send(pygame.DROPFILE, file=str(path))
        self.frame()

    @property
    def texts(self):
        return [each.text for each in self.ui.written]

    def shows(self, words):
        return words in " ".join(self.texts)

    def faults(self):
        """Text that is cut short, or that runs into other text."""
        written = self.ui.written
        return [f"shortened: {each.text}" for each in written if each.shortened] + [
            f"overlap: {first.text} / {second.text}"
            for first, second in itertools.combinations(written, 2)
            if first.box.inflate(-1, -1).colliderect(second.box)
        ]


@pytest.fixture
def drive(tmp_path, monkeypatch):
    """Opens a world, given by name, path or spec. Keywords are those of `Settings`."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_NO_SIGNAL_HANDLERS", "1")  # or the test run could not be terminated
    for name in ("HOME", "USERPROFILE", "XDG_DOCUMENTS_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    pygame.display.init()

    def start(world="two-groves", size=(1280, 720), domain=None, sample=None, **settings):
        made = isinstance(world, WorldSpec)
        session = Session(
            Document.new(world) if made else Document.open(world, domain),
            Settings(**{"hedging": 200, **settings}),
            sample=sample,
            storage=Storage(tmp_path / ".storage"),
            jobs=Jobs(inline=True),
        )
        return Driver(session, size)

    return start


@pytest.fixture
def lane():
    """A corridor with a sure tree at each end, the nearer on the right."""
    return WorldSpec(rows=("W....A..W", "........."), name="Lane", goal={"plank": 1}, max_steps=20)


@pytest.fixture
def keys_problem(tmp_path):
    """A problem with no grid: the key is in one of two drawers."""
    (tmp_path / "domain.pddl").write_text(
        """(define (domain drawers) (:requirements :strips)
        (:predicates (in ?drawer) (held) (open))
        (:action take :parameters (?drawer) :precondition (in ?drawer)
          :effect (and (held) (not (in ?drawer))))
        (:action unlock :parameters () :precondition (held) :effect (open)))"""
    )
    path = tmp_path / "keys.pddl"
    path.write_text(
        """(define (problem keys) (:domain drawers) (:objects top bottom)
        (:init (probabilistic 0.6 (in top) 0.4 (in bottom))) (:goal (open)))"""
    )
    return path
