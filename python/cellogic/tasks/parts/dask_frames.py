"""`model.apply` on a Dask DataFrame."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from cellogic.cells.errors import BadInput
from cellogic.cells.options import ReadOptions
from cellogic.cells.table import find_name
from cellogic.core.model import DEFAULT_TIMEOUT, Model, is_dask_frame
from cellogic.core.reach import Reach
from cellogic.core.result import Doubt
from cellogic.core.workbook import Workbook, as_workbook
from cellogic.engines import Deadline
from cellogic.tasks.parts import running
from cellogic.tasks.parts.columns import in_dtype, with_room_for_gaps
from cellogic.tasks.parts.joins import Lazy, Spread, constant, from_parts, lazily, reached_rows
from cellogic.tasks.parts.part import FRAME_SHEET, Part
from cellogic.tasks.parts.running import ROW, Job, Outcome
from cellogic.tasks.parts.shapes import Group, rare_shapes
from cellogic.tasks.parts.survey import Place, Survey, plan, survey

MOST_GATHERED_CELLS = 20_000_000  # of a Dask table that every partition needs whole


class LazyResult:
    """`frame` and `doubt_frame` are Dask DataFrames. Compute them together, or `persist` first, to run only once."""

    status = "finished"  # a partition that runs out of time raises OutOfTime

    def __init__(
        self, model: Model, outcomes: Sequence[Lazy], meta: pd.DataFrame, divisions: Sequence[int] | None
    ) -> None:
        self.model, self._outcomes, self._meta, self._divisions = model, outcomes, meta, divisions
        self.frame = from_parts([each.frame for each in outcomes], meta, divisions)
        rare = lazily.delayed(_rare_shapes)([each.shapes for each in outcomes])
        self.doubt_frame = from_parts([*(each.doubts for each in outcomes), rare], running.doubt_frame())

    def persist(self) -> "LazyResult":
        """Run the model now, and keep its answers on the workers."""
        return LazyResult(self.model, lazily.persist(*self._outcomes), self._meta, self._divisions)

    @cached_property
    def doubts(self) -> list[Doubt]:
        """Partition by partition, with the most telling of each first."""
        found = self.doubt_frame.compute().drop_duplicates()
        return list(map(Doubt, found["cell"], found["reason"]))

    @cached_property
    def notes(self) -> list[str]:
        return [note for notes in lazily.compute(*(each.notes for each in self._outcomes)) for note in notes]

    @property
    def workbook(self) -> NoReturn:
        raise BadInput("A result in parts has no workbook and no list of changes. Use its frame and its doubts.")

    changes = workbook

    def __repr__(self) -> str:
        return f"<Result: {len(self._outcomes):,} partitions>"


def apply_to_dask(
    model: Model,
    data: Lazy,
    *,
    table: str | None = None,
    tables: object = None,
    timeout: float = DEFAULT_TIMEOUT,
    **others: object,
) -> LazyResult:
    """`data` is the table, or a dict of tables. The parts are surveyed now, and the model runs when it is asked to."""
    Deadline(timeout)
    if given := [name for name, value in others.items() if value]:
        raise BadInput(f"{given[0]}= has no meaning for a Dask DataFrame. Leave it out.")
    reach = running.reach_of(model)
    if not isinstance(tables, Mapping | Workbook | str | os.PathLike | None):
        raise BadInput('tables= takes a workbook, a path or a dict, such as {"customers": frame}.')
    lake = Workbook() if tables is None or isinstance(tables, Mapping) else as_workbook(tables)
    named = {name: frame for each in (tables, data) if isinstance(each, Mapping) for name, frame in each.items()}
    origin = FRAME_SHEET
    if isinstance(data, Mapping):
        titles = list(data)
        origin = titles[0] if len(titles) == 1 else titles[find_name(table or reach.table, titles, "There is no table")]
        data = named.pop(origin)
    book, beside = running.other_tables(reach, lake, named)
    spread = _joined_by_dask(reach, {name for name, frame in beside.items() if is_dask_frame(frame)})
    for name, frame in beside.items():
        if name not in spread:
            book = _with_frame(book, name, _gathered(name, frame))
    frames = {name: beside[name] if name in beside else book.table(name).frame for name in sorted(spread)}
    for name in spread - beside.keys():
        sheet = next(sheet for sheet in book.sheets if book.table(name) in book.tables_on(sheet))
        book = book.with_sheet(book.sheets[sheet], [t for t in book.tables_on(sheet) if t is not book.table(name)])
    main, *joined = _surveyed([(reach.table, origin, data), *((name, name, f) for name, f in frames.items())], reach)
    job = Job.of(model, reach, main.plan.form, book, timeout, joined={each.name: each.plan.form for each in joined})
    meta, places = _meta(job, main, joined), main.plan.places
    paths = [list(takewhile(lambda link: link.right in spread, path)) for path in reach.paths]
    reached = reached_rows(main, {each.name: each for each in joined}, paths) if joined else [{}] * len(places)
    shared = constant((job, meta, origin))
    outcomes = [
        lazily.delayed(_run)(shared, main.partitions[place.number], constant(place), rows)
        for place, rows in zip(places, reached, strict=True)
    ]
    has_positions = reach.gives == "rows" and main.plan.rows > 0
    divisions = [*(place.start for place in places), main.plan.rows - 1] if has_positions else None
    return LazyResult(model, outcomes, meta, divisions)


def _joined_by_dask(reach: Reach, spread: set[str]) -> set[str]:
    """The Dask tables that joins lead to, and every table on the way to one."""
    found = spread & {link.right for path in reach.paths for link in path}
    while more := {link.left for path in reach.paths for link in path[1:] if link.right in found} - found:
        found |= more
    return found


def _with_frame(book: Workbook, name: str, frame: Any) -> Workbook:
    own = Workbook({name: frame})
    return book.with_sheet(own.sheets[name], own.tables_on(name))


def _gathered(name: str, frame: Any) -> Any:
    if not is_dask_frame(frame):
        return frame
    if (cells := len(frame) * len(frame.columns)) > MOST_GATHERED_CELLS:
        raise BadInput(
            f"Every partition needs the whole of {name!r}, which has {cells:,} cells. The limit is "
            f"{MOST_GATHERED_CELLS:,}. Give fewer of its rows or columns."
        )
    return frame.compute()


def _surveyed(frames: Sequence[tuple[str, str, Any]], reach: Reach) -> list[Spread]:
    """Each is given by the model's name for it, the user's, and its rows."""
    partitions = [frame.to_delayed() if is_dask_frame(frame) else [constant(frame)] for *_, frame in frames]
    reaches = [reach.light, *(Reach(name) for name, *_ in frames[1:])]
    asked = [
        [lazily.delayed(_survey)(partition, n, origin, shared) for n, partition in enumerate(own)]
        for (_, origin, _), own, shared in zip(frames, partitions, map(constant, reaches), strict=True)
    ]
    return [
        Spread(each.table, own, plan(surveys, each, ReadOptions()))
        for each, own, surveys in zip(reaches, partitions, lazily.compute(*asked), strict=True)
    ]


def _survey(frame: pd.DataFrame, number: int, origin: str, reach: Reach) -> Survey:
    if not isinstance(frame, pd.DataFrame):
        raise BadInput(f"Table {origin!r} must be a DataFrame, not {type(frame).__name__}.")
    return survey(Part.of_frame(frame, number, origin), reach)


def _meta(job: Job, main: Spread, joined: Sequence[Spread]) -> pd.DataFrame:
    """A trial on a few rows shows the columns, and whether the model fits. Its dtypes are widened for the rest."""
    sample = main.plan.sample
    reached = {each.name: each.plan.sample.assign(**{ROW: each.plan.sample.index}) for each in joined}
    trial, dtypes = running.apply(job, sample, reached)[0].frame, {}
    computed = {name.casefold() for name in job.reach.computed}
    for name, values in trial.items():
        own = sample[name].dtype if name in sample and job.reach.gives == "rows" else None
        if isinstance(own, np.dtype) and own.kind in "iub":  # it has no gap to fill
            dtypes[name] = own
        elif str(name).casefold() in computed and (values.dtype.kind in "iuf" or values.isna().all()):
            dtypes[name] = np.dtype(float)
        else:
            dtypes[name] = with_room_for_gaps(values.dtype)
    return pd.DataFrame(
        {name: pd.Series([], dtype=dtype) for name, dtype in dtypes.items()}, pd.Index([], dtype="int64")
    )


def _run(
    shared: tuple[Job, pd.DataFrame, str], frame: pd.DataFrame, place: Place, reached: Mapping[str, pd.DataFrame]
) -> Outcome:
    job, meta, origin = shared
    part = Part.of_frame(frame, place.number, origin)
    outcome = running.run(job, part, place, reached)
    running.require_columns(list(outcome.frame.columns), list(meta.columns), part.label)
    columns = {name: _as_promised(values, meta[name].dtype) for name, values in outcome.frame.items()}
    return replace(outcome, frame=pd.DataFrame(columns, copy=False))


def _rare_shapes(parts: Sequence[Sequence[Group]]) -> pd.DataFrame:
    return running.doubt_frame(rare_shapes(parts))


def _as_promised(values: "pd.Series[Any]", dtype: Any) -> "pd.Series[Any]":
    """In the dtype that Dask was told of, unless that would change a value, such as the text "007" among numbers."""
    if values.dtype == dtype:
        return values
    try:
        converted = in_dtype(values, dtype)
    except (TypeError, ValueError, OverflowError):
        return values
    if not (filled := values.notna()).equals(converted.notna()):
        return values
    is_same = values[filled].to_numpy(object) == converted[filled].to_numpy(object)
    return converted if is_same.all() else values
