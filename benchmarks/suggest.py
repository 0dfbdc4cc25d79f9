"""How often the first suggestion is the task that a generated sketch was made for.

"painted" sketches are made in memory on invented tables. "saved" ones are dressed .xlsx and text files, mostly of
scikit-learn's and networkx's data sets. A wrong run is a clear winner that is wrong, which `cellogic FILE` would run.
Times are CPU seconds of `suggest` alone, on a workbook that is open.
"""

import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from unittest import mock

import numpy as np

import cellogic as cl
from benchmarks import painted_sketches, saved_sketches
from cellogic.tasks.suggest.suggestion import Suggestion, clear_winner
from cellogic.tasks.suggest.task import suggest

Maker = Callable[[np.random.Generator, Path], cl.Workbook]

BATCHES: Mapping[str, Mapping[str, Maker]] = {"painted": painted_sketches.MAKERS, "saved": saved_sketches.MAKERS}


def trials(batch: str, seeds: range) -> Iterator[tuple[str, int, list[Suggestion], float]]:
    for number, (verb, make) in enumerate(BATCHES[batch].items()):
        for seed in seeds:
            # In an empty data folder, so that the habits of whoever runs this do not count.
            with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, CELLOGIC_DATA=folder):
                book = make(np.random.default_rng([number, seed]), Path(folder))
                start = time.process_time()
                yield verb, seed, suggest(book), time.process_time() - start


def _accuracy(batch: str, count: int) -> dict[str, object]:
    done = [(verb, [each.verb for each in found], clear_winner(found), seconds)
            for verb, _, found, seconds in trials(batch, range(count))]  # fmt: skip
    misses = Counter(verb for verb, verbs, _, _ in done if verbs[:1] != [verb])
    return {
        "batch": batch,
        "sketches": len(done),
        "first": 1 - misses.total() / len(done),
        "first two": float(np.mean([verb in verbs[:2] for verb, verbs, _, _ in done])),
        "run unasked": float(np.mean([clear is not None for _, _, clear, _ in done])),
        "wrong runs": sum(clear is not None and clear.verb != verb for verb, _, clear, _ in done),
        "median s": float(np.median([seconds for *_, seconds in done])),
        "slowest s": max(seconds for *_, seconds in done),
        "misses": ", ".join(f"{verb} {count}" for verb, count in misses.items()),
    }


def _speed(rows: int) -> dict[str, object]:
    rng = np.random.default_rng(0)
    frame = painted_sketches.with_total(rng, painted_sketches.records(rng, rows))
    books = {
        "plain": cl.Workbook({"data": frame}),
        "colored rows": cl.Workbook({"data": frame}).paint("blue", "A2:C3").paint("red", "A9:C9"),
        "gaps": cl.Workbook({"data": frame.mask(rng.random(frame.shape) < 0.02)}),
    }
    row: dict[str, object] = {"rows": rows}
    for name, book in books.items():
        start = time.process_time()
        suggest(book)
        row[f"{name} s"] = time.process_time() - start
    return row


def run(quick: bool) -> list[dict[str, object]]:
    sizes = (1000,) if quick else (1000, 100_000, 1_000_000)
    return [*(_accuracy(batch, 2 if quick else 20) for batch in BATCHES), *map(_speed, sizes)]
