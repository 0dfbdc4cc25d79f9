"""What a sheet looks like: laid out for people, a graph, or time series."""

import calendar
import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from cellogic.cells.errors import Error
from cellogic.cells.table import Column, Table
from cellogic.core.raw_sheets import row_sketch
from cellogic.core.strokes import may_be_sketch
from cellogic.core.workbook import Workbook

_TOP = 2000  # rows that are looked at
_MOST_TIES = 50_000  # rows, past which a graph's form is not probed
_MOST_COLORED = 2000  # cells of a sketch for `wrangle`
_MONTHS = "|".join(name.lower() for name in (*calendar.month_name[1:], *calendar.month_abbr[1:]))
_PERIOD = re.compile(rf"(?<![^\W_])(?:{_MONTHS}|(?:fy)?(?:19|20)\d\d|[qh][1-4]|w(?:ee)?k? ?\d\d?)(?![^\W_])", re.I)


class Finding(NamedTuple):
    score: float
    reason: str


class Ties(NamedTuple):
    score: float
    reason: str
    are_across: bool | None  # whether ties run between groups rather than within them, if a probe could tell


def mess(book: Workbook, table: Table) -> Finding | None:
    """The strongest sign that the table was laid out for people."""
    names, first = [column.name for column in table.columns], table.columns[0]
    alike = [t for t in book.tables_on(table.sheet) if [column.name for column in t.columns][1:] == names[1:]]
    filled = np.column_stack([column.raw[:_TOP].notna().to_numpy() for column in table.columns])
    headings = filled[:, 0] & ~filled[:, 1:].any(axis=1)
    if len(alike) > 1 and len(names) > 1:
        return Finding(0.8, f"{table.sheet} holds {len(alike)} blocks with the same columns")
    if len(table.header_lines) > 1:
        return Finding(0.8, f"The header of {table.name} takes {len(table.header_lines)} rows")
    is_headed = len(table.heading_lines) >= 2 or (headings.sum() >= 2 and headings[0] and headings.mean() <= 0.5)
    if len(names) > 2 and is_headed:
        return Finding(0.8, f"{table.name} has headings among its rows")
    if _labels_stand_once(first, filled):
        return Finding(0.8, f"{first.name} is written only where it changes")
    if _is_stacked(table):
        return Finding(0.8, f"The same few labels come round again and again down {table.name}")
    periods = [name for name in names if _PERIOD.search(name)]
    if len(periods) >= 3 and 2 * len(periods) >= len(names):
        is_sparse = filled[:, [name in periods for name in names]].mean() < 0.7  # a blank there means none
        return Finding(0.8 if is_sparse else 0.62, f"The headers from {periods[0]} to {periods[-1]} are data")
    if len(table.total_lines) > 1:
        return Finding(0.62, f"{table.name} has subtotals among its rows")
    if table.by_row:
        return Finding(0.62, f"{table.name} has a record in each column")
    return None


def _labels_stand_once(first: Column, filled: "np.ndarray[tuple[int, ...], np.dtype[np.bool_]]") -> bool:
    if first.kind != "text" or filled.shape[1] < 2 or not filled[0, 0] or not filled[:, 1].all():
        return False
    starts = np.flatnonzero(filled[:, 0])
    is_sparse = 2 <= len(starts) <= 0.6 * len(filled) and starts[-1] >= 0.4 * len(filled)
    return bool(is_sparse and first.raw.take(starts).is_unique)


def _is_stacked(table: Table) -> bool:
    """Records as lines of a name and a value, which is why the values are of several kinds."""
    if len(table.columns) != 2 or table.columns[0].kind != "text" or table.columns[1].kind not in ("text", "mixed"):
        return False
    labels = table.columns[0].raw[:_TOP].tolist()
    period = len(set(labels))
    return 2 <= period <= len(labels) / 2 and labels[period:] == labels[:-period]


def colored_records(book: Workbook, sheet: str) -> int:
    """How many colors take cells from several rows, as the sketch of a reshaped row does and no other."""
    layers = [f.within(book.sheets[sheet].grid.area) for f in book.sheets[sheet].fills if may_be_sketch(f, "wrangle")]
    if not 0 < sum(len(rows) * len(columns) for rows, columns in layers) <= _MOST_COLORED:
        return 0
    count = 0
    for places in row_sketch(book, sheet).values():
        rows: dict[int, set[int]] = {}
        for row, column in places:
            rows.setdefault(row, set()).add(column)
        columns = [column for _, column in places]
        # Colored rows repeat their columns, and colored columns have the same cells in each row.
        is_ragged = len({frozenset(own) for own in rows.values()}) > 1
        count += is_ragged and max(map(columns.count, set(columns))) <= 3 and len(rows) <= 4
    return count


def ties(book: Workbook, table: Table) -> Ties | None:
    if len(table) < 5 or (len(table.columns) > 12 and abs(len(table.columns) - len(table)) > 1):
        return None
    from cellogic.tasks.graphs.edges import edge_columns
    from cellogic.tasks.graphs.matrices import is_adjacency

    if is_adjacency(table):
        return Ties(0.8, f"{table.name} is a matrix of ties between {len(table):,} nodes", _are_across(book, table))
    if not (columns := edge_columns(table)):
        return None
    one, other = (set(column.values[:_MOST_TIES].dropna()) for column in columns[:2])
    nodes, shared = len(one | other), len(one & other)
    rows = min(len(table), _MOST_TIES)
    if not 6 <= nodes <= 1.2 * rows or (shared < 0.2 * min(len(one), len(other)) and min(len(one), len(other)) < 8):
        return None
    score = (0.8 if shared else 0.5) if len(table.columns) <= 4 else 0.45
    return Ties(
        score, f"Each row of {table.name} ties {columns[0].name} to {columns[1].name}", _are_across(book, table)
    )


def _are_across(book: Workbook, table: Table) -> bool | None:
    """Communities show as large eigenvalues after the first, and ties across groups as large negative ones."""
    from scipy import sparse
    from scipy.sparse.linalg import ArpackError, eigsh

    from cellogic.tasks.graphs.reading import read_graph

    with suppress(Error, ArpackError):
        if len(table) <= _MOST_TIES and (weights := read_graph(book, table.name).weights).nnz and weights.shape[0] > 5:
            degrees = weights.sum(axis=1)
            scale = sparse.diags_array((degrees + degrees.mean()) ** -0.5)  # or loose ends would stand out most
            start = np.random.default_rng(0).random(len(degrees))
            lowest, second, first = np.sort(eigsh(scale @ weights @ scale, 3, which="BE", v0=start, tol=1e-2)[0])
            if -lowest > 1.1 * second and 2 * second < first:  # one dense core, and no second community
                return True
            return None if 0.95 * second < -lowest < 1.25 * second else bool(-lowest > second)
    return None


def series(table: Table) -> int:
    """How many columns of numbers run along a column of times, if they are enough to be grouped."""
    numeric = sum(column.kind in ("integer", "number") for column in table.columns[1:])
    if numeric < max(6, len(table.columns) - 2) or len(table) < 20:
        return 0
    from cellogic.tasks.graphs.matrices import series_form

    is_ordered = table.columns[0].values.is_monotonic_increasing and table.columns[0].values.is_unique
    return numeric if is_ordered and series_form(table, ()) == "columns" else 0
