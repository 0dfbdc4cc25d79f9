"""The model that `formulas` learns."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
import pandas as pd

from cellogic.cells.errors import BadInput
from cellogic.cells.lines import difference, intersection
from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import Reach
from cellogic.core.result import Change, Doubt, Result
from cellogic.core.workbook import Data, Workbook, as_workbook
from cellogic.engines import Deadline, Term
from cellogic.tasks.formulas.answer import VERB, answer
from cellogic.tasks.formulas.evidence import Fit, agrees
from cellogic.tasks.formulas.expressions import is_torn, references
from cellogic.tasks.formulas.footprints import without_circles, without_overlaps
from cellogic.tasks.formulas.naming import Directory, Missing, names_in
from cellogic.tasks.formulas.reach import reach_of
from cellogic.tasks.formulas.rules import RULE_GRAMMAR, Bound, Rule, computed, in_order, sure_bands
from cellogic.tasks.formulas.writing import Run, cell_address


class Formulas(Model):
    verb = VERB
    grammar = {**RULE_GRAMMAR, "<statement>": ["<formula>"]}  # noqa: RUF012

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = tuple(rules)

    @property
    def prolog(self) -> str:
        return formula_facts(self.rules)

    def explain(self) -> str:
        return "\n".join(f"{rule.english}." for rule in self.rules) or "No formula was found."

    def reach(self) -> Reach:
        return reach_of(table_names(self.rules), self.rules, (), "rows")

    def terms(self) -> list[Term]:
        return [rule.term for rule in self.rules]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        return cls([Rule.from_term(term) for term in terms])

    def apply(self, data: Data, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Result[Self]:
        """Fill the targets' missing cells, and write each formula where it gives the cell's value."""
        deadline, book, filled = Deadline(timeout), as_workbook(data), list[Change]()
        names = table_names(self.rules)
        tables = find_tables(names, book, table)
        directory = Directory(sure_bands(book), tables)
        for rule in in_order(self.rules):
            if deadline.passed:
                raise deadline.refusal()
            if (more := _filled(book, rule, directory, tables, filled)) is not book:
                book = more
                tables = {name: book.tables[found.name] for name, found in tables.items()}
                directory = Directory(sure_bands(book), tables)
        bound, notes = bind_all(self.rules, directory)
        fits, doubts = [], []
        for each in bound:
            (rule, target, expression), places = each, difference(each.places, each.target.live)
            values, stored = computed(rule, expression, places), target.at(places)
            same = agrees(values, stored)
            if any(is_torn(term) for _, term in references(expression)):
                notes.append(f"Its columns are no longer side by side, so this is not written: {rule.english}.")
            elif len(holds := places[same & ~stored.blank]):
                fits.append(Fit(target, expression, holds, places[:0], 0, 0))
            doubts += [
                Doubt(cell_address(target, places[at]), _differs(rule, rule.value(values, at)))
                for at in np.flatnonzero(~same).tolist()
            ]
        fits = without_circles(without_overlaps(sorted(fits, key=lambda fit: fit.target.band.by_row)))
        runs = [Run(fit.target, fit.expression, fit.holds) for fit in fits if not fit.doubt]
        doubts += [
            Doubt(cell_address(fit.target, fit.holds[0]), f"Its formula is not written: {fit.doubt}.")
            for fit in fits
            if fit.doubt
        ]
        notes += [f"{len(filled):,} missing cells were filled."] if filled else []
        first = next(iter(tables.values()), None)
        return answer(self, book, first, runs, doubts=lambda: doubts, notes=notes, filled=filled)


def formula_facts(rules: Sequence[Rule]) -> str:
    return facts("learned_formula", 2, [(rule.target, rule.expression) for rule in rules])


def facts(name: str, arity: int, rows: Iterable[Sequence[object]]) -> str:
    """With no rows, a query should fail, and not be refused as unknown."""
    return "".join(f"{Term(name, *row)}.\n" for row in rows) or f":- dynamic {name}/{arity}.\n"


def table_names(rules: Iterable[Rule]) -> list[str]:
    """Those of the targets come first."""
    rules = list(rules)
    names = names_in([*(rule.target for rule in rules), *(rule.expression for rule in rules)])
    return list(dict.fromkeys(name.args[0] for name in names if name.name != "cells"))


def find_tables(names: Sequence[str], book: Workbook, chosen: str | None) -> dict[str, Table]:
    """By name, but the first may be chosen, and the only table of a workbook stands for the only one of a model."""
    is_free = chosen is not None or len(names) == len(book.tables) == 1
    return {name: book.table(chosen if is_free and not at else name) for at, name in enumerate(names)}


def bind_all(rules: Iterable[Rule], directory: Directory) -> tuple[list[Bound], list[str]]:
    """A missing column is an error. A rule about a total or a row that this workbook lacks gets a note."""
    bound, notes = [], []
    for rule in in_order(rules):
        try:
            bound.append(rule.bind(directory))
        except Missing as missing:
            if missing.name.name == "column":
                raise BadInput(f"{missing} The model needs it: {rule.english}.") from None
            notes.append(f"Not applied, since its cells are laid out differently here: {rule.english}.")
    return bound, notes


def _filled(
    book: Workbook, rule: Rule, directory: Directory, tables: dict[str, Table], changes: list[Change]
) -> Workbook:
    if rule.target.name != "column" or rule.where == "some_cells":
        return book
    if not (band := directory.band_of(table := tables[rule.target.args[0]])):
        return book
    name, places = rule.target.args[1], intersection(band.records, table.lines)
    try:
        target = directory.vector(rule.target)
        name = target.name
        places = places[target.at(places).blank] if rule.where == "every_record" else places[:0]
        is_own = any(column.name == name for column in table.columns)
    except Missing:
        name, is_own = next((c.name for c in table.columns if c.name.casefold() == name.casefold()), name), True
    try:
        expression = directory.bound(rule.expression, band)
    except Missing:
        return book
    if not len(places) or not is_own:
        return book
    # A formula that reads its own column gives a cell only once the one before it is there.
    for vector, term in references(expression):
        if vector.name == name and vector.band is band and term.name == "cell":
            places = places[~vector.at(places + term.args[1]).blank]
    cells = computed(rule, expression, places)
    values = pd.Series([rule.value(cells, at) for at in range(len(places))], table.positions(places), object)
    values = values[values.notna() & (values != "")].infer_objects()
    if values.empty:
        return book
    book = editing.with_values(book, table, name, values, VERB)
    table = book.tables[table.name]
    column = table.column(name)
    changes += [Change(table.address(at, column), None, v) for at, v in zip(values.index, values.tolist(), strict=True)]
    return book


def _differs(rule: Rule, expected: object) -> str:
    return f"{rule.english}, which gives {'no value' if expected is None else repr(expected)} here. It is not written."
