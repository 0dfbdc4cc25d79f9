"""A graph, and the cells that it was read from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.core.workbook import Workbook
from cellogic.engines import Variable
from cellogic.tasks.cluster.space import Encoding

Form = Literal["edges", "adjacency", "neighbors", "columns", "rows"]
Weights = Any  # a scipy csr_array, for which there are no stubs


class Mentions(NamedTuple):
    """The cells of a table that stand for nodes, so that a color on one colors its node. -1 is no node."""

    table: Table
    cells: dict[str, Lines]  # by column, the node of each row
    headers: dict[str, int]


@dataclass(frozen=True, eq=False)
class Graph:
    book: Workbook  # with a sheet of nodes, if it had none
    form: Form
    weights: Weights  # symmetric and not negative, with an empty diagonal
    names: "pd.Index[str]"
    nodes: Table  # a row per node
    frame: pd.DataFrame  # what the answer shows of each node
    mentions: tuple[Mentions, ...]
    notes: tuple[str, ...]
    ends: tuple[Table, Lines, Lines] | None = None  # an edge table, and the nodes of each of its rows
    space: tuple[Encoding, Floats] | None = None  # the points of a neighbor graph
    series: Floats | None = None  # what was correlated: a row of length 1 for each node, in any order

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def degrees(self) -> Floats:
        return np.asarray(self.weights.sum(axis=1), float)

    def find(self, nodes: Iterable[object]) -> Lines:
        """The positions of nodes as a user names them. Where no node has a number for a name, one is a sheet row."""
        given = [node.name if isinstance(node, Variable) else node for node in nodes]
        named = [node if pd.api.types.is_scalar(node) else str(node) for node in given]
        found = positions_among(texts(pd.Series(named, dtype=object)), self.names)
        for place in np.flatnonzero(found < 0).tolist():
            if not isinstance(node := given[place], int | np.integer) or self.names.str.isdigit().any():
                raise BadInput(f"The graph has no node {node!r}. Its nodes include {', '.join(self.names[:5])}.")
            found[place] = self.nodes.positions([int(node)])[0]
        return found


def texts(values: "pd.Series[Any]") -> "pd.Index[str]":
    """Values as names: 7.0 is "7", outer spaces are dropped, and a blank is ""."""
    if pd.api.types.is_integer_dtype(values) and not values.hasnans:
        written = values.to_numpy().astype(str)
    else:
        codes, distinct = pd.factorize(values)
        names = [str(int(v) if isinstance(v, float) and v.is_integer() else v).strip() for v in distinct.tolist()]
        written = np.array([*names, ""], object)[codes]
    found: pd.Index[str] = pd.Index(written, dtype="str")
    return found


def positions_among(wanted: "pd.Index[str]", names: "pd.Index[str]") -> Lines:
    """Where each name is, as it is spelled or else in another letter case. -1 is nowhere."""
    found = np.full(len(wanted), -1)
    for fold in (False, True):
        if len(missing := np.flatnonzero(found < 0)):
            have, want = (names.str.lower(), wanted[missing].str.lower()) if fold else (names, wanted[missing])
            first = np.flatnonzero(~have.duplicated())
            found[missing] = np.append(first, -1)[have[first].get_indexer(want)]
    return found


def undirected(weights: Weights) -> tuple[Weights, list[str]]:
    """The ties without direction and loops, and notes on what that dropped."""
    weights = sparse.csr_array(weights, dtype=float)
    loops = np.count_nonzero(weights.diagonal())
    weights = sparse.csr_array(weights - sparse.diags_array(weights.diagonal()))
    weights.eliminate_zeros()
    if weights.nnz and not 1e-100 <= weights.max() <= 1e100:  # their squares must still be floats
        raise BadInput(f"The strongest tie is {weights.max():.3g}. Scale the strengths, so that it is nearer to 1.")
    notes = [f"{loops:,} ties of a node to itself were left out."] if 0 < loops < weights.shape[0] else []
    both = weights + (back := sparse.csr_array(weights.T))
    if both.nnz == weights.nnz > 0 and abs(weights - back).max() <= 1e-9 * weights.max():
        return both / 2, notes
    if both.nnz < 2 * weights.nnz:
        notes.append("Directions were left out: the ties of two nodes to each other are added.")
    return both, notes


def strengths(table: Table, column: Column, values: Floats) -> Floats:
    """The values of a column, if each is the strength of a tie."""
    column.require_unambiguous()
    if len(wrong := np.flatnonzero(~(np.isfinite(values) & (values >= 0)))):
        raise BadInput(f"{table.address(int(wrong[0]), column)} is no strength of a tie. Give a number, 0 or more.")
    return values
