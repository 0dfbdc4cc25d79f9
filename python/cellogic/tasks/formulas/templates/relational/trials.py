"""Trying a formula on a few rows, and finishing it with the rounding or the guard that the other rows call for."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import constant
from cellogic.tasks.formulas.evidence import agrees
from cellogic.tasks.formulas.expressions import Expression, evaluate
from cellogic.tasks.formulas.operators.matching import strict
from cellogic.tasks.formulas.templates.relational.facts import Facts

_FEW = 48  # rows


def finished(facts: Facts, target: Vector, formula: Expression) -> Expression | None:
    """The formula in a form that gives the target's cells, or None."""
    places = target.filled()
    few = places[:: 1 + len(places) // _FEW]
    computed, stored = evaluate(formula, few), target.at(few)
    same = agrees(computed, stored)
    tolerance = facts.profiles[target.band].tolerances[target.band.vectors.index(target)]
    close = np.abs(computed.numbers - stored.numbers) <= tolerance * (1 + 1e-9)
    if tolerance and (close & ~same).sum() > facts.wrong_share / 2 * len(few):
        formula, same = Term("round", formula, float(round(np.log10(0.5 / tolerance)))), same | close
    if same.sum() < 2 or (same | computed.is_error).mean() < 0.6:
        return None
    formula = _with_header(target, formula)
    allowed = facts.search.slack * len(places)
    wrong = _wrong(target, formula, places)
    best = formula, len(wrong)
    # With errors in the data, one odd cell is an error and no reason for a guard.
    if len(wrong) > (2 if allowed else 0):
        value, count = _commonest(target, wrong)
        for guarded in _guarded(formula, value) if len(wrong) - count <= allowed and count > bool(allowed) else ():
            if (left := len(_wrong(target, guarded, places))) < best[1]:
                best = guarded, left
    return best[0] if best[1] <= (max(1, allowed) if allowed else 0) else None


def _with_header(target: Vector, formula: Expression) -> Expression:
    """In a cross-tab, the last criterion is the header over the target, and not a constant."""
    if not isinstance(formula, Term) or not formula.name.endswith("_ifs") or isinstance(formula.args[-1], Term):
        return formula
    header, criterion = target.padded[:1], formula.args[-1]
    if strict(header)[0] != strict(constant(criterion, 1))[0] or target.band.places.start < 2:
        return formula
    return Term(formula.name, *formula.args[:-1], Term("fixed", target, target.band.places.start - 1))


def _wrong(target: Vector, formula: Expression, places: Lines) -> Lines:
    return places[~agrees(evaluate(formula, places), target.at(places))]


def _commonest(target: Vector, places: Lines) -> tuple[str | float, int]:
    cells = target.at(places)
    values = [
        number if text is None else text for text, number in zip(cells.every_text, cells.numbers.tolist(), strict=True)
    ]
    return Counter(values).most_common(1)[0]


def _guarded(formula: Expression, value: str | float) -> Iterator[Term]:
    """The formula with a value for where its key is missing from the other table, or is blank."""
    search = _keyed_part(formula)
    if search is None or value != value:
        return
    at = 0 if search.name.startswith("count") else 1
    keys, key = search.args[at : at + 2]
    if search is formula and search.name in ("lookup", "lookup_by_two"):
        yield Term(f"{search.name}_or", *search.args, value)
    yield Term("if", Term("equal", key, ""), value, formula)
    if search.name == "range_lookup":
        yield Term("if", Term("less", key, Term("min", keys)), value, formula)
    else:
        found = Term("count_ifs", *search.args[at:]) if len(search.args) > at + 2 else Term("count_if", keys, key)
        yield Term("if", Term("equal", found, 0.0), value, formula)


def _keyed_part(formula: Expression) -> Term | None:
    if not isinstance(formula, Term):
        return None
    if formula.name in ("lookup", "lookup_by_two", "range_lookup") or formula.name.endswith(("_if", "_ifs")):
        return formula
    return next(filter(None, map(_keyed_part, formula.args)), None)
