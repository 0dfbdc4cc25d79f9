"""The hints that a user can give, and whether a clustering meets each. This check owes nothing to the solver."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.measures import amounts, labels
from cellogic.cells.table import Table
from cellogic.core.hints import hinted_column, parse_hints
from cellogic.engines import Term

_FORMS = (
    "must_link(Row, Row), cannot_link(Row, Row), size(Min, Max), balance(Column, Tolerance), diameter(Column, Max) "
    "or density(Others, Shared, [Column, ...])"
)
MOST_DENSE_ROWS = 1000
_MOST_BALANCED_VALUES = 50


@dataclass(frozen=True, eq=False)
class Link:
    text: str
    together: tuple[tuple[int, int], ...] = ()
    apart: tuple[tuple[int, int], ...] = ()

    @classmethod
    def of_colors(cls, groups: Sequence[Lines]) -> "Link":
        together = tuple((int(group[0]), row) for group in groups for row in group[1:].tolist())
        return cls("the colors", together, tuple(combinations((int(group[0]) for group in groups), 2)))

    @property
    def rows(self) -> list[int]:
        return [row for pair in (*self.together, *self.apart) for row in pair]

    def holds(self, labels: Lines, k: int) -> bool:
        are_together = all(labels[one] == labels[other] for one, other in self.together)
        return are_together and all(labels[one] != labels[other] for one, other in self.apart)


@dataclass(frozen=True, eq=False)
class SoftLinks:
    """Links of which some may be broken. A problem has at most one such hint."""

    text: str
    pairs: Lines  # links by 2
    together: Mask  # or else apart
    beliefs: Lines
    may_break: int  # the most belief in the broken ones

    @property
    def rows(self) -> list[int]:
        return list(self.pairs.ravel().tolist())

    def broken(self, labels: Lines) -> Mask:
        found: Mask = (labels[self.pairs[:, 0]] == labels[self.pairs[:, 1]]) != self.together
        return found

    def holds(self, labels: Lines, k: int) -> bool:
        return bool(self.beliefs[self.broken(labels)].sum() <= self.may_break)


@dataclass(frozen=True, eq=False)
class Size:
    text: str
    least: int
    most: int

    def has_room(self, count: int, k: int) -> bool:
        return self.least * k <= count <= self.most * k

    def reach(self, count: int, k: int) -> tuple[int, int]:
        """The least and the most rows that the other clusters leave to one."""
        return max(self.least, count - (k - 1) * self.most), min(self.most, count - (k - 1) * self.least)

    def holds(self, labels: Lines, k: int) -> bool:
        sizes = np.bincount(labels, minlength=k)
        return bool(sizes.min() >= self.least and sizes.max() <= self.most)


@dataclass(frozen=True, eq=False)
class Balance:
    text: str
    codes: Lines
    tolerance: Fraction

    def bounds(self) -> list[tuple[Mask, Fraction, int]]:
        """For each bound, the rows that have the value, the share, and 1 if it is a least share or -1 if a most."""
        found = []
        for code, count in enumerate(np.bincount(self.codes).tolist()):
            share = Fraction(count, len(self.codes))
            found += [(self.codes == code, share - sign * self.tolerance, sign) for sign in (1, -1)]
        return [bound for bound in found if 0 < bound[1] < 1]

    def holds(self, labels: Lines, k: int) -> bool:
        sizes = np.bincount(labels, minlength=k).tolist()
        return all(
            sign * (count - share * size) >= 0
            for has, share, sign in self.bounds()
            for count, size in zip(np.bincount(labels[has], minlength=k).tolist(), sizes, strict=True)
        )


@dataclass(frozen=True, eq=False)
class Diameter:
    text: str
    values: Floats  # NaN for a blank, which is near every value
    most: float  # with room for float noise

    @property
    def fewest_clusters(self) -> int:
        values, count = np.unique(self.values[~np.isnan(self.values)]), 0
        while len(values):
            values, count = values[np.searchsorted(values, values[0] + self.most, "right") :], count + 1
        return count

    def holds(self, labels: Lines, k: int) -> bool:
        groups = pd.Series(self.values).groupby(labels)
        return not (groups.max() - groups.min() > self.most).any()


@dataclass(frozen=True, eq=False)
class Density:
    text: str
    least: int
    alike: Mask  # rows by rows

    def holds(self, labels: Lines, k: int) -> bool:
        return bool(((self.alike & (labels[:, None] == labels)).sum(axis=1) >= self.least).all())


@dataclass(frozen=True, eq=False)
class OwnRules:
    """ASP of the user's, which only the solver can check."""

    source: str
    table: Table
    text: str = "your own rules"

    def holds(self, labels: Lines, k: int) -> bool:
        return True


Hint = Link | SoftLinks | Size | Balance | Diameter | Density | OwnRules


def read_hints(texts: Iterable[str] | str, table: Table, rules: str = "") -> list[Hint]:
    if not isinstance(rules, str):
        raise BadInput(f"rules takes ASP as text, not {rules!r:.60}.")
    own: list[Hint] = [OwnRules(rules, table)] if rules.strip() else []
    return own + parse_hints(texts, lambda text, term: _hint(text, term, table))


def _hint(text: str, term: object, table: Table) -> Hint:
    match term:
        case Term("must_link" | "cannot_link" as name, (int(first), int(second))):
            one, other = table.positions([first, second]).tolist()
            return Link(text, together=((one, other),)) if name == "must_link" else Link(text, apart=((one, other),))
        case Term("size", (int(least), int(most))) if 0 <= least <= most:
            return Size(text, min(least, len(table) + 1), min(most, len(table)))
        case Term("balance", (column, int(tolerance) | float(tolerance))) if 0 <= tolerance <= 1:
            codes = _codes(table, column)
            if codes.max() >= _MOST_BALANCED_VALUES:
                raise BadInput(f"the column has over {_MOST_BALANCED_VALUES} values. Balance one of categories.")
            return Balance(text, codes, Fraction(str(tolerance)))
        case Term("diameter", (column, int(most) | float(most))) if most >= 0:
            values = _amounts(table, column)
            return Diameter(text, values, most + 1e-12 * max(most, np.nanmax(np.abs(values))))
        case Term("density", (int(least), int(shared), list(columns))) if least >= 0 and 0 < shared <= len(columns):
            if len(table) > MOST_DENSE_ROWS:
                raise BadInput(f"density compares every two rows, and takes up to {MOST_DENSE_ROWS:,}.")
            same = sum(codes[:, None] == codes for codes in (_codes(table, column) for column in columns))
            return Density(text, min(least, len(table)), (same >= shared) & ~np.eye(len(table), dtype=bool))
    raise BadInput(f"it is none of {_FORMS}, with sensible numbers.")


def _codes(table: Table, column: object) -> Lines:
    """Equal for cells that differ only in letter case or outer spaces."""
    codes: Lines = pd.factorize(labels(hinted_column(table, column)), use_na_sentinel=False)[0]
    return codes


def _amounts(table: Table, name: object) -> Floats:
    column = hinted_column(table, name)
    column.require_unambiguous()
    values = amounts(column)[1]
    if np.isnan(values).all():
        raise BadInput(f"column {column.name!r} holds no numbers or dates.")
    return values
