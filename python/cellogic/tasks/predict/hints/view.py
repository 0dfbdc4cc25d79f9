"""Fits one line to the labels and the hints."""

from collections.abc import Sequence

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.engines import Deadline
from cellogic.tasks.predict.hints.anchors import Anchors
from cellogic.tasks.predict.hints.beliefs import ColumnBeliefs, RowBeliefs
from cellogic.tasks.predict.hints.design import Input, matrix_of
from cellogic.tasks.predict.hints.kinds import Hint, RowHint
from cellogic.tasks.predict.hints.linear import Line, amounts_of
from cellogic.tasks.predict.hints.priors import priors_of
from cellogic.tasks.predict.hints.sampling import given_hints, given_labels


class View:
    """The table on one scale: effects that add up or, if `logged`, effects that multiply."""

    def __init__(
        self,
        points: Floats,
        sample: Floats,
        inputs: Sequence[Input],
        sources: Sequence[str],
        hints: Sequence[Hint],
        row_hints: Sequence[RowHint],
        logged: bool,
        deadline: Deadline,
    ) -> None:
        """`sample` has enough of the `points` to show how the inputs go together."""
        self._points, self._inputs, self._logged, self._deadline = points, tuple(inputs), logged, deadline
        matrix = matrix_of(inputs, sample)[:, :-1]
        moments = matrix.T @ matrix / len(matrix)
        self._columns = ColumnBeliefs(hints, [sources[one.feature] for one in inputs], moments)
        self._rows = RowBeliefs(row_hints) if row_hints else None
        self._hinted = matrix_of(inputs, points[self._rows.rows if self._rows else []])
        self._anyone = matrix_of(inputs, np.random.default_rng(0).choice(sample, 24))
        # Work grows with the square of the width, and must not depend on the clock.
        self._count = int(np.clip(400_000 / (len(inputs) + 1) ** 2, 100, 800))
        self._priors = priors_of(moments, self._columns.signs, self._count, np.random.default_rng(0))

    def fitted(self, anchors: Anchors, truth: Floats, effort: float) -> tuple[Line, float]:
        """The line, and the log evidence for this scale."""
        if self._deadline.passed:
            raise self._deadline.refusal()
        rng, count = np.random.default_rng(1), int(effort * self._count)
        labels = np.log(anchors.values) if self._logged else anchors.values
        level, usual = labels.mean(), anchors.unit / (anchors.values.mean() if self._logged else 1)
        unit = max(labels.std(), usual / 10) if len(labels) > 3 and anchors.trusts.min() == 1 else usual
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
            if self._rows and self._rows.nearness:
                values, spreads = amounts_of(level + unit * self._anyone @ lines.T, unit * noises, ceiling)
                scores -= self._rows.luck(values, np.broadcast_to(spreads, values.shape))
            return scores

        lines, noises, support = given_hints(gaussians, scorer, rng, self._deadline)
        weights, noise = unit * lines.mean(axis=0), float(unit * np.sqrt((noises**2).mean()))
        weights[-1] += level + self._logged * min(noise, 1) ** 2 / 2  # a log-normal's mean lies above its median
        sizes, axes = np.linalg.eigh(np.atleast_2d(np.cov(lines.T)))
        return Line(
            1.0, self._inputs, weights, unit * axes * np.sqrt(sizes.clip(0)), noise, ceiling
        ), evidence + support
