"""The model that `cluster` learns, and its result on a table."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from cellogic.cells.colors import parse_color
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.changes import fill_changes
from cellogic.core.grammar import Grammar
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.result import Change, Doubt, ModelType, Result, Status
from cellogic.core.signature import Signature
from cellogic.core.sketch import guessed
from cellogic.core.workbook import Data, Path, Workbook, as_workbook
from cellogic.engines import Deadline, Term
from cellogic.tasks.cluster.descriptions import Description
from cellogic.tasks.cluster.mixture import Floats, Mixture
from cellogic.tasks.cluster.plot import draw
from cellogic.tasks.cluster.sketch import VERB
from cellogic.tasks.cluster.space import Encoding
from cellogic.tasks.select.model import Selection

COLUMN = "cluster"
_BORDERLINE = 0.8  # a row whose cluster is less likely than this is a doubt


class Clustered(Result[ModelType]):
    plot: Callable[[Path], None]  # draws the clusters in a .png, .svg or .pdf file


class Clustering(Model):
    """Rows are assigned by the learned distance. The rules only describe the clusters, and are learned on first use."""

    verb = VERB
    grammar: ClassVar[Grammar] = {
        **Selection.grammar,
        **Encoding.GRAMMAR,
        **Mixture.GRAMMAR,
        "<selection>": Selection.grammar["<statement>"],
        "<statement>": [
            "<signature>",
            "<encoding>",
            "<mixture>",
            Term("cluster", "<atom>", "<atom>"),
            Term("description", "<atom>", "<number>", "<number>", ["<selection>"]),
        ],
    }

    def __init__(
        self,
        signature: Signature,
        encoding: Encoding,
        mixture: Mixture,
        colors: dict[str, str],
        describe: Callable[[], list[Description]],
    ) -> None:
        self.signature, self.encoding, self.mixture = signature, encoding, mixture
        self.colors = colors  # by the cluster's name, in the mixture's order
        self._describe = describe

    @cached_property
    def descriptions(self) -> list[Description]:
        return self._describe()

    @property
    def signatures(self) -> dict[str, Signature]:
        """The table as the printed rules know it, which the knowledge base checks."""
        return {name: own for each in self.descriptions for name, own in each.rule.signatures.items()}

    @property
    def prolog(self) -> str:
        head = re.compile(r"^(?:selected_\w+|'selected_.*?')\(Row\)", re.MULTILINE)
        return "".join(
            f"typical_of(Row, {Term(each.cluster)})".join(head.split(each.rule.prolog)) for each in self.descriptions
        )

    def explain(self) -> str:
        count, columns = len(self.colors), ", ".join(self.encoding.columns)
        lines = [f"Put each row in the nearest of {count} clusters, by a distance learned on {columns}. Roughly:"]
        for name, precision, coverage, rule in self.descriptions:
            rows = rule.explain().removeprefix("Select ").replace("\n", " ").removesuffix(".")
            lines.append(f"{name}: {rows} ({coverage:.0%} of its rows do, and {precision:.0%} of those are in it).")
        return "\n".join(lines)

    def apply(self, data: Data, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Clustered[Self]:
        Deadline(timeout)  # refuses a bad limit; assigning is one pass
        book = as_workbook(data)
        found = book.table(self.signature.name if table is None and len(book.tables) > 1 else table)
        columns = {name: self.signature.find_alike(name, found) for name in self.encoding.columns}
        costs = self.mixture.costs(points := self.encoding.points(columns))
        return self.answer(book, found, points, costs.argmin(axis=1), costs)

    def answer(
        self,
        book: Workbook,
        table: Table,
        points: Floats,
        labels: Lines,
        costs: Floats,
        *,
        notes: Sequence[str] = (),
        status: Status = "finished",
    ) -> Clustered[Self]:
        """The table with each row's cluster in a column, and tinted in its color."""
        names, column = np.array(list(self.colors), object), result_column(book, table)
        values = pd.Series(names[labels], dtype="str")
        sizes = ", ".join(f"{name} has {(labels == n).sum():,}" for n, name in enumerate(names))

        def marked() -> Workbook:
            used = editing.sketch_used(editing.untinted(book, VERB), VERB, [table])
            shown = np.array(list(self.colors.values()))[labels]
            tints = {color: np.flatnonzero(shown == color) for color in self.colors.values()}
            tinted = editing.tinted_groups(used, table, tints, [c.name for c in table.columns], VERB)
            filled = editing.with_values(tinted, table, column, values, VERB)
            lines = [*self.explain().splitlines(), "", *self.prolog.splitlines(), "", *result.notes]
            return editing.with_report(filled, VERB, [[line] for line in lines])

        def changes() -> Iterator[Change]:
            after = next(c for t in result.workbook.tables_on(table.sheet) for c in t.columns if c.name == column)
            before = table.frame.get(column, pd.Series(None, values.index, object))
            for position, (old, new) in enumerate(zip(before, values, strict=True)):
                if old != new:
                    yield Change(table.address(position, after), None if pd.isna(old) else old, new)
            yield from fill_changes(book, result.workbook)

        def doubts() -> Iterator[Doubt]:
            chances, rows = np.exp(-costs), np.arange(len(labels))
            own = chances[rows, labels].copy()
            chances[rows, labels] = -1
            for position in sorted(np.flatnonzero(own < _BORDERLINE).tolist(), key=own.__getitem__):
                other = chances[position].argmax()
                reason = f"In {names[labels[position]]} ({own[position]:.0%}), but it may be in {names[other]}."
                yield Doubt(table.address(position, table.columns[0]), f"{reason} Color it to decide.")

        result = Clustered(
            self,
            table.frame.assign(**{column: values}),
            workbook=marked,
            table=table,
            changes=changes,
            doubts=doubts,
            notes=[*notes, f"Rows in each cluster: {sizes}."],
            status=status,
        )
        result.plot = lambda path: draw(path, self.mixture.embedded(points), labels, self.colors)
        return result

    def terms(self) -> list[Term]:
        return [
            self.signature.term,
            *(Term("cluster", *item) for item in self.colors.items()),
            *(Term("description", *each[:3], each.rule.terms()) for each in self.descriptions),
            *self.encoding.terms(),
            *self.mixture.terms(),
        ]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        signatures = [Signature.from_term(term) for term in terms if term.name == "table"]
        encoding, mixture = Encoding.from_terms(terms), Mixture.from_terms(terms)
        colors = {term.args[0]: parse_color(term.args[1]) for term in terms if term.name == "cluster"}
        if len(signatures) != 1 or not set(encoding.columns) <= set(signatures[0].kinds) or len(colors) != mixture.k:
            raise BadInput("its table, its clusters and its mixture do not fit together.")
        described = [term.args for term in terms if term.name == "description"]
        descriptions = [Description(name, a, b, Selection.from_terms(rule)) for name, a, b, rule in described]
        return cls(signatures[0], encoding, mixture, colors, lambda: descriptions)


def result_column(book: Workbook, table: Table) -> str:
    """The column for the clusters. One of that name that the user filled is not written over."""
    for name in (COLUMN, *(f"{COLUMN} {number}" for number in range(2, len(table.columns) + 2))):
        taken = [column for column in table.columns if column.name.casefold() == name]
        if not taken:
            return name
        if len(guessed(book, table, taken[0])) or taken[0].kind == "empty":
            return taken[0].name
    raise AssertionError("a table has fewer columns than names were tried")
