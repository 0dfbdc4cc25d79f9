"""The stretches of a band that may have formulas of their own: its blocks, or what lies between seeds and footers."""

import numpy as np

from cellogic.tasks.formulas.bands import Band

_SHORTEST = 4
_MOST_BLOCKS = 4
_MARGIN = 2  # places at either end
_MOST_CELLS = 50_000  # the ends of a longer band hardly ever fall in a finder's sample


def stretches(band: Band) -> list[range]:
    records = band.records
    if band.by_row or len(records) < 2 * _SHORTEST or len(records) * len(band.vectors) > _MOST_CELLS:
        return []
    blocks = sorted(np.split(records, np.flatnonzero(np.diff(records) > 1) + 1), key=len, reverse=True)
    if len(blocks) == 1:
        blocks = [records[_MARGIN:-_MARGIN]]
    return [range(int(block[0]), int(block[-1]) + 1) for block in blocks[:_MOST_BLOCKS] if len(block) >= _SHORTEST]
