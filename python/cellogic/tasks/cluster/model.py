"""The model that `cluster` learns."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Self

from cellogic.cells.colors import parse_color
from cellogic.cells.errors import BadInput
from cellogic.core.grammar import Grammar
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import NeedsWholeTable, Reach
from cellogic.core.signature import Signature
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline, Term
from cellogic.tasks.cluster.answer import Clustered, answer, hint_notes
from cellogic.tasks.cluster.constraints.assigning import assign
from cellogic.tasks.cluster.descriptions import Description, headed
from cellogic.tasks.cluster.hinted import Placement, problem_of
from cellogic.tasks.cluster.mixture import Mixture
from cellogic.tasks.cluster.sketch import VERB
from cellogic.tasks.cluster.space import Encoding
from cellogic.tasks.cluster.standing import StandingHints
from cellogic.tasks.select.model import Selection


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
            Term("hints", ["<atom>"], "<number>"),
            Term("description", "<atom>", "<number>", "<number>", ["<selection>"]),
        ],
    }

    def __init__(
        self,
        signature: Signature,
        encoding: Encoding,
        mixture: Mixture,
        colors: dict[str, str],
        hints: StandingHints,
        describe: Callable[[], list[Description]],
    ) -> None:
        self.signature, self.encoding, self.mixture = signature, encoding, mixture
        self.colors = colors  # by the cluster's name, in the mixture's order
        self.hints, self._describe = hints, describe

    @cached_property
    def descriptions(self) -> list[Description]:
        return self._describe()

    @property
    def signatures(self) -> dict[str, Signature]:
        """The table as the printed rules know it, which the knowledge base checks."""
        return {name: own for each in self.descriptions for name, own in each.rule.signatures.items()}

    @property
    def prolog(self) -> str:
        return "".join(headed(each.rule, "typical_of", each.cluster) for each in self.descriptions)

    def explain(self) -> str:
        count, columns = len(self.colors), ", ".join(self.encoding.columns)
        lines = [f"Put each row in the nearest of {count} clusters, by a distance learned on {columns}. Roughly:"]
        for name, precision, coverage, rule in self.descriptions:
            rows = rule.explain().removeprefix("Select ").replace("\n", " ").removesuffix(".")
            lines.append(f"{name}: {rows} ({coverage:.0%} of its rows do, and {precision:.0%} of those are in it).")
        if self.hints.texts:
            lines.append(f"Rows are moved as needed to meet: {'; '.join(self.hints.texts)}.")
        return "\n".join(lines)

    def apply(self, data: Data, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Clustered[Self]:
        deadline, book = Deadline(timeout), as_workbook(data)
        found = self.signature.find_table(book, table)
        columns = {name: self.signature.find_alike(name, found) for name in self.encoding.columns}
        costs = self.mixture.costs(points := self.encoding.points(columns))
        placed = Placement(self.mixture, costs, costs.argmin(axis=1))
        hints, notes = self.hints.on(found, self.mixture.k)
        if hints:
            placed = placed.under(assign(replace(problem_of(costs, hints), may_be_empty=True), deadline))
        return answer(self, book, found, points, placed, [*notes, *hint_notes(hints, placed.status)])

    def reach(self) -> Reach:
        if self.hints.texts:
            raise NeedsWholeTable(f"it moves rows between clusters until these hold: {'; '.join(self.hints.texts)}.")
        return Reach(self.signature.name)

    def terms(self) -> list[Term]:
        return [
            self.signature.term,
            *(Term("cluster", *item) for item in self.colors.items()),
            *(Term("description", *each[:3], each.rule.terms()) for each in self.descriptions),
            *self.hints.terms(),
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
        return cls(signatures[0], encoding, mixture, colors, StandingHints.from_terms(terms), lambda: descriptions)
