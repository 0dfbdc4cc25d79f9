"""A learned program, and running it on whole columns."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path as FilePath
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.cells.arrays import Mask
from cellogic.cells.errors import BadInput
from cellogic.core.workbook import Path
from cellogic.engines import Answer, Database, Deadline, Term, TextColumn, ask, ask_each
from cellogic.tasks.transform.texts import TEXT, Texts, arrow_texts, blank, mask, row_codes, without

_LIBRARY, _REPLAY = "synthesis/requests", "synthesis/replay"
_CHUNK = 25_000  # rows: Prolog's stacks stay small, and a worker that starts late still gets its share
_SAMPLE = 4096


class Lookup(NamedTuple):
    table: str  # its predicate
    key: str
    value: str


@dataclass(frozen=True)
class Program:
    term: Any
    inputs: tuple[str, ...]  # the column that each column(N) stands for
    lookups: tuple[Lookup, ...] = ()
    gap: float = 0.0  # how much more it costs than the best one


@dataclass(frozen=True)
class Setting:
    """What programs need besides their input: the tables to look up in, and the user's background file."""

    database: Database | None = None
    background: str | None = None

    @property
    def terms(self) -> list[Term]:
        given = {"database": self.database, "own": self.background}
        return [Term(name, value) for name, value in given.items() if value is not None]

    def ask(self, name: str, *arguments: object, deadline: Deadline, options: Sequence[Term] = ()) -> Answer:
        goal = Term(name, [*self.terms, *options], *arguments)
        return ask(_LIBRARY, goal, deadline, disposable=self.background is not None)


def background_path(background: Path | None) -> str | None:
    if background is None:
        return None
    if not isinstance(background, str | os.PathLike) or not FilePath(background).is_file():
        raise BadInput(f"There is no background file {background}.")
    return str(FilePath(background).absolute())


def blank_rows(columns: Sequence[Texts]) -> Mask:
    rows: Mask = np.logical_and.reduce([blank(column) for column in columns])
    return rows


def error_rows(columns: Sequence[Texts]) -> Mask:
    rows: Mask = np.logical_or.reduce([mask(column.is_null()) for column in columns])
    return rows


def run(program: Program, columns: Sequence[Texts], setting: Setting, deadline: Deadline) -> Texts:
    """The program's answer for each row, which is missing where it has none or an input holds an error."""
    if not len(columns[0]):
        return pa.array([], TEXT)
    if any(column.null_count for column in columns):
        return without(run(program, [c.fill_null("") for c in columns], setting, deadline), error_rows(columns))
    if not _repeats(columns):
        return _replayed(program, columns, setting, deadline)
    codes, firsts = row_codes(columns)
    return _replayed(program, [column.take(firsts) for column in columns], setting, deadline).take(codes)


def _repeats(columns: Sequence[Texts]) -> bool:
    """Whether finding the distinct rows pays. Runs of neighbors are sampled, since a sorted column repeats in those."""
    size = len(columns[0])
    if size <= _SAMPLE:
        return size > _SAMPLE // 16
    sample = (np.linspace(0, size - 8, _SAMPLE // 8).astype(np.int64)[:, None] + np.arange(8)).ravel()
    return len(row_codes([column.take(sample) for column in columns])[1]) < 0.995 * _SAMPLE


def _replayed(program: Program, columns: Sequence[Texts], setting: Setting, deadline: Deadline) -> Texts:
    if setting.background is not None or len(columns[0]) <= _CHUNK:
        answers = [setting.ask("replaying", program.term, list(map(TextColumn, columns)), deadline=deadline)]
    else:
        chunks = ([TextColumn(c.slice(start, _CHUNK)) for c in columns] for start in range(0, len(columns[0]), _CHUNK))
        if program.lookups:
            answers = ask_each(_LIBRARY, (Term("replaying", setting.terms, program.term, c) for c in chunks), deadline)
        else:  # a new worker then loads only what the program needs
            answers = ask_each(_REPLAY, (Term("replayed_column", program.term, c) for c in chunks), deadline)
    return pa.concat_arrays([arrow_texts(answer.value.series) for answer in answers])


def differing(answers: Texts, others: Texts) -> Mask:
    """Where two columns of answers differ. No answer is the same as an empty one."""
    return mask(pc.not_equal(answers.fill_null(""), others.fill_null("")))
