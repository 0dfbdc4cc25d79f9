"""The result of `wrangle`: the tidy table, where it came from, what was dropped, and the runners-up."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cellogic.cells.address import address
from cellogic.cells.fills import Fill, Origin
from cellogic.core import editing
from cellogic.core.lineage import Descent, descents
from cellogic.core.report import Explained, doubt_lines, report_rows, with_rest
from cellogic.core.result import Doubt, Result, Status, in_turn
from cellogic.core.sketch import sheet_strokes
from cellogic.core.workbook import Workbook
from cellogic.engines import Deadline
from cellogic.tasks.wrangle import dropped as kinds
from cellogic.tasks.wrangle.drift import stray_rows
from cellogic.tasks.wrangle.raw import TIDY_SHEET, VERB, Block
from cellogic.tasks.wrangle.sketch import Sketch
from cellogic.tasks.wrangle.tidy import Tidy
from cellogic.tasks.wrangle.totals import Totals, checked_totals, kept_totals

_CLOSE = 0.5  # a gap in score below which the sketch did not really decide
_PREVIEW_ROWS = 5
_MOST_IN_A_COLUMN = 10  # dropped cells that are each a doubt; more are one doubt together
_MOST_REPORTED = 100_000  # dropped cells on the report sheet


class Steps(Explained, Protocol):
    steps: list[object]
    stacks: bool

    @property
    def changes_nothing(self) -> bool: ...


StepsType = TypeVar("StepsType", bound=Steps, covariant=True)


@dataclass(frozen=True)
class Alternative(Generic[StepsType]):
    """A program that fits the sketch too, and scores worse by `gap`."""

    model: StepsType
    gap: float
    _run: Callable[[], Tidy]
    _run_on_top: Callable[[], Tidy | None]

    @cached_property
    def tidy(self) -> Tidy:
        return self._run()

    @cached_property
    def preview(self) -> pd.DataFrame:
        """The first rows of its table or, on a long sheet, of the table that it makes from the top."""
        return (self._run_on_top() or self.tidy).frame.head(_PREVIEW_ROWS)

    def __repr__(self) -> str:
        return f"<Alternative: {' '.join(self.model.explain().splitlines())}>"


class Wrangled(Result[StepsType]):
    """All but the frame is worked out when first asked for."""

    def __init__(
        self,
        model: StepsType,
        book: Workbook,
        tidy: Tidy,
        candidates: Sequence[Block],
        similar: Sequence[Block],
        deadline: Deadline,
        *,
        sketch: Sketch | None = None,
        alternatives: Sequence[Alternative[StepsType]] = (),
        status: Status = "finished",
    ) -> None:
        self._is_left_alone = model.changes_nothing and not tidy.blocks[0].sheet.structure.merged
        frame = _as_given(book, tidy) if self._is_left_alone else tidy.frame
        super().__init__(model, frame, workbook=self._marked, doubts=self._looks, status=status)
        del self.notes  # so that the property below answers
        self.alternatives = list(alternatives)
        self._book, self._tidy, self._sketch, self._spare = book, tidy, sketch, deadline.paused()
        self._unread = [block for block in candidates if block not in tidy.blocks]
        self._unlike = [block for block in similar if block not in tidy.blocks and model.stacks]

    @cached_property
    def sources(self) -> pd.DataFrame:
        """The address of the cell that each value of the frame came from. It is missing where none did."""
        columns = zip(self.frame.columns, self._tidy.origins.T, strict=False)
        return pd.DataFrame({name: self._tidy.addresses(np.ascontiguousarray(ids)) for name, ids in columns})

    @cached_property
    def _totals(self) -> Totals:
        return checked_totals(self.model.steps, self._tidy)

    @cached_property
    def _dropped(self) -> pd.DataFrame:
        return kinds.dropped_cells(self.model.steps, self._tidy, self._totals.right, self._totals.wrong)

    @property
    def dropped(self) -> pd.DataFrame:
        """Every filled cell that is neither in the table nor in its header: its `cell`, `value` and `kind`."""
        return self._dropped.reset_index(drop=True)

    @cached_property
    def notes(self) -> list[str]:  # type: ignore[override]
        notes = list(self._sketch.notes) if self._sketch else []
        if self._is_left_alone:
            notes.append(f"{self._tidy.blocks[0]} is tidy already, and was left alone.")
        if self.model.stacks:
            notes.append(f"These sheets were stacked: {_names(self._tidy.blocks)}.")
        if self._unread:
            notes.append(f"These sheets were not used: {_names(self._unread)}. Name one with sheet= or --sheet.")
        if right := len(self._totals.right):
            notes.append(f"Totals that agree with the tidy table: {right:,} of {right + len(self._totals.wrong):,}.")
        groups = [
            f"{len(cells):,} as {kind} ({cells.iloc[0]}{', ...' * (len(cells) > 1)})"
            for kind, cells in self._dropped.groupby("kind", sort=False)["cell"]
        ]
        return [*notes, f"Cells dropped: {', '.join(groups)}." if groups else "No cell was dropped."]

    def _looks(self) -> Iterator[Doubt]:
        limit = self._spare()
        return in_turn([self._unsound_totals(limit), self._unlike_sheets(), self._close_calls(limit), self._left_out()])

    def _unsound_totals(self, limit: Deadline) -> Iterator[Doubt]:
        for cell, reason in self._totals.wrong.items():
            yield Doubt(self._tidy.addresses(np.array([cell])).iloc[0], reason)
        for kept in self._tidy.addresses(np.array(kept_totals(self.model.steps, self._tidy, limit), np.int64)):
            yield Doubt(kept, "This looks like a total or an average of other cells, and is still in the table.")

    def _unlike_sheets(self) -> Iterator[Doubt]:
        for block in self._unlike:
            yield Doubt(_corner(block), "This sheet shares labels with those that were stacked, but not their layout.")

    def _left_out(self) -> Iterator[Doubt]:
        yield from stray_rows(self._tidy, is_replay=self._sketch is None)
        lost = self._dropped[self._dropped["kind"].isin([kinds.DATA, kinds.SUBTITLE])]
        columns = lost["cell"].str.rstrip("0123456789")
        counts = columns.map(columns.value_counts())
        shown = (counts <= _MOST_IN_A_COLUMN) | ~columns.duplicated()
        for cell, value, count in zip(lost["cell"][shown], lost["value"][shown], counts[shown], strict=True):
            more = f", nor are {count - 1:,} more cells of this column" if count > _MOST_IN_A_COLUMN else ""
            yield Doubt(cell, f"{str(value)[:60]!r} is not in the tidy table{more}.")

    def _close_calls(self, limit: Deadline) -> Iterator[Doubt]:
        for number, other in enumerate(self.alternatives, start=1):
            if other.gap < _CLOSE and limit.passed:
                raise limit.refusal()
            if other.gap < _CLOSE and not np.array_equal(_row_marks(other.tidy), _row_marks(self._tidy)):
                shape = f"{len(other.tidy.codes):,} rows and {len(other.tidy.labels)} columns"
                advice = "Color or type another row, or take it with"
                reason = f"Alternative {number}, of {shape}, fits nearly as well. {advice} --pick {number}."
                yield Doubt(_corner(self._tidy.blocks[0]), reason)

    def _marked(self) -> Workbook:
        book = _sketch_used(self._book, self._sketch) if self._sketch else self._book
        lineage = list(descents(book.sheets))
        if not self._is_left_alone:
            book = editing.with_table_sheet(book, TIDY_SHEET, self.frame)
            *_, sheet = book.sheets.values()
            if strips := list(self._tidy.formatted_strips()):
                book = book.with_sheet(replace(sheet, grid=sheet.grid.plus(strips)), book.tables_on(sheet.name))
            lineage += [Descent(sheet.name, block.sheet.name, block.area) for block in self._tidy.blocks]
        return editing.with_report(book, VERB, [*self._report(), *(each.report_row for each in lineage)])

    def _report(self) -> Iterator[list[str]]:
        lost = [f"{cell} ({kind}): {value}" for cell, value, kind in self.dropped[:_MOST_REPORTED].to_numpy().tolist()]
        sections = {
            "Steps": self.model.explain().splitlines(),
            "Prolog": self.model.prolog.splitlines(),
            "Notes": self.notes,
            "Worth a look": doubt_lines(self.doubts),
            "Dropped": with_rest(lost, len(self._dropped)),
        }
        return report_rows(sections)


def _as_given(book: Workbook, tidy: Tidy) -> pd.DataFrame:
    """A DataFrame that is left alone keeps its dtypes."""
    sheet = tidy.blocks[0].sheet
    if sheet.structure.verbatim and sheet.structure.tables and tidy.blocks[0].area is None:
        table = book.tables_on(sheet.name)[0]
        if len(table) in (0, len(tidy.codes)) and len(table.columns) == len(tidy.labels):
            return table.frame
    return tidy.frame


def _names(blocks: Sequence[Block]) -> str:
    return ", ".join(block.sheet.name for block in blocks)


def _corner(block: Block) -> str:
    return address(block.sheet.name, int(block.rows[0]), int(block.columns[0]))


def _row_marks(tidy: Tidy) -> NDArray[np.uint64]:
    """The same for tables whose rows hold the same text, in any order of rows and columns."""
    hashes = np.append(pd.util.hash_array(tidy.texts.to_numpy(zero_copy_only=False)), np.uint64(0))
    marks = hashes[tidy.cells].sum(axis=1)
    return np.sort(marks[marks != 0])


def _sketch_used(book: Workbook, sketch: Sketch) -> Workbook:
    """The colors now belong to this verb, and mean nothing to another."""
    name = sketch.block.sheet.name
    fills = [fill for fill in book.sheets[name].fills if (fill.origin, fill.verb) != (Origin.USED, VERB)]
    colors = [color for color in sketch.groups if color.startswith("#")]
    for color, places in sheet_strokes(book, name, VERB).items() if colors else ():
        rows, columns = np.array(places).T
        for column in np.unique(columns).tolist():
            fills.append(Fill(color, rows[columns == column], range(column, column + 1), Origin.USED, VERB))
    return book.with_fills(name, fills) if colors else book
