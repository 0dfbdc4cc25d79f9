"""What a reader needs to repeat a run: the machine, the versions and the commit."""

import os
import platform
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import psutil

from benchmarks.runner.jobs import ROOT, Row
from cellogic.engines import diagnosis

_ENGINES = ("cellogic", "python", "swi-prolog", "bridge", "clingo", "janus-swi", "pyswip")
_PACKAGES = (
    "numpy",
    "pandas",
    "pyarrow",
    "scipy",
    "scikit-learn",
    "lightgbm",
    "networkx",
    "openpyxl",
    "cvc5",
    "duckdb",
)
_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def machine() -> Row:
    engines = diagnosis()
    versions = {name: engines[name] for name in _ENGINES if engines[name]}
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return {
        "host": platform.node(),
        "system": platform.platform(),
        "processor": _processor(),
        "cores": os.cpu_count(),
        "memory GB": round(psutil.virtual_memory().total / 2**30),
        "commit": _git("describe", "--always", "--dirty", "--abbrev=12"),
        "threads": {name: os.environ[name] for name in _VARIABLES if name in os.environ},
        "versions": versions,
    }


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _git(*arguments: str) -> str | None:
    with suppress(OSError):
        done = subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True, text=True)
        return done.stdout.strip() or None
    return None
