"""The result of `augment`, and the edits that each give a new one."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from cellogic.cells.errors import BadInput, Conflict
from cellogic.cells.table import find_name
from cellogic.core.report import with_rest
from cellogic.core.result import Doubt, Result
from cellogic.core.workbook import Path, Workbook
from cellogic.engines import Deadline
from cellogic.schema import Relationship, Relationships
from cellogic.schema.joins import best_spelled, checked_score, relationship_named
from cellogic.tasks.augment.answer import Answer
from cellogic.tasks.augment.model import Augmentation
from cellogic.tasks.augment.paths import Feature
from cellogic.tasks.augment.study import Paths, Picks, Stock, Study, may_be_kept, picked
from cellogic.tasks.augment.trees import sizes

if TYPE_CHECKING:
    from cellogic.tasks.augment.reasons import Step, Verdict
    from cellogic.tasks.augment.scores import Score

_REPORTED = 200  # lines of each kind


class Augmented(Result[Augmentation]):
    """Scores and reasons are worked out when first asked for, as the workbook is."""

    def __init__(
        self, study: Study, paths: Paths, picks: Picks, deadline: Deadline, stock: Stock | None = None
    ) -> None:
        self._study, self._paths, self._picks = study, paths, picks
        self._stock = stock or study.stock(paths, deadline)
        self._selection = study.selection(self._stock, deadline)
        base = study.sketch.base
        model = Augmentation.of(picked(self._stock, self._selection, picks), base, study.book.tables)
        self._answer = Answer(model, study.book, base, study.joiner)
        cut_short = study.cut_short or self._stock.growth.cut_short or self._selection.cut_short
        super().__init__(
            model,
            self._answer.frame,
            workbook=self._marked,
            table=base,
            changes=lambda: self._answer.changes(self.workbook),
            doubts=self._all_doubts,
            status="cut short" if cut_short else "finished",
            notes=[*study.sketch.notes, *self._notes(model), *self._answer.notes],
        )

    @property
    def relationships(self) -> Relationships:
        return self._paths.related

    @cached_property
    def score(self) -> "Score":
        """How well the target is predicted with the new columns, and without."""
        from cellogic.tasks.augment.scores import score

        return score(self._study, self._stock, self._picks)

    @cached_property
    def trees(self) -> list["Augmented"]:
        """The whole tree, and then the best ones with fewer joins. Each is a result like this one."""
        kept, weights = self._selection.kept, self._selection.weights
        limits = sizes(kept, weights, len({step for f in kept for step in f.path}), self._study.settings.top)
        trees = (self if most == self._picks.most_joins else self._picking(most_joins=most) for most in limits)
        distinct: dict[frozenset[Feature], Augmented] = {}
        for tree in trees:
            distinct.setdefault(frozenset(tree.model.features), tree)
        return list(distinct.values())

    @cached_property
    def steps(self) -> list["Step"]:
        """What became of each table, in the order of the search."""
        from cellogic.tasks.augment.reasons import steps

        return list(steps(self._study, self._stock, self.relationships, self.model.features))

    @cached_property
    def features(self) -> list["Verdict"]:
        """What became of each feature."""
        from cellogic.tasks.augment.reasons import verdicts

        return list(verdicts(self._stock, self._selection, self._picks, self.model.features))

    def sections(self, most: int = _REPORTED) -> dict[str, list[str]]:
        """The scores and the reasons as lines, with at most so many tables and features."""
        order = "joined", "passed through", "pruned", "tried", "not reached"
        steps = sorted(self.steps, key=lambda step: order.index(step.outcome))
        return {
            "Trees": [f"{n}. {tree._summary(tree is self)}" for n, tree in enumerate(self.trees, start=1)],
            "Tables": with_rest([str(step) for step in steps[:most]], len(steps)),
            "Features": with_rest([str(each) for each in self.features[:most]], len(self.features)),
        }

    def explain(self) -> str:
        sections = self.sections().items()
        return "\n\n".join("\n  ".join([title, *lines]) for title, lines in sections if lines)

    @property
    def data(self) -> dict[str, Any]:
        """The graph, the trees and the reasons, for JSON."""

        def plain(step: "Step") -> dict[str, Any]:
            return vars(step) | {"relationship": step.relationship and step.relationship.data}

        return {
            "base": self._study.sketch.base.name,
            "target": self._study.sketch.target.name,
            "score": asdict(self.score),
            "threshold": self.relationships.threshold,
            "relationships": [each.data for each in self.relationships.candidates],
            "trees": [tree._tree_data() | {"shown": tree is self} for tree in self.trees],
            "steps": [plain(step) for step in self.steps],
            "features": [asdict(each) for each in self.features],
        }

    def plot(self, path: Path) -> None:
        """Draw the graph of relationships and the trees, in a .png, .svg or .pdf file."""
        from cellogic.tasks.augment.picture import draw

        draw(path, self.data)

    def keep(self, *names: str) -> "Augmented":
        """With these features, named as in `features`, whatever the selection says."""
        features = [self._feature(name) for name in names]
        for feature in features:
            if not may_be_kept(self._stock, feature):
                raise Conflict(f"{feature.name} cannot be kept: {self._stock.unfit[feature]}.")
        exact = [feature.name for feature in features]
        return self._picking(kept=(*self._picks.kept, *exact), dropped=self._picks.dropped - set(exact))

    def drop(self, *names: str) -> "Augmented":
        """Without these features. No other takes their place."""
        return self._picking(dropped=self._picks.dropped | {self._feature(name).name for name in names})

    def add_path(self, *tables: str) -> "Augmented":
        """With the base table joined to these in turn, each by its best relationship, however weak."""
        sketch, related, path = self._study.sketch, self.relationships.at(0), list[Relationship]()
        names = [self._study.book.table(name).name for name in tables]
        names = names if names[:1] == [sketch.base.name] else [sketch.base.name, *names]
        if len(names) < 2 or len(set(names)) < len(names):
            raise BadInput("A path names one or more tables in the order in which they are joined, each once.")
        for left, right in pairwise(names):
            if not (ways := [each for each in related.of(left) if each.right == right]):
                raise BadInput(f"No relationship joins {left} to {right}. Add one first.")
            path.append(self._allowed(next((way for way in ways if not sketch.against(way)), ways[0])))
        joined = self._joining(added=(*self._paths.added, tuple(path)), removed=self._paths.removed - set(names))
        for step in path:  # a key may prove to be a copy only once it is joined
            joined._allowed(step)
        return joined

    def remove_path(self, name: str) -> "Augmented":
        """Without this join, named as in `steps`, and so without what only it leads to."""
        joins = list(self._stock.growth.match_rates)
        join = joins[find_name(name, [join.name for join in joins], "There is no joined table")]
        added = tuple(path for path in self._paths.added if join.relationship not in path)
        return self._joining(added=added, removed=self._paths.removed | {join.name})

    def add_relationship(self, one: str, other: str, score: float = 1.0) -> "Augmented":
        """With a relationship between two keys, each written "table.column" or "table.one,two"."""
        given = self._relationship(one, other)
        known = self.relationships.get(given) or best_spelled(given, self._study.book.tables)
        added = replace(known, score=checked_score(score), reasons=("added by you",))
        return self._joining(related=self.relationships.with_(self._allowed(added)))

    def remove_relationship(self, one: str, other: str) -> "Augmented":
        gone = self._relationship(one, other)
        added = tuple(path for path in self._paths.added if all(step.ends != gone.ends for step in path))
        return self._joining(related=self.relationships.without(gone), added=added)

    def rescore(self, one: str, other: str, score: float) -> "Augmented":
        return self._joining(related=self.relationships.rescored(self._relationship(one, other), score))

    def with_threshold(self, threshold: float) -> "Augmented":
        return self._joining(related=self.relationships.at(threshold))

    def _picking(self, **changes: Any) -> "Augmented":
        deadline = Deadline(self._study.settings.timeout)
        return Augmented(self._study, self._paths, replace(self._picks, **changes), deadline, self._stock)

    def _joining(self, **changes: Any) -> "Augmented":
        deadline = Deadline(self._study.settings.timeout)
        return Augmented(self._study, replace(self._paths, **changes), self._picks, deadline)

    def _feature(self, name: str) -> Feature:
        joined = self._stock.joined
        return list(joined.values())[find_name(name, list(joined), "There is no feature")]

    def _relationship(self, one: str, other: str) -> Relationship:
        return relationship_named(self._study.book.tables, one, other)

    def _allowed(self, relationship: Relationship) -> Relationship:
        sketch = self._study.sketch
        barred = sorted({relationship.left, relationship.right} & sketch.barred_tables)
        leak = next(filter(None, map(self._stock.leaking.get, sorted(relationship.ends))), None)
        if reason := f"{barred[0]} is barred" if barred else sketch.against(relationship) or leak:
            raise Conflict(f"Cannot join on {relationship}: {reason}.")
        return relationship

    def _notes(self, model: Augmentation) -> Iterable[str]:
        base, target = self._study.sketch.base.name, self._study.sketch.target.name
        if not self._stock.growth.match_rates:
            pruned = self._stock.growth.pruned
            why = f" {pruned[0].relationship.right} is pruned: {pruned[0].reason}." if pruned else ""
            yield f"No table can be joined to {base}.{why or ' Lower the threshold, or add a relationship.'}"
        elif not model.features and not self._selection.kept:
            yield f"No column of the joined tables helps to predict {target}."
        if copies := [f.name for f, original in self._stock.copies.items() if not original and f not in model.features]:
            yield f"Left out as copies of {target}: {', '.join(with_rest(copies[:10], len(copies)))}."

    def _all_doubts(self) -> list[Doubt]:
        from cellogic.tasks.augment.reasons import warnings

        return [*warnings(self._study, self._stock, self.model.features), *self._answer.doubts()]

    def _marked(self) -> Workbook:
        return self._answer.workbook({**self.sections(), "Notes": self.notes}, self.doubts, self._study.sketch.colored)

    def _summary(self, is_shown: bool) -> str:
        joins, columns = len(self.model.joins), len(self.model.features)
        size = f"{joins} join{'s' * (joins != 1)}, {columns} column{'s' * (columns != 1)}"
        verdict = "" if self.score.is_gain or not columns else " The gain may be chance."
        return f"{size}{' (this result)' * is_shown}: {self.score}.{verdict}"

    def _tree_data(self) -> dict[str, Any]:
        joins = [
            {
                "name": join.name,
                "parent": join.parent.name if join.parent else self._study.sketch.base.name,
                "relationship": join.relationship.data,
                "many": join.fanout == "many",
                "match_rate": self._stock.growth.match_rates.get(join),
                "features": [feature.name for feature in self.model.features if feature.join == join],
            }
            for join in self.model.joins
        ]
        return {"joins": joins, "score": asdict(self.score)}
