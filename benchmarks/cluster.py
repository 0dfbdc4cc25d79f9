"""`cluster` from three colored rows a class beside COP-KMeans, PCKMeans and MPCKMeans; under hints; by questions.

The index is the adjusted Rand index against the true classes, on the rows that are not colored. The peers come
from `active-semi-supervised-clustering`, where it is installed. They get standardized columns, the number of
classes and every link that the colors imply, and their time leaves out their start and imports.
"""

import json
import statistics
import subprocess
import sys
import time
from contextlib import nullcontext
from importlib.util import find_spec
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

import cellogic as cl
from cellogic.engines import Deadline
from cellogic.tasks.cluster.questions import by_questions
from cellogic.tasks.cluster.space import encoding_of

Row = dict[str, object]
Case = tuple[pd.DataFrame, np.ndarray]

PEERS = ("COPKMeans", "PCKMeans", "MPCKMeans")
PEER_SECONDS = 3
COBRAS_AFTER_50 = {"iris": 0.78, "wine": 0.91, "breast cancer": 0.70, "digits": 0.58}  # recorded, not run here

# Reads one job a line. An alarm ends a job at the time limit, so one start serves them all.
PEER_PROGRAM = """
import json, signal, sys, time
import numpy, sklearn.utils.extmath
sklearn.utils.extmath.stable_cumsum = numpy.cumsum
from active_semi_clustering.semi_supervised import pairwise_constraints

def stop(*_):
    raise TimeoutError("over the time limit")

signal.signal(signal.SIGALRM, stop)
for line in sys.stdin:
    job = json.loads(line)
    points, peer = numpy.array(job["points"]), getattr(pairwise_constraints, job["peer"])(n_clusters=job["k"])
    numpy.random.seed(0)
    start = time.perf_counter()
    try:
        signal.alarm(job["seconds"])
        labels = peer.fit(points, ml=job["must"], cl=job["cannot"]).labels_
        signal.alarm(0)
        reply = {"labels": numpy.asarray(labels).tolist(), "seconds": time.perf_counter() - start}
    except Exception as error:
        signal.alarm(0)
        reply = {"failure": f"over {job['seconds']} s" if isinstance(error, TimeoutError) else type(error).__name__}
    print(json.dumps(reply), flush=True)
"""


def as_case(points: np.ndarray, classes: np.ndarray) -> Case:
    return pd.DataFrame(points).add_prefix("x"), classes


def bundled(quick: bool) -> dict[str, Case]:
    names = ["iris", "wine"] if quick else ["iris", "wine", "breast cancer", "digits"]
    return {name: as_case(*getattr(datasets, f"load_{name.replace(' ', '_')}")(return_X_y=True)) for name in names}


def stretched(rows: int) -> Case:
    """Four overlapping classes in five correlated columns, beside three columns of noise."""
    rng = np.random.default_rng(11)
    centres, mixing = 2 * rng.normal(size=(4, 5)), rng.normal(size=(5, 5))
    classes = rng.choice(4, rows, p=[0.4, 0.3, 0.2, 0.1])
    points = (centres[classes] + rng.normal(size=(rows, 5))) @ mixing
    return as_case(np.c_[points, rng.normal(size=(rows, 3))].round(3), classes)


def by_peers(
    frame: pd.DataFrame, groups: list[list[int]], names: list[str], server: subprocess.Popen[str]
) -> dict[str, Any]:
    assert server.stdin and server.stdout
    job = {
        "points": scale(frame.loc[:, frame.nunique() > 1]).tolist(),
        "k": len(groups),
        "must": [pair for group in groups for pair in combinations(group, 2)],
        "cannot": [(a, b) for first, second in combinations(groups, 2) for a in first for b in second],
        "seconds": PEER_SECONDS,
    }
    replies = {}
    for name in names:
        print(json.dumps(job | {"peer": name}), file=server.stdin, flush=True)
        replies[name] = json.loads(server.stdout.readline())
    return replies


