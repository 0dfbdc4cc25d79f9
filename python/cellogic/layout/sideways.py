"""Tables laid out by row: each row is a field, with its name on the left, and each column a record."""

import numpy as np
import pandas as pd

from cellogic.cells.options import ReadOptions
from cellogic.cells.table import Table
from cellogic.layout.columns import RawColumn, typed_columns
from cellogic.layout.labels import are_labels
from cellogic.layout.names import unique_names
from cellogic.layout.regions import Region
from cellogic.layout.survey import Row, Shape, Survey

_MOST_FIELDS = 50


def sideways_table(survey: Survey, region: Region, sheet: str, options: ReadOptions) -> Table | None:
    """The region as such a table, but only if its rows hold one type each and its columns do not."""
    if not 3 <= len(region.lines) <= _MOST_FIELDS or len(region.columns) < 3 or options.header is not None:
        return None
    left, *records = region.columns
    rows = survey.rows(region.lines[np.argmax(region.counts > 1) :], region.columns)
    shapes = [_one_shape(row, left) for row in rows]
    if len(rows) < 3 or None in shapes or len({row.lead for row in rows}) < len(rows):
        return None
    # Rows of text on top may be a header of several levels, so types must differ below them.
    first_value = next((at for at, shape in enumerate(shapes) if shape is not Shape.TEXT), len(shapes))
    beneath = shapes[max(first_value, 1) :]
    if len(set(beneath)) < 2 or 3 * max(map(beneath.count, set(beneath))) > 3 * len(beneath) - len(beneath) // 2:
        return None
    if len(beneath) > 4 and set(beneath) == {Shape.NUMBER, Shape.TEXT} and beneath.count(Shape.TEXT) == 1:
        return None  # remarks, or a second header, among records
    if not all(len(set(row.texts.values())) > 2 for row in rows[1:] if are_labels(row)):
        return None  # "absent, absent" in a record
    names = unique_names([row.lead for row in rows])
    raws = [
        RawColumn(name, row.line, pd.Series([row.cells.get(column) for column in records], dtype=object))
        for name, row in zip(names, rows, strict=True)
    ]
    columns = typed_columns(raws, survey.structure, options)
    return Table(sheet, sheet, columns, np.array(records), range(left, left + 1), by_row=True)


def _one_shape(row: Row, left: int) -> Shape | None:
    shapes = {shape for column, shape in row.shapes.items() if column != left} - {Shape.GAP}
    return shapes.pop() if len(shapes) == 1 and len(row) > 2 and row.shapes.get(left) is Shape.TEXT else None
