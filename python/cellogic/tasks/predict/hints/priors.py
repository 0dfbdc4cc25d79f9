"""Many Gaussian priors on the weights, each a belief about what kind of table this is, and what the labels make of them."""

from dataclasses import dataclass

import numpy as np

from cellogic.tasks.cluster.features import Floats

P = dict(count=512, a=2.0, b=1.3, g0=0.0, g1=0.8, ard=1.5, quiet=0.4, share=0.4, silent=0.7, tau=0.07, temper=1.0)


@dataclass(frozen=True, eq=False)
class Priors:
    """In units of the target's variance. The first axis counts the priors."""

    covariances: Floats
    noises: Floats


@dataclass(frozen=True, eq=False)
class Draws:
    """Models drawn from the posterior given the labels, each from the Gaussian of its own prior."""

    centers: Floats  # draws x (weights, then the intercept)
    roots: Floats  # square roots of the Gaussians' covariances
    noises: Floats  # standard deviations

    def at(self, chosen: np.ndarray) -> "Draws":
        return Draws(self.centers[chosen], self.roots[chosen], self.noises[chosen])

    def deviations(self, rng: np.random.Generator) -> Floats:
        return (self.roots @ rng.standard_normal((*self.centers.shape, 1)))[..., 0]


def priors_of(moments: Floats, signs: Floats, rng: np.random.Generator) -> Priors:
    count, width = P["count"], len(moments)
    explained = rng.beta(P["a"], P["b"], count).clip(0.01, 0.9999)
    sizes, axes = np.linalg.eigh(moments)
    powers = rng.normal(P["g0"], P["g1"], (count, 1)).clip(-0.7, 2)
    shapes = (axes * ((sizes.clip(0) + 0.05) ** powers)[:, None]) @ axes.T
    scales = np.exp(P["ard"] * rng.random((count, 1)) * rng.standard_normal((count, width)))
    named = signs != 0
    if named.any():
        scales *= np.where(named, 1, P["quiet"])

    def normed(covariances: Floats) -> Floats:
        return covariances / ((covariances * moments).sum(axis=(1, 2), keepdims=True) + 1e-300)

    shapes = normed(scales[:, :, None] * shapes * scales[:, None])
    if named.any():
        share = rng.beta(2 * P["share"], 2 * (1 - P["share"]), (count, 1, 1))
        shapes = (1 - share) * shapes + share * normed(np.outer(signs, signs)[None])
        silent = rng.random(count) < P["silent"] * (named.sum() > 1)
        if not named.all():
            trends = moments[:, ~named]
            cross = shapes[silent] @ trends
            inner = trends.T @ cross + P["tau"] ** 2 * np.eye(trends.shape[1])
            shapes[silent] = normed(shapes[silent] - cross @ np.linalg.solve(inner, cross.transpose(0, 2, 1)))
    return Priors(shapes * explained[:, None, None], 1 - explained)


def posterior(
    priors: Priors, matrix: Floats, labels: Floats, trusts: Floats, count: int, rng: np.random.Generator
) -> Draws:
    width, total = matrix.shape[1], trusts.sum()
    middle, level = trusts @ matrix / total, trusts @ labels / total
    rows, targets = (matrix - middle) * np.sqrt(trusts)[:, None], (labels - level) * np.sqrt(trusts)
    gram, pull = rows.T @ rows, rows.T @ targets
    factors = np.linalg.cholesky(priors.covariances + 1e-10 * np.eye(width))
    noises = priors.noises[:, None, None]
    inner = np.linalg.cholesky(np.eye(width) + factors.transpose(0, 2, 1) @ gram @ factors / noises)
    roots = np.linalg.solve(inner, factors.transpose(0, 2, 1)).transpose(0, 2, 1)
    halves = pull @ roots / priors.noises[:, None]
    weights = (roots @ halves[..., None])[..., 0]
    misfits = (targets @ targets / priors.noises - (halves**2).sum(axis=1)).clip(0) + 1
    freedom = len(labels)
    evidence = -np.log(np.diagonal(inner, axis1=1, axis2=2)).sum(axis=1)
    evidence -= (len(labels) - 1) * np.log(priors.noises) / 2 + freedom * np.log(misfits) / 2
    whole = np.zeros((len(roots), width + 1, width + 1))
    whole[:, :-1, :-1], whole[:, -1, :-1], whole[:, -1, -1] = roots, -middle @ roots, np.sqrt(priors.noises / total)
    chosen = resampled(P["temper"] * evidence, count, rng)
    scales = np.sqrt(misfits[chosen] / rng.chisquare(freedom + 2, count))
    centers = np.column_stack([weights, level - weights @ middle])
    return Draws(centers[chosen], whole[chosen] * scales[:, None, None], scales * np.sqrt(priors.noises[chosen]))


def resampled(scores: Floats, count: int, rng: np.random.Generator) -> np.ndarray:
    edges = np.cumsum(np.exp(scores - scores.max()))
    return np.searchsorted(edges, (np.arange(count) + rng.random()) / count * edges[-1]).clip(max=len(scores) - 1)
