"""The first pass: how long each part is, what its columns hold, and the few rows that other parts will need."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cellogic import layout
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Table, find_name
from cellogic.core.reach import Reach
from cellogic.tasks.parts.columns import Look, Settled, look_at, settled_stored, settled_texts
from cellogic.tasks.parts.part import Part, filled_positions

_SAMPLE = 20  # rows of each part
_NEIGHBORS = 3  # filled cells to each side, by which a cell that is out of order is told from those around it


@dataclass(frozen=True)
class Survey:
    label: str
    origin: str
    rows: int
    span: int
    totals: int
    separator: str | None  # None where the part is no text file
    has_header: bool
    looks: dict[str, Look]
    kept: pd.DataFrame  # untyped, by position


@dataclass(frozen=True)
class Form:
    """What all parts have in common."""

    columns: Mapping[str, Settled]
    separator: str | None
    has_header: bool

    def cells(self, part: Part) -> pd.DataFrame:
        raw = part.cells(list(self.columns))
        return pd.DataFrame({name: self.columns[name].cells(cells) for name, cells in raw.items()}, copy=False)

    def sheet(self, name: str, cells: pd.DataFrame) -> tuple[Sheet, Table]:
        sheet, table = layout.frame_sheet(name, cells)
        columns = tuple(self.columns[c.name].column(c.name, c.line, c.raw) for c in table.columns)
        if self.separator is not None:
            texts = frozenset(c.line for c in columns if not self.columns[c.name].is_plain)
            structure = replace(sheet.structure, untyped=True, verbatim=False, separator=self.separator)
            sheet = replace(sheet, structure=replace(structure, text_columns=texts))
        return sheet, replace(table, columns=columns, header_lines=range(1, 1 + self.has_header))


@dataclass(frozen=True)
class Place:
    """Where a part stands, and the rows of others that it is run with. Their answers are thrown away."""

    number: int  # among all parts
    start: int  # its first position in the whole table
    rows: int
    offset: int  # the rows of its file that lie in earlier parts
    before: pd.DataFrame
    after: pd.DataFrame


@dataclass(frozen=True)
class Plan:
    form: Form
    places: list[Place]  # of the parts that have rows, or else of the first
    sample: pd.DataFrame  # in which every column that is filled anywhere has a value
    notes: list[str]

    @property
    def rows(self) -> int:
        return sum(place.rows for place in self.places)


def survey(part: Part, reach: Reach) -> Survey:
    table, is_text, is_reshaped = part.table, part.structure.untyped, reach.gives == "new rows"
    every = np.arange(len(table))
    wanted = [every[: max(_SAMPLE, reach.margin)], every[max(0, len(table) - reach.margin) :]]
    wanted += [filled_positions(column.values)[:1] for column in table.columns]
    for name in reach.ordered:
        with suppress(BadInput):  # the model will say which column it lacks
            filled = filled_positions(table.column(name).values)
            wanted += [filled[:_NEIGHBORS], filled[-_NEIGHBORS:]]
    positions = np.unique(np.concatenate(wanted))
    return Survey(
        part.label,
        part.origin,
        len(table),
        part.span,
        len(table.total_lines),
        part.structure.separator if is_text else None,
        bool(table.header_lines),
        {c.name: look_at(c, part.label, is_text_file=is_text, is_reshaped=is_reshaped) for c in table.columns},
        pd.DataFrame({column.name: column.raw.take(positions) for column in table.columns}, index=positions),
    )


def plan(surveys: Sequence[Survey], reach: Reach, options: ReadOptions) -> Plan:
    first = next((each for each in surveys if each.rows), surveys[0])
    named = {n: _named_as(first, each) for n, each in enumerate(surveys) if each.rows or each is first}
    looks = {name: [each.looks[name] for each in named.values()] for name in first.looks}
    if first.separator is None:
        columns = {name: settled_stored(name, own) for name, own in looks.items()}
    else:
        separators = {each.separator for each in named.values()}
        columns = settled_texts(looks, options, first.separator if len(separators) == 1 else "")
    starts = np.cumsum([0, *(each.rows for each in surveys)]).tolist()
    kept = pd.concat(
        pd.DataFrame({name: columns[name].cells(each.kept[name]) for name in columns}).set_axis(
            each.kept.index + starts[number]
        )
        for number, each in named.items()
    )
    context, offsets, places = _Context(kept, named, starts, reach), Counter[str](), []
    for number, each in enumerate(surveys):
        if number in named:
            around = context.around(starts[number], starts[number + 1], named[number].looks)
            places.append(Place(number, starts[number], each.rows, offsets[each.origin], *around))
        offsets[each.origin] += each.span
    notes = [each.note for each in columns.values() if each.note]
    if totals := sum(each.totals for each in surveys):
        notes.append(f"Rows of totals that were left out: {totals:,}.")
    sample = kept.loc[np.union1d(kept.index[:_SAMPLE], list(context.witnesses.values())).astype(np.int64)]
    return Plan(Form(columns, first.separator, first.has_header), places, sample, notes)


def _named_as(first: Survey, other: Survey) -> Survey:
    """Names may differ in order, case and spacing."""
    names, lead = list(first.looks), f"The parts differ in their columns: {first.label} has no column"
    renaming = {name: names[find_name(name, names, f"{lead} like that of {other.label},")] for name in other.looks}
    if missing := [name for name in names if name not in renaming.values()]:
        raise BadInput(f"The parts differ in their columns: {other.label} lacks {missing[0]!r} of {first.label}.")
    if len(renaming) > len(names):
        raise BadInput(f"The parts differ in their columns: {other.label} has more than {first.label}.")
    looks = {renaming[name]: look for name, look in other.looks.items()}
    return replace(other, looks=looks, kept=other.kept.rename(columns=renaming))


class _Context:
    def __init__(self, kept: pd.DataFrame, surveys: Mapping[int, Survey], starts: Sequence[int], reach: Reach) -> None:
        self._kept, self._reach, self._rows = kept, reach, starts[-1]
        self._ordered: list[Lines] = []
        for name in reach.ordered:
            with suppress(BadInput):
                cells = kept.iloc[:, find_name(name, list(kept.columns), "")]
                self._ordered.append(kept.index.to_numpy()[filled_positions(cells)])
        # A row in which the column is filled. Beside it, a part that has only blanks there still has the column.
        self.witnesses: dict[str, int] = {}
        for number, each in surveys.items():
            for name in (name for name, look in each.looks.items() if look.filled and name not in self.witnesses):
                self.witnesses[name] = starts[number] + int(each.kept.index[filled_positions(each.kept[name])[0]])

    def around(self, start: int, stop: int, looks: Mapping[str, Look]) -> tuple[pd.DataFrame, pd.DataFrame]:
        margin = self._reach.margin
        rows = [*range(max(0, start - margin), start), *range(stop, min(self._rows, stop + margin))]
        for filled in self._ordered:
            low, high = filled.searchsorted([start, stop])
            rows += [*filled[max(0, low - _NEIGHBORS) : low], *filled[high : high + _NEIGHBORS]]
        if self._reach.gives != "new rows":
            rows += [position for name, position in self.witnesses.items() if not looks[name].filled]
        positions = np.unique(np.array(rows, np.int64))
        return self._kept.loc[positions[positions < start]], self._kept.loc[positions[positions >= stop]]
