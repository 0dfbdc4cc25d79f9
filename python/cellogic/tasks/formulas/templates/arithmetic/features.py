"""Every small expression over a sample's vectors, computed at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.expressions import Expression, cell
from cellogic.tasks.formulas.templates.arithmetic.samples import Sample, probes

ROWS = 12
_MOST_PAIRS = 2400
_MOST_RANGES = 1200


class Shape(NamedTuple):
    """An expression in two cells. Any of them is also found scaled and shifted by constants."""

    compute: Callable[[Floats, Floats], Floats]
    build: Callable[[Expression, Expression], Expression]
    bits: float
    commutes: bool = False
    reach: int = 0  # if not 0, how far apart the two may stand
    nests: bool = False  # whether it is also tried as an operand of a larger expression
    span: tuple[float, float] = (-np.inf, np.inf)  # of a single cell: where its vector's largest value must lie


def _change(name: str, rate: Expression) -> Term:
    return Term(name, 1.0, rate)


def _square(base: Expression) -> Term:
    return Term("power", base, 2.0)


def _overtime(limit: float) -> Iterator[Shape]:
    """The regular hours of a day or a week, and all its hours with those past the limit at time and a half."""

    def weighted(hours: Expression, _: Expression) -> Term:
        extra = Term("multiply", Term("max", 0.0, Term("subtract", hours, limit)), 1.5)
        return Term("add", Term("min", hours, limit), extra)

    span = (limit, 3 * limit)
    yield Shape(lambda a, _: np.minimum(a, limit), lambda a, _: Term("min", a, limit), 9, span=span)
    yield Shape(lambda a, _: a + np.maximum(0, a - limit) / 2, weighted, 14, span=span)


SINGLES = (
    Shape(lambda a, _: a, lambda a, _: a, 0),
    Shape(lambda a, _: 1 / a, lambda a, _: Term("divide", 1.0, a), 3),
    Shape(lambda a, _: a * a, lambda a, _: _square(a), 7),
    Shape(lambda a, _: a * a * a, lambda a, _: Term("power", a, 3.0), 9),
    Shape(lambda a, _: np.sqrt(a), lambda a, _: Term("sqrt", a), 6),
    Shape(lambda a, _: np.where((a < 0).any(axis=1, keepdims=True), np.abs(a), np.nan), lambda a, _: Term("abs", a), 4),
    Shape(lambda a, _: np.log(a), lambda a, _: Term("ln", a), 7),
    Shape(lambda a, _: np.log10(a), lambda a, _: Term("log10", a), 7),
    Shape(lambda a, _: np.exp(a), lambda a, _: Term("exp", a), 7, span=(-20, 20)),
    Shape(lambda a, _: 1 - a, lambda a, _: _change("subtract", a), 2, nests=True, span=(-1, 1)),
    Shape(lambda a, _: 1 + a, lambda a, _: _change("add", a), 2, nests=True, span=(-1, 1)),
    *_overtime(8.0),
    *_overtime(40.0),
)
PAIRS = (
    Shape(np.add, lambda a, b: Term("add", a, b), 1.5, commutes=True, nests=True),
    Shape(np.subtract, lambda a, b: Term("subtract", a, b), 2, nests=True),
    Shape(np.multiply, lambda a, b: Term("multiply", a, b), 1.7, commutes=True, nests=True),
    Shape(np.divide, lambda a, b: Term("divide", a, b), 2.5, nests=True),
    Shape(lambda a, b: a * (1 - b), lambda a, b: Term("multiply", a, _change("subtract", b)), 5, reach=8),
    Shape(lambda a, b: a * (1 + b), lambda a, b: Term("multiply", a, _change("add", b)), 5, reach=8),
    Shape(lambda a, b: np.abs(a - b), lambda a, b: Term("abs", Term("subtract", b, a)), 6, True, 8),
    Shape(lambda a, b: np.mod(a - b, 1), lambda a, b: Term("mod", Term("subtract", a, b), 1.0), 8, reach=3),
    Shape(np.mod, lambda a, b: Term("mod", a, b), 6, reach=4),
    Shape(np.minimum, lambda a, b: Term("min", a, b), 4, True, 6),
    Shape(np.maximum, lambda a, b: Term("max", a, b), 4, True, 6),
    Shape(np.power, lambda a, b: Term("power", a, b), 6, reach=3),
    Shape(lambda a, b: (1 + a) ** b, lambda a, b: Term("power", _change("add", a), b), 8, reach=3),
    Shape(lambda a, b: (a - b) ** 2, lambda a, b: _square(Term("subtract", a, b)), 9, True, 4),
    Shape(np.hypot, lambda a, b: Term("sqrt", Term("add", _square(a), _square(b))), 12, True, 3),
)


class Aggregate(NamedTuple):
    """An expression in a range, computed from the range's sum, count, least and greatest."""

    compute: Callable[[Floats, Floats, Floats, Floats], Floats]
    build: Callable[[list[Term]], Expression]
    bits: float


