"""A table's predictors. While they are learned they have its rows, and a model keeps only what was fitted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.core.grammar import Grammar
from cellogic.core.threads import one_thread
from cellogic.engines import Deadline, Term
from cellogic.tasks.complete.ensemble.joint import JOINT, Joint, Related, kin
from cellogic.tasks.complete.ensemble.predictor import FITTED, Forecast, Predictor, fitted
from cellogic.tasks.complete.ensemble.sources import SOURCE_GRAMMAR, Source, own_number, read_all
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.slots import Name, Slot
from cellogic.tasks.predict.learners import Blend
from cellogic.tasks.predict.learners.base import require

ENSEMBLE_GRAMMAR: Grammar = {
    **SOURCE_GRAMMAR,
    **Blend.GRAMMAR,
    "<ensemble>": [Term("ensemble", "<atom>", ["<source>"], JOINT, [FITTED])],
}

_MOST_ROWS, _MOST_CELLS = 10_000, 300_000
_SPARSE = 300  # rows: a column with fewer in the sample brings more of its own


@dataclass(frozen=True, eq=False)
class Ensemble:
    table: str
    sources: tuple[Source, ...]
    joint: Joint
    predictors: list[Predictor] = field(default_factory=list)  # a column's first serves where no other fits
    rows: Floats | None = None
    related: Related = ()

    @classmethod
    def learn(
        cls,
        table: str,
        sources: Sequence[Source],
        slots: Mapping[Name, Slot],
        known: Known,
        guesses: Mapping[Slot, Lines],
        related: Related,
    ) -> Self:
        """Another task's `guesses` are no examples."""
        records = next(slot.vector.band.records for (title, _), slot in slots.items() if title == table)
        own = {at: slots[table, source.column] for at, source in enumerate(sources) if source.reading == "own"}
        most = min(_MOST_ROWS, _MOST_CELLS // len(sources))
        places = records[np.sort(np.random.default_rng(0).permutation(len(records))[:most])]
        for given in (known.given(slot.vector) for slot in own.values() if len(records) > most):
            if np.isin(given, places).sum() < _SPARSE:
                places = np.union1d(places, given[:: len(given) // _SPARSE + 1])
        rows = read_all(table, sources, slots, known, places)
        for at, slot in own.items():
            rows[np.isin(places, guesses.get(slot, [])), at] = np.nan
        with one_thread():
            joint = Joint.learn(rows, _levels(sources), np.isin(range(len(sources)), list(own)), related)
        return cls(table, tuple(sources), joint, [], rows, related)

    def number(self, column: str) -> int | None:
        """The column's place among the sources, if it can be predicted."""
        if (at := own_number(self.sources, column)) is None:
            return None
        if self.rows is None:
            return at if any(each.target == at for each in self.predictors) else None
        return at if np.isfinite(self.rows[:, at]).any() or any(at in pair for pair in self.related) else None

    def forecast(self, target: int, rows: Floats, unsure: Mask, deadline: Deadline) -> Forecast:
        with one_thread():
            return self._predictor(target, rows, unsure, deadline).forecast(self.joint, rows, unsure)

    def _predictor(self, target: int, rows: Floats, unsure: Mask, deadline: Deadline) -> Predictor:
        """It reads no column that is empty in all these rows."""
        name = self.sources[target].column
        is_read = [s.is_input if s.reading not in ("above", "below") else s.column == name for s in self.sources]
        features = self.joint.features(target, np.array(is_read) & ~np.isnan(rows).all(axis=0))
        own = [each for each in self.predictors if each.target == target]
        if same := next((each for each in own if np.array_equal(each.features, features)), None):
            return same
        if self.rows is None:
            return own[0]
        alike = kin(target, self.joint.scores, self.related)
        self.predictors.append(fitted(self.joint, self.rows, target, features, alike, unsure, deadline))
        return self.predictors[-1]

    def without_rows(self, targets: Iterable[str]) -> Self:
        """With a predictor for each of these columns, since other data has other gaps."""
        if self.rows is None:
            return self
        numbers, unsure = [at for name in targets if (at := self.number(name)) is not None], np.isnan(self.rows)
        with one_thread():
            usual = [self._predictor(at, self.rows, unsure, Deadline(np.inf)) for at in numbers]
        sources = tuple(replace(source, rare=()) for source in self.sources)
        return type(self)(self.table, sources, self.joint, list(dict.fromkeys([*usual, *self.predictors])))

    @property
    def term(self) -> Term:
        sources, predictors = [each.term for each in self.sources], [each.term for each in self.predictors]
        return Term("ensemble", self.table, sources, self.joint.term, predictors)

    @classmethod
    def from_term(cls, term: Term) -> Self:
        table, listed, shared, predictors = term.args
        require(bool(sources := tuple(map(Source.from_term, listed))))
        joint = Joint.from_term(shared, _levels(sources))
        return cls(table, sources, joint, [Predictor.from_term(each, joint) for each in predictors])


def _levels(sources: Sequence[Source]) -> Lines:
    return np.array([len(source.levels) + source.has_others for source in sources], np.int64)
