"""Series and copies, which people type, drag or paste as often as they compute them. A formula needs a sign."""

import math
import re
from collections.abc import Sequence

import numpy as np

from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.direction import name_bits, number_bits
from cellogic.tasks.formulas.evidence import Fit, agrees
from cellogic.tasks.formulas.expressions import Expression, numbers_in, operators_in, references

TYPED_SERIES = "a series like this is as often typed"
TYPED_COPY = "a copy like this is as often typed or pasted"

_NAMELESS = re.compile(r"column[ _][A-Z]+|row \d+")
_COUNTER = re.compile(r"\b(?:row|line|week|day|date|month|period|step|time|hour|counter)s?\b", re.IGNORECASE)
_SAMPLE = 500  # places
_SHORTEST_SERIES = 6
_SHORTEST_COPY = (4, 30)  # cells: half the records, within these bounds


def is_copy(expression: Expression) -> bool:
    return isinstance(expression, Term) and expression.name == "cell"


def likelier_than_typing(fits: Sequence[Fit]) -> list[Fit]:
    """A target that is a plain series or copy, typed or not, is no roundabout formula that happens to give the same."""
    plain = [fit for fit in fits if not len(fit.breaks) and len(list(references(fit.expression))) == 1]
    return [fit for fit in fits if all(fit.bits <= other.bits + _head_start(other, fit) for other in plain)]


def _head_start(plain: Fit, rival: Fit) -> float:
    """By how many bits the rival may be longer."""
    [(source, term)] = references(plain.expression)
    if source is plain.target:
        return 20 if is_copy(plain.expression) else 4
    if not is_copy(plain.expression):
        return math.inf
    if source.band is plain.target.band:
        if term.args[1] > 0:
            return math.inf  # it is the next record that copies this one, as an opening balance does
        return 14 if source.is_neighbor else 4
    # A copy of part of another table is often a lookup. So is a copy of all of it, if that is a mere list of pairs.
    is_lookup = any(vector.band is source.band for vector, _ in references(rival.expression))
    is_list = len(source.band.vectors) == 2 < len(plain.target.band.vectors)
    return 4 if is_lookup and not is_list and len(source.filled()) == len(plain.holds) else 20


def typed_doubt(fit: Fit) -> str | None:
    target, read = fit.target, [vector for vector, _ in references(fit.expression)]
    if not read or np.isin(target.live, target.band.records).any():
        return None
    if isinstance(fit.expression, Term) and is_copy(fit.expression):
        return None if _is_linked(target, *fit.expression.args) else TYPED_COPY
    for source in read:
        # TRIM(A2) or IF(A2="","",A2) may do nothing here but copy.
        if source.band is target.band and source is not target and _are_equal(target, source):
            return None if _is_linked(target, source, 0) else TYPED_COPY
    if read == [target]:
        return None if _is_computed_series(fit) else TYPED_SERIES
    if target.band.by_row != target.band.table.by_row and any(
        _are_equal(target, other) for other in target.band.vectors if other.line < target.line
    ):
        return TYPED_COPY  # a record that repeats another
    if all(term.name == "cell" and _step(vector) for vector, term in references(fit.expression)):
        return TYPED_SERIES if _follows_by_chance(fit, read) else None
    return None


def _follows_by_chance(fit: Fit, series: Sequence[Vector]) -> bool:
    """With a constant or two, any even series follows from any other, and so do codes such as K1, K2, K3."""
    target, names = fit.target, list(operators_in(fit.expression))
    if target.cells.is_text.mean() > 0.5:
        return all(_step(vector) == 1 and vector.cells.dates is None for vector in series) and "if" not in names
    is_shifted = any(term.args[1] for _, term in references(fit.expression))
    if not _step(target) or not (is_shifted or any(numbers_in(fit.expression))):
        return False
    return is_shifted or len(names) > 1 or (names[0] in ("add", "subtract") and target.cells.dates is None)


def _is_computed_series(fit: Fit) -> bool:
    """Calendars and growth are computed. Numbers or letters that name the records must stay when those are sorted."""
    target = fit.target
    if len(fit.holds) < _SHORTEST_SERIES:
        return False
    if target.cells.dates is not None or not (_step(target) or target.cells.is_text.mean() > 0.5):
        return True
    if target.band.book.sheets[target.band.sheet].structure.untyped or not _NAMELESS.fullmatch(target.name):
        return bool(_COUNTER.search(target.name))
    after = [vector for vector in target.band.vectors if vector.line == target.line + 1]
    return _step(target) != 1 or not any(vector.cells.is_text.sum() > vector.cells.is_number.sum() for vector in after)


def _is_linked(target: Vector, source: Vector, shift: int) -> bool:
    if source is target or len(target.filled()) < np.clip(len(target.band.records) / 2, *_SHORTEST_COPY):
        return False
    if source.band is target.band and target.band.by_row != target.band.table.by_row:
        return False  # a record that repeats another
    is_text = target.cells.is_text.sum() > target.cells.is_number.sum()
    if source.band is not target.band:
        own, other = name_bits(target.band.sheet), name_bits(source.band.sheet)
        if own > max(other, 0):  # such as "Output" from "Input"; but the labels of a summary are typed
            return len(target.filled()) == len(source.filled()) or target is not target.band.vectors[0]
        return own >= other and source.band.sheet != target.band.sheet and number_bits(source) > 1
    if shift or is_text:
        return shift < 0 and not is_text
    if _format(target) != _format(source):
        return True
    # Neighbors of one kind, such as the months of a plan, are often equal.
    return not source.is_neighbor and not _has_twin(target) and not _has_twin(source)


def _are_equal(target: Vector, source: Vector) -> bool:
    places = target.band.records[:_SAMPLE]
    own, other = target.at(places), source.at(places)
    return bool((agrees(other, own) | (other.blank & (own.blank | (own.numbers == 0)))).all())


def _has_twin(vector: Vector) -> bool:
    places = vector.filled()[:50]
    beside = (other for other in vector.band.vectors if abs(other.line - vector.line) == 1)
    return any(agrees(other.at(places), vector.at(places)).mean() > 0.8 for other in beside)


def _step(vector: Vector) -> float:
    """The step of an even series of numbers, and 0 for anything else."""
    steps = np.diff(vector.at(vector.filled()[:50]).numbers).round(9)
    return float(steps[len(steps) // 2]) if len(steps) > 1 and (steps == steps[len(steps) // 2]).mean() > 0.7 else 0.0


def _format(vector: Vector) -> str:
    row, column = vector.position(int(vector.filled()[-1]))
    formats = vector.band.book.sheets[vector.band.sheet].structure.number_formats.get(column, {})
    return next((code for code, rows in formats.items() if row in rows), "")
