"""Relations of values alone: which vector holds another's values, and which determines another."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.operators.matching import strict
from cellogic.tasks.formulas.templates.relational.facts import Facts, Profile, Row

_SAMPLE = 24  # distinct values of a key
_MOST_LINKS_BETWEEN, _MOST_LINKS_FROM, _MOST_LINKS = 6, 14, 120  # two bands, one band, and in all
_MOST_GROUPINGS = 8  # of one band
_MOST_BRACKETS = 60
_SOURCE = re.compile("list|data|master|look ?up|table|source|ref", re.IGNORECASE)


class Link(NamedTuple):
    key: Vector
    keys: Vector


def is_named_as_source(vector: Vector) -> bool:
    return bool(_SOURCE.search(vector.band.sheet))


def overlap(one: Vector, other: Vector) -> bool:
    """Whether two vectors share a cell of the sheet."""
    if one.band.sheet != other.band.sheet:
        return False
    ours, theirs = one.band.places, other.band.places
    if one.band.by_row != other.band.by_row:
        return one.line in theirs and other.line in ours
    return one.line == other.line and ours.start < theirs.stop and theirs.start < ours.stop


def link(facts: Facts) -> Iterator[Link]:
    """(key, keys): many values of the key stand among the keys. The likeliest links come first."""
    counts: Counter[object] = Counter()
    for _, found in sorted(_scored_links(facts), key=lambda scored: -scored[0]):
        home, pair = found.key.band, (found.key.band, found.keys.band)
        if counts[pair] < _MOST_LINKS_BETWEEN and counts[home] < _MOST_LINKS_FROM and counts[None] < _MOST_LINKS:
            counts.update((pair, home, None))
            yield found


def _scored_links(facts: Facts) -> Iterator[tuple[float, Link]]:
    """One hash table holds a sample of every key, so that each vector is read once."""
    askers = [(profile, at) for profile in facts.with_targets() for at in profile.keys.tolist()]
    if not askers:
        return
    samples = [_sample(profile, at) for profile, at in askers]
    which, values = pd.factorize(np.concatenate(samples))
    index, sizes = pd.Index(values), np.array([len(sample) for sample in samples])
    owners = np.repeat(np.arange(len(askers)), sizes)
    is_text = np.array([profile.is_text[at] for profile, at in askers])
    is_unique = np.array([profile.is_unique[at] for profile, at in askers])
    names = np.array([profile.band.vectors[at].name.lower() for profile, at in askers])
    for source in facts.profiles.values():
        is_home = np.array([profile is source for profile, _ in askers])
        is_twin = np.array([profile.band.table is source.band.table for profile, _ in askers]) & ~is_home
        for at, keys in zip(source.keys, source.vectors(source.keys), strict=True):
            # Within a band, small numbers are found everywhere, and so are the answers to a survey.
            is_near = is_text & (is_unique | source.is_unique[at]) | (at == 0 and source.is_unique[at])
            allowed = np.where(is_home, is_near, ~is_twin)
            if keys.is_neighbor or not allowed.any():
                continue
            present = np.zeros(len(values) + 1, bool)
            present[index.get_indexer(pd.Index(strict(keys.cells)))] = True
            hits = np.bincount(owners, present[which])
            good = np.flatnonzero(allowed & (hits >= 2) & (hits >= np.where(is_text, 0.2, 0.5) * sizes))
            likeliest = np.argsort(
                -2 * is_text[good] - (names[good] == keys.name.lower()) - hits[good] / sizes[good], kind="stable"
            )
            for asker in good[likeliest][: 40 if is_text[good].any() else 8]:
                profile, own = askers[asker]
                key = profile.band.vectors[own]
                if not overlap(key, keys):
                    score = 2.0 * is_text[asker] + (key.name.lower() == keys.name.lower()) + hits[asker] / sizes[asker]
                    score += 0.5 * (is_unique[asker] or source.is_unique[at]) + 0.5 / (1 + at) + 0.25 / (1 + own)
                    yield score - profile.is_turned - source.is_turned, Link(key, keys)


def _sample(profile: Profile, at: int) -> Lines:
    rows = profile.head[distinct_rows(profile.marks[at], _SAMPLE)]
    return strict(profile.band.vectors[at].cells[rows])


def distinct_rows(marks: Floats, most: int) -> Lines:
    """Where different values first stand, spread evenly."""
    values, firsts = np.unique(marks, return_index=True)
    firsts = np.sort(firsts[~np.isnan(values)])
    return firsts if len(firsts) <= most else firsts[np.arange(most) * len(firsts) // most]


def repeats(marks: Floats) -> tuple[Lines, Lines]:
    """The rows whose value came before, each with the last row that had it."""
    order = np.argsort(marks, kind="stable")
    again = np.flatnonzero(marks[order][1:] == marks[order][:-1])
    return order[again], order[again + 1]


def groupings(profile: Profile) -> list[int]:
    """The keys that may group a band's own rows: texts, then numbers, from the left."""
    keys = [] if profile.is_turned else profile.keys[~profile.is_unique[profile.keys]].tolist()
    return sorted(keys, key=lambda at: not profile.is_text[at])[:_MOST_GROUPINGS]


