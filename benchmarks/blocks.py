"""`blocks` on 200 nodes with a planted shape, beside scikit-learn's SpectralClustering, which knows no shapes.

A shape is recovered if, with the blocks matched to the planted ones, the links are exactly the planted links and at
most 5% of the nodes are misplaced. Blocks have uneven sizes. Times are wall seconds, since clingo runs in a worker.
"""

import time
import warnings

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import SpectralClustering

import cellogic as cl
from benchmarks.communities import errors

LINKS = {
    "ring": [(0, 1), (1, 2), (2, 3), (3, 4), (0, 4)],
    "hierarchy": [(0, 1), (0, 2), (1, 3), (1, 4), (2, 5), (2, 6)],
    "stick": [(0, 1), (1, 2), (2, 3), (3, 4)],
    "star": [(0, 1), (0, 2), (0, 3), (0, 4)],
    "core-periphery": [(0, 0), (0, 1), (1, 1), (0, 2), (1, 3)],
}
# The chance of a tie inside a block, along a link, and elsewhere.
NOISE = {"clear": (0.6, 0.3, 0.03), "noisy": (0.45, 0.25, 0.08)}


def planted(shape: str, chances: tuple[float, float, float], seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    rng, k, (inside, linked, elsewhere) = np.random.default_rng(seed), int(np.max(LINKS[shape])) + 1, chances
    mixing = np.full((k, k), elsewhere)
    for one, other in LINKS[shape]:
        mixing[one, other] = mixing[other, one] = inside if one == other else linked
    if shape != "core-periphery":
        np.fill_diagonal(mixing, inside)
    truth = rng.choice(k, 200, p=rng.dirichlet(np.full(k, 30)))
    half = np.triu(rng.random((200, 200)) < mixing[truth][:, truth], 1)
    return pd.DataFrame((half | half.T).astype(int)), truth


def measured(shape: str, noise: str, seed: int) -> list[float]:
    matrix, truth = planted(shape, NOISE[noise], seed)
    k, start = int(truth.max()) + 1, time.perf_counter()
    result = cl.blocks(matrix, k, shape)
    seconds, counts = time.perf_counter() - start, pd.crosstab(result.frame["cluster"], truth)
    match = dict(zip(counts.index, linear_sum_assignment(-counts.to_numpy())[1].tolist(), strict=True))
    links = {tuple(sorted((match[one], match[other]))) for one, other in result.model.links}
    wrong = errors(result.frame["cluster"], truth) / len(truth)
    with warnings.catch_warnings(action="ignore"):
        peer = SpectralClustering(k, affinity="precomputed", random_state=0).fit_predict(matrix.to_numpy())
    return [links == set(LINKS[shape]), wrong, errors(peer, truth) / len(truth), seconds]


def run(quick: bool) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for noise in ["clear"] if quick else NOISE:
        for shape in LINKS:
            links, ours, peer, seconds = np.array([measured(shape, noise, s) for s in range(1 if quick else 5)]).T
            recovered = f"{int((links * (ours <= 0.05)).sum())} of {len(ours)}"
            figures = {"right links": int(links.sum()), "errors": ours.mean(), "peer errors": peer.mean()}
            rows.append({"shape": shape, "ties": noise, "recovered": recovered, **figures, "slowest s": seconds.max()})
    return rows
