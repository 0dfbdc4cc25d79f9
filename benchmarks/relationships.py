"""Precision, recall and speed of the relationships between tables, beside two of valentine's matchers.

Both start from DataFrames, and times are CPU seconds without imports. A pair is right if both columns hold one key,
and recall counts the pairs of a column and its key's owner. cellogic keeps its default threshold, and valentine gets
the best one for each lake. It runs if CELLOGIC_VALENTINE names the Python of an environment with `valentine==1.0.1`
and pyarrow, and is stopped after 20 s. Its matchers that fetch word lists are left out.

CELLOGIC_LAKES may name a folder of more lakes: each is a folder of CSV files, beside a JSON file of the same name whose
"joins" lists a table, a key and another table.
"""

import json
import os
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import cellogic as cl
from benchmarks import lakes
from benchmarks.lakes import Join, Lake
from benchmarks.shop import shop
from cellogic.engines import Deadline
from cellogic.schema import relationships
from cellogic.tasks.augment.formats import reformatted

PEER_LIMIT = 20  # seconds
_PEER = """
import json, pathlib, sys, time, pandas, valentine
from valentine import algorithms as a
from valentine.algorithms.jaccard_distance import StringDistanceFunction as Distance
tables = {path.stem: pandas.read_parquet(path) for path in sorted(pathlib.Path(sys.argv[1]).iterdir())}
matcher = a.Coma() if sys.argv[2] == "COMA" else a.JaccardDistanceMatcher(distance_fun=Distance.Exact)
start = time.process_time()
found = valentine.valentine_match(list(tables.values()), matcher, df_names=list(tables))
print(json.dumps([time.process_time() - start, [[*pair, float(score)] for pair, score in found.items()]]))
"""


def _shop(rows: int) -> Lake:
    holders = {"order_id": "orders lines", "customer_id": "customers orders", "product_id": "products lines"}
    holders["category_id"] = "categories products"
    keys = [[(table, key) for table in tables.split()] for key, tables in holders.items()]
    return Lake(shop(rows), "orders", "status", keys)


def _stored() -> Iterator[tuple[str, Lake]]:
    folder = os.environ.get("CELLOGIC_LAKES")
    for path in sorted(Path(folder).glob("*.json")) if folder else ():
        tables = {file.stem: pd.read_csv(file) for file in sorted(path.with_suffix("").glob("*.csv"))}
        keys: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
        for one, key, other in json.loads(path.read_text())["joins"]:
            keys[key] |= dict.fromkeys([(one, key), (other, key)])
        yield path.stem, Lake(tables, "", "", [list(columns) for columns in keys.values()])


def _lakes(quick: bool) -> Iterator[tuple[str, Lake]]:
    yield from _stored()
    yield "shop", _shop(1000 if quick else 20_000)
    yield "untidy", lakes.untidy(seed=1)
    if not quick:
        yield "split", lakes.split(73_000, 41, 420, seed=1)
        yield "planted, small", lakes.planted(40, seed=1)
        yield "planted", lakes.planted(1000, seed=1)


def _ours(lake: Lake) -> tuple[set[Join], float]:
    """Prolog works in another process, so the wall time of learning formats is added."""
    start = time.process_time()
    tables = cl.Workbook(lake.tables).tables
    known = relationships(tables)
    seconds, start = time.process_time() - start, time.perf_counter()
    found = known.with_(*reformatted(tables, known, Deadline(60)))
    return {each.ends for each in found}, seconds + time.perf_counter() - start


def _peer(lake: Lake, matcher: str) -> tuple[set[Join], float] | str:
    if not (python := os.environ.get("CELLOGIC_VALENTINE")):
        return "not run"
    with tempfile.TemporaryDirectory() as folder:
        for name, frame in lake.tables.items():
            frame.to_parquet(Path(folder, f"{name}.parquet"))
        try:
            done = subprocess.run([python, "-c", _PEER, folder, matcher], capture_output=True, timeout=PEER_LIMIT)
        except subprocess.TimeoutExpired:
            return f"stopped at {PEER_LIMIT} s"
    if done.returncode:
        return "failed"
    seconds, pairs = json.loads(done.stdout.splitlines()[-1])
    scored = [(frozenset({(a, b), (c, d)}), score) for a, b, c, d, score in pairs]
    joins, valid = lake.joins, lake.valid
    cuts = ({join for join, score in scored if score >= cut} for cut in {s for join, s in scored if join in valid})
    return max(cuts, key=lambda found: _harmonic(*_figures(found, joins, valid)), default=set()), seconds


def _figures(found: set[Join], joins: set[Join], valid: set[Join]) -> tuple[float, float]:
    return len(found & valid) / max(1, len(found)), len(found & joins) / len(joins)


def _harmonic(precision: float, recall: float) -> float:
    return precision * recall / (precision + recall) if recall else 0.0


def run(quick: bool) -> list[dict[str, object]]:
    _ours(lakes.untidy(200))  # starts Prolog
    rows: list[dict[str, object]] = []
    for name, lake in _lakes(quick):
        ours = _ours(lake)
        for program, outcome in {"cellogic": ours, **{m: _peer(lake, m) for m in ("COMA", "Jaccard")}}.items():
            figures: list[object] = ["", "", outcome, ""]
            if not isinstance(outcome, str):
                figures = [*_figures(outcome[0], lake.joins, lake.valid), outcome[1], outcome[1] / ours[1]]
            labelled = dict(zip(("precision", "recall", "seconds", "times ours"), figures, strict=True))
            rows.append({"lake": name, "tables": len(lake.tables), "program": program, **labelled})
    return rows
