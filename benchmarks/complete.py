"""`complete` beside missForest; on tables with formulas; its calibration; its hints; and on a long and a wide table.

missForest is scikit-learn's IterativeImputer with forests of 30 trees and five rounds, then a forest for each category.
A tenth of the cells are emptied. Rows are shuffled, so their order tells nothing. Times are CPU seconds.
"""

import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer

import cellogic as cl
from benchmarks.ledgers import LEDGERS, determined, season

Row = dict[str, object]


def _labelled(points: Any, labels: Any, rows: int = 400) -> pd.DataFrame:
    frame = pd.DataFrame(points).add_prefix("x").assign(kind=[f"kind {label}" for label in labels])
    return frame.sample(frac=1, random_state=0).head(rows).reset_index(drop=True)


def _houses(random: np.random.Generator, rows: int = 400) -> pd.DataFrame:
    """Skewed numbers, counts and categories, with steps and interactions."""
    district, rooms = random.integers(0, 6, rows), random.poisson(2.5, rows) + 1
    area, age = (22 * rooms * random.lognormal(0, 0.25, rows)).round(), random.integers(0, 100, rows)
    price = (
        area * np.array([2, 3, 9, 4, 2.5, 6])[district] * np.where(age < 15, 1.4, 1) * random.lognormal(0, 0.12, rows)
    )
    heating = np.where(random.random(rows) < 0.85, np.array(["pump", "gas", "oil"])[np.digitize(age, [20, 60])], "wood")
    columns = {"rooms": rooms, "area": area, "age": age, "price": price.round(), "heating": heating}
    return pd.DataFrame({"district": [f"district {number}" for number in district], **columns})


def _tables(quick: bool) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "iris", _labelled(*datasets.load_iris(return_X_y=True))
    if not quick:
        yield "houses (invented)", _houses(np.random.default_rng(0))
        yield "wine", _labelled(*datasets.load_wine(return_X_y=True))
        points, labels = datasets.load_breast_cancer(return_X_y=True)
        yield "breast cancer, 10 columns", _labelled(points[:, :10], labels)
        points, progress = datasets.load_diabetes(return_X_y=True, scaled=False)
        yield "diabetes", _labelled(np.column_stack([np.delete(points, 1, axis=1), progress]), points[:, 1])
        points, labels = datasets.load_digits(return_X_y=True)
        yield "digits, 12 columns", _labelled(points[:, [18, 19, 20, 21, 26, 27, 28, 29, 34, 35, 36, 37]], labels)


def miss_forest(holed: pd.DataFrame) -> pd.DataFrame:
    words = [str(name) for name in holed.select_dtypes(exclude="number")]
    codes = {name: holed[name].astype("category").cat.codes.where(holed[name].notna()) for name in words}
    coded = holed.assign(**codes)
    imputer = IterativeImputer(RandomForestRegressor(30, random_state=0), max_iter=5, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        filled = pd.DataFrame(imputer.fit_transform(coded), columns=holed.columns).assign(**holed[words])
    for name in words:
        points, gaps = pd.get_dummies(filled.drop(columns=name)), holed[name].isna()
        forest = RandomForestClassifier(30, random_state=0).fit(points[~gaps], holed[name][~gaps])
        filled.loc[gaps, name] = forest.predict(points[gaps])
    return filled


def _timed(fill: Callable[[pd.DataFrame], Any], holed: pd.DataFrame) -> tuple[Any, float]:
    start = time.process_time()
    return fill(holed), time.process_time() - start


def _gaps(frame: pd.DataFrame, seed: int, share: float = 0.1) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(seed).random(frame.shape) < share, columns=frame.columns)


