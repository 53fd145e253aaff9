"""Where the bundled data lives, and how users' files are read and written."""

import os
import shutil
import uuid
from pathlib import Path

from simulator.errors import InputError, LimitError

_PACKAGE = Path(__file__).resolve().parent
_DATA = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
ASSETS = _DATA / "assets"
WORLDS = _DATA / "worlds"

NOT_UTF8 = "this is not UTF-8 text. Save it as UTF-8."
MAX_FILE_BYTES = 16 * 2**20


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES, errors: str = "strict") -> str:
    """A UTF-8 file's text, without a byte-order mark and with plain newlines."""
    try:
        with path.open(encoding="utf-8-sig", errors=errors) as file:
            text = file.read(max_bytes + 1)
    except UnicodeDecodeError as error:
        raise InputError(NOT_UTF8, path) from error
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}.", path) from error
    if len(text) > max_bytes:
        raise LimitError(f"the file is over the limit of {max_bytes / 2**20:g} MB.", path)
    return text


def read_pddl(path: Path) -> str:
    """PDDL or a plan. Their comments may be in any encoding, since nothing reads them."""
    return read_text(path, errors="replace")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace a file whole or not at all, keeping its permissions and any link to it."""
    data = content.encode() if isinstance(content, str) else content
    target = path.resolve()
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        if path.is_char_device() or path.is_fifo():  # such as /dev/stdout: never replace it
            path.write_bytes(data)
            return
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}.", path) from error
