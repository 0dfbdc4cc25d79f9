"""Where a sheet's bands lie. Tables are the first guess, but a formula reads whatever stands on its row."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Table

_REACH = 50  # how many filled columns to either side of a table its formulas may read
_SHORTEST_LIST = 4
_MOST_LISTS = 12  # of one sheet


@dataclass(frozen=True)
class Extent:
    table: Table
    rows: range
    columns: Sequence[int]  # every column that is filled on these rows, from the first to the last
    own: frozenset[int]  # those that no other extent has a better claim to


def find_extents(sheet: Sheet, tables: Sequence[Table]) -> Iterator[Extent]:
    """An extent for each table, and one for each list that lies in no table."""
    filled = sheet.grid.rows
    claimed: dict[int, list[range]] = defaultdict(list)
    for table in tables:
        rows, columns = _body(table)
        top = rows.start if table.by_row else min([rows.start, *table.header_lines])
        bottom = rows.stop if table.by_row else max([rows.stop, *(line + 1 for line in table.total_lines)])
        for column in [*columns, *table.header_lines] if table.by_row else columns:
            claimed[column].append(range(top, bottom))

    def loose(column: int) -> Lines:
        found = filled[column]
        for rows in claimed[column]:
            found = found[(found < rows.start) | (found >= rows.stop)]
        return found

    def extent(table: Table, rows: range, columns: Sequence[int]) -> Extent:
        there = [column for column in filled if _count(filled[column], rows)]
        first, last = np.searchsorted(there, [columns[0], columns[-1]])
        near = there[max(0, first - _REACH) : last + _REACH + 1]
        strays = [c for c in near if c not in columns and 2 * _count(loose(c), rows) > _count(filled[c], rows)]
        for column in strays:
            claimed[column].append(rows)
        return Extent(table, rows, near, frozenset([*columns, *strays]))

    yield from (extent(table, *_body(table)) for table in tables)
    for _ in range(_MOST_LISTS):
        runs = [(_longest_run(loose(column)), column) for column in filled]
        rows, column = max(runs, key=lambda run: len(run[0]), default=(range(0), 0))
        if len(rows) < _SHORTEST_LIST:
            return
        claimed[column].append(rows)
        yield extent(Table(sheet.name, sheet.name, (), np.array(rows), range(0)), rows, [column])


def _body(table: Table) -> tuple[range, Sequence[int]]:
    """The sheet rows and columns of the records."""
    along, lines = range(int(table.lines[0]), int(table.lines[-1]) + 1), [column.line for column in table.columns]
    return (range(lines[0], lines[-1] + 1), along) if table.by_row else (along, lines)


def _count(filled: Lines, rows: range) -> int:
    return int(filled.searchsorted(rows.stop) - filled.searchsorted(rows.start))


def _longest_run(rows: Lines) -> range:
    if len(rows) < _SHORTEST_LIST:
        return range(0)
    run = max(np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1), key=len)
    return range(int(run[0]), int(run[-1]) + 1)
