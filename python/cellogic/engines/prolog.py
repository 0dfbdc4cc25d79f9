"""Asking Prolog."""

import os
import platform
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from cellogic.cells.errors import BadInput, Conflict, EngineError, Error, NoProgram
from cellogic.engines.database import Loadable
from cellogic.engines.deadline import Deadline
from cellogic.engines.decoding import TooDeep, decode
from cellogic.engines.installation import asp_root, prolog_root, swipl_path
from cellogic.engines.pool import MOST_WORKERS, borrowed
from cellogic.engines.process import Crashed, Interrupted, Killed, Worker
from cellogic.engines.terms import Encoder, Term, Text, TextColumn, atom

_REFUSALS = {"bad_input": BadInput, "conflict": Conflict, "no_program": NoProgram}
_LONGEST_MESSAGE = 400


@dataclass(frozen=True)
class Answer:
    value: Any  # None if the goal failed
    cut_short: bool = False


class _Question(Encoder):
    """A goal as a request. Its columns of text travel beside it, and variables stand for them."""

    def __init__(self, library: str, goal: Term) -> None:
        super().__init__()
        self._bulks: list[str] = []
        self._columns: list[str] = []
        goal_text = self.text(goal)
        self._start = f"ask({_library_file(library)}, {goal_text}, [{', '.join(self._columns)}], "
        self.needs = [need for one in self.stored if isinstance(one, Loadable) for need in one.with_sources()]

    def column(self, column: TextColumn) -> str:
        from cellogic.engines.columns import join_bulk

        if not (joined := join_bulk(column.series)):
            return super().column(column)
        bulk, has_blanks = joined
        variable = f"_CellogicColumn{len(self._columns)}"
        start = sum(map(len, self._bulks))
        self._columns.append(f"column({variable}, {start}, {len(bulk)}, {str(has_blanks).lower()})")
        self._bulks.append(bulk)
        return variable

    def send(self, worker: Worker, deadline: Deadline) -> None:
        worker.request("prolog", f"{self._start}{min(deadline.remaining, 1e9):.6f})", "".join(self._bulks))


@cache
def _library_file(library: str) -> str:
    return atom(os.path.normpath(prolog_root() / "cellogic" / f"{library}.pl"))


def ask(
    library: str,
    goal: Term,
    deadline: Deadline,
    *,
    on_progress: Callable[[Any], object] | None = None,
    disposable: bool = False,
) -> Answer:
    """Call `goal` once with one more argument, the answer, in prolog/cellogic/<library>.pl or an absolute path.

    If the deadline comes or the worker dies, the answer is the last one given to improved/1, cut short.
    `on_progress` gets each of those. A `disposable` call runs in a new worker that is then thrown away.
    """
    swipl_path()
    question = _Question(library, goal)
    best: tuple[str, list[str]] | None = None
    try:
        with borrowed(deadline, [need.module for need in question.needs], disposable=disposable) as worker:
            if problem := worker.wait_until_started(deadline).get("problem"):
                worker.kill()  # so that the next call sees a repaired installation
                raise EngineError(problem)
            for need in question.needs:
                _load(worker, need, deadline)
            question.send(worker, deadline)
            bulks: list[str] = []
            for kind, text in worker.replies(deadline):
                if kind == "bulk":
                    bulks.append(text)
                elif kind == "improved":
                    best, bulks = (text, bulks), []
                    if on_progress:
                        on_progress(decode(*best))
                elif kind == "answer":
                    return Answer(decode(text, bulks))
                elif kind == "failed":
                    return Answer(None)
                elif kind != "stopped" or not best:
                    raise _error(worker, kind, text, deadline)
    except Crashed:
        if not best:
            raise
    except KeyboardInterrupt:
        raise Interrupted(decode(*best) if best else None) from None
    assert best
    return Answer(decode(*best), cut_short=True)


def _load(worker: Worker, need: Loadable, deadline: Deadline) -> None:
    step = worker.loaded.get(need.module, 0)
    if step == need.steps:
        return
    request = need.request(step)
    while step < need.steps:
        if deadline.passed:
            raise deadline.refusal()
        step += 1
        worker.loaded[need.module] = step
        try:
            worker.request("prolog", request, "")
            if step < need.steps:
                request = need.request(step)  # written while Prolog reads the one before
            for kind, text in worker.replies(deadline):
                if kind != "answer":
                    raise _error(worker, kind, text, deadline)
        except BaseException:
            worker.forget(need.module)  # how much of it is there is unknown
            raise


def _error(worker: Worker, kind: str, text: str, deadline: Deadline) -> Error:
    if kind == "stopped":
        return deadline.refusal()
    if kind == "memory":
        worker.kill()  # which gives its memory back
        return Crashed("Prolog ran out of memory. Try fewer rows or columns, and look for a rule that never ends.")
    if kind == "broken":
        worker.kill()  # it holds half a library, or is on its way out
    if kind in _REFUSALS:
        return _REFUSALS[kind](text)
    return EngineError(f"Prolog: {text[:_LONGEST_MESSAGE]}{'...' if len(text) > _LONGEST_MESSAGE else ''}")


def ask_each(library: str, goals: Iterable[Term], deadline: Deadline) -> list[Answer]:
    """`ask` for each goal, on as many workers as there are cores, at most 4. The first error stops the rest."""
    from concurrent.futures import ThreadPoolExecutor, as_completed

    goals = list(goals)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads = min(cores, MOST_WORKERS, len(goals))
    if threads <= 1:
        return [ask(library, goal, deadline) for goal in goals]
    shared = deadline.branch()
    with ThreadPoolExecutor(threads) as executor:
        try:
            calls = [executor.submit(ask, library, goal, shared) for goal in goals]
            for call in as_completed(calls):
                call.result()
            return [call.result() for call in calls]
        finally:
            shared.end_now()
            executor.shutdown(cancel_futures=True)


def read_terms(text: str, deadline: Deadline | None = None) -> list[Any]:
    """The clauses of a Prolog text, each ended by a full stop, as values. Nothing in it is run."""
    try:
        terms: list[Any] = ask("bridge/reading", Term("text_terms", Text(text)), deadline or Deadline(60)).value
    except Killed:
        raise
    except (TooDeep, Crashed):
        raise BadInput("The text holds a term that is too large or too deeply nested to be read.") from None
    return terms


def diagnosis() -> dict[str, str | None]:
    """The versions and the bridge in use. `problem` is None if Prolog answers, and else says why it does not."""
    from importlib import metadata

    report: dict[str, str | None] = {"python": platform.python_version()}
    for package in ("cellogic", "clingo", "janus-swi", "pyswip"):
        try:
            report[package] = metadata.version(package)
        except metadata.PackageNotFoundError:
            report[package] = None
    report |= dict.fromkeys(["swipl", "swi-prolog", "bridge", "problem"])
    report |= {"prolog folder": str(prolog_root()), "asp folder": str(asp_root())}
    try:
        report["swipl"] = str(swipl_path())
        deadline = Deadline(30)
        with borrowed(deadline) as worker:
            report |= worker.wait_until_started(deadline)
        read_terms("ready.", deadline)
    except Error as error:
        report["problem"] = str(error)
    return report
