"""The record button: a still at once, or a film made in the background."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from simulator.session.jobs import Report
from simulator.session.session import Session
from simulator.ui.files import Files
from simulator.ui.film import frame_rate, write_film
from simulator.ui.kit.dialogs import Question, answer_row
from simulator.ui.kit.overlays import dialog
from simulator.ui.kit.theme import CONTROL, PAD
from simulator.ui.kit.ui import Ui
from simulator.ui.kit.widgets import meter
from simulator.ui.view import Shell

WIDEST = 1920  # pixels in a film


def _film_job(
    session: Session,
    path: Path,
    size: tuple[int, int],
    presenting: bool,
    report: Report[float | Path],
) -> None:
    from simulator.ui.recording import record  # it imports the app, which imports this

    session.sketch = None  # the film is of the run
    if not session.analysis.current:  # the copy has none of the work that was under way
        session.analysis.change(session.world, session.settings)
    elif session.run and not session.run.episode:
        session.choose()
    record(session, path, size, presenting, progress=lambda done, total: report(done / total))
    report(path)


@dataclass(eq=False)
class Filming:
    session: Session
    path: Path
    share: float = 0

    def receive(self, result: float | Path) -> None:
        if isinstance(result, Path):
            self.session.notice = f"Saved {result.name}"
        else:
            self.share = result

    def draw(self, ui: Ui) -> None:
        if not self.session.jobs["record"].busy:
            ui.close(self)
            return
        inside = dialog(ui, self, f"Recording {self.path.name}", 480, 156, dismiss=False)
        cancel = {"Cancel": self.session.jobs["record"].cancel}
        answer_row(ui, inside.cut_bottom(CONTROL, PAD), cancel, partial(ui.close, self))
        meter(ui, inside.middle(inside.w, 10), self.share, ui.theme.accent)

    def press(self, ui: Ui, key: str) -> None:
        if key == "escape":
            self.session.jobs["record"].cancel()


class Recorder:
    def __init__(self, shell: Shell, files: Files) -> None:
        self.shell, self.files = shell, files
        self._still: Path | None = None

    def choose(self) -> None:
        answers = {
            suffix[1:].upper(): partial(self.files.ask_path, "Record to", suffix, self.start)
            for suffix in (".gif", ".mp4", ".png")
        }
        message = (
            "GIF and MP4 film the run in Watch from its start. PNG is the window as it is now."
        )
        self.shell.ui.open(Question("Record", message, answers))

    def start(self, path: Path) -> None:
        ui, session = self.shell.ui, self.shell.session
        if frame_rate(path) == 1:
            self._still = path
            return
        shrink = min(1, WIDEST / ui.surface.width)
        width, height = (int(side * shrink) // 2 * 2 for side in ui.surface.size)
        filming = Filming(session, path)
        job = partial(_film_job, session, path, (width, height), self.shell.presenting)
        session.jobs["record"].submit(job, filming.receive)
        ui.open(filming)

    def capture(self) -> None:
        """Called when the view is drawn and nothing floats above it yet."""
        path, self._still = self._still, None
        if path:
            write_film(path, [self.shell.ui.surface])
            self.shell.session.notice = f"Saved {path.name}"
