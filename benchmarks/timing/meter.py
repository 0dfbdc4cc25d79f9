"""What a stretch of work costs all the processes below this one. The measuring process itself is not counted."""

import resource
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from benchmarks.runner.jobs import Row

_TICK = 0.02  # seconds between readings of memory
_TICKS_A_SEARCH = 5  # finding the processes costs far more than reading their memory


def _tree(root: int | None) -> list[psutil.Process]:
    top = psutil.Process(root)
    return [top] * bool(root) + top.children(recursive=True)


def _cpu_seconds(root: int | None) -> float:
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    total = ended.ru_utime + ended.ru_stime
    for process in _tree(root):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])  # with the children that it has waited for
    return total


def _resident_bytes(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


@contextmanager
def measured(root: int | None = None) -> Iterator[Row]:
    """The row gets its figures when the block ends. With a `root`, only that process and its own count."""
    row: Row = {}
    peaks, over = [0], threading.Event()

    def watch() -> None:
        while not over.is_set():
            processes = _tree(root)
            for _ in range(_TICKS_A_SEARCH):
                peaks.append(_resident_bytes(processes))
                over.wait(_TICK)

    watcher, cpu = threading.Thread(target=watch, daemon=True), _cpu_seconds(root)
    watcher.start()
    start = time.perf_counter()
    try:
        yield row
    finally:
        row["seconds"] = time.perf_counter() - start
        over.set()
        watcher.join()
        row |= {"CPU seconds": max(0.0, _cpu_seconds(root) - cpu), "MB": max(peaks) / 2**20}
