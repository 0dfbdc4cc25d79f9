"""Whether a formula gives a vector's values, and whether that is too good to be chance."""

import math
from dataclasses import dataclass

import numpy as np

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import ENDLESS, Cells, decimals
from cellogic.tasks.formulas.expressions import Expression, bits, evaluate, numbers_in, operators_in, references
from cellogic.tasks.formulas.sideways import telling_places, tried_bits
from cellogic.tasks.formulas.surprise import surprise, value_codes

CONVINCING = 8.0  # bits of evidence beyond the formula's own length
PARTIAL = 20.0  # more bits, for a formula that holds on only some of the cells
APPROXIMATE = "it holds only to the precision shown"

_FIRST_LOOK = 24  # places
_ENOUGH = 2000  # places, past which more prove nothing new
_SHORTEST_RUN = 4
_PLAIN = 14  # bits: a longer formula needs more than its length to convince


@dataclass(frozen=True, eq=False)
class Fit:
    target: Vector
    expression: Expression
    holds: Lines  # the places where the formula gives the stored value
    breaks: Lines  # the filled places where it does not: errors or, with no slack, those outside its runs
    bits: float  # the formula's length
    evidence: float  # what the matches say, less that length
    doubt: str | None = None  # why it is to be reported, and not written


def agrees(computed: Cells, stored: Cells) -> Mask:
    """Where a formula keeps the stored value, float noise aside. An empty text keeps a blank."""
    sizes = np.abs(stored.numbers)
    noise = 1e-12 * sizes + 5e-10 * min(1.0, np.fmax.reduce(sizes, axis=None, initial=0.0) or 1.0)
    same: Mask = np.abs(computed.numbers - stored.numbers) <= noise
    if computed.texts is not None:
        same |= (computed.is_text & (computed.texts == stored.every_text)) | (stored.blank & (computed.texts == ""))
    return same


def is_rounded_half(expression: Expression, places: Lines, stored: Cells) -> Mask:
    """Where ROUND meets an exact half, and either neighbor is stored. Python and R round it to the even one."""
    match expression:
        case Term("round", (inner, float(kept))):
            scale = 10.0 ** np.clip(np.trunc(kept), -ENDLESS, ENDLESS)
            exact, shown = evaluate(inner, places).numbers * scale, stored.numbers * scale
            noise = np.minimum(1e-12 * (np.abs(shown) + 1), 1e-3)
            found: Mask = (np.abs(np.abs(exact - shown) - 0.5) <= noise) & (np.abs(shown - np.rint(shown)) <= noise)
            return found
    return np.zeros(len(places), bool)


