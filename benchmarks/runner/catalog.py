"""Which benchmarks there are, and the jobs, tables and plots of each."""

import ast
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from benchmarks.runner.jobs import ROOT, Job, Row, Settings, Table
from cellogic.cells.errors import BadInput

if TYPE_CHECKING:
    from matplotlib.figure import Figure

QUICK_LIMIT, FULL_LIMIT = 120, 3600  # seconds for a module's run()

Kind = Literal["plain", "seeded", "planned"]  # run(quick); run(quick, seed); planned_jobs(settings)


@cache
def benchmarks() -> dict[str, Kind]:
    """Found by reading the source, so that a module that cannot be imported harms no other."""
    folder = ROOT / "benchmarks"
    sources = {file.stem: file for file in folder.glob("[!_.]*.py")}
    sources |= {file.parent.name: file for file in folder.glob("*/__init__.py")}
    return {name: kind for name in sorted(sources) if (kind := _kind(sources[name].read_bytes()))}


def _kind(source: bytes) -> Kind | None:
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return "plain"  # its job will report the error
    functions = {node.name: node.args for node in statements if isinstance(node, ast.FunctionDef)}
    imports = [
        name.asname or name.name for node in statements if isinstance(node, ast.ImportFrom) for name in node.names
    ]
    if "planned_jobs" in functions:
        return "planned"
    if run := functions.get("run"):
        return "seeded" if any(parameter.arg == "seed" for parameter in run.args + run.kwonlyargs) else "plain"
    return "plain" if "run" in imports else None


def chosen_jobs(names: Iterable[str], patterns: Sequence[str], settings: Settings) -> list[Job]:
    jobs = {job.label: job for name in names for job in _jobs(name, settings)}
    kept = set() if patterns else set(jobs)
    for pattern in patterns:
        if not (matching := [label for label in jobs if fnmatchcase(label.lower(), f"*{pattern.lower()}*")]):
            hint = ", and --quick leaves some out" if settings.quick else ""
            raise BadInput(f"No job matches {pattern!r}. --list shows the jobs{hint}.")
        kept.update(matching)
    return [job for label, job in jobs.items() if label in kept]


def _jobs(name: str, settings: Settings) -> list[Job]:
    kind = benchmarks()[name]
    function, quick = f"benchmarks.{name}:run", settings.quick
    limit = settings.timeout or (QUICK_LIMIT if quick else FULL_LIMIT)
    if kind == "seeded":
        return [Job(f"{name}/seed={seed}", function, {"quick": quick, "seed": seed}, limit) for seed in settings.seeds]
    plain = [Job(name, function, {"quick": quick}, limit)]
    try:
        plan = import_module(f"benchmarks.{name}").planned_jobs if kind == "planned" else None
    except Exception:
        return plain  # which fails in the same way, apart from the others
    return list(plan(settings)) if plan else plain


def tables(name: str, rows: list[Row]) -> list[Table]:
    """Unless the benchmark makes its own, neighboring rows with the same keys make one table."""
    if rows and benchmarks()[name] == "planned":
        return list(import_module(f"benchmarks.{name}.summary").tables(rows))
    return [("", list(alike)) for _, alike in groupby(rows, key=tuple)]


def plots(name: str, rows: list[Row]) -> dict[str, "Figure"]:
    if rows and benchmarks()[name] == "planned":
        return dict(import_module(f"benchmarks.{name}.plots").plots(rows))
    return {}
