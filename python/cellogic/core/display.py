"""HTML for notebooks. It has no script and no style sheet, and all text passes through `_tag`, which escapes it."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from cellogic.cells.address import column_letters
from cellogic.cells.fills import Origin, top_layers
from cellogic.cells.grid import Lines
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Table
from cellogic.layout.names import cell_text

if TYPE_CHECKING:
    from cellogic.core.model import Model
    from cellogic.core.result import Result
    from cellogic.core.workbook import Workbook

_SHEETS, _COLUMNS, _TOP_ROWS, _COLORED_ROWS = 5, 20, 12, 12
_LINES, _LISTED, _CELL_LENGTH, _LINE_LENGTH = 40, 5, 80, 500
_CELL = "border:1px solid #8884;padding:2px 8px;white-space:pre;"
_FAINT = "opacity:.65;font-weight:normal;"


def workbook_html(book: "Workbook") -> str:
    sheets = sorted((s for s in book.sheets.values() if not s.is_report), key=lambda sheet: not sheet.fills)[:_SHEETS]
    others = [name for name, sheet in book.sheets.items() if sheet not in sheets]
    parts = [_sheet(sheet) for sheet in book.sheets.values() if sheet in sheets]
    return _page(*parts, _note(f"Other sheets: {', '.join(others)}" if others else "No sheets" * (not sheets)))


def model_html(model: "Model") -> str:
    program = f"<details>{_tag('summary', 'Prolog')}{_text(model.prolog, 'monospace')}</details>"
    return _page(_tag("b", model.verb), _text(model.explain(), "inherit"), program)


def result_html(result: "Result[Any]") -> str:
    frame, marked = result.frame.iloc[:_TOP_ROWS, :_COLUMNS], _marked_table(result)
    labels = marked.lines[frame.index].tolist() if marked else frame.index.tolist()
    styles = [[""] * len(frame) for _ in frame.columns]
    if marked:
        sheet, lines = result.workbook.sheets[marked.sheet], {column.name: column.line for column in marked.columns}
        rows, order = np.unique(np.array(labels, np.int64), return_inverse=True)
        for place, name in enumerate(frame.columns):
            own = _styles(sheet, rows, lines.get(name, 0))
            styles[place] = [own[n] for n in order]
    columns = [_cells(values, own) for (_, values), own in zip(frame.items(), styles, strict=True)]
    is_short = result.status == "cut short"
    return _page(
        result.model._repr_html_() if hasattr(result.model, "_repr_html_") else "",
        _tag("p", "Cut short: this is the best found in the time.", "font-weight:bold") if is_short else "",
        _table(list(map(str, frame.columns)), labels, columns),
        _note(_size(*result.frame.shape, *frame.shape)),
        _list("Worth a look", [f"{each.cell}: {each.reason}" for each in result.doubts[:_LISTED]], len(result.doubts)),
        _list("Notes", result.notes[:_LISTED], len(result.notes)),
    )


def _marked_table(result: "Result[Any]") -> Table | None:
    """The table of the marked workbook whose rows the frame holds, if there is just one."""
    tables, names = result.workbook.tables.values(), set(result.frame.columns)
    if result.table is not None:
        found = [each for each in tables if each.name == result.table.name and len(each) == len(result.table)]
    else:
        found = [each for each in tables if each.frame.index.equals(result.frame.index) and names <= set(each.frame)]
    return found[0] if len(found) == 1 and not found[0].by_row else None


def _sheet(sheet: Sheet) -> str:
    if (area := sheet.grid.area) is None:
        return _tag("b", sheet.name) + _note("Empty")
    # A sketch is shown wherever it lies, so the first colored rows and columns come along with the first ones.
    layers = [fill.within(area) for fill in sheet.fills if fill.color]
    rows = _shown(area.rows, _TOP_ROWS, (rows for rows, _ in layers), _COLORED_ROWS)
    lines = _shown(area.columns, _COLUMNS - _LISTED, (np.array(own) for _, own in layers), _LISTED).tolist()
    columns = [_cells(sheet.grid.cells(line, rows), _styles(sheet, rows, line)) for line in lines]
    size = _size(len(area.rows), len(area.columns), len(rows), len(lines))
    return _tag("b", sheet.name) + _table(list(map(column_letters, lines)), rows.tolist(), columns) + _note(size)


def _shown(span: range, first: int, colored: Iterable[Lines], more: int) -> Lines:
    if len(span) <= first + more:
        return np.array(span)
    later = [own[(own >= span[first]) & (own < span.stop)][:more] for own in colored]
    extra = np.unique(np.concatenate([np.empty(0, np.int64), *later]))[:more]
    return np.concatenate([np.array(span[:first]), extra.astype(np.int64)])


def _styles(sheet: Sheet, rows: Lines, column: int) -> list[str]:
    painted = [fill for fill in sheet.fills if fill.color or fill.origin is not Origin.FILLED]
    is_filled = top_layers([fill for fill in sheet.fills if fill.origin is Origin.FILLED], rows, column) >= 0
    colors = [painted[layer].color if layer >= 0 else None for layer in top_layers(painted, rows, column).tolist()]
    return [_background(color) + "font-style:italic;" * bool(own) for color, own in zip(colors, is_filled, strict=True)]


def _background(color: str | None) -> str:
    """The text gets a color too, since the notebook's own may be light or dark."""
    if color is None:
        return ""
    is_dark = np.dot(list(bytes.fromhex(color[1:])), [0.299, 0.587, 0.114]) < 128
    return f"background:{color};color:{'#fff' if is_dark else '#000'};"


