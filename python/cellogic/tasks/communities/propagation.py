"""The chance that each node is in each community, by belief propagation in a degree-corrected block model.

Rounding eigenvectors weighs every neighbor alike. This weighs each by how sure it is, which on a sparse, noisy graph
puts many nodes right, and says which remain unsure.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.communities.beliefs import Beliefs
from cellogic.tasks.graphs.graph import Weights
from cellogic.tasks.graphs.means import indicator

_STEPS = 60
_SETTLED = 1e-3  # the mean change in a node's chances
_KEPT = 0.3  # the share of a message that a step keeps, without which the messages swing
_ANCHOR = 0.05  # the log odds for the starting cluster, which decide where ties alone cannot, as along a path
_SMALL_ANCHOR = 8.0  # more of them, divided by the nodes: a small graph has too few ties to learn its model from
_FULL_BELIEF = 2.0  # the log odds that a link of belief 1 gives
_HEAVIEST = 5.0  # a tie counts as at most this many mean ones
_CONTRASTS = (1.5, 500.0)  # how many times likelier a tie is inside a community than between two
_MOST_TIES = 50  # of a node, on average. Of a denser graph, the strongest ties are kept.


def propagated(weights: Weights, start: Lines, known: Lines, k: int, beliefs: Beliefs, deadline: Deadline) -> Floats:
    """Nodes by clusters. In `start` and `known`, -1 is a node of which nothing is known."""
    count, (first, second, strengths) = len(start), _ties(weights)
    ties, total = len(strengths), 2 * float(strengths.sum())
    degrees = (np.bincount(first, strengths, count) + np.bincount(second, strengths, count)).astype(np.float32)
    first, second = np.r_[first, beliefs.pairs[:, 0]], np.r_[second, beliefs.pairs[:, 1]]
    # Arrays are clusters by nodes, or clusters by directions by ties, so that sums over clusters are quick.
    senders, receivers = np.stack([first, second]), np.concatenate([second, first])
    gather = sparse.csr_array(
        (np.ones(len(receivers), np.float32), (receivers, np.arange(len(receivers)))), (count, len(receivers))
    )
    started = indicator(start, k).T.astype(np.float32)
    anchor = _ANCHOR + min(_SMALL_ANCHOR / count, 0.3)
    fixed = np.where((known >= 0) & (indicator(known, k).T == 0), -1e30, anchor * started).astype(np.float32)
    chances = _normalized(fixed + 3 * started)
    messages = chances.take(senders, axis=1)
    boosts = np.empty((k, len(first)), np.float32)  # how much likelier a tie is, less 1, with both ends in a cluster
    boosts[:, ties:] = np.expm1(_FULL_BELIEF * beliefs.degrees)
    boosts[:, :ties] = 3.0
    powers = strengths[:1] if np.ptp(strengths) == 0 else strengths

    for _ in range(_STEPS):
        both = messages[:, 0, :ties] * messages[:, 1, :ties]
        inside = both * boosts[:, :ties]
        shares = 2 * ((both + inside) @ (strengths / (1 + inside.sum(axis=0)))).astype(float) / total
        volumes = (chances @ degrees).astype(float) / total + 1e-9
        # One tie's worth of doubt keeps a clean split from being infinitely sure.
        between = (max(0.0, 1 - shares.sum()) + 1 / total) / max(1 - (volumes**2).sum(), 1e-3)
        contrasts = (shares / volumes**2 / between).clip(*_CONTRASTS)
        boosts[:, :ties] = np.expm1(np.log(contrasts).astype(np.float32)[:, None] * powers)

        heard = np.log1p(messages * boosts[:, None])
        crowding = (between * (contrasts - 1) * volumes).astype(np.float32)[:, None] * degrees
        sizes = np.log(chances.mean(axis=1, keepdims=True) + 0.2 / k)
        field = np.stack([gather @ own.ravel() for own in heard]) + fixed + sizes - crowding
        fresh = field.take(senders, axis=1)
        fresh -= heard[:, ::-1]  # a node does not tell a neighbor what it heard from it
        fresh = _normalized(fresh)
        fresh -= messages
        fresh *= 1 - _KEPT
        messages += fresh
        change = _normalized(field.copy()) - chances
        chances += (1 - _KEPT) * change
        if np.abs(change).sum(axis=0).mean() < _SETTLED or deadline.passed:
            break
    return _normalized(field.astype(float)).T


def _ties(weights: Weights) -> tuple[Lines, Lines, Floats]:
    half = sparse.coo_array(sparse.triu(weights))
    most = max(_MOST_TIES * weights.shape[0], 200_000)
    kept = np.arange(half.nnz)
    if half.nnz > most:
        kept = np.sort(np.lexsort((np.random.default_rng(0).random(half.nnz), -half.data))[:most])
    strengths = half.data[kept] / half.data[kept].mean()
    return half.row[kept], half.col[kept], np.minimum(strengths, _HEAVIEST).astype(np.float32)


def _normalized(logs: NDArray[Any]) -> NDArray[Any]:
    """Softmax over the first axis, in place."""
    logs -= logs.max(axis=0)
    np.maximum(logs, -40, out=logs)  # numbers that underflow are slow
    np.exp(logs, out=logs)
    logs /= logs.sum(axis=0)
    return logs
