"""One search, and all that it has worked out, so that an edit redoes only what it changes."""

from dataclasses import dataclass, field

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.core.workbook import Workbook
from cellogic.engines import Deadline
from cellogic.schema import Relationship, Relationships
from cellogic.tasks.augment.growth import SURE, Grower, Growth
from cellogic.tasks.augment.joining import Joiner, Rows
from cellogic.tasks.augment.leaks import Leaks
from cellogic.tasks.augment.offers import features_from, numbers_rows
from cellogic.tasks.augment.paths import Feature
from cellogic.tasks.augment.sample import Sample
from cellogic.tasks.augment.selection import Selection, Selector
from cellogic.tasks.augment.settings import Settings
from cellogic.tasks.augment.sketch import Place, Sketch
from cellogic.tasks.augment.trees import within

BARRED = "it is barred"


@dataclass(frozen=True)
class Paths:
    """The user's say in what is joined."""

    related: Relationships
    added: tuple[tuple[Relationship, ...], ...] = ()
    removed: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Picks:
    """The user's say in what is kept. Features are named, so a pick outlasts a change of path."""

    kept: tuple[str, ...] = ()
    dropped: frozenset[str] = frozenset()
    most_joins: int | None = None


@dataclass
class Stock:
    """What a tree of joins has to choose from."""

    growth: Growth
    leaking: dict[Place, str]  # keys that must not be used, with the reasons
    own: list[Feature] = field(default_factory=list)  # the base table's columns that may predict the target
    keys: list[Feature] = field(default_factory=list)  # its keys of text, which would hide all that they look up
    offered: list[Feature] = field(default_factory=list)
    unfit: dict[Feature, str] = field(default_factory=dict)
    watched: list[Feature] = field(default_factory=list)  # barred ones, which others may stand in for
    copies: dict[Feature, Feature | None] = field(default_factory=dict)  # of a barred column; None is the target

    @property
    def joined(self) -> dict[str, Feature]:
        return {feature.name: feature for feature in (*self.offered, *self.unfit) if feature.join}


