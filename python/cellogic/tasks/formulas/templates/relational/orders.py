"""Relations that depend on the order of rows or of values: running figures and ranks."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.formulas.templates.relational.facts import Facts, Profile, Relation, Row
from cellogic.tasks.formulas.templates.relational.links import groupings, repeats

_ROWS = 24
_MOST_HITS = 3  # on one target


@cache
def runs(how: str) -> Relation:
    """(target, values): on the first rows, the target is the "sum", "average", "max" or "min" of the values so far."""

    def relation(facts: Facts) -> Iterator[Row]:
        for profile in facts.with_targets():
            if len(profile.head) < 3:
                continue
            rows = slice(4 * _ROWS if how in ("max", "min") else _ROWS)
            values, targets = profile.numbers[profile.amounts, rows], profile.figure_targets
            computed = _running(how, values)
            computed[~(np.abs(computed - values) > 0).any(1)] = np.nan  # a mere copy
            tolerances = profile.tolerances[targets] if how == "average" else 0.0
            for at, which in facts.matches(profile.numbers[targets, rows], computed, tolerances)[:100]:
                yield tuple(profile.vectors([targets[at], profile.amounts[which]]))

    return relation


def _running(how: str, values: Floats) -> Floats:
    if how in ("max", "min"):
        return (np.fmax if how == "max" else np.fmin).accumulate(values, 1)
    sums: Floats = np.nancumsum(values, 1)
    return sums / (~np.isnan(values)).cumsum(1) if how == "average" else sums


def _growths(facts: Facts) -> Iterator[tuple[Row, bool]]:
    """What each target gains from one row of a group to the next is 1, or another vector's value."""
    for profile in facts.with_targets():
        for key in groupings(profile):
            earlier, later = (rows[:: 1 + len(rows) // _ROWS] for rows in repeats(profile.marks[key]))
            targets = profile.figure_targets
            stored, before = profile.numbers[np.ix_(targets, later)], profile.numbers[np.ix_(targets, earlier)]
            values = np.vstack([np.nan_to_num(profile.numbers[np.ix_(profile.amounts, later)]), np.ones(len(later))])
            first = np.flatnonzero((np.abs(values[:, :3] - (stored - before)[:, None, :3]) < 1e-6).any(2).ravel())
            ats, sources = np.unravel_index(first, (len(targets), len(values)))
            same = np.abs(values[sources] - (stored - before)[ats]) < 1e-6
            good = (same.sum(1) >= (1 - facts.wrong_share) * len(later)) & (same & (values[sources] != 0)).any(1)
            for at, source in list(zip(ats[good], sources[good], strict=True))[:20]:
                added = profile.amounts[source : source + 1]
                yield tuple(profile.vectors([targets[at], key, *added])), not len(added)


def counts_up(facts: Facts) -> Iterator[Row]:
    """(target, key): the target grows by 1 each time the key comes again."""
    return (row for row, is_count in facts.of(_growths) if is_count)


def adds_up(facts: Facts) -> Iterator[Row]:
    """(target, key, values): the target grows by the value each time the key comes again."""
    return (row for row, is_count in facts.of(_growths) if not is_count)


def _rankings(facts: Facts) -> Iterator[tuple[Profile, int, Lines]]:
    """The vectors that may be ranks, each with the vectors that they may rank."""
    for profile in facts.with_targets():
        size, numbers = len(profile.band.places), profile.numbers
        outside = ((numbers < 1) | (numbers > size) | (2 * numbers % 1 > 0)).sum(1)
        is_rank = outside <= facts.wrong_share / 3 * len(profile.head)
        # Row numbers beside a sorted column are more often typed than ranked.
        is_counter = (np.diff(numbers) == 1).sum(1) == (~np.isnan(numbers)).sum(1) - 1
        for at in profile.figure_targets[is_rank[profile.figure_targets]]:
            if not is_counter[at] or "rank" in profile.band.vectors[at].name.lower():
                # Of two rankings, neither is known to come from the other.
                is_ranking = is_rank & profile.is_unique & (np.nan_to_num(numbers).max(1) <= np.nanmax(numbers[at]))
                yield from [(profile, at, profile.amounts[~is_ranking[profile.amounts] & (profile.amounts != at)])]


def _monotone(facts: Facts, profile: Profile, at: int, among: Lines, groups: Floats) -> Lines:
    """Those vectors that only rise or only fall with the target within each group, and tie where it ties."""
    ranks = profile.numbers[at]
    order = np.lexsort((ranks, groups))
    pairs = np.flatnonzero((np.diff(groups[order]) == 0) & (np.diff(ranks[order]) >= 0))
    pairs = pairs[:: 1 + len(pairs) // (2 * _ROWS)]
    lower, upper = order[pairs], order[pairs + 1]
    gaps = profile.numbers[among[:, None], upper] - profile.numbers[among[:, None], lower]
    is_tie = ranks[upper] == ranks[lower]
    rises, falls = (gaps[:, ~is_tie] > 0).sum(1), (gaps[:, ~is_tie] < 0).sum(1)
    wrong = np.minimum(rises, falls) + (np.abs(gaps[:, is_tie]) > 0).sum(1)
    found: Lines = among[(wrong <= facts.wrong_share / 2 * len(pairs)) & (rises + falls > 1)]
    return found[np.argsort(np.abs(found - at))[:_MOST_HITS]]


def ranks(facts: Facts) -> Iterator[Row]:
    """(target, values): the target lies between 1 and the number of rows, and is in the order of the values."""
    for profile, at, among in _rankings(facts):
        for found in _monotone(facts, profile, at, among, np.zeros(len(profile.head))):
            yield tuple(profile.vectors([at, found]))


def ranks_within(facts: Facts) -> Iterator[Row]:
    """(target, key, values): the same, among the rows of each key."""
    for profile, at, among in _rankings(facts):
        for key in [key for key in groupings(profile)[:3] if profile.is_text[key] or key < 2]:
            for found in _monotone(facts, profile, at, among[among != key], profile.marks[key]):
                yield tuple(profile.vectors([at, key, found]))
