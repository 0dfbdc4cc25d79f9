"""Templates: a copy of another vector, beside it, further on, on another sheet, or turned on its side.

Three cells in a row make a fingerprint, so one sort finds every source at every shift.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import cell
from cellogic.tasks.formulas.search import Proposal, Search

Keys = NDArray[np.uint64]

_HEAD = 400  # places: a copy starts within these of its source
_PROBES = 8  # fingerprints of a target
_MOST_HITS = 30  # of one fingerprint
_MOST_SOURCES = 4
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)


def proposals(search: Search) -> Iterator[Proposal]:
    sources = [v for band in search.bands for v in band.vectors if v in search.inputs and len(band.places) > 2]
    if not sources:
        return
    keys = {vector: _keys(vector) for vector in sources}
    prints = [_fingerprints(keys[vector]) for vector in sources]
    owners = np.repeat(np.arange(len(sources)), [len(own) for own in prints])
    offsets = np.concatenate([np.arange(len(own)) for own in prints])
    order = np.argsort(every := np.concatenate(prints), kind="stable")
    every = every[order]
    for target in search.targets:
        own = keys[target] if target in keys else _keys(target)
        if len(own) < 3 or len(telling := np.flatnonzero((own[:-2] != own[1:-1]) & (own[1:-1] != 0))) == 0:
            continue
        probes = telling[:: -(-len(telling) // _PROBES)]
        wanted = _fingerprints(own)[probes]
        votes: Counter[tuple[int, int]] = Counter()
        for probe, first, stop in zip(
            probes, every.searchsorted(wanted), every.searchsorted(wanted, "right"), strict=True
        ):
            hits = order[first : min(stop, first + _MOST_HITS)]
            votes.update(zip(owners[hits].tolist(), (offsets[hits] - probe).tolist(), strict=True))
        found = [
            (-count, source.band is not target.band, abs(offset), abs(target.line - source.line), number, shift)
            for (number, offset), count in votes.items()
            for source in [sources[number]]
            for shift in [source.band.places.start + offset - target.band.places.start]
            if 3 * count >= len(probes) and _may_copy(target, source, shift)
        ]
        yield from (
            Proposal(target, cell(sources[number], shift)) for *_, number, shift in sorted(found)[:_MOST_SOURCES]
        )


def _may_copy(target: Vector, source: Vector, shift: int) -> bool:
    own, other = target.band, source.band
    if other is own:
        # Records often repeat, so a row that equals another is no formula.
        return (shift < -1 if source is target else abs(shift) <= 1) and own.by_row == own.table.by_row
    if source.is_neighbor or other.table is own.table or (own.by_row and other.by_row):
        return False
    return own.sheet != other.sheet or own.by_row != other.by_row or shift != 0


def _keys(vector: Vector) -> Keys:
    """A number for each cell's value. A blank is 0, which is what a copy makes of it."""
    cells = vector.cells[:_HEAD]
    keys = (np.nan_to_num(cells.numbers).round(9) + 0.0).view(np.uint64)
    if cells.texts is not None:
        keys[cells.is_text] = np.array([hash(text) for text in cells.texts[cells.is_text]], np.int64).view(np.uint64)
    mixed: Keys = keys ^ (keys >> np.uint64(32))
    return mixed


def _fingerprints(keys: Keys) -> Keys:
    prints: Keys = keys[:-2] * _MIXERS[0] + keys[1:-1] * _MIXERS[1] + keys[2:] * _MIXERS[2]
    return prints
