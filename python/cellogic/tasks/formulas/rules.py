"""A learned formula as it is kept in a model, and as it stands in one workbook."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, Self

import numpy as np

from cellogic.cells.arrays import Mask
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.core.grammar import Grammar
from cellogic.core.workbook import Workbook
from cellogic.engines import Term, Text
from cellogic.tasks.formulas.bands import Band, Vector, find_bands
from cellogic.tasks.formulas.cells import EPOCH, Cells, decimals
from cellogic.tasks.formulas.evidence import APPROXIMATE, Fit, agrees
from cellogic.tasks.formulas.expressions import Expression, english, evaluate, references
from cellogic.tasks.formulas.naming import EXPRESSION_GRAMMAR, Directory, names_in
from cellogic.tasks.formulas.slips import figures

RULE_GRAMMAR: Grammar = {
    **EXPRESSION_GRAMMAR,
    "<formula>": [Term("formula", "<name>", "<expression>", "<gives>", "<where>", "<number>", "<string>")],
    "<gives>": ["number", "date", "text"],
    "<where>": ["every_record", "filled_cells", "some_cells"],
}

_LAST_DAY = 2_958_465
_EXACT_BELOW = 1e15  # a workbook holds longer integers as text


@dataclass(frozen=True)
class Rule:
    target: Term
    expression: object
    gives: str
    where: str  # "every_record" if the target had no gap, so that one in other data is a missing value
    within: float  # how far a cell may be from the formula's value
    english: str

    @classmethod
    def of(cls, fit: Fit, directory: Directory, *, breaks_are_errors: bool = False) -> Self:
        target, band = fit.target, fit.target.band
        held = target.at(fit.holds)
        gives = "date" if held.is_date.any() else "number" if held.is_number.any() else "text"
        where = "filled_cells" if target.at(band.records).blank.any() else "every_record"
        sentence, within = f"In {band.table.name}, {target.name} = {english(fit.expression, target)}", 0.0
        if len(fit.breaks) and not breaks_are_errors:
            where, sentence = "some_cells", f"{sentence}, in {len(fit.holds):,} of its cells"
        if fit.doubt == APPROXIMATE:
            within = 10.0 ** -int(decimals(held.numbers[held.is_number]).max())
            sentence += f", to within {within:g}"
        return cls(directory.name(target), directory.saved(fit.expression, band), gives, where, within, sentence)

    @classmethod
    def from_term(cls, term: Term) -> Self:
        target, expression, gives, where, within, sentence = term.args
        return cls(target, expression, gives, where, within, str.__str__(sentence))

    @property
    def term(self) -> Term:
        return Term("formula", self.target, self.expression, self.gives, self.where, self.within, Text(self.english))

    def bind(self, directory: Directory) -> "Bound":
        target = directory.vector(self.target)
        return Bound(self, target, directory.bound(self.expression, target.band))

    def keeps(self, computed: Cells, stored: Cells) -> Mask:
        same = agrees(computed, stored)
        return same | (np.abs(computed.numbers - stored.numbers) <= 1.001 * self.within) if self.within else same

    def value(self, cells: Cells, at: int) -> object:
        return python_value(cells, at, is_date=self.gives == "date")


def python_value(cells: Cells, at: int, *, is_date: bool) -> object:
    """One cell, without float noise, and None for a blank or an error."""
    if not cells.is_number[at]:
        return None if cells.texts is None else cells.texts[at]
    number = float(f"{cells.numbers[at]:.15g}")
    if is_date and 0 < number < _LAST_DAY:
        return EPOCH + datetime.timedelta(milliseconds=round(number * 86_400_000))
    return int(number) if number.is_integer() and abs(number) < _EXACT_BELOW else number


class Bound(NamedTuple):
    rule: Rule
    target: Vector
    expression: Expression

    @property
    def places(self) -> Lines:
        """Where the formula should hold. One that reads the previous record has nothing to say where there is none."""
        band = self.target.band
        filled = band.records[~self.target.at(band.records).blank]
        places = band.records if self.rule.where == "every_record" else filled
        for vector, term in references(self.expression):
            if term.name == "cell" and term.args[1] and vector.band is band:
                is_own = vector is self.target and self.rule.where != "every_record"
                places = places[np.isin(places + term.args[1], filled if is_own else band.records)]
        return places


def in_order(rules: Iterable[Rule]) -> list[Rule]:
    """Each after those whose targets it reads."""
    rules = list(rules)
    makers = {name: number for number, rule in enumerate(rules) for name in names_in(rule.target)}
    needs = {
        number: sorted({makers.get(name, number) for name in names_in(rule.expression)} - {number})
        for number, rule in enumerate(rules)
    }
    try:
        return [rules[number] for number in TopologicalSorter(needs).static_order()]
    except CycleError:  # columns may read each other on different rows
        return rules


def sure_bands(book: Workbook) -> list[Band]:
    """The bands, where what a workbook would hold as text counts as no number and no blank."""
    bands = find_bands(book)
    for band in bands:
        structure = book.sheets[band.sheet].structure
        columns = {c.line: c for c in band.table.columns} if band.by_row == band.table.by_row else {}
        for at, vector in enumerate(band.vectors):
            column, cells = columns.get(vector.line), vector.padded
            if column is None or (structure.untyped and band.places.start > band.table.lines[-1]):  # a total
                continue
            is_long = column.kind == "integer" and bool((np.abs(cells.numbers) >= _EXACT_BELOW).any())
            if is_long or getattr(column.values.dtype, "tz", None) or (column.ambiguity and structure.untyped):
                cells = Cells.of_numbers(np.full(len(cells), np.nan))
            elif structure.untyped:  # a word for a gap, such as NA, is saved as it was typed
                offsets = band.table.lines - band.places.start + 1
                blank, texts = cells.blank.copy(), None if cells.texts is None else cells.texts.copy()
                blank[offsets] &= column.raw.isna().to_numpy()
                if texts is not None:
                    texts[offsets] = np.where(cells.is_text[offsets], column.raw.to_numpy(object), np.array(None))
                cells = replace(cells, blank=blank, texts=texts)
            if cells is not vector.padded:
                band.vectors[at] = replace(vector, padded=cells)
    return bands


def checked_bands(book: Workbook) -> list[Band]:
    """The bands, where a text file's figures count as numbers though a slip has made their column text."""
    bands = sure_bands(book)
    for band in (band for band in bands if book.sheets[band.sheet].structure.untyped):
        for at, vector in enumerate(band.vectors):
            cells = vector.padded
            if (numbers := figures(cells)) is not None and (slips := cells.is_text & np.isnan(numbers)).any():
                mended = Cells(numbers, cells.blank, np.where(slips, cells.every_text, np.array(None)))
                band.vectors[at] = replace(vector, padded=mended)
    return bands


def computed(rule: Rule, expression: Expression, places: Lines) -> Cells:
    """The formula's values. The grammar counts an operator's arguments, but does not say which must be ranges."""
    try:
        return evaluate(expression, places)
    except (AttributeError, TypeError) as error:
        raise BadInput(f"The model is damaged: this formula cannot be computed: {rule.english}.") from error
