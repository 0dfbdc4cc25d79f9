"""A table with a row for each tie."""

import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import sparse

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Column, Table
from cellogic.core.workbook import Workbook
from cellogic.tasks.graphs.graph import Graph, Mentions, strengths, texts, undirected
from cellogic.tasks.graphs.nodes import listed, own_columns

_END_WORDS = [("source", "target"), ("from", "to"), ("src", "dst"), ("origin", "destination"), ("sender", "receiver")]
_END_WORDS += [("sender", "recipient"), ("source", "destination"), ("parent", "child"), ("u", "v")]
_WEIGHT = re.compile(r"(edge.?)?(w|weights?|strength|count|value|similarity|frequency)", re.IGNORECASE)
_NO_WEIGHT = re.compile(r"(\b|_)(id|year|since|time|timestamp|dist|distance|cost|length|km|miles)(\b|_)", re.IGNORECASE)
_NAMING = ("text", "integer", "mixed")
_SAMPLE = 20_000
_FEW_VALUES = 5  # two columns of yes and no share their values, and are no ends


def edge_columns(table: Table) -> list[Column] | None:
    """The two ends and, if there is one, the weight. None if the table does not look like a list of ties."""
    columns = own_columns(table)
    naming = [column for column in columns[:12] if _may_name(column)]
    pairs = list(combinations(naming, 2))
    ends = next((pair for pair in pairs if _are_called_ends(*pair)), None)
    ends = ends or next((pair for pair in pairs if _hold_ends(*pair, columns)), None)
    if ends is None:
        return None
    numeric = [c for c in columns if c not in ends and c.kind in ("integer", "number", "mixed")]
    weight = [column for column in numeric if _WEIGHT.fullmatch(column.name.strip())]
    if not weight and len(columns) == 3:
        weight = [column for column in numeric if not _NO_WEIGHT.search(column.name)]
    return [*ends, *weight[:1]]


def _may_name(column: Column) -> bool:
    return column.kind in _NAMING or (column.kind == "number" and not (np.floor(column.numbers) < column.numbers).any())


def _are_called_ends(first: Column, second: Column) -> bool:
    one, other = (re.findall(r"[^\W_]+", column.name.lower()) for column in (first, second))
    return any(a in one and b in other for pair in _END_WORDS for a, b in (pair, pair[::-1]))


def _hold_ends(first: Column, second: Column, columns: Sequence[Column]) -> bool:
    is_narrow = len(columns) <= 3 and list(columns[:2]) == [first, second]
    are_texts = {first.kind, second.kind} <= {"text", "mixed"}
    if not are_texts and (not is_narrow or (first.name.lower(), second.name.lower()) == ("x", "y")):
        return False
    one, other = (set(texts(c.values.drop_duplicates()[:_SAMPLE]).str.lower()) - {""} for c in (first, second))
    if len(one & other) > 0.05 * min(len(one), len(other)):
        return is_narrow or len(one | other) >= _FEW_VALUES
    # Two kinds of node, such as people and the events that they went to. Names that never repeat head records.
    return are_texts and is_narrow and not first.values.is_unique


def edge_graph(book: Workbook, table: Table, columns: Sequence[Column]) -> Graph:
    first, second, *weight = columns
    written = pd.concat([first.values, second.values], ignore_index=True)
    # Nodes are numbered in reading order.
    written = written.iloc[np.arange(len(written)).reshape(2, -1).T.ravel()].reset_index(drop=True)
    spellings, distinct = pd.factorize(written)
    spelled = texts(pd.Series(distinct))
    merged, _ = pd.factorize(spelled.str.lower().where(spelled != ""))
    kept = np.flatnonzero(~pd.Index(merged).duplicated() & (merged >= 0))
    if not len(kept):
        raise BadInput(f"Table {table.name!r} names no node in {first.name!r} and {second.name!r}.")
    known = listed(book, table, pd.Series(distinct[kept]))
    ends = np.append(np.append(known.places, -1)[merged], -1)[spellings].reshape(-1, 2)

    whole = (ends >= 0).all(axis=1)
    values = strengths(table, weight[0], np.where(whole, weight[0].numbers, 0)) if weight else np.ones(len(table))
    count = len(known.names)
    weights, notes = undirected(sparse.coo_array((values[whole], tuple(ends[whole].T)), shape=(count, count)))
    strength = f"as strong as {weight[0].name!r} says" if weight else "all equally strong"
    notes.insert(0, f"{table.name}: each row is a tie between {first.name!r} and {second.name!r}, {strength}.")
    if len(halves := table.lines[(ends >= 0).sum(axis=1) == 1]):
        notes.append(f"{len(halves):,} rows name one node only, and are no ties. The first is row {halves[0]}.")
    if len(variants := spelled[(merged >= 0) & (spelled != spelled[kept[merged]])]):
        notes.append(f"Names that differ only in letter case are one node, such as {variants[0]!r}.")
    mentions = (Mentions(table, {first.name: ends[:, 0], second.name: ends[:, 1]}, {}), *known.mentions)
    nodes, rows = known.table, (table, ends[:, 0], ends[:, 1])
    return Graph(known.book, "edges", weights, known.names, nodes, nodes.frame, mentions, (*notes, *known.notes), rows)
