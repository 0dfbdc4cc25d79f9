"""Where the nodes lie, which of them are next to each other, and blocks that are in one piece."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import Delaunay, KDTree

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.tasks.blocks.fit import Fit
from cellogic.tasks.graphs.graph import Graph, Weights
from cellogic.tasks.graphs.means import indicator


def places_of(graph: Graph, names: Sequence[str]) -> Floats:
    if not 1 <= len(names) <= 3:
        raise BadInput("positions names one to three columns of the table of nodes, such as x and y.")
    columns = [graph.nodes.column(name) for name in names]
    for column in columns:
        column.require_unambiguous()
        if len(gaps := np.flatnonzero(~np.isfinite(column.numbers))):
            raise BadInput(f"{graph.nodes.address(int(gaps[0]), column)} is no number. Every node needs a position.")
    return np.column_stack([column.numbers for column in columns])


def borders_of(places: Floats) -> Weights:
    """The Gabriel graph, in one piece: two places are next to each other if no third is in the circle between them."""
    spots, firsts, owners = np.unique(places, axis=0, return_index=True, return_inverse=True)
    pairs = np.r_[firsts[_neighboring(spots)], np.c_[np.arange(len(places)), firsts[owners.ravel()]]]
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    half = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(places), len(places)))
    return ((half + half.T) > 0).astype(float)


def _neighboring(spots: Floats) -> Lines:
    spots = spots - spots.mean(axis=0)
    _, spreads, directions = np.linalg.svd(spots, full_matrices=False)
    spots = spots @ directions[spreads >= 1e-9 * spreads[0]].T
    if spots.shape[1] == 1 or len(spots) < 3:
        order = np.argsort(spots[:, 0])
        return np.column_stack([order[:-1], order[1:]])
    is_simplex = len(spots) <= spots.shape[1] + 1
    cells = np.arange(len(spots))[None] if is_simplex else Delaunay(spots, qhull_options="QJ").simplices
    pairs = np.unique(np.sort(cells[:, np.transpose(np.triu_indices(cells.shape[1], 1))].reshape(-1, 2)), axis=0)
    lengths = np.linalg.norm(spots[pairs[:, 0]] - spots[pairs[:, 1]], axis=1)
    third = KDTree(spots).query(spots[pairs].mean(axis=1), 3)[0][:, 2]
    ends = tuple(pairs.T.astype(np.int32))  # up to 1.17.0, SciPy's spanning tree takes no wider indices
    tree = csgraph.minimum_spanning_tree(sparse.csr_array((lengths, ends), shape=(len(spots), len(spots))))
    return np.concatenate([pairs[third > lengths / 2 * (1 + 1e-6)], np.transpose(tree.nonzero())])


def pieces(borders: Weights, labels: Lines) -> Lines:
    """A number for each node, the same for those that can reach each other inside their block."""
    pairs = sparse.coo_array(borders)
    inside = labels[pairs.row] == labels[pairs.col]
    within = sparse.csr_array((pairs.data[inside], (pairs.row[inside], pairs.col[inside])), shape=borders.shape)
    found: Lines = csgraph.connected_components(within, directed=False)[1]
    return found


def contiguous(fit: Fit) -> Fit:
    """Each block keeps its largest piece, and those with a colored node. The rest is taken over from its edges."""
    borders, known = fit.problem.borders, fit.problem.known
    if borders is None or (piece := pieces(borders, fit.labels)).max() < fit.k:
        return fit
    sizes = np.bincount(piece) + len(known) * np.bincount(piece, known >= 0).clip(max=1)
    largest = np.zeros(fit.k)
    np.maximum.at(largest, fit.labels, sizes[piece] + piece / len(sizes))
    stays = (sizes[piece] + piece / len(sizes) == largest[fit.labels]) | (sizes[piece] > len(known))
    labels, costs = np.where(stays, fit.labels, -1), fit.costs
    while len(loose := np.flatnonzero(labels < 0)):
        offers = np.where(borders[loose] @ indicator(labels, fit.k) > 0, costs[loose], np.inf)
        labels[loose] = np.where(np.isfinite(offers.min(axis=1)), offers.argmin(axis=1), -1)
    return fit.with_labels(labels)
