"""A trial gives one task to each learner in turn, and scores their programs."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.ilp import learners, public, scoring
from benchmarks.ilp_tasks import generate
from benchmarks.runner.jobs import Row


def generated(experiment: str, name: str, seed: int, options: Row, seconds: int, popper: Sequence[str]) -> list[Row]:
    task = generate(name, seed, **options)
    about = {"experiment": experiment, "level": options.get(experiment), "family": task.family, "task": name}
    about["seed"] = seed
    with tempfile.TemporaryDirectory() as scratch:
        folder = task.write(Path(scratch))
        return [about | row for row in _contest(folder, public.test_file(folder), task.noisy, seconds, popper)]


def from_folder(
    family: str, name: str, folder: str, seed: int | None, seconds: int, popper: Sequence[str]
) -> list[Row]:
    """With a seed, the task's examples are split. Popper's own noisy tasks say so in their names."""
    about = {"experiment": "public", "level": None, "family": family, "task": name, "seed": seed}
    task = Path(folder)
    test, noisy = public.test_file(task), any(part.lower().startswith("noisy") for part in Path(name).parts)
    with tempfile.TemporaryDirectory() as scratch:
        if seed is not None:
            train, held = public.split(scoring.examples(task), seed)
            task = _copy(task, scratch, "exs.pl")
            public.write(train, task / "exs.pl")
            public.write(held, test := public.test_file(task))
        return [about | row for row in _contest(task, test, noisy, seconds, popper)]


def _copy(task: Path, parent: str, *left_out: str) -> Path:
    copy = shutil.copytree(task, Path(parent, task.name), ignore=shutil.ignore_patterns(*left_out))
    copy.chmod(0o700)  # the original may be read-only
    return copy


def _contest(task: Path, test: Path, noisy: bool, seconds: int, popper: Sequence[str]) -> Iterator[Row]:
    entrants: dict[str, Callable[[Path, bool, int], learners.Answer]] = {"cellogic": learners.cellogic}
    if popper:
        entrants["Popper"] = partial(learners.popper, popper)
    for learner, learn in entrants.items():
        # A copy has no test examples beside it, and whatever a learner writes there reaches no one else.
        with tempfile.TemporaryDirectory() as scratch:
            status, program, ended, error = learn(_copy(task, scratch), noisy, seconds)
        try:
            figures = scoring.score(task, test, program)
        except scoring.NotScored as reason:
            figures = scoring.score(task, test, "")  # if this fails too, the fault is the task's
            status, error = "failed", f"Its program cannot be scored: {reason}"
        times = {"seconds": ended.seconds, "cpu_seconds": ended.cpu_seconds, "limit": seconds}
        yield {"learner": learner, "status": status, **figures, **times, "program": program, "error": error}
