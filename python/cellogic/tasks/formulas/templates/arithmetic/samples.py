"""A few rows of a band as matrices, chosen so that they tell formulas apart."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Floats, Mask

FEWEST_ROWS = 3
_POOL = 160  # places that samples are drawn from
_MOST_GROUPS = 6
_MOST_DECIMALS = 8
_SMALL_SAMPLE = 10  # rows: few enough that one of several samples is free of wrong cells


@cache
def probes(rows: int) -> Floats:
    """Three fixed random directions. Vectors that agree along them are almost surely equal."""
    directions = np.random.default_rng(rows).normal(size=(rows, 3))
    unit: Floats = directions / np.linalg.norm(directions, axis=0)
    return unit


@dataclass(frozen=True, eq=False)
class Sample:
    """Matrices have a row for each vector and a column for each place. The most telling places come first."""

    vectors: Sequence[Vector]
    readable: Mask
    targets: Lines  # numbers of vectors
    places: Lines
    numbers: Floats  # NaN where there is no number
    blank: Mask
    previous: Floats  # the operands one place earlier
    units: Floats  # of each target: the step that all its values are multiples of, or 0
    pool: Lines  # more places, on which to try a formula
    is_noisy: bool  # the pool may hold wrong cells

    @cached_property
    def operands(self) -> Floats:
        return np.where(self.blank, 0.0, self.numbers)

    @cached_property
    def lines(self) -> Lines:
        return np.array([vector.line for vector in self.vectors])

    def across(self, first: int, last: int) -> Term:
        return Term("across", tuple(self.vectors[first : last + 1]))

    def reading_bits(self, target: Lines | int, source: Lines) -> Floats:
        """About what it costs a formula to read these vectors: most read what stands just before them."""
        distance = self.lines[target] - self.lines[source]
        cost: Floats = 1 + np.log2(np.maximum(1, np.abs(distance))) + 2.5 * (distance < 0)
        return cost


class Pool:
    """Places spread over a band, with some of each sparse vector's."""

    def __init__(self, targets: Sequence[Vector], places: Lines, inputs: frozenset[Vector], is_noisy: bool) -> None:
        self._vectors = vectors = targets[0].band.vectors
        self._is_noisy = is_noisy
        self._readable = np.array([vector in inputs for vector in vectors])
        self._places = _spread(vectors, places)
        offsets = self._places - targets[0].band.places.start + 1
        self._numbers, before = (np.array([v.padded.numbers[at] for v in vectors]) for at in (offsets, offsets - 1))
        self._blank, gaps = (np.array([v.padded.blank[at] for v in vectors]) for at in (offsets, offsets - 1))
        self._previous = np.where(gaps, 0.0, before)
        self._filled = ~np.isnan(self._numbers)
        self._nonzero = self._filled & (self._numbers != 0)
        self._is_first = offsets == offsets.min() if places[0] == targets[0].band.records[0] else offsets < 0
        varies = np.fmax.reduce(self._numbers, axis=1) > np.fmin.reduce(self._numbers, axis=1)
        wanted = set(targets)
        self._targets = [n for n, v in enumerate(vectors) if v in wanted and varies[n]]
        self._units = np.zeros(len(vectors))
        self._units[self._targets] = _units(self._numbers[self._targets], is_noisy)

    def filled_samples(self, is_done: Callable[[int], bool]) -> Iterator[Sample]:
        """For sums and the like, which need rows enough to tell what each vector adds."""
        for targets, usable in _groups(
            [n for n in self._targets if not is_done(n)], self._filled, lambda own: 0.8 * own
        ):
            yield from self._samples(targets, usable, max(40, len(self._vectors) + 16), is_done)

    def telling_samples(self, is_done: Callable[[int], bool]) -> Iterator[Sample]:
        """Rows where a target is neither 0, which hides its factors, nor held at a limit."""
        telling = self._nonzero.copy()
        for limit in (np.fmax, np.fmin):
            is_held = self._numbers == limit.reduce(self._numbers, axis=1, keepdims=True)
            is_cap = (is_held.sum(axis=1) > 1) & (_distinct(np.where(telling & ~is_held, self._numbers, np.nan)) > 3)
            telling &= ~(is_held & is_cap[:, None])
        is_scant = _distinct(np.where(telling, self._numbers, np.nan)) < 4
        telling[is_scant] = self._filled[is_scant]
        for targets, usable in _groups(
            [n for n in self._targets if not is_done(n)], telling, lambda own: min(0.7 * own, 4 * _SMALL_SAMPLE)
        ):
            yield from self._samples(targets, usable, 40, is_done)

    def _samples(self, targets: list[int], usable: Mask, most: int, is_done: Callable[[int], bool]) -> Iterator[Sample]:
        # The first record is where a formula on the previous row starts from.
        rows = np.flatnonzero(usable & ~self._is_first if usable.sum() > 4 else usable)
        for part in _parts(rows, most) if self._is_noisy else [rows]:
            targets = [target for target in targets if not is_done(target)]
            if targets and len(chosen := self._most_telling(part)[:most]) >= 2:
                matrices = (matrix[:, chosen] for matrix in (self._numbers, self._blank, self._previous))
                numbers, blank, previous = matrices
                yield Sample(
                    *(self._vectors, self._readable, np.array(targets), self._places[chosen]),
                    *(numbers, blank, previous, self._units, self._places, self._is_noisy),
                )

    def _most_telling(self, rows: Lines) -> Lines:
        """Distinct rows: first some that between them give every vector a value, then the others, far apart."""
        hashes = probes(len(self._vectors))[:, 0] @ np.nan_to_num(self._numbers[:, rows])
        rows = rows[np.unique(hashes, return_index=True)[1]]
        rows = rows[np.argsort((rows * 0.618034) % 1)]
        nonzero, covering = self._nonzero[:, rows], []
        while len(nonzero := nonzero[nonzero.any(axis=1)]):
            covering.append(int(nonzero.sum(axis=0).argmax()))
            nonzero = nonzero[~nonzero[:, covering[-1]]]
        return rows[list(dict.fromkeys([*covering, *range(len(rows))]))]


