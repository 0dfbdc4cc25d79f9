"""Tests and choices. In a calculation, TRUE is 1 and FALSE is 0."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats, Mask
from cellogic.tasks.formulas.cells import Cells, Objects, constant
from cellogic.tasks.formulas.expressions import COMPARISON, operator

# Spreadsheets compare about 15 digits, each in its own way, so between these relative gaps they may disagree.
_SURELY_EQUAL, _SURELY_APART = 5e-16, 2e-14
LABEL_DISCOUNT = 6.0  # bits


def _truth(holds: Mask, unknown: Mask) -> Cells:
    return Cells.of_numbers(np.where(unknown, np.nan, holds))


def _order(left: Cells, right: Cells) -> Floats:
    """-1, 0 or 1 where both are numbers or blank, and else NaN."""
    gap = left.operands - right.operands
    size = np.maximum(np.abs(left.operands), np.abs(right.operands))
    apart = np.where(np.abs(gap) > _SURELY_APART * size, np.sign(gap), np.nan)
    return np.where(np.abs(gap) <= _SURELY_EQUAL * size, 0.0, apart)


def _folded(cells: Cells) -> Objects:
    """Texts in lower case, with a blank as the empty text."""
    codes, texts = pd.factorize(cells.every_text)
    lowered = np.array([*(text.lower() for text in texts), None], object)
    return np.where(cells.blank, "", lowered[codes])


@operator("equal", "{0}={1}", "{0} is {1}", 1, COMPARISON)
def equal(left: Cells, right: Cells) -> Cells:
    order = _order(left, right)
    if left.texts is None and right.texts is None:
        return _truth(order == 0, np.isnan(order))
    has_text = left.is_text | right.is_text
    same = np.where(has_text, _folded(left) == _folded(right), order == 0)
    return _truth(same, np.where(has_text, left.is_error | right.is_error, np.isnan(order)))


@operator("unequal", "{0}<>{1}", "{0} is not {1}", 2, COMPARISON)
def unequal(left: Cells, right: Cells) -> Cells:
    return Cells.of_numbers(1 - equal(left, right).numbers)


def _ordering(name: str, sign: str, english: str, bits: float, test: Callable[[Floats, int], Mask]) -> None:
    @operator(name, f"{{0}}{sign}{{1}}", f"{{0}} {english} {{1}}", bits, COMPARISON)
    def compare(left: Cells, right: Cells) -> Cells:
        """Any text is above any number. The order of two texts depends on the language, so it is an error."""
        order = _order(left, right)
        order = np.where(left.is_text & right.is_number, 1, np.where(left.is_number & right.is_text, -1, order))
        return _truth(test(order, 0), np.isnan(order))


_ordering("greater", ">", "is over", 1.5, np.greater)
_ordering("less", "<", "is under", 1.8, np.less)
_ordering("at_least", ">=", "is at least", 1.6, np.greater_equal)
_ordering("at_most", "<=", "is at most", 2, np.less_equal)


@operator("and", "AND({all})", "{0} and {1}", 3)
def both(*tests: Cells) -> Cells:
    return Cells.of_numbers(np.min([np.abs(np.sign(test.numbers)) for test in tests], axis=0))


@operator("or", "OR({all})", "({0} or {1})", 3.5)
def either(*tests: Cells) -> Cells:
    return Cells.of_numbers(np.max([np.abs(np.sign(test.numbers)) for test in tests], axis=0))


@operator("not", "NOT({0})", "not {0}", 2)
def opposite(test: Cells) -> Cells:
    return _truth(test.operands == 0, np.isnan(test.operands))


@operator("is_number", "ISNUMBER({0})", "{0} is a number", 4)
def is_number(value: Cells) -> Cells:
    """An error here may stand for a value that we cannot be sure of, so it stays one."""
    return _truth(value.is_number, value.is_error)


@operator("if", "IF({0},{1},{2})", "if {0} then {1}, else {2}", 2)
def choice(test: Cells, then: Cells, otherwise: Cells) -> Cells:
    chosen = then.where(test.operands != 0, otherwise)
    unknown = np.isnan(test.operands)
    return chosen.where(~unknown, constant(np.nan, len(test))) if unknown.any() else chosen


@operator("label", "{0}", "{0}", -LABEL_DISCOUNT)
def label(text: Cells) -> Cells:
    """A text that was read off a column's few values, and so says less than one that was searched for."""
    return text


@operator("first_filled", 'IF({0}="",{1},{0})', "{0}, or {1} where that is empty", 1)
def first_filled(first: Cells, second: Cells) -> Cells:
    return choice(equal(first, constant("", len(first))), second, first)


@operator("signed", "IF({0},-{1},{1})", "{1}, made negative if {0}", 0)
def signed(test: Cells, amount: Cells) -> Cells:
    """A debit or a credit: so common that the test is all there is to say."""
    return choice(test, Cells.of_numbers(-amount.operands), amount)


@operator("iferror", "IFERROR({0},{1})", "{0}, or {1} where that fails", 3)
def unless_error(value: Cells, fallback: Cells) -> Cells:
    return fallback.where(value.is_error, value)
