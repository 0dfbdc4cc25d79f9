"""Bayesian regression, averaged over many priors and two scales, with the hints as evidence beside the labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.predict.hints.anchors import Anchors, anchors_of
from cellogic.tasks.predict.hints.design import Input, inputs_of, matrix_of
from cellogic.tasks.predict.hints.groups import Groups
from cellogic.tasks.predict.hints.holding import held
from cellogic.tasks.predict.hints.kinds import Hint, RowHint, hinted_columns
from cellogic.tasks.predict.hints.linear import Linear
from cellogic.tasks.predict.hints.view import View

_MOST_ROWS = 10_000
_ROWS_FOR_GROUPS = 1000
_MOST_INPUTS = 100
_MOST_ROW_HINTS = 200  # that shape the line. All of them hold in the answer.
_FOLDS = 10
_FOLD_EFFORT = 0.15
_LEAST_SHARE = 0.01


def fit_few(
    points: Floats, categorical: Mask, sources: Sequence[str], truth: Floats, hints: Sequence[Hint], deadline: Deadline
) -> Linear:
    """`points` has every row of the table, `truth` is NaN where there is no label, and `sources` names the features.

    The model's `values` has a number for every row, in which the row hints hold. `held_out` has one for each label.
    """
    fitter = Fitter(points, categorical, sources, truth, hints, deadline)
    model = fitter.fitted()
    values = held(hints, truth, *model.guesses(points), deadline)
    held_out = values.copy()
    for hidden in fitter.folds():
        held_out[hidden] = fitter.fitted(hidden).predict(points[hidden])
    return replace(model, held_out=held_out[~np.isnan(truth)], values=values)


class Fitter:
    """Holds what the fits with and without some of the labels have in common."""

    def __init__(
        self,
        points: Floats,
        categorical: Mask,
        sources: Sequence[str],
        truth: Floats,
        hints: Sequence[Hint],
        deadline: Deadline,
    ) -> None:
        hard = [hint for hint in hints if isinstance(hint, RowHint)]
        anchors, others = anchors_of(truth, hard)
        anchors = anchors.at(_some(len(anchors.rows), _MOST_ROWS))
        others = [others[n] for n in _some(len(others), _MOST_ROW_HINTS)]
        may_multiply = anchors.values.min() > 0 and len(np.unique(anchors.values)) > 2
        sample, named, views = points[_some(len(points), _MOST_ROWS)], hinted_columns(hints), []
        for logged in (False, True)[: 1 + int(may_multiply)]:
            inputs = inputs_of(sample, categorical, logged)
            inputs = _screened(inputs, points, anchors, [sources[one.feature] in named for one in inputs])
            views.append(View(points, sample, inputs, sources, hints, others, logged, deadline))
            if not logged:  # the groups learn from labels alone, and would undo what hints on rows teach the line
                self._groups = None if hard else Groups.find(inputs, sample)
        self._points, self._sample = points, sample[:: len(sample) // _ROWS_FOR_GROUPS + 1]
        self._views, self._anchors, self._truth = views, anchors, truth

    def folds(self) -> list[Lines]:
        """Groups of labelled rows to hide in turn."""
        labelled = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(self._truth)))
        count = min(len(labelled), _FOLDS if len(labelled) < 30 else _FOLDS // 2)
        return [labelled[fold::count] for fold in range(count)] if len(self._anchors.rows) > 1 else []

    def fitted(self, hidden: Lines | None = None) -> Linear:
        anchors, truth, effort = self._anchors, self._truth, 1.0
        if hidden is not None:
            anchors, truth, effort = anchors.at(~np.isin(anchors.rows, hidden)), truth.copy(), _FOLD_EFFORT
            truth[hidden] = np.nan
        lines, evidence = zip(*(view.fitted(anchors, truth, effort) for view in self._views), strict=True)
        # Neither scale is exactly right, so the evidence counts half. The plain one starts ahead.
        shares = np.exp((np.array(evidence) - max(evidence)) / 2 - 0.7 * np.arange(len(lines)))
        shares /= shares.sum()
        if len(lines) > 1:  # a loose fit of logarithms to few labels overshoots by more than it can gain
            shares[1] /= 1 + 40 * lines[1].noise ** 2 / len(anchors.rows)
            shares[0] = 1 - shares[1]
        shares[shares < _LEAST_SHARE] = 0
        model = Linear(
            tuple(replace(line, share=float(s / shares.sum())) for line, s in zip(lines, shares, strict=True) if s)
        )
        if self._groups is None:
            return model
        rows = anchors.rows[~np.isnan(truth[anchors.rows])]
        sample, labelled = ((each, model.predict(each)) for each in (self._sample, self._points[rows]))
        return replace(model, groups=self._groups.fitted(sample, labelled, truth[rows]))


def _some(count: int, most: int) -> Lines:
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def _screened(inputs: list[Input], points: Floats, anchors: Anchors, hinted: list[bool]) -> list[Input]:
    """Of too many inputs, the hinted ones and those that go most with the labels."""
    if len(inputs) <= _MOST_INPUTS:
        return inputs
    pulls = abs((anchors.values - anchors.values.mean()) @ matrix_of(inputs, points[anchors.rows])[:, :-1])
    return [inputs[n] for n in np.sort(np.lexsort((pulls, hinted))[-_MOST_INPUTS:])]
