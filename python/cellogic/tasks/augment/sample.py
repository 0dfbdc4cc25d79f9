"""The rows that features are chosen on, and each feature as it is there."""

from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.cells.table import Column
from cellogic.core.record import guessed
from cellogic.core.workbook import Workbook
from cellogic.tasks.augment.joining import Joiner, Rows
from cellogic.tasks.augment.measures import Measured, encoded
from cellogic.tasks.augment.paths import Feature
from cellogic.tasks.augment.sketch import Sketch

FEWEST_LABELLED = 12
_MOST_NUMBERED_CLASSES = 10
_MOST_CLASSES = 200
_CELLS = 5_000_000  # sampled rows times the columns of all tables
_FEWEST_ROWS, _MOST_ROWS = 4000, 20_000
_FEWEST_SPARE, _MOST_SPARE = 2000, 15_000
_MOST_TRAINED = 12_000
_SMALL = 300  # rows, of which a fold cannot spare a third


class Fold(NamedTuple):
    chosen_on: Rows | None  # places in the sample; None is all of it
    trained_on: Rows  # these two are rows of the base table
    scored_on: Rows


class Sample:
    """Rows with a target, in a random order."""

    def __init__(self, book: Workbook, sketch: Sketch, joiner: Joiner) -> None:
        self._joiner, place = joiner, f"{sketch.base.name}.{sketch.target.name}"
        self.truth, self.classes = _truth(sketch.target)
        self.truth[np.union1d(sketch.left_out, guessed(book, sketch.base, sketch.target))] = np.nan
        labelled = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(self.truth)))
        if len(labelled) < FEWEST_LABELLED:
            raise BadInput(f"{place} has {len(labelled)} values to learn from. Fill in at least {FEWEST_LABELLED}.")
        if np.ptp(self.truth[labelled]) == 0:
            raise BadInput(f"{place} has the same value in every row, so no column can help to predict it.")
        if self.classes > min(_MOST_CLASSES, len(labelled) // 2):
            raise BadInput(f"{place} has {self.classes:,} different texts. A target holds numbers or a few classes.")
        columns = sum(len(table.columns) for table in book.tables.values())
        size = int(np.clip(_CELLS // columns, _FEWEST_ROWS, _MOST_ROWS))
        if len(labelled) < size + _FEWEST_SPARE:
            size = len(labelled)
        self.labelled = len(labelled)
        self.rows, self._spare = labelled[:size], labelled[size : size + _MOST_SPARE]
        self.target = Measured(self.truth[self.rows], bool(self.classes))
        self.measured: dict[Feature, Measured] = {}

    def measure(self, feature: Feature) -> Measured:
        if feature not in self.measured:
            if feature.summary != "value":
                self.measured[feature] = Measured(self._joiner.summary(feature)[self.rows], False)
            else:
                numbers, categorical = encoded(self._joiner.source(feature))
                rows = self._joiner.rows(feature.join)[self.rows] if feature.join else self.rows
                self.measured[feature] = Measured(np.where(rows < 0, np.nan, numbers[rows]), categorical)
        return self.measured[feature]

    def folds(self) -> list[Fold]:
        """Rows beyond the sample can score its own choice. Without enough of them, each fold chooses anew."""
        if len(self._spare):
            # Each half is scored by a model of the other half and of as many sampled rows as it has room for.
            halves = self._spare[::2], self._spare[1::2]
            return [Fold(None, np.r_[halves[1 - n], self.rows][:_MOST_TRAINED], halves[n]) for n in range(2)]
        count = 5 if len(self.rows) <= _SMALL else 3
        parts = np.empty(len(self.rows), int)
        parts[np.argsort(self.target.numbers, kind="stable")] = np.arange(len(parts)) % count  # like shares in each
        return [Fold(np.flatnonzero(parts != n), self.rows[parts != n], self.rows[parts == n]) for n in range(count)]


def _truth(target: Column) -> tuple[Floats, int]:
    """The target as numbers, and how many classes they are the codes of: 0 for an amount."""
    target.require_unambiguous()
    numbers, categorical = encoded(target)
    known = ~np.isnan(numbers)
    values, codes = np.unique(numbers[known], return_inverse=True)
    if not categorical and (len(values) > min(_MOST_NUMBERED_CLASSES, len(codes) // 4) or (values % 1).any()):
        return numbers, 0
    numbers[known] = codes
    return numbers, len(values)
