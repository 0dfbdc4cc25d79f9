"""How points become the centered, scaled inputs of a linear model. All rows shape them, labelled or not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cellogic.cells.arrays import Floats, Mask

_MOST_LEVELS = 20


@dataclass(frozen=True)
class Input:
    """A feature as it is ("plain"), on a log scale ("log"), or whether it has one value ("is"). A gap gives 0."""

    feature: int
    form: str
    constant: float = 0.0  # for "is", the value; for "log", the size below which the scale turns straight
    center: float = 0.0
    scale: float = 1.0

    def of(self, points: Floats) -> Floats:
        cells = points[:, self.feature]
        return np.where(np.isfinite(cells), (self.shaped(cells) - self.center) / self.scale, 0)

    def shaped(self, cells: Floats) -> Floats:
        if self.form == "is":
            return np.asarray(cells == self.constant, float)
        shaped: Floats = np.arcsinh(cells / self.constant) if self.form == "log" else cells
        return shaped


def inputs_of(points: Floats, categorical: Mask, logged: bool) -> list[Input]:
    """With `logged`, amounts with a long upper tail go on a log scale."""
    inputs = []
    for feature, cells in enumerate(points.T):
        known = cells[np.isfinite(cells)]
        levels, counts = np.unique(known, return_counts=True)
        if len(levels) < 2:
            continue
        if categorical[feature] and len(levels) > 2:
            # Together, a column's levels vary as much as one number does.
            common = np.argsort(-counts, kind="stable")[:_MOST_LEVELS]
            forms = [(Input(feature, "is", float(levels[n])), np.sqrt(counts[n] / len(known))) for n in common]
        else:
            forms = [(_amount(feature, known) if logged else Input(feature, "plain"), 1)]
        for form, size in forms:
            shaped = form.shaped(known)
            if 0 < shaped.std() < np.inf:
                inputs.append(replace(form, center=float(shaped.mean()), scale=float(shaped.std() / size)))
    return inputs


def matrix_of(inputs: Sequence[Input], points: Floats) -> Floats:
    """A column for each input, and a last one of ones."""
    return np.array([*(one.of(points) for one in inputs), np.ones(len(points))]).T


def _amount(feature: int, known: Floats) -> Input:
    if known.min() < 0 or ((known / known.mean() - 1) ** 3).mean() < 0:
        return Input(feature, "plain")
    return Input(feature, "log", float(known.min() / 100 or 0.6 * known.mean()))
