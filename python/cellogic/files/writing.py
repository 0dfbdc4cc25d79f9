"""Save sheets in the format that a path names."""

import os
from collections.abc import Callable, Sequence

from cellogic.cells.errors import BadInput
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Table
from cellogic.files.source import Source


def write(
    path: str | os.PathLike[str],
    sheets: Sequence[Sheet],
    source: Source | None,
    tables_on: Callable[[str], Sequence[Table]],
    *,
    overwrite: bool = False,
    raw: bool = False,
) -> list[str]:
    raise BadInput(f"Cannot write {path}: no writer for this format.")
