"""Values for the hinted rows in which every hard hint holds, or the fewest hints that cannot."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import Conflict
from cellogic.core.conflicts import fewest
from cellogic.engines import Deadline
from cellogic.tasks.predict.hints.kinds import Hint, Range, RowHint

_MARGIN = 1e-5  # in standard deviations of the target: by how much "greater" must be greater


def held(hints: Sequence[Hint], truth: Floats, guesses: Floats, spreads: Floats, deadline: Deadline) -> Floats:
    """The labels in `truth` and, where it is NaN, any model's `guesses`, moved so that the row hints hold."""
    movable = np.isnan(truth)
    values = np.where(movable, guesses, truth)
    hard = [hint for hint in hints if isinstance(hint, RowHint)]
    if not hard:
        return values
    unit = max(float(values.std()), float(np.median(spreads)), 1e-6 * float(abs(values).max())) or 1.0
    values = _expected(hard, values, np.where(movable, spreads, 0))
    conflicts = []
    for group in _linked(hard, movable):
        if (solved := _solved(group, values, movable, unit, deadline)) is None:
            conflicts.append(_fewest(group, values, movable, unit, deadline))
        else:
            values = solved
    if conflicts:
        raise _conflict(min(conflicts, key=len), values, movable)
    for hint in hard:  # the solver meets a bound only to within its tolerance
        if len(hint.rows) == 1 and movable[hint.rows[0]]:
            values[hint.rows[0]] = np.clip(values[hint.rows[0]], hint.cases[0][0].low, hint.cases[0][0].high)
    return values


def _sum(part: Range, values: Floats) -> float:
    return sum(factor * float(values[row]) for row, factor in zip(part.rows, part.factors, strict=True))


def _shortfall(case: Sequence[Range], values: Floats) -> float:
    return max(max(part.low - _sum(part, values), _sum(part, values) - part.high) for part in case)


def holds(hint: RowHint, values: Floats, unit: float) -> bool:
    def met(part: Range) -> bool:
        total, noise = _sum(part, values), 1e-9 * unit
        return total > part.low if part.strict else part.low - noise <= total <= part.high + noise

    return any(all(map(met, case)) for case in hint.cases)


def _expected(hints: Sequence[RowHint], means: Floats, spreads: Floats) -> Floats:
    """Each hint in turn cuts off its rows' normal distributions. So a value lands inside its range, not on the edge."""
    means, variances = means.copy(), spreads**2
    for hint in hints:
        for part in min(hint.cases, key=lambda case: _shortfall(case, means)):
            rows, factors = list(part.rows), np.array(part.factors)
            if (spread := np.sqrt(factors**2 @ variances[rows])) == 0:
                continue
            ends = (np.array([part.low, part.high]) - _sum(part, means)) / spread
            near = ends.clip(-9, 9)
            densities = np.exp(-(near**2) / 2) / np.sqrt(2 * np.pi)
            if (mass := np.diff(ndtr(near))[0]) > 1e-9:
                shift = -np.diff(densities)[0] / mass
                narrowing = np.clip(np.diff(near * densities)[0] / mass + shift**2, 0, 0.999)
            else:
                shift, narrowing = np.clip(0, *ends), 0.999
            gains = factors * variances[rows] / spread
            means[rows] += gains * shift
            variances[rows] -= gains**2 * narrowing
    return means


def _linked(hints: Sequence[RowHint], movable: Mask) -> list[list[RowHint]]:
    """The hints, in groups that share no row to fill."""
    from scipy.cluster.hierarchy import DisjointSet

    sets = DisjointSet(range(len(hints)))
    first: dict[int, int] = {}
    for number, hint in enumerate(hints):
        for row in hint.rows:
            if movable[row]:
                sets.merge(number, first.setdefault(row, number))
    return [[hints[number] for number in sorted(subset)] for subset in sets.subsets()]


def _solved(hints: Sequence[RowHint], wished: Floats, movable: Mask, unit: float, deadline: Deadline) -> Floats | None:
    """Depth first over the cases of the hints that are broken, with a linear program at each step."""
    if all(holds(hint, wished, unit) for hint in hints):
        return wished
    stack = [{number: hint.cases[0] for number, hint in enumerate(hints) if len(hint.cases) == 1}]
    while stack:
        if deadline.passed:
            raise deadline.refusal()
        chosen = stack.pop()
        values = _nearest([part for case in chosen.values() for part in case], wished, movable, unit)
        if values is None:
            continue
        broken = next((n for n, hint in enumerate(hints) if n not in chosen and not holds(hint, values, unit)), None)
        if broken is None:
            return values
        misses = [(_shortfall(case, values), number) for number, case in enumerate(hints[broken].cases)]
        stack += [chosen | {broken: hints[broken].cases[number]} for _, number in sorted(misses, reverse=True)]
    return None


def _nearest(parts: Sequence[Range], wished: Floats, movable: Mask, unit: float) -> Floats | None:
    """The values within all the ranges that are the least total distance from the wished ones."""
    from scipy.optimize import LinearConstraint, milp

    if not all(holds(RowHint("", ((p,),)), wished, unit) for p in parts if not movable[list(p.rows)].any()):
        return None
    parts = [part for part in parts if movable[list(part.rows)].any()]
    if not parts:
        return wished
    rows = sorted({row for part in parts for row in part.rows if movable[row]})
    places = {row: place for place, row in enumerate(rows)}
    matrix = sparse.dok_array((len(parts), len(rows)))
    for number, part in enumerate(parts):
        for row, factor in zip(part.rows, part.factors, strict=True):
            if row in places:
                matrix[number, places[row]] = factor
    lows = [(part.low - _sum(part, wished)) / unit + _MARGIN * part.strict for part in parts]
    highs = [(part.high - _sum(part, wished)) / unit for part in parts]
    found = milp(np.ones(2 * len(rows)), constraints=LinearConstraint(sparse.hstack([matrix, -matrix]), lows, highs))
    if not found.success:
        return None
    values = wished.copy()
    values[rows] += unit * (found.x[: len(rows)] - found.x[len(rows) :])
    return values


def _fewest(hints: Sequence[RowHint], values: Floats, movable: Mask, unit: float, deadline: Deadline) -> list[RowHint]:
    def holding(chosen: Mask) -> Mask | None:
        solved = _solved(list(compress(hints, chosen)), values, movable, unit, deadline)
        return None if solved is None else np.array([holds(hint, solved, unit) for hint in hints])

    return list(compress(hints, fewest(len(hints), holding)))


def _conflict(needed: Sequence[RowHint], values: Floats, movable: Mask) -> Conflict:
    known = [f"{values[row]:g}" for row in sorted({row for hint in needed for row in hint.rows}) if not movable[row]]
    given = f", given the known {'value' if len(known) == 1 else 'values'} {', '.join(known)}" if known else ""
    texts = "; ".join(hint.text for hint in needed)
    if len(needed) == 1:
        return Conflict(f"The hint {texts} cannot hold{given}. Change or remove it.")
    return Conflict(f"These hints cannot all hold{given}: {texts}. Change or remove one.")
