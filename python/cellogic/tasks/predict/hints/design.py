"""How points become the centred, scaled inputs of a linear model. All rows shape it, labelled or not."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cellogic.tasks.cluster.features import Floats

_MOST_LEVELS = 20
_REACH = 3.0
_BEND = 0.0


@dataclass(frozen=True, eq=False)
class Input:
    """A line through `knots` and `values` that is flat past both ends. A gap gives 0, the average."""

    feature: int
    knots: Floats
    values: Floats

    def of(self, points: Floats) -> Floats:
        cells = points[:, self.feature]
        return np.where(np.isnan(cells), 0, np.interp(cells, self.knots, self.values))

    def standardized(self, points: Floats, size: float) -> Self:
        cells = points[:, self.feature]
        found = np.interp(cells[~np.isnan(cells)], self.knots, self.values)
        return type(self)(self.feature, self.knots, size * (self.values - found.mean()) / found.std())


def inputs_of(points: Floats, categorical: NDArray[np.bool_]) -> list[Input]:
    inputs = []
    for feature, cells in enumerate(points.T):
        known = cells[np.isfinite(cells)]
        levels, counts = np.unique(known, return_counts=True)
        if len(levels) < 2:
            continue
        if categorical[feature] and len(levels) > 2:
            for place in np.argsort(-counts, kind="stable")[:_MOST_LEVELS]:
                # Together, a column's levels vary as much as one number does.
                peak = Input(feature, levels[place] + np.array([-0.5, 0, 0.5]), np.array([0.0, 1, 0]))
                inputs.append(peak.standardized(points, np.sqrt(counts[place] / len(known))))
        else:
            inputs.append(Input(feature, *_curve(known)).standardized(points, 1))
    return inputs


def matrix_of(inputs: "list[Input] | tuple[Input, ...]", points: Floats) -> Floats:
    return np.array([one.of(points) for one in inputs]).reshape(len(inputs), len(points)).T


def _curve(known: Floats) -> tuple[Floats, Floats]:
    scores = (known - known.mean()) / known.std()
    knots = np.array([-50, -10, -5, -3, -2, -1, 0, 1, 2, 3, 5, 10, 50.0])
    return known.mean() + known.std() * knots, _REACH * np.arcsinh(knots / _REACH)
