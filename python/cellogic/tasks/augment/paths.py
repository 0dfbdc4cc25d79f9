"""The parts of a join tree, as plain data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from cellogic.core.signature import Signature
from cellogic.schema import Relationship

# How many rows have one key: "repeated" is one row, written more than once.
Fanout = Literal["one", "repeated", "many"]
Summary = Literal["value", "count", "count_of", "sum", "mean", "min", "max"]


@dataclass(frozen=True)
class Join:
    """A table, and the path by which the base table reaches it."""

    name: str  # the table's, or "airports via origin" for a further path to it
    parent: "Join | None"  # None is the base table
    relationship: Relationship  # with the parent on the left
    fanout: Fanout

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def table(self) -> str:
        return self.relationship.right

    @cached_property
    def path(self) -> tuple["Join", ...]:
        """From the base table's neighbor to this join."""
        return (*(self.parent.path if self.parent else ()), self)

    @cached_property
    def aggregated(self) -> bool:
        """Whether a base row may reach several rows."""
        return any(step.fanout == "many" for step in self.path)


@dataclass(frozen=True)
class Feature:
    """One value for each base row."""

    join: Join | None  # None for a column of the base table itself
    column: str
    summary: Summary = "value"
    value: str | bool = ""  # what "count_of" counts

    @cached_property
    def name(self) -> str:
        if self.join is None:
            return self.column
        how = f"count of {self.value}" if self.summary == "count_of" else self.summary
        return f"{self.join.name}.{self.column}" + ("" if self.summary == "value" else f" ({how})")

    @property
    def path(self) -> tuple[Join, ...]:
        return self.join.path if self.join else ()


def joins_for(features: Iterable[Feature]) -> list[Join]:
    """The tree that the features need, each parent before its children."""
    return list(dict.fromkeys(step for feature in features for step in feature.path))


def depth_first(joins: Iterable[Join], parent: Join | None = None) -> list[Join]:
    """The joins with each one's descendants right after it."""
    joins = list(joins)
    return [each for join in joins if join.parent == parent for each in (join, *depth_first(joins, join))]


def compares_as_text(join: Join, signatures: Mapping[str, Signature]) -> bool:
    """Whether the keys are respelled, or are text on one side only, as when 7 joins "7"."""
    link = join.relationship
    pairs = [{signatures[link.left].kinds[ours], signatures[link.right].kinds[theirs]} for ours, theirs in link.pairs]
    return bool(link.spelling) or any("mixed" in kinds or (len(kinds) > 1 and "text" in kinds) for kinds in pairs)
