"""The ways in which the target or a barred column could get into the result under another name."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from cellogic.cells.table import Table
from cellogic.core.workbook import Workbook
from cellogic.schema import Relationship, matches
from cellogic.tasks.augment.joining import Joiner
from cellogic.tasks.augment.measures import is_copy
from cellogic.tasks.augment.paths import Feature, Join
from cellogic.tasks.augment.sample import Sample
from cellogic.tasks.augment.sketch import Place, Sketch

_SAME = 0.95  # of the cells
_FEWEST_NAMED = 20  # rows: a smaller table of distinct values is a list of categories


class Leaks:
    def __init__(self, book: Workbook, sketch: Sketch, joiner: Joiner, sample: Sample) -> None:
        self._book, self._sketch, self._joiner, self._sample = book, sketch, joiner, sample
        self._copies: dict[tuple[Feature, Feature | None], bool] = {}
        self._holders: dict[str, str | None] = {}

    @cached_property
    def computed(self) -> dict[str, str]:
        """The base table's columns whose formulas read the target, each with the reason."""
        if not self._book.sheets[self._sketch.base.sheet].structure.formulas:
            return {}
        from cellogic.tasks.predict.leaks import by_formulas

        return by_formulas(self._book, self._sketch.base, self._sketch.target.name)

    def copies(self, feature: Feature, barred: Feature | None) -> bool:
        """Whether it copies this barred column or, for None, the target."""
        if (feature, barred) not in self._copies:
            measured = self._sample.measure(feature)
            if barred is None:
                found = is_copy(measured, self._sample.target) or self._sums_up_target(feature)
            elif self._names_rows(barred):  # such as a shop's manager, which any fine measure of the shop would "copy"
                found = is_copy(measured, self._sample.measure(barred), recoded=False) or self._equal(feature, barred)
            else:
                found = is_copy(measured, self._sample.measure(barred))
            self._copies[feature, barred] = found
        return self._copies[feature, barred]

    def keys(self, joins: Iterable[Join], watched: Sequence[Feature]) -> dict[Place, str]:
        """The keys of these joins that must not be used, with the reasons. What a key looks up tells its value."""
        found, target = {}, Feature(None, self._sketch.target.name)
        for join in (join for join in joins if not (join.parent and join.parent.aggregated)):
            for key in (Feature(join.parent, column) for column in join.relationship.left_columns):
                place = join.relationship.left, key.column
                # An amount may well rise with its key, as a population does with the year.
                is_target = self.copies(key, None) if self._sample.classes else self._equal(key, target)
                if is_target or (key.join is None and key.column in self.computed):
                    found[place] = f"its key {'.'.join(place)} gives the target away"
                for barred in (each for each in watched if self._equal(key, each)):
                    found[place] = f"its key {'.'.join(place)} copies the barred {barred.name}"
        return found

    def _equal(self, one: Feature, other: Feature) -> bool:
        """Whether they hold the same cells, but for a few."""
        if one.summary != "value" or other.summary != "value":
            return False
        if not is_copy(self._sample.measure(one), self._sample.measure(other)):
            return False
        first, second = (self._joiner.values(each).iloc[self._sample.rows] for each in (one, other))
        both = first.notna() & second.notna()
        first, second = (
            cells[both].astype(str).str.lower().str.strip().str.removesuffix(".0") for cells in (first, second)
        )
        return bool((first == second).mean() >= _SAME)

    def _names_rows(self, feature: Feature) -> bool:
        cells = self._joiner.source(feature).values
        return feature.summary == "value" and cells.nunique() >= max(_FEWEST_NAMED, 0.8 * len(cells))

    def _sums_up_target(self, feature: Feature) -> bool:
        """An aggregate over a table that repeats the base rows has each row's own target in it."""
        if feature.join is None or feature.summary in ("value", "count"):
            return False
        if (name := feature.join.table) not in self._holders:
            self._holders[name] = self._target_in(self._book.tables[name])
        return self._holders[name] == feature.column

    def _target_in(self, table: Table) -> str | None:
        """Its column of the target, if it has the base rows again, as a backup or a longer extract has."""
        base, theirs = self._sketch.base, {column.name.casefold(): column.name for column in table.columns}
        if (target := theirs.get(self._sketch.target.name.casefold())) is None:
            return None
        shared = tuple(column.name for column in base.columns if column.name.casefold() in theirs)
        rows = Relationship.between(base.name, shared, table.name, tuple(theirs[name.casefold()] for name in shared))
        filled = np.all([base.column(name).values.notna() for name in shared], axis=0)
        if len(shared) < 2 or not filled.any():
            return None

        def found(cells: Table) -> float:
            return float((matches(rows, cells, table)[0][filled] >= 0).mean())

        own, order = self._sketch.target, np.arange(len(base))
        order[filled] = np.random.default_rng(0).permutation(order[filled])
        shuffled = replace(own, values=own.values.iloc[order].reset_index(drop=True))
        by_chance = found(replace(base, columns=tuple(shuffled if c is own else c for c in base.columns)))
        # Nearly all rows that chance does not account for are there.
        return target if by_chance < _SAME and found(base) - by_chance >= 0.9 * (1 - by_chance) else None
