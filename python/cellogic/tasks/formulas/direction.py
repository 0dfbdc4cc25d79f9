"""Which way a relation was computed: Total = A + B, or A = Total - B. The values hold either way, but leave clues."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import ENDLESS, decimals
from cellogic.tasks.formulas.evidence import CONVINCING, Fit
from cellogic.tasks.formulas.expressions import bits, numbers_in, operators_in, references
from cellogic.tasks.formulas.footprints import Lanes
from cellogic.tasks.formulas.records import TOTAL_WORD

_CLEAR = 1.0  # bits by which a formula must beat its reverse
_SAMPLE = 200
_EXACT = {"add", "subtract", "multiply", "divide", "sum", "product"}
_ROUNDINGS = {"round", "round_up", "round_down", "int"}
_RESULT = re.compile(
    r"total|\bsum\b|balance|\bnet\b|diff|varian|profit|margin|remain|result|output|average|\bavg\b|cumul|calc|formula"
    r"|%|percent|ratio\b|\bper\b|summe|gesamt|saldo|expected|helper|summary|report",
    re.IGNORECASE,
)
_SOURCE = re.compile(
    r"\binput|\braw\b|\bdata|source|master|\bqty\b|quantity|unit (?:price|cost)|opening", re.IGNORECASE
)


class Clues:
    """Bits for or against each formula, beyond its length. An instance remembers what it saw of each vector."""

    def __init__(self) -> None:
        self._computed = cache(_looks_computed)
        self.cost = cache(self._cost)
        self._decimals = cache(lambda vector: decimals(_sample(vector)))

    def _cost(self, fit: Fit) -> float:
        inputs = {vector for vector, _ in references(fit.expression)} - {fit.target}
        cost = fit.bits - self._computed(fit.target)
        # A constant's digits make a coincidence likelier, but people write =B2*1.25 sooner than =C2-B2+C2.
        cost -= sum(max(bits(number, fit.target) - 3, 0) for number in numbers_in(fit.expression) if _is_short(number))
        uses = [vector for vector, _ in references(fit.expression)]
        cost += 0 if "if" in operators_in(fit.expression) else 2 * min(len(uses) - len(set(uses)), 2)
        if sheets := {vector.band.sheet for vector in inputs} - {fit.target.band.sheet}:
            cost += max(map(name_bits, sheets)) / 2 - name_bits(fit.target.band.sheet) / 2
        if isinstance(fit.expression, Term) and fit.expression.name == "divide":
            cost += 2 * (isinstance(divisor := fit.expression.args[1], float) and not divisor.is_integer())
        ahead = (v for v, t in references(fit.expression) if t.name == "cell" and t.args[1] >= 0)
        if any(_is_later(v, fit.target) for v in ahead):
            # A later "add or subtract" can be read backwards twice: ABS gives the amount, and IF the case.
            cost += 2 + 24 * ("abs" in operators_in(fit.expression)) + 6 * ("if" in operators_in(fit.expression))
        return cost + 8 * self.undoes(fit)

    def undoes(self, fit: Fit) -> bool:
        """Whether it makes round figures of endless ones, which is only likely if those were computed from them."""
        names = set(operators_in(fit.expression))
        if not names or not names <= _EXACT or not len(own := self._decimals(fit.target)) or own.max() > 4:
            return False
        read = [self._decimals(vector) for vector, _ in references(fit.expression)]
        endless = [places for places in read if len(places) and (places == ENDLESS).mean() > 0.3]
        return len(endless) == 1 and not fit.target.band.by_row

    def _is_cut_from_later(self, fit: Fit) -> bool:
        read = {vector for vector, _ in references(fit.expression)}
        is_cut = len(read) == 1 and all(_is_later(v, fit.target) and v.cells.is_text.mean() > 0.5 for v in read)
        return is_cut and fit.target.cells.texts is not None and self._computed(fit.target) <= 0

    def doubted(self, chosen: Sequence[Fit], fits: Sequence[Fit]) -> list[Fit]:
        """The chosen formulas, with a doubt on each that might as well run the other way."""
        lanes = Lanes()
        explained = {lanes.of(fit.target) for fit in chosen}
        reverses: dict[tuple[int, int], Fit] = {}
        for rival in sorted(fits, key=self.cost, reverse=True):
            if not rival.doubt:
                reverses |= {(lanes.of(v), lanes.of(rival.target)): rival for v, _ in references(rival.expression)}

        def doubt(fit: Fit) -> str | None:
            if self.undoes(fit):
                return "its inputs look computed from it"
            if _is_fitted(fit):
                return "its constants are fitted to rounded figures, and others would do as well"
            if _oddities(fit) > 1:
                return "it is not the kind of formula that people fill in"
            for vector, _ in references(fit.expression):
                rival = reverses.get((lanes.of(fit.target), lanes.of(vector)))
                if not rival or vector is fit.target or rival in chosen or len(rival.breaks) > len(fit.breaks):
                    continue
                # A later vector that has another formula may have this one as well, and then this is its echo.
                is_free, is_later = lanes.of(vector) not in explained, _is_later(vector, fit.target)
                if self.cost(rival) < self.cost(fit) + (_CLEAR if is_free else -_CLEAR if is_later else -math.inf):
                    return f"{rival.target.name} may as well be computed from it"
            return "it stands before the text that it would be cut from" if self._is_cut_from_later(fit) else None

        return [fit if fit.doubt else replace(fit, doubt=doubt(fit)) for fit in chosen]


def _is_fitted(fit: Fit) -> bool:
    """Coarse rounding hides the true constants, so a line with two long ones only passes near the values."""
    long = [number for number in numbers_in(fit.expression) if float(f"{number:.2g}") != number]
    if len(long) < 2 or all(map(_is_short, long)) or not len(numbers := _sample(fit.target)):
        return False
    is_coarse = np.ptp(numbers) * 10.0 ** decimals(numbers).max() < 1000
    return bool(is_coarse) and isinstance(fit.expression, Term) and fit.expression.name in _ROUNDINGS


def _oddities(fit: Fit) -> int:
    """Real formulas have any one of these traits, but what has two is mostly a pattern in typed values."""
    target, band, has_cases = fit.target, fit.target.band, "if" in operators_in(fit.expression)
    if len(target.live):
        return 0
    near = [(v, term) for v, term in references(fit.expression) if v.band is band and term.name == "cell"]
    is_sideways = band.by_row and not band.table.by_row
    traits = [
        len(fit.breaks) > 0.1 * len(fit.holds) or 2 * len(fit.holds) < len(band.records),
        bool(near) and all(_is_later(vector, target) for vector, _ in near) and near[0][1].args[1] == 0,
        not is_sideways and any(term.args[1] and vector is not target for vector, term in near),
        fit.bits > 20 and not has_cases and any(number % 1 for number in numbers_in(fit.expression)),
        is_sideways,
        is_sideways and has_cases,
        is_sideways and len(near) > 2 and fit.evidence < 3 * CONVINCING,  # any three of many short rows may add up
    ]
    return sum(traits)


def _is_later(vector: Vector, target: Vector) -> bool:
    return vector.band is target.band and vector.line > target.line


def _is_short(number: float) -> bool:
    return float(f"{number:.3g}") == number


def _looks_computed(vector: Vector) -> float:
    return name_bits(vector.name) + number_bits(vector) + 20 * bool(np.isin(vector.live, vector.band.records).any())


def number_bits(vector: Vector) -> float:
    """How far the figures themselves look computed: by float noise, many decimals or a minus."""
    numbers = _sample(vector)
    if not len(numbers) or vector.cells.dates is not None:
        return 0.0
    places = decimals(numbers)
    short = numbers[places < ENDLESS]
    is_noisy = any(float(f"{number:.12g}") != number for number in short.tolist())  # nobody types 0.30000000000000004
    return 4 * is_noisy + 0.4 * min(max(int(places.max()) - 2, 0), 3) + 1.5 * bool((numbers < 0).any())


def name_bits(name: str) -> float:
    return (
        2.5 * bool(_RESULT.search(name))
        + 4 * bool(TOTAL_WORD.fullmatch(name.strip()))
        - 1.5 * bool(_SOURCE.search(name))
    )


def _sample(vector: Vector) -> Floats:
    cells = vector.at(vector.band.records[:_SAMPLE])
    return cells[cells.is_number & (cells.numbers != 0)].numbers
