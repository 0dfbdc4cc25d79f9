"""The formulas that hold but for a few mistakes."""

import math
from collections.abc import Sequence

import numpy as np

from cellogic.engines import Deadline
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.blame import Repairs, blame
from cellogic.tasks.formulas.evidence import Fit
from cellogic.tasks.formulas.expressions import references
from cellogic.tasks.formulas.feet import mistyped_totals
from cellogic.tasks.formulas.learning import learn_upstream
from cellogic.tasks.formulas.model import bind_all
from cellogic.tasks.formulas.naming import Directory
from cellogic.tasks.formulas.rules import Bound, Rule, computed
from cellogic.tasks.formulas.sketch import Sketch
from cellogic.tasks.formulas.surprise import value_codes
from cellogic.tasks.formulas.typed import TYPED_COPY, is_copy

_SLACK = 0.15  # of a formula's cells may break it while it is searched for, since its inputs have wrong cells too
_WRONG = 0.02  # of its cells may be wrong in the end
_ROUNDS = 3
_MANY = 60  # cells


def nearly_holding(
    sketch: Sketch, directory: Directory, deadline: Deadline, rounds: int = _ROUNDS
) -> tuple[list[Bound], Repairs]:
    """One wrong cell spoils every total over its column, so the search runs again with the faults put right."""
    formulas, repairs = list[Bound](), Repairs()
    bands: Sequence[Band] = directory.bands
    for _ in range(rounds):
        fits, names = learn_upstream(sketch.search(bands, deadline, _SLACK), _outweighs_its_breaks), Directory(bands)
        if formulas and deadline.passed:
            break
        rules = [Rule.of(fit, names, breaks_are_errors=True) for fit in fits]
        earlier, (formulas, repairs) = formulas, _plausible(bind_all(rules, directory)[0])
        if not repairs.faults or len(formulas) <= len(earlier):
            break
        bands = repairs.bands(directory.bands)
    targets = set(sketch.search(directory.bands, deadline, _SLACK).targets)
    totals = mistyped_totals(directory.bands, {each.target: each.expression for each in formulas})
    if added := [Rule.of(fit, directory).bind(directory) for fit in totals if fit.target in targets]:
        return formulas + added, blame(formulas + added)
    return formulas, repairs


def _outweighs_its_breaks(fit: Fit) -> bool:
    """On a short table, some long formula nearly holds by chance, and a column may mostly equal its neighbor."""
    if not len(fit.breaks):
        return True
    if fit.doubt == TYPED_COPY or (is_copy(fit.expression) and len(fit.holds) < _MANY):
        return False
    return len(fit.holds) >= _MANY or fit.bits <= 6 + 3.5 * math.log2(1 + len(fit.holds) / len(fit.breaks))


def _plausible(formulas: Sequence[Bound]) -> tuple[list[Bound], Repairs]:
    """Those whose exceptions are so few that they are mistakes, and not cases that the formula does not cover."""
    formulas = [each for each in formulas if is_series(each) or not _counts(each.target)]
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
    if is_series(formula):  # after a mistake the count goes on as before, but after a gap it does not
        following = np.intersect1d(wrong + 1, places)
        stored = computed(formula.rule, formula.expression, following)
        if formula.rule.keeps(stored, formula.target.at(following)).any():
            return False
    telling = len(places) - np.unique(value_codes(formula.target.at(places)), return_counts=True)[1].max()
    usual = _WRONG * len(places)
    return bool(len(wrong) <= min(1 + usual + 2 * math.sqrt(usual), telling / 5))


def is_series(formula: Bound) -> bool:
    return all(vector is formula.target for vector, _ in references(formula.expression))


def _counts(vector: Vector) -> bool:
    """Two columns that count from 1 are equal by chance, and will differ in the next file."""
    steps = np.diff(vector.at(vector.band.records).numbers)
    return len(steps) > 1 and bool((steps == 1).mean() > 0.9)
