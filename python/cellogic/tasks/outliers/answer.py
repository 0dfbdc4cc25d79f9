"""The flagged rows as a result: the frame, the tints, the report and the doubts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.colors import NAMED
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.core import editing
from cellogic.core.changes import fill_changes
from cellogic.core.report import doubt_lines, report_rows, with_rest
from cellogic.core.result import Doubt, ModelType, Result, Status
from cellogic.core.workbook import Path, Workbook
from cellogic.tasks.outliers.picture import draw
from cellogic.tasks.outliers.rule import Neighborhood, listed

VERB = "outliers"
_MOST_REPORTED = 1000


class Flagged(Result[ModelType]):
    plot: Callable[[Path], None]  # draws the subspaces in a .png, .svg or .pdf file


class Described(Protocol):
    @property
    def neighborhoods(self) -> Sequence[Neighborhood]: ...
    @property
    def few(self) -> int: ...
    @property
    def many(self) -> int: ...
    @property
    def limit(self) -> int: ...
    @property
    def prolog(self) -> str: ...
    def explain(self) -> str: ...


Rule = TypeVar("Rule", bound=Described)


def answer(
    model: Rule,
    book: Workbook,
    table: Table,
    columns: Mapping[str, Column],
    *,
    red: Lines | None = None,
    counts: Floats | None = None,
    may_be_chance: bool = False,
    notes: Sequence[str] = (),
    status: Status = "finished",
) -> Flagged[Rule]:
    """A row for each outlier. The table that the model learned from has the `red` examples, and exact `counts`."""
    parts = model.neighborhoods
    points = [part.points(columns) for part in parts]
    if counts is None:
        counts = np.array([part.neighbors(own, model.many) for part, own in zip(parts, points, strict=True)])
    known = np.nan_to_num(counts, nan=model.many).astype(np.int64)
    worst, fewest = known.argmin(axis=0), known.min(axis=0)
    flagged = np.flatnonzero(fewest <= model.limit)
    names = [listed(part.columns) for part in parts]

    def reason(position: int) -> str:
        count = fewest[position]
        return f"{count or 'No'} normal row{'s are' if count > 1 else ' is'} near it in {names[worst[position]]}."

    def doubts() -> Iterator[Doubt]:
        for position in red.tolist() if red is not None and may_be_chance else ():
            cell = table.address(position, columns[parts[worst[position]].columns[0]])
            yield Doubt(cell, f"{reason(position)} That may be chance. Color more rows red, or likely columns green.")
        is_open = fewest > model.few if red is None else ~np.isin(np.arange(len(table)), red)
        for position in sorted(np.flatnonzero(is_open & (fewest < model.many)).tolist(), key=fewest.__getitem__):
            verdict = "flagged" if fewest[position] <= model.limit else "not flagged"
            why = f"That is between the red rows and the normal ones, and it is {verdict}."
            if red is not None:
                why = f"It was set aside, and is {verdict}. Color it red if it is abnormal."
            cell = table.address(position, columns[parts[worst[position]].columns[0]])
            yield Doubt(cell, f"{reason(position)} {why}")
        yield from _unjudged(table, columns, parts, points, fewest > model.limit)

    def marked() -> Workbook:
        shown = editing.sketch_used(editing.untinted(book, VERB), VERB, [] if red is None else [table])
        shown = editing.tinted(shown, table, flagged, [column.name for column in table.columns], NAMED["red"], VERB)
        rows = [f"Row {table.lines[position]}: {reason(position)}" for position in flagged[:_MOST_REPORTED]]
        sections = {
            "Rule": model.explain().splitlines(),
            "Prolog": model.prolog.splitlines(),
            "Notes": result.notes,
            "Worth a look": doubt_lines(result.doubts),
            "Outliers": with_rest(rows, len(flagged)),
        }
        return editing.with_report(shown, VERB, list(report_rows(sections)))

    found = {"apart in": np.array(names)[worst[flagged]], "neighbors": fewest[flagged]}
    added = pd.DataFrame({_free_name(name, table): values for name, values in found.items()}, index=flagged)
    result = Flagged(
        model,
        pd.concat([table.frame.iloc[flagged], added], axis=1),
        workbook=marked,
        table=table,
        changes=lambda: fill_changes(book, result.workbook),
        doubts=doubts,
        notes=[*notes, f"{table.name}: outliers are {len(flagged):,} of {len(table):,} rows."],
        status=status,
    )
    result.plot = lambda path: draw(path, parts, points, known <= model.limit, known < model.many)
    return result


def _unjudged(
    table: Table,
    columns: Mapping[str, Column],
    parts: Sequence[Neighborhood],
    points: Sequence[Floats],
    passes: Mask,
) -> Iterator[Doubt]:
    names, blanks = [name for part in parts for name in part.columns], np.isnan(np.hstack(points))
    for position in np.flatnonzero(passes & blanks.any(axis=1)).tolist():
        name = names[blanks[position].argmax()]
        yield Doubt(table.address(position, columns[name]), f"The row cannot be judged without a value for {name}.")


def _free_name(name: str, table: Table) -> str:
    taken = {column.name for column in table.columns}
    return next(each for each in (name, *(f"{name} {n}" for n in range(2, len(taken) + 2))) if each not in taken)
