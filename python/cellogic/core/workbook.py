"""The immutable workbook that every task takes and gives back."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import pandas as pd

from cellogic import files, layout
from cellogic.cells.address import Area, address, parse_address, unquoted
from cellogic.cells.admission import require_cells
from cellogic.cells.colors import parse_color
from cellogic.cells.errors import BadInput
from cellogic.cells.fills import Fill, Origin, top_layers
from cellogic.cells.grid import Grid, Lines
from cellogic.cells.lines import listed, union
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import REPORT_PREFIX, DeclaredKey, Sheet, Structure
from cellogic.cells.table import Table, find_name
from cellogic.core import display
from cellogic.core.lineage import descents
from cellogic.schema import THRESHOLD, Corrections, Relationships, Schema, find_schema, relationships

Path = str | os.PathLike[str]
Derived = TypeVar("Derived")

# What some living workbook has derived from its tables, for any other that has the same ones.
_DERIVED: WeakValueDictionary[object, Any] = WeakValueDictionary()


class Contents:
    """A sheet's tables, found when first asked for. Workbooks that differ only in color share one of these."""

    def __init__(
        self, sheet: Sheet, options: ReadOptions, tables: Iterable[Table] | None = None, taken: Collection[str] = ()
    ) -> None:
        self._sheet, self._options, self._taken = sheet, options, taken
        self._tables = None if tables is None else tuple(tables)

    @property
    def tables(self) -> tuple[Table, ...]:
        if self._tables is None:
            is_data = not self._sheet.is_report
            self._tables = tuple(layout.find_tables(self._sheet, self._options, self._taken)) if is_data else ()
        return self._tables


