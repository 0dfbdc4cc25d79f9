"""Finds the totals of long runs of columns, where hardly a record is whole and so the learner has nothing to go on."""

from collections.abc import Iterator, Sequence

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.engines import Term
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.slots import Slot
from cellogic.tasks.formulas.evidence import Fit

_SHORTEST = 3  # columns
_FARTHEST = 3  # columns, from a total to the near end of its run
_MOST_RECORDS = 3000
_CONVINCING = 9.0  # bits
_OFF = 0.2  # of a total's mean: by so much the columns' means may miss it, since each has other gaps


def long_sums(slots: Sequence[Slot], known: Known) -> Iterator[Fit]:
    """Of one table's columns. A sum must hold in each whole record, and the others must leave room for it."""
    slots = [slot for slot in slots if slot.role == "number" and slot.kind in ("integer", "number", "mixed")]
    if len(slots) <= _SHORTEST:
        return
    places = slots[0].vector.band.records[:_MOST_RECORDS]
    numbers = np.column_stack([known.at(slot.vector, places).numbers for slot in slots])
    gaps = np.isnan(numbers)
    means = np.nan_to_num(numbers).sum(axis=0) / (~gaps).sum(axis=0).clip(1)
    for at, slot in enumerate(slots):
        for run in _runs(at, [each.vector.line for each in slots]):
            if abs(means[run].sum() - means[at]) > _OFF * np.abs(means[run]).sum():
                continue
            is_whole, rests = ~gaps[:, run].any(axis=1) & ~gaps[:, at], numbers[:, at] - np.nansum(numbers[:, run], 1)
            noise = 1e-9 * np.abs(means[run]).sum()
            floor = -noise if all(each.floor == 0 for each in slots[run]) else -np.inf
            if not is_whole.any() or (np.abs(rests[is_whole]) > noise).any() or (rests < floor).any():
                continue
            if (bits := _evidence(numbers[is_whole][:, run], slot)) >= _CONVINCING:
                parts = Term("across", tuple(each.vector for each in slots[run]))
                yield Fit(slot.vector, Term("sum", parts), places[is_whole], places[:0], 0.0, bits)
                break


def _runs(total: int, lines: Sequence[int]) -> Iterator[slice]:
    """Columns side by side that end just before the total or start just after it, the nearest and longest first."""
    for away in range(_FARTHEST):
        before = [slice(start, total - away) for start in range(total - away - _SHORTEST + 1)]
        after = [slice(total + away + 1, stop) for stop in range(len(lines), total + away + _SHORTEST, -1)]
        yield from (r for r in (*before, *after) if lines[r.stop - 1] - lines[r.start] == r.stop - 1 - r.start)


def _evidence(parts: Floats, total: Slot) -> float:
    """A match says as much as the total has values to choose among, in a record that has something to add."""
    telling = np.unique(parts[(parts != 0).sum(axis=1) > 1], axis=0)
    return float(len(telling) * np.log2(1 + total.habits.usual * (total.scale or 1e6)))
