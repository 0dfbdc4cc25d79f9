"""How likely a person is to give the hints, if a given linear model is the true one."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, ndtr

from cellogic.tasks.cluster.features import Floats
from cellogic.tasks.predict.hints.kinds import Hint, MattersMore, Range, RowHint, SameDirection, Trend

B = dict(at=0.12, soft=0.05, slip=0.01)
_MOST_ROW_HINTS = 300


class Beliefs:
    def __init__(
        self,
        hints: Sequence[Hint],
        columns: Sequence[str],
        moments: Floats,
        matrix: Floats,
        labels: Floats,
        level: float,
        unit: float,
    ) -> None:
        self.moments = moments
        names = np.array(columns, object)
        self.signs = np.zeros(len(names))
        self.pairs = []
        for hint in hints:
            if isinstance(hint, Trend) and hint.column in columns:
                self.signs[columns.index(hint.column)] += hint.sign
            elif isinstance(hint, MattersMore | SameDirection) and {hint.column, hint.other} <= set(columns):
                self.pairs.append((hint, np.flatnonzero(names == hint.column), np.flatnonzero(names == hint.other)))
        self.signs = np.sign(self.signs)
        self.any = bool(self.signs.any())

    def scores(self, models: Floats, noises: Floats) -> Floats:
        weights = models[:, :-1]
        shared = weights @ self.moments
        trends = shared / np.sqrt((shared * weights).sum(axis=1) + noises**2)[:, None]
        named = self.signs != 0
        return np.log(B["slip"] + expit((trends[:, named] * self.signs[named] - B["at"]) / B["soft"])).sum(axis=1)
