"""Many Gaussian priors on the weights, each a belief about what kind of table this is.

They differ in how much the inputs explain, in whether the target follows what the columns share, and in whether a few
columns do all the work. The labels then decide among them.
"""

from dataclasses import dataclass

import numpy as np

from cellogic.tasks.cluster.features import Floats

P = dict(a=2.5, b=1.3, own=0.0, g0=0.0, g1=0.8, ard=1.5, hub=0.75, all=0.6, lp=0.0, lt=1.0, star=1.0, quiet=0.4, share=0.2, silent=0.9, tau=0.05, exact=0.06)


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
    powers = rng.normal(P["g0"], P["g1"], (count, 1)).clip(-0.7, 2)
    shapes = (axes * ((sizes.clip(0) + 0.05) ** powers)[:, None]) @ axes.T
    # Someone who names most columns has likely named every trend that there is to see.
    named = np.count_nonzero(signs)
    silent = rng.random(count) < P["silent"] * min(1, named / max(P["all"] * width, 2)) ** 2 * (named < width)
    scales = _relevances(moments, count, rng) * np.where(signs, 1, np.where(silent[:, None], P["quiet"], 0.8))
    pairs = scales[:, :, None] * scales[:, None]
    shapes = _normed(shapes * pairs, moments)
    if signs.any():
        together = rng.beta(2 * P["share"], 2 * (1 - P["share"]), (count, 1, 1))
        shapes = (1 - together) * shapes + together * _normed(np.outer(signs, signs) * pairs, moments)
    if silent.any():
        shapes[silent] = _normed(_without_trends(shapes[silent], moments[:, signs == 0]), moments)
    noises = rng.beta(P["b"], P["a"], count).clip(1e-4, 0.99)
    exact = np.arange(count) % 16 == 0  # the target may be a formula of the inputs
    noises[exact] = 10 ** rng.uniform(-9, -2, exact.sum())
    return Priors(np.linalg.cholesky(shapes * (1 - noises)[:, None, None] + 1e-9 * np.eye(width)), noises)


def _relevances(moments: Floats, count: int, rng: np.random.Generator) -> Floats:
    """How large each input's weight may be. A column that goes with many others likely goes with the target too."""
    width = len(moments)
    scales: Floats = np.exp(P["ard"] * rng.random((count, 1)) * rng.standard_normal((count, width)))
    scales[np.arange(count), rng.integers(width, size=count)] *= np.exp(P["star"] * rng.integers(2, size=count))
    scales *= ((moments**2).sum(axis=1) / moments.diagonal() ** 2) ** P["hub"]
    return scales


def _without_trends(shapes: Floats, unnamed: Floats) -> Floats:
    """The covariances, given that the unnamed columns show hardly any trend: people name the trends that they see."""
    cross = shapes @ unnamed
    inner = unnamed.T @ cross + P["tau"] ** 2 * np.eye(unnamed.shape[1])
    conditioned: Floats = shapes - cross @ np.linalg.solve(inner, cross.transpose(0, 2, 1))
    return conditioned


def _normed(shapes: Floats, moments: Floats) -> Floats:
    """Scaled so that a line drawn from each varies by about 1 over the rows."""
    normed: Floats = shapes / ((shapes * moments).sum(axis=(1, 2), keepdims=True) + 1e-4 * np.trace(shapes, axis1=1, axis2=2)[:, None, None])
    return normed
