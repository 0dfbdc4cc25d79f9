"""Why each table was joined or pruned and each feature kept or dropped, and what a person should look at."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from cellogic.cells.address import address
from cellogic.core.result import Doubt
from cellogic.schema import Relationship, Relationships
from cellogic.tasks.augment.measures import tells
from cellogic.tasks.augment.paths import Feature, joins_for
from cellogic.tasks.augment.selection import Selection
from cellogic.tasks.augment.study import Picks, Stock, Study

_STAND_IN = 0.5  # of a barred column's variation
_TOO_GOOD = 0.95  # of the target's


@dataclass(frozen=True)
class Step:
    """What became of one path to a table. One that is "tried" was joined, and brought nothing."""

    table: str
    name: str
    outcome: Literal["joined", "passed through", "tried", "pruned", "not reached"]
    reason: str
    relationship: Relationship | None = None
    match_rate: float | None = None

    def __str__(self) -> str:
        on = f" on {self.relationship} (score {self.relationship.score:.2f})" if self.relationship else ""
        rate = f", matching {self.match_rate:.0%} of the rows" if self.match_rate and self.outcome != "pruned" else ""
        return f"{self.name}: {self.outcome}{on}{rate}: {self.reason}."


@dataclass(frozen=True)
class Verdict:
    """What became of one feature."""

    name: str
    table: str
    kept: bool
    reason: str
    weight: float | None = None  # its share of the gain or, for "spearman" and "mrmr", its relevance

    def __str__(self) -> str:
        return f"{self.name}: {'kept' if self.kept else 'dropped'}: {self.reason}."


def steps(study: Study, stock: Stock, related: Relationships, features: Sequence[Feature]) -> Iterator[Step]:
    growth, tree = stock.growth, joins_for(features)
    for join, rate in growth.match_rates.items():
        about = join.relationship, rate
        if kept := sum(feature.join == join for feature in features):
            how = ", over its many rows for each base row" if join.aggregated else ""
            yield Step(join.table, join.name, "joined", f"it brings {kept} column{'s' * (kept > 1)}{how}", *about)
        elif join in tree:
            beyond = ", ".join(other.name for other in tree if other.parent == join)
            yield Step(join.table, join.name, "passed through", f"it leads to {beyond}", *about)
        else:
            yield Step(join.table, join.name, "tried", "none of its columns is kept", *about)
    for relationship, reason, match_rate in growth.pruned:
        yield Step(relationship.right, relationship.right, "pruned", reason, relationship, match_rate)
    joined = {study.sketch.base.name, *(join.table for join in growth.match_rates)}
    met = joined | {each.relationship.right for each in growth.pruned}
    nearest: dict[str, Relationship] = {}
    for each in (way for either in related.candidates for way in (either, either.flipped) if way.left in joined):
        nearest.setdefault(each.right, each)
    for table in (table for table in study.book.tables if table not in met):
        if table in study.sketch.barred_tables:
            yield Step(table, table, "not reached", "it is barred")
        elif table in nearest and nearest[table].score < related.threshold:
            yield Step(table, table, "pruned", f"the threshold is {related.threshold:g}", nearest[table])
        else:
            reason = "the time ran out" if growth.cut_short else "it has no relationship to a joined table"
            yield Step(table, table, "not reached", reason)


def verdicts(stock: Stock, selection: Selection, picks: Picks, features: Sequence[Feature]) -> Iterator[Verdict]:
    """The kept features first, and the heavier before the lighter."""
    kept, chosen = set(features), set(selection.kept)
    joined = sorted(stock.joined.values(), key=lambda f: (f not in kept, -selection.weights.get(f, -1)))
    for feature in joined:
        reason = stock.unfit.get(feature) or selection.reasons[feature]
        if feature in kept and feature not in chosen:
            reason = f"you asked for {'it' if feature.name in picks.kept else 'its table'}, though {reason}"
        elif feature.name in picks.dropped:
            reason = "you dropped it"
        elif feature in chosen and feature not in kept:
            reason += ", but its table is not in this tree"
        yield Verdict(feature.name, feature.path[-1].table, feature in kept, reason, selection.weights.get(feature))


def warnings(study: Study, stock: Stock, features: Collection[Feature]) -> Iterator[Doubt]:
    """Copies of the target and of barred columns, stand-ins for the latter, and columns too good to be true."""
    sample, target = study.sample, study.sketch.target.name
    for copy, original in stock.copies.items():
        what = f"the barred column {original.name}" if original else f"the target {target}"
        verb = "copies" if stock.unfit[copy].startswith("it copies") else "is computed from"
        fate = "is left out" if copy.join else "does not count in the scores"
        yield _doubt(study, copy, f"{verb} {what}, {'but you kept it' if copy in features else f'so it {fate}'}")
    for feature in (feature for feature in (*features, *stock.own, *stock.keys) if feature not in stock.copies):
        measured = sample.measure(feature)
        for barred in stock.watched:
            if (share := tells(measured, sample.measure(barred))) >= _STAND_IN:
                reason = f"is a close stand-in for the barred column {barred.name}: it explains {share:.0%} of it"
                yield _doubt(study, feature, f"{reason}. Bar it too if it must not count")
        if (share := tells(measured, sample.target)) >= _TOO_GOOD:
            yield _doubt(study, feature, f"alone explains {share:.0%} of {target}. Check that it is known beforehand")


def _doubt(study: Study, feature: Feature, reason: str) -> Doubt:
    """At the header of the feature's source."""
    table = study.book.tables[feature.join.table] if feature.join else study.sketch.base
    line = table.header_lines[-1] if table.header_lines else table.lines[0]
    return Doubt(address(table.sheet, *table.place(line, study.joiner.source(feature))), f"{feature.name} {reason}")
