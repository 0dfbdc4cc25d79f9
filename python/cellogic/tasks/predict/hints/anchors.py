"""What fixes the target's level and scale: the labels, and ranges narrow enough to stand in for one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.tasks.predict.hints.kinds import RowHint

_NARROW = 2  # standard deviations of the target
_USUAL_NOISE = 0.4  # as a share of the target's variance


@dataclass(frozen=True, eq=False)
class Anchors:
    rows: Lines
    values: Floats
    trusts: Floats  # 1 for a label, and less for the middle of a range
    unit: float  # about the target's standard deviation

    def at(self, kept: Mask | Lines) -> "Anchors":
        return Anchors(self.rows[kept], self.values[kept], self.trusts[kept], self.unit)


def anchors_of(truth: Floats, hints: Sequence[RowHint]) -> tuple[Anchors, list[RowHint]]:
    """The anchors, and the hints that say something more."""
    lows, highs = np.where(np.isnan(truth), -np.inf, truth), np.where(np.isnan(truth), np.inf, truth)
    for hint in hints:
        if len(hint.rows) == 1 and np.isnan(truth[row := hint.rows[0]]):
            lows[row], highs[row] = max(lows[row], hint.cases[0][0].low), min(highs[row], hint.cases[0][0].high)
    rows = np.flatnonzero(np.isfinite(lows) & np.isfinite(highs))
    if not len(rows):
        raise BadInput("These hints do not say how large the values are. Type one value, or a range such as 20..25.")
    middles, widths = lows[rows] / 2 + highs[rows] / 2, abs(highs[rows] - lows[rows])
    telling = widths <= 5 * np.quantile(widths, min(1, 2 / len(rows)), method="higher")
    unit = float(np.sqrt(middles[telling].var() + (widths[telling] ** 2).mean() / 12))
    if unit <= 1e-12 * abs(middles[0]):
        unit = 0.1 * abs(float(middles[0])) or 1.0
    narrow = telling | (widths <= _NARROW * unit)
    trusts = 1 / (1 + (widths[narrow] / unit) ** 2 / 12 / _USUAL_NOISE)
    settled = set(rows[narrow].tolist()) if hints else set()
    others = [hint for hint in hints if len(hint.rows) > 1 or hint.rows[0] not in settled]
    return Anchors(rows[narrow], middles[narrow], trusts, unit), others
