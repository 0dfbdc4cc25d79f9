"""Each column as one coordinate, in standard deviations of the normal rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.measures import amounts, labels
from cellogic.cells.table import Column
from cellogic.engines import Term
from cellogic.tasks.cluster.features import Feature, Quantity

APART = 1e6  # between two values of a text column, which no radius spans
LARGEST_RADIUS = APART / 4
_FARTHEST = APART / 100  # a number counts as no farther than this from the mean


@dataclass(frozen=True)
class Scale:
    """A number, a date or a time. A blank has no coordinate."""

    column: str
    unit: str
    center: float
    spread: float

    def coordinates(self, column: Column) -> Floats:
        unit, values = amounts(column)
        if column.values.notna().any() and unit != self.unit:
            raise BadInput(f"Column {column.name!r} must hold the kind of values that the model was learned on.")
        return ((values - self.center) / self.spread).clip(-_FARTHEST, _FARTHEST)

    @property
    def term(self) -> Term:
        return Term("scale", self.column, self.unit, self.center, self.spread)

    @classmethod
    def from_term(cls, term: Term) -> Self:
        scale = cls(*term.args)
        if not 0 < scale.spread < np.inf or not np.isfinite(scale.center):
            raise BadInput(f"column {scale.column!r} has no usable mean and spread.")
        return scale


@dataclass(frozen=True)
class Kinds:
    """Text, where only rows with the same value are neighbors. A blank is a value too."""

    column: str
    values: tuple[str, ...]

    def coordinates(self, column: Column) -> Floats:
        return np.asarray(pd.Index(self.values).get_indexer(pd.Index(labels(column).fillna(""))) * APART, np.float64)

    @property
    def term(self) -> Term:
        return Term("kinds", self.column, list(self.values))

    @classmethod
    def from_term(cls, term: Term) -> Self:
        column, values = term.args
        if len(set(values)) != len(values):
            raise BadInput(f"column {column!r} lists a value twice.")
        return cls(column, tuple(values))


Axis = Scale | Kinds


def axis_of(feature: Feature, column: Column, normal: Lines) -> Axis:
    if not isinstance(feature, Quantity):
        return Kinds(column.name, tuple(sorted(labels(column).fillna("").iloc[normal].unique())))
    unit, values = amounts(column)
    usual = values[normal][np.isfinite(values[normal])]
    if not len(usual) or not np.ptp(usual):  # only the red rows give this column a spread
        usual = values[np.isfinite(values)]
    return Scale(column.name, unit, float(usual.mean()), float(usual.std()) or 1.0)  # the squares may underflow
