"""`./run bench`: the command. docs/suite.md says what a benchmark is, and how it is run and scored."""

import os
import shlex
import shutil
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.runner import catalog, report, spreading
from benchmarks.runner.jobs import Outcome, Settings
from benchmarks.runner.results import Results
from cellogic.cells.errors import BadInput
from cellogic.cells.wording import counted
from cellogic.cli import terminal
from cellogic.cli.app import reporting_errors

FULL_SEEDS = 3
SAVE_EVERY = 5  # seconds

COUNT = click.IntRange(min=1)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(catalog.benchmarks())), metavar="[NAME]...")
@click.option("--quick", is_flag=True, help="Use small inputs, one seed, and two jobs at a time.")
@click.option("-k", "--filter", "patterns", multiple=True, metavar="TEXT", help="Only jobs with this in their label.")
@click.option("--list", "listing", is_flag=True, help="Print the labels of the jobs, and run none.")
@click.option("--seeds", type=COUNT, metavar="N", help=f"How many seeds. [default: {FULL_SEEDS}]")
@click.option("--first-seed", type=int, default=0, metavar="N", help="The seeds count up from this. [default: 0]")
@click.option("--timeout", type=COUNT, metavar="SECONDS", help="For a learner on an ILP task, or for any other job.")
@click.option(
    "--tasks", "folders", multiple=True, type=click.Path(exists=True, file_okay=False), help="Public ILP tasks."
)
@click.option("--popper", metavar="COMMAND", help="Run Popper beside cellogic on each ILP task.")
@click.option("-j", "--jobs", "at_once", type=COUNT, metavar="N", help="How many jobs at a time. [default: 1]")
@click.option("--scheduler", metavar="ADDRESS", help="Spread the jobs over a Dask cluster.")
@click.option("-o", "--output", type=click.Path(file_okay=False, path_type=Path), help="[default: bench-results/TIME]")
def main(
    names: tuple[str, ...],
    quick: bool,
    patterns: tuple[str, ...],
    listing: bool,
    seeds: int | None,
    first_seed: int,
    timeout: int | None,
    folders: tuple[str, ...],
    popper: str | None,
    at_once: int | None,
    scheduler: str | None,
    output: Path | None,
) -> None:
    """Run the named benchmarks, or all of them. Print tables, and write results.json and report.html."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with reporting_errors():
        if scheduler and at_once:
            raise BadInput("Leave out --jobs: on a cluster, each thread of a worker takes one job.")
        if folders or popper is not None:
            if names and "ilp" not in names:
                raise BadInput("--tasks and --popper are for the ilp benchmark, which is not among those named.")
            names = names or ("ilp",)
        settings = Settings(
            quick,
            tuple(range(first_seed, first_seed + (seeds or (1 if quick else FULL_SEEDS)))),
            timeout,
            tuple(str(Path(folder).resolve()) for folder in folders),
            () if popper is None else _peer(popper, is_local=not scheduler),
        )
        jobs = catalog.chosen_jobs(names or catalog.benchmarks(), patterns, settings)
        if listing:
            terminal.say("\n".join(job.label for job in jobs))
            return
        folder = _new_folder(output)
        at_once = at_once or (min(2, os.cpu_count() or 1) if quick else 1)
        if at_once > 1:  # threads that spin while they wait would slow the other jobs
            os.environ.setdefault("OMP_NUM_THREADS", "1")
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        with spreading.on_cluster(jobs, scheduler) if scheduler else spreading.here(jobs, at_once) as spread:
            machines, outcomes = spread
            command = f"./run bench {shlex.join(sys.argv[1:])}".strip()
            results = Results(command, settings, jobs, machines, None if scheduler else at_once)
            _collect(outcomes, results, folder)
        sys.exit(1 if results.failures() else 0)


def _peer(command: str, *, is_local: bool) -> tuple[str, ...]:
    try:
        words = tuple(str(Path(word).expanduser()) if word.startswith("~/") else word for word in shlex.split(command))
    except ValueError as error:
        raise BadInput(f"Cannot read the --popper command: {error}.") from error
    if not words or (is_local and not shutil.which(words[0])):
        raise BadInput(f"--popper names no program: {command!r}. Give a command such as 'python Popper/popper.py'.")
    return words


def _new_folder(chosen: Path | None) -> Path:
    """Results can take hours to get, so none are written over."""
    folder = chosen or Path("bench-results", time.strftime("%Y-%m-%d-%H%M%S"))
    if any((folder / name).exists() for name in ("results.json", "report.html")):
        raise BadInput(f"{folder} holds the results of another run. Choose another folder with --output.")
    return folder


def _collect(outcomes: Iterator[Outcome], results: Results, folder: Path) -> None:
    """An interrupted run keeps what it measured."""
    folder.mkdir(parents=True, exist_ok=True)
    results.save(file := folder / "results.json")
    saved = results.seconds
    try:
        while waiting := results.waiting():
            with terminal.progress(f"{len(results.outcomes)} done, {counted(waiting, 'job')} to go"):
                outcome = next(outcomes)
            results.outcomes[outcome.job.label] = outcome
            is_last = not results.waiting(outcome.job.benchmark)
            if is_last or results.seconds > saved + SAVE_EVERY:
                results.save(file)
                saved = results.seconds
            if is_last:
                report.show(results, outcome.job.benchmark)
    finally:
        results.save(file)
        page = report.write_page(results, folder)
        report.show_table(("", results.overview()))
        terminal.say(f"Wrote {page} and {file}, after {results.seconds:.0f} s.")


if __name__ == "__main__":
    main(prog_name="./run bench")