def judge(target: Vector, expression: Expression, slack: float = 0.0) -> Fit | None:
    """The fit, if the formula is convincing and gives all the filled cells but a share of `slack`.

    With no slack it may instead hold on long runs of them. One that comes close to every cell is a doubt.
    """
    places = target.filled()
    if len(places) > 4 * _FIRST_LOOK:
        few = places[1 :: len(places) // _FIRST_LOOK]
        computed, stored = evaluate(expression, few), target.at(few)
        if (agrees(computed, stored) | _is_close(computed, stored)).mean() < 0.5:
            return None
    computed, stored = evaluate(expression, places), target.at(places)
    same = agrees(computed, stored)
    if (seeds := _seeds(target, expression, places, same)).any():
        places, computed, stored, same = places[~seeds], computed[~seeds], stored[~seeds], same[~seeds]
    if not len(places):
        return None
    doubt, cost, wrong = None, 0.0, int((~same).sum())
    if wrong <= slack * len(places):
        cost = wrong * math.log2(len(places))
    elif (~(close := same | _is_close(computed, stored))).mean() <= slack:
        same, doubt, cost = close, APPROXIMATE, CONVINCING + 2 * min(len(places), 100)
    elif not slack and not target.band.by_row and (same := _runs(same)).any():
        cost = PARTIAL + np.count_nonzero(np.diff(same)) * math.log2(len(places))
    else:
        return None
    length = bits(expression, target)
    cost += tried_bits(target, expression, length)
    cost += min(max(length - _PLAIN, 0), 2 * _PLAIN)  # long formulas come from wide searches
    evidence = _evidence(target, expression, telling_places(target, expression, places[same][:_ENOUGH]), length) - cost
    if evidence < CONVINCING:
        return None
    return Fit(target, expression, places[same], places[~same], length, evidence, doubt)


def _seeds(target: Vector, expression: Expression, places: Lines, same: Mask) -> Mask:
    """A formula that reads the place before need not give the first cell of a block, which is where it starts from."""
    seeds = np.zeros(len(places), bool)
    for vector, term in references(expression):
        if term.name == "cell" and (shift := term.args[1]) and vector.band is target.band:
            if vector is target:
                seeds |= ~np.isin(places + shift, places) & (~same | target.at(places + shift).blank)
            else:
                seeds |= ~np.isin(places + shift, target.band.records) & ~same
    return seeds if 2 * seeds.sum() <= len(places) else np.zeros(len(places), bool)


def _is_close(computed: Cells, stored: Cells) -> Mask:
    """Within one in the last digit that the stored values show, if they show three digits or more."""
    numbers = stored.numbers[stored.is_number][:_FIRST_LOOK]
    gaps = np.abs(computed.numbers - stored.numbers)
    if len(numbers) < _SHORTEST_RUN or not (gaps < 0.011 * np.abs(stored.numbers)).any() or stored.dates is not None:
        return np.zeros(len(stored), bool)
    unit = 10.0 ** -min(int(decimals(numbers).max()), ENDLESS - 2)
    close: Mask = (gaps < unit * (0.999 if unit == 1 else 1.001)) & (np.ptp(numbers) >= 100 * unit)
    return close


def _runs(same: Mask) -> Mask:
    """The matches that lie in a few long runs, if those are half of all or more."""
    edges = np.flatnonzero(np.diff(same, prepend=False, append=False))
    lengths = edges[1::2] - edges[::2]
    is_long = lengths >= _SHORTEST_RUN
    runs = np.zeros(len(same), bool)
    if 2 * lengths[is_long].sum() >= len(same) and len(lengths) <= 2 + len(same) // 20:
        runs[same] = np.repeat(is_long, lengths)
    return runs


def _evidence(target: Vector, expression: Expression, places: Lines, length: float) -> float:
    matched = target.at(places)
    if len(target.band.places) == 1:
        return _total_bits(matched) - length
    evidence = surprise(matched) + _blank_bits(target, expression) - length
    if evidence < CONVINCING or next(operators_in(expression), None) is None:
        return evidence
    is_fitted = length > _PLAIN and any(number not in (0, 1) for number in numbers_in(expression))
    for vector, term in dict(references(expression)).items():
        if term.name in ("cell", "across") and vector.band is target.band:
            read = vector.at(places + (term.args[1] if term.name == "cell" else 0))
            # A few constants can bridge any few gaps between the target and an input.
            if is_fitted and (read.is_number & matched.is_number).mean() > 0.7:
                gaps = Cells.of_numbers(matched.numbers - read.numbers)
                if value_codes(gaps).any():
                    evidence = min(evidence, surprise(gaps) - length + 2 * CONVINCING)
            # Where the target mostly just repeats an input, the other cells must pay for the rest of the formula.
            differs = ~agrees(read, matched)
            if 0 < differs.mean() < 0.3:
                distinct = len(set(value_codes(matched[differs]).tolist()))
                rest = surprise(matched[differs]) + differs.sum() * math.log2(len(places) / differs.sum())
                evidence = min(evidence, rest + 8 * min(distinct, 2) - length + CONVINCING)
    return evidence


def _blank_bits(target: Vector, expression: Expression) -> float:
    """What a formula earns by giving an empty text just where the target is blank."""
    records = target.band.records[:_ENOUGH]
    blank = target.at(records).blank
    if blank.sum() < 2 or (~blank).sum() < 3 or "if" not in operators_in(expression):
        return 0.0
    if not (evaluate(expression, records[blank]).every_text == "").all():
        return 0.0
    return surprise(Cells.of_numbers(blank.astype(float)))


def _total_bits(total: Cells) -> float:
    """One figure is little evidence, but a total line is where one expects a total."""
    digits = f"{abs(total.numbers[0]):.8e}".partition("e")[0].replace(".", "").rstrip("0")
    return 12 + 3.3 * len(digits) if digits else 0.0
