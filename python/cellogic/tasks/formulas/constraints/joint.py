"""Constraints that tie columns together."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.tasks.formulas.constraints.fields import Broken, Candidate, Field

_FIRST_LOOK = 300  # records that repeat a value
_CONVINCING = 30.0  # bits
_RARER = 40  # how many times rarer than by chance an exception must be


def exclusive_columns(fields: Sequence[Field]) -> Iterator[Candidate]:
    """Columns side by side, such as debit and credit, of which nearly every record uses one."""
    used, start = [_is_used(field) for field in fields], 0
    while start < len(fields):
        stop, taken, by_chance = start + 1, used[start], 0.0
        while stop < len(fields) and fields[stop].column.line == fields[stop - 1].column.line + 1:
            expected = taken.mean() * used[stop].sum()
            if not expected or (taken & used[stop]).sum() > expected / 12:
                break
            stop, taken, by_chance = stop + 1, taken | used[stop], by_chance + expected
        is_found = by_chance >= 5 and taken.mean() >= 0.9
        if is_found:
            yield fields[start:stop], ()
        start = stop if is_found else start + 1


def used_together(fields: Sequence[Field]) -> Broken:
    return Broken(np.flatnonzero(np.sum([_is_used(field) for field in fields], axis=0) > 1))


def _is_used(field: Field) -> Mask:
    used = np.zeros(len(field), bool)
    used[field.filled] = (field.values.iloc[field.filled] != 0).to_numpy(bool)
    return used


def dependent_columns(fields: Sequence[Field]) -> Iterator[Candidate]:
    """Pairs where records that share the first column's value share the second's far more often than by chance."""
    repeating = [field for field in fields if 2 <= len(field.distinct) <= 0.7 * len(field.filled)]
    if len(repeating) < 2:
        return
    codes = np.array([field.codes for field in repeating])
    by_chance = np.array([((field.counts / len(field.filled)) ** 2).sum() for field in repeating])
    for key in repeating:
        order = key.filled[np.argsort(key.codes[key.filled], kind="stable")]
        pairs = np.flatnonzero(np.diff(key.codes[order]) == 0)
        pairs = pairs[:: 1 + len(pairs) // _FIRST_LOOK]
        one, other = codes[:, order[pairs]], codes[:, order[pairs + 1]]
        known = (one >= 0) & (other >= 0)
        same, differ = (known & (one == other)).sum(axis=1), (known & (one != other)).sum(axis=1)
        evidence = -np.log2(by_chance) * same - np.log2(len(repeating) ** 2)
        for at in np.flatnonzero((evidence >= _CONVINCING) & (differ <= 2 + same / 20)).tolist():
            if repeating[at] is not key and _exceptions_stand_out(key, repeating[at], by_chance[at]):
                yield [key, repeating[at]], ()


def _exceptions_stand_out(key: Field, dependent: Field, by_chance: float) -> bool:
    at, _, votes = _outvoted(key, dependent)
    # The commonest value of the key may settle the other column where its rarer values do not.
    rest = len(key.filled) - key.counts.max()
    is_rare = len(at) * _RARER <= (1 - by_chance) * min(2 * rest, 2 * (len(key.filled) - len(key.distinct)))
    return bool(is_rare and (votes >= np.maximum(3, 0.75 * key.counts[key.codes[at]])).all())


def outvoted(fields: Sequence[Field]) -> Broken:
    at, winners, _ = _outvoted(*fields)
    return Broken(at, fields[1].distinct[winners].tolist())


def _outvoted(key: Field, dependent: Field) -> tuple[Lines, Lines, Lines]:
    """The records that differ from most that share their key, the code that those have, and how many they are."""
    known, width = np.flatnonzero((key.codes >= 0) & (dependent.codes >= 0)), max(1, len(dependent.distinct))
    codes, pairs = pd.factorize(key.codes[known] * width + dependent.codes[known])
    counts = np.bincount(codes, minlength=len(pairs))
    ranked = np.argsort(-counts, kind="stable")
    keys, firsts = np.unique(pairs[ranked] // width, return_index=True)
    best = np.zeros(len(key.distinct), np.int64)
    best[keys] = ranked[firsts]
    at = known[codes != best[key.codes[known]]]
    return at, pairs[best[key.codes[at]]] % width, counts[best[key.codes[at]]]


def orphans(fields: Sequence[Field], parents: Sequence[Field]) -> Broken:
    is_whole = np.all([field.codes >= 0 for field in fields], axis=0)
    own, known = (pd.MultiIndex.from_arrays([_spelled(field) for field in side]) for side in (fields, parents))
    return Broken(np.flatnonzero(is_whole & ~own.isin(known)))


def _spelled(field: Field) -> "np.ndarray[tuple[int], np.dtype[np.object_]]":
    """A key matches whatever its case, and whether it is stored as a number or as text."""
    texts = [str(value).strip().casefold().removesuffix(".0") for value in field.distinct.tolist()]
    return np.array([*texts, ""], object)[field.codes]
