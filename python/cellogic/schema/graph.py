"""The schema as the user sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import networkx as nx

Headers = tuple[str, ...]


def columns_name(table: str, columns: Headers) -> str:
    """The form that `link` and `unlink` take."""
    return f"{table}.{','.join(columns)}"


@dataclass(frozen=True)
class ForeignKey:
    """Each row of the child table refers to the parent's row that has the same values."""

    child: str
    child_columns: Headers
    parent: str
    parent_columns: Headers
    reason: str = field(default="", compare=False)
    score: float = field(default=1.0, compare=False)  # ranks the evidence, up to 1; it is not a probability

    @property
    def source(self) -> tuple[str, frozenset[str]]:
        """The referring columns, which have one parent at most."""
        return self.child, frozenset(self.child_columns)

    def __str__(self) -> str:
        return f"{columns_name(self.child, self.child_columns)} -> {columns_name(self.parent, self.parent_columns)}"


@dataclass(frozen=True, eq=False, repr=False)
class Schema:
    """`keys` has every table, with its primary key first and then any other key that is referred to."""

    keys: Mapping[str, tuple[Headers, ...]]
    foreign_keys: tuple[ForeignKey, ...]

    @cached_property
    def graph(self) -> "nx.MultiDiGraph[str]":
        """A node per table and an edge from child to parent. It is frozen: correct it with `link` and `unlink`."""
        import networkx as nx  # slow to import, and learning does not need it

        graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        graph.add_nodes_from((table, {"keys": keys}) for table, keys in self.keys.items())
        for key in self.foreign_keys:
            columns = {"child_columns": key.child_columns, "parent_columns": key.parent_columns}
            graph.add_edges_from([(key.child, key.parent, {**columns, "reason": key.reason, "score": key.score})])
        nx.freeze(graph)
        return graph

    def __repr__(self) -> str:
        lines = {
            table: [f"{table}: " + ("; ".join(f"key {','.join(key)}" for key in keys) or "no key")]
            for table, keys in self.keys.items()
        }
        for key in self.foreign_keys:
            lines[key.child].append(f"  {key}  ({key.reason})")
        return "\n".join(line for block in lines.values() for line in block) or "no tables"
