"""`formulas` beside TaCLe on generated tables, and `check` on the same tables with 1% of the computed cells corrupted.

Both programs start from the same CSV file, and neither time includes imports. TaCLe runs if CELLOGIC_TACLE names the
Python of an environment with `tacle==0.7.14` and `numpy==1.23.5`, and is stopped after 30 s. The tables' formulas are
all of kinds that TaCLe has templates for.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import cellogic as cl

SEED = 1
PEER_LIMIT = 30  # seconds
SIZES = [(100, 10), (100, 40), (100, 100), (1000, 10), (1000, 40), (10_000, 10), (10_000, 40), (10_000, 100)]
LARGE = [(100_000, 10), (100_000, 40), (100_000, 100)]
_COMPUTED = ("sum", "most", "amount", "net")
_PEER = """
import sys, time, tacle
start = time.perf_counter()
tacle.learn_from_csv(sys.argv[1])
print(time.perf_counter() - start)
"""


def generated(rows: int, columns: int, seed: int = SEED) -> pd.DataFrame:
    """Groups of ten columns, of which four are computed, and two of those from computed ones."""
    random, table = np.random.default_rng(seed), dict[str, object]()
    for group in range(1, columns // 10 + 1):
        parts = random.integers(1, 500, (3, rows))
        price, cost = random.integers(100, 9000, rows) / 100, random.integers(100, 90_000, rows) / 100
        amount = (parts.sum(axis=0) * price).round(2)
        own = {"shop": random.choice(["north", "south", "east", "west"], rows)}
        own |= {"jan": parts[0], "feb": parts[1], "mar": parts[2], "sum": parts.sum(axis=0), "most": parts.max(axis=0)}
        own |= {"price": price, "amount": amount, "cost": cost, "net": (amount - cost).round(2)}
        table |= {f"{name} {group}": values for name, values in own.items()}
    return pd.DataFrame(table)


def _computed(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if name.startswith(_COMPUTED)]


def corrupted(table: pd.DataFrame, seed: int = SEED) -> tuple[cl.Workbook, set[str]]:
    """With a digit off by some, or a value too large or too small by up to a half, in 1% of the computed cells."""
    random, table, names = np.random.default_rng(seed), table.copy(), _computed(table)
    is_wrong = np.zeros(len(names) * len(table), bool)
    is_wrong[random.choice(len(is_wrong), len(is_wrong) // 100, replace=False)] = True
    places = dict(zip(names, map(np.flatnonzero, is_wrong.reshape(len(names), -1)), strict=True))
    for name, at in places.items():
        values, shown = table[name].to_numpy(copy=True), 0 if table[name].dtype.kind == "i" else 2
        digit = random.integers(1, 10, len(at)) * 10.0 ** (random.integers(0, 3, len(at)) - shown)
        share = np.abs(values[at]) * random.uniform(0.05, 0.5, len(at)) + 1
        error = np.where(random.random(len(at)) < 0.5, digit, share) * random.choice([-1, 1], len(at))
        values[at] = (values[at] + error).round(shown)
        table[name] = values
    book = cl.Workbook({"data": table})
    found = book.table()
    return book, {found.address(int(at), found.column(name)) for name in names for at in places[name]}


def _peer_seconds(path: Path) -> float | str:
    if not (python := os.environ.get("CELLOGIC_TACLE")):
        return "not run"
    try:
        done = subprocess.run([python, "-c", _PEER, path], capture_output=True, text=True, timeout=PEER_LIMIT)
    except subprocess.TimeoutExpired:
        return f"over {PEER_LIMIT}"
    return float(done.stdout.split()[-1]) if done.returncode == 0 else "failed"


def _speed(sizes: list[tuple[int, int]], folder: Path) -> Iterator[dict[str, object]]:
    gave_up: list[tuple[int, int]] = []
    for rows, columns in sizes:
        table, path = generated(rows, columns), folder / "table.csv"
        table.to_csv(path, index=False)
        start = time.perf_counter()
        rules = cl.formulas(path).model.rules
        seconds = time.perf_counter() - start
        is_hopeless = any(rows >= fewer and columns >= narrower for fewer, narrower in gave_up)
        peer = "not run" if is_hopeless else _peer_seconds(path)
        gave_up += [(rows, columns)] if peer == f"over {PEER_LIMIT}" else []
        targets, wanted = {rule.target.args[1] for rule in rules}, set(_computed(table))
        yield {
            "rows": rows,
            "columns": columns,
            "found": f"{len(targets & wanted)} of {len(wanted)}",
            "others": len(targets - wanted),
            "seconds": seconds,
            "TaCLe seconds": peer,
            "times as fast": peer / seconds if isinstance(peer, float) else "",
        }


def _detection(sizes: list[tuple[int, int]]) -> Iterator[dict[str, object]]:
    for rows, columns in sizes:
        book, wrong = corrupted(generated(rows, columns))
        start = time.perf_counter()
        named = set(cl.check(book).frame["cell"])
        yield {
            "rows": rows,
            "columns": columns,
            "corrupted": len(wrong),
            "recall": len(named & wrong) / len(wrong),
            "precision": len(named & wrong) / max(1, len(named)),
            "check seconds": time.perf_counter() - start,
        }


def run(quick: bool) -> list[dict[str, object]]:
    with tempfile.TemporaryDirectory() as folder:
        generated(20, 10).to_csv(first := Path(folder, "first.csv"), index=False)
        cl.formulas(first)  # starts the solver, and imports what reads text
        speed = list(_speed([(100, 10), (1000, 10)] if quick else SIZES + LARGE, Path(folder)))
    return [*speed, *_detection([(1000, 10)] if quick else SIZES)]
