"""What each column adds to boosted trees, measured on rows that the trees were not grown on.

A tree's own gain favors columns with many values, which fit noise best. Here each split's step is set against the
residuals of held-out rows, so a useless column scores zero on average, and the spread over rows says how sure that is.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellogic.cells.arrays import Floats

Matrix = NDArray[np.float32]

_PARTS = 3
_ROUNDS = 30
PLENTY = 4000  # rows, from which two parts do as well as three
_FIELDS = re.compile(r"^(split_feature|left_child|right_child|leaf_value|internal_value)=(.*)$", re.MULTILINE)


class Gains(NamedTuple):
    gain: Floats  # for each column, in squared error
    sureness: Floats  # the gain in standard errors
    residuals: Floats  # for each row and aim, by trees that did not see the row
    fit: Floats  # for each column, the trees' own gain: biased, but far steadier


def held_out_gains(points: Matrix, categorical: list[int], aims: Floats, *, varied: bool) -> Gains:
    """`aims` has a column for each thing to predict. The rows are in random order.

    With `varied`, each tree sees some of the columns, so that a strong one does not hide the weaker ones.
    """
    import lightgbm

    rows, width = points.shape
    options = {
        "objective": "l2",
        "boost_from_average": False,
        "learning_rate": 0.3,
        "num_leaves": int(np.clip(rows // 150, 6, 31)),
        "min_data_in_leaf": int(np.clip(rows // 30, 2, 20)),
        "min_data_per_group": int(np.clip(rows // 30, 2, 20)),
        "min_data_in_bin": 1,
        "cat_smooth": min(10, rows / 50),
        "feature_fraction": max(0.4, min(1, 5 / width)) if varied else 1,
        "feature_pre_filter": False,
        "max_bin": 63,
        "force_col_wise": True,
        "num_threads": 1,  # threads that spin crawl on a busy machine
        "verbose": -1,
    }
    binned = lightgbm.Dataset(points, aims[:, 0], categorical_feature=categorical, params=options).construct()
    credit, residuals = np.zeros((rows, width), np.float32), np.empty_like(aims)
    parts, fit = 2 if rows >= PLENTY else _PARTS, np.zeros(width)
    for part in range(parts):
        held = np.arange(rows) % parts == part
        grown_on, unseen = binned.subset(np.flatnonzero(~held).tolist()).construct(), points[held]
        for number, aim in enumerate((aims - aims[~held].mean(axis=0)).T):
            grown_on.set_label(aim[~held])
            booster = lightgbm.Booster(options, grown_on)
            for _ in range(_ROUNDS):
                booster.update()
            leaves = np.asarray(booster.predict(unseen, pred_leaf=True, num_threads=1)).reshape(len(unseen), -1)
            left, earned = aim[held].astype(np.float32), np.zeros(unseen.shape, np.float32)
            for reached, (values, columns, steps) in zip(leaves.T, _trees(booster.model_to_string()), strict=False):
                earned[:, columns] += steps[reached] * left[:, None]
                left -= values[reached]
            credit[held] += earned
            fit += booster.feature_importance("gain")
            residuals[held, number] = left
    gain = credit.sum(axis=0, dtype=float)
    error = np.sqrt(rows) * credit.std(axis=0, dtype=float)
    return Gains(gain, gain / np.maximum(error, 1e-9), residuals, fit)


def _trees(model: str) -> Iterator[tuple[Matrix, list[int], Matrix]]:
    """Each tree's leaf values, the columns that it splits on, and how far each column moves each leaf."""
    for text in model.split("\nTree=")[1:]:
        fields = {name: numbers.split() for name, numbers in _FIELDS.findall(text)}
        splits = [int(column) for column in fields["split_feature"]]
        columns = sorted(set(splits))
        # A child numbered ~n is leaf n, so with the leaves reversed at the end, the number is its index.
        values = [float(value) for value in (*fields["internal_value"][: len(splits)], *fields["leaf_value"][::-1])]
        steps = [[0.0] * len(columns)] * len(values)
        for node, column in enumerate(splits):
            for child in (int(fields["left_child"][node]), int(fields["right_child"][node])):
                steps[child] = steps[node].copy()
                steps[child][columns.index(column)] += values[child] - values[node]
        yield np.array(values[len(splits) :][::-1], np.float32), columns, np.array(steps[len(splits) :][::-1], "f4")
