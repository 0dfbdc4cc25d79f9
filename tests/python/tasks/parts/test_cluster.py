"""On worker processes of a real scheduler, on loopback."""

import json
import os
import signal
import subprocess
import sys
import time

import dask.dataframe as dd
import distributed
import numpy as np
import pandas as pd
import psutil
import pytest

import cellogic as cl
from cellogic.tasks.parts.files import apply_to_files

PARTS, ROWS = 16, 48_000


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    settings = {"n_workers": 2, "threads_per_worker": 1, "local_directory": str(tmp_path_factory.mktemp("dask"))}
    cluster = distributed.LocalCluster(host="127.0.0.1", dashboard_address=None, **settings)
    with cluster, cluster.get_client() as client:
        yield client
        engines = [engine for pid in worker_ids(client) for engine in psutil.Process(pid).children()]
    assert engines
    assert_ended(engines)


@pytest.fixture(scope="module")
def table():
    frame = pd.DataFrame({"name": [f"Ann Lee{n}" if n % 997 else "Cher" for n in range(ROWS)], "n": range(ROWS)})
    return frame.assign(shop=frame["n"] % 500)


def worker_ids(client):
    client.wait_for_workers(2, timeout=60)
    return list(client.run(os.getpid).values())


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def assert_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(has_ended, processes)))


def kill_one(pids):
    """A worker of this cluster that has started its engine. Gives that engine."""
    pid, engines = next((pid, engines) for pid in pids if (engines := psutil.Process(pid).children()))
    os.kill(pid, signal.SIGKILL)
    return engines


def test_the_command_gives_the_same_rows_though_a_worker_is_killed(client, surnames, table, tmp_path):
    for number, rows in enumerate(np.array_split(table.index, PARTS)):
        table.loc[rows].to_parquet(tmp_path / f"in{number}.parquet", index=False)
    surnames.save(tmp_path / "last.pl")
    pids = worker_ids(client)
    arguments = ["apply", "last.pl", "in*.parquet", "-o", "out/", "--json", "--scheduler", client.scheduler.address]
    with subprocess.Popen([sys.executable, "-m", "cellogic", *arguments], cwd=tmp_path, stdout=subprocess.PIPE) as run:
        wait_until(lambda: any(tmp_path.glob(".out.*/part-*")) or run.poll() is not None)
        engines = kill_one(pids)
        assert len(list(tmp_path.glob(".out.*/part-*"))) in range(1, PARTS)
        assert not (tmp_path / "out").exists()
        report = json.loads(run.communicate(timeout=120)[0])
    whole = surnames.apply(table)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out"), whole.frame)
    assert report["doubt_count"] == len(whole.doubts) == len(pd.read_csv(tmp_path / report["doubts_file"])) > 0
    assert not list(tmp_path.rglob(".*"))
    assert_ended(engines)


def test_a_dask_frame_gives_the_same_rows_though_a_worker_is_killed(client, surnames, table):
    pids, whole = worker_ids(client), surnames.apply(table)
    result = surnames.apply(dd.from_pandas(table, PARTS)).persist()
    futures = distributed.futures_of(result._outcomes)
    wait_until(lambda: any(future.done() for future in futures))
    engines = kill_one(pids)
    assert not all(future.done() for future in futures)
    pd.testing.assert_frame_equal(result.frame.compute(), whole.frame, check_dtype=False)
    assert result.doubts == whole.doubts
    assert_ended(engines)


def test_a_join_of_two_dask_frames_is_as_in_memory_with_an_engine_for_each_worker(client, load, table):
    model = load(
        "select",
        """relation(shops, table(shops, header, [column(shop, integer)])). output(shops, [shop]).
        relation(sales, table(sales, header, [column(shop, integer), column(name, text)])).
        query(shops, [[some(children([shop], sales, [shop]), [value(name, equal('Cher'))])]], []).""",
    )
    tables = {"shops": pd.DataFrame({"shop": range(600)}), "sales": table}
    pids, whole = worker_ids(client), model.apply(cl.Workbook(tables)).frame
    spread = model.apply({name: dd.from_pandas(frame, 4) for name, frame in tables.items()})
    assert 0 < len(whole) < 500
    pd.testing.assert_frame_equal(spread.frame.compute(), whole)
    assert max(len(psutil.Process(pid).children()) for pid in pids) == 1


def test_a_refusal_on_a_worker_reaches_the_caller(client, big_buyers, table, tmp_path):
    table[:9].to_parquet(tmp_path / "in.parquet")
    with pytest.raises(cl.BadInput, match=r"in\.parquet: .* no column 'tubs'"):
        apply_to_files(big_buyers, str(tmp_path / "in.parquet"), tmp_path / "out", scheduler=client.scheduler.address)
    assert [path.name for path in tmp_path.iterdir()] == ["in.parquet"]
