"""`predict` from ten labels under each kind of hint, beside ridge; and relative queries beside random ones.

Hints and answers are true ones, made from the hidden values. The figure for a hint is its squared error over that of
RidgeCV with the same labels, both taken on the rows that have neither a label nor a hint.
"""

import time
from itertools import combinations
from typing import TypeVar

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import scale

import cellogic as cl
from cellogic.engines import Deadline
from cellogic.tasks.predict.questions import by_questions
from cellogic.tasks.predict.questions.cover import covering

Row = dict[str, object]
Item = TypeVar("Item")

LABELS = 10
ROW_HINTS = 20
HINTED_ROWS = 60
QUESTIONS = 20
MOST_ROWS = 600  # of a table on which questions are asked


def number_tables() -> dict[str, pd.DataFrame]:
    """The target is the column `y`."""
    wine, iris = datasets.load_wine(as_frame=True).data, datasets.load_iris(as_frame=True).data
    points, values = datasets.make_friedman1(400, noise=1, random_state=0)
    tables = {
        "diabetes": (datasets.load_diabetes(as_frame=True, scaled=False).frame, "target"),
        "wine: alcohol": (wine, "alcohol"),
        "iris: sepal length": (iris, "sepal length (cm)"),
        "cancer: concavity": (datasets.load_breast_cancer(as_frame=True).data.iloc[:, :10], "mean concavity"),
        "Friedman 1": (pd.DataFrame(points).assign(y=values), "y"),
    }
    return {
        name: pd.DataFrame(frame.drop(columns=target).to_numpy()).add_prefix("x").assign(y=frame[target])
        for name, (frame, target) in tables.items()
    }


def true_hints(frame: pd.DataFrame, rows: np.ndarray, rng: np.random.Generator) -> dict[str, list[str]]:
    """Hints of each kind. Those on rows name only these `rows`, whose sheet rows are 2 more."""
    y, trends = frame["y"].to_numpy(), frame.corr()["y"].drop("y")
    seen, step = trends[trends.abs() > 0.1], y.std()
    pairs = [list(pair) for pair in combinations(trends.abs().sort_values(ascending=False).index, 2)]
    triples = [rng.choice(rows, 3, replace=False) for _ in range(ROW_HINTS)]
    near = [(a, b) for a, b in combinations(rows, 2) if abs(y[a] - y[b]) <= step / 2]
    lows = step * np.floor(y / step)

    def some(items: list[Item], count: int) -> list[Item]:
        return [items[n] for n in rng.permutation(len(items))[:count]]

    def by(keys: np.ndarray, *given: int) -> str:
        return ", ".join(str(row + 2) for row in sorted(given, key=keys.item))

    stronger = [pair for pair in pairs if -np.diff(trends[pair].abs())[0] > 0.1]
    alike = [pair for pair in pairs if set(pair) <= set(seen.index) and trends[pair].to_numpy().prod() > 0]
    return {
        "none": [],
        "raises, lowers": [f"{'raises' if r > 0 else 'lowers'}({name})" for name, r in seen.items()],
        "matters_more": [f"matters_more({a}, {b})" for a, b in some(stronger, len(trends))],
        "same_direction": [f"same_direction({a}, {b})" for a, b in some(alike, len(trends))],
        "between": [f"between({a + 2}, {lows[a]:.9f}, {lows[a] + step:.9f})" for a in rows[:ROW_HINTS]],
        "greater": [f"greater({by(-y, a, b)})" for a, b, _ in triples if y[a] != y[b]],
        "closer": [
            f"closer({a + 2}, {by(abs(y - y[a]), b, c)})"
            for a, b, c in triples
            if not np.isclose(abs(y[a] - y[b]), abs(y[a] - y[c]))
        ],
        "within": [f"within({a + 2}, {b + 2}, {step / 2:.9f})" for a, b in some(near, ROW_HINTS)],
    }


