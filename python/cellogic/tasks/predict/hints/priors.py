"""Many Gaussian priors on the weights, each a belief about what kind of table this is.

They differ in how much the inputs explain, in whether the target follows what the columns share, and in whether a few
columns do all the work. The labels then decide among them.
"""

from dataclasses import dataclass

import numpy as np

from cellogic.cells.arrays import Floats

# These and the figures below were set on some 90 public regression tables. The error changes little around them.
_NOISE_SHARE = (1.8, 3.3)  # a beta distribution
_UNSEEN_TREND = 0.05  # the usual correlation of a column in which nobody sees a trend


@dataclass(frozen=True, eq=False)
class Priors:
    """In units of the target's variance. The first axis counts the priors."""

    roots: Floats  # square roots of the weights' covariances
    noises: Floats  # variances

    def first(self, count: int) -> "Priors":
        return Priors(self.roots[:count], self.noises[:count])


def priors_of(moments: Floats, signs: Floats, count: int, rng: np.random.Generator) -> Priors:
    """`moments` are the inputs' covariances over all rows, and `signs` their hinted trends, or 0."""
    width = len(moments)
    if not width:
        return Priors(np.zeros((count, 0, 0)), np.ones(count))
    sizes, axes = np.linalg.eigh(moments)
    # A high power puts the target along the directions that many columns share.
    powers = rng.normal(0, 0.7, (count, 1)).clip(-0.7, 2)
    shapes = (axes * ((sizes.clip(0) + 0.05) ** powers)[:, None]) @ axes.T
    # Someone who names most columns has likely named every trend that there is to see.
    named = np.count_nonzero(signs)
    silent = rng.random(count) < 0.9 * min(1, named / max(0.6 * width, 2)) ** 2 * (named < width)
    scales = _relevances(moments, count, rng) * np.where(signs, 1, np.where(silent[:, None], 0.4, 0.8))
    pairs = scales[:, :, None] * scales[:, None]
    shapes = _normed(shapes * pairs, moments)
    if signs.any():
        together = rng.beta(0.3, 1.7, (count, 1, 1))
        shapes = (1 - together) * shapes + together * _normed(np.outer(signs, signs) * pairs, moments)
    if silent.any():
        shapes[silent] = _normed(_without_trends(shapes[silent], moments[:, signs == 0]), moments)
    noises = rng.beta(*_NOISE_SHARE, count).clip(1e-4, 0.99)
    exact = np.arange(count) % 16 == 0  # the target may be a formula of the inputs
    noises[exact] = 10 ** rng.uniform(-9, -2, exact.sum())
    return Priors(np.linalg.cholesky(shapes * (1 - noises)[:, None, None] + 1e-9 * np.eye(width)), noises)


def _relevances(moments: Floats, count: int, rng: np.random.Generator) -> Floats:
    """How large each input's weight may be. A column that goes with many others likely goes with the target too."""
    width = len(moments)
    scales: Floats = np.exp(1.5 * rng.random((count, 1)) * rng.standard_normal((count, width)))
    scales[np.arange(count), rng.integers(width, size=count)] *= np.exp(rng.integers(2, size=count))
    scales *= ((moments**2).sum(axis=1) / moments.diagonal() ** 2) ** 0.75
    return scales


def _without_trends(shapes: Floats, unnamed: Floats) -> Floats:
    """The covariances, given that the unnamed columns show hardly any trend: people name the trends that they see."""
    cross = shapes @ unnamed
    inner = unnamed.T @ cross + _UNSEEN_TREND**2 * np.eye(unnamed.shape[1])
    conditioned: Floats = shapes - cross @ np.linalg.solve(inner, cross.transpose(0, 2, 1))
    return conditioned


def _normed(shapes: Floats, moments: Floats) -> Floats:
    """Scaled so that a line drawn from each varies by about 1 over the rows."""
    sizes = (shapes * (moments + 1e-4 * np.eye(len(moments)))).sum(axis=(1, 2), keepdims=True)
    normed: Floats = shapes / sizes
    return normed
