"""The table with a row for each node: the user's own, or a new sheet."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.core import editing
from cellogic.core.workbook import Workbook
from cellogic.tasks.cluster.sketch import holds_clusters
from cellogic.tasks.graphs.graph import Mentions, positions_among, texts

_LEAST_LISTED = 0.5  # the share of the nodes that a table must name, to be a table of nodes


class Listed(NamedTuple):
    book: Workbook
    table: Table
    names: "pd.Index[str]"  # of each of its rows
    places: Lines  # the row of each node that was asked for
    mentions: list[Mentions]
    notes: list[str]


def own_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if not holds_clusters(column.name)]


def whole_rows(table: Table, nodes: Lines) -> Mentions:
    return Mentions(table, {column.name: nodes for column in table.columns}, {})


def listed(book: Workbook, source: Table, values: "pd.Series[Any]", only: bool = False) -> Listed:
    """The table that lists these nodes. It may list others too, unless `only` forbids that.

    Where no table will do, a new sheet lists them, with what the nearest one says of them.
    """
    wanted = texts(values)
    lists = [found for table in book.tables.values() if table is not source if (found := _key(table, wanted))]
    frame, notes = pd.DataFrame({"node": values}), []
    if lists:
        table, key, names, places = max(lists, key=lambda found: ((found[3] >= 0).sum(), -len(found[0])))
        notes = [f"{table.name}: each row describes the node in {key.name!r}."]
        if (places >= 0).all() and not (only and len(names) > len(wanted)):
            mentions = [whole_rows(other, positions_among(own, names)) for other, _, own, _ in lists]
            return Listed(book, table, names, places, mentions, notes)
        described = table.frame[[column.name for column in own_columns(table)]]
        frame = described.reindex(places).reset_index(drop=True).assign(**{key.name: values})
        if not only and len(others := np.setdiff1d(np.arange(len(table)), places)):
            frame, wanted = pd.concat([frame, described.iloc[others]], ignore_index=True), wanted.append(names[others])
    book = editing.with_table_sheet(book, "nodes", frame)
    mentions = [whole_rows(other, positions_among(own, wanted)) for other, _, own, _ in lists]
    return Listed(book, book.tables_on(list(book.sheets)[-1])[0], wanted, np.arange(len(values)), mentions, notes)


def _key(table: Table, wanted: "pd.Index[str]") -> tuple[Table, Column, "pd.Index[str]", Lines] | None:
    """The column that names most of the nodes, each once."""
    best, most = None, _LEAST_LISTED * len(wanted)
    for column in own_columns(table)[:12] if len(table) >= most else []:
        if column.values.is_unique and (names := texts(column.values)).is_unique:
            places = positions_among(wanted, names)
            if (count := (places >= 0).sum()) > most:
                best, most = (table, column, names, places), count
    return best
