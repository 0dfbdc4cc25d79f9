"""The rows that divide a table's records into sections: headings above them, and subtotals below."""

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.cells.options import ReadOptions
from cellogic.layout.columns import typed_column
from cellogic.layout.survey import Row, Shape, Survey

SUBTOTAL = (
    r"(?i)^\s*(?:(?:sub[- ]?)?total|zwischensumme|summe|sous-total|subtotaal|totaal|totale)\b"
    r"|\S (?:(?:sub[- ]?)?total|gesamt):?\s*$"
)
_MOST_TRIED = 8  # sections, and the figures of each
_LONG = 5000  # records: in a longer section only the last figure is tried
_MOST_HEADINGS = 500


def sums_up(survey: Survey, row: Row, column: int, lines: Lines, options: ReadOptions, mean: bool = False) -> bool:
    cells = survey.grid.cells(column, np.append(lines, row.line))
    numbers = typed_column("", column, cells, survey.structure, options).numbers
    parts, figure = numbers[:-1][~np.isnan(numbers[:-1])], numbers[-1]
    if np.count_nonzero(parts) < 2:
        return False
    return bool(np.isclose(parts.mean(), figure, 0.005) if mean else np.isclose(parts.sum(), figure, 1e-9, 0.005))


def find_subtotals(
    survey: Survey, columns: list[int], lines: Lines, named: Lines, foot: list[int], options: ReadOptions
) -> list[int]:
    """Of the `named` lines, whose labels say so, those that are subtotals. `foot` has the totals under the table.

    A gap or a retyped figure spoils some sums, so the sections speak for each other. Where fewer than half of them
    add up in any column, the word is part of the data.
    """
    tried = [row for row in survey.rows(named[:_MOST_TRIED], columns) if _holds_only_figures(row)]
    start, verdicts = 0, []
    for row in [*tried, *survey.rows(foot[:1] if tried and len(named) < _MOST_TRIED else [], columns)]:
        stop = int(lines.searchsorted(row.line))
        figures = _figures(row)[-1 if stop - start > _LONG else -_MOST_TRIED :]
        if stop - start > 1 and figures:
            holds = any(sums_up(survey, row, at, lines[start:stop], options) for at in reversed(figures))
            # Its first line may be a heading. A section with a gap in each column says nothing against the others.
            if holds or any(survey.grid.cells(at, lines[start + 1 : stop]).notna().all() for at in figures):
                verdicts.append(holds)
        start = stop + 1
    if not any(verdicts) or 2 * sum(verdicts) < len(verdicts):
        return []
    return [row.line for row in survey.rows(named, columns) if _holds_only_figures(row)]


def _figures(row: Row) -> list[int]:
    return [column for column, shape in row.shapes.items() if shape is Shape.NUMBER]


def _holds_only_figures(row: Row) -> bool:
    """But for its label."""
    shapes = list(row.shapes.values())
    return len(row) > 1 and shapes.count(Shape.TEXT) == 1 and {*shapes} <= {Shape.TEXT, Shape.NUMBER, Shape.GAP}


def find_headings(survey: Survey, columns: list[int], lines: Lines, lone: Lines, subtotals: list[int]) -> list[int]:
    """Of the `lone` lines, which hold one cell, those that head a section of figures.

    Any of them could be a record that waits to be filled in. So they must be bold above plain records, or else open
    every section that a subtotal closes.
    """
    if not 0 < len(lone) <= min(_MOST_HEADINGS, len(lines) / 2):
        return []
    lone = lone[lone < lines[-1]]
    pairs = zip(survey.rows(lone, columns), survey.rows(lines[lines.searchsorted(lone) + 1], columns), strict=True)
    above = [(row, below) for row, below in pairs if row.is_lone_text and row.left <= below.left]
    bold = {row.line for row, below in above if _figures(below) and survey.is_bold(row) and not survey.is_bold(below)}
    starts = lines.searchsorted([0, *subtotals])
    firsts = set(lines[starts[starts < len(lines)]].tolist())
    opening = firsts & {row.line for row, _ in above}
    return sorted(bold | (opening if len(opening) >= max(2, len(firsts) - 1) else set()))