def _cells(values: "pd.Series[Any]", styles: Sequence[str]) -> list[str]:
    cells = []
    for value, style in zip(values.astype(object).tolist(), styles, strict=True):
        text = "" if pd.isna(value) is True else f"{value:.10g}" if isinstance(value, float) else cell_text(value)
        side = "left" if isinstance(value, str) else "right"
        cells.append(_tag("td", _cut(text, _CELL_LENGTH), f"{_CELL}text-align:{side};{style}"))
    return cells


def _table(headers: Sequence[str], labels: Sequence[object], columns: Sequence[Sequence[str]]) -> str:
    def heading(text: object) -> str:
        return _tag("th", _cut(str(text), _CELL_LENGTH), f"{_CELL}{_FAINT}text-align:center")

    rows = [["".join(map(heading, ["", *headers]))], *zip(map(heading, labels), *columns, strict=True)]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return f'<div style="overflow-x:auto"><table style="border-collapse:collapse;margin:4px 0">{body}</table></div>'


def _size(rows: int, columns: int, shown_rows: int, shown_columns: int) -> str:
    parts = (("row", rows, shown_rows), ("column", columns, shown_columns))
    return ", ".join(f"{f'{shown} of ' * (shown < n)}{n:,} {noun}{'s' * (n != 1)}" for noun, n, shown in parts)


def _text(text: str, font: str) -> str:
    lines = text.splitlines()
    shown = [_cut(line, _LINE_LENGTH) for line in lines[:_LINES]] + _rest(len(lines) - _LINES)
    return _tag("div", "\n".join(shown), f"white-space:pre-wrap;font-family:{font};margin:4px 0")


def _list(title: str, items: Sequence[str], count: int) -> str:
    shown = "".join(_tag("li", _cut(item, _LINE_LENGTH)) for item in [*items, *_rest(count - len(items))])
    return f'{_tag("b", title)}<ul style="margin:4px 0">{shown}</ul>' if count else ""


def _rest(count: int) -> list[str]:
    return [f"... and {count:,} more"] if count > 0 else []


def _note(text: str) -> str:
    return _tag("div", _cut(text, _LINE_LENGTH), f"{_FAINT}margin-bottom:8px") if text else ""


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _tag(name: str, text: str, style: str = "") -> str:
    return f'<{name} style="{escape(style)}">{escape(text)}</{name}>'


def _page(*parts: str) -> str:
    """The classes keep MathJax from setting the text between two dollar signs as a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
