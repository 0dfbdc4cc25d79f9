"""A tie gives a column's cell from other cells: a formula, a dependency or an exclusion."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.slots import blanks, keys_of
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells, Objects, constant
from cellogic.tasks.formulas.evidence import agrees
from cellogic.tasks.formulas.expressions import Expression, moved, numbers_in, operators_in, references
from cellogic.tasks.formulas.rules import Rule, computed
from cellogic.tasks.formulas.typed import is_copy

# The ranges, by argument, in which an operator does not pass over a gap in silence.
_WARY = {
    **dict.fromkeys(("sum", "average", "min", "max", "product", "column_products"), range(255)),
    **dict.fromkeys(("sum_if", "sum_ifs", "average_if", "average_ifs", "lookup_or", "range_lookup"), range(1)),
    "lookup": range(2),
    "lookup_by_two": range(1),
}
_PLAIN = {"add", "subtract", "multiply", "divide", "negate", "sum", "average", "product", "sum_product"}
_CATCHING = {"iferror", "lookup_or", "lookup_by_two_or", "count_filled", "count_across"}

Pairs = Mapping[tuple[object, ...], object]


def unknown(count: int) -> Cells:
    return Cells.of_numbers(np.full(count, np.nan))


@dataclass(frozen=True, eq=False)
class Tie(ABC):
    target: Vector
    english: str

    @property
    @abstractmethod
    def reads(self) -> frozenset[Vector]: ...

    @property
    def reads_afar(self) -> frozenset[Vector]:
        """Those that it reads in other records than the target's."""
        return frozenset()

    @abstractmethod
    def value(self, known: Known, places: Lines) -> Cells:
        """An error where it does not say."""

    def filling(self, known: Known, places: Lines) -> Cells:
        """The value as the column would hold it."""
        return self.value(known, places)

    def keeps(self, value: Cells, stored: Cells) -> Mask:
        return agrees(value, stored)

    def tested(self, known: Known, places: Lines) -> tuple[Lines, Lines]:
        """Of these places, those where it is seen to hold, and those where it is seen to break."""
        value, stored = self.value(known, places), known.at(self.target, places)
        is_seen, same = ~value.is_error & (stored.is_number | stored.is_text), self.keeps(value, stored)
        return places[is_seen & same], places[is_seen & ~same]

    def updated(self, known: Known) -> "Tie":
        return self


@dataclass(frozen=True, eq=False)
class Formula(Tie):
    rule: Rule
    expression: Expression

    @cached_property
    def reads(self) -> frozenset[Vector]:
        return frozenset(vector for vector, _ in references(self.expression))

    @cached_property
    def is_plain(self) -> bool:
        """Plain arithmetic on a record's cells cannot have been bent to fit a few records."""
        expression = self.expression
        return (
            not is_copy(expression) and _PLAIN.issuperset(operators_in(expression)) and not any(numbers_in(expression))
        )

    @cached_property
    def reads_afar(self) -> frozenset[Vector]:
        def is_near(vector: Vector, term: Term) -> bool:
            is_same_place = term.name == "across" or (term.name == "cell" and not term.args[1])
            return is_same_place and vector.band is self.target.band

        return frozenset(vector for vector, term in references(self.expression) if not is_near(vector, term))

    @cached_property
    def _needs_whole(self) -> frozenset[Vector]:
        return frozenset(_unwary_ranges(self.expression))

    @cached_property
    def _needs_cells(self) -> list[tuple[Vector, int]]:
        """A branch that is not taken may read a gap. Nothing else may, whatever the operators make of it."""
        used = set(operators_in(self.expression))
        if "if" in used and not used & _CATCHING:
            return []
        found = references(self.expression)
        return [(v, term.args[1] if term.name == "cell" else 0) for v, term in found if term.name in ("cell", "across")]

    def value(self, known: Known, places: Lines) -> Cells:
        if any(len(known.gaps[vector]) for vector in self._needs_whole):
            return unknown(len(places))
        is_ready = np.ones(len(places), bool)
        for vector, shift in self._needs_cells:
            is_ready &= ~known.at(vector, places + shift).is_error
        if not is_ready.any():
            return unknown(len(places))
        value = computed(self.rule, moved(self.expression, known.now), places)
        return value if is_ready.all() else value.where(is_ready, unknown(len(places)))

    @property
    def _decimals(self) -> int:
        """Of a target that is only near the formula's value: `within` is its last digit, or half of that."""
        return math.floor(1e-9 - math.log10(self.rule.within))

    def filling(self, known: Known, places: Lines) -> Cells:
        value = self.value(known, places)
        return Cells.of_numbers(value.numbers.round(self._decimals)) if self.rule.within > 0 else value

    def keeps(self, value: Cells, stored: Cells) -> Mask:
        return self.rule.keeps(value, stored)

    def leaves_room(self, known: Known, places: Lines) -> Mask:
        """Where another last digit would do as well."""
        if self.rule.within <= 0:
            return np.zeros(len(places), bool)
        value, stored = self.value(known, places), known.at(self.target, places).numbers
        step = np.where(value.numbers < stored, -1, 1) * 10.0**-self._decimals
        return self.keeps(value, Cells.of_numbers(stored + step))


