"""A column as constraints see it, and what a kind of constraint has to say of itself."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.slips import figures


@dataclass(frozen=True, eq=False)
class Field:
    """Some records of a column. Every array here, and every `at`, counts those records from 0."""

    table: Table
    column: Column
    positions: Lines

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def values(self) -> "pd.Series[Any]":
        return self.column.values.iloc[self.positions]

    @cached_property
    def _factors(self) -> tuple[Lines, "pd.Index[Any]"]:
        codes, distinct = pd.factorize(self.values)
        return codes, pd.Index(distinct)

    @property
    def codes(self) -> Lines:
        """The same number for the same value, and -1 for a blank."""
        return self._factors[0]

    @property
    def distinct(self) -> "pd.Index[Any]":
        return self._factors[1]

    @cached_property
    def filled(self) -> Lines:
        return np.flatnonzero(self.values.notna().to_numpy())

    @cached_property
    def counts(self) -> Lines:
        return np.bincount(self.codes[self.filled], minlength=len(self.distinct))

    @cached_property
    def numbers(self) -> Floats:
        """With dates as their serials."""
        cells = Cells.of_values(self.values)
        return cells.numbers if (spelled := figures(cells)) is None else spelled


@dataclass(frozen=True)
class Broken:
    """The records that break a constraint. The fault is taken to be in its last column."""

    at: Lines
    expected: Sequence[object] | None = None


Candidate = tuple[Sequence[Field], tuple[Any, ...]]  # the columns and the parameters


@dataclass(frozen=True)
class Template:
    name: str
    english: str  # with {0}, {1} for the parameters, {last} and {others} for the columns, and {all}
    kinds: frozenset[str] | None  # of the columns that it may be learned for; None is any
    propose: Callable[[Sequence[Field]], Iterable[Candidate]] | None  # only what is too good to be chance
    test: Callable[..., Broken]  # of the columns and then the parameters
    parameters: tuple[object, ...] = field(default=())  # their patterns in the grammar
    columns: range = range(1, 2)  # how many it takes
    tolerance: float = 0.005  # the share of records that may break it while it is learned; one always may
    needs_one_reading: bool = True  # whether a column that can be read in two ways is refused
