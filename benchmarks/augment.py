"""`augment` beside joining every table, and on a lake of 1,000 tables of which three are useful.

The target is hidden on 30% of the rows, and scikit-learn's HistGradientBoostingClassifier is scored on those. The peer
is given the true joins, and its time is that of joining and of one such model. Times are CPU seconds on one thread.
"""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

import cellogic as cl
from benchmarks import lakes
from cellogic.tasks.augment.settings import SELECTIONS
from cellogic.tasks.augment.task import augment

Row = dict[str, object]


def _cut_up(points: np.ndarray, classes: np.ndarray, tables: int) -> lakes.Lake:
    """These columns and classes in the tables and under the keys of a generated lake."""
    lake = lakes.split(len(points), tables, points.shape[1])
    owned = {key: owner for (owner, key), *_ in lake.keys}
    rows = {lake.base: np.arange(len(points))}
    for (_, key), *others in lake.keys:
        for name, _ in others:
            place = pd.Index(lake.tables[owned[key]][key]).get_indexer(pd.Index(lake.tables[name][key]))
            rows[name] = rows[owned[key]][place]
    for name, table in lake.tables.items():
        for column in table.filter(regex=r"^V\d").columns:
            table[column] = points[rows[name], int(column[1:])]
    lake.tables[lake.base][lake.target] = classes
    return lake


def _weak_columns(rows: int = 3400, columns: int = 420, causes: int = 150) -> tuple[np.ndarray, np.ndarray]:
    """Each column is a noisy measure of one hidden cause, and the causes matter less and less."""
    random = np.random.default_rng(0)
    hidden = random.normal(size=(rows, causes))
    points = hidden[:, np.arange(columns) % causes] + random.normal(size=(rows, columns))
    return points, (hidden @ np.arange(1, causes + 1) ** -0.5 + random.normal(size=rows) > 0) * 1


def _lakes(quick: bool) -> Iterator[tuple[str, lakes.Lake]]:
    points, classes = datasets.load_breast_cancer(return_X_y=True)
    yield "breast cancer", _cut_up(points, classes, tables=8)
    points, digits = datasets.load_digits(return_X_y=True)
    yield "digits, odd or even", _cut_up(points, digits % 2, tables=12)
    points = np.random.default_rng(0).normal(size=(3000, 60))
    yield "two that help only together", _cut_up(points, (points[:, 17] * points[:, 44] > 0) * 1, tables=16)
    if not quick:
        shape = {"n_informative": 20, "n_redundant": 20, "n_clusters_per_class": 4, "flip_y": 0.15, "random_state": 0}
        points, classes = datasets.make_classification(57_000, 54, **shape)
        yield "mixture", _cut_up(points, classes, tables=13)
        yield "many weak columns", _cut_up(*_weak_columns(), tables=41)
        yield "linear", lakes.split(73_000, 41, 420)


def _everything(lake: lakes.Lake) -> pd.DataFrame:
    joined = lake.tables[lake.base]
    for (_, key), *others in lake.keys:
        for name, _ in others:
            joined = joined.merge(lake.tables[name], on=key, how="left")
    return joined


def _accuracy(frame: pd.DataFrame, truth: np.ndarray, hidden: np.ndarray) -> float:
    points = frame.filter(regex=r"V\d+$").to_numpy(float)
    model = HistGradientBoostingClassifier(random_state=0).fit(points[~hidden], truth[~hidden])
    return float(model.score(points[hidden], truth[hidden]))


def _beside_everything(name: str, lake: lakes.Lake) -> Row:
    base = lake.tables[lake.base]
    truth, hidden = base[lake.target].to_numpy(), np.arange(len(base)) % 10 >= 7
    tables = lake.tables | {lake.base: base.assign(**{lake.target: base[lake.target].mask(hidden)})}
    start = time.process_time()
    best = _accuracy(everything := _everything(lake), truth, hidden)
    peer_seconds = time.process_time() - start
    width = everything.filter(regex=r"V\d+$").shape[1] - base.filter(regex=r"V\d+$").shape[1]
    row: Row = {"lake": name, "rows": len(base), "tables": len(tables), "columns": width}
    row |= {"base alone": _accuracy(base, truth, hidden), "everything": best, "its seconds": peer_seconds}
    for selection in SELECTIONS:
        start = time.process_time()
        result = augment(cl.Workbook(tables), lake.base, lake.target, selection=selection)
        if selection == SELECTIONS[0]:  # the later ones find the relationships in the cache
            row |= {"seconds": time.process_time() - start, "taken": len(result.model.features)}
            row |= {"own score": result.score.value, "seconds with its score": time.process_time() - start}
            row |= {"trees": len([tree.score for tree in result.trees]), "with all scores": time.process_time() - start}
        row[selection] = _accuracy(result.frame, truth, hidden)
    return row


def _planted(tables: int) -> Row:
    lake = lakes.planted(tables)
    with tempfile.TemporaryDirectory() as folder:
        for name, frame in lake.tables.items():
            frame.to_csv(Path(folder, f"{name}.csv"), index=False)
        start = time.process_time()
        book = cl.read(folder)
        count, read = len(book.tables), time.process_time() - start
        result = augment(book, lake.base, lake.target)
        found = time.process_time() - start
    taken, score = {feature.name for feature in result.model.features}, result.score
    return {
        "CSV files": count,
        "planted": len(lake.useful),
        "found": len(taken & set(lake.useful)),
        "others taken": len(taken - set(lake.useful)),
        "seconds to read": read,
        "seconds in all": found,
        "seconds with the score": time.process_time() - start,
        "accuracy": score.value,
        "base alone": score.base,
    }


def run(quick: bool) -> list[Row]:
    warm = lakes.split(200, 3, 6)
    augment(cl.Workbook(warm.tables), warm.base, warm.target).explain()  # imports are no part of the times
    with threadpool_limits(1):
        return [*(_beside_everything(*each) for each in _lakes(quick)), _planted(50 if quick else 1000)]
