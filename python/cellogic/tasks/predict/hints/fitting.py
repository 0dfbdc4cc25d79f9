"""Bayesian regression, averaged over many priors and two scales, with the hints as evidence beside the labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.cluster.features import Floats
from cellogic.tasks.predict.hints.anchors import Anchors, anchors_of
from cellogic.tasks.predict.hints.beliefs import ColumnBeliefs, RowBeliefs
from cellogic.tasks.predict.hints.design import Input, Mask, inputs_of, matrix_of
from cellogic.tasks.predict.hints.holding import held
from cellogic.tasks.predict.hints.kinds import Hint, RowHint, hinted_columns
from cellogic.tasks.predict.hints.linear import Line, Linear, amounts_of
from cellogic.tasks.predict.hints.priors import P, priors_of
from cellogic.tasks.predict.hints.sampling import given_hints, given_labels

_MOST_ROWS = 10_000
_MOST_INPUTS = 100
_MOST_ROW_HINTS = 200  # that shape the line. All of them hold in the answer.
_FOLDS = 10
_FOLD_EFFORT = 0.15
_LEAST_SHARE = 0.01
FOLD = True


def fit_few(
    points: Floats, categorical: Mask, sources: Sequence[str], truth: Floats, hints: Sequence[Hint], deadline: Deadline
) -> Linear:
    """`points` has every row of the table, `truth` is NaN where there is no label, and `sources` names the features.

    The model's `values` has a number for every row, in which the row hints hold. `held_out` has one for each label.
    """
    hard = [hint for hint in hints if isinstance(hint, RowHint)]
    anchors, others = anchors_of(truth, hard)
    anchors, others = anchors.at(_some(len(anchors.rows), _MOST_ROWS)), [others[n] for n in _some(len(others), _MOST_ROW_HINTS)]
    may_multiply = anchors.values.min() > 0 and len(np.unique(anchors.values)) > 2
    views = []
    for logged in (False, True)[: 1 + int(may_multiply)]:
        inputs = inputs_of(points[_some(len(points), _MOST_ROWS)], categorical, logged)
        inputs = _screened(inputs, points, anchors, [sources[one.feature] in hinted_columns(hints) for one in inputs])
        views.append(_View(points, inputs, sources, hints, others, logged, deadline))
    model = _blend(views, anchors, truth, 1)
    guesses, spreads = model.guesses(points)
    values = held(hard, truth, guesses, spreads, deadline)

    labelled = np.flatnonzero(~np.isnan(truth))
    held_out = guesses[labelled]
    folds = np.random.default_rng(0).permutation(len(labelled)) % _FOLDS
    for fold in range(min(_FOLDS, len(labelled)) if len(anchors.rows) > 1 and FOLD else 0):
        hidden, rest = labelled[folds == fold], truth.copy()
        rest[hidden] = np.nan
        without = _blend(views, anchors.at(~np.isin(anchors.rows, hidden)), rest, _FOLD_EFFORT)
        held_out[folds == fold] = without.predict(points[hidden])
    return replace(model, held_out=held_out, values=values)


def _some(count: int, most: int) -> Lines:
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def _screened(inputs: list[Input], points: Floats, anchors: Anchors, hinted: list[bool]) -> list[Input]:
    """Of too many inputs, the hinted ones and those that go most with the labels."""
    if len(inputs) <= _MOST_INPUTS:
        return inputs
    pulls = abs((anchors.values - anchors.values.mean()) @ matrix_of(inputs, points[anchors.rows])[:, :-1])
    return [inputs[n] for n in np.sort(np.lexsort((pulls, hinted))[-_MOST_INPUTS:])]


def _blend(views: Sequence["_View"], anchors: Anchors, truth: Floats, effort: float) -> Linear:
    lines, evidence = zip(*(view.fitted(anchors, truth, effort) for view in views), strict=True)
    shares = np.exp(P["lt"]*(np.array(evidence) - max(evidence))+P["lp"]*np.arange(len(evidence)))
    shares[shares < _LEAST_SHARE] = 0
    return Linear(tuple(replace(line, share=float(s / shares.sum())) for line, s in zip(lines, shares, strict=True) if s))


class _View:
    """The table on one scale: effects that add up or, if `logged`, effects that multiply."""

    def __init__(
        self,
        points: Floats,
        inputs: Sequence[Input],
        sources: Sequence[str],
        hints: Sequence[Hint],
        row_hints: Sequence[RowHint],
        logged: bool,
        deadline: Deadline,
    ) -> None:
        self._points, self._inputs, self._logged, self._deadline = points, tuple(inputs), logged, deadline
        matrix = matrix_of(inputs, points[_some(len(points), _MOST_ROWS)])[:, :-1]
        moments = matrix.T @ matrix / len(matrix)
        self._columns = ColumnBeliefs(hints, [sources[one.feature] for one in inputs], moments)
        self._rows = RowBeliefs(row_hints) if row_hints else None
        self._hinted = matrix_of(inputs, points[self._rows.rows if self._rows else []])
        # Work grows with the square of the width, and must not depend on the clock.
        self._count = int(np.clip(400_000 / (len(inputs) + 1) ** 2, 100, 800))
        self._priors = priors_of(moments, self._columns.signs, self._count, np.random.default_rng(0))

    def fitted(self, anchors: Anchors, truth: Floats, effort: float) -> tuple[Line, float]:
        """The line, and the log evidence for this scale."""
        if self._deadline.passed:
            raise self._deadline.refusal()
        rng, count = np.random.default_rng(1), int(effort * self._count)
        labels = np.log(anchors.values) if self._logged else anchors.values
        level, unit = labels.mean(), labels.std()
        if not self._logged and (len(labels) < 4 or unit < 1e-6 * anchors.unit or anchors.trusts.min() < 1):
            unit = anchors.unit
        unit = max(unit, 1e-9) if self._logged else unit
        matrix = matrix_of(self._inputs, self._points[anchors.rows])[:, :-1]
        gaussians, evidence = given_labels(
            self._priors.first(count), matrix, (labels - level) / unit, anchors.trusts, 2 * count, rng
        )
        # Densities on the two scales compare only in the target's own unit.
        evidence -= (len(labels) - 1) * (np.log(unit) + level * self._logged)
        # The closer the fit, the further past the labels compounding is trusted.
        closeness = max(0.0, -np.log(10 * unit * gaussians.noises.mean()))
        ceiling = float(labels.max() + closeness) if self._logged else None

        def scorer(lines: Floats, noises: Floats) -> Floats:
            scores = self._columns.scores(lines[:, :-1], noises)
            if self._rows:
                values, spreads = amounts_of(level + unit * self._hinted @ lines.T, unit * noises, ceiling)
                known = truth[self._rows.rows, None]
                scores += self._rows.scores(np.where(np.isnan(known), values, known), np.isnan(known) * spreads)
            return scores

        if self._columns or self._rows:
            lines, noises, support = given_hints(gaussians, scorer, rng, self._deadline)
            center, evidence = lines.mean(axis=0), evidence + support
        else:
            lines, noises = gaussians.centers + gaussians.deviations(rng), gaussians.noises
            center = gaussians.centers.mean(axis=0)
        weights, noise = unit * center, float(unit * np.sqrt((noises**2).mean()))
        weights[-1] += level + self._logged * min(noise, 1) ** 2 / 2  # a log-normal's mean lies above its median
        sizes, axes = np.linalg.eigh(np.atleast_2d(np.cov(lines.T)))
        return Line(1.0, self._inputs, weights, unit * axes * np.sqrt(sizes.clip(0)), noise, ceiling), evidence
