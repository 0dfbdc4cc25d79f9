"""The guesses as a result: the filled table, a line for each cell, and the marked workbook with its report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats
from cellogic.cells.colors import NAMED, lighter
from cellogic.cells.fills import Origin
from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.canvas import Canvas
from cellogic.core.changes import fill_changes
from cellogic.core.filling import merged, with_columns
from cellogic.core.model import Model
from cellogic.core.report import doubt_lines, report_rows, with_rest
from cellogic.core.result import Change, Doubt, ModelType, Result, Status
from cellogic.core.strokes import table_colors
from cellogic.core.workbook import Workbook
from cellogic.tasks.predict.bounds import bound_rows, reported_bounds
from cellogic.tasks.predict.column_model import ColumnModel, Guesses
from cellogic.tasks.predict.doubts import doubts_of
from cellogic.tasks.predict.gaps import VERB, Gaps

CONFIDENCE = 0.8
_MOST_REPORTED = 10_000

Own = TypeVar("Own", bound=Model)


class Predicted(Result[ModelType]):
    list_cells: Callable[[], pd.DataFrame]

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A row for each filled cell, indexed as `frame` is: its `cell`, `column` and `value`, then `low` and `high`
        for a number, or `probability` for a category.
        """
        return self.list_cells()


@dataclass(frozen=True, eq=False)
class Filling:
    """The answer for one column."""

    model: ColumnModel
    gaps: Gaps
    points: Floats  # of the gaps
    guesses: Guesses
    confidence: float

    @cached_property
    def positions(self) -> Lines:
        return np.flatnonzero(self.gaps.empty)

    @cached_property
    def values(self) -> "pd.Series[Any]":
        return self._cells(self.guesses.values)

    def listed(self, address: Callable[[int], str]) -> pd.DataFrame:
        about = {"cell": list(map(address, self.positions)), "column": self.gaps.column.name, "value": self.values}
        if self.guesses.chances is not None:
            return pd.DataFrame(about | {"probability": self.guesses.chances.max(axis=1, initial=0)})
        assert self.guesses.lows is not None and self.guesses.highs is not None
        return pd.DataFrame(about | {"low": self._cells(self.guesses.lows), "high": self._cells(self.guesses.highs)})

    def lines(self, address: Callable[[int], str], most: int) -> list[str]:
        shown, guesses = self.model.target.shown, self.guesses
        if guesses.chances is not None:
            ends = [f"with a chance of {chance:.0%}" for chance in guesses.chances[:most].max(axis=1, initial=0)]
        else:
            assert guesses.lows is not None and guesses.highs is not None
            bounds = zip(shown(guesses.lows[:most]), shown(guesses.highs[:most]), strict=True)
            ends = [f"from {low} to {high} with a chance of {self.confidence:.0%}" for low, high in bounds]
        cells = zip(self.positions[:most], shown(guesses.values[:most]), ends, strict=True)
        return with_rest([f"{address(place)}: {value}, {end}" for place, value, end in cells], len(self.positions))

    def doubts(self, address: Callable[[int], str]) -> Iterator[tuple[float, Doubt]]:
        is_usual = self.confidence == CONFIDENCE or self.model.target.classes
        usual = self.guesses if is_usual else self.model.guess(self.points, CONFIDENCE)
        for weight, place, reason in doubts_of(self.model, self.points, self.guesses, usual):
            yield weight, Doubt(address(self.positions[place]), reason)

    def _cells(self, numbers: Floats) -> "pd.Series[Any]":
        cells, own = self.model.target.cells(numbers).set_axis(self.positions), self.gaps.column.values.dtype
        if cells.dtype.kind == "M" and isinstance(own, pd.DatetimeTZDtype):
            return pd.Series(cells.dt.tz_localize("UTC").dt.tz_convert(own.tz))
        return cells.dt.date if self.model.target.kind == "date" and pd.api.types.is_object_dtype(own) else cells


