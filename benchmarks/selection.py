"""`select` beside a decision tree on the joined table, on generated shops of 1,000 to 1,000,000 orders.

Three wanted and three unwanted rows are marked. Then, up to seven times, one miss of each kind is corrected.
The tree sees a row and its parents, without free text, so it cannot state 7 of the 20 queries: five on the rows that
refer to a row, and two on parts of a text.
"""

import sqlite3
import statistics
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import cellogic as cl
from benchmarks.shop import QUERIES, shop

ROUNDS = 8
PARENTS = {
    "orders": ["customers"],
    "lines": ["orders", "customers", "products", "categories"],
    "products": ["categories"],
}

Learner = Callable[[str, list[int], list[int]], np.ndarray]  # table, wanted, unwanted -> positions


def ours(tables: dict[str, pd.DataFrame]) -> Learner:
    book = cl.Workbook(tables)

    def learn(table: str, wanted: list[int], unwanted: list[int]) -> np.ndarray:
        result = cl.select(book, table=table, wanted=[n + 2 for n in wanted], unwanted=[n + 2 for n in unwanted])
        return result.frame.index.to_numpy()

    return learn


def decision_tree(tables: dict[str, pd.DataFrame]) -> Learner:
    """It is given the true keys, and joins and encodes each table once."""
    encoded: dict[str, np.ndarray] = {}

    def learn(table: str, wanted: list[int], unwanted: list[int]) -> np.ndarray:
        if table not in encoded:
            joined = tables[table]
            for parent in PARENTS.get(table, []):
                joined = joined.merge(tables[parent], on=tables[parent].columns[0], how="left")
            joined = joined.drop(columns=[n for n, c in joined.items() if c.dtype == "str" and c.nunique() > 50])
            dates = {str(n): c.dt.year * 400 + c.dt.dayofyear for n, c in joined.items() if c.dtype.kind == "M"}
            encoded[table] = pd.get_dummies(joined.assign(**dates)).to_numpy(np.float32)
        points, labels = encoded[table], [1] * len(wanted) + [0] * len(unwanted)
        return np.flatnonzero(
            DecisionTreeClassifier(random_state=0).fit(points[wanted + unwanted], labels).predict(points)
        )

    return learn


def correct(learn: Learner, table: str, size: int, truth: np.ndarray, seed: int) -> tuple[float, int, list[float]]:
    """The last F1, the rows marked, and the seconds of each call."""
    rng, seconds = np.random.default_rng(seed), []
    wanted = rng.choice(truth, 3, replace=False).tolist()
    unwanted = rng.choice(np.setdiff1d(np.arange(size), truth), 3, replace=False).tolist()
    for _ in range(ROUNDS):
        start, marked = time.perf_counter(), len(wanted) + len(unwanted)
        got = learn(table, wanted, unwanted)
        seconds.append(time.perf_counter() - start)
        missed, extra = np.setdiff1d(truth, got), np.setdiff1d(got, truth)
        if not len(missed) + len(extra):
            break
        wanted += rng.choice(missed, min(1, len(missed))).tolist()
        unwanted += rng.choice(extra, min(1, len(extra))).tolist()
    return 2 * (len(got) - len(extra)) / (len(got) + len(truth)), marked, seconds


def true_rows(tables: dict[str, pd.DataFrame], queries: list[tuple[str, str]]) -> list[np.ndarray]:
    database = sqlite3.connect(":memory:")
    for name, frame in tables.items():
        frame.to_sql(name, database, index=False)
    rows = [database.execute(f"SELECT rowid - 1 FROM {table} WHERE {where}").fetchall() for table, where in queries]
    database.close()
    return [np.sort(np.array(found, dtype=int).ravel()) for found in rows]


def run(quick: bool) -> list[dict[str, object]]:
    plans = (
        [(1_000, QUERIES, 1)] if quick else [(1_000, QUERIES, 3), (100_000, QUERIES, 1), (1_000_000, QUERIES[::4], 1)]
    )
    figures = []
    for rows, queries, seeds in plans:
        tables = shop(rows, seed=rows)
        cases = list(zip(queries, true_rows(tables, queries), strict=True))
        for name, make in (("cellogic", ours), ("decision tree", decision_tree)):
            learn = make(tables)
            runs = [correct(learn, t, len(tables[t]), truth, seed) for (t, _), truth in cases for seed in range(seeds)]
            scores, marked, seconds = zip(*runs, strict=True)
            figures.append(
                {
                    "orders": rows,
                    "learner": name,
                    "F1": statistics.fmean(scores),
                    "exact": statistics.fmean(score == 1 for score in scores),
                    "rows marked": statistics.fmean(marked),
                    "first call (s)": seconds[0][0],
                    "median call (s)": statistics.median(call for calls in seconds for call in calls),
                }
            )
    return figures
