"""IF, nested or not, and guards round other formulas.

The branches come first: a few simple formulas of which one is right at each row. Then come the tests that tell those
rows apart. Both are learned on a sample, which takes in the rows where the result fails, until none does.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.evidence import agrees
from cellogic.tasks.formulas.expressions import Expression, bits, evaluate, operators_in
from cellogic.tasks.formulas.operators.logic import LABEL_DISCOUNT
from cellogic.tasks.formulas.search import Proposal, Search
from cellogic.tasks.formulas.templates import arithmetic, texts
from cellogic.tasks.formulas.templates.conditions.branches import Branch, covering, simple_branches
from cellogic.tasks.formulas.templates.conditions.chance import is_convincing, stands_out
from cellogic.tasks.formulas.templates.conditions.rules import learn_rules
from cellogic.tasks.formulas.templates.conditions.sample import Sample
from cellogic.tasks.formulas.templates.conditions.tests import Tests
from cellogic.tasks.formulas.templates.scope import spread

_FEWEST_ROWS = 5
_ROWS, _ROWS_WITH_ERRORS = 160, 600
_ROUNDS = 5
_MOST_CLOSER_LOOKS = 3  # that find nothing, in one search: each asks the other families about a part of a target


def proposals(search: Search) -> Iterator[Proposal]:
    samples: dict[Band, Sample] = {}
    finder = _Finder(search)
    for target in search.targets:
        band = target.band
        if search.deadline.passed:
            return
        if len(band.records) < _FEWEST_ROWS:
            continue
        if band not in samples:
            places = spread(band.records, _ROWS_WITH_ERRORS if search.slack else _ROWS)
            samples[band] = Sample(places, [vector for vector in band.vectors if vector in search.inputs])
        yield from (Proposal(target, expression) for expression in finder.expressions(target, samples[band]))


class _Finder:
    def __init__(self, search: Search) -> None:
        self._search, self._looks = search, _MOST_CLOSER_LOOKS

    def expressions(self, target: Vector, sample: Sample) -> Iterator[Expression]:
        fits = sorted(self._search.fits.get(target, ()), key=lambda fit: (len(fit.breaks), fit.bits))
        stored = sample.cells(target)
        if fits and not stored.blank.any() and len(fits[0].breaks) < 3:
            return
        known = [fit.expression for fit in fits[:2]]
        # A blank is an empty text that the formula gave, or else a cell that it was never put in.
        for with_blanks in (True, False) if stored.blank.any() and not fits else (True,):
            if (found := self._refined(target, sample, known, with_blanks)) is not None:
                yield (labelled := _labelled(found, target))
                yield from _shorter(labelled)
                return

    def _refined(self, target: Vector, sample: Sample, known: list[Expression], with_blanks: bool) -> Expression | None:
        for _ in range(_ROUNDS):
            with np.errstate(all="ignore"):
                found = self._learned(target, sample, known, with_blanks)
            if found is None:
                return None
            places = _in_use(target, with_blanks)
            wrong = places[~agrees(evaluate(found, places), target.at(places))]
            if not len(wrong):
                return found
            if self._search.slack:
                return found if len(wrong) <= self._search.slack * len(places) else None
            if not len(fresh := np.setdiff1d(wrong, sample.places)):
                return None
            sample = Sample(np.union1d(sample.places, spread(fresh, _ROWS)), sample.inputs)
        return None

    def _learned(self, target: Vector, sample: Sample, known: list[Expression], with_blanks: bool) -> Expression | None:
        stored = sample.cells(target)
        rows = ~stored.is_error & (~stored.blank | (with_blanks & (sample.places <= _last_filled(target))))
        if rows.sum() < _FEWEST_ROWS or (rows & ~stored.blank).sum() < 3:
            return None
        spare = int(self._search.slack * rows.sum() / 2)
        branches = [_branch(expression, target, sample) for expression in known] + simple_branches(target, sample)
        chosen, left = covering(branches, rows, spare)
        tests = None
        if left.sum() > 2 * spare:
            # The rest may be a longer formula, if some test sets it apart from a branch that is common.
            # Where only blanks are set apart, the other families have seen the rest already.
            common = [branch for branch in chosen[:3] if (rows & branch.right).sum() >= max(3, rows.sum() / 20)]
            if self._looks <= 0 or all(branch.expression == "" for branch in common):
                return None
            tests = Tests(target, sample)
            chosen = _set_apart(common, target, rows, tests, spare)
            left = rows & ~np.any([np.zeros_like(rows), *(branch.right for branch in chosen)], axis=0)
            if all(branch.expression == "" for branch in chosen) or left.sum() < 4:
                return None
            if (longer := self._longer(target, sample, left, spare)) is None:
                return None
            known.append(longer.expression)
            chosen.append(longer)
        if len(chosen) < 2:
            return None
        found = learn_rules(chosen, rows, tests or Tests(target, sample), spare)
        return found.expression if found and is_convincing(found, target, sample, rows) else None

    def _longer(self, target: Vector, sample: Sample, rows: Mask, spare: int) -> Branch | None:
        self._looks -= 1
        families = (texts,) if sample.cells(target).is_text[rows].all() else (arithmetic, texts)
        found = chain.from_iterable(f.expressions_for(target, sample.places[rows], self._search) for f in families)
        branches = (_branch(expression, target, sample) for expression in islice(found, 40))
        right = [branch for branch in branches if (rows & ~branch.right).sum() <= spare]
        self._looks += bool(right)
        return min(right, key=lambda branch: bits(branch.expression, target), default=None)


def _branch(expression: Expression, target: Vector, sample: Sample) -> Branch:
    return Branch(expression, agrees(evaluate(expression, sample.places), sample.cells(target)))


def _set_apart(branches: Sequence[Branch], target: Vector, rows: Mask, tests: Tests, spare: int) -> list[Branch]:
    """Those of the branches whose rows a test picks out."""
    apart = []
    for branch in branches:
        found = learn_rules([branch, Branch("any other", ~branch.right)], rows, tests, spare)
        if found and len(found.rules) == 1 and stands_out(found.rules[0].test, target, rows):
            apart.append(branch)
            rows = rows & ~branch.right
    return apart


def _last_filled(target: Vector) -> int:
    return target.band.places.stop - 1 - int(target.cells.blank[::-1].argmin())


def _in_use(target: Vector, with_blanks: bool) -> Lines:
    records = target.band.records
    return records[records <= _last_filled(target)] if with_blanks else target.filled()


def _labelled(expression: Expression, target: Vector) -> Expression:
    if isinstance(expression, str) and bits(expression, target) > LABEL_DISCOUNT:
        return Term("label", expression)
    if isinstance(expression, Term) and expression.name in ("if", "and", "or", "equal", "unequal", "contains"):
        return Term(expression.name, *(_labelled(argument, target) for argument in expression.args))
    return expression


def _shorter(expression: Expression) -> Iterator[Expression]:
    """The same choice as an idiom: the first filled cell of two, a sign, or a guard against dividing by nothing."""
    match expression:
        case Term("if", (Term("equal", (first, "")), Term() as second, kept)) if kept == first:
            yield Term("first_filled", first, second)
        case Term("if", (test, Term("negate", (Term("cell") as amount,)), kept)) if kept == amount:
            yield Term("signed", test, amount)
        case Term("if", (Term(), first, second)) if isinstance(first, Term) != isinstance(second, Term):
            value, fallback = (first, second) if isinstance(first, Term) else (second, first)
            names = set(operators_in(value))
            # Other operators also give an error where we cannot be sure of their value.
            if "divide" in names and names <= {"add", "subtract", "multiply", "divide", "round"}:
                yield Term("iferror", value, fallback)
