"""The model that `augment` learns: a tree of joins, and the columns that it brings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Table
from cellogic.core.grammar import Grammar
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import Reach
from cellogic.core.result import Result
from cellogic.core.signature import SIGNATURE_GRAMMAR, Signature
from cellogic.core.workbook import Data, Workbook, as_workbook
from cellogic.engines import Deadline, Term
from cellogic.schema import Relationship
from cellogic.tasks.augment.answer import Answer
from cellogic.tasks.augment.formats import SPELLING_GRAMMAR, spelling_from_term
from cellogic.tasks.augment.joining import Joiner
from cellogic.tasks.augment.paths import Feature, Join, depth_first, joins_for
from cellogic.tasks.augment.settings import VERB

_DEEPEST = 100

GRAMMAR: Grammar = {
    **SIGNATURE_GRAMMAR,
    **SPELLING_GRAMMAR,
    "<statement>": [
        Term("base", "<signature>"),
        Term("source", "<signature>"),
        Term("join", "<atom>", "<start>", Term("to", "<atom>", "<atom>"), "<spelling>", "<fanout>"),
        Term("also_on", "<atom>", "<atom>", "<atom>"),
        Term("feature", "<atom>", "<atom>", "<summary>"),
    ],
    "<start>": [Term("from_base", "<atom>"), Term("from", "<atom>", "<atom>")],
    "<fanout>": ["one", "repeated", "many"],
    "<summary>": ["value", "count", "sum", "mean", "min", "max", Term("count_of", "<cell>")],
}


class Augmentation(Model):
    """`tables` are those that it was learned on or applied to. They stand in for any that new data lacks, unsaved."""

    verb = VERB
    grammar = GRAMMAR

    def __init__(
        self,
        base: Signature,
        sources: Mapping[str, Signature],
        features: Sequence[Feature],
        tables: Mapping[str, Table] | None = None,
    ) -> None:
        self.base, self.sources, self.features = base, sources, tuple(features)
        self.joins = depth_first(joins_for(features))
        self._tables = tables or {}

    @classmethod
    def of(cls, features: Sequence[Feature], base: Table, tables: Mapping[str, Table]) -> Self:
        used = {join.table: tables[join.table] for join in joins_for(features)}
        sources = {name: Signature.of(table) for name, table in used.items()}
        return cls(Signature.of(base), sources, features, used | {base.name: base})

    @property
    def prolog(self) -> str:
        from cellogic.tasks.augment.rule import rule_text

        return rule_text(self.base, self.sources, self.joins, self.features)

    @property
    def signatures(self) -> dict[str, Signature]:
        """The tables that the rule reads, by predicate, which a knowledge base checks against its own."""
        from cellogic.tasks.augment.rule import predicates

        signatures = {self.base.name: self.base, **self.sources}
        return {predicate: signatures[name] for name, predicate in predicates(signatures).items()}

    @property
    def sql(self) -> str:
        """The statement that returns `result.frame`, in SQLite and DuckDB."""
        from cellogic.tasks.augment.sql import statement

        return statement(self.base, self.sources, self.joins, self.features, self._tables)

    def explain(self) -> str:
        if not self.features:
            return f"Add no column to {self.base.name}."
        lines = [f"Add {len(self.features)} column{'s' * (len(self.features) > 1)} to {self.base.name}:"]
        for join in self.joins:
            own = [feature.name.removeprefix(f"{join.name}.") for feature in self.features if feature.join == join]
            spelling = f", {join.relationship.spelling}" if join.relationship.spelling else ""
            rows = "all rows" if join.fanout == "many" else "the row"
            taken = f"take {', '.join(own)}" if own else "pass through"
            lines.append(f"{'  ' * len(join.path)}In {rows} where {join.relationship}{spelling}, {taken}.")
        return "\n".join(lines)

    def apply(
        self, data: Data, *, table: str | None = None, tables: Data | None = None, timeout: float = DEFAULT_TIMEOUT
    ) -> Result[Self]:
        """Add the columns to new base rows. Each other table is taken from `data`, or else from `tables`."""
        Deadline(timeout)  # replay searches nothing, but a bad limit is refused as everywhere
        book, lake = as_workbook(data), as_workbook(Workbook() if tables is None else tables)
        base = self.base.find_table(book, table)
        views = {name: self._view(each, self._find(name, base, book, lake)) for name, each in self.sources.items()}
        views[self.base.name] = self._view(self.base, base)
        joiner = Joiner(views, views[self.base.name], [j.relationship for j in self.joins if j.fanout == "many"])
        for join in self.joins:
            if join.fanout != "many" and joiner.fanout(join.relationship) == "many":
                raise BadInput(
                    f"{joiner.clash(join.relationship)} repeats a key, and the model takes one row of {join.table} "
                    "for each key. Remove the repeats, or learn the model again."
                )
        return Answer(type(self)(self.base, self.sources, self.features, views), book, base, joiner).result()

    def _find(self, name: str, base: Table, *books: Workbook) -> Table:
        for book in books:
            try:
                if (found := book.table(name)) is not base:
                    return found
            except BadInput:
                continue
        if name not in self._tables:
            raise BadInput(f"The model needs the table {name!r}. Put it beside the new rows, or give it with tables=.")
        return self._tables[name]

    def _view(self, signature: Signature, table: Table) -> Table:
        """The table with the columns that the model reads, under the names that it knows them by."""
        keys = [column for j in self.joins for name, column in j.relationship.ends if name == signature.name]
        columns = {name: signature.find(name, table) for name in keys}
        for feature in (f for f in self.features if f.join and f.join.table == signature.name):
            find = signature.find if feature.summary in ("value", "count") else signature.find_alike
            columns[feature.column] = find(feature.column, table)
            columns[feature.column].require_unambiguous()
        # The others stay, since rows that differ in any column are no repeats of each other.
        others = [c for c in table.columns if c.name not in columns and c not in columns.values()]
        return replace(table, columns=(*(replace(column, name=name) for name, column in columns.items()), *others))

    def reach(self) -> Reach:
        return Reach(
            self.base.name,
            tuple(self.sources),
            paths=tuple(tuple(step.relationship for step in join.path) for join in self.joins),
            at_hand={name: self._tables[name] for name in self.sources if name in self._tables},
        )

    def terms(self) -> list[Term]:
        terms = [Term("base", self.base.term), *(Term("source", each.term) for each in self.sources.values())]
        for join in self.joins:
            link = join.relationship
            start = Term("from", join.parent.name, link.left_column) if join.parent else None
            start, end = start or Term("from_base", link.left_column), Term("to", link.right, link.right_column)
            terms.append(Term("join", join.name, start, end, link.spelling.term, join.fanout))
            terms += [Term("also_on", join.name, *pair) for pair in link.more]
        for feature in self.features:
            summary = Term("count_of", feature.value) if feature.summary == "count_of" else feature.summary
            terms.append(Term("feature", feature.path[-1].name, feature.column, summary))
        return terms

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        bases = [Signature.from_term(term.args[0]) for term in terms if term.name == "base"]
        sources = {term.args[0].args[0]: Signature.from_term(term.args[0]) for term in terms if term.name == "source"}
        if len(bases) != 1 or bases[0].name in sources:
            raise BadInput("it does not have exactly one base table.")
        signatures, joins, features = {bases[0].name: bases[0], **sources}, dict[str, Join](), []

        def declared(table: str, column: str) -> tuple[str, str]:
            if table not in signatures or column not in signatures[table].kinds:
                raise BadInput(f"it uses column {column!r} of {table!r}, which it does not declare.")
            return table, column

        def joined(name: str) -> Join:
            if name not in joins:
                raise BadInput(f"it uses {name!r} before joining it.")
            return joins[name]

        for name, start, end, spelling, fanout in (term.args for term in terms if term.name == "join"):
            parent = joined(start.args[0]) if start.name == "from" else None
            if name in joins or end.args[0] not in sources or (parent and len(parent.path) >= _DEEPEST):
                raise BadInput(f"its join {name!r} is made twice, lies too deep, or leads to no source.")
            left = declared(parent.table if parent else bases[0].name, start.args[-1])
            further = (term.args[1:] for term in terms if term.name == "also_on" and term.args[0] == name)
            more = tuple((declared(left[0], ours)[1], declared(end.args[0], theirs)[1]) for ours, theirs in further)
            link = Relationship(*left, *declared(*end.args), spelling=spelling_from_term(spelling), more=more)
            joins[name] = Join(name, parent, link, fanout)
        for name, *_ in (term.args for term in terms if term.name == "also_on"):
            joined(name)
        for name, column, summary in (term.args for term in terms if term.name == "feature"):
            how: tuple[Any, ...] = (summary.name, *summary.args) if isinstance(summary, Term) else (summary,)
            features.append(Feature(joined(name), declared(joined(name).table, column)[1], *how))
            if (summary == "value") == joins[name].aggregated:
                raise BadInput(f"{features[-1].name} does not suit the number of rows that its path reaches.")
        return cls(bases[0], {join.table: sources[join.table] for join in joins_for(features)}, features)
