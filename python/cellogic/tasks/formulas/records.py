"""Which places of a band are records to learn from, and which are headers, titles or totals among them."""

import re
from collections.abc import Sequence

import numpy as np

from cellogic.cells.arrays import Mask
from cellogic.tasks.formulas.cells import Cells

TOTAL_WORD = re.compile(r"\b(?:(?:sub|grand)?-?totals?|totaal|totale|sum|summe|somme|suma|gesamt\w*)\b|合[計计]", re.I)
_AVERAGE_WORD = re.compile(r"\b(?:average|avg|mean)\b", re.I)
_MOST_EDGES = 200


def ordinary(lines: Sequence[Cells]) -> Mask:
    """Of the places along these lines, those that are filled, and are neither a heading nor a total."""
    numbers, texts = np.array([c.is_number for c in lines]), np.array([c.is_text for c in lines])
    filled: Mask = np.count_nonzero([c.blank for c in lines], axis=0) < len(lines)
    numeric = numbers.sum(axis=1) > 2 * texts.sum(axis=1)
    keep = filled & ~_headings([c for c, wanted in zip(lines, numeric, strict=True) if wanted], texts[numeric])
    keep &= ~_totals(lines, keep, numbers | texts)
    return keep if 2 * keep.sum() > filled.sum() else filled


def _headings(numeric: Sequence[Cells], texts: Mask) -> Mask:
    """Where several columns of figures hold words, and not one placeholder such as "n/a"."""
    found: Mask = texts.sum(axis=0) >= 2
    if found.any():
        found &= texts.sum(axis=0) > np.sum([c.is_number for c in numeric], axis=0)
    for at in np.flatnonzero(found)[:_MOST_EDGES]:
        found[at] = len({c.texts[at] for c in numeric if c.texts is not None} - {None}) > 1
    found[np.flatnonzero(found)[_MOST_EDGES:]] = False
    return found


def _totals(lines: Sequence[Cells], keep: Mask, filled: Mask) -> Mask:
    """Where a line lacks what records have or says "total", and a figure on it sums up the block above."""
    found = np.zeros(len(keep), bool)
    usual = filled[:, keep].sum(axis=1) >= 0.6 * keep.sum()
    suspect = keep & ~filled[usual].all(axis=0)
    if len(keep) <= 10 * _MOST_EDGES:
        for texts in [c.texts for c in lines if c.texts is not None][:3]:
            suspect |= keep & np.array([bool(text and TOTAL_WORD.search(text)) for text in texts])
    if not 0 < suspect.sum() <= _MOST_EDGES:
        return found
    figures = np.nan_to_num(np.array([c.numbers for c in lines])) * keep
    start, places = 0, np.flatnonzero(keep)
    openings = places[1:][np.diff(places) > 1]
    for at in np.flatnonzero(suspect):
        for first in {0, start, int(openings[openings < at - 1].max(initial=0))}:
            parts = figures[:, first:at]
            telling = (np.count_nonzero(parts, axis=1) > 1) & (figures[:, at] != 0)
            sums = telling & (np.abs(parts.sum(axis=1) - figures[:, at]) <= 1e-9 * np.abs(figures[:, at]))
            found[at] |= sums.any() and 2 * sums.sum() >= telling.sum()
        if found[at]:
            start, figures[:, at] = int(at) + 1, 0
    # A last line that both says so and has a gap need not add up: it may hold a sum of products or an average.
    last = places[-1]
    labels = (c.texts[last] or "" for c in lines if c.texts is not None)
    if any(TOTAL_WORD.search(label) or _AVERAGE_WORD.search(label) for label in labels):
        found[last] |= not filled[usual, last].all()
    return found
