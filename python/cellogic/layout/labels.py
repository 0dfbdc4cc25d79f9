"""Tells a row of column names from a record."""

import re
from collections.abc import Sequence
from itertools import pairwise

from cellogic.layout.survey import Row, Shape, holds_values, shapes_in

_YEAR = re.compile(r"(?:19|20)\d\d")
_DATA = re.compile(r"\S+@\S+\.\w+|https?://\S+")


def are_labels(row: Row, below: Sequence[Row] = ()) -> bool:
    """Whether every cell could name a column: text, or one of a series of years or dates above other values."""
    others = [column for column, shape in row.shapes.items() if shape not in (Shape.TEXT, Shape.GAP)]
    if not others:
        return Shape.TEXT in row.shapes.values()
    return _is_series(row, others, below)


def contrast(row: Row, records: Sequence[Row]) -> int:
    """In how many columns the row differs from the records as a name differs from values."""
    texts = sum(shape is Shape.TEXT and holds_values(records, column) for column, shape in row.shapes.items())
    others = [column for column, shape in row.shapes.items() if shape not in (Shape.TEXT, Shape.GAP)]
    return texts + (len(others) if others and _is_series(row, others, records) else 0)


def resembles_records(row: Row, records: Sequence[Row]) -> bool:
    """Whether a row of text is a record too, since its cells are addresses or recur beneath it."""
    if any(_DATA.fullmatch(text) for text in row.texts.values()):
        return True
    if any(record.texts == row.texts for record in records):  # a header that is printed again
        return False
    recurring = sum(any(record.texts.get(at) == text for record in records) for at, text in row.texts.items())
    return len(row) > 1 and 2 * recurring > len(row)


def _dates_below(columns: list[int], below: Sequence[Row]) -> bool:
    return any(below[0].shapes.get(column) is Shape.MOMENT for column in columns)


def _is_series(row: Row, columns: list[int], below: Sequence[Row]) -> bool:
    if not below:
        return False
    texts, shapes = [row.texts[column] for column in columns], {row.shapes[column] for column in columns}
    if shapes == {Shape.MOMENT}:
        under = [shape for column in columns for shape in shapes_in(below, column)]
        return len(columns) > 1 and 3 * under.count(Shape.MOMENT) < len(under) and not _dates_below(columns, below)
    if not all(text.isdecimal() and len(text) <= 4 for text in texts):
        return False
    steps = {later - earlier for earlier, later in pairwise(map(int, texts))}
    beneath = [record.texts[column] for record in below for column in columns if column in record.cells]
    if all(map(_YEAR.fullmatch, texts)):
        regular = all(abs(step) <= 25 for step in steps) if steps else len(row) > 1
        return regular and 2 * sum(bool(_YEAR.fullmatch(text)) for text in beneath) < len(beneath)
    # Days or weeks: 1, 2, 3, ... A record could count up too, but then its neighbors would.
    counts_on = [below[0].texts.get(column, "") for column in columns]
    next_counts = all(map(str.isdecimal, counts_on)) and len({int(b) - int(a) for a, b in pairwise(counts_on)}) == 1
    return len(texts) >= 3 + int(texts[0]) and steps == {1} and int(texts[0]) <= 1 and not next_counts
