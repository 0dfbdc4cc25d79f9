"""Every way in which two tables may be joined, each with a score: a multigraph that the user can edit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Table
from cellogic.schema.corrections import parse_columns
from cellogic.schema.graph import Headers, columns_name
from cellogic.schema.profiles import alike, key_values, row_codes
from cellogic.schema.spelling import LOOSENINGS, Spelling, respelled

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
    more: tuple[tuple[str, str], ...] = ()  # the further left and right columns of a key that has several

    @classmethod
    def between(cls, left: str, ours: Headers, right: str, theirs: Headers, **about: Any) -> "Relationship":
        return cls(left, ours[0], right, theirs[0], more=tuple(zip(ours[1:], theirs[1:], strict=True)), **about)

    @property
    def pairs(self) -> tuple[tuple[str, str], ...]:
        """Each left column with its right one."""
        return (self.left_column, self.right_column), *self.more

    @property
    def left_columns(self) -> Headers:
        return tuple(ours for ours, _ in self.pairs)

    @property
    def right_columns(self) -> Headers:
        return tuple(theirs for _, theirs in self.pairs)

    @property
    def ends(self) -> Ends:
        """What names it, whichever way round it stands."""
        return frozenset(end for ours, theirs in self.pairs for end in ((self.left, ours), (self.right, theirs)))

    @property
    def flipped(self) -> "Relationship":
        turned = self.right, self.right_column, self.left, self.left_column
        more = tuple((theirs, ours) for ours, theirs in self.more)
        return Relationship(*turned, self.score, self.reasons, self.spelling.flipped, more)

    @property
    def data(self) -> dict[str, Any]:
        """For JSON. Several columns are written "one,two", as the edits take them."""
        columns = {"left_column": ",".join(self.left_columns), "right_column": ",".join(self.right_columns)}
        about = {"score": self.score, "reasons": list(self.reasons), "spelling": str(self.spelling)}
        return {"left": self.left, "right": self.right, **columns, **about}

    def __str__(self) -> str:
        return f"{columns_name(self.left, self.left_columns)} = {columns_name(self.right, self.right_columns)}"


def matches(relationship: Relationship, left: Table, right: Table) -> tuple[Codes, Codes]:
    """A code for each row of both tables. Rows join where their codes are equal and not -1.

    The right table's distinct keys are numbered from 0. A blank has -1, as has a left key that the right table lacks.
    """
    spelling = relationship.spelling
    parts = [
        alike(
            respelled(key_values(left.column(one)), spelling.left),
            respelled(key_values(right.column(other)), spelling.right),
        )
        for one, other in relationship.pairs
    ]
    ours, theirs = parts[0]
    if relationship.more:
        codes = row_codes([pa.concat_arrays(part) for part in parts])
        keys = pa.array(codes, mask=codes < 0)
        ours, theirs = keys[: len(left)], keys[len(left) :]
    encoded = pc.dictionary_encode(theirs)
    return _codes(pc.index_in(ours, encoded.dictionary)), _codes(encoded.indices)


def best_spelled(relationship: Relationship, tables: Mapping[str, Table]) -> Relationship:
    """A given relationship, under the mildest spelling that matches most rows and confuses no unique keys."""
    left, right = tables[relationship.left], tables[relationship.right]
    if not any(tables[table].column(name).kind in ("text", "mixed") for table, name in relationship.ends):
        return relationship
    best, (ours, theirs) = relationship, matches(relationship, left, right)
    unmatched, unique = np.count_nonzero(ours < 0), _is_unique(theirs)
    for step in LOOSENINGS.values():
        if not unmatched:
            break
        ours, theirs = matches(loose := replace(relationship, spelling=Spelling((step,), (step,))), left, right)
        if np.count_nonzero(ours < 0) < unmatched and (_is_unique(theirs) or not unique):
            best, unmatched = loose, np.count_nonzero(ours < 0)
    return best


def _is_unique(codes: Codes) -> bool:
    return bool(np.count_nonzero(codes >= 0) == codes.max(initial=-1) + 1)


def _codes(indices: Any) -> Codes:
    return np.asarray(indices.fill_null(-1) if indices.null_count else indices).astype(np.intp)


def relationship_named(tables: Mapping[str, Table], one: str, other: str) -> Relationship:
    """Read two keys, each written "Table.Column" or "Table.One,Two"."""
    (left, ours), (right, theirs) = parse_columns(tables, one), parse_columns(tables, other)
    if len({len(ours), len(set(ours)), len(theirs), len(set(theirs))}) > 1:
        raise BadInput(f"Cannot relate {one} to {other}: name as many columns on each side, and each one once.")
    if left == right:
        raise BadInput(f"{one} and {other} are in one table. A relationship joins two.")
    return Relationship.between(left, ours, right, theirs)


def checked_score(score: object, what: str = "score") -> float:
    if isinstance(score, bool) or not isinstance(score, Real) or not 0 <= float(score) <= 1:
        raise BadInput(f"The {what} must be a number from 0 to 1, not {score!r:.40}.")
    return float(score)


class Relationships:
    """Those that reach the threshold, best first. It never changes: each edit gives a new one."""

    def __init__(
        self,
        tables: Iterable[str],
        found: Iterable[Relationship],
        threshold: float = THRESHOLD,
        settled: frozenset[End] = frozenset(),
    ) -> None:
        self.settled = settled  # the columns that the user has linked or unlinked, for which nothing more is sought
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
        """The one between the same columns, whatever its score."""
        return self._by_ends.get(relationship.ends)

    def at(self, threshold: float) -> "Relationships":
        return Relationships(self.tables, self._by_ends.values(), threshold, self.settled)

    def with_(self, *added: Relationship) -> "Relationships":
        """Each replaces any other between the same columns."""
        for each in added:
            checked_score(each.score)
            if unknown := {each.left, each.right} - set(self.tables):
                raise BadInput(f"Cannot add {each}: there is no table {min(unknown)!r}.")
        return Relationships(self.tables, [*self._by_ends.values(), *added], self.threshold, self.settled)

    def without(self, relationship: Relationship) -> "Relationships":
        gone = self._known(relationship)
        others = (each for each in self._by_ends.values() if each is not gone)
        return Relationships(self.tables, others, self.threshold, self.settled)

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
