"""The model that `check` learns."""

from collections.abc import Mapping, Sequence
from typing import Self

from cellogic.cells.arguments import Rows
from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import Reach
from cellogic.core.result import Result
from cellogic.core.workbook import Data, Workbook, as_workbook
from cellogic.engines import Deadline, Term
from cellogic.tasks.formulas.constraints import GRAMMAR, Constraint, breaches
from cellogic.tasks.formulas.crossfooting import Crossfooting
from cellogic.tasks.formulas.model import bind_all, facts, find_tables, formula_facts, table_names
from cellogic.tasks.formulas.naming import Directory
from cellogic.tasks.formulas.reach import reach_of
from cellogic.tasks.formulas.rules import RULE_GRAMMAR, Rule, checked_bands
from cellogic.tasks.formulas.sketch import read_sketch
from cellogic.tasks.formulas.violations import NO_RULE, VERB, Violation, find_violations, verdict


class Audit(Model):
    """The formulas and constraints that a workbook should keep."""

    verb = VERB
    grammar = {**RULE_GRAMMAR, **GRAMMAR, "<statement>": ["<formula>", "<constraint>"]}  # noqa: RUF012

    def __init__(self, rules: Sequence[Rule], constraints: Sequence[Constraint] = ()) -> None:
        self.rules, self.constraints = tuple(rules), tuple(constraints)

    @property
    def prolog(self) -> str:
        conditions = [(each.table, each.condition) for each in self.constraints]
        return formula_facts(self.rules) + facts("learned_constraint", 2, conditions)

    def explain(self) -> str:
        sentences = [*(rule.english for rule in self.rules), *(each.english for each in self.constraints)]
        return "\n".join(f"{sentence}." for sentence in sentences) or NO_RULE

    def reach(self) -> Reach:
        return reach_of(self._table_names, self.rules, self.constraints, "cells")

    def terms(self) -> list[Term]:
        constraints = (Term("constraint", each.table, each.condition) for each in self.constraints)
        return [*(rule.term for rule in self.rules), *constraints]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        rules = [Rule.from_term(term) for term in terms if term.name == "formula"]
        return cls(rules, [Constraint.from_term(term) for term in terms if term.name == "constraint"])

    def apply(
        self, data: Data, *, table: str | None = None, leave_out: Rows = (), timeout: float = DEFAULT_TIMEOUT
    ) -> Result[Self]:
        """Check other data, but for its red rows, and learn nothing from it."""
        deadline, book = Deadline(timeout), as_workbook(data)
        sketch = read_sketch(book, VERB, table, (), (), leave_out)
        bands = checked_bands(book)
        sketch.narrow(bands)
        (sums := Crossfooting(book, sketch)).fill(bands)
        tables = self._tables(book, table)
        violations, notes = self.violations(book, Directory(bands, tables), tables, sketch.left_out, sums)
        if deadline.passed:
            raise deadline.refusal()
        return verdict(self, book, violations, sketched=sketch.colored, notes=[*sketch.notes, *notes])

    def violations(
        self,
        book: Workbook,
        directory: Directory,
        tables: Mapping[str, Table],
        left_out: Mapping[Table, Lines],
        sums: Crossfooting,
    ) -> tuple[list[Violation], list[str]]:
        """With notes on the rules that could not be applied."""
        formulas, notes = bind_all(self.rules, directory)
        found = find_violations(book, directory, formulas, breaches(self.constraints, tables, left_out), sums)
        return found, [*notes, *sums.notes()]

    def findings(self, book: Workbook) -> str:
        """What a knowledge base of this workbook gets besides `prolog`."""
        return facts("violation", 4, self.apply(book).frame.to_numpy().tolist())

    def _tables(self, book: Workbook, chosen: str | None) -> dict[str, Table]:
        return find_tables(self._table_names, book, chosen)

    @property
    def _table_names(self) -> list[str]:
        names = [*table_names(self.rules), *(each.table for each in self.constraints)]
        names += [each.parent for each in self.constraints if each.parent is not None]
        return list(dict.fromkeys(names))
