"""Completes the outline of a formula with its constants, its rounding and its limits."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells, digits
from cellogic.tasks.formulas.evidence import is_rounded_half
from cellogic.tasks.formulas.expressions import Expression, bits, evaluate
from cellogic.tasks.formulas.templates.arithmetic.samples import Sample
from cellogic.tasks.formulas.templates.arithmetic.writing import (
    affine,
    factor_digits,
    plus,
    simplest,
    simplest_factor,
    time_of,
    times,
    to_digits,
)

_NOISE = 1e-12  # relative
_TYPED_DIGITS = 6
_MISSED = 0.05  # the share of the sample that a rounding may miss
_NUDGE = 6  # bits: less than one more constant takes


class Outline(NamedTuple):
    """The target is build(k * core + c), for some constants k and c."""

    core: Expression
    undo: Callable[[Floats], Floats] = lambda values: values
    build: Callable[[Expression], Expression] = lambda inner: inner


class Rounding(NamedTuple):
    """In units, how far below and above the size of a stored value the computed one may lie."""

    below: float
    above: float
    to_decimals: str
    to_multiple: str


ROUNDINGS = (
    Rounding(0.5, 0.5, "round", "mround"),
    Rounding(1, 0, "round_up", "ceiling"),
    Rounding(0, 1, "round_down", "floor"),
)


def completed(sample: Sample, target: int, outline: Outline) -> Iterator[Expression]:
    """The shortest completion that gives the target on the sample, if there is one."""
    vector, stored = sample.vectors[target], sample.numbers[target]
    core = evaluate(outline.core, sample.places).numbers
    found: list[Expression] = []
    but_for_halves: list[Expression] = []
    for rounding, unit in _roundings(sample.units[target]):
        below, above = (rounding.below * unit, rounding.above * unit) if rounding else (0, 0)
        noise = _NOISE * (np.abs(stored) + np.abs(stored).max())
        sign = np.where(stored < 0, -1, 1)
        ends = outline.undo(stored - sign * (below + noise)), outline.undo(stored + sign * (above + noise))
        if inner := _fitted(outline.core, core, np.minimum(*ends), np.maximum(*ends), is_rounded=bool(rounding)):
            whole = _rounded(outline.build(inner), rounding, unit, bool((stored >= 0).all()))
            if not rounding or (missed := _missed(whole, sample, stored, unit)).mean() < _MISSED:
                found.append(whole)
            elif (missed & ~is_rounded_half(whole, sample.places, Cells.of_numbers(stored))).mean() < _MISSED:
                but_for_halves.append(whole)
            if not rounding and bits(inner, vector) < bits(outline.core, vector) + 18:
                break
    # Halves that were rounded to even can be met by a nudge, as in ROUNDDOWN(x+0.004,2), but nobody meant that.
    plainest = min((bits(expression, vector) for expression in but_for_halves), default=math.inf)
    found = [expression for expression in found if bits(expression, vector) < plainest + _NUDGE] or but_for_halves
    if sample.is_series[target]:
        found = [expression for expression in found if not _is_shifted(expression)]
    if found:
        yield _limited(sample, vector, min(found, key=lambda expression: bits(expression, vector)))


def _missed(expression: Expression, sample: Sample, stored: Floats, unit: float) -> Mask:
    return np.abs(evaluate(expression, sample.places).numbers - stored) > unit / 2


def _is_shifted(expression: Expression) -> bool:
    """Any two series are a constant apart, so that shows nothing."""
    if not isinstance(expression, Term) or expression.name not in ("add", "subtract", "multiply", "divide"):
        return False
    is_sum = expression.name in ("add", "subtract")
    return any(_is_shifted(part) or (is_sum and not isinstance(part, Term)) for part in expression.args)


def _roundings(unit: float) -> Iterator[tuple[Rounding | None, float]]:
    yield None, 0.0
    if unit:
        decimal = 10.0 ** math.floor(math.log10(unit) + 1e-9) if digits(unit) == 1 else 0.0
        # A few values may share a factor by chance, so the last digit shown is tried as well.
        last = 10.0 ** (math.floor(math.log10(unit) + 1e-9) - digits(unit) + 1)
        for step in dict.fromkeys([decimal or last, unit]):
            yield from ((rounding, step) for rounding in ROUNDINGS)


def _rounded(expression: Expression, rounding: Rounding | None, unit: float, is_positive: bool) -> Expression:
    if not rounding:
        return expression
    decimals = -math.log10(unit)
    if abs(decimals - round(decimals)) > 1e-9:
        return Term(rounding.to_multiple, expression, float(unit))
    if unit == 1 and not rounding.below and is_positive:
        return Term("int", expression)
    return Term(rounding.to_decimals, expression, float(round(decimals)))


def _fitted(core: Expression, x: Floats, low: Floats, high: Floats, is_rounded: bool) -> Expression | None:
    """The simplest k * core + c that stays between the bounds. A constant needs values to spare that confirm it."""
    usable = np.isfinite(x + low + high)
    if usable.mean() < 0.7:
        return None
    x, low, high = x[usable], low[usable], high[usable]
    slop = 1e-14 * np.abs(x)
    for factor in (1.0, -1.0):
        if ((low - slop <= factor * x) & (factor * x <= high + slop)).all():
            return affine(core, factor, 0.0)
    spare = len(set(low.tolist())) - 1 - is_rounded
    if spare < 2 or not x.any():
        return None
    ends = low[x != 0] / x[x != 0], high[x != 0] / x[x != 0]
    least, most = np.minimum(*ends).max(), np.maximum(*ends).min()
    if least <= most and least * most > 0 and ((low <= 0) & (high >= 0))[x == 0].all():
        factor = simplest_factor(least, most)
        if not is_rounded and factor_digits(factor) > _TYPED_DIGITS + 3:  # computed in some fixed cell
            factor = to_digits(float((least + most) / 2), 15)
        return _share(core, least, most, factor) or (affine(core, factor, 0.0) if _is_earned(factor, spare) else None)
    return _line(core, x, low, high, spare)


def _is_earned(factor: float, spare: int) -> bool:
    return factor_digits(factor) <= _TYPED_DIGITS or spare > 3


def _line(core: Expression, x: Floats, low: Floats, high: Floats, spare: int) -> Expression | None:
    weights = (high - low + 1e-300) ** -1.0
    weights = (weights / weights.max()) ** 2
    dx = x - weights @ x / weights.sum()
    middle = (low + high) / 2
    slope = float((weights * dx) @ (middle - middle[0]) / ((weights * dx) @ dx))
    if not slope or not math.isfinite(slope):
        return None
    counts = range(1, _TYPED_DIGITS + 1)
    factors = [*(to_digits(slope, n) for n in counts), *(1 / to_digits(1 / slope, n) for n in counts[:4]), slope]
    products = np.outer(factors, x)
    slop = 1e-14 * np.abs(products).max()
    least, most = (low - products).max(axis=1) - slop, (high - products).min(axis=1) + slop
    options: list[tuple[float, Expression]] = []
    for at in np.flatnonzero(least <= most):
        factor, bounds = factors[at], (float(least[at]), float(most[at]))
        if factor == 1 and (named := _deviation(core, *bounds)):
            return named
        if abs(factor) == 1 and (time := time_of(*bounds)):
            return plus([affine(core, factor, 0.0), time])
        inner = simplest(*sorted(bound / factor for bound in bounds))
        offset = -factor if bounds[0] <= -factor <= bounds[1] else simplest(*bounds)
        offset = inner * factor if digits(inner) < digits(offset) and offset != -factor else offset
        size = 0 if offset == -factor else min(digits(offset), digits(inner))
        own = 0 if abs(factor) == 1 else factor_digits(factor)
        if max(own, size) <= _TYPED_DIGITS + 2 * (spare > 4) and spare > bool(own) + bool(size):
            options.append((own + size, affine(core, factor, offset)))
    return min(options, key=lambda option: option[0])[1] if options else None


def _figures(core: Expression, names: tuple[str, ...]) -> Iterator[tuple[Expression, float]]:
    """If the core is one vector's cell: figures of that whole vector, with their values."""
    if isinstance(core, Term) and core.name == "cell":
        vector = core.args[0]
        records = vector.band.records
        for name in names:
            place = {"first": int(records[0]), "next": int(records[-1]) + 1}.get(name)
            figure = Term(name, Term("whole", vector)) if place is None else Term("fixed", vector, place)
            yield figure, float(evaluate(figure, records[:1]).numbers[0])


