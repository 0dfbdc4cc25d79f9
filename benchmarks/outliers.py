"""`outliers` on planted tasks with 1,000 rows and 20 columns, beside a random forest's most important columns.

A task counts if exactly the planted columns are named. The peer is told how many there are. Except in `far`, each
value of a red row is ordinary for its column, and only the combination is not. Times are wall seconds.
"""

import time

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

import cellogic as cl

SHAPES = ("far", "line", "ring", "corners", "plane")


def plant(shape: str, rows: int, red: int, rng: np.random.Generator) -> np.ndarray:
    """The planted columns, in which the first rows are the abnormal ones."""
    signs = rng.choice([-1.0, 1.0], (rows, 3))
    if shape == "far":
        values = rng.normal(size=(rows, 1))
        values[:red] = signs[:red, :1] * rng.uniform(5, 7, (red, 1))
    elif shape == "line":
        values = rng.uniform(-2, 2, (rows, 1)) + rng.normal(0, 0.15, (rows, 2))
        values[:red] = signs[:red, :1] * rng.uniform(0.7, 1.5, (red, 2)) * [1, -1]
    elif shape == "ring":
        turn, radius = rng.uniform(0, 2 * np.pi, rows), rng.normal(1, 0.06, rows)
        radius[:red] = rng.uniform(0, 0.4, red)
        values = radius[:, None] * np.c_[np.cos(turn), np.sin(turn)]
    elif shape == "corners":  # normal rows fill four corners of a cube, so no two columns tell
        signs[:, 2] = signs[:, 0] * signs[:, 1] * np.where(np.arange(rows) < red, -1, 1)
        values = signs + rng.normal(0, 0.25, (rows, 3))
    else:
        values = rng.uniform(-1, 1, (rows, 3))
        values[:red, :2] = signs[:red, :1] * rng.uniform(0.3, 0.7, (red, 2))
        values[:, 2] = values[:, :2].sum(axis=1) * np.where(np.arange(rows) < red, -0.7, 1) + rng.normal(0, 0.08, rows)
    return values


def planted(
    shapes: list[str], rows: int, red: int, seed: int, columns: int = 20
) -> tuple[pd.DataFrame, list[int], list[list[str]]]:
    """A table, the sheet rows of `red` abnormal rows for each shape, and the columns of each shape."""
    rng = np.random.default_rng(seed)
    noises = (rng.normal, rng.uniform, rng.normal, rng.exponential)
    values = np.column_stack([noises[n % 4](size=rows) for n in range(columns)])
    free, subspaces = rng.permutation(columns).tolist(), []
    for number, shape in enumerate(shapes):
        own = np.roll(plant(shape, rows, red, rng), number * red, axis=0)
        subspaces.append([free.pop() for _ in own.T])
        values[:, subspaces[-1]] = own
    order = rng.permutation(rows)
    frame = pd.DataFrame(
        values[order] * 10 ** rng.uniform(-1, 3, columns), columns=[f"c{n:02}" for n in range(columns)]
    )
    abnormal = np.flatnonzero(order < red * len(shapes)) + 2
    return frame, abnormal.tolist(), sorted([f"c{n:02}" for n in sorted(own)] for own in subspaces)


def measured(variant: str, seed: int, rows: int) -> tuple[bool, float, bool, float]:
    shapes = [SHAPES[(seed + n) % len(SHAPES)] for n in range(2 if variant == "two subspaces" else 1)]
    count = {"1 red row": 1, "3 red rows": 3, "10 red rows": 10, "half are not colored": 8}.get(variant, 5)
    frame, abnormal, truth = planted(shapes, rows, count, seed)
    red = abnormal[::2] if variant == "half are not colored" else abnormal
    start = time.perf_counter()
    try:
        found = cl.outliers(frame, abnormal=red, subspaces=2 if len(shapes) == 2 else None).model.subspaces
    except cl.NoProgram:
        found = []
    middle = time.perf_counter()
    forest = RandomForestClassifier(50, class_weight="balanced", max_samples=min(rows, 10_000), random_state=0)
    weights = forest.fit(frame, np.isin(frame.index + 2, red)).feature_importances_
    names = {name for own in truth for name in own}
    is_named = set(frame.columns[np.argsort(-weights)[: len(names)]]) == names
    return sorted(found) == truth, middle - start, is_named, time.perf_counter() - middle


def run(quick: bool) -> list[dict[str, object]]:
    variants = ("1 red row", "3 red rows", "10 red rows", "two subspaces", "half are not colored")
    jobs = [(variant, 1000, 1 if quick else 20) for variant in variants]
    rows: list[dict[str, object]] = []
    for variant, size, tasks in jobs if quick else [*jobs, ("5 red rows", 100_000, 5)]:
        found, seconds, peer, peer_seconds = np.array([measured(variant, 100 + n, size) for n in range(tasks)]).T
        ours = {"found": found.mean(), "median s": np.median(seconds), "worst s": seconds.max()}
        theirs = {"peer found": peer.mean(), "peer s": np.median(peer_seconds)}
        rows.append({"variant": variant, "rows": size, "tasks": tasks} | ours | theirs)
    return rows
