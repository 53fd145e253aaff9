"""The samples as thumbnails, each marked with how the chosen plan fares in it."""

import time
from functools import partial

import pygame

from simulator.session.session import Session
from simulator.session.settings import MAX_SAMPLES
from simulator.ui.board.picture import thumbnail
from simulator.ui.kit.commands import Command
from simulator.ui.kit.layout import Box, clamp
from simulator.ui.kit.scroll import scrolled
from simulator.ui.kit.theme import CONTROL, GAP, LABEL, SMALL, TIGHT
from simulator.ui.kit.ui import Region, Ui
from simulator.ui.kit.widgets import button, labelled_slider, panel, percent, row
from simulator.ui.panel.verdicts import VERDICTS, verdict, verdict_color
from simulator.uncertainty.samples import Samples
from simulator.world.scene import MapWorld

COUNTS = (1, 2, 3, 5, 8, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300, 400, 500, 750, MAX_SAMPLES)
BUDGET = 0.004  # seconds of a frame that may go to new thumbnails


class Gallery:
    def __init__(self, ui: Ui, session: Session) -> None:
        self.ui, self.session = ui, session
        self._samples: Samples | None = None
        self._shape = 0.0  # a thumbnail's height over its width; 0 with no map
        self._pictures: dict[tuple[int, tuple[int, int]], pygame.Surface] = {}

    def commands(self) -> list[Command]:
        return [
            Command("resample", "Draw new samples", "r", partial(self._reseed, 1), "dice"),
            Command("unsample", "Back to the last seed", "shift+r", partial(self._reseed, -1)),
            Command("next-sample", "Next sample", ". pagedown", partial(self._turn, 1)),
            Command("last-sample", "Previous sample", ", pageup", partial(self._turn, -1)),
            Command("more-samples", "More samples", "shift+n", partial(self._count, 1)),
            Command("fewer-samples", "Fewer samples", "shift+m", partial(self._count, -1)),
            Command("denser", "Raise block presence", "shift+p", partial(self._thicken, 0.05)),
            Command("sparser", "Lower block presence", "shift+o", partial(self._thicken, -0.05)),
        ]

    def _reseed(self, by: int) -> None:
        self.session.configure(seed=max(0, self.session.settings.seed + by))

    def _turn(self, by: int) -> None:
        session = self.session
        session.choose(sample=((session.sample or 0) + by) % session.settings.samples)

    def _notch(self) -> int:
        return min(
            range(len(COUNTS)), key=lambda at: abs(COUNTS[at] - self.session.settings.samples)
        )

    def _count(self, by: int) -> None:
        self.session.configure(samples=COUNTS[int(clamp(self._notch() + by, 0, len(COUNTS) - 1))])

    def _thicken(self, by: float) -> None:
        self.session.configure(presence=round(clamp(self.session.settings.presence + by, 0, 1), 2))

    def draw(self, box: Box) -> None:
        ui, session, settings = self.ui, self.session, self.session.settings
        inside = panel(ui, box, "Samples", f"seed {settings.seed}")
        button(ui, inside.cut_bottom(CONTROL, GAP), self.commands()[0], "Resample")
        if isinstance(session.world, MapWorld):
            labelled_slider(
                ui,
                inside.cut_bottom(40),
                "Presence",
                percent(settings.presence),
                settings.presence,
                lambda share: session.configure(presence=round(share, 2)),
                "The chance that a block is there. 70% leaves a world's odds as written; "
                "other values scale them. Keys: Shift+O, Shift+P",
            )
        labelled_slider(
            ui,
            inside.cut_bottom(40, GAP),
            "Samples",
            f"{settings.samples:,}",
            self._notch() / (len(COUNTS) - 1),
            lambda share: session.configure(samples=COUNTS[round(share * (len(COUNTS) - 1))]),
            "How many worlds are drawn, planned in and scored on. Keys: Shift+M, Shift+N",
        )
        self._tally(inside.cut_top(22, TIGHT))
        self.grid(inside)

    def _tally(self, box: Box) -> None:
        ui, chosen = self.ui, self.session.row
        count = self.session.settings.samples
        verdicts = [verdict(self.session.analysis, chosen, sample) for sample in range(count)]
        for (icon, meaning), part in zip(VERDICTS.items(), box.columns(3), strict=True):
            ui.add(Region(f"tally:{icon}", Box(part), f"Samples in which {meaning}"))
            ui.badge(
                icon, part.cut_left(16, TIGHT).center, verdict_color(ui, icon), ui.theme.panel, 16
            )
            ui.text(str(verdicts.count(icon)), part, LABEL)

    def grid(self, box: Box, beside: bool = True) -> None:
        """In a column `beside` the map, wide thumbnails get a whole line each."""
        ui, session, samples = self.ui, self.session, self._current_samples()
        wide = 0 < self._shape < 0.45
        columns = (1 if wide else 2) if beside else max(2, int(box.w // (140 if wide else 90)))
        width = (box.w - TIGHT * (columns - 1)) / columns
        across = width - GAP if columns > 1 else width - 50
        down = across * min(self._shape, 1)
        height = max(30, down + GAP + (20 if columns > 1 and down else 0))
        deadline, chosen = time.perf_counter() + BUDGET, session.row
        for index, tile in scrolled(
            ui,
            box,
            "gallery",
            samples.count,
            height,
            columns=columns,
            gap=TIGHT,
            follow=session.sample,
        ):
            icon = verdict(session.analysis, chosen, index)
            tip = f"Sample {index}: {VERDICTS.get(icon, 'being scored')}"
            click = partial(session.choose, sample=index)
            row(ui, Region(f"sample:{index}", Box(tile), tip, click=click), index == session.sample)
            inside = tile.inset(TIGHT)
            frame = inside.cut_top(down) if columns > 1 else inside.cut_right(across, TIGHT)
            if down and (image := self._picture(index, ui.rect(frame).size, deadline)):
                ui.stamp(image, frame.center)
            halves = inside.rows(2) if columns == 1 and inside.h > 32 else inside.columns(2)
            label, mark = halves
            ui.text(f"#{index}", label, SMALL, ui.theme.muted, "center")
            if icon:
                ui.badge(icon, mark.center, verdict_color(ui, icon), ui.theme.panel, 16)

    def _current_samples(self) -> Samples:
        world, settings, old = self.session.world, self.session.settings, self._samples
        if not old or (old.world, old.count, old.seed) != (world, settings.samples, settings.seed):
            self._samples = old = settings.draw(world)
            self._pictures.clear()
            scene = world.scene(world.start.state) if isinstance(world, MapWorld) else None
            self._shape = scene.rows / scene.columns if scene else 0
        return old

    def _picture(self, index: int, size: tuple[int, int], deadline: float) -> pygame.Surface | None:
        samples, key = self._current_samples(), (index, (size[0] // 2 * 2, size[1] // 2 * 2 + 1))
        hurried = time.perf_counter() > deadline and not self.session.jobs.inline
        if key not in self._pictures and not hurried and isinstance(samples.world, MapWorld):
            if len(self._pictures) > 200:
                self._pictures.clear()
            self._pictures[key] = thumbnail(samples.world.scene(samples.state(index)), key[1])
        return self._pictures.get(key)
