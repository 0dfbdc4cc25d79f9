"""For each partition, the rows of other Dask tables that it leads to, found with Dask's merge and shuffle.

The model then joins as it does in memory, so what a join means is written once. Here it is enough that no row which
could match is left out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import dask
import dask.dataframe
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.cells.table import find_name
from cellogic.schema import Relationship
from cellogic.schema.profiles import key_values
from cellogic.schema.spelling import Steps, respelled
from cellogic.tasks.parts.part import Part
from cellogic.tasks.parts.running import ROW
from cellogic.tasks.parts.survey import Form, Plan

Lazy = Any  # a Dask DataFrame or a delayed value, which have next to no annotations

lazily: Any = dask

_PART, _KEY = "cellogic part", "cellogic key"


@dataclass(frozen=True)
class Spread:
    """A surveyed Dask DataFrame."""

    name: str
    partitions: Sequence[Lazy]
    plan: Plan

    def numbered(self, column: str) -> Lazy:
        """In its settled dtypes, with each row's position (ROW) or its place's number in one more column."""
        form, places = constant(self.plan.form), self.plan.places
        marks = [place.start if column == ROW else number for number, place in enumerate(places)]
        parts = [
            lazily.delayed(_numbered)(self.partitions[place.number], form, column, mark)
            for place, mark in zip(places, marks, strict=True)
        ]
        return from_parts(parts, self.plan.sample.iloc[:0].assign(**{column: np.int64(0)}))


def constant(value: object) -> Lazy:
    """Dask would take a dataclass or a tuple apart, in search of more work."""
    return lazily.delayed(value, traverse=False)


def from_parts(parts: Sequence[Lazy], meta: pd.DataFrame, divisions: Sequence[int] | None = None) -> Lazy:
    with dask.config.set({"dataframe.convert-string": False}):  # which would turn a mixed column into text
        return lazily.dataframe.from_delayed(
            list(parts), meta, divisions=divisions and tuple(divisions), verify_meta=False
        )


def reached_rows(
    main: Spread, others: Mapping[str, Spread], paths: Sequence[Sequence[Relationship]]
) -> list[dict[str, Lazy]]:
    """For each of the main table's places, the rows of each table on these paths."""
    reached: dict[tuple[Relationship, ...], Lazy] = {(): main.numbered(_PART)}
    forms = {main.name: main.plan.form, **{name: other.plan.form for name, other in others.items()}}
    rows = {name: other.numbered(ROW) for name, other in others.items()}
    for path in paths:
        for depth, link in enumerate(path):
            if (steps := tuple(path[: depth + 1])) not in reached:
                ours = _keyed(reached[steps[:-1]], forms[link.left], link.left_columns, link.spelling.left, True)
                theirs = _keyed(rows[link.right], forms[link.right], link.right_columns, link.spelling.right, False)
                reached[steps] = theirs.merge(ours, on=_KEY).drop(columns=_KEY)
    count = len(main.plan.places)
    found: list[dict[str, Lazy]] = [{} for _ in range(count)]
    for name in others:
        every = lazily.dataframe.concat(
            [frame for steps, frame in reached.items() if steps and steps[-1].right == name]
        )
        # With these divisions, partition n holds the rows for place n.
        routed = every.set_index(_PART, divisions=[*range(count), count - 1] if count > 1 else [0, 0]).to_delayed()
        plan = others[name].plan
        form, spare = constant(plan.form), constant(plan.sample[:1].assign(**{ROW: plan.sample.index[:1]}))
        for own, partition in zip(found, routed, strict=True):
            own[name] = lazily.delayed(_in_order)(partition, form, spare)
    return found


def _numbered(frame: pd.DataFrame, form: Form, column: str, mark: int) -> pd.DataFrame:
    cells = form.cells(Part.of_frame(frame, 0))
    return cells.assign(**{column: np.arange(len(cells)) + mark if column == ROW else np.int64(mark)})


def _keyed(frame: Lazy, form: Form, headers: Sequence[str], steps: Steps, keys_alone: bool) -> Lazy:
    known = list(form.columns)
    names = [known[find_name(header, known, "The model joins on a column that is missing:")] for header in headers]
    meta = frame._meta[[_PART]] if keys_alone else frame._meta
    return frame.map_partitions(
        _with_keys, form, tuple(names), steps, keys_alone, meta=meta.assign(**{_KEY: np.uint64(0)})
    )


def _with_keys(frame: pd.DataFrame, form: Form, names: Sequence[str], steps: Steps, keys_alone: bool) -> pd.DataFrame:
    """A hash stands for the key. Where two keys share one, a part gets a row that it has no use for."""
    frame = frame.reset_index(drop=True)
    columns = (key_values(form.columns[name].column(name, 1, frame[name])) for name in names)
    texts = [respelled(keys, steps).cast(pa.large_string()) for keys in columns]
    keys = pd.Series(pc.binary_join_element_wise(*texts, pa.scalar("\x1f", pa.large_string())), dtype="str")
    keyed = frame.assign(**{_KEY: pd.util.hash_pandas_object(keys, index=False)})[keys.notna()]
    return keyed[[_PART, _KEY]].drop_duplicates() if keys_alone else keyed


def _in_order(rows: pd.DataFrame, form: Form, spare: pd.DataFrame) -> pd.DataFrame:
    """Where no row is reached, `spare` is one that is not, so that the table is not empty."""
    rows = (spare if rows.empty else rows).drop_duplicates(ROW).sort_values(ROW).reset_index(drop=True)
    return pd.DataFrame({name: each.cells(rows[name]) for name, each in form.columns.items()} | {ROW: rows[ROW]})
