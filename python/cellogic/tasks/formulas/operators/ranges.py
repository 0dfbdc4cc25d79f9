"""Operators that search a range: lookups, conditional aggregates and ranks."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.expressions import Range, operator
from cellogic.tasks.formulas.operators.matching import (
    Codes,
    Coding,
    combined,
    errors,
    first_places,
    is_unsafe,
    loose,
    passing,
    strict,
    where_sure,
)

Criterion = tuple[Range, Cells]


def _criteria(arguments: Sequence[Any]) -> list[Criterion]:
    return list(zip(arguments[::2], arguments[1::2], strict=True))


def _fetch(values: Range, criteria: Sequence[Criterion], otherwise: Cells) -> Cells:
    def compute(code: Coding) -> Cells:
        among = combined([code(keys.vector.cells) for keys, _ in criteria])
        places = first_places(combined([code(key) for _, key in criteria]), among)
        return values.vector.cells[places].where(places >= 0, otherwise)

    unsafe = np.any([is_unsafe(key, keys.vector.cells) for keys, key in criteria], axis=0)
    for keys, key in criteria:
        unsafe |= key.blank & keys.vector.cells.blank.any()
        if len(criteria) > 1:  # an error anywhere may spoil the product of comparisons
            unsafe |= keys.vector.cells.is_error.any()
    return where_sure(compute, unsafe)


@operator("lookup", "INDEX({0},MATCH({2},{1},0))", "look up {2} in {1} and take from {0}", 1)
def lookup(values: Range, keys: Range, key: Cells) -> Cells:
    return _fetch(values, [(keys, key)], errors(len(key)))


@operator("lookup_or", "IFERROR(INDEX({0},MATCH({2},{1},0)),{3})", "look up {2} in {1} and take from {0}, else {3}", 2)
def lookup_or(values: Range, keys: Range, key: Cells, otherwise: Cells) -> Cells:
    """One operator, since a separate IFERROR would also catch the errors that only mean "not sure"."""
    return _fetch(values, [(keys, key)], otherwise)


# SUMPRODUCT makes both programs compute on whole ranges with no array entry.
_BY_TWO = "INDEX({0},SUMPRODUCT(MATCH(1,({1}={2})*({3}={4}),0)))"
_BY_TWO_IN_ENGLISH = "look up {2} in {1} and {4} in {3}, and take from {0}"


@operator("lookup_by_two", _BY_TWO, _BY_TWO_IN_ENGLISH, 2)
def lookup_by_two(values: Range, *pairs: Any) -> Cells:
    return _fetch(values, _criteria(pairs), errors(len(pairs[1])))


@operator("lookup_by_two_or", f"IFERROR({_BY_TWO},{{5}})", _BY_TWO_IN_ENGLISH + ", else {5}", 3)
def lookup_by_two_or(values: Range, *rest: Any) -> Cells:
    return _fetch(values, _criteria(rest[:-1]), rest[-1])


@operator("range_lookup", "INDEX({0},MATCH({2},{1},1))", "find the bracket of {2} in {1} and take from {0}", 3)
def range_lookup(values: Range, bounds: Range, key: Cells) -> Cells:
    """The bounds must rise, with blanks only after them, or else a binary search may end anywhere."""
    cells = bounds.vector.cells
    steps = cells.numbers[: int((~cells.blank).sum())]
    if np.isnan(steps).any() or (np.diff(steps) <= 0).any():
        return errors(len(key))
    places = np.searchsorted(steps, key.numbers, "right") - 1
    is_clear = places == np.searchsorted(steps, key.numbers + 1e-14 * np.abs(key.numbers), "right") - 1
    return values.vector.cells[places].where((places >= 0) & key.is_number & is_clear, errors(len(key)))


def _aggregate(how: str, values: Floats | None, criteria: Sequence[Criterion], empty: float, parsed: bool) -> Cells:
    """`how` of the values (NaN is skipped) that meet all criteria. Only the *IF functions have theirs `parsed`."""
    ranged, count = criteria[0][0], len(criteria[0][1])
    size = len(ranged.vector.cells)
    kept, unsafe, keyed = np.ones(size, bool), np.zeros(count, bool), []
    for keys, key in criteria:
        among = keys.vector.cells
        is_constant = parsed and count and key.texts is not None and (key.texts == key.texts[0]).all()
        if is_constant and (passed := passing(among, key.every_text[0])) is not None:
            kept &= passed
        else:
            keyed.append((among, key))
            unsafe |= is_unsafe(key, among, parsed) | (key.blank & among.blank.any())
            unsafe |= not parsed and among.is_error.any()
    amounts = np.where(kept, 1.0 if values is None else values, np.nan)

    def compute(code: Coding) -> Cells:
        groups = combined([code(among) for among, _ in keyed] or [np.zeros(size, np.int64)])
        wanted = combined([code(key) for _, key in keyed] or [np.zeros(count, np.int64)])
        if ranged.stops is not None:
            return Cells.of_numbers(_running_sums(amounts, groups, wanted, ranged.stops))
        return Cells.of_numbers(_by_group(how, amounts, groups, wanted, empty))

    return where_sure(compute, unsafe)


def _by_group(how: str, amounts: Floats, groups: Codes, wanted: Codes, empty: float) -> Floats:
    used = ~np.isnan(amounts)
    which, distinct = pd.factorize(groups[used])
    if how in ("max", "min"):
        results = np.full(len(distinct), -np.inf if how == "max" else np.inf)
        (np.maximum if how == "max" else np.minimum).at(results, which, amounts[used])
    else:
        results = np.bincount(which, amounts[used]) / (np.bincount(which) if how == "average" else 1.0)
    found: Floats = np.append(results, empty)[pd.Index(distinct).get_indexer(pd.Index(wanted))]
    return found


def _running_sums(amounts: Floats, groups: Codes, wanted: Codes, stops: Codes) -> Floats:
    """Defined where the criterion is the range's own last cell, as in COUNTIF($A$2:A9,A9)."""
    sums = pd.Series(np.nan_to_num(amounts, posinf=np.inf)).groupby(groups).cumsum().to_numpy()
    last = np.clip(stops - 1, 0, len(groups) - 1)
    return np.where((groups[last] == wanted) & (last == stops - 1), sums[last], np.nan)


