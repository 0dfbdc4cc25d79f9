"""Whether a nest of IFs is more than chance. With free constants and free tests, one fits a short column easily."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cellogic.cells.arrays import Mask
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import OPERATORS, Expression, bits, operators_in
from cellogic.tasks.formulas.templates.conditions.rules import Rules, vectors_read
from cellogic.tasks.formulas.templates.conditions.sample import Sample
from cellogic.tasks.formulas.templates.conditions.tests import Test

_ORDERINGS = {"greater", "less", "at_least", "at_most"}
_BY_NAME = {"equal", "unequal", "contains"}
_FLAGS = {"", "yes", "no", "y", "n", "x", "ok", "true", "false", "pass", "fail"}
_EMPTY = ("", " ", "-", 0)

# In bits, beyond the length of the tests.
_FOR_CONSTANTS = 5.0
_FOR_READING_AHEAD = 14.0
_FOR_RUNNING_ACROSS = 10.0
_FOR_A_DIFFERENCE = 4.0
_OFF_FOR_TESTING_AN_OPERAND = 4.0
_OFF_FOR_THE_SAME_SUBJECT = 7.0


def is_convincing(found: Rules, target: Vector, sample: Sample, rows: Mask) -> bool:
    tests = [rule.test.term for rule in found.rules]
    results = [*(rule.branch.expression for rule in found.rules), found.otherwise.expression]
    taken = np.argmax([*(rule.test.holds for rule in found.rules), np.ones(len(rows), bool)], axis=0)
    tested, used = (set().union(*map(vectors_read, parts)) for parts in (tests, results))
    if _is_typed_category(tests, results) or _is_mere_copy(tests, results):
        return False
    if used and all(vector.line > target.line for vector in used) and any(v.line > target.line for v in tested):
        return False  # it undoes what a later column computed
    if used and not all(_is_borne_out(r, target, sample, rows & (taken == at)) for at, r in enumerate(results)):
        return False
    taken = taken[rows]
    if not used and any(_ORDERINGS.intersection(operators_in(test)) for test in tests):
        # Rows that repeat the tested values are one piece of evidence for a threshold.
        numbers = np.nan_to_num([sample.cells(vector).numbers[rows] for vector in tested])
        taken = taken[np.sort(np.unique(np.vstack([numbers, taken]), axis=1, return_index=True)[1])]
    margins = []
    for at, test in enumerate(tests):
        cost = bits(test, target) + _FOR_A_DIFFERENCE * ("subtract" in operators_in(test))
        cost -= _OFF_FOR_TESTING_AN_OPERAND * (vectors_read(test) <= used)
        cost -= _OFF_FOR_THE_SAME_SUBJECT * (at > 0 and test.args[0] == tests[at - 1].args[0])
        margins.append(_choice_bits(taken[taken >= at] == at) - cost)
    needed = _FOR_READING_AHEAD * any(vector.line > target.line for vector in tested | used)
    needed += _FOR_RUNNING_ACROSS * (target.band.by_row and not target.band.table.by_row)
    needed += 2 * sum(map(_free_constants, results)) if used else _FOR_CONSTANTS
    return min(margins) >= -2 and sum(margins) >= needed


def stands_out(test: Test, target: Vector, rows: Mask) -> bool:
    """Whether a test that tells two kinds of row apart is worth a search for what the rows hold."""
    is_ahead = any(vector.line > target.line for vector in vectors_read(test.term))
    return not is_ahead and _choice_bits(test.holds[rows]) >= bits(test.term, target) - _OFF_FOR_TESTING_AN_OPERAND


def _free_constants(result: Expression) -> int:
    if isinstance(result, Term):
        return sum(map(_free_constants, result.args)) if result.name in OPERATORS else 0
    return result not in (*_EMPTY, 1)


def _is_borne_out(result: Expression, target: Vector, sample: Sample, rows: Mask) -> bool:
    """A branch needs more rows, or more different values, than it has constants to fit them with."""
    free, stored = _free_constants(result), sample.cells(target)[rows]
    if not isinstance(result, Term):
        return len(stored) > 2 * free
    return len({*stored.numbers[stored.is_number].tolist(), *stored.every_text[stored.is_text]}) >= 2 + free


def _is_mere_copy(tests: Sequence[Term], results: Sequence[Expression]) -> bool:
    """A copy that only leaves out what is empty is as often pasted as any other."""
    filled = [result for result in results if result != ""]
    is_copy = len(filled) == 1 and isinstance(filled[0], Term) and filled[0].name == "cell"
    is_guard = all(test.name in ("is_number", "not") or test.args[-1] == "" for test in tests)
    return is_copy and is_guard and all(vectors_read(test) == vectors_read(filled[0]) for test in tests)


def _sides(tests: Sequence[Term]) -> Iterator[Term]:
    for test in tests:
        yield from _sides(test.args) if test.name in ("or", "and", "not") else [test]


def _is_typed_category(tests: Sequence[Term], results: Sequence[Expression]) -> bool:
    """That each product has its price, or each town its region, is a fact about the data and no formula."""
    if any(isinstance(result, Term) for result in results):
        return False
    is_flag = all(result in (0, 1, -1) or str(result).lower() in _FLAGS for result in results)
    sides = list(_sides(tests))
    by_name = [s for s in sides if s.name in _BY_NAME and not isinstance(s.args[1], Term) and s.args[1]]
    return len(by_name) == len(sides) and len({side.args[0] for side in sides}) == 1 and not is_flag


def _choice_bits(holds: Mask) -> float:
    """What it takes to say where a test holds. In sorted rows, to say where that changes is enough."""
    count, changes = len(holds), int(np.count_nonzero(np.diff(holds)))
    return min(math.log2(math.comb(count, int(holds.sum())) * (count + 1)), 1 + changes * math.log2(count + 1))
