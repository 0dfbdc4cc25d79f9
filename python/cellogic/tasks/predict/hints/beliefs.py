"""How likely a person is to give the hints, if a given line is the true one."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit, ndtr

from cellogic.cells.arrays import Floats
from cellogic.tasks.predict.hints.kinds import Hint, MattersMore, RowHint, SameDirection, Trend

_SEEN, _BLUR = 0.09, 0.03  # the correlation from which a person sees a trend, give or take
_SLIP = 0.005  # the chance of a hint that is simply wrong, which lets enough labels overrule it
_RISING = 2.5  # in real tables, more columns rise with the target than fall


class ColumnBeliefs:
    """People see trends, and not weights: so these hints are about each column's correlation with the target."""

    def __init__(self, hints: Sequence[Hint], columns: Sequence[str], moments: Floats) -> None:
        """`columns` names the column of each input. A column's first input gives its direction."""
        self._moments = moments
        self.signs = np.zeros(len(columns))
        self._stronger: list[list[list[int]]] = []
        self._alike: list[tuple[list[int], int]] = []
        for hint in hints:
            if isinstance(hint, Trend) and hint.column in columns:
                self.signs[columns.index(hint.column)] = hint.sign
            elif isinstance(hint, MattersMore | SameDirection) and {hint.column, hint.other} <= set(columns):
                one, other = ([n for n, c in enumerate(columns) if c == name] for name in (hint.column, hint.other))
                if isinstance(hint, MattersMore):
                    self._stronger.append([one, other])
                else:
                    self._alike.append(([one[0], other[0]], hint.sign))

    def scores(self, weights: Floats, noises: Floats) -> Floats:
        shared = weights @ self._moments
        trends = shared / np.sqrt((shared * weights).sum(axis=1).clip(0) + noises**2)[:, None]
        named = self.signs != 0
        chances = list(_seen(trends[:, named] * self.signs[named]).T)
        for one, other in self._stronger:
            lead = np.linalg.norm(trends[:, one], axis=1) - np.linalg.norm(trends[:, other], axis=1)
            chances.append(expit((lead - _BLUR) / _BLUR))
        for pair, sign in self._alike:
            both = trends[:, pair] * [1, sign]
            chances.append(_seen(both).prod(axis=1) + _seen(-both).prod(axis=1))
        scores: Floats = np.log(_SLIP + np.reshape(chances, (-1, len(weights)))).sum(axis=0)
        scores += _RISING * trends.sum(axis=1) / max(1, len(named))
        return scores


def _seen(trends: Floats) -> Floats:
    chances: Floats = expit((trends - _SEEN) / _BLUR)
    return chances


class RowBeliefs:
    """The chance of each row hint, with each row's own noise taken as independent from hint to hint."""

    def __init__(self, hints: Sequence[RowHint]) -> None:
        self.rows = sorted({row for hint in hints for row in hint.rows})
        places = {row: place for place, row in enumerate(self.rows)}
        cases = [case for hint in hints for case in hint.cases]
        parts = [part for case in cases for part in case]
        starts = np.cumsum([0, *(len(part.rows) for part in parts)])
        entries = (
            [f for part in parts for f in part.factors],
            [places[r] for part in parts for r in part.rows],
            starts,
        )
        self._factors = sparse.csr_array(entries, shape=(len(parts), len(places)), dtype=float)
        self._squares = self._factors.power(2)
        self._lows, self._highs = np.array([(part.low, part.high) for part in parts]).T[..., None]
        self._first_parts = np.cumsum([0, *map(len, cases[:-1])])
        self._first_cases = np.cumsum([0, *(len(hint.cases) for hint in hints[:-1])])
        # A row in many hints has one miss, and not one for each. So those hints count for less than their number.
        uses = np.bincount([places[row] for hint in hints for row in hint.rows])
        self._counts = np.array([np.mean([uses[places[row]] for row in hint.rows]) for hint in hints]) ** -0.5
        counts = zip(hints, self._counts, strict=True)
        near = [(hint.cases[0][0].high, count) for hint, count in counts if _is_nearness(hint)]
        self.nearness = (
            (float(np.median([most for most, _ in near])), sum(count for _, count in near)) if near else None
        )

    def scores(self, values: Floats, spreads: Floats) -> Floats:
        """Both have a line for each of `rows`, and a column for each draw."""
        sums, misses = self._factors @ values, np.sqrt(self._squares @ spreads**2) + 1e-150
        chances = ndtr((self._highs - sums) / misses) - ndtr((self._lows - sums) / misses)
        chances = np.add.reduceat(np.multiply.reduceat(chances, self._first_parts), self._first_cases)
        scores: Floats = self._counts @ np.log(chances + 1e-6)
        return scores

    def luck(self, values: Floats, spreads: Floats) -> Floats:
        """What the `within` hints would score for any pairs of these rows.

        People point out the pairs that are near. Unless that is weighed against luck, a flat line always wins.
        """
        most, count = self.nearness or (0, 0)
        gaps, misses = np.diff(values, axis=0), np.hypot(spreads[1:], spreads[:-1]) + 1e-150
        scores: Floats = count * np.log(
            (ndtr((most - gaps) / misses) - ndtr((-most - gaps) / misses)).mean(axis=0) + 0.1
        )
        return scores


def _is_nearness(hint: RowHint) -> bool:
    return len(hint.rows) > 1 and hint.cases[0][0].high < np.inf
