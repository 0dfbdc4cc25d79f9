"""One subspace of a model: its axes, its radius and where the normal rows lie in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import BadInput
from cellogic.cells.table import Column
from cellogic.engines import Term
from cellogic.tasks.outliers.axes import LARGEST_RADIUS, Axis, Kinds, Scale
from cellogic.tasks.outliers.counting import Crowd

_COARSEST = 2  # cells to a radius
_HALVINGS = 4


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


@dataclass(frozen=True, eq=False)
class Neighborhood:
    axes: tuple[Axis, ...]
    radius: float
    crowd: Crowd

    @property
    def columns(self) -> list[str]:
        return [axis.column for axis in self.axes]

    def points(self, columns: Mapping[str, Column]) -> Floats:
        return np.column_stack([axis.coordinates(columns[axis.column]) for axis in self.axes])

    def neighbors(self, points: Floats, enough: int) -> Floats:
        """Each row's count, up to `enough`, or NaN where a blank leaves it unknown."""
        counts, is_filled = np.full(len(points), np.nan), ~np.isnan(points).any(axis=1)
        counts[is_filled] = self.crowd.neighbors(points[is_filled], self.radius, enough)
        return counts

    def summarized(self, points: Floats, flagged: Mask, limit: int, enough: int) -> tuple[Self, Mask]:
        """With the coarsest grid under which the same points are flagged, or else the finest; and what that flags."""
        # A power of two is written exactly, and divides the distance between two texts.
        coarsest = 2.0 ** np.floor(np.log2(np.clip(self.radius / _COARSEST, 1e-9, 1)))
        for halvings in range(_HALVINGS + 1):
            found = replace(self, crowd=self.crowd.on_grid(float(coarsest / 2**halvings), enough + 1))
            if ((flags := found.neighbors(points, limit + 1) <= limit) == flagged).all():
                break
        return found, flags

    @property
    def english(self) -> str:
        same = [axis.column for axis in self.axes if isinstance(axis, Kinds)]
        scales = [axis for axis in self.axes if isinstance(axis, Scale)]
        parts = [f"with the same {listed(same)}"] if same else []
        if scales:
            spans = " or ".join(f"{_span(axis, self.radius)} in {axis.column}" for axis in scales)
            names = listed([axis.column for axis in scales])
            together = f"within {self.radius:g} standard deviations in {names} together (as far as {spans} alone)"
            parts.append(together if len(scales) > 1 else f"within {spans}")
        return " and ".join(parts)

    @property
    def term(self) -> Term:
        axes, crowd = [axis.term for axis in self.axes], self.crowd
        return Term("subspace", axes, self.radius, crowd.step, crowd.points.T.tolist(), crowd.copies.tolist())

    @classmethod
    def from_term(cls, term: Term) -> Self:
        parts, radius, step, coordinates, copies = term.args
        axes = tuple((Scale if part.name == "scale" else Kinds).from_term(part) for part in parts)
        if not copies or len(coordinates) != len(axes) or set(map(len, coordinates)) != {len(copies)}:
            raise BadInput("its cells do not match its columns.")
        points = np.array(coordinates, float).T
        if not (0 <= radius < LARGEST_RADIUS and 0 < step <= 1 and np.isfinite(points).all()):
            raise BadInput("its radius or its grid is out of range.")
        return cls(axes, radius, Crowd(points, np.array(copies, np.int64), step))


def _span(axis: Scale, radius: float) -> str:
    number = np.format_float_positional(radius * axis.spread, precision=3, fractional=False, trim="-")
    return number if axis.unit == "number" else f"{number} {axis.unit}"
