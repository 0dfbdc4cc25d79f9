"""Sums and products in the order and the form that people write them."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce

from cellogic.engines import Term
from cellogic.tasks.formulas.cells import digits
from cellogic.tasks.formulas.expressions import Expression, references

_LARGEST_DENOMINATOR = 366
_FAR = 1e9  # past any line
_DIVISORS = (1000, 1e6, 100)  # a/100 rather than a*0.01


def factor_digits(factor: float) -> float:
    """Of a factor, which may be written as a divisor."""
    return min(digits(factor), digits(1 / factor) + 0.5)


def simplest_factor(low: float, high: float) -> float:
    if low <= 0 <= high:
        return 0.0
    return min(simplest(low, high), 1 / simplest(1 / high, 1 / low), key=factor_digits)


def to_digits(number: float, count: int) -> float:
    return float(f"{number:.{count - 1}e}")


def simplest(low: float, high: float) -> float:
    """The number with the fewest digits in an interval."""
    if low <= 0 <= high:
        return 0.0
    middle = (low + high) / 2
    return next((n for count in range(1, 15) if low <= (n := to_digits(middle, count)) <= high), to_digits(middle, 15))


def _position(part: Expression) -> float:
    """The previous row comes first, then vectors from the left, then fixed cells and constants."""
    for vector, term in references(part):
        if term.name in ("cell", "across"):
            return -1 if term.name == "cell" and term.args[1] < 0 else vector.line
        return _FAR
    return math.inf


def _signed(part: Expression, sign: int) -> Iterator[tuple[int, Expression]]:
    match part:
        case Term("add" | "subtract" as name, (left, right)):
            yield from _signed(left, sign)
            yield from _signed(right, sign if name == "add" else -sign)
        case Term("negate", (inner,)):
            yield from _signed(inner, -sign)
        case float() | int() if part <= 0:
            yield from [(-sign, -part)] if part else []
        case _:
            yield sign, part


def plus(parts: Iterable[Expression]) -> Expression:
    terms = sorted((term for part in parts for term in _signed(part, 1)), key=lambda term: _position(term[1]))
    sign, total = terms.pop(next((at for at, (sign, _) in enumerate(terms) if sign > 0), 0))
    total = total if sign > 0 else Term("negate", total)
    for sign, term in terms:
        total = Term("add" if sign > 0 else "subtract", total, term)
    return total


def minus(part: Expression) -> Expression:
    return plus([Term("negate", part)])


def _factors(part: Expression, above: bool) -> Iterator[tuple[bool, Expression]]:
    match part:
        case Term("multiply" | "divide" as name, (left, right)):
            yield from _factors(left, above)
            yield from _factors(right, above == (name == "multiply"))
        case _:
            yield above, part


def times(left: Expression, right: Expression) -> Expression:
    factors = [factor for part in (left, right) for factor in _factors(part, True) if factor[1] != 1]
    for factor in [factor for factor in factors if factor[0]]:
        if (False, factor[1]) in factors:
            factors.remove(factor)
            factors.remove((False, factor[1]))
    factors.sort(key=lambda factor: (_position(factor[1]) == math.inf, not factor[0], _position(factor[1])))
    first = factors.pop(at)[1] if (at := next((n for n, (above, _) in enumerate(factors) if above), -1)) >= 0 else 1.0
    return reduce(lambda so_far, f: Term("multiply" if f[0] else "divide", so_far, f[1]), factors, first)


def scaled(part: Expression, factor: float) -> Expression:
    if factor < 0:
        return scaled(minus(part), -factor) if _is_difference(part) else Term("negate", scaled(part, -factor))
    if isinstance(part, Term) and part.name == "negate":
        return Term("negate", scaled(part.args[0], factor))
    ratio = Fraction(factor).limit_denominator(_LARGEST_DENOMINATOR)
    if factor_digits(factor) > 8 and math.isclose(ratio, factor, rel_tol=1e-11):
        return times(part, Term("divide", float(ratio.numerator), float(ratio.denominator)))
    inverse = to_digits(1 / factor, 13)
    if digits(inverse) < digits(factor) - (digits(factor) < 4) or inverse in _DIVISORS:
        return times(part, Term("divide", 1.0, inverse))
    return part if factor == 1 else times(part, to_digits(factor, 15))


def _is_difference(part: Expression) -> bool:
    return isinstance(part, Term) and part.name == "subtract"


def time_of(low: float, high: float) -> Expression | None:
    """Whole hours or minutes, as a share of a day, if the interval is narrow and holds no rounder number."""
    if digits(simplest(low, high)) > 5 and high - low < 1e-6 and abs(low) < 2:
        for per_day in (24.0, 1440.0):
            if low <= (count := round(low * per_day)) / per_day <= high:
                return scaled(Term("divide", float(abs(count)), per_day), math.copysign(1, count))
    return None


def affine(part: Expression, factor: float, offset: float) -> Expression:
    """factor * part + offset."""
    if offset == -factor and isinstance(part, Term) and part.name == "divide" and part.args[0] != 1:
        new, old = part.args
        return scaled(Term("divide", plus([new, minus(old)] if factor > 0 else [old, minus(new)]), old), abs(factor))
    inner = to_digits(offset / factor, 13)
    if offset and abs(factor) != 1 and digits(inner) < digits(offset) + (offset < 0 < factor):
        return scaled(plus([part, inner]), factor)
    return plus([scaled(part, factor), offset]) if offset else scaled(part, factor)
