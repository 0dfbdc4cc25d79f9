"""From filled columns to the result: the frame, the marked workbook, the changes and the doubts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cellogic.cells.address import address
from cellogic.cells.table import Column, Table
from cellogic.core import editing
from cellogic.core.report import Explained, ExplainedType, doubt_lines, report_rows
from cellogic.core.result import Change, Doubt, Result, Status, in_turn
from cellogic.core.workbook import Workbook
from cellogic.engines import Deadline
from cellogic.tasks.transform.doubts import doubts
from cellogic.tasks.transform.rules import Filled
from cellogic.tasks.transform.sketch import VERB, column_named


def answer(
    model: ExplainedType,
    book: Workbook,
    table: Table,
    columns: Sequence[Filled],
    *,
    deadline: Deadline,
    original: Table | None = None,
    notes: Sequence[str] = (),
    status: Status = "finished",
) -> Result[ExplainedType]:
    """`original` is the table as the user gave it, where `table` was learned on."""
    frame, spare = table.frame, deadline.paused()
    for each in columns:
        frame[each.target.name] = each.values
    edited: list[Workbook] = []

    def with_answers() -> Workbook:
        if not edited:
            marked = book
            for each in columns:
                marked = _with_column(marked, table, each)
            edited.append(marked)
        return edited[0]

    def placed(each: Filled) -> Column:
        """Where a new column goes is known only once it is added."""
        return each.target.column or with_answers().tables[table.name].column(each.target.name)

    def addresses(each: Filled, positions: Sequence[int]) -> Iterator[str]:
        column = placed(each)
        return (address(table.sheet, *table.place(line, column)) for line in table.lines[positions].tolist())

    def workbook() -> Workbook:
        marked = with_answers() if original is None else editing.sketch_used(with_answers(), VERB, [table])
        return editing.with_report(marked, VERB, list(_report(model, result.notes, result.doubts)))

    def changes() -> Iterator[Change]:
        for each in columns:
            column = column_named(original or table, each.target.name)
            before, after = _values(column.raw) if column else [None] * len(table), _values(each.cells)
            changed = [n for n, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]
            yield from (Change(c, before[n], after[n]) for c, n in zip(addresses(each, changed), changed, strict=True))

    def column_doubts(each: Filled, limit: Deadline) -> Iterator[Doubt]:
        for position, reason in doubts(each, limit):
            yield Doubt(table.address(position, placed(each)), reason)

    def all_doubts() -> Iterator[Doubt]:
        limit = spare()
        return in_turn(column_doubts(each, limit) for each in columns)

    notes = [*notes, *(_count(table, each) for each in columns)]
    result = Result(
        model, frame, workbook=workbook, table=table, changes=changes, doubts=all_doubts, notes=notes, status=status
    )
    return result


def _with_column(book: Workbook, table: Table, filled: Filled) -> Workbook:
    """Numbers and dates are shown as the first example is."""
    before, column, examples = book.sheets[table.sheet], filled.target.column, filled.target.examples
    book = editing.with_values(book, table, filled.target.name, filled.news, VERB)
    if filled.rule.kind == "text" or column is None or not len(examples):
        return book
    row, line = table.place(table.lines[examples[0]], column)
    shown = [form for form, rows in before.structure.number_formats.get(line, {}).items() if row in rows]
    if not shown:
        return book
    sheet, kept = book.sheets[table.sheet], before.grid.strips
    news = (replace(strip, number_format=shown[0]) for strip in sheet.grid.strips[len(kept) :])
    return book.with_sheet(replace(sheet, grid=before.grid.plus(news)), book.tables_on(sheet.name))


def _values(cells: "pd.Series[Any]") -> list[object]:
    return [None if gap or cell == "" else cell for cell, gap in zip(cells.tolist(), cells.isna(), strict=True)]


def _count(table: Table, filled: Filled) -> str:
    done, unfit = len(filled.answered), int(np.count_nonzero(filled.unfit))
    rest = f", and {unfit:,} left empty where the rule does not fit" if unfit else ""
    return f"{table.name}: {done:,} cell{'s' * (done != 1)} of {filled.target.name} filled{rest}."


def _report(model: Explained, notes: Sequence[str], found: Sequence[Doubt]) -> Iterator[list[str]]:
    sections = {
        "Rule": model.explain().splitlines(),
        "Prolog": model.prolog.splitlines(),
        "Notes": notes,
        "Worth a look": doubt_lines(found),
    }
    return report_rows(sections)
