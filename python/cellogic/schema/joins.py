"""Every way in which two tables may be joined, each with a score: a multigraph that the user can edit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Table
from cellogic.schema.corrections import parse_columns
from cellogic.schema.profiles import alike, key_values
from cellogic.schema.spelling import Spelling, respelled

if TYPE_CHECKING:
    import networkx as nx

THRESHOLD = 0.5

End = tuple[str, str]
Ends = frozenset[End]
Codes = NDArray[np.intp]


@dataclass(frozen=True)
class Relationship:
    """Rows of two tables belong together where these columns agree. Either side may repeat a key."""

    left: str
    left_column: str
    right: str
    right_column: str
    score: float = field(default=1.0, compare=False)  # ranks the evidence, from 0 to 1; it is not a probability
    reasons: tuple[str, ...] = field(default=(), compare=False)
    spelling: Spelling = field(default_factory=Spelling)

    @property
    def ends(self) -> Ends:
        """What names it, whichever way round it stands."""
        return frozenset({(self.left, self.left_column), (self.right, self.right_column)})

    @property
    def flipped(self) -> "Relationship":
        turned = self.right, self.right_column, self.left, self.left_column
        return Relationship(*turned, self.score, self.reasons, self.spelling.flipped)

    @property
    def data(self) -> dict[str, Any]:
        """For JSON."""
        return {**vars(self), "reasons": list(self.reasons), "spelling": str(self.spelling)}

    def __str__(self) -> str:
        return f"{self.left}.{self.left_column} = {self.right}.{self.right_column}"


def matches(relationship: Relationship, left: Table, right: Table) -> tuple[Codes, Codes]:
    """A code for each row of both tables. Rows join where their codes are equal and not -1.

    The right table's distinct keys are numbered from 0. A blank has -1, as has a left key that the right table lacks.
    """
    ours = respelled(key_values(left.column(relationship.left_column)), relationship.spelling.left)
    theirs = respelled(key_values(right.column(relationship.right_column)), relationship.spelling.right)
    ours, theirs = alike(ours, theirs)
    encoded = pc.dictionary_encode(theirs)
    return _codes(pc.index_in(ours, encoded.dictionary)), _codes(encoded.indices)


def _codes(indices: Any) -> Codes:
    return np.asarray(indices.fill_null(-1) if indices.null_count else indices).astype(np.intp)


def ends_named(tables: Mapping[str, Table], one: str, other: str) -> tuple[End, End]:
    """Read two columns, each written "Table.Column"."""
    (left, left_columns), (right, right_columns) = parse_columns(tables, one), parse_columns(tables, other)
    if len(left_columns + right_columns) > 2:
        raise BadInput(f"Cannot relate {one} to {other}: a relationship has one column on each side.")
    return (left, left_columns[0]), (right, right_columns[0])


def checked_score(score: object, what: str = "score") -> float:
    if isinstance(score, bool) or not isinstance(score, Real) or not 0 <= float(score) <= 1:
        raise BadInput(f"The {what} must be a number from 0 to 1, not {score!r:.40}.")
    return float(score)


class Relationships:
    """Those that reach the threshold, best first. It never changes: each edit gives a new one."""

    def __init__(self, tables: Iterable[str], found: Iterable[Relationship], threshold: float = THRESHOLD) -> None:
        self.tables, self.threshold = tuple(tables), checked_score(threshold, "threshold")
        self._by_ends = {each.ends: each for each in found}

    @cached_property
    def candidates(self) -> tuple[Relationship, ...]:
        """Also those below the threshold."""
        return tuple(sorted(self._by_ends.values(), key=lambda each: -each.score))

    def __iter__(self) -> Iterator[Relationship]:
        return (each for each in self.candidates if each.score >= self.threshold)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @cached_property
    def _by_table(self) -> dict[str, list[Relationship]]:
        by_table = defaultdict(list)
        for each in self:
            by_table[each.left].append(each)
            by_table[each.right].append(each.flipped)
        return by_table

    def of(self, table: str) -> list[Relationship]:
        """The table's relationships, best first, each with the table on the left."""
        return list(self._by_table.get(table, ()))

    def get(self, relationship: Relationship) -> Relationship | None:
        """The one between the same two columns, whatever its score."""
        return self._by_ends.get(relationship.ends)

    def at(self, threshold: float) -> "Relationships":
        return Relationships(self.tables, self._by_ends.values(), threshold)

    def with_(self, *added: Relationship) -> "Relationships":
        """Each replaces any other between the same two columns."""
        for each in added:
            checked_score(each.score)
            if unknown := {each.left, each.right} - set(self.tables):
                raise BadInput(f"Cannot add {each}: there is no table {min(unknown)!r}.")
        return Relationships(self.tables, [*self._by_ends.values(), *added], self.threshold)

    def without(self, relationship: Relationship) -> "Relationships":
        gone = self._known(relationship)
        return Relationships(self.tables, (e for e in self._by_ends.values() if e is not gone), self.threshold)

    def rescored(self, relationship: Relationship, score: float) -> "Relationships":
        known = self._known(relationship)
        reasons = tuple(dict.fromkeys((*known.reasons, "scored by you")))
        return self.with_(replace(known, score=checked_score(score), reasons=reasons))

    def _known(self, relationship: Relationship) -> Relationship:
        if (known := self.get(relationship)) is None:
            others = "; ".join(map(str, self.of(relationship.left)[:8])) or "none"
            raise BadInput(f"There is no relationship {relationship}. Those of {relationship.left} are: {others}.")
        return known

    @cached_property
    def graph(self) -> "nx.MultiGraph[str]":
        """A frozen multigraph, with a node per table and the `relationship` and its `score` on each edge."""
        import networkx as nx  # slow to import, and joining does not need it

        graph: nx.MultiGraph[str] = nx.MultiGraph()
        graph.add_nodes_from(self.tables)
        graph.add_edges_from((each.left, each.right, {"relationship": each, "score": each.score}) for each in self)
        nx.freeze(graph)
        return graph

    def __repr__(self) -> str:
        lines = (f"{each.score:.2f}  {each}  ({'; '.join(each.reasons)})" for each in self)
        return "\n".join(lines) or f"no relationship scores {self.threshold:g} or more"
