"""A few rows of a band as matrices, chosen so that they tell formulas apart."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import cell

FEWEST_ROWS = 3
_POOL = 160  # places that samples are drawn from
_MOST_GROUPS, _MOST_GROUPS_ON_ITS_SIDE = 12, 3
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
    following: Floats
    pool: Lines  # more places, on which to try a formula
    is_noisy: bool  # the pool may hold wrong cells
    is_main: bool  # of the fullest vectors of a table that stands the right way up

    @cached_property
    def operands(self) -> Floats:
        return np.where(self.blank, 0.0, self.numbers)

    @cached_property
    def units(self) -> Floats:
        """Of each vector: the step that all its values are multiples of, or 0."""
        return _units(self.numbers)

    @cached_property
    def lines(self) -> Lines:
        return np.array([vector.line for vector in self.vectors])

    @cached_property
    def is_series(self) -> Mask:
        """Which vectors go up or down by even steps."""
        steps = np.diff(self.numbers, axis=1) / np.diff(self.places)
        even: Mask = np.ptp(steps, axis=1) <= 1e-9 * np.abs(steps[:, 0])
        return even & (len(self.places) > 2)

    @cached_property
    def is_varied(self) -> Mask:
        """Which vectors hold enough to bear out a long formula."""
        return ~self.is_series & (_distinct(self.numbers) > FEWEST_ROWS + 1)

    def across(self, first: int, last: int) -> Term:
        return Term("across", tuple(self.vectors[first : last + 1]))

    def figures(self, run: Sequence[int]) -> list[Term]:
        """These vectors as arguments of an aggregate: a range, unless labels or spacers stand between the numbers."""
        vectors = [self.vectors[number] for number in run]
        kept = [vector for vector in vectors if vector.cells.is_number.any()]
        gaps = set(np.diff([vector.line for vector in kept]).tolist())
        is_spaced = 1 not in gaps and (len(gaps) == 1 or len(kept) <= 3)
        if run[-1] - run[0] + 1 == len(run) == len(kept) and not is_spaced:
            return [self.across(run[0], run[-1])]
        return [cell(vector) for vector in kept or vectors]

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
        around = offsets + np.array([[0], [-1], [1]])
        numbers = np.stack([vector.padded.numbers[around] for vector in vectors], axis=1)
        blank = np.stack([vector.padded.blank[around] for vector in vectors], axis=1)
        self._numbers, self._blank = numbers[0], blank[0]
        self._previous, self._following = np.where(blank[1:], 0.0, numbers[1:])
        self._is_upright = targets[0].band.by_row == targets[0].band.table.by_row
        self._filled = ~np.isnan(self._numbers)
        self._nonzero = self._filled & (self._numbers != 0)
        self._is_first = offsets == offsets.min() if places[0] == targets[0].band.records[0] else offsets < 0
        varies = np.fmax.reduce(self._numbers, axis=1) > np.fmin.reduce(self._numbers, axis=1)
        wanted = set(targets)
        self._targets = [n for n, v in enumerate(vectors) if v in wanted and varies[n]]

    def filled_samples(self, is_done: Callable[[int], bool]) -> Iterator[Sample]:
        """For sums and the like, which need rows enough to tell what each vector adds."""
        for targets, usable in self._groups(
            [n for n in self._targets if not is_done(n)], self._filled, lambda own: 0.8 * own
        ):
            yield from self._samples(targets, usable, max(40, len(self._vectors) + 16), is_done)

    def telling_samples(self, is_done: Callable[[int], bool]) -> Iterator[Sample]:
        """Rows where a target is neither 0, which hides its factors, nor held at a limit."""
        telling = self._nonzero.copy()
        counts = self._filled.sum(axis=1, keepdims=True)
        strays = counts // 20 * self._is_noisy
        for rank in (strays, np.maximum(0, counts - 1 - strays)):
            is_held = self._numbers == np.take_along_axis(np.sort(self._numbers, axis=1), rank, axis=1)
            is_cap = (is_held.sum(axis=1) > 1) & (_distinct(np.where(telling & ~is_held, self._numbers, np.nan)) > 3)
            telling &= ~(is_held & is_cap[:, None])
        is_scant = _distinct(np.where(telling, self._numbers, np.nan)) < 4
        telling[is_scant] = self._filled[is_scant]
        for targets, usable in self._groups(
            [n for n in self._targets if not is_done(n)], telling, lambda own: min(0.7 * own, 4 * _SMALL_SAMPLE)
        ):
            yield from self._samples(targets, usable, 40, is_done)

    def _groups(self, targets: list[int], usable: Mask, enough: Callable[[int], float]) -> list[tuple[list[int], Mask]]:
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
                if len(groups) < (_MOST_GROUPS if self._is_upright else _MOST_GROUPS_ON_ITS_SIDE):
                    groups.append(([target], usable[target].copy()))
        return groups

    def _samples(self, targets: list[int], usable: Mask, most: int, is_done: Callable[[int], bool]) -> Iterator[Sample]:
        # The first record is where a formula on the previous row starts from.
        rows = np.flatnonzero(usable & ~self._is_first if usable.sum() > 4 else usable)
        for part in _parts(rows, most) if self._is_noisy else [rows]:
            targets = [target for target in targets if not is_done(target)]
            if targets and len(chosen := self._most_telling(part)[:most]) >= 2:
                yield Sample(
                    vectors=self._vectors,
                    readable=self._readable,
                    targets=np.array(targets),
                    places=self._places[chosen],
                    numbers=self._numbers[:, chosen],
                    blank=self._blank[:, chosen],
                    previous=self._previous[:, chosen],
                    following=self._following[:, chosen],
                    pool=self._places,
                    is_noisy=self._is_noisy,
                    is_main=self._is_upright and 2 * int(usable.sum()) >= len(usable),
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


def _units(numbers: Floats) -> Floats:
    units, sizes = np.zeros(len(numbers)), np.abs(np.nan_to_num(numbers))
    for decimals in range(_MOST_DECIMALS, -1, -1):
        scaled = sizes * 10.0**decimals
        fits = ((np.abs(scaled - np.rint(scaled)) <= 1e-14 * scaled) & (scaled < 1e12)).all(axis=1)
        units[fits] = np.gcd.reduce(np.rint(scaled[fits]).astype(np.int64), axis=1) / 10.0**decimals
    return units


def _parts(rows: Lines, most: int) -> list[Lines]:
    """Sets of rows, of which one at least should have no wrong cell."""
    rows = np.random.default_rng(0).permutation(rows)
    if len(rows) < 2 * _SMALL_SAMPLE:
        return [np.delete(rows, np.s_[third::3]) for third in range(3)] + [rows[::2]] * (len(rows) >= _SMALL_SAMPLE)
    size = min(_SMALL_SAMPLE + 2, len(rows) // 3)
    small = [rows[start : start + size] for start in range(0, len(rows) - size + 1, size)][:4]
    return [*small, rows[-min(most, 2 * size) :]]
