"""Whether a formula gives a vector's values, and whether that is too good to be chance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cellogic.cells.grid import Lines
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells, Mask
from cellogic.tasks.formulas.expressions import Expression, bits, evaluate, references

CONVINCING = 8.0  # bits of evidence beyond the formula's own length
_FIRST_LOOK = 24  # places
_ENOUGH = 200  # distinct values, past which more prove nothing new


@dataclass(frozen=True, eq=False)
class Fit:
    target: Vector
    expression: Expression
    holds: Lines  # the places where the formula gives the stored value
    breaks: Lines  # the filled places where it does not
    bits: float  # the formula's length
    evidence: float  # what the matches say, less that length


def agrees(computed: Cells, stored: Cells) -> Mask:
    """Where a formula keeps the stored value. An empty text keeps a blank."""
    same: Mask = np.isclose(computed.numbers, stored.numbers, rtol=1e-11, atol=1e-11)
    if computed.texts is not None:
        same |= (computed.is_text & (computed.texts == stored.every_text)) | (stored.blank & (computed.texts == ""))
    return same


def judge(target: Vector, expression: Expression, slack: float = 0.0) -> Fit | None:
    """The fit, if the formula gives all the filled cells but a share of `slack`, and is convincing.

    A formula that reads the previous place need not give the first cell, which is where it starts from.
    """
    places = target.band.records[~target.at(target.band.records).blank]
    if any(term.name == "cell" and term.args[1] < 0 and v.band is target.band for v, term in references(expression)):
        places = places[1:]
    if len(places) > 4 * _FIRST_LOOK:
        few = places[:: len(places) // _FIRST_LOOK]
        if (~agrees(evaluate(expression, few), target.at(few))).mean() > (0.3 if slack else 0):
            return None
    same = agrees(evaluate(expression, places), target.at(places))
    if not len(places) or (~same).mean() > slack:
        return None
    length = bits(expression, target)
    evidence = _surprise(target.at(places[same])) - length - (~same).sum() * np.log2(len(places))
    return Fit(target, expression, places[same], places[~same], length, evidence) if evidence >= CONVINCING else None


def _surprise(matched: Cells) -> float:
    """How many bits it would take to guess these values. A value that repeats is far easier the second time."""
    values = matched.numbers if matched.texts is None else np.where(matched.is_text, matched.texts, matched.numbers)
    counts = np.bincount(pd.factorize(values[: 10 * _ENOUGH])[0])
    order = -float((counts * np.log2(counts / counts.sum())).sum()) if len(counts) else 0.0
    numbers = np.unique(matched.numbers[matched.is_number][:_ENOUGH])
    digits = [len(f"{abs(number):.5e}".partition("e")[0].replace(".", "").rstrip("0")) for number in numbers]
    novelty = 2.5 * sum(sorted(digits)[:-1]) + 6 * max(0, len(counts) - len(numbers) - 1)
    return min(order, 3.0 * _ENOUGH) / 2 + novelty
