"""A sheet: its values, its fills, and what its source says about their structure."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

from cellogic.cells.address import Area
from cellogic.cells.fills import Fill
from cellogic.cells.grid import Grid, Lines

REPORT_PREFIX = "cellogic "

_LONGEST_NAME = 31


@dataclass(frozen=True)
class DeclaredTable:
    """A table whose place is known: an Excel table object, a database table, or a range that the user named."""

    name: str
    area: Area  # with the header, and without a totals row
    has_header: bool = True


@dataclass(frozen=True)
class DeclaredKey:
    """A primary key of the sheet's table or, with a parent, a foreign key."""

    columns: tuple[str, ...]
    parent: str | None = None
    parent_columns: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Structure:
    """Everything but values and fills. The mappings are keyed by sheet column."""

    untyped: bool = False  # a text file: every cell is text, and its column decides what it means
    verbatim: bool = False  # passed in from Python or a typed store: text stays text
    separator: str = ""  # of a text file with several columns
    doubts: Mapping[int, str] = field(default_factory=dict)  # why a text file's column may be misread, after its name
    hidden: bool = False
    merged: tuple[Area, ...] = ()
    tables: tuple[DeclaredTable, ...] = ()
    keys: tuple[DeclaredKey, ...] = ()
    bold: Mapping[int, Lines] = field(default_factory=dict)
    indents: Mapping[int, Mapping[int, int]] = field(default_factory=dict)  # column -> row -> depth
    formulas: Mapping[int, Lines] = field(default_factory=dict)  # the rows that hold a formula
    uncomputed: Mapping[int, Lines] = field(default_factory=dict)  # of those, the ones saved with no value: blank
    stale: bool = False  # the values saved with the formulas may be out of date
    number_formats: Mapping[int, Mapping[str, Lines]] = field(default_factory=dict)  # column -> format -> rows
    text_columns: frozenset[int] = frozenset()  # of a part of a table: other parts show that they hold text


@dataclass(frozen=True, eq=False)
class Sheet:
    """Immutable. An edit appends strips or fills, so a writer finds the changes by comparing with the sheet as read."""

    name: str
    grid: Grid
    fills: tuple[Fill, ...] = ()
    structure: Structure = field(default_factory=Structure)

    @property
    def is_report(self) -> bool:
        """A sheet on which a task explains its rule. It holds no data."""
        return self.name.startswith(REPORT_PREFIX)


def valid_name(name: str, taken: Iterable[str]) -> str:
    """The nearest name that a workbook's sheet may have, and that is free.

    >>> valid_name("Q1/Q2 [draft]", []), valid_name("Sales", ["sales"])
    ('Q1_Q2 _draft_', 'Sales 2')
    """
    name = re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff\[\]:*?/\\]", "_", name)
    used = {"history", *map(str.lower, taken)}  # Excel keeps that name for itself
    for ending in (f" {number}" if number > 1 else "" for number in count(1)):
        stem = name.encode("utf-16-le")[: 2 * (_LONGEST_NAME - len(ending))].decode("utf-16-le", "ignore")
        candidate = (stem.strip("'") or "Sheet") + ending
        if candidate.lower() not in used:
            break
    return candidate
