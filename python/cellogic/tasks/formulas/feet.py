"""The line of totals under a table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.cells import decimals
from cellogic.tasks.formulas.evidence import Fit
from cellogic.tasks.formulas.expressions import Expression, evaluate

SUMMARIES = ("sum", "average", "max", "min", "count")


def columns_above(bands: Sequence[Band]) -> dict[Vector, Vector]:
    """For each cell under a column of figures, that column."""
    tall = [band for band in bands if not band.by_row and len(band.records) > 1]
    columns = {(band.table, vector.line): vector for band in tall for vector in band.vectors}
    feet = (vector for band in bands if len(band.places) == 1 and not band.by_row for vector in band.vectors)
    return {
        foot: column
        for foot in feet
        if (column := columns.get((foot.band.table, foot.line)))
        and column.band.places.stop <= foot.band.places.start
        and column.cells.is_number.sum() > 1
    }


def by_column(fits: Sequence[Fit], bands: Sequence[Band]) -> Iterator[Fit]:
    """A row that sums up all the records becomes a total for each column, which a file of any length can have."""
    above = columns_above(bands)
    feet = {(foot.band.table, *foot.position(foot.band.places.start)): foot for foot in above}
    for fit in fits:
        match fit.expression:
            case Term(name, (Term("across", (rows,)),)) if name in SUMMARIES and fit.target.band.by_row:
                own = [feet.get((fit.target.band.table, fit.target.line, place)) for place in fit.holds.tolist()]
                summed = range(rows[0].line, rows[-1].line + 1)
                whole = [foot for foot in own if foot and above[foot].band.places == summed]
                if len(whole) == len(own) and not len(fit.breaks) and not fit.doubt:
                    for foot in whole:
                        total = Term(name, Term("whole", above[foot]))
                        yield replace(fit, target=foot, expression=total, holds=foot.band.records)
                    continue
        yield fit


def mistyped_totals(bands: Sequence[Band], formulas: dict[Vector, Expression]) -> Iterator[Fit]:
    """A wrong total has no right cells to learn from. It is known by the sums beside it, or by its digits."""
    above = columns_above(bands)
    sums = {foot: Term("sum", Term("whole", column)) for foot, column in above.items()}
    lines_of_sums = {foot.band for foot, total in sums.items() if formulas.get(foot) == total}
    for foot, column in above.items():
        places, figures = foot.band.records, column.cells.numbers[column.cells.is_number]
        stored, total = foot.cells.numbers[0], evaluate(sums[foot], places).numbers[0]
        # An average, a ratio or a closing balance lies among the figures above it.
        if foot in formulas or len(foot.live) or math.isnan(total) or figures.min() <= stored <= figures.max():
            continue
        shown = int(decimals(figures[:200]).max())
        is_rounding = shown > 0 and abs(stored - total) <= 10.0**-shown * math.sqrt(len(figures))
        is_slip = _is_slip(f"{stored:.{shown}f}", f"{total:.{shown}f}")
        if column.cells.dates is None and not is_rounding and (foot.band in lines_of_sums or is_slip):
            yield Fit(foot, sums[foot], places, places[:0], 0, 0)


def _is_slip(typed: str, right: str) -> bool:
    """One wrong digit of four or more, or two neighbors swapped."""
    if len(typed) != len(right) or len(right.replace(".", "").strip("-0")) < 4:
        return False
    wrong = np.flatnonzero([one != other for one, other in zip(typed, right, strict=True)])
    return len(wrong) == 1 or (len(wrong) == 2 and np.ptp(wrong) == 1 and sorted(typed) == sorted(right))
