"""Cross-validated scores, in which the choice of features never sees the rows that it is scored on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.engines import Deadline
from cellogic.layout import kind_of
from cellogic.tasks.augment.paths import Feature
from cellogic.tasks.augment.sample import Fold
from cellogic.tasks.augment.study import Picks, Stock, Study, picked

_ONE_HOT = 30  # categories of a column, for the user's estimator


@dataclass(frozen=True)
class Score:
    """Higher is better. `error` is the standard error of the difference between the two."""

    metric: str  # "accuracy" or "R²"
    value: float
    base: float  # of the base table's own columns, on the same rows
    error: float
    rows: int
    cut_short: bool = False  # the time limit left out some folds

    @property
    def is_gain(self) -> bool:
        return self.value - self.base > 2 * self.error

    def __str__(self) -> str:
        short = ", cut short" if self.cut_short else ""
        return (
            f"{self.metric} {self.value:.3f}, against {self.base:.3f} for the base table alone "
            f"(± {self.error:.3f}, on {self.rows:,} held-out rows{short})"
        )


def score(study: Study, stock: Stock, picks: Picks) -> Score:
    return _Scorer(study).score(stock, picks)


class _Scorer:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._guesses = study.guesses
        self._points: dict[Feature, tuple[Floats, list[bool]]] = {}

    def score(self, stock: Stock, picks: Picks) -> Score:
        sample, deadline = self._study.sample, Deadline(self._study.settings.timeout)
        folds, parts, cut_short = sample.folds(), list[list[Floats]](), False
        own = [*stock.own, *stock.keys]
        for number, fold in enumerate(folds):
            if parts and deadline.passed:
                break
            selection = self._study.selection(stock, deadline, fold.chosen_on)
            cut_short |= selection.cut_short
            choices = [*own, *picked(stock, selection, picks)], own
            parts.append([sample.truth[fold.scored_on], *(self._guess(number, fold, each) for each in choices)])
        truth, ours, alone = np.hstack(parts)
        if sample.classes:
            merits = [(guess == truth) * 1.0 for guess in (ours, alone)]
        else:
            merits = [1 - (guess - truth) ** 2 / (truth.var() or 1) for guess in (ours, alone)]
        error = float(np.std(merits[0] - merits[1]) / np.sqrt(len(truth)))
        value, base = (float(each.mean()) for each in merits)
        metric = "accuracy" if sample.classes else "R²"
        return Score(metric, value, base, error, len(truth), cut_short or len(parts) < len(folds))

    def _guess(self, number: int, fold: Fold, features: Sequence[Feature]) -> Floats:
        key = number, frozenset(features)
        if key not in self._guesses:
            self._guesses[key] = self._fitted_guess(fold, sorted(features, key=lambda feature: feature.name))
        return self._guesses[key]

    def _fitted_guess(self, fold: Fold, features: Sequence[Feature]) -> Floats:
        from cellogic.tasks.predict.learners import quick_estimator

        sample, estimator = self._study.sample, self._study.settings.estimator
        truth, parts = sample.truth[fold.trained_on], [self._encoded(feature) for feature in features]
        categorical = np.array([flag for _, flags in parts for flag in flags], bool)
        if not len(categorical) or np.ptp(truth) == 0:
            usual = np.bincount(truth.astype(int)).argmax() if sample.classes else truth.mean()
            return np.full(len(fold.scored_on), float(usual))
        known, unseen = (np.hstack([p[rows] for p, _ in parts]) for rows in (fold.trained_on, fold.scored_on))
        if estimator is None:
            return quick_estimator(len(truth), sample.classes, categorical).fit(known, truth).predict(unseen)
        guess = _by_estimator(estimator, known, truth.astype(int) if sample.classes else truth, unseen, categorical)
        if sample.classes and (guess % 1).any():
            raise BadInput(
                f"The target has {sample.classes} classes, but the estimator gives numbers. Pass a classifier."
            )
        return guess

    def _encoded(self, feature: Feature) -> tuple[Floats, list[bool]]:
        """The feature as `predict` would read it in the augmented table."""
        from cellogic.tasks.predict.features import Features, feature_of

        if feature not in self._points:
            values = self._study.joiner.values(feature)
            column = replace(self._study.joiner.source(feature), values=values, raw=values, ambiguity=None)
            column = column if feature.summary == "value" else replace(column, kind=kind_of(values))
            part = feature_of(column, asked_for=True)
            reading = Features(() if isinstance(part, str) else (part,), {})
            self._points[feature] = reading.points({column.name: column}), reading.categorical.tolist()
        return self._points[feature]


def _by_estimator(estimator: Any, known: Floats, truth: Any, unseen: Floats, categorical: Any) -> Floats:
    """Any estimator of scikit-learn's kind can read the columns: gaps are filled, and categories are one-hot."""
    from sklearn.base import clone
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.preprocessing import OneHotEncoder

    reading = make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True), ~categorical),
        (OneHotEncoder(handle_unknown="ignore", max_categories=_ONE_HOT, sparse_output=False), categorical),
    )
    known, unseen = reading.fit_transform(known), reading.transform(unseen)
    try:
        model = clone(estimator, safe=False)
        model.fit(known, truth)
        return np.asarray(model.predict(unseen), float).reshape(len(unseen))
    except (TypeError, ValueError) as error:
        raise BadInput(f"The estimator {type(estimator).__name__} cannot learn this target: {error}") from error
