"""Finds the tables on a sheet: those that are declared, and then those in the remaining cells."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cellogic.cells.address import Area, parse_address, unquoted
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import DeclaredTable, Sheet
from cellogic.cells.table import Table
from cellogic.layout.columns import RawColumn, typed_columns
from cellogic.layout.headers import Header, column_names, find_header
from cellogic.layout.names import cell_text, unique_names
from cellogic.layout.records import Body, find_body
from cellogic.layout.regions import Region, split
from cellogic.layout.results import with_formula_doubts
from cellogic.layout.sideways import sideways_table
from cellogic.layout.survey import Survey

_COVER = re.compile(r"read ?me|notes?|info|about|cover|instructions?", re.IGNORECASE)


@dataclass(frozen=True)
class _Plan:
    """Where a table's parts lie, before any column is typed."""

    region: Region
    header: Header
    body: Body


def find_tables(sheet: Sheet, options: ReadOptions, taken: Collection[str] = ()) -> list[Table]:
    """The sheet's tables in reading order. `taken` holds the names of the workbook's other sheets and tables."""
    return _named([with_formula_doubts(table, sheet.structure) for table in _found(sheet, options)], sheet.name, taken)


def _found(sheet: Sheet, options: ReadOptions) -> list[Table]:
    survey, cells = Survey(sheet), Region(sheet.grid.visible_rows)
    if areas := _named_areas(sheet.name, options):
        return [_in_range(survey, sheet.name, cells, area, options) for area in areas]
    tables = []
    for declared in sheet.structure.tables:
        tables.append(_declared(survey, sheet.name, cells, declared, options))
        cells = cells.outside(declared.area)
    plans = [_plan(survey, region, options) for region in split(survey, cells)]
    largest = None if tables or _is_cover(sheet) else max(plans, key=lambda plan: plan.region.size, default=None)
    for plan in plans:
        if plan is largest or not _is_scrap(survey, plan, largest):
            table = sideways_table(survey, plan.region, sheet.name, options)
            tables.append(table or _planned(survey, sheet.name, plan, options))
    return sorted((table for table in tables if table.columns), key=_corner)


def _is_cover(sheet: Sheet) -> bool:
    """Whether the sheet's name says that it is about the workbook, so that it need not hold any table."""
    return not sheet.structure.untyped and not sheet.structure.verbatim and bool(_COVER.fullmatch(sheet.name))


def _named_areas(sheet: str, options: ReadOptions) -> list[Area]:
    return [
        area
        for name, area in map(parse_address, options.ranges)
        if name is None or sheet.casefold() in (name.casefold(), unquoted(name).casefold())
    ]


def _plan(survey: Survey, region: Region, options: ReadOptions) -> _Plan:
    header = find_header(survey, region, options.header)
    return _Plan(region, header, find_body(survey, region, header, options))


def _is_scrap(survey: Survey, plan: _Plan, largest: _Plan | None) -> bool:
    """Whether a region beside a larger table is only a title, a note or a few labelled values."""
    height, width = len(plan.region.lines), int(plan.region.counts.max())
    if not len(plan.body.records):
        return True
    rows = survey.rows(plan.region.lines[:12], plan.region.columns)
    rows = rows[1:] if len(rows) > 1 and rows[0].is_lone_text else rows  # a title may stand over the labels
    if width <= 2 and 2 * sum(row.lead.endswith(":") for row in rows) > len(rows):
        return True
    if survey.structure.untyped and largest and plan.region.lines[-1] < largest.region.lines[0]:
        narrower = width <= 2 and width < len(largest.region.columns)
        if narrower and height <= 12 and not (plan.header.evident and _evenly_typed(plan, survey)):
            return True
    if plan.header.evident and (width > 1 or height > 2):
        return False
    sentences = width == 1 and 2 * sum(len(row.lead.split()) > 4 for row in rows) >= len(rows)
    return sentences or height < (2 if width > 2 else 3 if width == 2 and plan.header.levels else 4)


def _evenly_typed(plan: _Plan, survey: Survey) -> bool:
    rows = survey.rows(plan.body.records, plan.region.columns)
    return len(rows) > 1 and all(row.shapes == rows[0].shapes for row in rows)