def _share(core: Expression, least: float, most: float, plain: float) -> Expression | None:
    """A share of the total, or an index. A round factor is taken for one only if the shares add up."""
    names = ("sum", "next") if factor_digits(plain) < 3 else ("sum", "next", "max", "first", "average")
    for figure, value in _figures(core, names):
        for scale in (1.0, 100.0):
            if value and least - 1e-14 * abs(least) <= scale / value <= most + 1e-14 * abs(most):
                return times(Term("divide", core, figure), scale)
    return None


def _deviation(core: Expression, least: float, most: float) -> Expression | None:
    names = ("average",) if digits(simplest(least, most)) < 3 else ("average", "first", "min", "max")
    found = (figure for figure, value in _figures(core, names) if least <= -value <= most)
    return next((plus([core, Term("negate", figure)]) for figure in found), None)


def _limited(sample: Sample, target: Vector, expression: Expression) -> Expression:
    """With MAX or MIN around it, if the target stops at a limit that the expression goes past."""
    stored = target.at(sample.pool).numbers
    values, counts = np.unique(stored[~np.isnan(stored)], return_counts=True)
    common = values[(counts > 1) | (values == 0)]
    if not len(common):
        return expression
    computed = evaluate(expression, sample.pool).numbers
    allowed = 0.05 * len(stored) if sample.is_noisy else 0
    for name, limit, sign in (("max", common[0], -1), ("min", common[-1], 1)):
        is_past = sign * (computed - limit) > 1e-9 * (1 + abs(limit))
        if (is_past & (stored == limit)).sum() > (is_past & (np.abs(stored - limit) > 0)).sum() <= allowed:
            expression = Term(name, 0.0, expression) if limit == 0 else Term(name, expression, float(limit))
    return expression
