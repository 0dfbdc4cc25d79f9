"""Arithmetic on the cells of one row: the four operations, rounding, and aggregates of values and ranges."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.expressions import POWER, PRODUCT, SUM, UNARY, Range, operator

Argument = Cells | list[Cells] | Range

# Both programs round from about 15 digits, so that 1.005 is a half. Somewhat further off, they disagree.
_FLOAT_NOISE = 1e-15
_DISPUTED = 2e-14
_DISPUTED_WHEN_DIRECTED = 1e-11  # LibreOffice's ROUNDUP and ROUNDDOWN look at 12 digits


@operator("add", "{0}+{1}", "{0} + {1}", 1.5, SUM)
def add(left: Cells, right: Cells) -> Cells:
    return Cells.of_numbers(left.operands + right.operands)


@operator("subtract", "{0}-{1}", "{0} - {1}", 2, SUM)
def subtract(left: Cells, right: Cells) -> Cells:
    difference = left.operands - right.operands
    return Cells.of_numbers(np.where(np.abs(difference) < _FLOAT_NOISE * np.abs(left.operands), 0.0, difference))


@operator("multiply", "{0}*{1}", "{0} × {1}", 1.7, PRODUCT)
def multiply(left: Cells, right: Cells) -> Cells:
    return Cells.of_numbers(left.operands * right.operands)


@operator("divide", "{0}/{1}", "{0} / {1}", 2.5, PRODUCT)
def divide(left: Cells, right: Cells) -> Cells:
    return Cells.of_numbers(left.operands / right.operands)


@operator("negate", "-{0}", "-{0}", 3.5, UNARY)
def negate(value: Cells) -> Cells:
    return Cells.of_numbers(-value.operands)


@operator("power", "{0}^{1}", "{0} to the power {1}", 4.5, POWER)
def power(base: Cells, exponent: Cells) -> Cells:
    """0^0 is an error in Excel and 1 in LibreOffice."""
    x, y = base.operands, exponent.operands
    return Cells.of_numbers(np.where(((x == 0) & (y == 0)) | np.isnan(x + y), np.nan, x**y))


@operator("abs", "ABS({0})", "the size of ({0})", 4)
def absolute(value: Cells) -> Cells:
    return Cells.of_numbers(np.abs(value.operands))


@operator("sqrt", "SQRT({0})", "the square root of ({0})", 5)
def square_root(value: Cells) -> Cells:
    return Cells.of_numbers(np.sqrt(value.operands))


@operator("ln", "LN({0})", "the natural logarithm of ({0})", 7)
def natural_logarithm(value: Cells) -> Cells:
    return Cells.of_numbers(np.log(value.operands))


@operator("log10", "LOG10({0})", "the logarithm of ({0})", 7)
def logarithm(value: Cells) -> Cells:
    return Cells.of_numbers(np.log10(value.operands))


@operator("exp", "EXP({0})", "e to the power ({0})", 7)
def exponential(value: Cells) -> Cells:
    return Cells.of_numbers(np.exp(value.operands))


@operator("mod", "MOD({0},{1})", "the remainder of ({0}) by {1}", 5)
def remainder(value: Cells, divisor: Cells) -> Cells:
    """The programs disagree where a quotient misses a whole number by float noise."""
    quotient = value.operands / divisor.operands
    rest = np.mod(value.operands, divisor.operands)
    is_disputed = (rest != 0) & (np.abs(quotient - np.rint(quotient)) <= _DISPUTED * np.abs(quotient))
    return Cells.of_numbers(np.where(is_disputed | (np.abs(quotient) > 1e12), np.nan, rest))


def _settled(scaled: Floats, disputed: float = _DISPUTED) -> Floats:
    """Takes a number that misses a whole one by float noise for that one, and is an error where that is in doubt."""
    whole = np.rint(scaled)
    gap, size = np.abs(scaled - whole), np.abs(scaled)
    return np.where(gap <= _FLOAT_NOISE * size, whole, np.where(gap <= disputed * size, np.nan, scaled))


def _nearest(size: Floats) -> Floats:
    return np.floor(_settled(size + 0.5))


def _to_decimals(value: Cells, decimals: Cells, whole: Callable[[Floats], Floats]) -> Cells:
    scale = 10.0 ** np.trunc(decimals.operands)
    return Cells.of_numbers(np.sign(value.operands) * whole(np.abs(value.operands) * scale) / scale)


@operator("round", "ROUND({0},{1})", "{0}, rounded to {1} decimals", 2)
def rounded(value: Cells, decimals: Cells) -> Cells:
    """Halves go away from zero."""
    return _to_decimals(value, decimals, _nearest)


@operator("round_up", "ROUNDUP({0},{1})", "{0}, rounded up to {1} decimals", 4)
def rounded_up(value: Cells, decimals: Cells) -> Cells:
    return _to_decimals(value, decimals, lambda size: np.ceil(_settled(size, _DISPUTED_WHEN_DIRECTED)))


@operator("round_down", "ROUNDDOWN({0},{1})", "{0}, rounded down to {1} decimals", 4.5)
def rounded_down(value: Cells, decimals: Cells) -> Cells:
    return _to_decimals(value, decimals, lambda size: np.floor(_settled(size, _DISPUTED_WHEN_DIRECTED)))


@operator("int", "INT({0})", "the whole part of ({0})", 4)
def whole_part(value: Cells) -> Cells:
    return Cells.of_numbers(np.floor(_settled(value.operands)))


def _to_multiple(value: Cells, step: Cells, whole: Callable[[Floats], Floats]) -> Cells:
    """The programs treat negative numbers differently, so those are errors."""
    is_plain = (value.operands >= 0) & (step.operands > 0)
    return Cells.of_numbers(np.where(is_plain, whole(value.operands / step.operands) * step.operands, np.nan))


@operator("ceiling", "CEILING({0},{1})", "{0}, rounded up to a multiple of {1}", 4.5)
def ceiling(value: Cells, step: Cells) -> Cells:
    return _to_multiple(value, step, lambda count: np.ceil(_settled(count)))


@operator("floor", "FLOOR({0},{1})", "{0}, rounded down to a multiple of {1}", 5)
def floor(value: Cells, step: Cells) -> Cells:
    return _to_multiple(value, step, lambda count: np.floor(_settled(count)))


@operator("mround", "MROUND({0},{1})", "{0}, rounded to a multiple of {1}", 4.5)
def nearest_multiple(value: Cells, step: Cells) -> Cells:
    return _to_multiple(value, step, _nearest)


def _parts(arguments: tuple[Argument, ...]) -> list[Cells | Range]:
    return [part for argument in arguments for part in (argument if isinstance(argument, list) else [argument])]


def _fold(arguments: tuple[Argument, ...], combine: np.ufunc, of: Callable[[Cells], Floats]) -> Floats:
    """Combines a figure of each cell, over values and ranges alike. Whole ranges alone give one number."""

    def folded(part: Cells | Range) -> Floats:
        if isinstance(part, Cells):
            return of(part)
        figures = of(part.vector.cells)
        if part.stops is None:
            return np.atleast_1d(combine.reduce(figures))
        running: Floats = combine.accumulate(figures)[np.clip(part.stops, 1, len(figures)) - 1]
        return running

    return reduce(combine, map(folded, _parts(arguments)))


def _of_numbers(arguments: tuple[Argument, ...], combine: np.ufunc, neutral: float) -> Floats:
    """Blanks and texts are passed over, and an error spreads."""
    return _fold(arguments, combine, lambda cells: np.where(cells.blank | cells.is_text, neutral, cells.numbers))


def _count(arguments: tuple[Argument, ...]) -> Floats:
    """An error here may be TRUE or FALSE, which only LibreOffice counts."""
    return _fold(arguments, np.add, lambda cells: np.where(cells.is_error, np.nan, cells.is_number))


@operator("sum", "SUM({all})", "the sum of {all}", 1.5)
def total(*arguments: Argument) -> Cells:
    return Cells.of_numbers(_of_numbers(arguments, np.add, 0.0))


@operator("average", "AVERAGE({all})", "the average of {all}", 3)
def average(*arguments: Argument) -> Cells:
    return Cells.of_numbers(_of_numbers(arguments, np.add, 0.0) / _count(arguments))


@operator("min", "MIN({all})", "the least of {all}", 3.5)
def least(*arguments: Argument) -> Cells:
    return Cells.of_numbers(np.where(_count(arguments) == 0, 0.0, _of_numbers(arguments, np.minimum, np.inf)))


@operator("max", "MAX({all})", "the greatest of {all}", 3.5)
def greatest(*arguments: Argument) -> Cells:
    return Cells.of_numbers(np.where(_count(arguments) == 0, 0.0, _of_numbers(arguments, np.maximum, -np.inf)))


@operator("product", "PRODUCT({all})", "the product of {all}", 4.5)
def product(*arguments: Argument) -> Cells:
    return Cells.of_numbers(np.where(_count(arguments) == 0, 0.0, _of_numbers(arguments, np.multiply, 1.0)))


@operator("count", "COUNT({all})", "the count of numbers in {all}", 4)
def count(*arguments: Argument) -> Cells:
    return Cells.of_numbers(_count(arguments))


@operator("count_filled", "COUNTA({all})", "the count of filled cells in {all}", 4.2)
def count_filled(*arguments: Argument) -> Cells:
    return Cells.of_numbers(_fold(arguments, np.add, lambda cells: (~cells.blank).astype(float)))


def middle(numbers: Floats) -> Floats:
    """The median down the first axis, passing over NaN."""
    ordered, counts = np.sort(numbers, axis=0), (~np.isnan(numbers)).sum(axis=0, keepdims=True)
    low, high = (np.take_along_axis(ordered, np.maximum(at, 0), axis=0)[0] for at in ((counts - 1) // 2, counts // 2))
    median: Floats = (low + high) / 2
    return median


@operator("median", "MEDIAN({all})", "the median of {all}", 5)
def median(*arguments: Cells | list[Cells]) -> Cells:
    numbers = np.array([part.numbers for part in _parts(arguments) if isinstance(part, Cells)])
    return Cells.of_numbers(np.where(_count(arguments) > 0, middle(numbers), np.nan))


@operator("sum_product", "SUMPRODUCT({0},{1})", "the sum of {0} times {1}", 4)
def sum_product(left: list[Cells], right: list[Cells]) -> Cells:
    return total([multiply(total(one), total(other)) for one, other in zip(left, right, strict=True)])