def _in_range(survey: Survey, sheet: str, cells: Region, area: Area, options: ReadOptions) -> Table:
    """Every filled row of a named range, below its header, is a record."""
    region = cells.inside(area)
    if not region.columns:
        raise BadInput(f"The range {sheet}!{area} is empty. Name the cells of a table, with its header.")
    header = find_header(survey, region, options.header, titled=False)
    return _planned(survey, sheet, _Plan(region, header, Body(region.lines[header.first_record :])), options)


def _declared(survey: Survey, sheet: str, cells: Region, declared: DeclaredTable, options: ReadOptions) -> Table:
    area = declared.area
    header = Header(tuple(survey.rows([area.top] if declared.has_header else [], area.columns)), 0)
    top = area.top + declared.has_header
    if survey.structure.verbatim:  # a database's row of nulls is a record
        lines = np.arange(top, area.bottom + 1)
    else:
        region = cells.inside(area._replace(top=top))
        lines = region.lines if region.columns else np.arange(0)
    return replace(_table(survey, sheet, header, Body(lines), area.columns, options), name=declared.name)


def _planned(survey: Survey, sheet: str, plan: _Plan, options: ReadOptions) -> Table:
    """The table, less the columns that only a title or a note reaches into."""
    named = {column for level in plan.header.levels for column in level.cells}
    columns = [at for at, rows in plan.region.columns.items() if at in named or _meet(rows, plan.body.records)]
    table = _table(survey, sheet, plan.header, plan.body, columns, options)
    return replace(table, columns=tuple(c for c in table.columns if c.line in named or c.kind != "empty"))


def _meet(rows: Lines, records: Lines) -> bool:
    return len(records) > 0 and rows.searchsorted(records[0]) < rows.searchsorted(records[-1], "right")


def _table(
    survey: Survey, sheet: str, header: Header, body: Body, columns: Sequence[int], options: ReadOptions
) -> Table:
    names = column_names(survey, header.levels, columns)
    raws = [RawColumn(name, at, _cells(survey, at, body.records)) for name, at in zip(names, columns, strict=True)]
    typed = typed_columns(raws, survey.structure, options)
    return Table(sheet, sheet, typed, body.records, header.lines, total_lines=body.totals, heading_lines=body.headings)


def _cells(survey: Survey, column: int, lines: Lines) -> "pd.Series[Any]":
    """The cells as they show: with the zeros that a format adds, and a merged value in each of its records."""
    cells = _zero_padded(survey.grid.cells(column, lines), lines, survey.structure.number_formats.get(column, {}))
    tall = [area for area in survey.structure.merged if area.left == column and area.bottom > area.top]
    if not tall or not len(lines):
        return cells
    sources = np.arange(len(lines))
    for area in tall:
        first, stop = lines.searchsorted([area.top, area.bottom + 1])
        if first < stop and lines[first] == area.top:
            sources[first:stop] = first
    return cells.take(np.where(cells.isna(), sources, np.arange(len(lines)))).reset_index(drop=True)


def _zero_padded(cells: "pd.Series[Any]", lines: Lines, formats: Mapping[str, Lines]) -> "pd.Series[Any]":
    """Under the format 00000, the number 412 is the code 00412."""
    for code, rows in formats.items():
        if len(code) > 2 and not code.strip("0") and np.isin(lines[cells.notna().to_numpy()], rows).all():
            texts = pd.Series([cell_text(cell) or None for cell in cells.astype(object).where(cells.notna(), None)])
            if len(filled := texts.dropna()) and filled.str.isdecimal().all():
                return texts.str.zfill(len(code))
    return cells


def _corner(table: Table) -> tuple[int, int]:
    return table.place(table.header_lines[0] if table.header_lines else table.lines[:1].sum(), table.columns[0])


def _named(tables: list[Table], sheet: str, taken: Collection[str]) -> list[Table]:
    if len(tables) == 1:
        return [replace(tables[0], name=sheet)]
    names = unique_names([table.name for table in tables], set(taken) - {sheet})
    return [replace(table, name=name) for table, name in zip(tables, names, strict=True)]
