"""Inputs that would look good in validation and be of no use in the gaps. docs/predict.md gives the rules."""

import html
import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from cellogic.cells.address import column_number
from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.table import Table
from cellogic.core.workbook import Workbook
from cellogic.files.dependence import formula_reads
from cellogic.files.xlsx_package import Package
from cellogic.tasks.predict.features import Features
from cellogic.tasks.predict.target import Target

_FORMULA_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*><(?:\w+:)?f(?:\s[^>]*)?(?<!/)>([^<]+)"""
)
_BYTES_READ = 1 << 21  # a column's formulas show in its first rows
_SAMPLE = 2000
_LEAST_ROWS = 8


def by_formulas(book: Workbook, table: Table, target: str) -> dict[str, str]:
    """The columns whose spreadsheet formulas read the target, at first hand or through others."""
    formulas, reached = _formulas(book, table), [table.column(target)]
    for read in reached:
        for column in table.columns:
            if column not in reached and any(
                f"[{read.name}]".casefold() in text.casefold().replace("[@", "[")
                or (
                    formula_reads(text, 0, table.sheet, table.sheet, [read.line])
                    and not formula_reads(text, 0, "", table.sheet, [])
                )
                for text in formulas.get(column.line, ())
            ):
                reached.append(column)
    return {column.name: f"computed from {target} by its formula" for column in reached[1:]}


def _formulas(book: Workbook, table: Table) -> dict[int, set[str]]:
    """Each sheet column's formulas in the table's rows, with every row number made 1."""
    sheet, cells = book.sheets[table.sheet], list[tuple[int, int, str]]()
    for strip in sheet.grid.strips:
        if strip.formulas is not None:
            first = strip.formulas.dropna().head(20)
            cells += [(strip.column, row, text) for row, text in zip(first.index.tolist(), first, strict=True)]
    if sheet.structure.formulas and book.source and book.source.package:
        package = Package(book.source.package)
        for part in (entry.part for entry in package.sheets if entry.name == table.sheet):
            with package.open(part) as file:
                for letters, row, text in _FORMULA_CELL.findall(file.read(_BYTES_READ)):
                    cells.append((column_number(letters.decode()), int(row), html.unescape(text.decode())))
    found: dict[int, set[str]] = {}
    inside = np.isin([row for _, row, _ in cells], table.lines) & (not table.by_row)
    for (column, _, text), is_inside in zip(cells, inside, strict=True):
        if is_inside:
            found.setdefault(column, set()).add(re.sub(r"(?<=[A-Z$])\d+\b(?![(!'\]])", "1", text))
    return found


def by_values(
    table: Table, target: Target, features: Features, points: Floats, truth: Floats, empty: Mask, asked: Collection[str]
) -> dict[str, str]:
    """The inputs that their values give away, each with the reason. Those `asked` for go only on sure evidence."""
    known = np.flatnonzero(~np.isnan(truth))
    sample = known[:: len(known) // _SAMPLE + 1]
    seen, wanted, name = points[sample], truth[sample], target.column
    blank = {column: table.column(column).values.isna().to_numpy() for column in features.columns}
    places = {column: features.sources.index(column) for column in features.columns}
    found = {}
    for column, place in places.items():
        is_tick = not np.isnan(points[:, place]).any()  # whose blanks mean "no"
        lacking, lacking_anyway = blank[column][empty].mean() if empty.any() else 0, blank[column][sample].sum()
        if lacking == 1 and not (is_tick and lacking_anyway):
            found[column] = f"empty wherever {name} is"
            continue
        if lacking >= 0.8 and lacking_anyway < 0.2 * len(sample) and column not in asked:
            found[column] = f"empty nearly wherever {name} is"
            continue
        both = ~np.isnan(seen[:, place])
        is_named = _words(name) < _words(column)
        is_coded = bool(features.categorical[place])
        is_stuck = empty.sum() >= 3 and _is_placeholder(points[empty, place], seen[both, place])
        is_suspect = column not in asked and len(places) > 1
        is_after = is_suspect and table.column(column).line > table.column(name).line
        if (is_stuck or is_after or (is_suspect and is_named)) and both.sum() >= _LEAST_ROWS:
            # Bands of the target, such as grades, may as well be its cause, so their place alone is no evidence.
            loosely = is_stuck or (is_suspect and is_named)
            if _follows(seen[both, place], is_coded, wanted[both], bool(target.classes), loosely):
                found[column] = f"computed from {name}, to judge by its values"
    if not target.classes:
        numeric = {c: place for c, place in places.items() if c not in found and not features.categorical[place]}
        found |= _terms_of_a_sum(table, name, numeric, seen, wanted, points[np.flatnonzero(empty)[:_SAMPLE]], asked)
    return found


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def _is_placeholder(in_gaps: Floats, in_known: Floats) -> bool:
    """One value in all the gaps, which chance does not explain: what a formula gave for a blank."""
    if np.isnan(in_gaps).all():
        return True
    return bool((in_gaps == in_gaps[0]).all() and np.mean(in_known == in_gaps[0]) ** len(in_gaps) < 0.01)


def _follows(values: Floats, is_coded: bool, truth: Floats, has_classes: bool, loosely: bool) -> bool:
    """Whether the target settles the values: one to one or, `loosely`, in bands or groups."""
    distinct, theirs = len(np.unique(values)), len(np.unique(truth))
    pairs = len(pd.unique(values + 1j * truth))
    if distinct < 2 or pairs > theirs or (not loosely and distinct < 0.9 * theirs):
        return False
    if has_classes:
        return len(truth) >= 3 * theirs
    steps = np.diff(values[np.argsort(truth, kind="stable")])
    if is_coded:
        return bool(np.count_nonzero(steps) == distinct - 1 <= len(truth) / 4)
    if loosely:
        return bool((steps >= 0).all() or (steps <= 0).all())
    # Any two columns that grow over the years rise together, so that alone is no evidence.
    return any(abs(np.corrcoef(own, other)[0, 1]) > 1 - 1e-6 for own in _scales(values) for other in _scales(truth))


def _scales(values: Floats) -> list[Floats]:
    return [values, np.log(values)] if values.min() > 0 else [values]


def _terms_of_a_sum(
    table: Table,
    name: str,
    places: Mapping[str, int],
    seen: Floats,
    truth: Floats,
    gaps: Floats,
    asked: Collection[str],
) -> dict[str, str]:
    """An exact sum or product ties the target to some inputs, as in Profit = Sales - Cost, and one is its result."""
    columns, taken = np.array(list(places), object), list(places.values())
    for logged in (False, True):
        with np.errstate(all="ignore"):
            inputs, wanted = (np.log(seen[:, taken]), np.log(truth)) if logged else (seen[:, taken], truth)
        usable = np.isfinite(inputs).mean(axis=0) > 0.9 if len(inputs) else np.zeros(len(taken), bool)
        whole = np.isfinite(inputs[:, usable]).all(axis=1) & np.isfinite(wanted)
        inputs, wanted = inputs[whole][:, usable], wanted[whole]
        if not usable.any() or len(wanted) < usable.sum() + 5 or not wanted.std():
            continue
        center, spread = inputs.mean(axis=0), inputs.std(axis=0).clip(1e-300)
        weights = np.linalg.lstsq((inputs - center) / spread, wanted - wanted.mean(), rcond=1e-9)[0]
        if (wanted - (inputs - center) / spread @ weights).std() > 5e-3 * wanted.std():
            continue
        tied = np.abs(weights) > 0.02 * wanted.std()
        names, there = columns[usable][tied].tolist(), gaps[:, np.array(taken)[usable][tied]]
        if logged:
            results = [c for c, cells in zip(names, there.T, strict=True) if len(cells) and not cells.any()]
        else:
            implied = wanted.mean() + (there - center[tied]) / spread[tied] @ weights[tied]
            implied = implied[~np.isnan(implied)]
            # The sum says that the target is 0 in every gap, as it would if it had read a blank there.
            is_blank = len(implied) and np.abs(implied).max() < 0.01 * wanted.std()
            is_chance = np.mean(wanted == 0) ** len(implied) > 0.01
            results = [max(names, key=lambda c: table.column(c).line)] if is_blank and not is_chance else []
        if len(names) > 1 and not results:
            results = [c for c in names if _words(name) < _words(c) and c not in asked]
            # "Sales Jan" and "Sales Feb" are the parts of "Sales".
            results = [c for c in results if len(results) == 1 and table.column(c).line > table.column(name).line]
        return dict.fromkeys(results, f"computed from {name}, to judge by its values")
    return {}
