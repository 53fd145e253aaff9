"""Pictures to PNG, GIF and MP4 files."""

import io
import itertools
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pygame
from PIL import GifImagePlugin, Image

from simulator.errors import InputError, import_extra
from simulator.files import write_atomically

FRAME_RATES = {".png": 1, ".gif": 20, ".mp4": 30}
_CLEAR = 255  # the palette entry that lets the frame before show through


def frame_rate(path: Path) -> int:
    """Frames a second for this kind of file. Refuses at once a file that cannot be made."""
    suffix = path.suffix.lower()
    if suffix not in FRAME_RATES:
        raise InputError("a recording must end in .png, .gif or .mp4.", path)
    if not path.resolve().parent.is_dir():
        raise InputError("its folder does not exist.", path)
    if suffix == ".mp4":
        import_extra("imageio_ffmpeg", "video")
    return FRAME_RATES[suffix]


def write_film(path: Path, frames: Iterable[pygame.Surface]) -> None:
    """Write the frames, or the first of them to a PNG. The file appears whole or not at all."""
    rate = frame_rate(path)
    pictures = (
        Image.frombytes("RGB", each.size, pygame.image.tobytes(each, "RGB")) for each in frames
    )
    encode = {".png": _png, ".gif": _gif, ".mp4": _mp4}[path.suffix.lower()]
    write_atomically(path, encode(pictures, rate))


def _png(pictures: Iterator[Image.Image], rate: int) -> bytes:
    output = io.BytesIO()
    next(pictures).save(output, "PNG")
    return output.getvalue()


def _gif(pictures: Iterator[Image.Image], rate: int) -> bytes:
    """Each frame holds only the pixels that changed, in a palette of their own.

    Pillow's own writer would keep every frame in memory, and make a file many times larger.
    """
    chunks: list[bytes] = []
    before = None
    for picture in pictures:
        now = np.asarray(picture.convert("RGBX")).view(np.uint32)[..., 0]
        changed = np.ones(now.shape, bool) if before is None else now != before
        changed[0, 0] |= not changed.any()
        rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
        fresh = Image.fromarray(now[changed].view(np.uint8).reshape(1, -1, 4)[..., :3])
        fresh = fresh.quantize(_CLEAR, Image.Quantize.MAXCOVERAGE, kmeans=1)
        indices = np.full(now.shape, _CLEAR, np.uint8)
        indices[changed] = np.asarray(fresh)[0]
        patch = Image.fromarray(indices[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
        patch.putpalette(((fresh.getpalette() or []) + [0] * 768)[:768])
        if before is None:
            chunks += GifImagePlugin.getheader(patch.copy(), info={"loop": 0})[0]
        chunks += GifImagePlugin.getdata(
            patch,
            (int(columns[0]), int(rows[0])),
            duration=1000 // rate,
            transparency=_CLEAR,
            disposal=1,
            include_color_table=True,
        )
        before = now
    return b"".join(chunks) + b";"


def _mp4(pictures: Iterator[Image.Image], rate: int) -> bytes:
    first = next(pictures)
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / "film.mp4"
        writer = import_extra("imageio_ffmpeg", "video").write_frames(
            str(draft),
            first.size,
            fps=rate,
            quality=7,
            macro_block_size=2,
            ffmpeg_log_level="error",
        )
        writer.send(None)
        try:
            for picture in itertools.chain([first], pictures):
                writer.send(picture.tobytes())
        finally:
            writer.close()
        return draft.read_bytes()
