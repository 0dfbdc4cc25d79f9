"""From the rows that a query selects to the result: the frame, the tints and the sheet with the rule."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.changes import fill_changes
from cellogic.core.report import Explained, doubt_lines, report_rows
from cellogic.core.result import Change, Doubt, Result, Status
from cellogic.core.workbook import Workbook
from cellogic.engines import Database, Deadline, Term, ask

VERB = "select"


class Selected(NamedTuple):
    table: Table
    positions: Lines
    columns: Sequence[str]
    color: str


class Rule(Explained, Protocol):
    @property
    def statements(self) -> Mapping[str, str]: ...


RuleType = TypeVar("RuleType", bound=Rule)


def run_queries(database: Database, queries: Sequence[Term], deadline: Deadline) -> dict[str, Lines]:
    """The sheet rows that the queries select, by predicate."""
    pairs = ask("select/learn", Term("selected_rows", database, queries), deadline).value
    return {pair.args[0]: np.array(pair.args[1], dtype=np.int64) for pair in pairs}


def answer(
    model: RuleType,
    book: Workbook,
    selected: Sequence[Selected],
    *,
    sketched: Iterable[Table] = (),
    doubts: Callable[[], Iterable[Doubt]] = tuple,
    notes: Sequence[str] = (),
    status: Status = "finished",
) -> Result[RuleType]:
    """The result, whose frame holds the selected rows of the first table."""
    counts = [f"{part.table.name}: {len(part.positions):,} of {len(part.table):,} rows selected." for part in selected]

    def workbook() -> Workbook:
        marked = editing.sketch_used(editing.untinted(book, VERB), VERB, sketched)
        for part in selected:
            marked = editing.tinted(marked, *part, VERB)
        return editing.with_report(marked, VERB, list(_report(model, result.notes, result.doubts)))

    def changes() -> Iterator[Change]:
        return fill_changes(book, result.workbook)

    first = selected[0]
    frame = first.table.frame[list(first.columns)].iloc[first.positions]
    result = Result(
        model,
        frame,
        workbook=workbook,
        table=first.table,
        changes=changes,
        doubts=doubts,
        notes=[*notes, *counts],
        status=status,
    )
    return result


def _report(model: Rule, notes: Sequence[str], doubts: Sequence[Doubt]) -> Iterator[list[str]]:
    sections = {
        "Rule": model.explain().splitlines(),
        "Prolog": model.prolog.splitlines(),
        "SQL": ";\n".join(model.statements.values()).splitlines(),
        "Notes": notes,
        "Worth a look": doubt_lines(doubts),
    }
    return report_rows(sections)
