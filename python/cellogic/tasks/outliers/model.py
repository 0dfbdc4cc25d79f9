"""The model that `outliers` learns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from cellogic.cells.errors import BadInput
from cellogic.core.grammar import Grammar
from cellogic.core.model import DEFAULT_TIMEOUT, Model
from cellogic.core.reach import Reach
from cellogic.core.signature import SIGNATURE_GRAMMAR, Signature
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline, Term
from cellogic.tasks.outliers.answer import VERB, Flagged, answer
from cellogic.tasks.outliers.listing import program
from cellogic.tasks.outliers.rule import Neighborhood

MOST_NEIGHBORS = 200


@dataclass(frozen=True, eq=False, repr=False)
class Outliers(Model):
    """A row is an outlier if, in one of the subspaces, few normal rows are near it.

    Of those rows the model keeps only how many lie in each cell of a grid.
    """

    predicate: str
    signature: Signature
    neighborhoods: Sequence[Neighborhood]
    few: int  # the most neighbors of a red row
    many: int  # the fewest of a normal row
    red_lines: Sequence[int]
    set_aside: int

    verb = VERB
    grammar: ClassVar[Grammar] = {
        **SIGNATURE_GRAMMAR,
        "<statement>": [
            Term("relation", "<atom>", "<signature>"),
            Term("subspace", ["<axis>"], "<number>", "<number>", [["<number>"]], [range(1, 2**31)]),
            Term("neighbors", range(MOST_NEIGHBORS), range(1, MOST_NEIGHBORS + 1)),
            Term("examples", ["<integer>"], "<integer>"),
        ],
        "<axis>": [Term("scale", "<atom>", "<unit>", "<number>", "<number>"), Term("kinds", "<atom>", ["<atom>"])],
        "<unit>": ["number", "days", "seconds"],
    }

    @property
    def subspaces(self) -> list[list[str]]:
        """The columns of each subspace."""
        return [part.columns for part in self.neighborhoods]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for names in self.subspaces for name in names))

    @property
    def limit(self) -> int:
        """The most neighbors that an outlier has: the middle of the gap."""
        return (self.few + self.many - 1) // 2

    @property
    def signatures(self) -> dict[str, Signature]:
        return {self.predicate: self.signature}

    @property
    def prolog(self) -> str:
        return program(self.predicate, self.signature, self.neighborhoods, self.limit, self.red_lines)

    def explain(self) -> str:
        count = f"at most {self.limit} normal row{'s' * (self.limit > 1)}" if self.limit else "no normal row"
        tests = ",\nor ".join(f"{count} {part.english}" for part in self.neighborhoods)
        but = f" but the {self.set_aside:,} set aside" if self.set_aside else ""
        each, one = (" in both", " in one of the two") if len(self.neighborhoods) > 1 else ("", "")
        return (
            f"A row is an outlier if it has {tests}.\n"
            f"Every normal row{but} has at least {self.many}{each}, "
            f"and every red row has {f'at most {self.few}' if self.few else 'none'}{one}."
        )

    def apply(self, data: Data, *, table: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Flagged[Self]:
        Deadline(timeout)  # refuses a bad one; counting is no search, and cannot stop early
        book = as_workbook(data)
        found = self.signature.find_table(book, table)
        columns = {name: self.signature.find_alike(name, found) for name in self.columns}
        for column in columns.values():
            column.require_unambiguous()
        return answer(self, book, found, columns)

    def reach(self) -> Reach:
        return Reach(self.signature.name)

    def terms(self) -> list[Term]:
        return [
            Term("relation", self.predicate, self.signature.term),
            Term("neighbors", self.few, self.many),
            Term("examples", list(self.red_lines), self.set_aside),
            *(part.term for part in self.neighborhoods),
        ]

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        parts = [Neighborhood.from_term(term) for term in terms if term.name == "subspace"]
        others = {term.name: term.args for term in terms if term.name != "subspace"}
        if not parts or not len(others) == len(terms) - len(parts) == 3:
            raise BadInput("it needs a subspace, and one each of relation, neighbors and examples.")
        (predicate, table), (few, many), (red, aside) = others["relation"], others["neighbors"], others["examples"]
        model = cls(predicate, Signature.from_term(table), parts, few, many, red, aside)
        if few >= many or not set(model.columns) <= set(model.signature.kinds):
            raise BadInput("its table, its subspaces and its neighbor counts do not fit together.")
        return model
