"""A clustering as a result: the column, the tints, the report, the doubts and the moved rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.report import doubt_lines, report_rows, with_rest
from cellogic.core.result import Doubt, ModelType, Result, Status
from cellogic.core.workbook import Path, Workbook
from cellogic.tasks.cluster.constraints.hints import Hint
from cellogic.tasks.cluster.hinted import Placement
from cellogic.tasks.cluster.labelling import BORDERLINE, Labelling
from cellogic.tasks.cluster.plot import draw
from cellogic.tasks.cluster.sketch import VERB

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
    labels, labelling = placed.labels, Labelling(book, table, model.colors, placed.labels, VERB)
    moves = [] if moved is None else [f"Rows moved: {len(moved):,}."]

    def marked() -> Workbook:
        used = editing.sketch_used(editing.untinted(book, VERB), VERB, [table])
        return editing.with_report(labelling.written(used), VERB, _report(result))

    result = Clustered(
        model,
        labelling.added_to(table.frame),
        workbook=marked,
        table=table,
        changes=lambda: labelling.changes(result.workbook),
        doubts=lambda: _doubts(table, list(model.colors), placed),
        notes=[*notes, *moves, f"Rows in each cluster: {labelling.sizes}."],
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


def _doubts(table: Table, names: Sequence[str], placed: Placement) -> Iterator[Doubt]:
    chances, labels, rows = np.exp(-placed.costs), placed.labels, np.arange(len(table))
    own = chances[rows, labels].copy()
    chances[rows, labels] = -1
    others = chances.argmax(axis=1)
    for position in sorted(np.flatnonzero(own < BORDERLINE).tolist(), key=own.__getitem__):
        reason = f"In {names[labels[position]]} ({own[position]:.0%}), but it may be in {names[others[position]]}."
        yield Doubt(table.address(position, table.columns[0]), f"{reason} Color it to decide.")
