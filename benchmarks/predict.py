"""`predict` beside scikit-learn's usual choices: error, time and calibration, from ten labels to a million rows.

Each table is split into rows with the target and rows without. A peer gets one-hot, standardized columns with gaps
at the mean. "Tuned" is whichever of the three peers wins a five-fold cross-validation, and its time includes that.
"""

import time
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import datasets, ensemble, linear_model
from sklearn.model_selection import KFold, cross_val_score
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

import cellogic as cl

Row = dict[str, object]

BANDS = (0.0, 0.55, 0.65, 0.75, 0.85, 0.95, 1.0)


class Case(NamedTuple):
    name: str
    frame: pd.DataFrame  # the target is "y"

    @property
    def is_number(self) -> bool:
        return self.frame["y"].dtype.kind == "f"


def houses(rows: int, seed: int = 0) -> pd.DataFrame:
    """Prices that are a product of their causes, so the noise grows with the price. Some ages are not known."""
    random = np.random.default_rng(seed)
    area, age, town = random.lognormal(4.4, 0.4, rows), random.uniform(0, 80, rows), random.integers(12, size=rows)
    worth = 3 * area**0.9 * np.exp(np.sin(town) / 3 + 0.3 * (age < 10) + random.normal(0, 0.12, rows))
    frame = pd.DataFrame({"area": area.round(), "age": np.where(random.random(rows) < 0.1, np.nan, age.round())})
    towns = np.array([f"town{number}" for number in range(12)])[town]
    return frame.assign(town=towns, floor=random.integers(9, size=rows), y=worth.round(1))


def churn(rows: int) -> pd.DataFrame:
    """A noisy yes or no, with a threshold and an interaction."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"months": random.integers(1, 72, rows), "fee": random.uniform(20, 120, rows).round(2)})
    frame = frame.assign(plan=random.choice(["basic", "plus", "family"], rows), calls=random.poisson(2, rows))
    odds = 2 * (frame.months < 12) + (frame.fee - 70) / 20 * (frame.plan == "basic") + 0.4 * frame.calls - 2
    return frame.assign(y=np.where(random.logistic(size=rows) < odds, "left", "stayed"))


def cases() -> Iterator[Case]:
    def table(points: Any, truth: Any) -> pd.DataFrame:
        return pd.DataFrame(points).add_prefix("x").assign(y=truth)

    for name in ("iris", "wine", "breast_cancer", "digits"):
        points, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield Case(name, table(points, [f"class {code}" for code in classes]))
    points, classes = datasets.make_classification(2000, 15, n_informative=6, n_classes=3, flip_y=0.1, random_state=0)
    yield Case("blobs", table(points, [f"class {code}" for code in classes]))
    yield Case("churn", churn(2000))
    yield Case("diabetes", table(*datasets.load_diabetes(return_X_y=True)))
    for name, points in (("wine", datasets.load_wine().data), ("breast_cancer", datasets.load_breast_cancer().data)):
        yield Case(f"{name}, a measurement", table(np.delete(points, 1, axis=1), points[:, 1]))
    yield Case("friedman1", table(*datasets.make_friedman1(2000, noise=1, random_state=0)))
    yield Case("friedman3", table(*datasets.make_friedman3(2000, noise=0.1, random_state=0)))
    yield Case("houses", houses(2000))


def peers(is_number: bool) -> dict[str, Any]:
    if is_number:
        return {
            "linear": linear_model.RidgeCV(np.logspace(-2, 3, 20)),
            "forest": ensemble.RandomForestRegressor(random_state=0),
            "boosting": ensemble.HistGradientBoostingRegressor(random_state=0),
        }
    return {
        "linear": linear_model.LogisticRegression(max_iter=300),
        "forest": ensemble.RandomForestClassifier(random_state=0),
        "boosting": ensemble.HistGradientBoostingClassifier(random_state=0),
    }


def matrix(frame: pd.DataFrame) -> np.ndarray:
    numbers = pd.get_dummies(frame.drop(columns="y"), dtype=float)
    return np.asarray(scale(numbers.fillna(numbers.mean())))


def split(case: Case, labels: int, seed: int, hidden: int = 1000) -> tuple[pd.DataFrame, pd.Series]:
    """The table with the target in its first rows alone, and the other rows' truth."""
    frame = case.frame.sample(frac=1, random_state=seed, ignore_index=True).head(labels + hidden)
    return frame.assign(y=frame["y"].head(labels)), frame["y"].iloc[labels:]


