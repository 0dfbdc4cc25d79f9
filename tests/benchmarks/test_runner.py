"""The command, on a copy of the runner beside small benchmarks that misbehave."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster

SOURCE = Path(__file__).parents[2] / "benchmarks"

# Leaves an orphan in a process group of its own, and a temporary folder, and says where they are.
LITTER = """
import os, pathlib, subprocess, sys, tempfile, time
def litter(note):
    start = "import subprocess as s; print(s.Popen(['sleep', '300'], stdout=s.DEVNULL, start_new_session=True).pid)"
    orphan = subprocess.check_output([sys.executable, "-c", start], text=True).strip()
    pathlib.Path(note + ".tmp").write_text(f"{os.getpid()} {orphan} {tempfile.mkdtemp()}")
    os.rename(note + ".tmp", note)
"""
HANGS = LITTER + "def run(quick): litter('hangs.note'); time.sleep(300)"
FINE = "def run(quick): return [{'rows': 2}]"


@pytest.fixture
def suite(tmp_path):
    """`suite(NAME=SOURCE, ...)` writes the benchmarks, and gives a function that starts the command."""

    def write(**sources):
        folder = tmp_path / "benchmarks"
        shutil.copytree(SOURCE / "runner", folder / "runner")
        shutil.copy(SOURCE / "__main__.py", folder)
        for name, source in {"__init__": "", **sources}.items():
            (folder / f"{name}.py").write_text(source)
        return lambda *arguments: subprocess.Popen(
            [sys.executable, "-m", "benchmarks", "-o", "out", *arguments],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return write


def results(folder):
    document = json.loads((folder / "out" / "results.json").read_text())
    return document, {job["label"]: job for job in document["jobs"]}


def eventually(condition):
    end = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.05)


def is_cleared(note):
    *processes, scratch = note.read_text().split(maxsplit=2)
    return not any(psutil.pid_exists(int(pid)) for pid in processes) and not Path(scratch).exists()


def test_each_job_is_apart_from_the_crashes_and_litter_of_the_others(suite, tmp_path):
    bench = suite(
        aborts="import os\ndef run(quick): os.kill(os.getpid(), 9)",
        broken="def run(quick:",
        helper="raise SystemExit('A module with no run() is not imported.')",
        plan="import missing_peer\ndef planned_jobs(settings): pass",
        seeded="def run(quick, seed): return [{'twice': 2 * seed}]",
        untidy=LITTER + "def run(quick):\n litter('untidy.note'); print('chatter')\n"
        " return [{'quick': quick, 'seconds': 0.123456}, {'<b>': '<script>', 'none': float('nan')}]",
    )
    run = bench("--quick", "--seeds", "2", "--first-seed", "4")
    shown = run.communicate()[0]
    document, jobs = results(tmp_path)
    assert run.returncode == 1
    assert list(jobs) == ["aborts", "broken", "plan", "seeded/seed=4", "seeded/seed=5", "untidy"]
    assert [job["status"] for job in jobs.values()] == ["failed"] * 3 + ["done"] * 3
    assert "Killed" in jobs["aborts"]["error"] and "SyntaxError" in jobs["broken"]["error"]
    assert "missing_peer" in shown and "0.123" in shown.split() and "chatter" not in shown
    assert jobs["seeded/seed=5"]["rows"] == [{"twice": 10}]
    assert jobs["untidy"]["rows"] == [{"quick": True, "seconds": 0.123456}, {"<b>": "<script>", "none": None}]
    assert is_cleared(tmp_path / "untidy.note")
    assert document["complete"] and document["settings"]["seeds"] == [4, 5]
    assert {"cellogic", "swi-prolog", "clingo", "python"} <= set(document["machines"][0]["versions"])
    page = (tmp_path / "out" / "report.html").read_text()
    assert "&lt;script&gt;" in page and "<script>" not in page and "<b>" not in page

    assert "holds the results of another run" in bench().communicate()[0]
    assert results(tmp_path)[0] == document
    assert bench("--list", "-k", "SEED*=1", "-k", "tidy").communicate()[0].split() == ["seeded/seed=1", "untidy"]
    assert "No job matches 'helper'" in bench("-k", "helper").communicate()[0]


def test_a_job_that_hangs_is_stopped_at_the_limit(suite, tmp_path):
    suite(hangs=HANGS)("--timeout", "1").communicate()
    job = results(tmp_path)[1]["hangs"]
    assert job["status"] == "out of time" and job["limit"] == 1


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_run_that_is_ended_keeps_its_results_and_leaves_nothing_running(suite, tmp_path, ending):
    run = suite(fine=FINE, hangs=HANGS)()
    eventually(lambda: (tmp_path / "hangs.note").exists() and results(tmp_path)[1])
    run.send_signal(ending)
    run.communicate()
    eventually(lambda: is_cleared(tmp_path / "hangs.note"))
    document, jobs = results(tmp_path)
    assert not document["complete"] and jobs["fine"]["rows"] == [{"rows": 2}]
    if ending == signal.SIGTERM:
        assert "interrupted, with 1 job to go" in (tmp_path / "out" / "report.html").read_text()


def test_a_cluster_shares_the_jobs_and_survives_the_loss_of_a_worker(suite, tmp_path, monkeypatch):
    note = tmp_path / "first.note"
    names_its_worker = "import psutil\ndef worker(): return psutil.Process().parent().ppid()\n"
    bench = suite(
        crashes="def run(quick): raise ValueError('no data')",
        stalls=LITTER
        + f"def run(quick):\n if not os.path.exists({str(note)!r}): litter({str(note)!r}); time.sleep(300)\n"
        " return [{'again': True}]",
        works=names_its_worker + "def run(quick, seed): return [{'worker': worker()}]",
    )
    monkeypatch.syspath_prepend(tmp_path)  # which the workers inherit
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as cluster:
        workers = {nanny.pid: nanny for nanny in cluster.workers.values()}
        run = bench("--scheduler", cluster.scheduler_address, "--seeds", "1")
        eventually(note.exists)
        stalled = psutil.Process(int(note.read_text().split()[0])).parent().parent()
        assert stalled.pid in workers
        workers[stalled.pid].auto_restart = False
        stalled.kill()
        run.communicate()
    _, jobs = results(tmp_path)
    assert jobs["stalls"]["rows"] == [{"again": True}]
    assert jobs["crashes"]["error"] == "ValueError: no data"
    assert jobs["works/seed=0"]["rows"][0]["worker"] in workers
    eventually(lambda: is_cleared(note))