def _misses(filled: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
    """Of each number, as a share of its column's range."""
    numbers = frame.select_dtypes("number")
    return (filled[numbers.columns].astype(float) - numbers).abs() / (numbers.max() - numbers.min())


def _hits(filled: pd.DataFrame, frame: pd.DataFrame, gaps: pd.DataFrame) -> float:
    words = frame.select_dtypes(exclude="number").columns
    return float((filled[words] == frame[words]).to_numpy()[gaps[words].to_numpy()].mean())


def _beside_miss_forest(name: str, frame: pd.DataFrame) -> Row:
    gaps = _gaps(frame, 0)
    (ours, seconds), (theirs, their_seconds) = (_timed(fill, frame.mask(gaps)) for fill in (cl.complete, miss_forest))
    return {
        "table": name,
        "error over missForest's": _misses(ours.frame, frame).sum().sum() / _misses(theirs, frame).sum().sum(),
        "categories right": _hits(ours.frame, frame, gaps),
        "missForest's": _hits(theirs, frame, gaps),
        "seconds": seconds,
        "missForest's seconds": their_seconds,
    }


def _with_formulas(rows: int, share: float, ledgers: int | None = None) -> Row:
    exact, seconds = [], []
    for ledger in list(LEDGERS)[:ledgers]:
        frame, relations = ledger(np.random.default_rng(rows), rows)
        gaps = _gaps(frame, 1, share)
        result, spent = _timed(cl.complete, frame.mask(gaps))
        misses = _misses(result.frame, frame)
        exact += list(misses.to_numpy()[determined(gaps, relations)[misses.columns].to_numpy()] < 1e-9)
        seconds.append(spent)
    counts = {"cells determined": len(exact), "exact": int(sum(exact))}
    return {"rows": rows, "emptied": share, **counts, "median seconds": float(np.median(seconds))}


def _calibration(quick: bool) -> Iterator[Row]:
    inside, chances, right = [], [], []
    for _, frame in _tables(quick):
        for seed in range(1, 2 if quick else 5):
            cells = cl.complete(frame.mask(_gaps(frame, seed))).cells
            for cell in cells[cells.how == "predicted"].itertuples():
                place = str(cell.cell).partition("!")[2]
                truth: Any = frame.iat[int(place[1:]) - 2, ord(place[0]) - ord("A")]
                if cell.low is None:
                    chances.append(cell.probability)
                    right.append(cell.value == truth)
                else:
                    inside.append(cell.low <= truth <= cell.high)
    yield {"claim": "80% interval", "cells": len(inside), "claimed": 0.8, "true": float(np.mean(inside))}
    claims = pd.DataFrame({"chance": chances, "right": right})
    for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1)):
        part = claims[claims.chance.between(low, high, "right")]
        name = f"category, {low:.0%} to {high:.0%}"
        yield {"claim": name, "cells": len(part), "claimed": part.chance.mean(), "true": part.right.mean()}


def _hints(seeds: int) -> Iterator[Row]:
    """40 students by 8 skills, 60% empty. The last skill has 3 marks, and is much like the first."""
    errors: dict[str, list[float]] = {}
    for seed in range(seeds):
        random = np.random.default_rng(seed)
        marks = random.normal(60, 12, (40, 1)) + random.normal(0, 5, 8) + random.normal(0, 9, (40, 8))
        marks[:, 7] = marks[:, 0] + random.normal(0, 3, 40)
        frame = pd.DataFrame(marks.round()).add_prefix("skill")
        gaps = _gaps(frame, seed, 0.6).assign(skill7=np.arange(40) >= 3)
        holed = frame.mask(gaps).assign(student=[f"student {number}" for number in range(40)])
        pairs = [sorted(random.choice(40, 2, False), key=lambda row: -frame.loc[row].sum()) for _ in range(40)]
        stronger = [f"stronger({a + 2}, {b + 2})" for a, b in pairs if frame.loc[a].sum() > frame.loc[b].sum()]
        fills = {"column means": holed.fillna(holed.mean(numeric_only=True))}
        for name, hints in {"no hint": [], "40 stronger": stronger, "related": ["related(skill0, skill7)"]}.items():
            fills[name] = cl.complete(holed, hints).frame
        for name, filled in fills.items():
            misses = (filled[frame.columns] - frame).abs().where(gaps)
            errors.setdefault(name, []).extend([float(np.nanmean(misses)), misses.skill7.mean()])
    for name, own in errors.items():
        yield {"scores": name, "mean miss": np.mean(own[::2]), "in the sparse column": np.mean(own[1::2])}


def _long(rows: int) -> Row:
    frame, _ = season(np.random.default_rng(0), rows)
    return {"rows of a season": rows, "seconds": _timed(cl.complete, frame.mask(_gaps(frame, 0)))[1]}


def _wide() -> Row:
    frame = datasets.load_digits(as_frame=True).frame
    return {"columns of 1,797 rows": frame.shape[1], "seconds": _timed(cl.complete, frame.mask(_gaps(frame, 0)))[1]}


def run(quick: bool) -> list[Row]:
    _long(100)  # imports, and the solver's start
    shapes = [(40, 0.1, 2)] if quick else [(40, 0.1), (200, 0.1), (200, 0.3)]
    return [
        *(_beside_miss_forest(name, frame) for name, frame in _tables(quick)),
        *(_with_formulas(*shape) for shape in shapes),
        *_calibration(quick),
        *_hints(1 if quick else 10),
        *map(_long, [500] if quick else [10_000, 100_000]),
        *([] if quick else [_wide()]),
    ]
