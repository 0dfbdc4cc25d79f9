"""Minimal modification: from a given clustering, move the fewest rows that meet the hints and the colors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cellogic.cells.colors import NAMED
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.measures import labels
from cellogic.cells.table import Table
from cellogic.core.result import Result
from cellogic.engines import Deadline
from cellogic.tasks.cluster.answer import Clustered, Move
from cellogic.tasks.cluster.constraints.assigning import assign
from cellogic.tasks.cluster.constraints.hints import Hint, Link
from cellogic.tasks.cluster.hinted import Placement, problem_of
from cellogic.tasks.cluster.sketch import MOST_CLUSTERS, VERB, Group, completed


class Start(NamedTuple):
    clusters: list[Group]
    labels: Lines  # -1 for a row that has no cluster yet
    column: str | None = None

    def moves(self, table: Table, after: Lines) -> list[Move]:
        rows = np.flatnonzero((self.labels >= 0) & (self.labels != after))
        names = [cluster.name for cluster in self.clusters]
        return [Move(int(table.lines[row]), names[self.labels[row]], names[after[row]]) for row in rows]


def read_start(start: str | Result[Any], table: Table) -> Start:
    if isinstance(start, str):
        return _of_column(start, table)
    if not isinstance(start, Clustered) or start.model.verb != VERB:
        raise BadInput("start is the name of a column of clusters, or a result of cluster.")
    _require_same_rows(start.frame, table)
    colors = start.model.colors
    clusters = [Group(name, colors[name], np.flatnonzero(start.labels == n)) for n, name in enumerate(colors)]
    if empty := [cluster.name for cluster in clusters if not len(cluster.positions)]:
        raise BadInput(f"Cluster {empty[0]} has no rows in the result to start from. Start from its column instead.")
    return Start(clusters, start.labels)


def _require_same_rows(earlier: pd.DataFrame, table: Table) -> None:
    """A result is matched by position, which suits a table with edited cells, but not a sorted or a longer one."""
    shared = [column for column in table.columns if column.name in earlier]
    if len(earlier) == len(table) and shared:
        pairs = [(column.values, earlier[column.name].set_axis(column.values.index)) for column in shared]
        kept = [(now.astype("str").fillna("") == then.astype("str").fillna("")).mean() for now, then in pairs]
        if np.mean(kept) >= 0.75:
            return
    raise BadInput(
        f"The result to start from is of other rows than {table.name!r}, or in another order. "
        "Keep its clusters in a column of the table, and give that column's name as start."
    )


def _of_column(name: str, table: Table) -> Start:
    """The clusters keep their names, as first spelled."""
    column = table.column(name)
    codes = pd.factorize(labels(column))[0]
    if not 0 <= codes.max() < MOST_CLUSTERS:
        raise BadInput(f"Column {column.name!r} holds no clustering: it needs from 1 to {MOST_CLUSTERS} values.")
    members = [np.flatnonzero(codes == code) for code in range(codes.max() + 1)]
    names = [str(column.values.iloc[rows[0]]).strip() for rows in members]
    hued = [Group(name, NAMED[name], rows) for name, rows in zip(names, members, strict=True) if name in NAMED]
    spare = iter(completed(hued, len(names))[len(hued) :])
    clusters = [Group(n, NAMED.get(n) or next(spare).color, rows) for n, rows in zip(names, members, strict=True)]
    return Start(clusters, codes, column.name)


def fewest_moves(
    free: Placement, start: Start, colored: Sequence[Group], hints: Sequence[Hint], deadline: Deadline
) -> Placement:
    """A row in the color that names a cluster goes to that cluster. Other colors only hold rows together or apart."""
    rows = {group.name: group.positions for group in colored if group.name in NAMED}
    pinned = [rows.get(cluster.name, np.empty(0, np.int64)) for cluster in start.clusters]
    links = [Link.of_colors([group.positions for group in colored])] if colored else []
    problem = replace(problem_of(free.costs, [*hints, *links], pinned), start=start.labels)
    return free.under(assign(problem, deadline))
