"""Grows the tree of all tables worth joining, breadth first, and says why each other one is left."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from cellogic.engines import Deadline
from cellogic.schema import Relationship, Relationships
from cellogic.tasks.augment.joining import Joiner
from cellogic.tasks.augment.paths import Join
from cellogic.tasks.augment.settings import Settings
from cellogic.tasks.augment.sketch import Place, Sketch

SURE = 0.7  # paths of relationships that score this much go first, so a weak shortcut does not hide a true path
_AS_GOOD = 0.9  # of the first path's score, for a second one such as origin and destination
_MOST_PATHS = 3  # to one table
_MOST_FANOUTS = 2  # on one path


class Pruned(NamedTuple):
    relationship: Relationship
    reason: str
    match_rate: float | None = None


@dataclass
class Growth:
    match_rates: dict[Join, float] = field(default_factory=dict)  # the joins, in the order in which they were made
    pruned: list[Pruned] = field(default_factory=list)
    barred: list[Join] = field(default_factory=list)  # looked at only to find stand-ins for their columns
    asked: list[Join] = field(default_factory=list)  # the ends of the user's own paths
    cut_short: bool = False


class Grower:
    def __init__(
        self,
        joiner: Joiner,
        related: Relationships,
        sketch: Sketch,
        settings: Settings,
        removed: Collection[str],
        leaking: Mapping[Place, str],
    ) -> None:
        self._joiner, self._related, self._sketch, self._settings = joiner, related, sketch, settings
        self._removed, self._leaking = removed, leaking
        self._growth = Growth()
        self._joins: dict[str, list[Join]] = defaultdict(list)
        self._closed = {sketch.base.name}  # a path back to the base table would bring in other rows' targets
        self._queue: list[tuple[bool, int, float, int, Join | None, Relationship]] = []
        self._order = count()
        self._first_tried: dict[str, str] = {}  # the table from which each was first approached

    def grow(self, paths: Sequence[Sequence[Relationship]], deadline: Deadline) -> Growth:
        """The user's `paths` are joined first, whatever their scores and match rates."""
        self._growth.asked = [self._forced(path) for path in paths if not any(map(self._leak, path))]
        self._expand(None)
        while self._queue:
            if deadline.passed and self._growth.match_rates:
                self._growth.cut_short = True
                break
            *_, parent, relationship = heapq.heappop(self._queue)
            if self._is_open(parent, relationship):
                self._consider(parent, relationship)
        return self._growth

    def _forced(self, path: Sequence[Relationship]) -> Join:
        parent = self._forced(path[:-1]) if len(path) > 1 else None
        for join in self._joins[path[-1].right]:
            if (join.parent, join.relationship) == (parent, path[-1]):
                return join
        join = self._join(parent, path[-1])
        self._add(join, self._rate(join))
        return join

    def _expand(self, parent: Join | None) -> None:
        path = parent.path if parent else ()
        is_weak = any(step.relationship.score < SURE for step in path)
        for each in self._related.of(parent.table if parent else self._sketch.base.name):
            if self._is_open(parent, each):
                rank = is_weak or each.score < SURE, len(path), -each.score, next(self._order)
                heapq.heappush(self._queue, (*rank, parent, each))

    def _is_open(self, parent: Join | None, relationship: Relationship) -> bool:
        """Whether the table is yet to be joined, or this may be another way in which it bears on a base row."""
        if relationship.right in self._closed:
            return False
        if not (earlier := self._joins[relationship.right]):
            return True
        if any((join.parent, join.relationship) == (parent, relationship) for join in earlier):
            return False
        return earlier[0].parent == parent or (earlier[0].aggregated and not (parent and parent.aggregated))

    def _consider(self, parent: Join | None, relationship: Relationship) -> None:
        table, earlier = relationship.right, self._joins[relationship.right]
        is_news = self._first_tried.setdefault(table, relationship.left) == relationship.left
        if reason := self._refusal(parent, relationship):
            if is_news:  # where many tables share a key, each would be refused once for every other
                self._growth.pruned.append(Pruned(relationship, reason))
            return
        join = self._join(parent, relationship)
        if earlier and join.aggregated and earlier[0].parent != parent:
            return
        if table in self._sketch.barred_tables:
            self._closed.add(table)
            self._growth.barred.append(join)
            self._growth.pruned.append(Pruned(relationship, "it is barred"))
        elif join.name in self._removed:
            self._growth.pruned.append(Pruned(relationship, "you removed it"))
            if not earlier:
                self._closed.add(table)
        elif sum(step.fanout == "many" for step in join.path) > _MOST_FANOUTS:
            self._growth.pruned.append(Pruned(relationship, f"its path fans out more than {_MOST_FANOUTS} times"))
        elif (rate := self._rate(join)) < self._settings.min_match or not rate:
            reason = f"it matches {rate:.0%} of the rows, and min_match is {self._settings.min_match:.0%}"
            self._growth.pruned.append(Pruned(relationship, reason, rate))
        elif any(self._same_rows(join, other) for other in earlier):
            self._growth.pruned.append(Pruned(relationship, "another relationship gives the same rows", rate))
        else:
            self._add(join, rate)

    def _refusal(self, parent: Join | None, relationship: Relationship) -> str | None:
        if reason := self._sketch.against(relationship) or self._leak(relationship):
            return reason
        if parent and len(parent.path) >= self._settings.depth:
            return f"it is more than {self._settings.depth} join{'s' * (self._settings.depth > 1)} away"
        earlier = self._joins[relationship.right]
        if len(earlier) >= _MOST_PATHS or (earlier and relationship.score < _AS_GOOD * earlier[0].relationship.score):
            return f"{earlier[0].relationship} is a better relationship"
        return None

    def _leak(self, relationship: Relationship) -> str | None:
        keys = ((relationship.left, column) for column in relationship.left_columns)
        return next((self._leaking[key] for key in keys if key in self._leaking), None)

    def _join(self, parent: Join | None, relationship: Relationship) -> Join:
        name = relationship.right
        if earlier := self._joins[name]:
            same_start = earlier[0].relationship.left_column == relationship.left_column
            vias = [relationship.right_column if same_start else relationship.left_column, str(relationship)]
            taken = {join.name for join in earlier}
            names = (f"{name} via {via}" for via in (*vias, *range(2, len(earlier) + 3)))
            name = next(free for free in names if free not in taken)
        return Join(name, parent, relationship, self._joiner.fanout(relationship))

    def _rate(self, join: Join) -> float:
        return float(self._joiner.reached(join).mean())

    def _same_rows(self, join: Join, other: Join) -> bool:
        if join.aggregated or other.aggregated:
            return False
        return bool((self._joiner.rows(join) == self._joiner.rows(other)).all())

    def _add(self, join: Join, rate: float) -> None:
        self._growth.match_rates[join] = rate
        self._joins[join.table].append(join)
        self._expand(join)
