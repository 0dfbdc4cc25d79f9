"""From formulas that hold to the result of `formulas`, and the report sheet that both verbs write."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

import pandas as pd

from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.report import Explained, ExplainedType, doubt_lines, report_rows
from cellogic.core.result import Change, Doubt, Result, Status
from cellogic.core.workbook import Workbook
from cellogic.tasks.formulas.writing import Run, cell_address, formula_changes, with_formulas

VERB = "formulas"
_REPORTED_DOUBTS = 50


def answer(
    model: ExplainedType,
    book: Workbook,
    table: Table | None,
    runs: Sequence[Run],
    *,
    sketched: Sequence[Table] = (),
    doubts: Callable[[], Iterable[Doubt]] = tuple,
    costly_doubts: Callable[[], Iterable[Doubt]] = tuple,
    notes: Sequence[str] = (),
    filled: Sequence[Change] = (),
    status: Status = "finished",
) -> Result[ExplainedType]:
    """`costly_doubts` take a search of their own, so the report sheet does not wait for them."""
    runs = [run for run in runs if len(run.places)]
    count = sum(len(run.places) for run in runs)
    summary = f"{count:,} {'cell' if count == 1 else 'cells'} got a formula, and no value changed."

    def workbook() -> Workbook:
        live = editing.sketch_used(with_formulas(book, runs), VERB, sketched)
        # With a space for its "=", a formula's text stays text in every program.
        written = [f"{cell_address(run.target, run.places[0])} = {run.texts[0][1:]}" for run in runs]
        return editing.with_report(live, VERB, list(report(result, {"Formulas": written}, list(doubts()))))

    def changes() -> Iterator[Change]:
        new = {change.cell for change in filled}
        yield from filled
        yield from (change for change in formula_changes(book, runs) if change.cell not in new)

    table = table if table is not None else next(iter(book.tables.values()), None)
    result = Result(
        model,
        pd.DataFrame() if table is None else table.frame,
        workbook=workbook,
        table=table,
        changes=changes,
        doubts=lambda: chain(doubts(), costly_doubts()),
        notes=[*notes, summary if count else "No cell got a formula."],
        status=status,
    )
    return result


def report(
    result: Result[Explained], more: dict[str, list[str]], doubts: Sequence[Doubt], most_doubts: int = _REPORTED_DOUBTS
) -> Iterator[list[str]]:
    sections = {
        "Rules": result.model.explain().splitlines(),
        **more,
        "Prolog": result.model.prolog.splitlines(),
        "Notes": result.notes,
        "Worth a look": doubt_lines(doubts, most_doubts),
    }
    return report_rows(sections)
