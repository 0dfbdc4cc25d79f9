"""`cellogic apply` on Parquet parts: streamed in one process, and on two Dask workers with a cap of 2 GB each.

The peer is the same job written by hand in Dask, on the same cluster: pandas' string methods, with no doubts.
Memory is the peak resident size of the largest worker together with its Prolog engines. `s` is wall seconds, and
`CPU s` those of the workers and their engines.
"""

import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
import pyarrow.dataset

import cellogic as cl

CAP, WORKERS, FILES = "2GB", 2, 20


def write_parts(folder: Path, rows: int) -> None:
    """Each code is different, so Prolog runs on every row."""
    random, size = np.random.default_rng(0), rows // FILES
    towns = pd.Series(["Oslo", "Rome", "Lima", "Kyiv", "Pune"], dtype="str")
    for number in range(FILES):
        ids = pd.Series(np.arange(number * size, (number + 1) * size))
        town = towns.take(random.integers(0, len(towns), size)).reset_index(drop=True)
        columns = {"id": ids, "code": town + "-" + ids.astype("str") + "/x", "tubs": random.integers(1, 200, size)}
        pd.DataFrame(columns).to_parquet(folder / f"{number}.parquet")


@contextmanager
def watched(roots: Callable[[], Sequence[int]]) -> Iterator[dict[str, float]]:
    used, first, last, done = {"CPU s": 0.0, "peak MB": 0.0}, dict[int, float](), dict[int, float](), threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            for pid in roots():
                with suppress(psutil.Error):
                    family = [root := psutil.Process(pid), *root.children(recursive=True)]
                    used["peak MB"] = max(used["peak MB"], sum(each.memory_info().rss for each in family) / 1e6)
                    for each in family:
                        last[each.pid] = sum(each.cpu_times()[:2])
                        first.setdefault(each.pid, last[each.pid])
            used["CPU s"] = sum(last.values()) - sum(first.values())

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield used
    finally:
        done.set()
        watcher.join()


def measured(way: str, out: Path, roots: Callable[[], Sequence[int]], work: Callable[[], object]) -> dict[str, object]:
    with watched(roots) as used:
        start = time.perf_counter()
        work()
        seconds = time.perf_counter() - start
    rows = right = 0
    for batch in pyarrow.dataset.dataset(out).to_batches(columns=["id", "serial"], fragment_readahead=1):
        frame = batch.to_pandas()
        rows, right = rows + len(frame), right + int((frame["serial"] == frame["id"].astype("str")).sum())
    return {"way": way, "rows": rows, "right": right, "s": seconds, **used}


def run(quick: bool) -> list[dict[str, object]]:
    import dask.dataframe
    import distributed

    frames: Any = dask.dataframe
    clusters: Any = distributed
    examples = pd.DataFrame({"code": ["Oslo-17/x", "Rome-204/x", "Lima-3/x"], "serial": ["17", "204", None]})
    with tempfile.TemporaryDirectory() as name:
        folder, started = Path(name), list[int]()
        write_parts(folder, 200_000 if quick else 20_000_000)
        cl.transform(examples, "serial").model.save(model := folder / "serial.pl")
        pattern = str(folder / "*.parquet")

        def command(out: str, *more: str) -> None:
            arguments = [sys.executable, "-m", "cellogic", "apply", str(model), pattern, "-o", str(folder / out), *more]
            with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as process:
                started.append(process.pid)
            if process.returncode:
                raise subprocess.CalledProcessError(process.returncode, arguments)

        def by_hand() -> None:
            table = frames.read_parquet(pattern)
            serial = table["code"].str.extract(r"(\d+)", expand=False)
            table.assign(serial=serial).to_parquet(folder / "peer", write_index=False)

        rows = [measured("streamed", folder / "streamed", lambda: started, lambda: command("streamed"))]
        settings = {"n_workers": WORKERS, "threads_per_worker": 1, "memory_limit": CAP, "local_directory": name}
        with (
            clusters.LocalCluster(host="127.0.0.1", dashboard_address=None, **settings) as cluster,
            cluster.get_client(),
        ):

            def workers() -> list[int]:
                return [nanny.pid for nanny in cluster.workers.values() if nanny.pid]

            address = cluster.scheduler_address
            rows.append(measured("cluster", folder / "out", workers, lambda: command("out", "--scheduler", address)))
            rows.append(measured("Dask by hand", folder / "peer", workers, by_hand))
    return rows
