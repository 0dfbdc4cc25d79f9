"""The model that `patterns` learns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from cellogic.cells.arrays import Mask
from cellogic.cells.colors import parse_color
from cellogic.cells.errors import BadInput
from cellogic.cells.measures import labels
from cellogic.cells.table import Column, Table
from cellogic.core.grammar import Grammar
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import Reach
from cellogic.core.signature import Signature
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Database, Deadline, Relation, Term
from cellogic.tasks.cluster.descriptions import headed
from cellogic.tasks.patterns.answer import VERB, Covered, answer
from cellogic.tasks.select.answer import run_queries
from cellogic.tasks.select.english import English
from cellogic.tasks.select.model import Selection
from cellogic.tasks.select.query import GRAMMAR, uses


@dataclass(eq=False, repr=False)
class Patterns(Model):
    """Each cluster is a conjunction in the language of `select`, which gives it its meaning."""

    predicate: str
    signature: Signature
    rules: Mapping[str, Sequence[Term]]  # the conditions, by the cluster's name
    colors: dict[str, str]

    verb = VERB
    grammar: ClassVar[Grammar] = {
        **GRAMMAR,
        "<statement>": [
            Term("relation", "<atom>", "<signature>"),
            Term("cluster", "<atom>", "<atom>", ["<condition>"]),
        ],
        "<condition>": [Term("value", "<atom>", "<test>"), Term("not", Term("value", "<atom>", "<test>"))],
    }

    @property
    def signatures(self) -> dict[str, Signature]:
        return {self.predicate: self.signature}

    @property
    def columns(self) -> list[str]:
        """Those that the rules read."""
        return list(dict.fromkeys(use.header for query in self._queries.values() for use in uses(query)))

    @cached_property
    def _queries(self) -> dict[str, Term]:
        return {name: Term("query", self.predicate, [list(rule)], []) for name, rule in self.rules.items()}

    @cached_property
    def prolog(self) -> str:
        return "".join(
            headed(Selection([query], self.signatures, {self.predicate: ()}), "in_cluster", name)
            for name, query in self._queries.items()
        )

    def explain(self) -> str:
        english = English({self.predicate: self.signature.name})
        return "\n".join(f"Cluster {name} is {english.rows(query)}." for name, query in self._queries.items())

    def apply(self, data: Data, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Covered[Self]:
        deadline, book = Deadline(timeout), as_workbook(data)
        found = self.signature.find_table(book, table)
        return answer(self, book, found, self.read(found), self.members(found, deadline))

    def read(self, table: Table) -> dict[str, Column]:
        """The table's columns that the rules read, by the names that the rules have for them."""
        columns = {name: self.signature.find_alike(name, table) for name in self.columns}
        for column in columns.values():
            column.require_unambiguous()
        return columns

    def members(self, table: Table, deadline: Deadline) -> Mask:
        """Clusters by rows."""
        if not (columns := [self._respelled(replace(each, name=name)) for name, each in self.read(table).items()]):
            return np.ones((len(self.rules), len(table)), bool)
        facts = (Term("table_column", self.predicate, n, c.name, c.kind) for n, c in enumerate(columns, start=1))
        relation = Relation(self.predicate, replace(table, columns=tuple(columns)))
        database = Database((relation,), facts=tuple(facts))
        selected = (run_queries(database, [query], deadline)[self.predicate] for query in self._queries.values())
        return np.array([np.isin(table.lines, lines) for lines in selected])

    def _respelled(self, column: Column) -> Column:
        """A category in another letter case is the one that a rule names."""
        if column.kind != "text":
            return column
        conditions = [each.args[0] if each.name == "not" else each for rule in self.rules.values() for each in rule]
        tests = [test for name, test in (c.args for c in conditions) if name == column.name and isinstance(test, Term)]
        named = [value for test in tests for value in (test.args[0] if test.name == "one_of" else test.args)]
        spellings = {value.strip().lower(): value for value in named if isinstance(value, str) and value}
        return replace(column, values=labels(column).map(spellings).fillna(column.values).astype("str"))

    def reach(self) -> Reach:
        return Reach(self.signature.name)

    def terms(self) -> list[Term]:
        clusters = (Term("cluster", name, self.colors[name], list(rule)) for name, rule in self.rules.items())
        return [Term("relation", self.predicate, self.signature.term), *clusters]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        tables, clusters = ([term.args for term in terms if term.name == name] for name in ("relation", "cluster"))
        rules = {name: rule for name, _, rule in clusters}
        if len(tables) != 1 or not 0 < len(rules) == len(clusters):
            raise BadInput("it needs one table, and clusters with different names.")
        colors = {name: parse_color(color) for name, color, _ in clusters}
        model = cls(tables[0][0], Signature.from_term(tables[0][1]), rules, colors)
        if unknown := sorted(set(model.columns) - set(model.signature.kinds)):
            raise BadInput(f"it uses column {unknown[0]!r}, which it does not declare.")
        return model
