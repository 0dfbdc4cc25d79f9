"""Ways to change a sample table. A disguise leaves the right answer as it is, and damage may leave none."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd

from benchmarks.sample_calls import CALLS
from tests.contract.checks import THOROUGH

CODE = "'), halt, x('\"; DROP TABLE data; -- <script>alert(1)</script> \\ %* ~w {0} #show."
UNICODE = "µßİ ǅ 東京 שלום\u202e e\u0301 👩‍👩‍👧 \U0010fffd\u2028٣"
MEGABYTE = "lorem ipsum 12, " * 2**16


def headed(*names):
    return lambda frame: frame.set_axis(list(names[: frame.shape[1]]), axis="columns")


def renamed(one, other):
    """The cities, or two nodes of the graph."""
    return lambda frame: frame.replace({"Oslo": one, "Rome": other, "n0": one, "n5": other})


def numbers(change):
    return lambda frame: frame.assign(**{name: change(frame[name]) for name in frame.select_dtypes("number")})


def put(kind, cells, dtype=None):
    """These values, by position, in each column of numbers, or in the first of text."""

    def spoil(frame):
        for name in frame.select_dtypes("number") if kind == "number" else frame.columns[:1]:
            column = frame[name].tolist()
            frame[name] = pd.Series([cells.get(n, value) for n, value in enumerate(column)], dtype=dtype)
        return frame

    return spoil


def beside(*cells, dtype=None):
    """One more column, of these values in turn."""
    return lambda frame: frame.assign(extra=pd.Series([cells[n % len(cells)] for n in frame.index], dtype=dtype))


DISGUISES = {
    "keywords for headers": headed("select", "is", "order", ":-", "dynamic", "not"),
    "code for headers": headed(f"a{CODE}", "=1+1", "X", "[]", "a.b!c", "_"),
    "Unicode headers": headed(*(UNICODE[n:] for n in (0, 1, 2, 4, 6, 9))),
    "repeated headers": headed("a", "a", "A", "a_2", "a", "a"),
    "our own headers": headed("node", "row", "value", "cell", "cluster", "index"),
    "code in cells": renamed(f"=cmd(){CODE}", "end_of_file"),
    "Unicode in cells": renamed(UNICODE, UNICODE[::-1]),
    "a shuffled index with repeats": lambda frame: frame.set_axis([f"r{n * 5 % 7}" for n in frame.index]),
    "Arrow types": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "categories and objects": lambda f: f.astype(
        {name: "category" if f[name].dtype == "str" else object for name in f}
    ),
}

DAMAGE = {
    "no rows": lambda frame: frame.head(0),
    "no columns": lambda frame: pd.DataFrame(),
    "one row": lambda frame: frame.head(1),
    "two rows": lambda frame: frame.head(2),
    "one column of text": lambda frame: frame.iloc[:, :1],
    "one column of numbers": lambda frame: frame.iloc[:, 2:3],
    "all blanks": lambda frame: frame.map(lambda _: None),
    "all spaces": lambda frame: frame.map(lambda _: " "),
    "all rows alike": lambda frame: frame.iloc[[0] * len(frame)].reset_index(drop=True),
    "all zero": numbers(lambda column: column * 0),
    "huge numbers": numbers(lambda column: column * 1e305),
    "tiny numbers": numbers(lambda column: column * 1e-320),
    "the largest floats": put("number", {0: 1.7e308, 5: -1.7e308, 9: 1.7e308}),
    "the largest integers": numbers(lambda column: 2**63 - 1 - column.fillna(0).astype(int)),
    "integers past any float": put("number", {2: 10**400, 9: -(10**5000)}, object),
    "NaN and infinity": put("number", {0: np.inf, 3: np.nan, 5: -np.inf, 9: np.inf}),
    "words among numbers": put("number", {0: "n/a", 5: True, 9: Decimal("1.5")}, object),
    "control characters": put("text", {0: "a\0b \x1e\x1f\x1b[2J", 9: "\r\n\ufffe\ufeff x"}),
    "half a Unicode pair": put("text", {9: "a\ud800 b"}, object),
    "a megabyte in a colored cell": put("text", {0: MEGABYTE}),
    "a megabyte in another cell": put("text", {9: MEGABYTE}),
    "a megabyte in a header": lambda frame: frame.rename(columns={frame.columns[2]: MEGABYTE}),
    "the ends of the calendar": beside(datetime.date.min, datetime.datetime.max, datetime.date(1900, 2, 28)),
    "what no cell can hold": beside([1, 2], {"a": 1}, b"\xff", 1j),
}

# Every verb meets these in every run. Each of the others meets a quarter of the verbs, unless the run is thorough.
ALWAYS = {
    *("keywords for headers", "repeated headers", "code in cells", "Unicode in cells"),
    *("no rows", "one row", "one column of text", "all blanks", "huge numbers", "NaN and infinity"),
    "a megabyte in another cell",
}


def meetings(spoilers):
    return [
        (verb, name)
        for turn, name in enumerate(spoilers)
        for number, verb in enumerate(CALLS)
        if THOROUGH or name in ALWAYS or (turn + number) % 4 == 0
    ]
