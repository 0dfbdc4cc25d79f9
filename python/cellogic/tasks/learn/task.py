"""The verb. The learner is all in prolog/cellogic/learn/."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from cellogic.cells.errors import BadInput
from cellogic.engines import Deadline, Term, ask
from cellogic.tasks.learn.program import Program


def learn(
    folder: str | PathLike[str],
    noisy: bool = False,
    *,
    on_progress: Callable[[Program], object] | None = None,
    timeout: float = 60,
) -> Program:
    """Learn a program from a folder with bk.pl, exs.pl and, optionally, bias.pl and metarules.pl.

    The program is the smallest found that covers the most positive examples and no negative one or, if the examples
    are `noisy`, the one with the fewest literals and errors together. `on_progress` gets each better one.
    bk.pl is code, and runs with your rights, in a worker that is then thrown away.
    """
    deadline = Deadline(timeout)
    if not isinstance(folder, str | PathLike) or not Path(folder).is_dir():
        raise BadInput(f"{folder!s:.200} is not a folder. A task is a folder with bk.pl and exs.pl.")

    def progress(answer: Term) -> None:
        if on_progress:
            on_progress(Program.from_answer(answer, cut_short=True))

    goal = Term("answer", str(Path(folder).absolute()), [Term("noisy", "true" if noisy else "false")])
    answer = ask("learn/learn", goal, deadline, on_progress=progress, disposable=True)
    return Program.from_answer(answer.value, cut_short=answer.cut_short)
