"""A model on files that each hold some rows of one table, with the result written to a folder."""

import codecs
import json
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from typing import Any

import pyarrow.parquet

from cellogic.cells.errors import BadInput
from cellogic.cells.options import ReadOptions
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import Reach
from cellogic.core.result import Doubt
from cellogic.core.workbook import Workbook
from cellogic.engines import Deadline
from cellogic.tasks.parts import folder, running, workers
from cellogic.tasks.parts.running import Job
from cellogic.tasks.parts.shapes import Group, rare_shapes
from cellogic.tasks.parts.slices import PARQUET, Slice, matching_files, slices_of
from cellogic.tasks.parts.survey import Place, Survey, plan, survey

SHOWN_DOUBTS = 10


@dataclass(frozen=True)
class Summary:
    inputs: int
    rows_read: int
    rows_written: int
    files: list[str]
    doubt_count: int
    first_doubts: list[Doubt]
    notes: list[str]


@dataclass(frozen=True)
class _Written:
    name: str
    label: str
    rows: int
    columns: list[str]
    types: dict[str, Any]
    doubt_count: int
    first_doubts: list[Doubt]
    notes: list[str]  # of the model
    losses: list[str]  # of the format
    shapes: list[Group]


def apply_to_files(
    model: Model,
    pattern: str,
    output: str | os.PathLike[str],
    *,
    tables: Workbook | None = None,
    scheduler: str | None = None,
    suffix: str | None = None,
    options: ReadOptions | None = None,
    raw: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    also_read: Sequence[Path] = (),
) -> Summary:
    """`suffix` is that of the files to write. `also_read` are inputs besides the parts, which must not be replaced."""
    Deadline(timeout)
    reach, paths, options = running.reach_of(model), matching_files(pattern), options or ReadOptions()
    others, _ = running.other_tables(reach, tables or Workbook(), {})
    suffix = suffix or (PARQUET if paths[0].suffix.lower() == PARQUET else ".csv")
    with (
        folder.drafted(output, [*paths, *also_read]) as draft,
        workers.on_cluster(scheduler) if scheduler else workers.in_this_process() as each,
    ):
        slices = [
            one for some in each(_sliced, options, list(zip(paths, _origins(paths), strict=True))) for one in some
        ]
        planned = plan(list(each(_surveyed, reach.light, slices)), reach, options)
        job, count = Job.of(model, reach, planned.form, others, timeout, keeps_unclear_text=True), len(planned.places)
        names = [folder.part_name(number, count, suffix) for number in range(count)]
        items = [(slices[place.number], place, name) for place, name in zip(planned.places, names, strict=True)]
        written: list[_Written] = []
        for one in each(_written, (job, draft, raw), items):
            written.append(one)
            running.require_columns(one.columns, written[0].columns, one.label)
        notes = [*planned.notes, *(loss for one in written for loss in one.losses)]
        notes += [
            f"Column {name!r} is kept as typed. {c.ambiguity}" for name, c in job.form.columns.items() if c.ambiguity
        ]
        if suffix == PARQUET:
            notes += _conformed(each, draft, written)
        rare = rare_shapes(one.shapes for one in written)
        folder.write_part(_doubts_of(draft, "shapes"), running.doubt_frame(rare), raw=False)
        _gather_doubts(draft, [*names, "shapes"])
        summary = Summary(
            len(paths),
            planned.rows,
            sum(one.rows for one in written),
            names,
            sum(one.doubt_count for one in written) + len(rare),
            [*(doubt for one in written for doubt in one.first_doubts), *starmap(Doubt, rare)][:SHOWN_DOUBTS],
            list(dict.fromkeys(notes)),
        )
        _record(draft, summary, written)
    return summary


def _origins(paths: Sequence[Path]) -> list[str]:
    """A part's sheet is named by its file's stem or, where stems repeat, by as much of its path as differs."""
    if len(set(stems := [path.stem for path in paths])) == len(stems):
        return stems
    return [str(path.relative_to(os.path.commonpath(paths))) for path in paths]


def _sliced(options: ReadOptions, file: tuple[Path, str]) -> list[Slice]:
    return slices_of(*file, options)


def _surveyed(reach: Reach, rows: Slice) -> Survey:
    return survey(rows.read(), reach)


def _written(shared: tuple[Job, Path, bool], item: tuple[Slice, Place, str]) -> _Written:
    (job, draft, raw), (rows, place, name) = shared, item
    if not draft.is_dir():
        raise BadInput(f"A worker does not see {draft.parent}. The cluster must share the folders that are named.")
    outcome = running.run(job, part := rows.read(), place)
    frame, doubts = outcome.frame, outcome.doubts
    losses = folder.write_part(draft / name, frame, raw=raw)
    folder.write_part(_doubts_of(draft, name), doubts, raw=False)
    types = folder.filled_types(draft / name) if name.endswith(PARQUET) else {}
    first = list(map(Doubt, doubts["cell"][:SHOWN_DOUBTS], doubts["reason"]))
    about = name, part.label, len(frame), list(frame.columns), types
    return _Written(*about, len(doubts), first, outcome.notes, losses, outcome.shapes)


def _doubts_of(draft: Path, name: str) -> Path:
    return draft / folder.REPORT / f".{name}.csv"


def _conformed(each: workers.Workers, draft: Path, written: Sequence[_Written]) -> list[str]:
    first = pyarrow.parquet.read_schema(draft / written[0].name)
    schema, notes = folder.common_schema([one.types for one in written], first)
    wanted = dict(zip(schema.names, schema.types, strict=True))
    list(each(_conform, schema, [draft / one.name for one in written if one.types != wanted]))
    return notes


def _conform(schema: Any, path: Path) -> None:
    folder.conform(path, schema)


def _gather_doubts(draft: Path, names: Sequence[str]) -> None:
    with (draft / folder.DOUBTS).open("wb") as whole:
        whole.write(codecs.BOM_UTF8 + b"cell,reason\n")  # without the mark, Excel garbles accents
        for name in names:
            with _doubts_of(draft, name).open("rb") as own:
                own.readline()
                shutil.copyfileobj(own, whole)


def _record(draft: Path, summary: Summary, written: Sequence[_Written]) -> None:
    about = {
        "format": folder.FORMAT_VERSION,
        "rows_read": summary.rows_read,
        "rows_written": summary.rows_written,
        "doubts": summary.doubt_count,
        "notes": summary.notes,
        "files": {one.name: {"from": one.label, "rows": one.rows, "notes": one.notes} for one in written},
    }
    (draft / folder.RUN).write_text(json.dumps(about, indent=1) + "\n")
