"""A job is one call of a function that gives rows, in a process of its own. This module is also that process."""

import json
import os
import platform
import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from benchmarks.runner.keeper import run_kept

Row = dict[str, Any]
Table = tuple[str, list[Row]]  # a caption, and rows with the same keys

ROOT = Path(__file__).parents[2]
_MOST_LOG = 4000  # characters kept of what a failed job printed


@dataclass(frozen=True)
class Settings:
    quick: bool
    seeds: tuple[int, ...]
    timeout: int | None = None  # None leaves it to each benchmark
    folders: tuple[str, ...] = ()
    popper: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    label: str  # the benchmark's name, then any parts after slashes
    function: str  # module:name
    arguments: dict[str, Any]
    limit: float  # seconds

    @property
    def benchmark(self) -> str:
        return self.label.partition("/")[0]


@dataclass(frozen=True)
class Outcome:
    job: Job
    status: Literal["done", "failed", "out of time"]
    rows: list[Row]
    seconds: float = 0
    cpu_seconds: float = 0
    host: str = ""
    error: str = ""
    log: str = ""


def execute(job: Job) -> Outcome:
    command = [sys.executable, "-P", "-X", "faulthandler", "-m", __name__, job.function, json.dumps(job.arguments)]
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    ended = run_kept(command, job.limit, {"PYTHONPATH": path})
    spent = ended.seconds, ended.cpu_seconds, platform.node()
    if ended.code == 0 and ended.stdout:
        return Outcome(job, "done", json.loads(ended.stdout), *spent)
    status: Literal["failed", "out of time"] = "out of time" if ended.code is None else "failed"
    return Outcome(job, status, [], *spent, ended.cause, ended.stderr[-_MOST_LOG:])


def _serve(function: str, arguments: str) -> None:
    from cellogic.cli.terminal import json_value

    with os.fdopen(os.dup(1), "w") as results:
        os.dup2(2, 1)  # what the job prints must not mix with its rows
        module, _, name = function.partition(":")
        rows = [dict(row) for row in getattr(import_module(module), name)(**json.loads(arguments))]
        # NaN and the infinities are not JSON, and become null.
        json.dump(json.loads(json.dumps(rows, default=json_value), parse_constant=lambda _: None), results)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
