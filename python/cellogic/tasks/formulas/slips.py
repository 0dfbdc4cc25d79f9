"""One slip such as "12o" makes a column of figures text. To find the slip, the other cells count as numbers."""

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import Structure
from cellogic.layout.columns import typed_column
from cellogic.tasks.formulas.cells import Cells, Objects

_FIRST_LOOK = 30  # cells
_MOSTLY = 0.8


def figures(cells: Cells) -> Floats | None:
    """The number that each cell holds or spells, if most of the texts spell one."""
    if cells.texts is None or not cells.is_text.any():
        return None
    if np.isfinite(_spelled(cells.texts[cells.is_text][:_FIRST_LOOK])).mean() <= _MOSTLY:
        return None
    return np.fmax(_spelled(cells.texts), cells.numbers)


def _spelled(texts: Objects) -> Floats:
    cells = pd.Series(texts, dtype="str")
    plain = pd.to_numeric(cells.astype(object), errors="coerce").to_numpy(float)
    has_letters = cells.str.contains(r"\pL")
    if has_letters.all():
        return plain
    # Without the slips the column reads as it would have, with its decimal commas and currency signs.
    column = typed_column("", 0, cells.mask(has_letters), Structure(untyped=True), ReadOptions())
    if column.ambiguity or column.kind not in ("integer", "number"):
        return plain
    return np.where(np.isnan(column.numbers), plain, column.numbers)
