"""The covered rows as a result: the column, the tints, the report and the doubts."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Mask
from cellogic.cells.table import Column, Table
from cellogic.core import editing
from cellogic.core.report import doubt_lines, report_rows, with_rest
from cellogic.core.result import Doubt, ModelType, Result, Status
from cellogic.core.workbook import Path, Workbook
from cellogic.tasks.cluster.answer import Clusters
from cellogic.tasks.cluster.labelling import Labelling
from cellogic.tasks.cluster.plot import flattened, scatter
from cellogic.tasks.cluster.space import encoding_of

VERB = "patterns"
_NO_CLUSTER = {"no cluster": "#D9D9D9"}
_CAPTIONED = 10  # rules above a picture


class Covered(Result[ModelType]):
    members: pd.DataFrame  # whether each row meets each cluster's rule
    plot: Callable[[Path], None]  # draws the clusters in a .png, .svg or .pdf file


def answer(
    model: Clusters,
    book: Workbook,
    table: Table,
    columns: Mapping[str, Column],
    members: Mask,
    *,
    taking_part: Mask | None = None,
    notes: Sequence[str] = (),
    status: Status = "finished",
) -> Covered[Clusters]:
    """The table with the first cluster whose rule each row meets. `taking_part` is None for a model that is applied."""
    names = list(model.colors)
    counted = np.ones(len(table), bool) if taking_part is None else taking_part
    members = members & counted
    times = members.sum(axis=0)
    labels = np.where(times > 0, members.argmax(axis=0), len(names))
    labelling = Labelling(book, table, model.colors, np.where(times > 0, labels, -1), VERB)

    def doubts() -> Iterator[Doubt]:
        for position in [*np.flatnonzero(times > 1).tolist(), *np.flatnonzero(counted & (times == 0)).tolist()]:
            own = [name for name, is_met in zip(names, members[:, position], strict=True) if is_met]
            reason = (
                f"It meets the rules of {' and '.join(own)}, and is put in the first." if own else "No rule covers it."
            )
            yield Doubt(table.address(position, table.columns[0]), reason)

    def marked() -> Workbook:
        used = editing.sketch_used(editing.untinted(book, VERB), VERB, [] if taking_part is None else [table])
        sections = {
            "Clusters": model.explain().splitlines(),
            "Prolog": model.prolog.splitlines(),
            "Notes": result.notes,
            "Worth a look": doubt_lines(result.doubts),
        }
        return editing.with_report(labelling.written(used), VERB, list(report_rows(sections)))

    def plot(path: Path) -> None:
        read = {each.name: each for each in columns.values() or table.columns}
        if len(read) <= 2 and all(each.kind in ("integer", "number") for each in read.values()):
            flat, titles = np.column_stack([each.numbers for each in read.values()]), list(read)
        else:
            flat = flattened(encoding_of(replace(table, columns=tuple(read.values())), list(read)).points(read))
            titles = ["main direction of the columns that the rules read", "second direction"]
        rules = with_rest(model.explain().splitlines()[:_CAPTIONED], len(names))
        caption = "\n".join(textwrap.fill(rule, 95, subsequent_indent="    ", max_lines=3) for rule in rules)
        scatter(path, flat, titles, labels, model.colors | (_NO_CLUSTER if (times == 0).any() else {}), caption)

    sizes = ", ".join(f"{name} has {count:,}" for name, count in zip(names, members.sum(axis=1), strict=True))
    shared = f", and {(times > 1).sum():,} are in more than one" if (times > 1).any() else ""
    counts = [
        f"The rules cover {(times > 0).sum():,} of {counted.sum():,} rows{shared}.",
        f"Rows in each cluster: {sizes}.",
    ]
    result = Covered(
        model,
        labelling.added_to(table.frame),
        workbook=marked,
        table=table,
        changes=lambda: labelling.changes(result.workbook),
        doubts=doubts,
        notes=[*notes, *counts],
        status=status,
    )
    result.members, result.plot = pd.DataFrame(members.T, columns=names), plot
    return result
