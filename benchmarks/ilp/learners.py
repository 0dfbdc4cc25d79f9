"""Each learner is a command that starts cold, so both times include starting up and reading the task."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.runner.keeper import Ended, run_kept

GRACE = 5  # seconds past its limit in which a learner may still print its best program

Status = Literal["finished", "cut short", "no program", "out of time", "failed"]

_SOLUTION = re.compile(r"^\*+ SOLUTION \*+\s*\nPrecision:.*\n((?:.*\n)*?)\*{10,}\s*$", re.MULTILINE)


class Answer(NamedTuple):
    status: Status
    program: str
    ended: Ended
    error: str = ""


def _run(command: Sequence[object], folder: Path, noisy: bool, seconds: int) -> Ended:
    arguments = [folder, "--timeout", seconds, *(["--noisy"] if noisy else [])]
    # Unbuffered, so that what a learner printed is not lost when it is stopped.
    return run_kept([*command, *arguments], seconds + GRACE, {"PYTHONUNBUFFERED": "1"})


def _unanswered(ended: Ended) -> Answer:
    return Answer("out of time" if ended.code is None else "failed", "", ended, ended.cause)


def _gave_up(ended: Ended, seconds: int) -> Status:
    return "no program" if ended.seconds < seconds else "out of time"


def cellogic(folder: Path, noisy: bool, seconds: int) -> Answer:
    ended = _run([sys.executable, "-P", "-m", "cellogic", "learn", "--json"], folder, noisy, seconds)
    try:
        reply = json.loads(ended.stdout)
    except ValueError:
        return _unanswered(ended)
    if error := reply.get("error"):
        gave_up = error["kind"] in ("NoProgram", "OutOfTime")
        return Answer(_gave_up(ended, seconds) if gave_up else "failed", "", ended, error["message"])
    return Answer(reply["status"], reply["prolog"], ended)


def popper(command: Sequence[str], folder: Path, noisy: bool, seconds: int) -> Answer:
    """The last solution that it printed counts, even if it then hung or crashed."""
    ended = _run(command, folder, noisy, seconds)
    printed = f"{ended.stderr}\n{ended.stdout}"
    if solutions := _SOLUTION.findall(printed):
        finished = ended.code == 0 and ended.seconds < seconds
        return Answer("finished" if finished else "cut short", solutions[-1].strip(), ended)
    if ended.code != 0:
        return _unanswered(ended)
    if "NO SOLUTION" in printed:
        return Answer(_gave_up(ended, seconds), "", ended)
    return Answer("failed", "", ended, "It printed neither a SOLUTION block nor NO SOLUTION.")
