"""Writes that happen whole or not at all."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cellogic.cells.errors import BadInput


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends. After an error or a kill, the old file is whole.

    A link is followed, and a file that is replaced keeps its permissions.
    """
    try:
        given = Path(path)
        old = given.stat() if given.exists() else None
        if old and not stat.S_ISREG(old.st_mode):
            with given.open("wb") as stream:  # a pipe or a device must not be replaced, and a folder fails here
                yield stream
        elif old and not os.access(given, os.W_OK):
            raise BadInput(f"Cannot write {path}: the file is read-only. Save under another name.")
        else:
            with _replacing(Path(os.path.realpath(given)), old) as file:
                yield file
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def _replacing(target: Path, old: os.stat_result | None) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    try:
        # The draft is never more open to others than the file that it replaces.
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old:
            with suppress(PermissionError, AttributeError):  # only some users may give a file away, and not on Windows
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
