"""`communities` on planted block models with a tenth of the nodes colored, beside scikit-learn's SpectralClustering.

Errors are counted on the nodes that are not colored. The peer gets the adjacency matrix and k, cannot use the colors,
and has its clusters matched to the planted ones in the best way. It runs with LOBPCG and each of its roundings
`kmeans` and `cluster_qr`, and the better one on each graph counts. Times are CPU seconds, and ours include reading
the edge table. The floor is the error of a vote among a node's neighbors when the true community of every other node
is given, which no method can be expected to beat.
"""

import time
import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import SpectralClustering

import cellogic as cl

# Nodes, communities, mean degree, and the share of ties that ignore the communities.
MODELS = [
    (1000, 2, 4, 0.35),
    (1000, 3, 5, 0.4),
    (1000, 2, 6, 0.45),
    (1000, 4, 8, 0.5),
    (1000, 4, 16, 0.68),
    (1000, 4, 16, 0.6),
    (300, 3, 30, 0.75),
]
LARGE = (100_000, 4, 10, 0.5)


def planted(nodes: int, k: int, degree: float, noise: float, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    rng = np.random.default_rng(seed)
    first, second = rng.integers(nodes, size=(2, int(nodes * degree / 2)))
    second = np.where(rng.random(len(first)) < noise, second, rng.integers(nodes // k, size=len(first)) * k + first % k)
    names = rng.permutation(nodes)
    ends = np.sort(names[np.c_[first, second][first != second]], axis=1)
    return pd.DataFrame(ends, columns=["from", "to"]).drop_duplicates(), np.argsort(names) % k


def errors(found: Any, truth: np.ndarray) -> int:
    counts = pd.crosstab(np.asarray(found), truth).to_numpy()
    return int(len(truth) - counts[linear_sum_assignment(-counts)].sum())


def measured(nodes: int, k: int, degree: float, noise: float, seed: int) -> list[float]:
    ties, truth = planted(nodes, k, degree, noise, seed)
    present = np.unique(ties)
    colored = np.random.default_rng(seed).permutation(present)[: nodes // 10]
    free = np.setdiff1d(present, colored)
    start = time.process_time()
    frame = cl.communities(ties, groups=[colored[truth[colored] == group] for group in range(k)]).frame
    seconds = time.process_time() - start
    ours = (frame.set_index("node")["cluster"].loc[free].astype(int) - 1 != truth[free]).mean()

    half = sparse.csr_matrix((np.ones(len(ties)), (ties["from"], ties["to"])), shape=(nodes, nodes))
    matrix, peers = (half + half.T)[present][:, present], []
    for rounding in ("kmeans", "cluster_qr"):
        peer = SpectralClustering(
            k, affinity="precomputed", eigen_solver="lobpcg", assign_labels=rounding, random_state=0
        )
        start = time.process_time()
        with warnings.catch_warnings(action="ignore"):
            labels = peer.fit_predict(matrix)
        peers.append((errors(labels[np.isin(present, free)], truth[free]) / len(free), time.process_time() - start))
    votes = ((half + half.T) @ np.eye(k)[truth])[free]
    winners = votes == votes.max(axis=1, keepdims=True)
    floor = 1 - (winners[np.arange(len(free)), truth[free]] / winners.sum(axis=1)).mean()
    return [ours, seconds, *min(peers), floor]


def run(quick: bool) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for model in MODELS[:2] if quick else [*MODELS, LARGE]:
        seeds = range(1 if quick or model == LARGE else 5)
        ours, seconds, peer, peer_seconds, floor = np.mean([measured(*model, s) for s in seeds], axis=0).tolist()
        row: dict[str, object] = dict(zip(("nodes", "k", "degree", "noise"), model, strict=True))
        figures = {"errors": ours, "peer errors": peer, "ratio": ours / peer, "floor": floor}
        rows.append(row | figures | {"s": seconds, "peer s": peer_seconds})
    return rows
