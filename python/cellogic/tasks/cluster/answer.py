"""A clustering as a result: the column, the tints, the report, the doubts and the moved rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
import pandas as pd

from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.changes import fill_changes
from cellogic.core.report import doubt_lines, report_rows, with_rest
from cellogic.core.result import Change, Doubt, ModelType, Result, Status
from cellogic.core.sketch import guessed
from cellogic.core.workbook import Path, Workbook
from cellogic.tasks.cluster.constraints.hints import Hint
from cellogic.tasks.cluster.hinted import Placement
from cellogic.tasks.cluster.mixture import Floats
from cellogic.tasks.cluster.plot import draw
from cellogic.tasks.cluster.sketch import VERB

COLUMN = "cluster"
_BORDERLINE = 0.8  # a row whose cluster is less likely than this is a doubt
_MOST_MOVES_REPORTED = 10_000


class Move(NamedTuple):
    row: int  # on the sheet
    before: str
    after: str

    def __str__(self) -> str:
        return f"Row {self.row}: from {self.before} to {self.after}"


class Clustered(Result[ModelType]):
    labels: Lines  # each row's cluster, by its place among the model's
    moved: list[Move]  # the rows that left the cluster that `start` gave them
    plot: Callable[[Path], None]  # draws the clusters in a .png, .svg or .pdf file


class Described(Protocol):
    colors: dict[str, str]

    @property
    def prolog(self) -> str: ...

    def explain(self) -> str: ...


Clusters = TypeVar("Clusters", bound=Described)


def answer(
    model: Clusters,
    book: Workbook,
    table: Table,
    points: Floats,
    placed: Placement,
    notes: Sequence[str],
    moved: list[Move] | None = None,
) -> Clustered[Clusters]:
    """The table with each row's cluster in a column, and tinted in its color."""
    names, column, labels = list(model.colors), result_column(book, table), placed.labels
    values = pd.Series(np.array(names, object)[labels], dtype="str")
    sizes = ", ".join(f"{name} has {(labels == n).sum():,}" for n, name in enumerate(names))

    def marked() -> Workbook:
        used = editing.sketch_used(editing.untinted(book, VERB), VERB, [table])
        shown = np.array(list(model.colors.values()))[labels]
        tints = {color: np.flatnonzero(shown == color) for color in model.colors.values()}
        tinted = editing.tinted_groups(used, table, tints, [c.name for c in table.columns], VERB)
        return editing.with_report(editing.with_values(tinted, table, column, values, VERB), VERB, _report(result))

    result = Clustered(
        model,
        table.frame.assign(**{column: values}),
        workbook=marked,
        table=table,
        changes=lambda: _changes(book, result.workbook, table, column, values.tolist()),
        doubts=lambda: _doubts(table, names, placed),
        notes=[*notes, *([] if moved is None else [f"Rows moved: {len(moved):,}."]), f"Rows in each cluster: {sizes}."],
        status=placed.status,
    )
    result.labels, result.moved = labels, moved or []
    result.plot = lambda path: draw(path, placed.mixture.embedded(points), labels, model.colors)
    return result


def hint_notes(hints: Sequence[Hint], status: Status, is_modified: bool = False) -> list[str]:
    if not hints:
        return []
    claim = "no fewer moves would do" if is_modified else "this is the best assignment to these clusters"
    proof = f"It is {'proven' if status == 'optimal' else 'not proven'} that {claim}."
    return [f"Every hint holds: {'; '.join(with_rest([hint.text for hint in hints[:20]], len(hints)))}.", proof]


def _report(result: Clustered[Described]) -> list[list[str]]:
    moves = with_rest([str(move) for move in result.moved[:_MOST_MOVES_REPORTED]], len(result.moved))
    sections = {
        "Clusters": result.model.explain().splitlines(),
        "Prolog": result.model.prolog.splitlines(),
        "Notes": result.notes,
        "Worth a look": doubt_lines(result.doubts),
        "Moved": moves,
    }
    return list(report_rows(sections))


def _changes(book: Workbook, marked: Workbook, table: Table, column: str, values: list[str]) -> Iterator[Change]:
    after = next(c for t in marked.tables_on(table.sheet) for c in t.columns if c.name == column)
    before = table.frame.get(column, [None] * len(values))
    for position, (old, new) in enumerate(zip(before, values, strict=True)):
        if pd.isna(old) or str(old) != new:
            yield Change(table.address(position, after), None if pd.isna(old) else old, new)
    yield from fill_changes(book, marked)


def _doubts(table: Table, names: Sequence[str], placed: Placement) -> Iterator[Doubt]:
    chances, labels, rows = np.exp(-placed.costs), placed.labels, np.arange(len(table))
    own = chances[rows, labels].copy()
    chances[rows, labels] = -1
    others = chances.argmax(axis=1)
    for position in sorted(np.flatnonzero(own < _BORDERLINE).tolist(), key=own.__getitem__):
        reason = f"In {names[labels[position]]} ({own[position]:.0%}), but it may be in {names[others[position]]}."
        yield Doubt(table.address(position, table.columns[0]), f"{reason} Color it to decide.")


def result_column(book: Workbook, table: Table) -> str:
    """The column for the clusters. One of that name that the user filled is not written over."""
    for name in (COLUMN, *(f"{COLUMN} {number}" for number in range(2, len(table.columns) + 2))):
        taken = [column for column in table.columns if column.name.casefold() == name]
        if not taken:
            return name
        if len(guessed(book, table, taken[0])) or taken[0].kind == "empty":
            return taken[0].name
    raise AssertionError("a table has fewer columns than names were tried")
