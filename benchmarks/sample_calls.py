"""A small call of every verb, on a table with a planted answer. The contract suite and the soak test both run these.

A sketch is given in colors and an answer by position, so that a call still makes sense once its table is spoiled.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

import cellogic as cl

ROWS = 24
GAPS = [7, 12]  # the positions at which a table has a gap, a mistake or an outlier
_FIRST = ["Ada", "Alan", "Grace", "Edsger", "Barbara", "Niklaus", "Tony"]
_LAST = ["Byron", "Turing", "Hopper", "Liskov", "Wirth", "Hoare", "Knuth", "Backus", "Milner", "Floyd", "Karp"]

Answer = cl.Result[Any]


def sales(rows: int, seed: int) -> pd.DataFrame:
    """Even rows are small sales in Oslo, and odd rows large ones in Rome."""
    random, is_large = np.random.default_rng(seed), np.arange(rows) % 2
    cones = random.integers(11, 30, rows) + 70 * is_large
    price = (random.integers(110, 290, rows) + 600 * is_large) / 100
    names = [f"{_FIRST[(n + seed) % 7]} {_LAST[n % 11]}" for n in range(rows)]
    columns = {"seller": names, "city": np.where(is_large, "Rome", "Oslo"), "cones": cones, "price": price}
    return pd.DataFrame(columns | {"total": (cones * price).round(2)})


def _two_examples(rows: int, seed: int) -> pd.DataFrame:
    frame = sales(rows, seed)
    return frame.assign(short=frame["seller"].str.split().str[1].str.upper().head(2))


def _months(rows: int, seed: int) -> pd.DataFrame:
    return sales(rows, seed)[["seller", "city", "cones", "total"]].rename(columns={"cones": "Jun", "total": "Jul"})


def _with(column: str, values: list[Any]) -> Callable[[int, int], pd.DataFrame]:
    def table(rows: int, seed: int) -> pd.DataFrame:
        frame = sales(rows, seed)
        frame.loc[GAPS, column] = pd.Series(values, index=GAPS, dtype=frame[column].dtype)
        return frame

    return table


def _ties(rows: int, seed: int) -> pd.DataFrame:
    """Two rings, of even and of odd nodes, in which each node is tied to the next two."""
    nodes = rows // 4 * 2
    pairs = [(f"n{n}", f"n{(n + step) % nodes}") for step in (2, 4) for n in range(nodes)]
    weights = np.random.default_rng(seed).integers(8, 10, len(pairs))
    return pd.DataFrame(pairs, columns=["from", "to"]).assign(weight=weights)


def _visits(rows: int, seed: int) -> pd.DataFrame:
    shops = _shops(rows * 2)
    noise = np.random.default_rng(seed).integers(0, 9, len(shops))
    return pd.DataFrame({"shop_id": shops["shop_id"], "city": "Oslo", "cones": shops["seats"] * 3 + noise})


def _shops(rows: int) -> pd.DataFrame:
    return pd.DataFrame({"shop_id": [f"S{n:03}" for n in range(rows)], "seats": np.arange(rows) * 7 % 48 // 2})


def as_log(book: cl.Workbook) -> str:
    rows = book.table("data").frame.to_numpy(object, na_value="").tolist()
    return "".join(f"sale: {' | '.join(map(str, row))}\n" for row in rows)


def _extract(book: cl.Workbook, **options: Any) -> Answer:
    first = book.table("data").frame.iloc[:2, :3].to_numpy(object, na_value="").tolist()
    return cl.extract(as_log(book), [list(map(str, row)) for row in first], **options)


def _labels(result: Answer) -> list[int]:
    """Numbered in order of appearance, with -1 for none."""
    return pd.factorize(result.frame.iloc[:, -1])[0].tolist()


def _cells(result: Answer) -> list[str]:
    return [change.cell for change in result.changes if change.what == "value"]


@dataclass(frozen=True)
class Call:
    verb: str
    table: Callable[[int, int], pd.DataFrame]  # of so many rows, from a seed
    gist: Callable[[Answer], object]  # the answer, in terms that renaming a header or a city leaves as they are
    planted: object  # the right gist, for ROWS rows and seed 0
    colors: Mapping[str, Sequence[str]] = field(default_factory=dict)
    arguments: tuple[object, ...] = ()

    def book(self, frame: pd.DataFrame | None = None, *, painted: bool = True) -> cl.Workbook:
        frame = self.table(ROWS, 0) if frame is None else frame
        others = {"shops": _shops(max(len(frame), 2 * ROWS))} if self.verb == "augment" else {}
        book = cl.Workbook({"data": frame} | others)
        for color, cells in self.colors.items() if painted else ():
            book = book.paint(color, *(f"data!{each}" for each in cells))
        return book

    def __call__(self, book: cl.Workbook, **options: Any) -> Answer:
        verb = _extract if self.verb == "extract" else getattr(cl, self.verb)
        result: Answer = verb(book, *self.arguments, **options)
        return result

    def replay(self, model: cl.Model, book: cl.Workbook, **options: Any) -> Answer:
        return model.apply(as_log(book) if self.verb == "extract" else book, **options)


_HALVES = [n % 2 for n in range(ROWS)]
_RINGS = [0, 0, 1, 1, *_HALVES[:8]]  # nodes come as they are first named: n0, n2, n1, n3, n4, n5
_CALLS = [
    Call(
        "select",
        sales,
        lambda result: result.frame.index.tolist(),
        list(range(0, ROWS, 2)),
        {"blue": ["A2:E2", "A4:E4", "A6:E6"], "red": ["A3:E3", "A5:E5"]},
    ),
    Call(
        "transform",
        _two_examples,
        lambda result: result.frame.iloc[:, -1].tolist(),
        [_LAST[n % 11].upper() for n in range(ROWS)],
    ),
    Call("extract", sales, lambda result: result.frame.iloc[:, 2].tolist(), list(map(str, sales(ROWS, 0)["cones"]))),
    Call(
        "wrangle",
        _months,
        lambda result: result.frame.iloc[:, -1].tolist(),
        _months(ROWS, 0)[["Jun", "Jul"]].to_numpy().ravel().tolist(),
        {"blue": ["A2:B2", "C1:C2"], "red": ["A3:B3", "D1", "D3"]},
    ),
    Call("formulas", sales, _cells, [f"data!E{n + 2}" for n in range(ROWS)]),
    Call("check", _with("total", [555.5, 31.4]), lambda r: sorted(r.frame["cell"]), ["data!E14", "data!E9"]),
    Call("cluster", sales, _labels, _HALVES, {"blue": ["A2:E2"], "green": ["A3:E3"]}),
    Call("communities", _ties, _labels, _RINGS, {"blue": ["A2"], "green": ["A3"]}),
    Call("blocks", _ties, _labels, _RINGS, {"blue": ["A2"], "green": ["A3"]}),
    Call("patterns", sales, _labels, _HALVES, arguments=(2,)),
    Call(
        "outliers",
        _with("price", [40.0, 75.0]),
        lambda result: sorted(result.frame.index),
        GAPS,
        {"red": ["A9:E9", "A14:E14"]},
    ),
    Call(
        "predict",
        _with("total", [None, None]),
        lambda result: (result.frame.iloc[GAPS, 4] > 300).tolist(),
        [True, False],
        {"blue": ["E1"]},
    ),
    Call(
        "complete",
        lambda rows, seed: _with("total", [None, None])(rows, seed).assign(city=lambda f: f["city"].drop(15)),
        lambda result: [*result.frame.iloc[GAPS, 4].round(2), result.frame.iloc[15, 1] == result.frame.iloc[1, 1]],
        [*sales(ROWS, 0)["total"][GAPS], True],
    ),
    Call(
        "augment",
        _visits,
        lambda result: result.frame.iloc[:, 3:].to_numpy().ravel().tolist(),
        _shops(2 * ROWS)["seats"].tolist(),
        {"blue": ["C1"]},
    ),
]
CALLS = {call.verb: call for call in _CALLS}
