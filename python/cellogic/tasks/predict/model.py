"""The model that `predict` learns."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Column, Table
from cellogic.core.grammar import Grammar
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import Reach
from cellogic.core.signature import SIGNATURE_GRAMMAR, Signature
from cellogic.core.workbook import Data, Workbook, as_workbook
from cellogic.engines import Deadline, Term
from cellogic.tasks.predict.answer import CONFIDENCE, Filling, Predicted, answer
from cellogic.tasks.predict.column_model import ColumnModel, Validation
from cellogic.tasks.predict.gaps import VERB, Gaps, gaps_of
from cellogic.tasks.predict.hinting import under_hints
from cellogic.tasks.predict.hints import read_hints


class Prediction(Model):
    """A statistical model for each target. It is numbers, and its `prolog` only describes them."""

    verb = VERB
    grammar: ClassVar[Grammar] = {
        **SIGNATURE_GRAMMAR,
        **ColumnModel.GRAMMAR,
        "<statement>": ["<signature>", "<column model>", Term("confidence", "<number>")],
    }

    def __init__(self, signature: Signature, columns: Sequence[ColumnModel], confidence: float = CONFIDENCE) -> None:
        self.signature, self.columns, self.confidence = signature, tuple(columns), confidence

    @property
    def validation(self) -> dict[str, Validation]:
        """By target: the method, and its error on held-out rows beside the trivial guess's."""
        return {each.target.column: each.validation for each in self.columns}

    @property
    def inputs(self) -> dict[str, tuple[str, ...]]:
        return {each.target.column: each.features.columns for each in self.columns}

    @property
    def prolog(self) -> str:
        facts = sorted((fact for each in self.columns for fact in each.facts()), key=lambda fact: fact.name)
        return "".join(f"{fact}.\n" for fact in facts)

    def explain(self) -> str:
        return "\n".join(each.explain() for each in self.columns)

    def apply(self, data: Data, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Predicted[Self]:
        deadline, book = Deadline(timeout), as_workbook(data)
        found = self.signature.find_table(book, table)
        gaps = {name: self._gaps(name, book, found) for name in self.inputs}
        columns = {name: each.column for name, each in gaps.items()}
        read = dict.fromkeys(name for names in self.inputs.values() for name in names)
        columns |= {name: self.signature.find_alike(name, found) for name in read if name not in gaps}
        fillings = []
        for each in self.columns:
            own = gaps[each.target.column]
            points = each.features.points(columns)[own.empty]
            guesses = each.guess(points, self.confidence)
            if own.bounded and not each.target.classes:
                hints = read_hints((), found, own.typed)
                truth = each.target.truth(own.column)
                guesses = under_hints(each.target, guesses, hints, truth, own.empty, self.confidence, deadline)
            fillings.append(Filling(each, own, points, guesses, self.confidence))
        return answer(self, book, found, fillings, [columns[name].name for name in read if name not in gaps])

    def _gaps(self, name: str, book: Workbook, table: Table) -> Gaps:
        try:
            column = self.signature.find(name, table)
        except BadInput:  # a missing target is added
            blank, everywhere = pd.Series(np.nan, pd.RangeIndex(len(table)), name=name), np.ones(len(table), bool)
            added = Column(name, 0, "empty", blank, blank)
            return Gaps(added, everywhere, ~everywhere, (), added)
        return gaps_of(book, table, column)

    def reach(self) -> Reach:
        return Reach(self.signature.name)

    def terms(self) -> list[Term]:
        return [self.signature.term, Term("confidence", self.confidence), *(each.term for each in self.columns)]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        signatures = [Signature.from_term(term) for term in terms if term.name == "table"]
        levels = [term.args[0] for term in terms if term.name == "confidence"]
        columns = [ColumnModel.from_term(term) for term in terms if term.name == "predicts"]
        named = {name for each in columns for name in (each.target.column, *each.features.columns)}
        if len(signatures) != 1 or not columns or not named <= set(signatures[0].kinds):
            raise BadInput("its table and its targets do not fit together.")
        if len(levels) != 1 or not 0 < levels[0] < 1:
            raise BadInput("it needs one confidence, between 0 and 1.")
        return cls(signatures[0], columns, levels[0])
