"""What every picture shares. matplotlib is optional and slow to import, so it is loaded only to draw."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path as FilePath
from typing import TYPE_CHECKING

from cellogic.cells.errors import BadInput
from cellogic.cells.extras import require_extra
from cellogic.core.workbook import Path
from cellogic.files.atomic import atomic_write

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MARKERS = "os^Dv<>P"  # so that a picture does not rely on hue alone


@contextmanager
def drawing(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """A figure of this size in inches, which is saved when the block ends."""
    if (kind := FilePath(path).suffix.lower().lstrip(".")) not in ("png", "svg", "pdf"):
        raise BadInput(f"Cannot draw {path}. Name a file that ends in .png, .svg or .pdf.")
    require_extra("plot", "A plot")
    from matplotlib.figure import Figure

    yield (figure := Figure(figsize=(width, height), layout="constrained"))
    with atomic_write(path) as file:
        figure.savefig(file, format=kind)
