"""`wrangle`: cross-tabs of growing size, learned from two colors and reshaped, beside hand-written pandas.

Both start from the same list of rows in memory and end with a typed frame, and the frames are compared. Times are wall
seconds with a running solver. The pandas code is written for each layout, so it learns nothing.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

import cellogic as cl

SEED = 1
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug"]
GROUP = 5  # products of a shop

Rows = list[list[object]]
Outcome = TypeVar("Outcome")


def _lines(cells: int) -> Iterator[tuple[int, list[object]]]:
    return enumerate(np.random.default_rng(SEED).integers(1, 5000, (cells // 10, len(MONTHS))).tolist())


def wide(cells: int) -> Rows:
    body = ([f"Shop {n // GROUP}", f"Item {n % 97}", *amounts] for n, amounts in _lines(cells))
    return [["Shop", "Item", *MONTHS], *body]


def melt_wide(rows: Rows) -> pd.DataFrame:
    return pd.DataFrame(rows[1:], columns=rows[0]).melt(["Shop", "Item"], var_name="month")


def report(cells: int) -> Rows:
    """A title, and each shop's name only on its first row."""
    body = ([None if n % GROUP else f"Shop {n // GROUP}", f"Item {n % 97}", *amounts] for n, amounts in _lines(cells))
    return [["Units sold"], [], ["Shop", "Item", *MONTHS], *body]


def melt_report(rows: Rows) -> pd.DataFrame:
    frame = pd.DataFrame(rows[3:], columns=rows[2])
    return frame.assign(Shop=frame["Shop"].ffill()).melt(["Shop", "Item"], var_name="month")


LAYOUTS = {
    "wide": (wide, melt_wide, ["A2:C2,C1", "A3:B3,D1,D3"]),
    "report": (report, melt_report, ["A4:C4,C3", "A9,B10,D3,D10"]),
}


def _timed(work: Callable[[], Outcome]) -> tuple[Outcome, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def _learned(rows: Rows, together: list[str]) -> "cl.Result[cl.Model]":
    return cl.wrangle(cl.Workbook({"raw": rows}), together=together)


def _replayed(rows: Rows, model: cl.Model) -> pd.DataFrame:
    return model.apply(cl.Workbook({"raw": rows})).frame


def _contents(frame: pd.DataFrame) -> list[int]:
    return sorted(pd.util.hash_pandas_object(frame, index=False).tolist())


def run(quick: bool) -> list[dict[str, object]]:
    figures = []
    for name, (build, by_hand, together) in LAYOUTS.items():
        _learned(build(500), together)  # starts the solver
        for cells in [10_000] if quick else [10_000, 100_000, 1_000_000]:
            rows = build(cells)
            result, learning = _timed(partial(_learned, rows, together))
            _, replay = _timed(partial(_replayed, rows, result.model))
            wanted, pandas = _timed(partial(by_hand, rows))
            times = {"learn and reshape s": learning, "replay s": replay, "pandas s": pandas}
            figures.append(
                {"layout": name, "cells": cells, **times, "same": _contents(result.frame) == _contents(wanted)}
            )
    return figures
