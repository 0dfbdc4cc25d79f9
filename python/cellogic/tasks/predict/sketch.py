"""What the colors and arguments ask of `predict`, in one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cellogic.cells.arguments import Names, Rows
from cellogic.cells.arrays import Mask
from cellogic.cells.errors import BadInput
from cellogic.cells.table import Table
from cellogic.core.workbook import Workbook
from cellogic.tasks.formulas.sketch import Field, read_sketch
from cellogic.tasks.predict.features import feature_of
from cellogic.tasks.predict.gaps import VERB, Gaps, gaps_of
from cellogic.tasks.predict.learning import why_not_a_target


@dataclass(frozen=True, eq=False)
class Request:
    table: Table
    targets: Sequence[Gaps]  # a row that is left out is neither known nor a gap
    inputs: Sequence[str]  # none, if any will do
    barred: Sequence[str]
    left_out: Mask
    notes: list[str]


def read_request(book: Workbook, table: str | None, targets: Names, inputs: Names, leave_out: Rows | None) -> Request:
    sketch = read_sketch(book, VERB, table, targets, inputs, () if leave_out is None else leave_out)
    holed = [each for each in book.tables.values() if any(column.values.hasnans for column in each.columns)]
    aimed = list({each for each, _ in sketch.targets})
    choices = next((some for some in (aimed, sketch.colored, holed) if some), [])
    found = choices[0] if table is None and len(choices) == 1 else book.table(table)

    def names(fields: set[Field]) -> list[str]:
        return [column.name for column in found.columns if (found, column.name) in fields]

    left_out, notes = np.isin(found.lines, sketch.left_out.get(found, [])), sketch.notes
    asked, chosen, barred = names(sketch.targets), names(sketch.inputs), names(sketch.barred)
    wanted = []
    for name in asked or [column.name for column in found.columns if column.name not in (*chosen, *barred)]:
        gaps = gaps_of(book, found, found.column(name))
        gaps = replace(gaps, empty=gaps.empty & ~left_out, known=gaps.known & ~left_out)
        if asked and (why := why_not_a_target(gaps)):
            raise BadInput(f"Column {name!r} cannot be predicted: {why}. To build text from examples, use `transform`.")
        if not asked and gaps.empty.any() and (why := _why_left_blank(gaps)):
            notes.append(f"Column {name!r} is not filled: {why}.")
        elif asked or gaps.empty.any():
            wanted.append(gaps)
    if not wanted:
        reasons = "".join(f" {note}" for note in notes if "is not filled" in note)
        raise BadInput(f"Table {found.name!r} has no gap to fill.{reasons} Color a column blue, or name the target.")
    return Request(found, wanted, chosen, barred, left_out, notes)


def _why_left_blank(gaps: Gaps) -> str | None:
    """Of a column that nobody asked for."""
    if gaps.bounded:
        return None
    if gaps.column.ambiguity:
        return "it can be read in two ways"
    if gaps.known.sum() < 3:
        return "it has fewer than three values to learn from"
    if (feature := feature_of(gaps.column)) in ("an id", "different in every row"):
        return f"it is {feature}"
    if gaps.column.kind in ("text", "boolean") and gaps.column.values.nunique() == 1:
        return "it has one value, so a blank may mean no"
    return why_not_a_target(gaps)