def from_colors(name: str, case: Case, seeds: int, server: subprocess.Popen[str] | None) -> list[Row]:
    """A peer that runs out of time on a table is not given it again."""
    frame, classes = case
    runs: dict[str, list[tuple[float, float]]] = {who: [] for who in ("cellogic", *(PEERS if server else ()))}
    failures: dict[str, str] = {}
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        groups = [rng.choice(np.flatnonzero(classes == c), 3, replace=False).tolist() for c in np.unique(classes)]
        rest = np.setdiff1d(np.arange(len(frame)), groups)
        start = time.perf_counter()
        result = cl.cluster(frame, groups=[[row + 2 for row in group] for group in groups])
        seconds = time.perf_counter() - start
        replies: dict[str, Any] = {"cellogic": {"labels": result.frame["cluster"], "seconds": seconds}}
        if server:
            replies |= by_peers(frame, groups, [p for p in PEERS if not failures.get(p, "").startswith("over")], server)
        for who, reply in replies.items():
            if "failure" in reply:
                failures[who] = reply["failure"]
            else:
                index = adjusted_rand_score(classes[rest], np.asarray(reply["labels"])[rest])
                runs[who].append((index, reply["seconds"]))
    return [
        {
            "table": name,
            "rows": len(frame),
            "learner": who,
            "index": statistics.fmean(index for index, _ in done) if done else None,
            "median (s)": statistics.median(seconds for _, seconds in done) if done else None,
            "answered": f"{len(done)} of {seeds}",
            "failure": failures.get(who, ""),
        }
        for who, done in runs.items()
    ]


def under_hints(rows: int) -> Row:
    """Four regions whose sizes, shares of members and spans of income all break the hints."""
    rng = np.random.default_rng(rows)
    region = rng.choice(4, rows, p=[0.34, 0.28, 0.22, 0.16])
    frame = pd.DataFrame(
        {
            "east": rng.normal(5 * (region % 2), 1.2),
            "north": rng.normal(5 * (region // 2), 1.2),
            "income": np.clip(rng.normal(40 + 10 * region, 14), 15, 100).round(),
            "member": np.where(rng.random(rows) < 0.3 + 0.12 * region, "yes", "no"),
        }
    )
    low, high = rows * 22 // 100, rows * 28 // 100
    start = time.perf_counter()
    result = cl.cluster(frame, k=4, hints=[f"size({low}, {high})", "balance(member, 0.05)", "diameter(income, 55)"])
    seconds, labels = time.perf_counter() - start, result.frame["cluster"].to_numpy()
    incomes, members = frame["income"].groupby(labels), frame["member"] == "yes"
    met = (
        incomes.size().between(low, high).all()
        and (incomes.max() - incomes.min() <= 55).all()
        and ((members.groupby(labels).mean() - members.mean()).abs() <= 0.05 + 1e-9).all()
    )
    return {"rows": rows, "hints met": bool(met), "index": adjusted_rand_score(region, labels), "seconds": seconds}


def by_asking(name: str, case: Case) -> Row:
    """Nothing is colored, and k is not given. A wait runs from one answer to the next question."""
    frame, classes = case
    table = cl.Workbook({"data": frame}).table("data")
    points = encoding_of(table).points({column.name: column for column in table.columns})
    labels, waits, start = [], [], time.perf_counter()
    for step in by_questions(points, lambda a, b: classes[a] == classes[b], 25, None, [], Deadline(60)):
        labels.append(step.labels)
        waits.append(time.perf_counter() - start)
        start = time.perf_counter()
    return {
        "table": name,
        "rows": len(frame),
        **{f"index after {count}": adjusted_rand_score(classes, labels[count - 1]) for count in (5, 10, 25)},
        "COBRAS after 50": COBRAS_AFTER_50.get(name),
        "median wait (s)": statistics.median(waits),
        "longest wait (s)": max(waits),
    }


def run(quick: bool) -> list[Row]:
    sizes = [300] if quick else [1_000, 10_000, 100_000]
    tables = bundled(quick) | {f"stretched {rows:,}": stretched(rows) for rows in sizes}
    cl.cluster(stretched(100)[0], k=2)  # starts the engines
    figures: list[Row] = []
    command = [sys.executable, "-W", "ignore", "-c", PEER_PROGRAM]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        if find_spec("active_semi_clustering")
        else nullcontext()
    ) as server:
        for name, case in tables.items():
            figures += from_colors(name, case, 1 if quick or len(case[0]) > 500 else 3, server)
    figures += [under_hints(rows) for rows in sizes]
    tables.pop("stretched 10,000", None)
    tables["moons"] = as_case(*datasets.make_moons(500, noise=0.07, random_state=11))
    return figures + [by_asking(name, case) for name, case in tables.items()]
