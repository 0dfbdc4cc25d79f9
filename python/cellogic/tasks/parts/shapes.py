"""Answers of `transform` that are common in their own part, and so raise no doubt there, but rare in the table."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from cellogic.tasks.transform.shapes import RARE_SHAPE, UNLIKE, USUAL_SHAPES, shapes_of
from cellogic.tasks.transform.texts import cell_texts, quoted

_MOST_SHAPES, _MOST_CELLS = 100, 10  # in one part, and of one shape there


@dataclass(frozen=True)
class Group:
    """The cells of one column and part that have one shape. The shape None stands for all the rarest."""

    column: str
    shape: str | None
    count: int
    has_example: bool
    cells: list[tuple[str, str]]  # the first, with their answers, unless they are doubts already


def groups_of(
    answers: "pd.Series[Any]", is_example: Any, address: Callable[[int], str], doubted: Collection[str]
) -> Iterator[Group]:
    distinct = pc.dictionary_encode(cell_texts(answers).fill_null(""))
    encoded, name = pc.dictionary_encode(shapes_of(distinct.dictionary)), str(answers.name)
    codes = encoded.indices.to_numpy()[distinct.indices.to_numpy()]
    counts = np.bincount(codes)
    order = np.argsort(-counts, kind="stable")
    for code in order[:_MOST_SHAPES].tolist():
        if shape := encoded.dictionary[code].as_py():
            own = np.flatnonzero(codes == code)
            cells = [(address(at), distinct[at].as_py()) for at in own[:_MOST_CELLS].tolist()]
            yield Group(name, shape, len(own), bool(is_example[own].any()), [c for c in cells if c[0] not in doubted])
    yield Group(name, None, int(counts[order[_MOST_SHAPES:]].sum()), False, [])


def rare_shapes(parts: Iterable[Iterable[Group]]) -> list[tuple[str, str]]:
    """Cells and reasons."""
    groups, counts, totals = [group for part in parts for group in part], Counter[Any](), Counter[str]()
    for group in groups:
        counts[group.column, group.shape] += group.count
        totals[group.column] += group.count
    usual = {key for key, count in counts.items() if key[1] and count > RARE_SHAPE * totals[key[0]]}
    usual |= {(group.column, group.shape) for group in groups if group.has_example}
    even = {c for c, n in totals.items() if sum(counts[key] for key in usual if key[0] == c) >= USUAL_SHAPES * n}
    found = []
    for group in (group for group in groups if group.column in even and (group.column, group.shape) not in usual):
        rest = group.count - _MOST_CELLS
        more = f" So do {rest:,} more after the first {_MOST_CELLS} in this part." if rest > 0 else ""
        found += [(cell, f"{quoted(text)} {UNLIKE}{more}") for cell, text in group.cells]
    return found
