"""Cuts a sheet, along empty rows and columns, into regions that hold one table at most."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

import numpy as np
import pandas as pd

from cellogic.cells.address import Area
from cellogic.cells.grid import Lines
from cellogic.layout.labels import are_labels, contrast
from cellogic.layout.survey import Row, Shape, Survey, holds_values, shape_of, shapes_in

_TITLE_ROWS = 3
_REMARKS = {"unknown", "pending", "absent", "tbd", "tba", "tbc", "error", "cancelled", "closed", "free", "x"}
_MOST_SUSPECTS = 50  # words among values that are checked for being a header
_DEPTH = 6  # rows that show what a column holds


@dataclass(frozen=True, eq=False)
class Region:
    """Some cells of a sheet: the filled rows of each column that has any, from left to right."""

    columns: dict[int, Lines]

    @cached_property
    def _tally(self) -> tuple[Lines, Lines]:
        top = min(rows[0] for rows in self.columns.values())
        height = max(rows[-1] for rows in self.columns.values()) - top + 1
        if height > 4 * self.size:
            return np.unique(np.concatenate(list(self.columns.values())), return_counts=True)
        counts = np.zeros(height, np.int64)
        for rows in self.columns.values():
            unbroken = rows[-1] - rows[0] + 1 == len(rows)
            counts[slice(rows[0] - top, rows[-1] - top + 1) if unbroken else rows - top] += 1
        return np.flatnonzero(counts) + top, counts[counts > 0]

    @property
    def lines(self) -> Lines:
        """The rows that hold anything."""
        return self._tally[0]

    @property
    def counts(self) -> Lines:
        """How many cells each of `lines` holds."""
        return self._tally[1]

    @property
    def size(self) -> int:
        return sum(map(len, self.columns.values()))

    def between(self, top: int, bottom: int) -> "Region":
        cut = {at: rows[slice(*rows.searchsorted([top, bottom + 1]))] for at, rows in self.columns.items()}
        return Region({at: rows for at, rows in cut.items() if len(rows)})

    def inside(self, area: Area) -> "Region":
        columns = {at: rows for at, rows in self.columns.items() if at in area.columns}
        return Region(columns).between(area.top, area.bottom)

    def outside(self, area: Area) -> "Region":
        cut = {
            at: rows[(rows < area.top) | (rows > area.bottom)] if at in area.columns else rows
            for at, rows in self.columns.items()
        }
        return Region({at: rows for at, rows in cut.items() if len(rows)})


def split(survey: Survey, region: Region) -> Iterator[Region]:
    waiting = [region] if region.columns else []
    while waiting:
        whole = waiting.pop()
        pieces = _side_by_side(survey, whole)
        pieces = pieces if len(pieces) > 1 else _stacked(survey, whole)
        pieces = pieces if len(pieces) > 1 else _abutting(survey, whole)
        if len(pieces) > 1:
            waiting += pieces
        else:
            yield whole


def _side_by_side(survey: Survey, region: Region) -> list[Region]:
    runs: list[dict[int, Lines]] = []
    for column, rows in region.columns.items():
        if not runs or column - 1 not in runs[-1]:
            runs.append({})
        runs[-1][column] = rows
    groups = [runs[0]]
    for left, right in pairwise(map(Region, runs)):
        if _belong_together(survey, left, right):
            groups[-1] = groups[-1] | right.columns
        else:
            groups.append(right.columns)
    return [Region(group) for group in groups]


def _belong_together(survey: Survey, left: Region, right: Region) -> bool:
    """Whether the empty column between two regions is a spacer inside one table."""
    lines = [side.lines[side.counts >= min(2, len(side.columns))] for side in (left, right)]
    shared = int(np.isin(lines[0], lines[1]).sum()) if len(lines[0]) and len(lines[1]) else 0
    longest = max(map(len, lines))
    narrow = min(len(left.columns), len(right.columns)) == 1
    if survey.structure.untyped:
        # Only a full block that starts lower, or has a header like its neighbor's, is a table apart.
        if narrow or shared == longest or min(map(len, lines)) < 3:
            return True
        return lines[0][0] == lines[1][0] and not _share_a_header(survey, left, right, int(lines[0][0]))
    if min(right.columns) - max(left.columns) > 2 or shared < 2 or shared < (0.7 if narrow else 1) * longest:
        return False
    if _share_a_header(survey, left, right, int(max(lines[0][0], lines[1][0]))):
        return False
    # Two short tables may be equally long by chance. Each then starts with its own names or keys.
    body = survey.rows(lines[1][1:_DEPTH], right.columns)
    first = min(right.columns)
    keyed = shapes_in(body, first).count(Shape.TEXT) > 1 or [row.lead for row in body[:2]] == ["1", "2"]
    return narrow or longest > 20 or not keyed


def _share_a_header(survey: Survey, left: Region, right: Region, line: int) -> bool:
    heads = [survey.rows([line], side.columns)[0] for side in (left, right)]
    return all(map(are_labels, heads)) and not set(heads[0].texts.values()).isdisjoint(heads[1].texts.values())


def _stacked(survey: Survey, region: Region) -> list[Region]:
    """Empty rows end a table only where a new header follows them."""
    lines = region.lines
    starts = np.flatnonzero(np.diff(lines) > 1) + 1
    bounds = np.concatenate([[0], starts, [len(lines)]])
    cuts = [0]
    for band in np.flatnonzero(np.diff(bounds)[1:] > 1) + 1:
        start, stop, before = int(bounds[band]), int(bounds[band + 1]), int(bounds[band - 1])
        if not _opens_table(survey, region, cuts[-1], start, stop):
            continue
        has_title_apart = before > cuts[-1] and start - before <= _TITLE_ROWS and region.counts[before:start].max() == 1
        cuts.append(before if has_title_apart else start)
    if len(cuts) == 1:
        return [region]
    return [region.between(lines[start], lines[stop - 1]) for start, stop in pairwise([*cuts, len(lines)])]


def _opens_table(survey: Survey, region: Region, first: int, start: int, stop: int) -> bool:
    """Whether the lines from `start` to `stop` begin a table other than the one that began at `first`."""
    lines, columns = region.lines, region.columns
    counts = region.counts[start:stop][: _TITLE_ROWS + 1].tolist()
    titles = len(list(takewhile(lambda count: count <= (2 if max(counts) > 4 else 1), counts)))
    at = start + titles
    if titles > _TITLE_ROWS or at + 1 >= stop:
        return False
    # Most bands go on with records, which a glance at the cells that a header could hold rules out.
    values = (survey.value(int(lines[at]), column) for column in columns)
    if any(shape_of(value) is Shape.NUMBER and len(str(value).removesuffix(".0")) != 4 for value in values):
        return False
    last, head, following = survey.rows([lines[start - 1], lines[at], lines[at + 1]], columns)
    if last.shapes == head.shapes == following.shapes and not titles and not survey.is_bold(head):
        return False
    head, *below = survey.rows(lines[at : min(stop, at + _DEPTH)], columns)
    if not are_labels(head, below):
        return False
    above = [row for row in survey.rows(lines[max(first, start - _DEPTH) : start], columns) if len(row) > 1]
    if survey.structure.untyped and not titles and _repeats(head, survey.rows(lines[first:start][:_DEPTH], columns)):
        return False
    if contrast(head, below):
        # One word among numbers is a remark in a record, unless the row's other cells are out of place too.
        in_place = any(head.texts[c] == row.texts.get(c) for row in below for c in head.cells)
        in_place |= any(text.lower() in _REMARKS for text in head.texts.values())
        return not in_place or not above or contrast(head, below) > 1
    if not above:
        return bool(titles)
    newly_bold = survey.is_bold(head) and not survey.is_bold(below[0]) and not survey.is_bold(above[-1])
    wider = len(head.cells.keys() - {c for row in above for c in row.cells}) > 0 and len(head) == len(below[0])
    known = {c for row in survey.rows(lines[first:start][:_DEPTH], columns) for c in row.cells}
    turned_to_text = contrast(head, above) > 0 and contrast(below[0], above) > 0
    return newly_bold or turned_to_text or (wider and not head.cells.keys() <= known)


def _abutting(survey: Survey, region: Region) -> list[Region]:
    """With no empty row between two tables, the second shows by its header among the first one's values."""
    lines, columns = region.lines, region.columns
    if len(lines) < 6 or len(columns) < 2:
        return [region]
    top = survey.rows(lines[:_DEPTH], columns)
    first = next(((at, c) for at, row in enumerate(top[:-1]) for c in _shared_values(row, top[at + 1])), None)
    if first is None:
        return [region]
    start, column = first
    for at in start + _worded(survey, column, lines[start:-2])[:_MOST_SUSPECTS]:
        *above, head = survey.rows(lines[max(start, at - _DEPTH) : at + 1], columns)
        titles = len(list(takewhile(lambda row: row.is_lone_text, reversed(above))))
        above, below = above[: len(above) - titles], survey.rows(lines[at + 1 : at + 4], columns)
        if start and len(above) > 1 and _is_new_header(survey, top[start - 1], above, head, below):
            cut = int(at) - titles
            return [region.between(lines[0], lines[cut - 1]), region.between(lines[cut], lines[-1])]
    return [region]


