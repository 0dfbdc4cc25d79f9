"""Which fills of a file only dress a table. docs/colors.md gives the rules."""

from collections.abc import Sequence

import numpy as np

from cellogic.cells.arrays import Mask
from cellogic.cells.colors import family
from cellogic.cells.grid import Lines
from cellogic.core.canvas import Canvas, Codes

Palette = Sequence[str]  # the color of each code; code 0 is no color

BACKGROUND = "the table's background"
_LONGEST_PERIOD = 10


def header_dress(codes: Codes, palette: Palette) -> Mask:
    """The cells of each header line that is filled in one color throughout, but for a few recolored ones."""
    dress = np.zeros(codes.shape, dtype=bool)
    for n, line in enumerate(codes):
        if len(line) and line.all():
            code = int(np.bincount(line).argmax())
            share = (line == code).mean()
            # Green inputs or red exclusions beside a blue target may fill a whole header.
            if share == 1 or (share > 0.5 and family(palette[code]) not in ("green", "red")):
                dress[n] = line == code
    return dress


def body_dress(body: Canvas, positions: Lines, codes: Codes, palette: Palette, under_tint: Mask) -> dict[int, str]:
    """The codes that are decoration, each with its kind. `codes` holds the records at `positions`; others are plain."""
    size, counts = len(body.records), np.bincount(codes.ravel(order="K"), minlength=1)
    cells = size * len(body.fields)
    is_full = len(positions) == size > 1 and counts[0] == 0
    present = [code for code in np.flatnonzero(counts).tolist() if code]
    all_labelled = {family(palette[code]) for code in present} == {"blue", "red"}
    # We never tint over a sketch, so a widespread color under a tint is banding that a sort has since shuffled.
    dress = {code: "banding" for code in present if counts[code] >= 0.3 * cells and under_tint[codes == code].any()}
    for code in present:
        if is_full and not all_labelled and counts[code] >= 0.75 * codes.size:
            dress[code] = BACKGROUND
        elif 4 * _LONGEST_PERIOD * counts[code] >= cells and _is_banding(body, positions, codes, code):
            dress[code] = "banding"
    return dress


def _is_banding(body: Canvas, positions: Lines, codes: Codes, code: int) -> bool:
    ours, other = codes == code, (codes != code) & (codes > 0)
    if body.by_row and _repeats(2 * ours.sum(axis=0) > len(body.records), np.zeros(len(body.fields), dtype=bool)):
        return True
    band, hidden = np.zeros((2, len(body.records)), dtype=bool)
    band[positions] = 2 * ours.sum(axis=1) > len(body.fields)
    hidden[positions] = other.any(axis=1)
    if _repeats(band, hidden & ~band):
        return True
    # Empty rows inside a table may count in the pattern.
    offsets = body.records - body.records[0]
    spread_band, spread_hidden = np.zeros(offsets[-1] + 1, dtype=bool), np.ones(offsets[-1] + 1, dtype=bool)
    spread_band[offsets], spread_hidden[offsets] = band, hidden & ~band
    return len(spread_band) > len(band) and _repeats(spread_band, spread_hidden)


def _repeats(band: Mask, hidden: Mask) -> bool:
    """Whether stripes recur at one pace from end to end. A line hidden by another color may be either."""
    starts = np.flatnonzero(band & ~np.concatenate([[False], band[:-1]]))
    if len(starts) < 3:
        return False
    period = int(np.bincount(np.diff(starts)).argmax())
    if period > _LONGEST_PERIOD or (period > 2 and len(starts) < 4) or 2 * len(starts) * period < len(band):
        return False
    # Under a second band color every other line is hidden; beyond that, few may be.
    if band.sum() + (~band & ~hidden).sum() < 0.3 * len(band):
        return False
    breaks = sum(int(np.diff(band[phase::period][~hidden[phase::period]]).sum()) for phase in range(period))
    # A long table may have had a row put in, or a few added.
    return breaks == 0 or bool(breaks <= len(starts) // 4 and starts[-1] - starts[0] + period >= 0.75 * len(band))