def _conditional(how: str, values: Range, *pairs: Any) -> Cells:
    cells = values.vector.cells
    amounts = np.where(cells.is_error, np.inf, cells.numbers)  # infinity spoils its own group alone
    return _aggregate(how, amounts, _criteria(pairs), 0.0 if how == "sum" else np.nan, parsed=True)


def _count(*pairs: Any) -> Cells:
    return _aggregate("sum", None, _criteria(pairs), 0.0, parsed=True)


def _extreme(how: str, values: Range, *pairs: Any) -> Cells:
    amounts = values.vector.cells.operands
    if np.isnan(amounts).any() or np.abs(amounts).max() > 1e80 or (how == "top" and amounts.min() < 0):
        return errors(len(pairs[1]))
    empty = 0.0 if how == "top" else np.nan
    return _aggregate("min" if how == "min" else "max", amounts, _criteria(pairs), empty, parsed=False)


_ONE, _TWO = "{0} where {1} match {2}", "{0} where {1} match {2} and {3} match {4}"
operator("sum_if", "SUMIF({1},{2},{0})", f"the sum of {_ONE}", 1.5)(partial(_conditional, "sum"))
operator("sum_ifs", "SUMIFS({all})", f"the sum of {_TWO}", 1.5)(partial(_conditional, "sum"))
operator("average_if", "AVERAGEIF({1},{2},{0})", f"the average of {_ONE}", 4)(partial(_conditional, "average"))
operator("average_ifs", "AVERAGEIFS({all})", f"the average of {_TWO}", 4)(partial(_conditional, "average"))
operator("count_if", "COUNTIF({all})", "how many of {0} match {1}", 2)(_count)
operator("count_ifs", "COUNTIFS({all})", "how many of {0} match {1} while {2} match {3}", 2)(_count)
# MAXIFS and MINIFS came only with Excel 2019. Here the other rows count as 0, or are pushed out of reach.
for _name, _how, _word, _excel in (
    ("top_if", "top", "largest", "MAX(({1}={2})*{0})"),
    ("top_ifs", "top", "largest", "MAX(({1}={2})*({3}={4})*{0})"),
    ("max_if", "max", "largest", "MAX({0}-({1}<>{2})*1E+99)"),
    ("max_ifs", "max", "largest", "MAX({0}-(({1}<>{2})+({3}<>{4}))*1E+99)"),
    ("min_if", "min", "smallest", "MIN({0}+({1}<>{2})*1E+99)"),
    ("min_ifs", "min", "smallest", "MIN({0}+(({1}<>{2})+({3}<>{4}))*1E+99)"),
):
    _english = f"the {_word} of {_TWO if _name.endswith('s') else _ONE}"
    operator(_name, f"SUMPRODUCT({_excel})", _english, 5)(partial(_extreme, _how))


@operator("count_across", "COUNTIF({all})", "how many of {0} match {1}", 2)
def count_across(row: list[Cells], criterion: Cells) -> Cells:
    """The criterion is the same at every place."""
    if not len(criterion) or (strict(criterion) != strict(criterion)[0]).any():
        return errors(len(criterion))
    tests = [passed for cells in row if (passed := passing(cells, criterion.every_text[0])) is not None]
    if tests:
        return Cells.of_numbers(np.sum(tests, axis=0, dtype=float))
    unsafe = criterion.blank | any(is_unsafe(criterion[:1], cells, as_criteria=True)[0] for cells in row)
    return where_sure(
        lambda code: Cells.of_numbers(np.sum([code(cells) == code(criterion) for cells in row], axis=0, dtype=float)),
        unsafe,
    )


