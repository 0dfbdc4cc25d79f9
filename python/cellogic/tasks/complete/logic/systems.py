"""Gaps that no formula gives alone, but several give together, such as two numbers with a known sum and difference."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.logic.ties import Formula, Tie
from cellogic.tasks.complete.slots import Slot
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.expressions import operators_in

_SMOOTH = {"add", "subtract", "multiply", "divide", "negate", "power", "sum", "average", "product", "sum_product"}
_NOISE = 1e-9


def solved_together(
    slots: Mapping[Vector, Slot], ties: Sequence[Tie], known: Known
) -> Iterator[tuple[Vector, Lines, Floats, Formula]]:
    """A record's formulas that are linear in its gaps are solved as one system. Each find names one of them."""
    smooth = [
        tie
        for tie in ties
        if isinstance(tie, Formula) and not tie.reads_afar and not tie.rule.within
        if _SMOOTH.issuperset(operators_in(tie.expression))
    ]
    for band in dict.fromkeys(tie.target.band for tie in smooth):
        own, records = [tie for tie in smooth if tie.target.band is band], band.records
        if len(own) < 2:
            continue
        waiting = sum(tie.value(known, records).is_error & known.at(tie.target, records).is_number for tie in own)
        if len(places := records[np.asarray(waiting) >= 2]):
            named = [v for v in band.vectors if any(v is tie.target or v in tie.reads for tie in own)]
            columns = [slots[v] for v in named if len(slots[v].seen) and known.at(v, places).is_error.any()]
            for slot, numbers in zip(columns, _solved(columns, own, known, places), strict=True):
                tie = next(tie for tie in own if slot.vector is tie.target or slot.vector in tie.reads)
                yield slot.vector, places, numbers, tie


def _solved(columns: Sequence[Slot], ties: Sequence[Formula], known: Known, places: Lines) -> Floats:
    """A row for each column, with NaN wherever the system leaves room."""
    if not columns:
        return np.empty((0, len(places)))
    is_gap = np.array([np.isin(places, known.gaps[slot.vector]) for slot in columns])
    sizes = np.array([np.abs(slot.seen).mean() or 1.0 for slot in columns])

    def misses(point: Floats) -> Floats:
        trial = known
        for slot, gaps, number in zip(columns, is_gap, point * sizes, strict=True):
            trial = trial.plus(slot.vector, places, Cells.of_numbers(np.where(gaps, number, np.nan)))
        return np.column_stack([t.value(trial, places).numbers - trial.at(t.target, places).numbers for t in ties])

    start, other = 1 + np.random.default_rng(0).random((2, len(columns)))
    first = misses(start)
    slopes = np.stack([misses(start + step) - first for step in np.eye(len(columns))], axis=2)
    lengths = np.linalg.norm(slopes, axis=2)
    is_linear = np.abs(first + slopes @ (other - start) - misses(other)) < _NOISE * lengths
    weights = np.divide(1, lengths, out=np.zeros(lengths.shape), where=is_linear)
    slopes, first = np.nan_to_num(slopes * weights[:, :, None]), np.nan_to_num(first * weights)
    inverse = np.linalg.pinv(slopes, 1e-7)
    steps = -inverse @ first[:, :, None]
    is_solved = np.abs((slopes @ steps)[:, :, 0] + first).max(axis=1) < _NOISE
    is_fixed = np.diagonal(inverse @ slopes, axis1=1, axis2=2) > 1 - _NOISE
    return np.where(is_gap & is_fixed.T & is_solved, ((start + steps[:, :, 0]) * sizes).T, np.nan)
