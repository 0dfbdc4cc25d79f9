"""Counts of a code across a row, as in a roster, found by hashing the counts of every run of columns."""

from collections.abc import Iterator

import numpy as np

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.tasks.formulas.templates.relational.facts import Facts, Profile, Row

_ROWS = 60
_MOST_CODES = 16
_WEIGHTS = np.random.default_rng(0).integers(1, 2**40, _ROWS)


def tallies(facts: Facts) -> Iterator[Row]:
    """(target, run, criterion): on the first rows, the target counts the cells of the run that meet the criterion."""
    for profile in facts.with_targets():
        numbers = profile.numbers[:, :_ROWS]
        is_count = profile.is_whole & ~((numbers < 0) | (numbers >= len(numbers))).any(1)
        targets = [at for at in profile.figure_targets if is_count[at] and profile.band.vectors[at] in facts.targets]
        if len(numbers) < 3 or not targets:
            continue
        left, found = dict.fromkeys(targets), []
        for criterion, passed in _criteria(profile):
            for at, first, last in _runs(facts, profile, np.array([*left], int), passed):
                left.pop(at, None)
                found.append((at, criterion, passed, _widened(profile, at, first, last, passed)))
        for at, criterion, passed, (first, last) in found:
            # A rare code is counted over the same columns as the common ones.
            for *_, (start, end) in found:
                adds_none = not passed[start:first].any() and not passed[last + 1 : end + 1].any()
                if start <= last and first <= end and not start <= at <= end and adds_none:
                    first, last = min(first, start), max(last, end)
            yield profile.band.vectors[at], tuple(profile.band.vectors[first : last + 1]), criterion


def _criteria(profile: Profile) -> Iterator[tuple[str | float, Mask]]:
    marks, numbers = profile.marks[:, :_ROWS], profile.numbers[:, :_ROWS]
    for is_kind, most in ((np.isnan(numbers) & ~np.isnan(marks), _MOST_CODES), (np.abs(numbers) <= 10, 6)):
        lines, rows = np.nonzero(is_kind)
        codes, firsts, counts = np.unique(marks[is_kind], return_index=True, return_counts=True)
        for which in np.lexsort((firsts, -counts))[:most]:
            passed = marks == codes[which]
            if passed.any(1).sum() > 1:
                cells, row = profile.band.vectors[lines[firsts[which]]].cells, profile.head[rows[firsts[which]]]
                yield cells.every_text[row] or float(cells.numbers[row]), passed
    yield from ((">0", numbers > 0), ("<0", numbers < 0))


def _runs(facts: Facts, profile: Profile, targets: Lines, passed: Mask) -> Iterator[tuple[int, int, int]]:
    """A run's counts are a difference of two running counts, and so is their weighted sum: a hash."""
    used = np.flatnonzero(passed.any(1))
    if len(used) < 2 or not len(targets):
        return
    running = np.vstack([np.zeros(passed.shape[1], np.int64), passed[used].cumsum(0)])
    stored = profile.numbers[targets, :_ROWS]
    parts = 3 if facts.wrong_share else 1  # a wrong cell spoils one part alone
    for part in range(parts):
        weights = ~np.isnan(stored) * _WEIGHTS[: stored.shape[1]] * (np.arange(stored.shape[1]) % parts == part)
        hashes, wanted = weights @ running.T, (np.nan_to_num(stored).astype(np.int64) * weights).sum(1)
        for which in np.flatnonzero(wanted):
            own, at = hashes[which], int(targets[which])
            stops = np.minimum(np.searchsorted(own, own + wanted[which]), len(own) - 1)
            for start in np.flatnonzero(own[stops] == own + wanted[which])[:3]:
                first, last = int(used[start]), int(used[stops[start] - 1])
                if first < last and not first <= at <= last:
                    yield at, first, last


def _widened(profile: Profile, target: int, first: int, last: int, passed: Mask) -> tuple[int, int]:
    """The run with those neighbors that hold the same kind of codes, though not this one yet."""
    is_alike = np.isin(profile.marks, profile.marks[first : last + 1]) | np.isnan(profile.marks)
    may_join = is_alike.all(1) & ~passed.any(1) & profile.is_text & np.isin(np.arange(len(passed)), profile.inputs)
    may_join[target] = False
    while first > 0 and may_join[first - 1]:
        first -= 1
    while last + 1 < len(may_join) and may_join[last + 1]:
        last += 1
    return first, last