def error(guesses: Any, truth: pd.Series) -> float:
    if truth.dtype.kind == "f":
        return float(np.sqrt(np.mean((np.asarray(guesses, float) - truth) ** 2)))
    return float(np.mean(np.asarray(guesses) != truth))


def accuracy(case: Case) -> Row:
    labels = min(len(case.frame) * 2 // 3, 1000)
    frame, truth = split(case, labels, 0)
    start = time.process_time()
    result = cl.predict(frame, "y")
    seconds = time.process_time() - start
    row: Row = {"table": case.name, "labels": labels, "validated": result.model.validation["y"].error}
    row["cellogic"] = error(result.cells["value"], truth)
    points, known, rivals = matrix(frame), frame["y"].head(labels).to_numpy(), peers(case.is_number)
    start = time.process_time()
    scoring, folds = "neg_mean_squared_error" if case.is_number else "accuracy", KFold(5)
    scores = {
        n: cross_val_score(m, points[:labels], known, cv=folds, scoring=scoring).mean() for n, m in rivals.items()
    }
    best = max(scores, key=scores.__getitem__)
    tuned = error(rivals[best].fit(points[:labels], known).predict(points[labels:]), truth)
    peer_seconds = time.process_time() - start
    row |= {name: error(m.fit(points[:labels], known).predict(points[labels:]), truth) for name, m in rivals.items()}
    return row | {"tuned": tuned, "CPU s": seconds, "tuned, CPU s": peer_seconds}


def calibration(tables: list[Case], sizes: tuple[int, ...], seeds: int) -> list[Row]:
    """Of the cells that were given some chance, the share that were right."""
    intervals: list[Row] = []
    stated = []
    for labels in sizes:
        held, said = [], []
        for case in (case for case in tables if len(case.frame) > labels + 50):
            for seed in range(seeds * (3 if labels < 100 else 1)):
                frame, truth = split(case, labels, seed, 100)  # so that the tables count alike
                if not case.is_number and frame["y"].nunique() > 0.8 * labels:
                    continue  # which `predict` refuses as free text
                cells = cl.predict(frame, "y").cells
                if case.is_number:
                    held.append(truth.between(cells["low"], cells["high"]).mean())
                else:
                    said.append(cells.assign(right=cells["value"] == truth))
        chances = pd.concat(said)
        near = chances[chances["probability"].between(0.75, 0.85)]
        row: Row = {"labels": labels, "80% intervals that hold": float(np.mean(held))}
        intervals.append(row | {"right of those given 75 to 85%": float(near["right"].mean())})
        stated.append(chances)
    everything = pd.concat(stated, ignore_index=True)
    bands = everything.groupby(pd.cut(everything["probability"], BANDS))
    return intervals + [
        {"chance": str(band), "cells": len(part), "stated": part["probability"].mean(), "right": part["right"].mean()}
        for band, part in bands
    ]


def scaling(rows: int) -> Row:
    whole = houses(rows)
    hidden = np.arange(rows) % 10 == 0
    frame, truth = whole.assign(y=whole["y"].mask(hidden)), whole["y"][hidden]
    start = time.process_time()
    result = cl.predict(frame, "y")
    seconds = time.process_time() - start
    points, peer = matrix(frame), peers(True)["boosting"]
    guesses = peer.fit(points[~hidden], whole["y"][~hidden]).predict(points[hidden])
    peer_seconds = time.process_time() - start - seconds
    row: Row = {"rows": rows, "cellogic": error(result.frame["y"][hidden], truth), "boosting": error(guesses, truth)}
    return row | {"CPU s": seconds, "boosting, CPU s": peer_seconds}


def run(quick: bool) -> list[Row]:
    tables = [case for case in cases() if not quick or case.name in ("iris", "diabetes")]
    cl.predict(split(tables[0], 100, 0)[0])  # the libraries are imported once, for both sides
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        return [
            *map(accuracy, tables),
            *calibration(tables, (30,) if quick else (10, 30, 100, 300), 2 if quick else 4),
            *map(scaling, (1000,) if quick else (100, 1000, 10_000, 100_000, 1_000_000)),
        ]
