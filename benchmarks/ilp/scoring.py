"""Scores come from a separate swipl that holds bk.pl, the program and nothing else."""

import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.ilp.public import Examples
from benchmarks.runner.jobs import Row
from benchmarks.runner.keeper import run_kept
from cellogic.engines import swipl_path

SECONDS = 120


class NotScored(Exception):
    """The files cannot be read, or the program ended swipl or kept it too long."""


def examples(task: Path) -> Examples:
    lines = _ask(task, "examples", task / "exs.pl")
    return {sign: [atom for key, atom in lines if key == sign] for sign in ("pos", "neg")}


def score(task: Path, test: Path, program: str) -> Row:
    """The balanced accuracy on the examples in `test` that are not in the task's exs.pl, and the counts behind it."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".pl") as file:
        print(program, file=file, flush=True)
        counts = {key: int(count) for key, count in _ask(task, "score", task / "exs.pl", test, file.name)}
    shares = [
        (counts["true_positives"], counts["positives"]),
        (counts["negatives"] - counts["false_positives"], counts["negatives"]),
    ]
    if not any(total for _, total in shares):
        raise NotScored(f"{test.name} has no example that the learner did not see.")
    return {"accuracy": fmean(right / total for right, total in shares if total), **counts}


def _ask(task: Path, *request: object) -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        answer, script = Path(scratch, "answer"), Path(__file__).with_suffix(".pl")
        swipl = [swipl_path(), "-q", "-f", "none", "--no-packs", "-g", "scoring:main", "-g", "halt(0)", script]
        ended = run_kept([*swipl, "--", answer, task / "bk.pl", *request], SECONDS)
        if ended.code != 0 or not answer.exists():
            raise NotScored(ended.cause)
        text = answer.read_text(encoding="utf-8")
    if text.startswith("error "):
        raise NotScored(" ".join(text.split()[1:]))
    return [(key, value) for line in text.split("\n") if line for key, _, value in [line.partition(" ")]]