def against_ridge(seeds: int, tables: int | None = None) -> list[Row]:
    found: dict[str, dict[str, float]] = {}
    seconds: dict[str, list[float]] = {}
    for name, frame in list(number_tables().items())[:tables]:
        points, y = scale(frame.drop(columns="y")), frame["y"].to_numpy()
        errors: dict[str, float] = {}
        ridge = 0.0
        for seed in range(seeds):
            rng = np.random.default_rng(seed)
            known, hinted, rest = np.split(rng.permutation(len(y)), [LABELS, LABELS + HINTED_ROWS])
            guesses = RidgeCV(np.logspace(-2, 3, 20)).fit(points[known], y[known]).predict(points)
            ridge += np.mean((guesses - y)[rest] ** 2)
            sparse = frame.assign(y=frame["y"].iloc[known])
            for kind, hints in true_hints(frame, hinted, rng).items():
                start = time.perf_counter()
                guesses = cl.predict(sparse, target="y", hints=hints).frame["y"].to_numpy(float)
                seconds.setdefault(kind, []).append(time.perf_counter() - start)
                errors[kind] = errors.get(kind, 0) + np.mean((guesses - y)[rest] ** 2)
        for kind, error in errors.items():
            found.setdefault(kind, {})[name] = float(error / ridge)
    return [
        {"hints": kind, **own, "mean": float(np.mean([*own.values()])), "seconds": float(np.median(seconds[kind]))}
        for kind, own in found.items()
    ]


def question_errors(points: np.ndarray, truth: np.ndarray, classes: int, seed: int) -> list[float]:
    """With no questions, random ones and the cover's: the share of wrong classes, or squared error over variance."""
    rng = np.random.default_rng(seed)
    groups = [np.flatnonzero(truth == c) for c in range(classes)] or [np.arange(len(truth))]
    known = np.isin(np.arange(len(truth)), [rng.choice(rows, 2 if classes else LABELS, False) for rows in groups])

    def answer(row: int, neighbors: list[int]) -> list[int]:
        if classes:
            return [other for other in neighbors if truth[other] == truth[row]]
        return sorted(neighbors, key=lambda other: abs(truth[other] - truth[row]))

    def at_random(neighborhoods: object, worths: object, rows: np.ndarray, count: int, deadline: object) -> list[int]:
        return [int(row) for row in rng.choice(rows, count, replace=False)]

    errors = []
    for budget, pick in [(0, covering), (QUESTIONS, at_random), (QUESTIONS, covering)]:
        labels = np.where(known, truth, np.nan)
        values = by_questions(points, labels, classes, answer, budget, Deadline(60), pick=pick).values
        misses = values.argmax(axis=1) != truth if classes else (values - truth) ** 2 / truth.var()
        errors.append(float(misses[~known].mean()))
    return errors


def against_random(seeds: int, tables: int | None = None) -> list[Row]:
    cases = {}
    for name in ("iris", "wine", "breast_cancer", "digits"):
        points, truth = getattr(datasets, f"load_{name}")(return_X_y=True)
        label = name.replace("_", " ") + f", first {MOST_ROWS} rows" * (len(truth) > MOST_ROWS)
        cases[label] = (points[:MOST_ROWS], truth[:MOST_ROWS], int(truth.max()) + 1)
    for name, frame in list(number_tables().items())[:2]:
        cases[name] = (frame.drop(columns="y").to_numpy(), frame["y"].to_numpy(), 0)
    rows: list[Row] = []
    for name, case in list(cases.items())[:tables]:
        none, random, cover = np.mean([question_errors(*case, seed) for seed in range(seeds)], axis=0).tolist()
        rows.append({"table": name, "no questions": none, "random rows": random, "set cover": cover})
    return rows


def run(quick: bool) -> list[Row]:
    return against_ridge(1, tables=1) + against_random(1, tables=2) if quick else against_ridge(5) + against_random(8)