def _unwary_ranges(expression: Expression) -> Iterator[Vector]:
    """With a gap in its criteria, SUMIF gives a number all the same, and it may be wrong."""
    for at, argument in enumerate(expression.args if isinstance(expression, Term) else ()):
        if isinstance(argument, Term) and argument.name in ("whole", "so_far"):
            assert isinstance(expression, Term)
            if at not in _WARY.get(expression.name, ()):
                yield argument.args[0]
        elif isinstance(argument, Term):
            yield from _unwary_ranges(argument)


@dataclass(frozen=True, eq=False)
class Dependency(Tie):
    """Records that agree on the keys agree on the target."""

    keys: tuple[Vector, ...]
    pairs: Pairs

    @cached_property
    def reads(self) -> frozenset[Vector]:
        return frozenset(self.keys)

    @cached_property
    def _answers(self) -> Cells:
        return Cells.of_objects(np.array([*self.pairs.values(), np.nan], object))

    @cached_property
    def _numbers(self) -> dict[tuple[object, ...], int]:
        return {key: number for number, key in enumerate(self.pairs)}

    def groups(self, known: Known, places: Lines) -> tuple[Lines, list[tuple[object, ...]]]:
        """A code for each place, which is -1 where a key is a gap, and the keys of each code."""
        columns = [keys_of(known.at(key, places)) for key in self.keys]
        codes, firsts = group_codes(columns)
        return codes, list(zip(*(column[firsts].tolist() for column in columns), strict=True))

    def value(self, known: Known, places: Lines) -> Cells:
        codes, keys = self.groups(known, places)
        return self._answers[np.array([*(self._numbers.get(key, -1) for key in keys), -1])[codes]]

    def keeps(self, value: Cells, stored: Cells) -> Mask:
        same: Mask = keys_of(value) == keys_of(stored)
        return same

    def updated(self, known: Known) -> "Dependency":
        """With the commonest value for each key of the table as it stands."""
        places = known.given(self.target)
        (codes, keys), stored = self.groups(known, places), known.at(self.target, places)
        values, spelled = pd.factorize(np.where(stored.is_text, stored.every_text, stored.numbers.round(9)))
        width = max(1, len(spelled))
        found, counts = np.unique((codes * width + values)[codes >= 0], return_counts=True)
        own = {keys[pair // width]: spelled[pair % width] for pair in found[np.argsort(counts, kind="stable")].tolist()}
        return replace(self, pairs=own)


def dependency_english(table: str, columns: Sequence[str]) -> str:
    return f"In {table}, records with the same {' and '.join(columns[:-1])} have the same {columns[-1]}"


def dependency(target: Vector, keys: tuple[Vector, ...]) -> Dependency:
    english = dependency_english(target.band.table.name, [vector.name for vector in (*keys, target)])
    return Dependency(target, english, keys, {})


def group_codes(columns: Sequence[Objects]) -> tuple[Lines, Lines]:
    """The same code for the same values, -1 where one is None, and the first position of each code."""
    joint, is_whole = np.zeros(len(columns[0]), np.int64), np.ones(len(columns[0]), bool)
    for column in columns:
        codes, distinct = pd.factorize(column)
        joint, is_whole = joint * len(distinct) + codes, is_whole & (codes >= 0)
    inverse, groups = pd.factorize(joint[is_whole], sort=True)
    firsts = np.full(len(groups), len(joint))
    np.minimum.at(firsts, inverse, np.flatnonzero(is_whole))
    joint[is_whole], joint[~is_whole] = inverse, -1
    return joint, firsts


@dataclass(frozen=True, eq=False)
class Exclusion(Tie):
    """Where a record has a debit, its credit is no gap: it stays blank, or is 0 in a column that writes those."""

    others: tuple[Vector, ...]

    @cached_property
    def reads(self) -> frozenset[Vector]:
        return frozenset(self.others)

    def value(self, known: Known, places: Lines) -> Cells:
        cells = [known.at(other, places) for other in self.others]
        is_taken = np.any([each.is_text | (np.abs(each.numbers) > 0) for each in cells], axis=0)
        writes_zeros = (self.target.cells.numbers == 0).sum() > self.target.cells.blank.sum()
        return (constant(0, len(places)) if writes_zeros else blanks(len(places))).where(is_taken, unknown(len(places)))
