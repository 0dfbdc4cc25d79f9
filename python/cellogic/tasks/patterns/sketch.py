"""Green inputs, blue targets and red rows in one table, for `patterns` and `outliers`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cellogic.cells.arguments import Names, check_whole
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.core.workbook import Workbook
from cellogic.tasks.cluster.features import Feature, Words
from cellogic.tasks.cluster.sketch import holds_clusters
from cellogic.tasks.cluster.space import Encoding, encoding_of
from cellogic.tasks.formulas.sketch import Field, read_sketch


@dataclass(frozen=True, eq=False)
class Request:
    table: Table
    inputs: list[str]  # none, if any will do
    targets: list[str]
    barred: list[str]
    red: Lines
    notes: list[str]

    @cached_property
    def encoding(self) -> Encoding:
        """Of the inputs."""
        if self.inputs:
            return encoding_of(self.table, self.inputs)
        return encoding_of(replace(self.table, columns=tuple(filter(self._is_open, self.table.columns))))

    def testable(self) -> tuple[list[Feature], list[str]]:
        """The inputs that hold amounts or categories, and notes on how the columns were read."""
        features = [feature for feature in self.encoding.features if not isinstance(feature, Words)]
        prose = {feature.column: "free text" for feature in self.encoding.features if isinstance(feature, Words)}
        if not features:
            raise BadInput(f"Table {self.table.name!r} has no input with numbers, dates or categories, only free text.")
        ignored = {**self.encoding.ignored, **prose}
        return [*features], [
            *self.notes,
            *(f"Column {name!r} is not used: it is {why}." for name, why in ignored.items()),
        ]

    def _is_open(self, column: Column) -> bool:
        column_is_free = column.name not in (*self.targets, *self.barred) and not holds_clusters(column.name)
        return column_is_free and not column.ambiguity


def read_request(
    book: Workbook, verb: str, table: str | None, inputs: Names, targets: Names, red: Iterable[int] | None
) -> Request:
    """An argument takes the place of its color."""
    sketch = read_sketch(book, verb, table, targets, inputs, ())
    found = sketch.colored[0] if table is None and len(sketch.colored) == 1 else book.table(table)

    def names(fields: set[Field]) -> list[str]:
        return [column.name for column in found.columns if (found, column.name) in fields]

    lines = sketch.left_out.get(found, found.lines[:0]).tolist() if red is None else red
    lines = list(lines) if isinstance(lines, Iterable) and not isinstance(lines, str) else [lines]
    for line in lines:
        check_whole("A sheet row", line, 1, 2**31)
    # What a red row means is for the verb to say.
    notes = [note for note in sketch.notes if not note.startswith(f"{found.name}: left out ")]
    rows = np.unique(found.positions(lines))
    return Request(found, names(sketch.inputs), names(sketch.targets), names(sketch.barred), rows, notes)