def _rank(sign: int, value: Cells, among: Range) -> Cells:
    cells = among.vector.cells
    ordered = np.sort(sign * cells.numbers[cells.is_number])
    before = np.searchsorted(ordered, sign * value.numbers)
    is_there = np.append(ordered, np.nan)[before] == sign * value.numbers
    # Numbers that differ only by float noise tie in one program and not in the other.
    is_clear = len(np.unique(loose(cells)[cells.is_number])) == len(np.unique(ordered)) and not cells.is_error.any()
    return Cells.of_numbers(np.where(is_there & is_clear, before + 1.0, np.nan))


operator("rank", "RANK({0},{1})", "the rank of {0} in {1}, largest first", 3)(partial(_rank, -1))
operator("rank_rising", "RANK({0},{1},1)", "the rank of {0} in {1}, smallest first", 4)(partial(_rank, 1))


def _rank_in_group(rising: bool, keys: Range, key: Cells, among: Range, value: Cells) -> Cells:
    cells = among.vector.cells

    levels, distinct = pd.factorize(cells.numbers[cells.is_number] * (1 if rising else -1), sort=True)
    level = pd.Index(distinct).get_indexer(pd.Index(value.numbers * (1 if rising else -1)))

    def compute(code: Coding) -> Cells:
        # One integer holds the group and the number, since a plain sort is far quicker than a grouped rank.
        groups, names = pd.factorize(code(keys.vector.cells)[cells.is_number])
        ordered = np.sort(groups * len(distinct) + levels)
        start = pd.Index(names).get_indexer(pd.Index(code(key))) * len(distinct)
        before = np.searchsorted(ordered, start + level)
        is_there = (start >= 0) & (level >= 0) & (np.append(ordered, -1)[before] == start + level)
        return Cells.of_numbers(np.where(is_there, before - np.searchsorted(ordered, start) + 1.0, np.nan))

    # Joining a number to ">" keeps only 15 of its digits.
    is_cut = np.array([float(f"{number:.15g}") != number for number in value.numbers], bool)
    return where_sure(compute, is_unsafe(key, keys.vector.cells, as_criteria=True) | key.blank | is_cut)


for _name, _sign, _word in (("group_rank", ">", "largest"), ("group_rank_rising", "<", "smallest")):
    _english = f"the rank of {{3}} in {{2}} where {{0}} match {{1}}, {_word} first"
    operator(_name, f'(COUNTIFS({{0}},{{1}},{{2}},"{_sign}"&{{3}})+1)', _english, 5)(
        partial(_rank_in_group, _sign == "<")
    )


def _between(side: Literal["left", "right"], values: Range | None, times: Range, low: Cells, high: Cells) -> Cells:
    """The bounds must be whole, since they are joined to text, which keeps 15 digits and a local decimal mark."""
    moments = times.vector.cells.numbers
    order = np.argsort(moments)
    starts, stops = np.searchsorted(moments[order], low.numbers), np.searchsorted(moments[order], high.numbers, side)
    results = np.maximum(stops - starts, 0).astype(float)
    if values is not None:
        cells = values.vector.cells
        amounts = np.append(np.where(cells.blank | cells.is_text, 0.0, cells.numbers)[order], 0.0)
        results = np.where(results > 0, np.add.reduceat(amounts, np.column_stack([starts, stops]).ravel())[::2], 0.0)
    return Cells.of_numbers(np.where((low.numbers % 1 == 0) & (high.numbers % 1 == 0), results, np.nan))


for _name, _sign, _word in (("through", "<=", "through"), ("until", "<", "until")):
    _compute = partial(_between, "right" if _sign == "<=" else "left")
    _excel = f'SUMIFS({{0}},{{1}},">="&{{2}},{{1}},"{_sign}"&{{3}})'
    operator(f"sum_{_name}", _excel, f"the sum of {{0}} where {{1}} lie from {{2}} {_word} {{3}}", 2)(_compute)
    _excel = f'COUNTIFS({{0}},">="&{{1}},{{0}},"{_sign}"&{{2}})'
    operator(f"count_{_name}", _excel, f"how many of {{0}} lie from {{1}} {_word} {{2}}", 2)(partial(_compute, None))


@operator("column_products", "SUMPRODUCT({0},{1})", "the sum of {0} times {1}", 4)
def column_products(left: Range, right: Range) -> Cells:
    """One number. Texts count as 0, and an error spreads."""
    one, other = (np.where(cells.is_text, 0.0, cells.operands) for cells in (left.vector.cells, right.vector.cells))
    return Cells.of_numbers(np.array([one @ other]))
