"""Constraints on one column. Each is proposed only with the evidence that the next file will keep it too."""

import difflib
import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.tasks.formulas.constraints.fields import Broken, Candidate, Field

_IDENTIFIER = re.compile(r"(?:^|[\W_])(?i:id|no|nr|number|code|key|sku|ref)\W*$|[a-z]I[dD]$")
_CODE = re.compile(r"[A-Za-z#_/-]*\d[\w/-]*")
_PERCENT = re.compile(r"%|percent|pct", re.I)
_SURE_EXPECTED = 10  # cases that chance would give: to see next to none is then one in thousands
_MOST_VALUES = 15
_FEW = 8  # records, under which nothing is learned


def different_columns(fields: Sequence[Field]) -> Iterator[Candidate]:
    """Names and measurements differ by chance. Identifiers are named so, are codes, or crowd a range of integers."""
    for field in fields:
        count = len(field.filled)
        if count < _FEW or len(field.distinct) < 0.9 * count:
            continue
        is_named, is_exact = bool(_IDENTIFIER.search(field.column.name)), len(field.distinct) == count
        if field.column.kind == "text":
            sample = field.distinct[:50]
            is_key = is_named or (all(map(_CODE.fullmatch, sample)) and len(set(map(len, sample))) <= 2)
        else:
            low, high = np.nanquantile(field.numbers, [0.25, 0.75])
            collisions = count**2 / (4 * (high - low + 1))
            is_key = is_named or collisions >= _SURE_EXPECTED * (1 + count - len(field.distinct))
        if is_key and (is_exact or count >= 20):
            yield [field], ()


def repeats(fields: Sequence[Field]) -> Broken:
    """Of equal cells the first is taken to be right, unless another is the one that lies in order."""
    [field] = fields
    shared = field.filled[field.counts[field.codes[field.filled]] > 1]
    numbers = np.pad(field.numbers, 1, constant_values=(-np.inf, np.inf))
    in_order = (numbers[shared] < numbers[shared + 1]) & (numbers[shared + 1] < numbers[shared + 2])
    ranked = shared[np.argsort(~in_order, kind="stable")]
    return Broken(np.setdiff1d(shared, ranked[np.unique(field.codes[ranked], return_index=True)[1]]))


def permuted_columns(fields: Sequence[Field]) -> Iterator[Candidate]:
    """Numbers that merely count the rows go on from elsewhere in the next file."""
    for field in fields:
        count = len(field.filled)
        if count >= _FEW and len(field.distinct) >= count - max(count >= 20, count // 100):
            numbers = field.numbers[field.filled]
            if ((numbers < 1) | (numbers > count)).mean() < 0.06 and 0.2 < (np.diff(numbers) > 0).mean() < 0.8:
                yield [field], ()


def outside_permutation(fields: Sequence[Field]) -> Broken:
    [field] = fields
    wanted = np.arange(1, len(field.filled) + 1)
    at = np.union1d(repeats(fields).at, field.filled[~np.isin(field.numbers[field.filled], wanted)])
    missing = np.setdiff1d(wanted, field.numbers).tolist()
    return Broken(at, missing if len(at) == len(missing) == 1 else None)


def ordered_columns(fields: Sequence[Field]) -> Iterator[Candidate]:
    for field in fields:
        steps = np.diff(field.numbers[field.filled])
        for direction, sign in (("ascending", 1), ("descending", -1)):
            along, against = int((sign * steps > 0).sum()), int((sign * steps < 0).sum())
            # A stray cell is one whose neighbors are in order without it. A fresh start is no such mistake.
            may_hold = along >= _FEW + 20 * against and against <= 1 + along // 100
            if may_hold and not _descents(sign * field.numbers[field.filled])[1]:
                yield [field], (direction,)


def out_of_order(fields: Sequence[Field], direction: str) -> Broken:
    [field] = fields
    strays, fresh_starts = _descents(field.numbers[field.filled] * (1 if direction == "ascending" else -1))
    return Broken(field.filled[sorted({*strays, *fresh_starts})])


def _descents(numbers: Floats) -> tuple[list[int], list[int]]:
    padded, strays, fresh_starts = np.pad(numbers, 1, constant_values=(-np.inf, np.inf)), [], []
    for at in np.flatnonzero(np.diff(numbers) < 0).tolist():
        before, high, low, after = padded[at : at + 4]
        if high <= after:
            strays.append(at + 1)
        elif before <= low:
            strays.append(at)
        else:
            fresh_starts.append(at + 1)
    return strays, fresh_starts


def bounded_columns(fields: Sequence[Field]) -> Iterator[Candidate]:
    """The least and the greatest value seen are chance, so only natural bounds are learned: 0, 1 and 100."""
    for field in fields:
        numbers = field.numbers[field.filled]
        if len(numbers) < 30 or len(field.distinct) < 3 or _IDENTIFIER.search(field.column.name):
            continue
        low, high = np.quantile(numbers, [0.02, 0.98], method="nearest")
        negatives, margin = numbers[numbers < 0], max(low, np.median(numbers) / 10)
        if low < 0 or (len(negatives) and not -negatives.max() >= margin > 0):  # not just the tail of the others
            continue
        is_percent = bool(_PERCENT.search(field.column.name)) or (numbers == 100).sum() >= 3 * len(numbers) / 100 + 2
        top = 1 if 0.9 <= high <= 1 else 100 if is_percent and 50 <= high <= 100 else math.inf
        yield [field], (0, top if (numbers[numbers > top] > 1.5 * top).all() else math.inf)


def out_of_bounds(fields: Sequence[Field], low: float, high: float) -> Broken:
    [field] = fields
    numbers = field.numbers[field.filled]
    return Broken(field.filled[~((low <= numbers) & (numbers <= high))])


def listed_columns(fields: Sequence[Field]) -> Iterator[Candidate]:
    """A rare value shows that there may be others yet, unless it is a common one misspelled."""
    for field in fields:
        if not 2 <= len(field.distinct) <= _MOST_VALUES + len(field) // 50:
            continue
        is_common = field.counts >= max(3, len(field.filled) // 500)
        common, rare = field.distinct[is_common].tolist(), field.distinct[~is_common].tolist()
        is_mixed = np.count_nonzero(np.diff(field.codes[field.filled])) > 2 * len(common)  # not one batch after another
        is_list = 2 <= len(common) <= min(_MOST_VALUES, len(field.filled) // 8) and is_mixed
        if is_list and all(_meant(value, common) for value in rare):
            yield [field], (sorted(common),)


def unlisted(fields: Sequence[Field], allowed: Sequence[str]) -> Broken:
    [field] = fields
    codes = np.flatnonzero(~field.distinct.isin(allowed))
    meant = {code: _meant(str(field.distinct[code]), allowed) for code in codes[:1000].tolist()}
    at = np.flatnonzero(np.isin(field.codes, codes))
    return Broken(at, [meant.get(code) for code in field.codes[at].tolist()])


def _meant(value: str, allowed: Sequence[str]) -> str | None:
    """
    >>> _meant("Nrth", ["North", "South"]), _meant("Zone 3", ["Zone 1", "Zone 2"])
    ('North', None)
    """
    digits = re.findall(r"\d+", value)
    alike = {other.casefold().strip(): other for other in allowed if re.findall(r"\d+", other) == digits}
    close = difflib.get_close_matches(value.casefold().strip(), alike, 1, 0.8)
    return alike[close[0]] if close else None