RANGES = (
    Aggregate(lambda total, *_: total, lambda cells: Term("sum", *cells), 1.5),
    Aggregate(lambda total, count, *_: total / count, lambda cells: Term("average", *cells), 3),
    Aggregate(lambda _, __, least, ___: least, lambda cells: Term("min", *cells), 4),
    Aggregate(lambda _, __, ___, most: most, lambda cells: Term("max", *cells), 4),
    Aggregate(lambda _, __, least, most: most - least, lambda c: Term("subtract", Term("max", *c), Term("min", *c)), 9),
    Aggregate(
        lambda total, _, least, __: total - least, lambda c: Term("subtract", Term("sum", *c), Term("min", *c)), 9
    ),
)


@dataclass(frozen=True, eq=False)
class Features:
    """One entry for each expression. Operands are numbered: the vectors' own cells, the previous, then the next."""

    sample: Sample
    values: Floats
    kinds: Lines  # indexes the shapes and then the aggregates
    first: Lines
    second: Lines

    @classmethod
    def of(cls, sample: Sample) -> "Features":
        blocks = [*_cells(sample), *_ranges(sample)]
        values = np.concatenate([block[0] for block in blocks])
        kinds = np.repeat([block[1] for block in blocks], [len(block[0]) for block in blocks])
        first, second = (np.concatenate([block[2][side] for block in blocks]) for side in (0, 1))
        keep = np.abs(values) @ np.ones(values.shape[1]) < 1e18
        return cls(sample, values[keep], kinds[keep], first[keep], second[keep])

    def expression(self, number: int) -> Expression:
        kind, vectors = _KINDS[int(self.kinds[number])], self.sample.vectors
        ends = int(self.first[number]), int(self.second[number])
        if isinstance(kind, Aggregate):
            return kind.build(self.sample.figures(range(ends[0], ends[1] + 1)))
        one, other = (cell(vectors[end % len(vectors)], (0, -1, 1)[end // len(vectors)]) for end in ends)
        return kind.build(one, other)

    @cached_property
    def _columns(self) -> Lines:
        """Both operands, where to read a vector's next cell counts as reading the vector."""
        return np.array([self.first, self.second]) % (2 * len(self.sample.vectors))

    def reads(self, numbers: Lines, targets: Lines) -> Mask:
        first, second = self._columns[0][numbers], self._columns[1][numbers]
        is_within = (self.kinds[numbers] >= _FIRST_RANGE) & (first < targets) & (targets < second)
        found: Mask = (first == targets) | (second == targets) | is_within
        return found

    def last_read(self, numbers: Lines) -> Lines:
        """The last vector that each reads in its own row, or -1."""
        ends = self._columns[:, numbers]
        last: Lines = np.where(ends < len(self.sample.vectors), ends, -1).max(axis=0)
        return last

    def bits(self, numbers: Lines, targets: Lines) -> Floats:
        count, first, second = len(self.sample.vectors), self.first[numbers], self.second[numbers]
        one, other = (self.sample.reading_bits(targets, end % count) + 2 * (end >= count) for end in (first, second))
        cost: Floats = _BITS[self.kinds[numbers]] + one + other * (first != second)
        return cost

    @property
    def cells(self) -> Lines:
        return np.flatnonzero(self.kinds == 0)

    @property
    def factors(self) -> Lines:
        """The cells, and one more or less than each rate."""
        return np.flatnonzero((self.kinds == 0) | (_NESTS[self.kinds] & (self.kinds < len(SINGLES))))

    def is_reciprocal(self, numbers: Lines) -> Mask:
        found: Mask = self.kinds[numbers] == 1
        return found

    def is_linear(self, numbers: Lines) -> Mask:
        return _IS_LINEAR[self.kinds[numbers]]

    @property
    def nesting(self) -> Lines:
        is_range_sum = self.kinds == _FIRST_RANGE
        return np.flatnonzero((_NESTS[self.kinds] | is_range_sum) & (self.last_read(np.arange(len(self.kinds))) >= 0))


_KINDS: tuple[Shape | Aggregate, ...] = (*SINGLES, *PAIRS, *RANGES)
_FIRST_RANGE = len(SINGLES) + len(PAIRS)
_BITS = np.array([kind.bits for kind in _KINDS], float)
_NESTS = np.array([isinstance(kind, Shape) and kind.nests for kind in _KINDS])
_IS_LINEAR = np.isin(range(len(_KINDS)), [0, len(SINGLES), len(SINGLES) + 1, _FIRST_RANGE, _FIRST_RANGE + 1])
_Block = tuple[Floats, int, tuple[Lines, Lines]]


def _closest(sample: Sample, first: Lines, second: Lines, most: int) -> tuple[Lines, Lines]:
    """The pairs that stand nearest to each other and to a target."""
    if len(first) <= most:
        return first, second
    away = np.abs(np.arange(len(sample.vectors))[:, None] - sample.targets).min(axis=1)
    keep = np.argpartition(np.abs(first - second) + np.minimum(away[first], away[second]), most)[:most]
    return first[keep], second[keep]


def _cells(sample: Sample) -> Iterator[_Block]:
    count = len(sample.vectors)
    values = np.concatenate([sample.operands[:, :ROWS], sample.previous[:, :ROWS], sample.following[:, :ROWS]])
    is_usable = np.isfinite(values).all(axis=1) & values.any(axis=1)
    # Nobody reaches into another row for what the formula's own holds, such as an opening balance or a constant.
    hashes = (values * probes(values.shape[1])[:, 0]).sum(axis=1)
    is_usable[count : 2 * count] &= ~np.isin(hashes[count : 2 * count], hashes[:count])
    is_usable[2 * count :] &= ~np.isin(hashes[2 * count :], hashes[:count])
    is_usable &= np.concatenate(
        [sample.readable, sample.readable | np.isin(range(count), sample.targets), sample.readable]
    )
    now, before, after = map(np.flatnonzero, is_usable.reshape(3, count))
    largest = values[now].max(axis=1)
    for kind, shape in enumerate(SINGLES):
        own = (
            np.flatnonzero(is_usable[: 2 * count])
            if kind == 0
            else now[(shape.span[0] < largest) & (largest <= shape.span[1])]
        )
        yield shape.compute(values[own], values[own]), kind, (own, own)
    left, right = np.nonzero(now[:, None] != now)
    first, second = _closest(sample, now[left], now[right], _MOST_PAIRS)
    earlier, later = np.nonzero(np.abs(before[:, None] - now) <= (4 if count <= 24 else 0))
    ahead, behind = np.nonzero(np.abs(after[:, None] - now) <= (count <= 24))
    shifted = np.concatenate([before[earlier] + count, after[ahead] + 2 * count])
    beside = now[np.concatenate([later, behind])]
    for kind, shape in enumerate(PAIRS, len(SINGLES)):
        keep = (np.abs(first - second) <= (shape.reach or count)) & ((first < second) | (not shape.commutes))
        one, other = first[keep], second[keep]
        if shape.nests:
            one, other = np.concatenate([one, shifted]), np.concatenate([other, beside])
            if not shape.commutes:
                one, other = np.concatenate([one, beside]), np.concatenate([other, shifted])
        computed = shape.compute(values[one], values[other])
        if shape.reach:  # such as a MAX that is always its first operand
            keep = (computed != values[one]).any(axis=1) & (computed != values[other]).any(axis=1)
            computed, one, other = computed[keep], one[keep], other[keep]
        yield computed, kind, (one, other)


def _ranges(sample: Sample) -> Iterator[_Block]:
    numbers = sample.numbers[:, :ROWS]
    is_number = ~np.isnan(numbers)
    ends = np.flatnonzero(is_number.any(axis=1))
    left, right = np.nonzero(ends[:, None] < ends)
    closed = np.concatenate([[0], np.cumsum(~sample.readable)])
    is_open = closed[ends[right] + 1] == closed[ends[left]]
    first, last = _closest(sample, ends[left][is_open], ends[right][is_open], _MOST_RANGES)
    steps = np.minimum(
        np.arange(len(numbers))[:, None] + np.arange((last - first).max(initial=0) + 1), len(numbers) - 1
    )
    figures = ((np.add, np.nan_to_num(numbers)), (np.add, 1.0 * is_number), (np.fmin, numbers), (np.fmax, numbers))
    parts = [combine.accumulate(figure[steps.T])[last - first, first] for combine, figure in figures]
    for kind, aggregate in enumerate(RANGES, _FIRST_RANGE):
        keep = last - first >= (1 if kind == _FIRST_RANGE + 1 else 2)
        yield aggregate.compute(*parts)[keep], kind, (first[keep], last[keep])
