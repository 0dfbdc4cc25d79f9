"""The widths and styles of whole columns."""

import datetime
from itertools import groupby

from cellogic.cells.address import MAX_COLUMN
from cellogic.files.writers import markup
from cellogic.files.writers.changes import Written
from cellogic.files.writers.markup import Node
from cellogic.files.writers.plan import Plan
from cellogic.files.writers.styles import Styles

_BEFORE_COLUMNS = ("sheetPr", "dimension", "sheetViews", "sheetFormatPr")
_USUAL_WIDTH, _WIDEST, _WIDEST_IN_REPORT = 9.140625, 50, 110
_SAMPLE = 500


def patch_columns(shell: Node, plan: Plan, styles: Styles) -> tuple[list[int], list[int]]:
    """Edit the sheet's list of columns. Gives each column's style as it was and as it is now, by column number."""
    old: list[dict[str, str]] = [{}] * (MAX_COLUMN + 1)
    for node in shell.iterfind("{*}cols/{*}col"):
        span = range(max(1, int(node.get("min", 1))), min(int(node.get("max", 1)), MAX_COLUMN) + 1)
        old[span.start : span.stop] = [{k: v for k, v in node.items() if k not in ("min", "max")}] * len(span)
    new = list(old)
    defaults = shell.find("{*}sheetFormatPr")
    usual = _USUAL_WIDTH if defaults is None else float(defaults.get("defaultColWidth", _USUAL_WIDTH))

    def width(column: int) -> float:
        return float(old[column].get("width", usual))

    for cells in plan.written:
        column = cells.column
        if plan.is_new or column in plan.neighbors:
            wanted = max(_fitting_width(cells, plan), width(plan.neighbors.get(column, column)), width(column))
            new[column] = {key: value for key, value in old[column].items() if key != "hidden"}
            if wanted > width(column):
                new[column] |= {"width": str(wanted), "customWidth": "1"}
    for columns, repaint in plan.repainting.of_columns():
        for column in columns:
            style = styles.derived(int(old[column].get("style", 0)), None, None, repaint)
            new[column] = {"width": str(usual)} | new[column] | {"style": str(style)}  # no width would hide it
    if new != old:
        _store(shell, new)
    return [int(column.get("style", 0)) for column in old], [int(column.get("style", 0)) for column in new]


def _store(shell: Node, columns: list[dict[str, str]]) -> None:
    for node in shell.findall("{*}cols"):
        shell.remove(node)
    first = 1
    for attributes, run in groupby(columns[1:]):
        last = first + len(list(run)) - 1
        if attributes:
            markup.add(markup.child(shell, "cols", _BEFORE_COLUMNS), "col", min=str(first), max=str(last), **attributes)
        first = last + 1


def _fitting_width(cells: Written, plan: Plan) -> float:
    """Wide enough for a sample of the values. A title or a note, alone in its row, runs on into the next cells."""
    step, grid = max(1, len(cells.rows) // _SAMPLE), plan.sheet.grid
    lengths = [_length(value, cells.number_formats[-1]) for value in cells.values[::step]]
    if plan.is_new and not plan.sheet.is_report and cells.column + 1 in grid.rows:
        beside = grid.cells(cells.column + 1, cells.rows[::step]).notna()
        texts = (isinstance(value, str) for value in cells.values[::step])
        lengths = [length for length, text, hemmed in zip(lengths, texts, beside, strict=True) if hemmed or not text]
    return min(max(lengths, default=0) + 2, _WIDEST_IN_REPORT if plan.sheet.is_report else _WIDEST)


def _length(value: object, number_format: str | None) -> int:
    if isinstance(value, datetime.date):
        return 19 if isinstance(value, datetime.datetime) and value.time() != datetime.time() else 10
    if isinstance(value, int | float):
        return len(f"{value:,.2f}") + 2 if number_format else min(len(str(value)), 16 if isinstance(value, int) else 11)
    return 0 if value is None else max(map(len, str(value).split("\n")))