class Study:
    def __init__(self, book: Workbook, sketch: Sketch, settings: Settings) -> None:
        self.book, self.sketch, self.settings = book, sketch, settings
        self.cut_short = False  # whether the search for relationships was
        self.joiner = Joiner(book.tables, sketch.base)
        self.sample = Sample(book, sketch, self.joiner)
        self.guesses: dict[tuple[int, frozenset[Feature]], Floats] = {}  # for each fold's held-out rows
        self._selections: dict[object, Selection] = {}
        self._leaks = Leaks(book, sketch, self.joiner, self.sample)

    def stock(self, paths: Paths, deadline: Deadline) -> Stock:
        stock, features = self._grown(paths, deadline, {})
        growth, base = stock.growth, self.sketch.base
        links = [join.relationship for join in growth.match_rates]
        links += [each.relationship for each in growth.pruned if each.relationship.score >= SURE]
        keys = {(link.left, link.left_column) for link in links if not link.more}
        computed = self._leaks.computed
        taken = {column.name for column in base.columns}
        for feature in features:
            is_key = (feature.join.table if feature.join else base.name, feature.column) in keys
            if self._is_barred(feature):
                reason: str | None = BARRED
            elif feature.join and feature.name in taken:
                reason = "the table has a column of that name already"
            elif not feature.join and feature.column in computed:
                reason, stock.copies[feature] = computed[feature.column], None
            elif is_key and feature.summary != "count" and self._is_number(feature):
                reason = "it is a key"
            else:
                reason = self._flaw(feature) or self._copying(feature, stock)
            taken.add(feature.name)
            if reason:
                stock.unfit[feature] = reason
            else:
                (stock.offered if feature.join else stock.keys if is_key else stock.own).append(feature)
        return stock

    def selection(self, stock: Stock, deadline: Deadline, rows: Rows | None = None) -> Selection:
        """The machine's choice, from the target at these places of the sample, or at all."""
        key = tuple(stock.own), tuple(stock.offered), None if rows is None else rows.tobytes()
        if key not in self._selections or self._selections[key].cut_short:
            rows = np.arange(len(self.sample.rows)) if rows is None else rows
            selector = Selector(self.sample.measured, stock.own, self.sample.target, rows)
            self._selections[key] = selector.select(stock.offered, self.settings, deadline)
        return self._selections[key]

    def _grown(self, paths: Paths, deadline: Deadline, leaking: dict[Place, str]) -> tuple[Stock, list[Feature]]:
        """Whether a key copies a barred column shows only once both are joined, and then the tree is grown anew."""
        grower = Grower(self.joiner, paths.related, self.sketch, self.settings, paths.removed, leaking)
        stock = Stock(growth := grower.grow(paths.added, deadline), leaking)
        features = [Feature(None, c.name) for c in self.sketch.base.columns if c is not self.sketch.target]
        features += [f for join in (*growth.match_rates, *growth.barred) for f in features_from(join, self.joiner)]
        stock.watched = [feature for feature in features if self._is_barred(feature) and not self._flaw(feature)]
        # A barred table's columns are not watched here: it may well repeat a key of the others.
        columns = [f for f in stock.watched if not f.join or f.join.table not in self.sketch.barred_tables]
        if found := self._leaks.keys(growth.match_rates, columns):
            return self._grown(paths, deadline, leaking | found)
        return stock, features

    def _is_barred(self, feature: Feature) -> bool:
        if feature.join:
            return self.sketch.bars(feature.join.table, feature.column)
        # An earlier run may have brought a column in under the name "table.column".
        name = feature.column
        origins = ((name[:at], name[at + 1 :].split(" (")[0]) for at, letter in enumerate(name) if letter == ".")
        return any(self.sketch.bars(*place) for place in ((self.sketch.base.name, name), *origins))

    def _is_number(self, feature: Feature) -> bool:
        """A key of text, such as a region, may be a useful category too."""
        return self.joiner.source(feature).kind in ("integer", "number")

    def _flaw(self, feature: Feature) -> str | None:
        column = self.joiner.source(feature)
        if feature.summary != "count":
            if column.ambiguity:
                return f"it may be misread: {column.ambiguity}"
            if numbers_rows(column):
                return "it only numbers the rows"
        measured = self.sample.measure(feature)
        if (filled := measured.present / len(measured.numbers)) < self.settings.min_match or not filled:
            return f"only {filled:.0%} of the rows have a value"
        if measured.distinct == 1 and filled == 1:
            return "it is the same in every row"
        if measured.categorical and measured.distinct > max(measured.present / 2, 1):
            return "nearly every row has a text of its own"
        return None

    def _copying(self, feature: Feature, stock: Stock) -> str | None:
        for other in (*stock.watched, None):
            if self._leaks.copies(feature, other):
                stock.copies[feature] = other
                return f"it copies the barred {other.name}" if other else "it copies the target"
        return None


def picked(stock: Stock, selection: Selection, picks: Picks) -> list[Feature]:
    """The machine's choice as the user has amended it."""
    features = within(selection.kept, selection.weights, picks.most_joins)
    for join in stock.growth.asked:  # a path that was asked for brings at least its best column
        own = [feature for feature in stock.offered if feature.join == join]
        if own and not any(feature.join == join for feature in features):
            features.append(max(own, key=lambda feature: selection.weights.get(feature, 0.0)))
    joined = stock.joined
    features += [joined[name] for name in picks.kept if name in joined and may_be_kept(stock, joined[name])]
    return [feature for feature in dict.fromkeys(features) if feature.name not in picks.dropped]


def may_be_kept(stock: Stock, feature: Feature) -> bool:
    return stock.unfit.get(feature) != BARRED and stock.copies.get(feature) is None
