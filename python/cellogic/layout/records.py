"""Tells a table's records from its totals, its notes, and its header printed again."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from cellogic.cells.grid import Lines
from cellogic.cells.options import ReadOptions
from cellogic.layout.headers import Header
from cellogic.layout.regions import Region
from cellogic.layout.sections import SUBTOTAL, find_headings, find_subtotals, sums_up
from cellogic.layout.spelling import matches
from cellogic.layout.survey import Row, Shape, Survey, holds_values, shapes_in

_FOOT_ROWS = 30
_DEPTH = 12
_TOTAL_WORDS = (
    r"(?:grand |sub[- ]?|overall )?totals?|sum|summe|gesamt(?:summe)?|insgesamt|totaal|totale|somme|suma|合計|合计"
)
_TOTAL = re.compile(rf"(?:{_TOTAL_WORDS}|total général|total general) ?:?", re.IGNORECASE)
_SUMMARY = re.compile(rf"\b(?:{_TOTAL_WORDS}|average|avg|mean|median|min(?:imum)?|max(?:imum)?|count|all)\b", re.I)
_NOTE = re.compile(
    r"(?:sources?|notes?|nb|quelle|fuente|remarks?|legend) ?:|[*†©]+ ?\w|# |\(?\d+ (?:rows?|records?)\b|[-=_`]{3,}"
    r"|(?:(?:report |data )?(?:generated|exported|printed|created|prepared|updated)(?::| (?:on|by|at|from)\b| \d))"
    r"|end of (?:report|file|data|table)|page \d+ of",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Body:
    records: Lines
    totals: tuple[int, ...] = ()
    headings: tuple[int, ...] = ()


def find_body(survey: Survey, region: Region, header: Header, options: ReadOptions) -> Body:
    lines, counts = region.lines[header.first_record :], region.counts[header.first_record :]
    if len(lines) < 2:
        return Body(lines)
    foot = survey.rows(lines[-_FOOT_ROWS - _DEPTH :], region.columns)
    start = len(lines) - len(foot)
    width = max(map(len, [*header.levels, *foot]))
    totals: list[int] = []
    while len(foot) > 1:
        row, above = foot[-1], foot[:-1]
        if _is_total(survey, row, above, lines[: start + len(above)], options):
            totals.append(row.line)
        elif row and not _is_note(survey, row, above, width, counts[: start + len(above)]):
            break
        foot.pop()
    lines = lines[: start + len(foot)]
    lone, columns = lines[counts[: len(lines)] == 1], list(region.columns)
    repeats, named = _interruptions(survey, region, header, lines)
    subtotals = find_subtotals(survey, columns, lines, named, sorted(totals), options)
    if repeats or subtotals:
        lines = lines[~np.isin(lines, repeats + subtotals)]
    if headings := find_headings(survey, columns, lines, lone, subtotals) if header.levels else []:
        lines = lines[~np.isin(lines, headings)]
    return Body(lines, tuple(sorted(totals + subtotals)), tuple(headings))


def _is_note(survey: Survey, row: Row, above: list[Row], width: int, counts: Lines) -> bool:
    """A row with one cell is often a record that waits to be filled in, so a note must show more than that."""
    full = [other for other in above if len(other) > 1][-_DEPTH:] if width > 1 else above[-_DEPTH:]
    last = full[-1].line if full else above[-1].line
    since = sum(other.line > last for other in above)
    gap = row.line - last - since - 1
    spaced_out = len(full) > 2 and full[-1].line - full[0].line >= 2 * (len(full) - 1)
    apart = gap > 0 and not spaced_out
    if len(row) > 2 or (len(row) == 2 and width == 2 and not (apart and row.lead.endswith(":"))):
        return False
    mostly_full = 2 * int((counts > 1).sum()) > len(counts)
    if _NOTE.match(row.lead) and not any(_NOTE.match(other.texts.get(row.left, "")) for other in full):
        return apart or (row.lead.endswith(":") if len(row) == 2 else mostly_full or holds_values(full, row.left))
    if len(row) == 2:
        return apart and row.lead.endswith(":")
    if width == 1 or not full:
        return gap > 100
    if not row.is_lone_text:
        return gap > 10 and mostly_full
    merged = survey.merged(row.line, row.left)
    if (merged and merged.right > merged.left) or not shapes_in(above, row.left):
        return True
    longest = max(len(other.texts.get(row.left, "").split()) for other in full)
    wordy = len(row.lead.split()) > max(3, 2 * longest)
    if holds_values(full, row.left):
        return since < 4 and (apart or (mostly_full and " " in row.lead))
    return (mostly_full and wordy and (apart or width > 2)) or (apart and since < 4 and width > 2 and mostly_full)


def _is_total(survey: Survey, row: Row, above: list[Row], earlier: Lines, options: ReadOptions) -> bool:
    labels = [column for column, shape in row.shapes.items() if shape is Shape.TEXT]
    figures = [column for column, shape in row.shapes.items() if shape is Shape.NUMBER]
    if len(labels) > 1 or Shape.MOMENT in row.shapes.values():
        named = _TOTAL.fullmatch(row.lead) and all(other.lead != row.lead for other in above)
        return bool(named) and any(sums_up(survey, row, column, earlier, options) for column in figures)
    apart = row.line > above[-1].line + 1
    if not labels:
        # With no word to go by, every figure must be its column's sum, and the record's name must be missing.
        nameless = all(other.left < row.left for other in above[-3:])
        evident = len(earlier) > 2 or len(figures) > 1 or apart
        return (
            nameless and evident and bool(figures) and all(sums_up(survey, row, c, earlier, options) for c in figures)
        )
    label = row.texts[labels[0]]
    if apart and figures and len(row) < len(above[-1]) and holds_values(above, labels[0]):
        return True  # such as a closing balance, named in the column of dates
    if not _SUMMARY.search(label) or any(
        other.texts.get(labels[0]) == label for other in above if len(other) > len(row)
    ):
        return False
    recurs = any(other.texts.get(labels[0]) == label for other in above)
    if _TOTAL.fullmatch(label) and not recurs:
        return len(row) > 1 or max(map(len, above)) > 1
    if figures and (label.endswith(":") or holds_values(above, labels[0])):
        return True
    # "Max" and "Total Recall" are names, unless the row is set off or its figures bear the word out.
    set_off = apart or (survey.is_bold(row) and not survey.is_bold(above[0]))
    if set_off and figures and not recurs and (_SUMMARY.fullmatch(label) or "total" in label.lower()):
        return label.lower() not in ("max", "min") or _follows_total(above)
    if figures and not recurs and _SUMMARY.fullmatch(label) and _follows_total(above):
        return True
    mean = bool(re.search("average|avg|mean", label, re.IGNORECASE))
    return len(earlier) > 1 and not recurs and any(sums_up(survey, row, c, earlier, options, mean) for c in figures)


def _follows_total(above: list[Row]) -> bool:
    return any(_SUMMARY.fullmatch(row.lead.rstrip(":")) and len(row.lead) > 3 for row in above[-4:])


def _interruptions(survey: Survey, region: Region, header: Header, lines: Lines) -> tuple[list[int], Lines]:
    """The lines among the records that repeat the header, and those that are labelled as subtotals."""
    names = header.levels[-1] if header.levels else Row(0, {})
    column = names.left if len(names) > 1 else min(region.columns)
    cells = survey.grid.cells(column, lines)
    repeats = []
    if len(names) > 1 and isinstance(name := names.cells[column], str):
        alike = survey.rows(lines[(cells == name).to_numpy(bool, na_value=False)], region.columns)
        repeats = [row.line for row in alike if row.texts == names.texts]
    is_named = _say_subtotal(cells)
    # Where the first cell is empty, the label may stand in the next column.
    for beside in [at for at in region.columns if at > column][:1]:
        if (is_empty := cells.isna().to_numpy()).any():
            is_named[is_empty] = _say_subtotal(survey.grid.cells(beside, lines[is_empty]))
    if (first := min(region.columns)) < column:  # a column of labels often has no header
        is_named |= _say_subtotal(survey.grid.cells(first, lines))
    return repeats, lines[is_named]


def _say_subtotal(cells: "pd.Series[Any]") -> NDArray[np.bool_]:
    if cells.dtype == object:
        texts = pa.array([cell if isinstance(cell, str) else "" for cell in cells.tolist()], pa.large_string())
    elif isinstance(cells.dtype, pd.StringDtype):
        texts = pa.array(cells.fillna(""))
    else:
        return np.zeros(len(cells), bool)
    return np.array(matches(texts, SUBTOTAL))
