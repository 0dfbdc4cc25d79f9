"""The second pass: the model's own `apply` on one part, with its answer put in terms of the whole table."""

import gc
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from cellogic.cells.address import address, column_number
from cellogic.cells.errors import BadInput, Error, OutOfTime
from cellogic.cells.grid import Grid, Lines
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Table, find_name
from cellogic.core.model import Model
from cellogic.core.reach import NeedsWholeTable, Reach
from cellogic.core.result import Result
from cellogic.core.workbook import Workbook
from cellogic.engines import read_terms
from cellogic.tasks.loading import model_of
from cellogic.tasks.parts.columns import common_options
from cellogic.tasks.parts.part import Part
from cellogic.tasks.parts.shapes import Group, groups_of
from cellogic.tasks.parts.survey import Form, Place

ROW = "cellogic row"  # the column in which a joined table's rows carry their positions
_MANY_CELLS = 50_000
_ADDRESS = re.compile(r"(.*)!([A-Z]+)([0-9]+)", re.DOTALL)


@dataclass(frozen=True)
class Outcome:
    frame: pd.DataFrame
    doubts: pd.DataFrame  # cell and reason
    notes: list[str]
    shapes: list[Group]


@dataclass(frozen=True)
class Job:
    """All that a worker needs besides the part. The model travels as the text of its file."""

    verb: str
    statements: str
    background: str | None
    reach: Reach
    form: Form
    whole: Sequence[tuple[Sheet, Sequence[Table]]]  # the other tables that every part gets
    timeout: float
    joined: Mapping[str, Form] = field(default_factory=dict)  # those of which it gets only the rows that it reaches
    keeps_unclear_text: bool = False

    @classmethod
    def of(cls, model: Model, reach: Reach, form: Form, others: Workbook, timeout: float, **more: Any) -> "Job":
        whole = [(sheet, others.tables_on(name)) for name, sheet in others.sheets.items()]
        statements = "\n".join(f"{term}." for term in model.terms())
        background = getattr(model, "background", None)
        return cls(model.verb, statements, background, reach.light, form, whole, timeout, **more)

    @cached_property
    def model(self) -> Model:
        return _loaded(self.verb, self.statements, self.background)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "model"}


@lru_cache(maxsize=4)
def _loaded(verb: str, statements: str, background: str | None) -> Model:
    return model_of(verb, read_terms(statements), "The model", background)


def reach_of(model: Model) -> Reach:
    try:
        return model.reach()
    except NeedsWholeTable as reason:
        raise BadInput(f"This {model.verb} model cannot run on a table in parts, because {reason}") from None


def other_tables(reach: Reach, book: Workbook, named: Mapping[str, Any]) -> tuple[Workbook, dict[str, Any]]:
    """The tables that the model reads besides its own: those of `book`, and those of `named` by its names for them."""
    needed, frames, titles = Workbook(), {}, [*named, *book.tables]
    for name in (*reach.others, *reach.optional):
        try:
            title = titles[find_name(name, titles, "")]
        except BadInput:
            if own := reach.at_hand.get(name):
                needed = needed.with_sheet(Sheet(name, Grid()), [own])
            elif name in reach.others:
                raise BadInput(f"The model also reads the table {name!r}. Give it with tables= or --tables.") from None
            continue
        if title in named:
            frames[name] = named[title]
        else:
            sheet = book.tables[title].sheet
            beside = [table for table in book.tables_on(sheet) if table.name != reach.table]
            needed = needed.with_sheet(book.sheets[sheet], beside)
    return needed, frames


def run(job: Job, part: Part, place: Place, reached: Mapping[str, pd.DataFrame] | None = None) -> Outcome:
    """`reached` has the rows of each joined table that this part leads to."""
    if len(part.table) != place.rows:
        raise BadInput(f"The rows of {part.label} changed while it was being read. Run it again.")
    if place.rows * len(job.form.columns) > _MANY_CELLS:
        gc.collect()  # a result refers to itself, and Python would let dozens pile up, since each is only a few objects
    cells = job.form.cells(part)
    if len(place.before) or len(place.after):
        cells = pd.concat([place.before, cells, place.after], ignore_index=True)
    reached = reached or {}
    addresses = _Addresses(job, part, place, {name: rows[ROW].to_numpy() + 2 for name, rows in reached.items()})
    try:
        result, table = apply(job, cells, reached)
        if result.status == "cut short":
            raise OutOfTime(f"The limit of {job.timeout:g} s for a part has passed. Raise it.")
        found = [(cell, doubt.reason) for doubt in result.doubts if (cell := addresses.whole(doubt.cell))]
    except Error as error:
        raise type(error)(f"In {part.label}: {addresses.within(str(error))}") from None
    shapes: list[Group] = []
    frame = _as_typed(result.frame, table) if job.keeps_unclear_text and job.reach.gives == "rows" else result.frame
    if job.reach.gives == "rows":
        positions = frame.index.to_numpy(np.int64) - len(place.before)
        if len(cells) > place.rows:
            own = (positions >= 0) & (positions < place.rows)
            frame, positions = frame[own], positions[own]
        shapes = list(_shapes(job, frame, table, addresses, {cell for cell, _ in found}))
        frame = frame.set_axis(pd.Index(positions + place.start))
    elif job.reach.gives == "cells":
        frame = frame.assign(cell=frame["cell"].map(addresses.whole)).dropna(subset="cell")
    return Outcome(frame, doubt_frame(found), [f"{part.label}: {note}" for note in result.notes], shapes)


