"""`patterns` beside the usual way to get clusters with rules: k-means, and then a decision tree with k leaves.

`index` is the adjusted Rand index against the known classes, with the uncovered rows as one more cluster. `spread` is
the share of the variance of the standardized columns that the clusters explain. Times are wall seconds.
"""

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

import cellogic as cl


def tables(quick: bool) -> Iterator[tuple[str, tuple[np.ndarray, np.ndarray]]]:
    for name in ("iris", "wine", "breast_cancer", *(() if quick else ("digits",))):
        yield name, getattr(datasets, f"load_{name}")(return_X_y=True)
    for rows, k in [(1000, 4)] if quick else [(1000, 4), (1000, 8), (100_000, 6)]:
        yield "blobs", datasets.make_blobs(rows, 10, centers=k, cluster_std=2.5, random_state=rows + k)


def spread(points: np.ndarray, labels: np.ndarray) -> float:
    between = sum((points[labels == n].sum(axis=0) ** 2).sum() / (labels == n).sum() for n in set(labels) - {0})
    return float(between / (points**2).sum())


def run(quick: bool) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    cl.patterns(pd.DataFrame({"x": [1, 2, 9, 10]}), 2)  # starts the engines
    for name, (values, truth) in tables(quick):
        k, points = len(set(truth)), scale(values)
        start = time.perf_counter()
        result = cl.patterns(pd.DataFrame(values).add_prefix("x"), k, max_columns=max(3, k // 2))
        middle = time.perf_counter()
        means = KMeans(k, n_init=10, random_state=0).fit_predict(points)
        peer = DecisionTreeClassifier(max_leaf_nodes=k, random_state=0).fit(points, means).apply(points)
        end, ours = time.perf_counter(), result.frame["cluster"].fillna("0").astype(int).to_numpy()
        row = {"table": name, "rows": len(truth), "k": k, "status": result.status, "covered": (ours > 0).mean()}
        for prefix, labels, seconds in (("", ours, middle - start), ("peer ", peer, end - middle)):
            figures = {"spread": spread(points, labels), "index": adjusted_rand_score(truth, labels), "s": seconds}
            row |= {prefix + key: value for key, value in figures.items()}
        rows.append(row)
    return rows
