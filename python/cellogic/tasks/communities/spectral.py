"""Constrained spectral clustering (Wang and Davidson): the least cut v'Lv whose agreement v'Qv reaches a bound.

Its stationary points solve the generalized eigenproblem L v = price (Q - beta I) v. The best one is the lowest
eigenvector of L - price Q, at the price at which the bound is just met. So a symmetric sparse solver finds it, and
neither matrix has to be definite. k clusters take the k - 1 lowest vectors, whose agreements are added.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import lobpcg

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.communities.beliefs import Beliefs
from cellogic.tasks.communities.patches import coarse_solution
from cellogic.tasks.graphs.graph import Weights
from cellogic.tasks.graphs.means import indicator

_MOST_DENSE = 120  # nodes
_ROUNDS, _STEPS = 14, 12
_SETTLED = 0.03  # a residual, as a share of the vector's cut
_HIGHEST_PRICE = 1e4
_COLOR_PULL = 3.0  # a bound on a sum can be met with some colored nodes on the wrong side, so colors ask for more


@dataclass(frozen=True, eq=False)
class Wishes:
    """Q = links + colors colors'. The colors link every two colored nodes, so they are kept as a factor."""

    links: Weights
    colors: Floats
    bound: float  # on u'Qu, where u has a mean square of 1, as the signs of a split in two have

    @classmethod
    def of(cls, known: Lines, beliefs: Beliefs, k: int) -> "Wishes":
        """The bound comes from what k even clusters reach if they meet the colors and the threshold."""
        members = indicator(known, int(known.max()) + 1)
        counts = members.sum(axis=0)
        corners = np.eye(k)[: len(counts)] - 1 / k
        # Each color weighs the same, and each colored node about as much as one link.
        mean = counts.mean() if len(counts) else 1.0
        colors = members / counts @ corners * np.sqrt(mean)
        of_colors = _COLOR_PULL * mean * k * ((corners.T @ corners) ** 2).sum()
        met = 2 * np.where(beliefs.degrees > 0, (k - 1) * beliefs.degrees, -beliefs.degrees).sum()
        bound = of_colors + met - 2 * k * (1 - beliefs.threshold) * np.abs(beliefs.degrees).sum()
        return cls(beliefs.matrix(len(known)), colors, float(bound))


class Relaxed(NamedTuple):
    points: Floats  # nodes by vectors: u, where v = sqrt(degree) u
    cuts: Floats
    price: float


