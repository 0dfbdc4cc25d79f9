"""Bayesian regression, averaged over many priors, with the hints as evidence beside the labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cellogic.engines import Deadline
from cellogic.tasks.cluster.features import Floats
from cellogic.tasks.predict.hints.beliefs import Beliefs
from cellogic.tasks.predict.hints.design import inputs_of, matrix_of
from cellogic.tasks.predict.hints.holding import held
from cellogic.tasks.predict.hints.kinds import Hint, RowHint
from cellogic.tasks.predict.hints.linear import Linear
from cellogic.tasks.predict.hints.priors import posterior, priors_of
from cellogic.tasks.predict.hints.sampling import tempered


def fit_few(
    points: Floats,
    categorical: NDArray[np.bool_],
    sources: Sequence[str],
    truth: Floats,
    hints: Sequence[Hint],
    deadline: Deadline,
) -> Linear:
    """`points` has every row of the table, `truth` is NaN where there is no label, and `sources` names each feature's column.

    The model's `values` has a number for every row, in which the row hints hold; `held_out` has one for each label.
    """
    rng = np.random.default_rng(0)
    inputs = inputs_of(points, categorical)
    matrix, known = matrix_of(inputs, points), ~np.isnan(truth)
    moments = matrix.T @ matrix / len(matrix)
    level, unit = truth[known].mean(), truth[known].std() or 1.0
    labels = (truth - level) / unit
    beliefs = Beliefs(hints, [sources[one.feature] for one in inputs], moments, matrix, labels, level, unit)
    draws = posterior(
        priors_of(moments, beliefs.signs, rng), matrix[known], labels[known], np.ones(known.sum()), 1000, rng
    )
    if beliefs.any:
        models, noises = tempered(draws, beliefs.scores, rng, deadline)
        weights = models.mean(axis=0)
    else:
        models, noises, weights = draws.centers + draws.deviations(rng), draws.noises, draws.centers.mean(axis=0)
    weights = weights * unit
    weights[-1] += level
    sizes, axes = np.linalg.eigh(np.atleast_2d(np.cov(models.T)))
    model = Linear(
        tuple(inputs), weights, unit * axes * np.sqrt(sizes.clip(0)), unit * float(np.sqrt((noises**2).mean()))
    )
    guesses, spreads = model.predict(points), model.spread(points)
    leverages = ((spreads[known] / model.noise) ** 2 - 1).clip(0, 0.9)
    held_out = truth[known] - (truth - guesses)[known] / (1 - leverages)
    hard = [hint for hint in hints if isinstance(hint, RowHint)]
    values = held(hard, np.where(known, truth, guesses), np.where(known, 0, spreads), unit, deadline)
    return replace(model, held_out=held_out, values=values)
