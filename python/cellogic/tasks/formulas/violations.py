"""The cells that break formulas and constraints, and the result of `check` that lists and marks them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from cellogic.cells.address import address
from cellogic.cells.colors import NAMED, lighter
from cellogic.cells.fills import Fill, Origin
from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.changes import fill_changes
from cellogic.core.report import ExplainedType
from cellogic.core.result import Doubt, Result, Status
from cellogic.core.workbook import Workbook
from cellogic.tasks.formulas.answer import report
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.blame import Fault, blame
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.constraints import Breach
from cellogic.tasks.formulas.crossfooting import Crossfooting
from cellogic.tasks.formulas.naming import Directory
from cellogic.tasks.formulas.rules import Bound, python_value

NO_RULE = "No rule was found."
VERB = "check"


class Violation(NamedTuple):
    sheet: str
    row: int
    column: int
    value: object
    expected: object  # None where the rule does not say
    rule: str

    @property
    def cell(self) -> str:
        return address(self.sheet, self.row, self.column)


def find_violations(
    book: Workbook, directory: Directory, formulas: Sequence[Bound], breaches: Sequence[Breach], sums: Crossfooting
) -> list[Violation]:
    """In reading order, with each cell once."""
    found: dict[tuple[str, int, int], Violation] = {}
    faults = blame(formulas, suspects(directory, breaches)).faults
    figures, cleared = sums.judged(faults)
    for ledger, row, right, subtotal in figures:
        both = Cells.of_numbers(np.array([ledger.figures.get(row, np.nan), right]))
        value, expected = (python_value(both, at, is_date=False) for at in range(2))
        own = Violation(ledger.table.sheet, row, ledger.column.line, value, expected, ledger.english(subtotal))
        found.setdefault(own[:3], own)
    for fault in faults:
        if fault.formula is None:
            continue
        vector, stored = fault.vector, fault.vector.at(fault.places)
        is_date, sheet = vector.cells.dates is not None, vector.band.sheet
        for at, place in enumerate(fault.places.tolist()):
            value, expected = (python_value(cells, at, is_date=is_date) for cells in (stored, fault.expected))
            if stored.is_error[at]:
                value = book.sheets[sheet].grid.value(*vector.position(place))
            own = Violation(sheet, *vector.position(place), value, expected, fault.formula.rule.english)
            if own[:3] not in cleared:
                found.setdefault(own[:3], own)
    explained = set(found)
    for breach in breaches:
        table = breach.table
        cells = [(table.sheet, *table.place(table.lines[breach.position], column)) for column in breach.columns]
        if explained.isdisjoint(cells):
            [value] = breach.columns[-1].values.iloc[[breach.position]].tolist()
            value = None if pd.isna(value) else value
            found[cells[-1]] = Violation(*cells[-1], value, breach.expected, breach.constraint.english)
    sheets = {name: number for number, name in enumerate(book.sheets)}
    return sorted(found.values(), key=lambda each: (sheets[each.sheet], each.row, each.column))


def suspects(directory: Directory, breaches: Sequence[Breach]) -> list[Fault]:
    expected: dict[Vector, dict[int, object]] = defaultdict(dict)
    for breach in breaches:
        band, place = directory.band_of(breach.table), int(breach.table.lines[breach.position])
        for vector in band.vectors if band and place in band.places else ():
            if vector.line == breach.columns[-1].line:
                expected[vector][place] = breach.expected
    faults = []
    for vector, values in expected.items():
        cells = Cells.of_objects(np.array(list(values.values()), object))
        unknown_as_errors = replace(cells, blank=np.zeros(len(cells), bool))
        faults.append(Fault(vector, np.array(list(values)), unknown_as_errors, None))
    return faults


def verdict(
    model: ExplainedType,
    book: Workbook,
    violations: Sequence[Violation],
    *,
    sketched: Sequence[Table] = (),
    notes: Sequence[str] = (),
    status: Status = "finished",
) -> Result[ExplainedType]:
    def workbook() -> Workbook:
        marked = _marked(editing.sketch_used(editing.untinted(book, VERB), VERB, sketched), violations)
        return editing.with_report(marked, VERB, list(report(result, {}, result.doubts, most_doubts=10_000)))

    def doubts() -> Iterator[Doubt]:
        for each in violations:
            instead = "" if each.expected is None else f", where {each.expected} was expected"
            yield Doubt(each.cell, f"It is {'blank' if each.value is None else each.value}{instead}. {each.rule}.")

    rows = [(each.cell, each.value, each.expected, each.rule) for each in violations]
    count = {0: "No cell breaks", 1: "1 cell breaks"}.get(len(rows), f"{len(rows):,} cells break")
    summary = f"{count} a rule." if rows or model.explain() != NO_RULE else "No rule was found, so nothing was checked."
    result = Result(
        model,
        pd.DataFrame(rows, columns=["cell", "value", "expected", "rule"], dtype=object),
        workbook=workbook,
        changes=lambda: fill_changes(book, result.workbook),
        doubts=doubts,
        notes=[*notes, summary],
        status=status,
    )
    return result


def _marked(book: Workbook, violations: Sequence[Violation]) -> Workbook:
    rows: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for each in violations:
        rows[each.sheet][each.column].append(each.row)
    tint = lighter(NAMED["red"])
    for sheet, columns in rows.items():
        marks = (Fill(tint, np.array(own), range(c, c + 1), Origin.ANSWER, VERB) for c, own in columns.items())
        book = book.with_fills(sheet, (*book.sheets[sheet].fills, *marks))
    return book