def answer(
    model: Own,
    book: Workbook,
    table: Table,
    fillings: Sequence[Filling],
    used: Sequence[str],
    notes: Sequence[str] = (),
    status: Status = "finished",
) -> Predicted[Own]:
    """`used` names the inputs as the table has them."""
    names = {column.name for column in table.columns}
    frame = table.frame
    for each in fillings:
        frame[each.gaps.column.name] = merged(each.gaps.column.values, each.values)

    def addresses(each: Filling) -> Callable[[int], str]:
        column = each.gaps.column
        if column.name not in names:  # only the workbook knows where there was room for it
            column = filled().table(table.name).column(column.name)
        return lambda position: table.address(position, column)

    def filled() -> Workbook:
        if not books:
            after = editing.sketch_used(editing.untinted(book, VERB), VERB, [table])
            books.append(with_columns(after, table, {e.gaps.column.name: e.values for e in fillings}, VERB))
        return books[0]

    def marked() -> Workbook:
        tinted = _tinted(filled(), filled().table(table.name), fillings, used)
        sections = {"Model": model.explain().splitlines(), "Notes": result.notes}
        sections["Worth a look"] = doubt_lines(result.doubts)
        sections |= {f"{e.gaps.column.name} filled": e.lines(addresses(e), _MOST_REPORTED) for e in fillings}
        rows = list(report_rows({title: lines for title, lines in sections.items() if lines}))
        renewed = [[table.name, each.gaps.column.name] for each in fillings]
        rows += [row for row in reported_bounds(book) if row[1:3] not in renewed]
        for each in fillings:
            rows += bound_rows(
                table, each.gaps.typed, [n for n in each.gaps.bounded if each.gaps.empty[n]], each.values
            )
        return editing.with_report(tinted, VERB, rows)

    def changes() -> Iterator[Change]:
        for each in fillings:
            name, address = each.gaps.column.name, addresses(each)
            before = table.frame.get(name, each.gaps.column.values).iloc[each.positions]
            for position, old, new in zip(each.positions, before.tolist(), each.values.tolist(), strict=True):
                if pd.isna(old) or old != new:
                    yield Change(address(position), None if pd.isna(old) else old, new)
        yield from fill_changes(book, result.workbook)

    def doubts() -> list[Doubt]:
        weighed = [doubt for each in fillings for doubt in each.doubts(addresses(each))]
        return [doubt for _, doubt in sorted(weighed, key=lambda pair: -pair[0])]

    books: list[Workbook] = []
    counts = [f"Cells filled in {each.gaps.column.name}: {len(each.positions):,}." for each in fillings]
    result = Predicted(
        model,
        frame,
        workbook=marked,
        table=table,
        changes=changes,
        doubts=doubts,
        notes=[*notes, *counts],
        status=status,
    )
    result.list_cells = lambda: pd.concat([each.listed(addresses(each)) for each in fillings])
    return result


def _tinted(book: Workbook, table: Table, fillings: Sequence[Filling], used: Sequence[str]) -> Workbook:
    """Blue on the filled cells, and green on the inputs' headers, or on their cells where there is no header."""
    colors, places = table_colors(book, table, VERB), {column.name: n for n, column in enumerate(table.columns)}
    body, blue = Canvas.body(table), np.zeros((len(table), len(places)), bool, order="F")
    free = ~blue
    free[colors.positions] = colors.body == 0
    for each in fillings:
        blue[each.positions, places[each.gaps.column.name]] = True
    canvas, open_cells = (Canvas.header(table), colors.header == 0) if table.header_lines else (body, free & ~blue)
    green = open_cells & np.isin(list(places), list(used))
    if table.header_lines:
        green[:-1] = False  # an upper header may span other columns
    layers = canvas.layers(green, lighter(NAMED["green"]), Origin.ANSWER, VERB)
    layers += body.layers(blue & free, lighter(NAMED["blue"]), Origin.ANSWER, VERB)
    return book.with_fills(table.sheet, [*book.sheets[table.sheet].fills, *layers])