def _spread(vectors: Sequence[Vector], places: Lines) -> Lines:
    if len(places) <= _POOL:
        return places
    chosen = [places[np.linspace(0, len(places) - 1, _POOL).astype(int)]]
    start = vectors[0].band.places.start
    for vector in vectors:
        if np.count_nonzero(np.abs(vector.cells.numbers[chosen[0] - start]) > 0) < _SMALL_SAMPLE:
            chosen.append(places[np.abs(vector.cells.numbers[places - start]) > 0][:_SMALL_SAMPLE])
    return np.unique(np.concatenate(chosen))


def _distinct(numbers: Floats) -> Lines:
    counts: Lines = 1 + (np.diff(np.sort(numbers, axis=1), axis=1) > 0).sum(axis=1)
    return counts


def _units(numbers: Floats, is_noisy: bool) -> Floats:
    units, values = np.zeros(len(numbers)), np.nan_to_num(numbers)
    allowed = np.ceil(0.05 * numbers.shape[1]) if is_noisy else 0
    for decimals in range(_MOST_DECIMALS, -1, -1):
        scaled = np.minimum(np.abs(values) * 10.0**decimals, 1e15)
        is_whole = (np.abs(scaled - np.rint(scaled)) <= 1e-14 * scaled) & (scaled < 1e12)
        fits = (~is_whole).sum(axis=1) <= allowed
        units[fits] = np.gcd.reduce(np.rint(scaled * is_whole)[fits].astype(np.int64), axis=1) / 10.0**decimals
    return units


def _groups(targets: list[int], usable: Mask, enough: Callable[[int], float]) -> list[tuple[list[int], Mask]]:
    """Targets that can share rows. Formulas are filled down, so the fullest vectors go first."""
    groups: list[tuple[list[int], Mask]] = []
    counts = usable.sum(axis=1)
    for target in sorted(targets, key=lambda target: (-counts[target], -target)):
        for members, rows in groups:
            shared = np.count_nonzero(rows & usable[target])
            if shared >= max(enough(counts[members[0]]), min(counts[members[0]], 6)):
                members.append(target)
                rows &= usable[target]
                break
        else:
            if len(groups) < _MOST_GROUPS:
                groups.append(([target], usable[target].copy()))
    return groups


def _parts(rows: Lines, most: int) -> list[Lines]:
    """Sets of rows, of which one at least should have no wrong cell."""
    rows = np.random.default_rng(0).permutation(rows)
    if len(rows) < 2 * _SMALL_SAMPLE:
        return [np.delete(rows, np.s_[third::3]) for third in range(3)] + [rows[::2]] * (len(rows) >= _SMALL_SAMPLE)
    size = min(_SMALL_SAMPLE + 2, len(rows) // 3)
    small = [rows[start : start + size] for start in range(0, len(rows) - size + 1, size)][:4]
    return [*small, rows[-min(most, 2 * size) :]]
