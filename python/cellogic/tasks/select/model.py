"""The model that `select` learns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self
from weakref import WeakKeyDictionary

from cellogic.cells.colors import NAMED
from cellogic.cells.errors import BadInput
from cellogic.cells.table import Column, Table
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import NeedsWholeTable, Reach
from cellogic.core.result import Result
from cellogic.core.signature import Signature
from cellogic.core.workbook import Data, Workbook, as_workbook
from cellogic.engines import Database, Deadline, Relation, Term, ask
from cellogic.tasks.select.answer import Selected, answer, run_queries
from cellogic.tasks.select.english import English
from cellogic.tasks.select.query import GRAMMAR, Use, is_hollow, links, selected_tables, uses
from cellogic.tasks.select.reach import join_paths
from cellogic.tasks.select.sql import Sql

# A view stays loaded in Prolog for as long as its table lives, so a second rule on the same columns loads nothing.
_views: WeakKeyDictionary[Table, dict[tuple[tuple[str, int], ...], Table]] = WeakKeyDictionary()


class Selection(Model):
    """Queries, the tables that they read (by predicate), and the columns to give back from each selected table."""

    verb = "select"
    grammar = GRAMMAR

    def __init__(
        self, queries: Sequence[Term], signatures: Mapping[str, Signature], outputs: Mapping[str, Sequence[str]]
    ) -> None:
        self.queries = tuple(queries)
        self.uses = tuple(use for query in queries for use in uses(query))
        needed = {*outputs, *(use.table for use in self.uses)}
        self.signatures = {name: signature for name, signature in signatures.items() if name in needed}
        self.outputs = outputs

    @cached_property
    def prolog(self) -> str:
        headers = {name: list(signature.kinds) for name, signature in self.signatures.items()}
        database = Database((), facts=tuple(self._description(headers)))
        goal = Term("selection_text", database, self.queries)
        return str(ask("select/listing", goal, Deadline(DEFAULT_TIMEOUT)).value)

    def explain(self) -> str:
        english = English({name: signature.name for name, signature in self.signatures.items()})
        return "\n".join(map(english.query, self.queries))

    @property
    def sql(self) -> str:
        """The statement that returns the rows of `result.frame`."""
        return next(iter(self.statements.values()))

    @property
    def statements(self) -> dict[str, str]:
        """The SQL for each selected table, by its name."""
        queries = {table: query for query in self.queries for table in selected_tables(query)}
        return {
            self.signatures[table].name: Sql(self.signatures).select(queries[table], table, columns)
            for table, columns in self.outputs.items()
        }

    def apply(self, data: Data, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Result[Self]:
        deadline, book = Deadline(timeout), as_workbook(data)
        tables = {name: self._find_table(name, book, table) for name in self.signatures}
        # Prolog gets only the columns that the rule reads, under the names that it knows them by.
        views = {name: self._view(name, found) for name, found in tables.items()}
        headers = {name: [column.name for column in view.columns] for name, view in views.items()}
        relations = tuple(Relation(name, view) for name, view in views.items())
        rows = run_queries(Database(relations, facts=tuple(self._description(headers))), self.queries, deadline)
        selected = [
            Selected(tables[name], tables[name].positions(rows[name]), self._shown(name, tables[name]), NAMED["blue"])
            for name in self.outputs
        ]
        return answer(self, book, selected)

    def reach(self) -> Reach:
        first, titles = next(iter(self.outputs)), {name: each.name for name, each in self.signatures.items()}
        if any(link.args[1] == first for link in links(self.queries)):
            raise NeedsWholeTable(f"it follows a join back to {titles[first]}, whose rows may lie in any part.")
        paths = (path for query in self.queries if query.args[0] == first for path in join_paths(query, titles))
        return Reach(titles[first], tuple(titles[name] for name in titles if name != first), paths=tuple(paths))

    def terms(self) -> list[Term]:
        return [
            *(Term("relation", name, signature.term) for name, signature in self.signatures.items()),
            *(Term("output", name, columns) for name, columns in self.outputs.items()),
            *self.queries,
        ]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        signatures = {term.args[0]: Signature.from_term(term.args[1]) for term in terms if term.name == "relation"}
        outputs = {term.args[0]: term.args[1] for term in terms if term.name == "output"}
        model = cls([term for term in terms if term.name == "query"], signatures, outputs)
        if not outputs or sorted(outputs) != sorted(t for query in model.queries for t in selected_tables(query)):
            raise BadInput("its outputs are not the tables that its queries select from.")
        if any(not link.args[0] or len(link.args[0]) != len(link.args[2]) for link in links(model.queries)):
            raise BadInput("the two sides of a join differ in their number of columns.")
        if is_hollow(model.queries):
            raise BadInput("a query has an empty list where it needs an item.")
        shown = (Use(name, header, "shown") for name, headers in outputs.items() for header in headers or [""])
        for name, header, _ in (*model.uses, *shown):
            if name not in signatures or header not in signatures[name].kinds:
                raise BadInput(f"it uses column {header!r} of {name!r}, which it does not declare.")
        return model

    def _description(self, headers: Mapping[str, Sequence[str]]) -> Iterator[Term]:
        for name, signature in self.signatures.items():
            for position, header in enumerate(headers[name], start=1):
                yield Term("table_column", name, position, header, signature.kinds[header])

    def _find_table(self, name: str, book: Workbook, chosen: str | None) -> Table:
        title, is_first = self.signatures[name].name, name == next(iter(self.outputs))
        if is_first and (chosen is not None or len(self.signatures) == len(book.tables) == 1):
            return book.table(chosen)
        return book.table(title)

    def _view(self, name: str, table: Table) -> Table:
        columns = self._columns_read(name, table)
        key = tuple((column.name, column.line) for column in columns)
        return _views.setdefault(table, {}).setdefault(key, replace(table, columns=columns))

    def _columns_read(self, name: str, table: Table) -> tuple[Column, ...]:
        signature, columns = self.signatures[name], {}
        for _, header, how in (use for use in self.uses if use.table == name):
            # A key that has become text would join to no number, and silently select nothing.
            column = signature.find(header, table) if how == "presence" else signature.find_alike(header, table)
            if how == "value":
                column.require_unambiguous()
            columns[header] = replace(column, name=header)
        first = next(iter(signature.kinds))
        return tuple(columns.values()) or (replace(table.columns[0], name=first),)

    def _shown(self, name: str, table: Table) -> list[str]:
        signature = self.signatures[name]
        if list(self.outputs[name]) == list(signature.kinds):
            return [column.name for column in table.columns]
        return [signature.find(header, table).name for header in self.outputs[name]]