class Workbook:
    """Named sheets. A DataFrame becomes one table with its header in row 1; a list of rows is a sheet from A1.

    >>> book = Workbook({"sales": pd.DataFrame({"city": ["Oslo", "Rome"]})}).paint("yellow", "sales!A3")
    >>> book.colors
    {'sales!A3': '#FFFF00'}
    """

    def __init__(self, sheets: Mapping[str, pd.DataFrame | Sequence[Sequence[object]]] | None = None) -> None:
        self.sheets: Mapping[str, Sheet] = {}
        self.source: files.Source | None = None
        self.options = ReadOptions()
        self._contents: Mapping[str, Contents] = {}
        self._corrections = Corrections()
        self._derived: dict[object, Any] = {}  # keeps entries of _DERIVED alive; copies with the same tables share it
        if not isinstance(sheets, Mapping | None):
            raise BadInput('Workbook takes a dict of sheets, such as {"sales": frame}. To open a file, use read().')
        given = [_given_sheet(str(name), content) for name, content in (sheets or {}).items()]
        self.sheets = {sheet.name: sheet for sheet, _ in given}
        for sheet, tables in given:
            require_cells(sheet)
            self._put(sheet, tables)

    def _put(self, sheet: Sheet, tables: Iterable[Table] | None) -> None:
        self.sheets = {**self.sheets, sheet.name: sheet}
        self._contents = {**self._contents, sheet.name: Contents(sheet, self.options, tables, self._taken(sheet))}

    def _taken(self, sheet: Sheet) -> set[str]:
        """The names of the sheets, and of the tables that other sheets declare."""
        others = (other for other in self.sheets.values() if other.name != sheet.name)
        return {*self.sheets, *(table.name for other in others for table in other.structure.tables)}

    def _copy(self) -> "Workbook":
        copy = Workbook()
        copy.sheets, copy.source, copy.options, copy._contents = self.sheets, self.source, self.options, self._contents
        copy._corrections, copy._derived = self._corrections, self._derived
        return copy

    def _copy_for_edit(self, name: str) -> "Workbook":
        copy = self._copy()
        if not name.startswith(REPORT_PREFIX):
            copy._derived = {}
        return copy

    def with_sheet(self, sheet: Sheet, tables: Iterable[Table] | None = None) -> "Workbook":
        """This workbook with a sheet added or replaced. Its tables are found anew unless they are given."""
        copy = self._copy_for_edit(sheet.name)
        copy._put(sheet, tables)
        return copy

    def without_sheet(self, name: str) -> "Workbook":
        copy = self._copy_for_edit(name)
        copy.sheets = {other: sheet for other, sheet in self.sheets.items() if other != name}
        copy._contents = {other: self._contents[other] for other in copy.sheets}
        return copy

    def with_fills(self, name: str, fills: Iterable[Fill]) -> "Workbook":
        """This workbook with a sheet's layers of color replaced. The tables stay the same objects."""
        copy = self._copy()
        copy.sheets = {**self.sheets, name: replace(self.sheets[name], fills=tuple(fills))}
        return copy

    def tables_on(self, sheet: str) -> tuple[Table, ...]:
        return self._contents[sheet].tables

    @cached_property
    def tables(self) -> Mapping[str, Table]:
        """Every table by name, in sheet order. A sheet's only table has the sheet's name."""
        tables: dict[str, Table] = {}
        for table in (table for sheet in self.sheets for table in self.tables_on(sheet)):
            if table.name in tables:
                raise BadInput(f"Sheets {tables[table.name].sheet!r} and {table.sheet!r} both have a table "
                               f"{table.name!r}. Rename one.")  # fmt: skip
            tables[table.name] = table
        return tables

    @cached_property
    def current_tables(self) -> Mapping[str, Table]:
        """All but those that `wrangle` has made a tidy table of, whose place that one takes."""
        tidied = list(descents(self.sheets))
        return {name: table for name, table in self.tables.items() if not any(each.covers(table) for each in tidied)}

    def table(self, name: str | None = None) -> Table:
        """The table of this name or, with no name, the only current one."""
        names = list(self.tables)
        if name is not None:
            return self.tables[names[find_name(name, names, "There is no table")]]
        if len(self.current_tables) == 1:
            names = list(self.current_tables)
        if len(names) != 1:
            several = f"There are several tables ({', '.join(names[:12])}). Name one with table= or --table."
            raise BadInput(several if names else "The workbook holds no table.")
        return self.tables[names[0]]

    def derived(self, build: Callable[["Workbook"], Derived]) -> Derived:
        """`build(self)`, made once for all workbooks with these tables and corrections. It must not read colors."""
        key = build, tuple(self.tables.values()), tuple(self.current_tables), self._corrections
        value: Derived | None = _DERIVED.get(key)
        if value is None:
            value = _DERIVED.setdefault(key, build(self))
        self._derived[key] = value
        return value

    @property
    def schema(self) -> Schema:
        """The keys of the tables and the foreign keys between them."""
        return self.derived(_schema)

    def relationships(self, threshold: float = THRESHOLD) -> Relationships:
        """Every way to join two tables, each with a score. Declared keys, `link` and `unlink` count."""
        return relationships(self.tables, threshold, _declared(self), self._corrections, self.current_tables)

    def link(self, child: str, parent: str) -> "Workbook":
        """A workbook in which columns such as "Orders.ShipVia" or "provider.Type,City" refer to the parent's."""
        return self._corrected(self._corrections.link(self.tables, child, parent))

    def unlink(self, child: str) -> "Workbook":
        """A workbook in which these columns refer to no table."""
        return self._corrected(self._corrections.unlink(self.tables, self.schema, child))

    def _corrected(self, corrections: Corrections) -> "Workbook":
        copy = self._copy()
        copy._corrections, copy._derived = corrections, {}
        return copy

    @property
    def colors(self) -> dict[str, str]:
        """Every fill that shows. One that covers whole rows or columns is listed as far as the sheet is used."""
        colors = {}
        for sheet in self.sheets.values():
            for column, rows in filled_rows(sheet).items():
                for row, layer in zip(rows.tolist(), top_layers(sheet.fills, rows, column).tolist(), strict=True):
                    if color := sheet.fills[layer].color:
                        colors[address(sheet.name, row, column)] = color
        return colors

    def locate(self, cells: str) -> tuple[str, Area]:
        """The sheet and area of an address. The sheet's name may be quoted, or left out if there is one sheet."""
        name, area = parse_address(str(cells))
        names = [sheet.name for sheet in self.sheets.values() if name is not None or not sheet.is_report]
        if name is None and len(names) != 1:
            raise BadInput(f"{cells!r} names no sheet. Write it like {next(iter(names), 'sales')}!{area}.")
        index = 0 if name is None else find_name(name if name in names else unquoted(name), names, "There is no sheet")
        return names[index], area

    def paint(self, color: str, *cells: str) -> "Workbook":
        """A workbook in which these cells and ranges have this color, as a sketch."""
        code, book = parse_color(color), self
        spans: dict[str, dict[range, list[range]]] = defaultdict(lambda: defaultdict(list))
        for sheet, area in map(self.locate, cells):
            spans[sheet][area.columns].append(area.rows)
        for sheet, by_columns in spans.items():
            layers = (Fill(code, _union(rows), columns, Origin.PAINTED) for columns, rows in by_columns.items())
            book = book.with_fills(sheet, (*self.sheets[sheet].fills, *layers))
        return book

    def save(self, path: Path, *, overwrite: bool = False, raw: bool = False) -> list[str]:
        """Write the workbook atomically, and return notes on what the format could not carry.

        The file that it was read from is replaced only with `overwrite=True`.
        `raw=True` writes CSV text as it is, even where a spreadsheet would run it.
        """
        sheets = list(self.sheets.values())
        return files.write(path, sheets, self.source, self.tables_on, overwrite=overwrite, raw=raw)

    def __repr__(self) -> str:
        return f"<Workbook of {', '.join(map(repr, self.sheets)) or 'no sheets'}>"

    def _repr_html_(self) -> str:
        return display.workbook_html(self)