def relax(
    weights: Weights, wishes: Wishes, width: int, faint: float, deadline: Deadline, patches: Lines | None = None
) -> Relaxed:
    """Every node also has ties of `faint` times the mean degree, spread over all, so a stray twig is no community."""
    count = weights.shape[0]
    extra = faint * weights.sum() / count
    degrees = weights.sum(axis=1) + extra
    scale, volume = 1 / np.sqrt(degrees), degrees.sum()
    trivial, scaling = np.sqrt(degrees / volume)[:, None], sparse.diags_array(scale)
    walk, links = sparse.csr_array(scaling @ weights @ scaling), sparse.csr_array(scaling @ wishes.links @ scaling)
    colors = scale[:, None] * wishes.colors
    is_guided = bool(links.nnz or colors.any())
    # The faint ties, and a shift that puts the trivial vector last.
    sides, shifts = np.c_[scale, trivial], np.array([[-extra / count], [2.0]])

    def cut(vectors: Floats) -> Floats:
        found: Floats = vectors - walk @ vectors + sides @ (shifts * (sides.T @ vectors))
        return found

    def agreement(vectors: Floats) -> Floats:
        free = vectors - trivial @ (trivial.T @ vectors)
        found: Floats = links @ free + colors @ (colors.T @ free)
        found -= trivial @ (trivial.T @ found)
        return found

    def best_within(span: Floats, spare: int) -> tuple[Floats, float]:
        basis = _orthonormal(span - trivial @ (trivial.T @ span))
        wished = basis.T @ agreement(basis) if is_guided else None
        mixes, price = _priced(basis.T @ cut(basis), wished, wishes.bound / volume, width)
        return basis @ mixes[:, : width + spare], price

    def priced(price: float) -> Callable[[Floats], Floats]:
        return (lambda vectors: cut(vectors) - price * agreement(vectors)) if price else cut

    if count <= max(_MOST_DENSE, 6 * width):
        vectors, price = best_within(np.eye(count), 0)
    else:
        start = np.random.default_rng(0).standard_normal((count, width + 1))
        smooth, quicken = (start[:, :0], None) if patches is None else coarse_solution(walk, degrees, patches, width)
        # At first the graph has its say alone: a price that is set on rough vectors is far too high.
        vectors, price = best_within(np.c_[start, smooth, colors, links @ start], 1)[0], 0.0
        for _ in range(_ROUNDS):
            # Strong ties among all keep the eigenvalues close together, unless the colors pull one far below 0.
            if faint >= 1 and not links.nnz and (vectors * priced(price)(vectors)).sum(axis=0).min() > 0:
                better = _filtered(priced(price), vectors, 2.0)
            else:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")  # that it has not converged, which is checked below
                    better = lobpcg(priced(price), vectors, M=quicken, largest=False, maxiter=_STEPS, tol=1e-7)[1]
            pull = [pulled := agreement(better), walk @ pulled] if is_guided else []
            vectors, price = best_within(np.hstack([better, vectors, *pull]), 1)
            wanted = vectors[:, :width]
            image = priced(price)(wanted)
            residuals = np.linalg.norm(image - wanted * (wanted * image).sum(axis=0), axis=0)
            if deadline.passed or (residuals <= _SETTLED * (wanted * cut(wanted)).sum(axis=0)).all():
                break
    vectors = vectors[:, :width]
    return Relaxed(np.sqrt(volume) * scale[:, None] * vectors, (vectors * cut(vectors)).sum(axis=0), price)


def _filtered(operator: Callable[[Floats], Floats], vectors: Floats, highest: float) -> Floats:
    """A Chebyshev polynomial of the operator, which damps all that lies above these vectors, up to `highest`."""
    image = operator(vectors)
    lowest = float((vectors * image).sum(axis=0).max())
    center, reach = (highest + lowest) / 2, (highest - lowest) / 2
    before, now = vectors, (image - center * vectors) / reach
    for _ in range(_STEPS):
        before, now = now, (operator(now) - center * now) * (2 / reach) - before
    return now


def _orthonormal(span: Floats) -> Floats:
    """By the Gram matrix, which on a tall matrix is several times faster than QR."""
    gram = span.T @ span
    lengths = np.sqrt(gram.diagonal()).clip(1e-150)
    values, mixes = linalg.eigh(gram / np.outer(lengths, lengths))
    kept = values > 1e-10
    basis: Floats = span @ (mixes[:, kept] / np.sqrt(values[kept]) / lengths[:, None])
    return basis


def _priced(cut: Floats, wished: Floats | None, bound: float, width: int) -> tuple[Floats, float]:
    """The eigenvectors at the lowest price that meets the bound, or that comes close to the most agreement there is."""
    vectors: Floats = linalg.eigh(cut)[1]
    if wished is None:
        return vectors, 0.0
    values = linalg.eigvalsh(wished)
    most = values[-width:].sum()
    bound = min(bound, most - 0.02 * abs(most))

    def meets(found: Floats) -> bool:
        return bool((found[:, :width] * (wished @ found[:, :width])).sum() >= bound)

    if meets(vectors) or not values.any():
        return vectors, 0.0
    high = _HIGHEST_PRICE / np.abs(values).max()
    low, vectors = 1e-12 * high, linalg.eigh(cut - high * wished)[1]
    while high > 1.001 * low:  # agreement rises with the price
        middle = np.sqrt(low * high)
        if meets(found := linalg.eigh(cut - middle * wished)[1]):
            high, vectors = middle, found
        else:
            low = middle
    return vectors, float(high)
