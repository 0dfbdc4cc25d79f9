"""Signs that a program, though each of its steps ran, met a layout that it was not learned on."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.core.result import Doubt
from cellogic.tasks.wrangle.tidy import Tidy

_MOST_STRAYS = 10


def header_names(tidy: Tidy) -> list[str]:
    """The words of the sheet that head the tidy table. Labels with digits change from file to file."""
    texts = tidy.texts.take(tidy.positions(tidy.header_ids)).to_pylist()
    return list(dict.fromkeys(" ".join(text.casefold().split()) for text in texts if not any(map(str.isdigit, text))))


def lost_names(expected: Sequence[str], tidy: Tidy) -> list[str]:
    """The expected names that are gone, if most of them are."""
    found = set(header_names(tidy))
    lost = [name for name in expected if name not in found]
    return lost if 2 * len(lost) > len(expected) else []


def stray_rows(tidy: Tidy, is_replay: bool) -> Iterator[Doubt]:
    """Rows that repeat the header, or on a sheet that was not learned on, hold only a first cell."""
    cells = tidy.cells[:, 1:] if len(tidy.blocks) > 1 else tidy.cells  # past the sheet's name
    filled = cells >= 0
    is_name = np.append(np.asarray(pc.is_in(tidy.texts, pa.array(tidy.labels, tidy.texts.type))), False)
    repeats = is_name[cells].sum(axis=1) >= max(2, cells.shape[1] - 1)  # a step may have added a column
    alone = filled[:, 0] & (filled.sum(axis=1) == 1) & (is_replay and cells.shape[1] > 2)
    headers, notes = tidy.origins[repeats, -1], tidy.origins[alone, -cells.shape[1]]
    for ids, what in ((headers, "the header again"), (notes, "a note or a subtitle")):
        for cell in tidy.addresses(ids[ids > 0][:_MOST_STRAYS]):
            yield Doubt(cell, f"This row looks like {what}, and the model keeps it as data.")