Data = Workbook | Path | pd.DataFrame


def read(path: Path, **options: Any) -> Workbook:
    """Open a file or a folder of files. The options are those of `ReadOptions`."""
    book = Workbook()
    book.options = ReadOptions(**options)
    book.source = files.read(path, book.options)
    book.sheets = {sheet.name: sheet for sheet in book.source.sheets}
    places = map(book.locate, book.options.ranges)  # refuses a range whose sheet is unknown or unclear
    book.options = replace(book.options, ranges=tuple(f"{name}!{area}" for name, area in places))
    for sheet in book.source.sheets:
        book._put(sheet, None)
    return book


def as_workbook(data: Data) -> Workbook:
    """What every verb does with its first argument. A DataFrame becomes the table "data"."""
    if isinstance(data, Workbook):
        return data
    if isinstance(data, pd.DataFrame):
        return Workbook({"data": data})
    if isinstance(data, str | os.PathLike):
        return read(data)
    raise BadInput(f"Expected a Workbook, a path or a DataFrame, not {type(data).__name__}.")


def _declared(book: Workbook) -> dict[str, Sequence[DeclaredKey]]:
    return {name: book.sheets[table.sheet].structure.keys for name, table in book.tables.items()}


def _schema(book: Workbook) -> Schema:
    return find_schema(book.tables, _declared(book), book._corrections, book.current_tables)


def _given_sheet(name: str, content: object) -> tuple[Sheet, list[Table] | None]:
    if isinstance(content, pd.DataFrame):
        sheet, table = layout.frame_sheet(name, content)
        return sheet, [table]
    if isinstance(content, list | tuple) and all(isinstance(row, list | tuple) for row in content):
        return Sheet(name, Grid.from_rows(content), structure=Structure(verbatim=True)), None
    raise BadInput(f"Sheet {name!r} must be a DataFrame or a list of rows.")


def _union(spans: list[range]) -> Lines | range:
    return spans[0] if len(spans) == 1 else union(*map(listed, spans))


def filled_rows(sheet: Sheet) -> dict[int, Lines]:
    """The rows of each column that lie under some layer."""
    parts = defaultdict(list)
    for fill in sheet.fills:
        rows, columns = fill.within(sheet.grid.area)
        for column in columns:
            parts[column].append(rows)
    return {column: union(*parts[column]) for column in sorted(parts)}
