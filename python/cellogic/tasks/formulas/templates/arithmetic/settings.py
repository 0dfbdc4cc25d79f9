"""Constants that a cell of the sheet is unmistakably there to hold, such as a tax rate beside the table."""

from collections import Counter
from functools import cached_property

import numpy as np

from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import digits
from cellogic.tasks.formulas.expressions import Expression
from cellogic.tasks.formulas.search import Search
from cellogic.tasks.formulas.templates.arithmetic.writing import to_digits

_MOST_SETTINGS = 8  # numbers in one vector; more are data
_ARITHMETIC = ("add", "subtract", "multiply", "divide", "min", "max")
_ROUNDING = ("round", "round_up", "round_down", "int", "ceiling", "floor", "mround")


class Settings:
    """The telling numbers that stand just once in the short lists of a sheet."""

    def __init__(self, search: Search, sheet: str) -> None:
        self._search, self._sheet = search, sheet

    @cached_property
    def _cells(self) -> dict[float, tuple[Vector, int]]:
        found = [
            (to_digits(vector.cells.numbers[at], 12), (vector, band.places.start + int(at)))
            for band in self._search.bands
            if band.sheet == self._sheet and not band.by_row
            for vector in band.vectors
            if vector in self._search.inputs and not vector.is_neighbor
            if vector.cells.is_number.sum() <= _MOST_SETTINGS
            for at in np.flatnonzero(vector.cells.is_number)
        ]
        counts = Counter(number for number, _ in found)
        # Whole numbers of one or two digits are everywhere.
        return {n: at for n, at in found if counts[n] == 1 and (n % 1 or digits(n) > 2) and n != 0.5}

    def placed(self, expression: Expression, target: Vector) -> Expression:
        """The expression with fixed cells for the constants that have one."""
        if not isinstance(expression, Term):
            return self._cell(float(expression), target) or expression
        if expression.name in _ROUNDING:
            return Term(expression.name, self.placed(expression.args[0], target), *expression.args[1:])
        if expression.name not in _ARITHMETIC:
            return expression
        parts = [self.placed(part, target) for part in expression.args]
        factor = parts[-1] if expression.name in ("multiply", "divide") else None
        if isinstance(factor, float) and 0 < factor < 2 and (rate := self._cell(round(abs(factor - 1), 12), target)):
            parts[-1] = Term("add" if factor > 1 else "subtract", 1.0, rate)
        return Term(expression.name, *parts)

    def _cell(self, number: float, target: Vector) -> Term | None:
        vector, place = self._cells.get(to_digits(number, 12), (None, 0))
        if vector is None or (vector.band.table is target.band.table and vector.cells.is_number.sum() > 2):
            return None
        return None if vector is target else Term("fixed", vector, place)