def _shared_values(row: Row, following: Row) -> list[int]:
    values = (Shape.NUMBER, Shape.MOMENT)
    return [at for at, shape in row.shapes.items() if shape in values and following.shapes.get(at) is shape]


def _worded(survey: Survey, column: int, lines: Lines) -> Lines:
    """The places among the lines at which a column of values holds text that starts with a letter."""
    cells = survey.grid.cells(column, lines)
    if cells.dtype == object:
        return np.flatnonzero([isinstance(cell, str) and cell[:1].isalpha() for cell in cells.tolist()])
    if isinstance(cells.dtype, pd.StringDtype):
        return np.flatnonzero(cells.str.slice(0, 1).str.isalpha().to_numpy(bool, na_value=False))
    return np.arange(0)


def _is_new_header(survey: Survey, old: Row, above: list[Row], head: Row, below: list[Row]) -> bool:
    """Words in a record's place may be remarks, so something else must change with them."""
    names = set(head.texts.values())
    if set(head.shapes.values()) != {Shape.TEXT} or not 1 < len(names) == len(head) or head.texts == old.texts:
        return False
    if not are_labels(old) or not contrast(head, below) or any(name.lower() in _REMARKS for name in names):
        return False
    if any(row.texts.get(at) == name for at, name in head.texts.items() for row in [*above, *below]):
        return False
    if any(not row.cells.keys() <= head.cells.keys() for row in below):
        return False
    reshaped = head.cells.keys() != old.cells.keys() and all(len(row) == len(head) for row in below)
    retyped = any(holds_values(above, at) != holds_values(below, at) for at in head.cells if _in_all(at, above + below))
    newly_bold = survey.is_bold(head) and not survey.is_bold(below[0]) and not survey.is_bold(above[-1])
    return reshaped or retyped or newly_bold or not names.isdisjoint(old.texts.values()) or contrast(head, below) > 2


def _in_all(column: int, rows: list[Row]) -> bool:
    return len(shapes_in(rows, column)) == len(rows)


def _repeats(head: Row, earlier: list[Row]) -> bool:
    return any(row.texts == head.texts for row in earlier)
