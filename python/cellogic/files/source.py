"""A file as it was read."""

from dataclasses import dataclass
from pathlib import Path

from cellogic.cells.sheet import Sheet


@dataclass(frozen=True, eq=False)
class Source:
    """What a writer needs in order to change only what a task touched."""

    paths: tuple[Path, ...]  # every file that was read; none for standard input
    sheets: tuple[Sheet, ...]
    package: bytes | None = None  # the whole file, if it is an .xlsx or .xlsm
