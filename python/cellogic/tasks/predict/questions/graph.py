"""Label propagation, with weights that rebuild each row from its neighbors and obey the user's orderings."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import nnls
from scipy.sparse.linalg import spsolve

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.tasks.cluster.neighbors import nearest

NEIGHBORS = 6
_STEP, _STEP_AMONG_ALIKE = 0.3, 0.6  # the most that a neighbor may weigh, as a share of the one before it
_TRUST = 5  # how much more an answered link carries than a guessed one


class Graph:
    def __init__(self, places: Floats) -> None:
        self._places = places
        found, closeness = nearest(places, places, NEIGHBORS + 1)
        closeness[found == np.arange(len(places))[:, None]] = -1
        self.neighbors: Lines = np.take_along_axis(found, np.argsort(-closeness, kind="stable")[:, :-1], axis=1)
        free = np.eye(self.neighbors.shape[1])
        self.weights = np.array([self._rebuilding(row, free) for row in range(len(places))])
        self.orders: dict[int, Sequence[int]] = {}

    @property
    def answered(self) -> Mask:
        return np.isin(np.arange(len(self._places)), list(self.orders))

    def obey(self, row: int, order: Sequence[int]) -> None:
        """Each neighbor in `order` must weigh clearly more than the next, and those left out weigh nothing."""
        ranks = np.array([order.index(n) if n in order else len(order) for n in self.neighbors[row].tolist()])
        # Those that are kept when others are left out are all alike, so their order says less.
        step = _STEP if len(order) == len(ranks) else _STEP_AMONG_ALIKE
        # The weights that obey are exactly the mixtures of these, each of which stops after some neighbor.
        rays = (ranks[:, None] <= np.arange(len(order))) * step ** ranks[:, None]
        self.weights[row] = self._rebuilding(row, rays / rays.sum(axis=0)) if order else 0
        self.orders[row] = order

    def spread(self, known: Floats, prior: Floats, pull: float) -> Floats:
        """Each row that is NaN in `known` becomes the average of its neighbors, pulled a little toward `prior`."""
        links, free = self._links(), np.isnan(known[:, 0])
        filled = np.nan_to_num(known)
        if free.any():
            system = (sparse.diags_array(links.sum(axis=1) + pull) - links)[free][:, free]
            sources = links[free] @ filled + pull * prior[free]
            filled[free] = spsolve(sparse.csc_array(system), sources).reshape(sources.shape)
        return filled

    def _links(self) -> sparse.csr_array:
        """Labels flow both ways along a link. But an answer has the last word on the links that it is about."""
        count, width = self.neighbors.shape

        def matrix(weights: Floats) -> sparse.csr_array:
            starts = np.arange(count + 1) * width
            return sparse.csr_array((weights.ravel(), self.neighbors.ravel(), starts), shape=(count, count), copy=True)

        told = np.broadcast_to(self.answered[:, None], self.weights.shape)
        guessed, judged, given = matrix(self.weights * ~told), matrix(told.astype(float)), matrix(self.weights * told)
        guessed = guessed + guessed.T
        guessed = guessed - guessed.multiply((judged + judged.T) > 0)
        return sparse.csr_array(guessed + _TRUST * (given + given.T))

    def _rebuilding(self, row: int, rays: Floats) -> Floats:
        """The mixture of `rays` that best rebuilds the row from its neighbors, with even weights preferred."""
        offsets = self._places[self.neighbors[row]] - self._places[row]
        offsets /= np.sqrt((offsets**2).sum(axis=1).mean()) or 1
        system = np.vstack([offsets.T @ rays, rays, np.ones(rays.shape[1])])
        shares = nnls(system, np.arange(len(system)) == len(system) - 1)[0]
        weights: Floats = rays @ shares / shares.sum()
        return weights
