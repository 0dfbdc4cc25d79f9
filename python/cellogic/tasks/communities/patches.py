"""A coarse picture of a large graph. On a map-like one, a solver that steps from tie to tie would never get across."""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.graphs.graph import Weights

_MOST_PATCHES = 600
_LEAST_NODES = 25  # of a patch, on average


def patches_of(weights: Weights) -> Lines:
    """Each node joins the nearest of some random seeds. Nodes that reach none share a patch."""
    count = weights.shape[0]
    seeds = np.random.default_rng(0).permutation(count)[: np.clip(count // _LEAST_NODES, 1, _MOST_PATCHES)]
    steps = sparse.csr_matrix((1 / weights.data, weights.indices, weights.indptr), shape=weights.shape)
    nearest = csgraph.dijkstra(steps, indices=seeds, min_only=True, return_predecessors=True)[2]
    found: Lines = np.unique(nearest, return_inverse=True)[1]
    return found


def is_map_like(weights: Weights, patches: Lines) -> bool:
    """In a graph of acquaintances, most ties leave any small patch."""
    ties = sparse.coo_array(weights)
    return bool(ties.data[patches[ties.row] == patches[ties.col]].sum() > 0.5 * ties.data.sum())


def coarse_solution(
    walk: Weights, degrees: Floats, patches: Lines, width: int
) -> tuple[Floats, Callable[[Floats], Floats]]:
    """The smoothest vectors that are even on each patch, and a preconditioner for the Laplacian I - walk."""
    shares = np.sqrt(degrees / np.bincount(patches, degrees)[patches])
    spread = sparse.csr_array((shares, (np.arange(len(patches)), patches)))
    values, vectors = linalg.eigh(np.eye(spread.shape[1]) - (spread.T @ walk @ spread).toarray())
    inverse = vectors / (values + values[min(width, len(values) - 1)] + 1e-9) @ vectors.T
    return spread @ vectors[:, : width + 1], lambda residuals: residuals + spread @ (inverse @ (spread.T @ residuals))
