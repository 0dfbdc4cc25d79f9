"""The verb `check`."""

import math
from collections.abc import Sequence

import numpy as np

from cellogic.cells.table import Table
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.result import Result
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline
from cellogic.tasks.formulas.audit import Audit
from cellogic.tasks.formulas.bands import Band
from cellogic.tasks.formulas.blame import Repairs, blame
from cellogic.tasks.formulas.constraints import learn_constraints
from cellogic.tasks.formulas.expressions import references
from cellogic.tasks.formulas.learning import learn
from cellogic.tasks.formulas.model import bind_all
from cellogic.tasks.formulas.naming import Directory
from cellogic.tasks.formulas.rules import Bound, Rule, computed, sure_bands
from cellogic.tasks.formulas.sketch import Names, Rows, Sketch, read_sketch
from cellogic.tasks.formulas.surprise import value_codes
from cellogic.tasks.formulas.violations import VERB, verdict

_SLACK = 0.15  # of a formula's cells may break it while it is searched for, since its inputs have wrong cells too
_WRONG = 0.02  # of its cells may be wrong in the end
_ROUNDS = 3
_LEARNING_SHARE = 0.8  # of the time limit


def check(
    data: Data,
    *,
    targets: Names = None,
    inputs: Names = None,
    leave_out: Rows = (),
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Result[Audit]:
    """Learn the formulas and constraints that hold or nearly hold, and list the cells that break them.

    The arguments are those of `formulas`. `result.frame` has each cell, its value, the expected one and the rule.

    >>> import pandas as pd
    >>> sales = pd.DataFrame({"cones": [3, 8, 9, 4, 6, 7, 2, 5], "price": [2.5, 1.75, 3.2, 2.1, 1.9, 2.85, 3.4, 2.3]})
    >>> sales["total"] = [7.5, 14, 28.8, 4.8, 11.4, 19.95, 6.8, 11.5]
    >>> check(sales).frame[["cell", "value", "expected"]].to_numpy().tolist()
    [['data!C5', 4.8, 8.4]]
    """
    deadline, book = Deadline(timeout), as_workbook(data)
    sketch = read_sketch(book, VERB, table, targets, inputs, leave_out)
    bands = sure_bands(book)
    sketch.narrow(bands)
    directory, limit = Directory(bands), deadline.branch(_LEARNING_SHARE)
    formulas = _learn_formulas(sketch, directory, limit)
    is_cut_short = limit.passed
    # A formula says all there is to say of its column, unless it only counts.
    computed_columns = {(each.target.band.table, each.target.name) for each in formulas if not _is_series(each)}

    def may_explain(table: Table, name: str) -> bool:
        return sketch.may_explain(table, name) and (table, name) not in computed_columns

    def may_read(table: Table, name: str) -> bool:
        return sketch.may_read(table, name) and (table, name) not in computed_columns

    constraints = learn_constraints(book, sketch.left_out, may_explain, may_read, deadline)
    status = "cut short" if is_cut_short or deadline.passed else "finished"
    model = Audit([each.rule for each in formulas], constraints)
    violations, notes = model.violations(book, directory, book.tables, sketch.left_out)
    return verdict(model, book, violations, sketched=sketch.colored, notes=[*sketch.notes, *notes], status=status)


def _learn_formulas(sketch: Sketch, directory: Directory, deadline: Deadline) -> list[Bound]:
    """One wrong cell spoils every total over its column, so the search runs again with the faults put right."""
    formulas: list[Bound] = []
    bands: Sequence[Band] = directory.bands
    for _ in range(_ROUNDS):
        fits, names = learn(sketch.search(bands, deadline, _SLACK)), Directory(bands)
        if formulas and deadline.passed:
            break
        rules = [Rule.of(fit, names, breaks_are_errors=True) for fit in fits]
        earlier, (formulas, repairs) = formulas, _plausible(bind_all(rules, directory)[0])
        if not repairs.faults or len(formulas) <= len(earlier):
            break
        bands = repairs.bands(directory.bands)
    return formulas


def _plausible(formulas: Sequence[Bound]) -> tuple[list[Bound], Repairs]:
    """Those whose exceptions are so few that they are mistakes, and not cases that the formula does not cover."""
    while True:
        repairs = blame(formulas)
        kept = [each for each in formulas if _has_few_faults(each, repairs)]
        if len(kept) == len(formulas):
            return kept, repairs
        formulas = kept


def _has_few_faults(formula: Bound, repairs: Repairs) -> bool:
    faults = [fault.places for fault in repairs.faults if fault.vector is formula.target]
    if not faults:
        return True
    wrong, places = np.concatenate(faults), formula.places
    if _is_series(formula):  # after a mistake the count goes on as before, but after a gap it does not
        following = np.intersect1d(wrong + 1, places)
        stored = computed(formula.rule, formula.expression, following)
        if formula.rule.keeps(stored, formula.target.at(following)).any():
            return False
    telling = len(places) - np.unique(value_codes(formula.target.at(places)), return_counts=True)[1].max()
    usual = _WRONG * len(places)
    return bool(len(wrong) <= min(1 + usual + 2 * math.sqrt(usual), telling / 5))


def _is_series(formula: Bound) -> bool:
    return all(vector is formula.target for vector, _ in references(formula.expression))