def apply(job: Job, cells: pd.DataFrame, reached: Mapping[str, pd.DataFrame]) -> tuple[Result[Any], Table]:
    book, name = Workbook(), job.reach.table
    for sheet, tables in job.whole:
        book = book.with_sheet(sheet, tables)
    for title, rows in reached.items():
        sheet, table = job.joined[title].sheet(title, rows.drop(columns=ROW))
        book = book.with_sheet(sheet, [table])
    sheet, table = job.form.sheet(_sheet_name(job), cells)
    if job.reach.gives == "new rows":  # a reshaping moves the text, and then reads what it has made
        book.options = common_options(job.form.columns.values())
    book = book.with_sheet(sheet, [table := replace(table, name=name)])
    try:
        return job.model.apply(book, table=name, timeout=job.timeout), table
    except BadInput as error:  # the cause of a column's type may lie in other parts
        named = (each for header, each in job.form.columns.items() if repr(header) in str(error))
        causes = [cause for each in named if (cause := each.note or each.ambiguity) and cause not in str(error)]
        raise BadInput(" ".join([*causes, str(error)])) from None


def _shapes(job: Job, frame: pd.DataFrame, table: Table, addresses: "_Addresses", doubted: set[str]) -> Iterator[Group]:
    own, shaped = {column.name: column for column in table.columns}, {name.casefold() for name in job.reach.shaped}
    names = [*own, *(name for name in frame.columns if name not in own)]
    for name in (name for name in frame.columns if name.casefold() in shaped):

        def cell(at: int, column: int = names.index(name) + 1) -> str:
            return addresses.whole(address(table.sheet, frame.index[at] + 2, column)) or ""

        is_example = own[name].raw.notna().to_numpy()[frame.index] if name in own else np.zeros(len(frame), bool)
        yield from groups_of(frame[name], is_example, cell, doubted)


def require_columns(found: Sequence[str], expected: Sequence[str], part: str) -> None:
    if list(found) != list(expected):
        raise BadInput(
            f"The model makes other columns of {part} ({', '.join(found)}) than of the first rows "
            f"({', '.join(expected)}), so it needs the whole table at once."
        )


def doubt_frame(doubts: Sequence[tuple[str, str]] = ()) -> pd.DataFrame:
    return pd.DataFrame(list(doubts), columns=["cell", "reason"], dtype="str")


def _sheet_name(job: Job) -> str:
    taken = {name for sheet, tables in job.whole for name in (sheet.name, *(table.sheet for table in tables))}
    name = job.reach.table
    while name in taken:
        name += "_"
    return name


def _as_typed(frame: pd.DataFrame, table: Table) -> pd.DataFrame:
    """A column that can be read in two ways is passed on as text, so that a guess is not written as fact."""
    unclear = [column for column in table.columns if column.ambiguity and column.name in frame]
    return frame.assign(**{c.name: c.raw.loc[frame.index] for c in unclear if _is_copied(c.values, frame[c.name])})


def _is_copied(values: "pd.Series[Any]", given: "pd.Series[Any]") -> bool:
    return given.equals(values.loc[given.index])


class _Addresses:
    """From the cells of the workbook that the model saw to those of the user's data."""

    def __init__(self, job: Job, part: Part, place: Place, joined: Mapping[str, Lines]) -> None:
        self._sheet, self._part, self._place, self._joined = _sheet_name(job), part, place, joined
        self._whole = {table.sheet for _, tables in job.whole for table in tables}
        self._columns = [part.table.column(name).line for name in job.form.columns]

    def whole(self, cell: str) -> str | None:
        """None for a row that belongs to another part."""
        if not (found := _ADDRESS.fullmatch(cell)) or found[1] in self._whole:
            return cell
        sheet, column, position = found[1], column_number(found[2]), int(found[3]) - 2
        if sheet in self._joined:
            return address(sheet, int(self._joined[sheet][position]), column) if position >= 0 else cell
        if sheet != self._sheet:  # a table that a step made
            return address(f"{sheet} of {self._part.label}", position + 2, column)
        known = self._columns
        column = known[column - 1] if column <= len(known) else max(known) + column - len(known)
        if position < 0:
            return address(self._part.origin, max(self._part.table.header_lines, default=1), column)
        if not 0 <= (position := position - len(self._place.before)) < self._place.rows:
            return None
        return address(self._part.origin, int(self._part.table.lines[position]) + self._place.offset, column)

    def within(self, message: str) -> str:
        sheets = "|".join(map(re.escape, [self._sheet, *self._joined]))
        return re.sub(f"(?:{sheets})![A-Z]+[0-9]+", lambda cell: self.whole(cell[0]) or "a nearby cell", message)
