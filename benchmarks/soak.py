"""5,000 mixed calls from four threads, on tables that are new each time. Memory must stay level.

A call is a verb with its doubts and workbook, the replay of a saved model, or a call that is refused. Each row is taken
after a round of calls and a garbage collection. `wrong` counts the answers that differ from those of one thread alone
or from the planted ones, the new tables that are refused, and the empty ones that give rows.
"""

import gc
import random
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

import cellogic as cl
from benchmarks.sample_calls import CALLS, ROWS

THREADS = 4
_SEEDS = 3  # of the tables on which answers are compared; every other call has a table of its own


class Soak:
    def __init__(self, folder: Path, seeds: int = _SEEDS) -> None:
        self._folder, self._seeds = folder, seeds
        self._alone = {(verb, seed): self._learned(verb, seed) for verb in CALLS for seed in range(seeds)}
        for verb, call in CALLS.items():
            call(call.book()).model.save(folder / f"{verb}.pl")

    def _learned(self, verb: str, seed: int) -> object:
        call = CALLS[verb]
        result = call(call.book(call.table(ROWS, seed)))
        return result.frame.to_csv(), result.model.prolog, result.doubts, result.workbook.colors

    def is_right(self, number: int) -> bool:
        verb = list(CALLS)[number % len(CALLS)]
        call, chance = CALLS[verb], random.Random(number).random()
        if chance < 0.3:
            seed = number % self._seeds
            return self._learned(verb, seed) == self._alone[verb, seed]
        if chance < 0.6:
            replayed = call.replay(cl.load(self._folder / f"{verb}.pl"), call.book(painted=False))
            return call.gist(replayed) == call.planted
        is_empty = chance >= 0.9
        try:
            if is_empty:
                return call(call.book(call.table(ROWS, number).head(0))).frame.empty
            self._learned(verb, number)
        except (cl.BadInput, cl.Conflict, cl.NoProgram):
            return is_empty
        return True

    def round(self, numbers: range) -> dict[str, float]:
        start = time.perf_counter()
        with ThreadPoolExecutor(THREADS) as threads:
            wrong = sum(not is_right for is_right in threads.map(self.is_right, numbers))
        seconds = time.perf_counter() - start
        gc.collect()
        caller = psutil.Process()
        workers = caller.children()
        return {
            "calls": numbers.stop,
            "wrong": wrong,
            "caller MB": caller.memory_info().rss / 2**20,
            "workers MB": sum(worker.memory_info().rss for worker in workers) / 2**20,
            "workers": len(workers),
            "objects": len(gc.get_objects()),
            "open files": caller.num_fds(),
            "threads": threading.active_count(),
            "s": seconds,
        }


def rounds(count: int, size: int) -> Iterator[dict[str, float]]:
    with tempfile.TemporaryDirectory() as folder:
        soak = Soak(Path(folder))
        yield from (soak.round(range(number * size, (number + 1) * size)) for number in range(count))


def run(quick: bool) -> list[dict[str, float]]:
    return list(rounds(3, 56) if quick else rounds(10, 500))
