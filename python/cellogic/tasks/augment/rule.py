"""A join tree as a Prolog rule over the facts of the knowledge base, in which a blank cell is ''."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import numpy as np
import pandas as pd

from cellogic.cells.table import Column, Table
from cellogic.core.predicates import name_tables
from cellogic.core.signature import Signature
from cellogic.engines import Term, prolog_text
from cellogic.schema.names import words
from cellogic.schema.spelling import Ignoring, Steps
from cellogic.tasks.augment.formats import Reformat
from cellogic.tasks.augment.paths import Feature, Join, compares_as_text

Place = tuple[Join | None, str]

_BREAK = "\n" + " " * 16


def rule_text(
    base: Signature, sources: Mapping[str, Signature], joins: Sequence[Join], features: Sequence[Feature]
) -> str:
    return _Rule(base, sources, joins, features).text()


class _Rule:
    def __init__(
        self, base: Signature, sources: Mapping[str, Signature], joins: Sequence[Join], features: Sequence[Feature]
    ) -> None:
        self._base, self._signatures = base, {base.name: base, **sources}
        self._joins, self._features = joins, features
        self._onward = _starts(joins)  # a key that leads on is blank where its own row is missing
        self._predicates = predicates(self._signatures)
        self._variables: dict[object, str] = {"row": "Row"}

    def text(self) -> str:
        """The row and the new columns are the arguments. Lookups come first, since aggregates start from them."""
        head = ", ".join(["Row", *map(self._result, self._features)])
        lookups = [join for join in self._joins if not join.aggregated]
        starts = _starts(join for join in self._joins if not (join.parent and join.parent.aggregated))
        needed = starts | {(feature.join, feature.column) for feature in self._features}
        goals = [self._fact(None, needed, "Row")]
        for join in lookups:
            found = [self._cell(place) for place in self._places(join) if place in needed]
            goals.append(f"looked_up([{', '.join(found)}],\n              ({self._link(join, needed)}))")
        goals += [self._aggregate(feature) for feature in self._features if feature.summary != "value"]
        name = f"augmented_{self._predicates[self._base.name]}"
        body = ",\n    ".join(goals)
        return f"{Term(name)}({head}) :-\n    {body}.\n"

    def _aggregate(self, feature: Feature) -> str:
        steps = [step for step in feature.path if step.aggregated]
        needed = _starts(steps)
        needed |= set() if feature.summary == "count" else {(feature.join, feature.column)}
        links = [self._link(step, needed) for step in steps]
        links = [f"once(({link}))" if s.fanout == "repeated" else link for s, link in zip(steps, links, strict=True)]
        how = Term("count_of", feature.value) if feature.summary == "count_of" else feature.summary
        cell = "_" if feature.summary == "count" else self._cell((feature.join, feature.column))
        goal = f",{_BREAK}".join(links)
        return (
            f"summarized({prolog_text(how)}, {cell},\n               ({goal}),\n               {self._result(feature)})"
        )

    def _link(self, join: Join, needed: set[Place]) -> str:
        ours = [self._cell(place) for place in _keys(join).values()]
        if not compares_as_text(join, self._signatures):
            same = [f"{self._cell(p)} = {self._cell(own)}" for p, own in _keys(join).items() if p in self._onward]
            return ", ".join([*(f"{cell} \\== ''" for cell in ours), *same, self._fact(join, needed, "_")])
        spelling, theirs = join.relationship.spelling, [self._cell(place) for place in _keys(join)]
        keys = [self._variable(("key", place), f"{join.name} key") for place in _keys(join)]
        before, after = (
            [f"key_text({_steps(steps)}, {cell}, {key})" for cell, key in zip(cells, keys, strict=True)]
            for steps, cells in ((spelling.left, ours), (spelling.right, theirs))
        )
        return f",{_BREAK}".join([*before, self._fact(join, needed, "_"), *after])

    def _fact(self, join: Join | None, needed: set[Place], row: str) -> str:
        needed = needed | set(_keys(join) if join else ())
        cells = [self._cell(place) if place in needed else "_" for place in self._places(join)]
        return f"{Term(self._predicates[join.table if join else self._base.name])}({', '.join([row, *cells])})"

    def _places(self, join: Join | None) -> list[Place]:
        return [(join, column) for column in (self._signatures[join.table] if join else self._base).kinds]

    def _cell(self, place: Place) -> str:
        join, column = place
        if join and place in _keys(join) and place not in self._onward and not compares_as_text(join, self._signatures):
            return self._cell(_keys(join)[place])
        return self._variable(place, f"{join.name} {column}" if join else column)

    def _result(self, feature: Feature) -> str:
        is_cell = feature.summary == "value"
        return self._cell((feature.join, feature.column)) if is_cell else self._variable(feature, feature.name)

    def _variable(self, meaning: object, name: str) -> str:
        if meaning not in self._variables:
            stem = re.sub(r"[^A-Za-z0-9]", "", "".join(word.capitalize() for word in words(name)))
            stem, taken = stem if stem[:1].isalpha() else f"V{stem}", set(self._variables.values())
            self._variables[meaning] = next(
                v for n in count(1) if (v := stem + (f"_{n}" if n > 1 else "")) not in taken
            )
        return self._variables[meaning]


def predicates(signatures: Mapping[str, Signature]) -> dict[str, str]:
    """What a knowledge base calls each table."""
    return name_tables({name: _empty_table(each) for name, each in signatures.items()})


def _empty_table(signature: Signature) -> Table:
    none = pd.Series([], dtype=object)
    columns = tuple(Column(name, 0, kind, none, none) for name, kind in signature.kinds.items())
    return Table(signature.name, signature.name, columns, np.empty(0, np.int64), range(0))


def _keys(join: Join) -> dict[Place, Place]:
    """Each column of the joined table's key, with the one that it must agree with."""
    return {(join, theirs): (join.parent, ours) for ours, theirs in join.relationship.pairs}


def _starts(joins: Iterable[Join]) -> set[Place]:
    return {place for join in joins for place in _keys(join).values()}


def _steps(steps: Steps) -> str:
    terms = []
    for step in steps:
        if isinstance(step, Reformat):
            terms.append(Term("reformat", step.program))
        elif isinstance(step, Ignoring):
            terms += [Term("without", step.characters), *([Term("no_leading_zeros")] if step.zeros else [])]
    return prolog_text(terms)
