"""What `check` makes of subtotals: the gaps that they give away, and the cell where a wrong row crosses a wrong sum."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core.workbook import Workbook
from cellogic.tasks.formulas.bands import Band
from cellogic.tasks.formulas.blame import Fault, Repairs
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.expressions import references
from cellogic.tasks.formulas.sketch import Sketch
from cellogic.tasks.formulas.subtotals import Ledger, Subtotal, find_ledgers

Place = tuple[str, int, int]  # sheet, row and column


class WrongFigure(NamedTuple):
    ledger: Ledger
    row: int
    expected: float
    subtotal: Subtotal


class Crossfooting:
    """The subtotals of the columns that the sketch lets `check` explain. A red row takes its section out."""

    def __init__(self, book: Workbook, sketch: Sketch) -> None:
        self.ledgers = [
            _without(ledger, sketch.left_out)
            for table in book.tables.values()
            for ledger in find_ledgers(book, table)
            if sketch.may_explain(table, ledger.column.name)
        ]
        # Where a sum holds across a blank, blanks stand for 0 and are no gaps.
        sparse = {each.table for each in self.ledgers if any(map(each.blanks, filter(each.bears_out, each.subtotals)))}
        self.gaps = [
            WrongFigure(ledger, row, *found)
            for ledger in self.ledgers
            for row, found in ledger.gaps().items()
            if ledger.table not in sparse or row in ledger.table.total_lines
        ]

    def fill(self, bands: Sequence[Band]) -> None:
        """Puts the values in the gaps, so that those break no formula and hide none from the search."""
        for ledger, row, expected, _ in self.gaps:
            for band in (band for band in bands if band.sheet == ledger.table.sheet):
                line, place = (row, ledger.column.line) if band.by_row else (ledger.column.line, row)
                for at, vector in enumerate(band.vectors):
                    if vector.line == line and place in band.places:
                        band.vectors[at] = Repairs().with_cells(vector, np.array([place]), _cell(expected))

    def judged(self, faults: Sequence[Fault]) -> tuple[list[WrongFigure], set[Place]]:
        """The wrong figures, and the cells at which the `faults` of formulas no longer count."""
        wrong, cleared = list[WrongFigure](), set[Place]()
        for ledger in self.ledgers:
            own = [
                fault for fault in faults if fault.vector.band.table is ledger.table and not fault.vector.band.by_row
            ]
            gaps = [_corrected(each, own, cleared) for each in self.gaps if each.ledger is ledger]
            wrong += gaps
            filled = {each.row: each.expected for each in gaps}
            mended = filled | dict(_expected(own, ledger))
            for subtotal in ledger.subtotals:
                cleared.add((ledger.table.sheet, subtotal.row, ledger.column.line))
                mended.pop(subtotal.row, None)
                mended |= {subtotal.row: filled[subtotal.row]} if subtotal.row in filled else {}
                # It is right if it follows from what is stored, or from what should have been.
                if not (excess := ledger.excess(subtotal, filled)) or not ledger.excess(subtotal, mended):
                    continue
                if crossing := next(_crossings(own, ledger, {*subtotal.parts} - {*filled}, excess), None):
                    row, fault = crossing
                    cleared.add((ledger.table.sheet, row, fault.vector.line))
                    mended[row] = ledger.figures.get(row, 0.0) + excess
                else:
                    row = subtotal.row
                    mended[row] = filled.get(row, ledger.figures.get(row, 0.0)) - ledger.excess(subtotal, mended)
                wrong.append(WrongFigure(ledger, row, mended[row], subtotal))
        return wrong, cleared

    def notes(self) -> Iterator[str]:
        for table in dict.fromkeys(ledger.table for ledger in self.ledgers):
            held = [not each.excess(one) for each in self.ledgers if each.table is table for one in each.subtotals]
            yield f"{table.name}: {sum(held):,} of {len(held):,} subtotals and totals add up."


def _without(ledger: Ledger, left_out: Mapping[Table, Lines]) -> Ledger:
    rows = set(left_out.get(ledger.table, ()))
    return replace(ledger, subtotals=[each for each in ledger.subtotals if rows.isdisjoint(each.parts)])


def _cell(number: float) -> Cells:
    return Cells.of_numbers(np.array([number]))


def _expected(faults: Sequence[Fault], ledger: Ledger) -> Iterator[tuple[int, float]]:
    for vector, places, expected, _ in faults:
        if vector.line == ledger.column.line:
            yield from zip(
                places[expected.is_number].tolist(), expected.numbers[expected.is_number].tolist(), strict=True
            )


def _corrected(gap: WrongFigure, faults: Sequence[Fault], cleared: set[Place]) -> WrongFigure:
    """A gap has taken up any mistake in its section. Then its row is off by as much as another, the other way."""
    ledger, others = gap.ledger, {*gap.subtotal.parts} - {gap.row}
    filled = replace(ledger, figures={**ledger.figures, gap.row: gap.expected})
    for fault in faults:
        at = fault.places == gap.row
        for off in (fault.vector.at(fault.places[at]).numbers - fault.expected.numbers[at]).tolist():
            for change in (off, -off):
                mends_own = any(_crossings([fault], filled, {gap.row}, change))
                if mends_own and any(_crossings(faults, ledger, others, -change)):
                    cleared.add((ledger.table.sheet, gap.row, fault.vector.line))
                    return gap._replace(expected=round(gap.expected + change, 9))
    return gap


def _crossings(faults: Sequence[Fault], ledger: Ledger, rows: set[int], excess: float) -> Iterator[tuple[int, Fault]]:
    """Of these rows, those whose broken formula holds once their cell in this column takes up the excess."""
    for fault in faults:
        formula = fault.formula
        read = [v for v, _ in references(formula.expression) if v.line == ledger.column.line] if formula else []
        if formula and read and read[0].band is formula.target.band and fault.vector is formula.target:
            for row in sorted(rows.intersection(fault.places.tolist())):
                at, repairs = np.array([row]), Repairs()
                trial = {read[0]: repairs.with_cells(read[0], at, _cell(ledger.figures.get(row, 0.0) + excess))}
                if formula.rule.keeps(repairs.value(formula, at, trial), formula.target.at(at)).all():
                    yield row, fault
