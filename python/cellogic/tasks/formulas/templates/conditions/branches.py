"""What an IF may give: constants, copies and short arithmetic, each with the rows where it is right."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells, decimals
from cellogic.tasks.formulas.evidence import agrees
from cellogic.tasks.formulas.expressions import Expression, cell, evaluate
from cellogic.tasks.formulas.templates.conditions.sample import Sample
from cellogic.tasks.formulas.templates.scope import LONGEST_CONSTANT, nearest

MOST_BRANCHES = 8
_MOST_OPERANDS = 8
_MOST_COPIED = 16

_OF_TWO: dict[str, Callable[[Floats, Floats], Floats]] = {
    "add": np.add,
    "multiply": np.multiply,
    "subtract": np.subtract,
    "divide": np.divide,
}


class Branch(NamedTuple):
    expression: Expression
    right: Mask


def simple_branches(target: Vector, sample: Sample) -> list[Branch]:
    """Simplest first. One that reads cells must be right at more than one value, or a constant does as well."""
    stored = sample.cells(target)
    codes, distinct = pd.factorize(np.where(stored.is_text, stored.every_text, stored.numbers.round(10)))
    counts = np.bincount(codes[codes >= 0], minlength=len(distinct))
    branches = [Branch("", stored.blank)] if stored.blank.any() else []
    for code in np.argsort(-counts, kind="stable")[:MOST_BRANCHES]:
        value = distinct[code]
        is_plain = len(value) <= LONGEST_CONSTANT if isinstance(value, str) else float(f"{value:.5g}") == value
        if is_plain and stored.dates is None and (counts[code] > 1 or value == 0 or len(distinct) <= 5):
            branches.append(Branch(value if isinstance(value, str) else float(value), codes == code))
    computed = list(_copies(target, sample, stored))
    if stored.is_number.sum() > 2 and len(distinct) > 2:
        computed += _arithmetic(target, sample, stored)
    # Few values are easily met by chance, so then a branch must be right at many rows.
    fewest = 2 if len(distinct) > MOST_BRANCHES else max(2, len(codes) // 5)
    return branches + [b for b in computed if b.right.sum() >= fewest and np.ptp(codes[b.right]) > 0]


def _copies(target: Vector, sample: Sample, stored: Cells) -> Iterator[Branch]:
    sources = [(v, 0) for v in nearest(target, sample.inputs, _MOST_COPIED)] + [(target, -1)]
    for vector, shift in sources:
        cells = sample.cells(vector, shift)
        right = cells.operands == stored.numbers
        if stored.texts is not None and cells.texts is not None:
            right |= agrees(cells, stored)
        if np.count_nonzero(right) > 1:
            yield Branch(cell(vector, shift), right)


def _arithmetic(target: Vector, sample: Sample, stored: Cells) -> Iterator[Branch]:
    vectors = sorted(nearest(target, sample.numeric, _MOST_OPERANDS), key=lambda vector: vector.line)
    terms = [cell(target, -1), *map(cell, vectors)]
    operands = np.array([sample.cells(*term.args).operands for term in terms])
    wanted = stored.numbers

    def matching(results: Floats) -> Iterator[tuple[int, Mask]]:
        right = np.abs(results - wanted) <= 1e-10 * np.abs(wanted) + 1e-12
        return ((int(row), right[row]) for row in np.flatnonzero((right & (wanted != 0)).sum(axis=1) > 1))

    yield from (Branch(Term("negate", terms[row]), right) for row, right in matching(-operands))
    ordered = list(combinations(range(len(terms)), 2))
    for name, compute in _OF_TWO.items() if ordered else ():
        first, second = np.array(ordered if name in ("add", "multiply") else ordered + [p[::-1] for p in ordered]).T
        for row, right in matching(compute(operands[first], operands[second])):
            yield Branch(Term(name, terms[first[row]], terms[second[row]]), right)
    for row, factor in _repeated(wanted / operands):
        for _, right in matching(operands[[row]] * factor) if abs(factor) != 1 and row else ():
            yield Branch(Term("multiply", terms[row], factor), right)
    yield from _rounded_rates(terms[1:], operands[1:], sample, stored)
    for row, step in _repeated(wanted - operands):
        for _, right in matching(operands[[row]] + step):
            yield Branch(Term("add" if step > 0 else "subtract", terms[row], abs(step)), right)


def _rounded_rates(terms: Sequence[Term], operands: Floats, sample: Sample, stored: Cells) -> Iterator[Branch]:
    """A rate still shows through rounded amounts, if those have three digits or more."""
    amounts = stored.numbers[stored.is_number & (stored.numbers != 0)][:30]
    places = int(decimals(amounts).max(initial=0))
    if not len(amounts) or places > 2 or np.median(np.abs(amounts)) < 10 ** (2 - places):
        return
    for row, rate in _repeated((stored.numbers / operands).round(3)):
        is_near = np.abs(operands[row] * rate - stored.numbers) <= 0.5001 * 10.0**-places
        if rate != 1 and is_near.sum() > 4:
            term = Term("round", Term("multiply", terms[row], rate), float(places))
            yield Branch(term, agrees(evaluate(term, sample.places), stored))


def _repeated(constants: Floats) -> Iterator[tuple[int, float]]:
    """The short numbers that fill a good part of a row of this matrix, with that row."""
    run = max(2, constants.shape[1] // 20)
    ordered = np.sort(constants.round(9), axis=1)
    repeats = (ordered[:, run:] == ordered[:, :-run]) & np.isfinite(ordered[:, run:]) & (ordered[:, run:] != 0)
    for row in np.flatnonzero(repeats.any(axis=1)).tolist():
        numbers, counts = np.unique(ordered[row, run:][repeats[row]], return_counts=True)
        likeliest = numbers[np.argsort(-counts, kind="stable")[:5]].tolist()
        yield from ((row, number) for number in likeliest if float(f"{number:.4g}") == number)


def covering(branches: Sequence[Branch], rows: Mask, spare: int) -> tuple[list[Branch], Mask]:
    """A few branches that are right at as many of the rows as can be, and the rows that are left."""
    chosen: list[Branch] = []
    rights, left = np.array([branch.right for branch in branches]), rows
    while branches and len(chosen) < MOST_BRANCHES and left.sum() > (spare and spare // 2):
        gains = (rights & left).sum(axis=1)
        if gains.max() <= (spare > 0):
            break
        chosen.append(branches[int(gains.argmax())])
        left = left & ~chosen[-1].right
    return chosen, left
