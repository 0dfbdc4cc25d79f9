"""`communities` on planted block models with a tenth of the nodes colored, beside spectral clustering.

Errors are counted on the nodes that are not colored. The peer gets the adjacency matrix and k, cannot use the colors,
and has its clusters matched to the planted ones in the best way. It is the best on each graph of scikit-learn's
SpectralClustering, with LOBPCG and the rounding `kmeans` or `cluster_qr`, and of regularized spectral clustering (Qin
and Rohe, 2013), which suits sparse graphs. Times are CPU seconds, and ours include reading the edge table.

The bound is the error of the Bayes-optimal answer, which no method can be expected to beat. It is estimated by Gibbs
sampling that is told the model's parameters and the colors. The chain starts at the planted communities, which are
themselves a draw from the posterior, so whatever it fails to forget only makes the bound lower. A chain of finite
length makes it a little higher.
"""

import time
import warnings
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.sparse.linalg import eigsh
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.preprocessing import normalize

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
SWEEPS = 1000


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


def spectral(rounding: str, ties: Any, k: int) -> Any:
    peer = SpectralClustering(k, affinity="precomputed", eigen_solver="lobpcg", assign_labels=rounding, random_state=0)
    return peer.fit_predict(ties)


def regularized(ties: Any, k: int) -> Any:
    """The mean degree is added to each node's, or the leading vectors would only pick out dangling chains."""
    degrees = np.ravel(ties.sum(axis=1))
    scaling = sparse.diags((degrees + degrees.mean()) ** -0.5)
    _, vectors = eigsh(scaling @ ties @ scaling, k, which="LA", v0=np.ones(len(degrees)))
    return KMeans(k, random_state=0).fit_predict(normalize(vectors))


def likeliest(ties: Any, truth: np.ndarray, free: np.ndarray, k: int, degree: float, noise: float) -> np.ndarray:
    """The community in which each free node spends most of a Gibbs chain."""
    rng, nodes, members = np.random.default_rng(0), len(truth), np.eye(k)[truth]
    between = degree * noise / nodes
    inside = between + degree * (1 - noise) * k / nodes
    per_pair = between - inside  # the chance of a tie is 1 - exp(-rate)
    per_tie = np.log(np.expm1(inside) / np.expm1(between))
    # Nodes with no tie to each other are drawn at once.
    turns = pd.Series(nx.greedy_color(nx.from_scipy_sparse_array(ties))).loc[free]
    groups = [(own.to_numpy(), ties[own]) for own in turns.groupby(turns).groups.values()]
    visits = np.zeros((nodes, k))
    for sweep in range(SWEEPS if nodes < 10_000 else SWEEPS // 10):
        for own, rows in groups:
            odds = per_tie * (rows @ members) + per_pair * (members.sum(axis=0) - members[own])
            members[own] = np.eye(k)[(odds + rng.gumbel(size=odds.shape)).argmax(axis=1)]
        visits += members * (sweep >= 20)
    return np.asarray(visits[free].argmax(axis=1))


def measured(nodes: int, k: int, degree: float, noise: float, seed: int) -> list[float]:
    """Our errors and seconds, the best peer's, the bound, and the errors of scikit-learn alone."""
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
    for peer in (partial(spectral, "kmeans"), partial(spectral, "cluster_qr"), regularized):
        start = time.process_time()
        with warnings.catch_warnings(action="ignore"):
            labels = peer(matrix, k)
        peers.append((errors(labels[np.isin(present, free)], truth[free]) / len(free), time.process_time() - start))
    bound = (likeliest(half + half.T, truth, free, k, degree, noise) != truth[free]).mean()
    return [ours, seconds, *min(peers), bound, min(peers[:2])[0]]


def run(quick: bool) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for model in MODELS[:2] if quick else [*MODELS, LARGE]:
        seeds = range(1 if quick or model == LARGE else 5)
        ours, seconds, peer, peer_seconds, bound, plain = np.mean([measured(*model, s) for s in seeds], axis=0).tolist()
        row: dict[str, object] = dict(zip(("nodes", "k", "degree", "noise"), model, strict=True))
        figures = {"errors": ours, "peer errors": peer, "ratio": ours / peer, "bound": bound}
        rows.append(row | figures | {"ratio to scikit-learn": ours / plain, "s": seconds, "peer s": peer_seconds})
    return rows