def determined(facts: Facts, profile: Profile, marks: Floats, among: Lines) -> Lines:
    """Those of the vectors that have one value wherever the marks are equal."""
    earlier, later = (rows[:: 1 + len(rows) // 48] for rows in repeats(marks))
    cells = profile.marks[among]
    differs = np.abs(cells[:, earlier] - cells[:, later]) > 1e-9 * np.abs(cells[:, later])
    kept: Lines = among[differs.sum(1) <= facts.wrong_share * len(later)]
    return kept


def determines(facts: Facts) -> Iterator[Row]:
    """(key, target): the key repeats, and the target repeats with it."""
    for profile in facts.with_targets():
        for at in groupings(profile):
            targets = profile.vectors(determined(facts, profile, profile.marks[at], profile.targets))
            yield from ((profile.band.vectors[at], t) for t in targets if t is not profile.band.vectors[at])


def _scales(facts: Facts) -> Iterator[tuple[Profile, int]]:
    """The short vectors of rising numbers."""
    for profile in facts.profiles.values():
        filled = (~np.isnan(profile.marks)).sum(1)
        rising = (np.diff(profile.numbers) > 0).sum(1) == filled - 1
        found = np.intersect1d(np.flatnonzero(rising & (filled > 1) & (filled <= _MOST_BRACKETS)), profile.amounts)
        yield from ((profile, at) for at in found[found < 3 if profile.is_turned else slice(3)])


def ordered(facts: Facts) -> Iterator[Row]:
    """(bounds): a few numbers that rise."""
    return ((profile.band.vectors[at],) for profile, at in facts.of(_scales))


def contained(facts: Facts) -> Iterator[tuple[Vector, Vector]]:
    """(target, values): the target repeats a few values, which all stand beside some ordered bounds."""
    sources = [
        (profile.band.vectors[at], set(profile.marks[at].tolist()))
        for profile in dict.fromkeys(profile for profile, _ in facts.of(_scales))
        for at in profile.inputs[: 4 if profile.is_turned else 12]
        if profile.distinct[at] <= _MOST_BRACKETS and not profile.band.vectors[at].is_neighbor
    ]
    for profile in facts.with_targets() if sources else ():
        few = profile.targets[
            (profile.distinct <= _MOST_BRACKETS)[profile.targets] & ~profile.is_unique[profile.targets]
        ]
        for at, target in zip(few, profile.vectors(few), strict=True):
            counts = Counter(profile.marks[at][~np.isnan(profile.marks[at])].tolist())
            for values, held in sources:
                found = held & counts.keys()
                is_held = len(found) > 1 and sum(counts[mark] for mark in found) >= 0.7 * counts.total()
                if is_held and not overlap(target, values):
                    yield target, values


def steps(facts: Facts) -> Iterator[Row]:
    """(key, target, bounds): the target changes only where the key crosses one of the bounds."""
    for target, band in dict.fromkeys((target, values.band) for target, values in facts.of(contained)):
        profile = facts.profiles[target.band]
        marks = profile.marks[target.band.vectors.index(target)]
        rows = np.flatnonzero(~np.isnan(marks))[:48]
        keys = profile.numbers[profile.amounts][:, rows]
        for source, at in (scale for scale in facts.of(_scales) if scale[0].band is band):
            brackets = np.searchsorted(source.numbers[at], keys, "right").astype(float)
            brackets[np.isnan(keys) | (brackets == 0)] = np.nan
            order = np.argsort(brackets, axis=1)
            gaps = np.diff(np.take_along_axis(brackets, order, 1))
            within, changes = gaps == 0, np.diff(marks[rows][order]) != 0
            good = (within & changes).sum(1) <= facts.wrong_share * within.sum(1)
            for key in profile.vectors(profile.amounts[good & within.any(1) & (gaps > 0).any(1)][:4]):
                yield key, target, band.vectors[at]
