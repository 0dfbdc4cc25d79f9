"""From a model and its tables to the frame, the marked workbook and the report sheet."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np
import pandas as pd

from cellogic.cells.table import Table
from cellogic.core.report import doubt_lines, report_rows
from cellogic.core.result import Change, Doubt, Result
from cellogic.core.workbook import Workbook
from cellogic.tasks.augment.joining import Joiner
from cellogic.tasks.augment.paths import Feature, Join
from cellogic.tasks.augment.settings import VERB

_UNMATCHED_SHOWN = 100  # for each join
_SLIPS = 0.05  # of the rows of a table


class Joins(Protocol):
    features: tuple[Feature, ...]
    joins: list[Join]

    @property
    def prolog(self) -> str: ...
    @property
    def sql(self) -> str: ...
    def explain(self) -> str: ...


JoinsType = TypeVar("JoinsType", bound=Joins)


class Answer(Generic[JoinsType]):
    def __init__(self, model: JoinsType, book: Workbook, base: Table, joiner: Joiner) -> None:
        self._model, self._book, self._base, self._joiner = model, book, base, joiner
        self._added = {feature.name: joiner.values(feature) for feature in model.features}

    @cached_property
    def frame(self) -> pd.DataFrame:
        own = {column.name: column.values for column in self._base.columns}
        return pd.DataFrame(own | self._added, index=pd.RangeIndex(len(self._base)))

    @cached_property
    def notes(self) -> list[str]:
        rates = {join.name: self._joiner.reached(join) for join in self._model.joins}
        return [f"{n}: {r.sum():,} of {len(r):,} rows have a match." for n, r in rates.items() if not r.all()]

    def result(self) -> Result[JoinsType]:
        def workbook() -> Workbook:
            return self.workbook({"Notes": self.notes}, list(self.doubts()))

        return Result(
            self._model,
            self.frame,
            workbook=workbook,
            table=self._base,
            changes=self.changes,
            doubts=self.doubts,
            notes=self.notes,
        )

    def workbook(
        self, sections: Mapping[str, Sequence[str]], doubts: Sequence[Doubt], sketched: Sequence[Table] = ()
    ) -> Workbook:
        from cellogic.core import editing

        book, model = editing.sketch_used(self._book, VERB, sketched), self._model
        for name, values in self._added.items():
            book = editing.with_values(book, self._base, name, values, VERB)
        program = {"Rule": model.explain(), "Prolog": model.prolog, "SQL": model.sql}
        report = {title: text.splitlines() for title, text in program.items()} | dict(sections)
        return editing.with_report(book, VERB, list(report_rows(report | {"Worth a look": doubt_lines(doubts)})))

    def changes(self, after: Workbook | None = None) -> Iterator[Change]:
        table, before = (after or self.workbook({}, ())).tables[self._base.name], self._base.frame
        for name, values in self._added.items():
            old = before[name] if name in before else pd.Series(None, values.index, object)
            cells = (each.astype(object).where(each.notna(), None).tolist() for each in (old, values))
            column = table.column(name)
            for position, (was, now) in enumerate(zip(*cells, strict=True)):
                if was != now:
                    yield Change(table.address(position, column), was, now)

    def doubts(self) -> Iterator[Doubt]:
        """Keys of the base table that find no row where each should find one, and keys that seem repeated by a slip."""
        for join in (join for join in self._model.joins if join.parent is None and not join.aggregated):
            keys = [self._joiner.base.column(name) for name in join.relationship.left_columns]
            written = np.all([key.values.notna().to_numpy() for key in keys], axis=0)
            lost = np.flatnonzero(written & ~self._joiner.reached(join))
            for position in lost[:_UNMATCHED_SHOWN].tolist():
                cells = ", ".join(str(key.values.iloc[position]) for key in keys)
                reason = f"{join.table} has no row for {cells}, so its columns are blank here"
                yield Doubt(self._base.address(position, keys[0]), reason)
        for join in self._model.joins:
            if join.fanout == "many" and 0 < self._joiner.repeating(join.relationship) <= _SLIPS:
                reason = f"repeats a key, as few rows of {join.table} do, so its columns are aggregated, not looked up"
                yield Doubt(self._joiner.clash(join.relationship), reason)
